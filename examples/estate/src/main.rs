//! A shop in two environments, each with a network, a GKE cluster, a database and its workloads.

mod database;
mod environment;
mod gke;
mod network;
mod platform;
mod policies;
mod shop;

use environment::Environment;
use ironform::App;

const ENVIRONMENTS: [Environment; 2] = [
    Environment {
        name: "staging",
        project: "acme-shop-staging",
        domain: "staging.shop.example.com",
        is_production: false,
    },
    Environment {
        name: "prod",
        project: "acme-shop-prod",
        domain: "shop.example.com",
        is_production: true,
    },
];

fn main() -> ironform::Result<()> {
    estate().write("out")
}

fn estate() -> App {
    let mut app = App::new();
    app.policy(policies::team_label("shop"));
    app.policy(policies::private_databases());
    app.policy(policies::pinned_images());
    for environment in &ENVIRONMENTS {
        add_environment(&mut app, environment);
    }
    app
}

fn add_environment(app: &mut App, environment: &Environment) {
    let network = network::stack(environment);
    let cluster = gke::stack(environment, &network);
    let database = database::stack(environment, &network);
    let platform = platform::stack(environment, &cluster, &database);

    // The stacks read each other's outputs, which gives their order.
    let name = |part: &str| format!("{}/{part}", environment.name);
    app.add(&name("network"), network.stack);
    app.add(&name("gke"), cluster.stack);
    app.add(&name("database"), database.stack);
    app.add(&name("platform"), platform);
    app.add(&name("shop"), shop::chart(environment))
        .after(&name("platform"));
}

#[test]
fn the_estate_has_no_error_and_no_warning() -> ironform::Result<()> {
    let mut app = estate();
    app.deny_warnings();
    app.validate()
}
