//! The mistake at the top of the README.

use ironform::prelude::*;
use ironform_provider_google::compute_network::ComputeNetwork;

fn main() {
    let mut stack = Stack::new();
    let network = ComputeNetwork::builder().name("shop").routing_mode("GLOBL");
    stack.add("main", network);
    if let Err(error) = stack.to_hcl() {
        println!("{error}");
    }
}
