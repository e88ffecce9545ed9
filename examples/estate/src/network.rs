//! A private network, with a way out for the nodes and a peering for the database.

use ironform::prelude::*;
use ironform::terraform::OutputRef;
use ironform_provider_google::{
    compute_global_address::ComputeGlobalAddress, compute_network::ComputeNetwork,
    compute_router::ComputeRouter, compute_router_nat::ComputeRouterNat,
    compute_subnetwork::ComputeSubnetwork,
    service_networking_connection::ServiceNetworkingConnection,
};

use crate::environment::Environment;

pub const POD_RANGE: &str = "pods";
pub const SERVICE_RANGE: &str = "services";

pub struct Network {
    pub stack: Stack,
    pub network: OutputRef<String>,
    pub subnetwork: OutputRef<String>,
}

pub fn stack(environment: &Environment) -> Network {
    let mut stack = environment.stack("network");
    let network = stack.add(
        "main",
        ComputeNetwork::builder()
            .name("shop")
            .routing_mode("REGIONAL")
            .auto_create_subnetworks(false),
    );
    let nodes = stack.add(
        "nodes",
        ComputeSubnetwork::builder()
            .name("nodes")
            .network(network.id())
            .ip_cidr_range("10.0.0.0/20")
            .private_ip_google_access(true)
            .secondary_ip_range_with(|r| r.range_name(POD_RANGE).ip_cidr_range("10.4.0.0/14"))
            .secondary_ip_range_with(|r| r.range_name(SERVICE_RANGE).ip_cidr_range("10.8.0.0/20")),
    );
    add_nat(&mut stack, &network);
    add_peering(&mut stack, &network);
    Network {
        network: stack.output("network", network.id()),
        subnetwork: stack.output("subnetwork", nodes.id()),
        stack,
    }
}

fn add_nat(stack: &mut Stack, network: &Ref<ComputeNetwork>) {
    let router = ComputeRouter::builder().name("shop").network(network.id());
    let router = stack.add("main", router);
    stack.add(
        "main",
        ComputeRouterNat::builder()
            .name("shop")
            .router(router.name())
            .nat_ip_allocate_option("AUTO_ONLY")
            .source_subnetwork_ip_ranges_to_nat("ALL_SUBNETWORKS_ALL_IP_RANGES"),
    );
}

fn add_peering(stack: &mut Stack, network: &Ref<ComputeNetwork>) {
    let range = stack.add(
        "services",
        ComputeGlobalAddress::builder()
            .name("google-services")
            .network(network.id())
            .purpose("VPC_PEERING")
            .address_type("INTERNAL")
            .prefix_length(20),
    );
    stack.add(
        "services",
        ServiceNetworkingConnection::builder()
            .network(network.id())
            .service("servicenetworking.googleapis.com")
            .reserved_peering_ranges([range.name()]),
    );
}
