//! Uses each crate that `ironform add` generated for the project.

use ironform::prelude::*;
use ironform_cluster::authentication::v1::TokenReview;
use ironform_identity::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use ironform_pipeline::{Pipeline, definitions::pipeline::Group};
use ironform_provider_demo::net_nesting::NetNesting;

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let net = stack.add("net", NetNesting::builder().name("a").first_with(|f| f.key("k")));
    stack.output("key", net.first().key());
    let pipeline = Pipeline::builder().name("ci").steps([Group::builder().steps(["make"])]);
    stack.local("pipeline", pipeline);
    stack.write_hcl("out/hcl")?;
    stack.write_json("out/json")?;

    let mut template = ironform::arm::Template::new();
    let identity = template.add("app", UserAssignedIdentity::builder().name("app").location("westeurope"));
    template.output("client", identity.properties().client_id());
    template.write("out/azuredeploy.json")?;

    let mut chart = Chart::new();
    chart.add(TokenReview::builder().metadata_with(|m| m.name("review")).spec_with(|s| s.audiences(["api"])));
    print!("{}", chart.to_yaml()?);
    Ok(())
}
