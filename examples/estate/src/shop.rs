//! The workloads. They change daily, so they are plain YAML with no state.

use ironform::prelude::*;
use ironform_constructs::{Container, CronJob, Deployment, Ingress, Secret, Size, bundle, probe};

use crate::environment::{Environment, REGION};
use crate::platform::{DATABASE_SECRET, NAMESPACE};

const IMAGE: &str = "example.com/shop:1.4.2";

pub fn chart(environment: &Environment) -> Chart {
    // As `gcloud container clusters get-credentials` names it.
    let context = format!("gke_{}_{REGION}_shop", environment.project);
    let mut chart = Chart::new().context(context).namespace(NAMESPACE);

    let server = container("web")
        .port(8080)
        .readiness(probe::http("/ready", 8080));
    let mut web = Deployment::new("web", server);
    let (fewest, most) = if environment.is_production {
        (3, 20)
    } else {
        (1, 2)
    };
    let autoscaler = web.autoscale(fewest, most).cpu_utilization(70);
    let budget = web.disruption_budget().max_unavailable(1);
    let service = web.expose(80, 8080);
    let ingress = Ingress::new("web").route(environment.domain, "/", &service);
    chart.add_all(bundle![web, autoscaler, budget, service, ingress]);

    let report = container("report").args(["report"]);
    chart.add_all(CronJob::new("report", "30 2 * * *", report));
    chart
}

fn container(name: &str) -> Container {
    Container::new(name, IMAGE)
        .user(1000)
        .env("PGUSER", "shop")
        .env_from(&Secret::existing(DATABASE_SECRET))
        .cpu_request("250m")
        .memory_limit(Size::mib(512))
}
