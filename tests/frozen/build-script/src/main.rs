use ironform::prelude::*;

include!(concat!(env!("OUT_DIR"), "/demo/include.rs"));
include!(concat!(env!("OUT_DIR"), "/pipeline/include.rs"));
include!(concat!(env!("OUT_DIR"), "/identity/include.rs"));
include!(concat!(env!("OUT_DIR"), "/cluster/include.rs"));

use cluster::authentication::v1::TokenReview;
use demo::net_nesting::NetNesting;
use identity::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;
use pipeline::{Pipeline, definitions::pipeline::Group};

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let net = stack.add("net", NetNesting::builder().name("a").first_with(|f| f.key("k")));
    stack.output("key", net.first().key());
    stack.local("pipeline", Pipeline::builder().name("ci").steps([Group::builder().steps(["make"])]));
    print!("{}{}", stack.to_hcl()?, stack.to_json()?);

    let mut template = ironform::arm::Template::new();
    template.add("app", UserAssignedIdentity::builder().name("app").location("westeurope"));
    print!("{}", template.to_json()?);

    let mut chart = Chart::new();
    chart.add(TokenReview::builder().metadata_with(|m| m.name("review")).spec_with(|s| s.audiences(["api"])));
    print!("{}", chart.to_yaml()?);
    Ok(())
}
