//! A subscription's ARM template in which several things are named `shop`, and values pass from one
//! nested deployment to the next.

use ironform::arm::{self, Parameter, Template, functions};
use ironform::prelude::*;
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::federated_identity_credentials::FederatedIdentityCredential;
use ironform_azure::resources::v2024_03_01::resource_groups::ResourceGroup;

fn main() -> ironform::Result<()> {
    let out = std::path::PathBuf::from(std::env::args().nth(1).unwrap_or_else(|| "out".into()));
    let mut template = Template::for_subscription();
    template.deny_warnings();
    let verbose = template.parameter("verbose", Parameter::<bool>::new().default(false));
    let group = |name: Expr<String>| ResourceGroup::builder().name(name).location("westeurope");

    let shop = template.add("group", group("shop".into_expr()));
    let teams = template.add(
        "teams",
        arm::for_each(["teams", "tools"], |_, name| group(name)),
    );

    let identity = UserAssignedIdentity::builder()
        .name("shop")
        .parent_id(shop.id())
        .location("westeurope");
    let identity = template.add("shop", arm::after(&teams, identity));
    let credential = FederatedIdentityCredential::builder()
        .name("builds")
        .parent_id(identity.id())
        .properties_with(|p| {
            p.issuer("https://builds.example.com")
                .subject(identity.properties().client_id())
                .audiences(["api://AzureADTokenExchange"])
        });
    template.add("credential", credential);

    template.output(
        "tenant",
        conditional(verbose, identity.properties().tenant_id(), ""),
    );
    template.output("zones", functions::json("[1, 2]"));
    template.output("share", functions::string(functions::json("0.5")));
    template.write(out.join("azuredeploy.json"))
}
