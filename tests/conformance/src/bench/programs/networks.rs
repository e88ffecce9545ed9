//! Usage: networks OUT COUNT json|hcl
//!
//! Most of the values that it sets have a rule: allowed values, a pattern, a format or a conflict.

use ironform::prelude::*;
use ironform_provider_google::compute_address::ComputeAddress;
use ironform_provider_google::compute_firewall::ComputeFirewall;
use ironform_provider_google::compute_network::ComputeNetwork;
use ironform_provider_google::compute_subnetwork::ComputeSubnetwork;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let mut stack = Stack::new();
    for index in 0..arguments[2].parse::<u32>()? / 4 {
        let name = format!("team-{index}");
        let range = format!("10.{}.{}.0/24", index / 256 % 256, index % 256);
        let network = ComputeNetwork::builder()
            .name(&name)
            .auto_create_subnetworks(false)
            .routing_mode("GLOBAL");
        let network = stack.add(&name, network);
        let subnetwork = ComputeSubnetwork::builder()
            .name(&name)
            .network(network.id())
            .region("europe-west1")
            .ip_cidr_range(&range)
            .stack_type("IPV4_ONLY")
            .log_config_with(|l| l.aggregation_interval("INTERVAL_5_SEC").flow_sampling(0.5));
        let subnetwork = stack.add(&name, subnetwork);
        let firewall = ComputeFirewall::builder()
            .name(&name)
            .network(network.id())
            .direction("INGRESS")
            .priority(1000)
            .source_ranges([&range])
            .target_tags(["web"])
            .allow_with(|a| a.protocol("tcp").ports(["80", "443"]));
        stack.add(&name, firewall);
        let address = ComputeAddress::builder()
            .name(&name)
            .address_type("INTERNAL")
            .subnetwork(subnetwork.id());
        stack.add(&name, address);
    }
    match arguments[3].as_str() {
        "json" => stack.write_json(&arguments[1])?,
        _ => stack.write_hcl(&arguments[1])?,
    }
    Ok(())
}
