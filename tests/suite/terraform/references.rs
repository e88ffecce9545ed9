//! References to the wrong kind of resource.

use ironform::prelude::*;
use ironform::terraform::functions::concat;
use ironform::terraform::{Block, Module, count, for_each, untyped_resource};
use ironform_provider_google::compute_firewall::ComputeFirewall;
use ironform_provider_google::compute_instance::{ComputeInstance, NetworkInterface};
use ironform_provider_google::compute_network::ComputeNetwork;
use ironform_provider_google::compute_subnetwork::ComputeSubnetwork;

fn subnetwork(network: impl IntoValue<String>) -> ComputeSubnetwork {
    ComputeSubnetwork::builder()
        .name("a")
        .network(network)
        .build()
}

fn firewall(network: impl IntoValue<String>) -> ComputeFirewall {
    ComputeFirewall::builder()
        .name("a")
        .network(network)
        .build()
}

fn instance(interfaces: impl IntoValue<List<NetworkInterface>>) -> ComputeInstance {
    (ComputeInstance::builder()
        .name("a")
        .machine_type("e2-small"))
    .boot_disk_with(|disk| disk.source("a"))
    .network_interface(interfaces)
    .build()
}

/// The subject's own name, the path and the remedy of each warning.
fn wrong(stack: &Stack) -> Vec<String> {
    let mut warnings = stack.warnings();
    warnings.retain(|it| it.name() == "wrong-reference");
    let show = |it: &ironform::Problem| {
        assert!(it.location().unwrap().starts_with(file!()));
        let (name, remedy) = (it.subject().rsplit('.'), it.message().rsplit("; "));
        let [name, remedy] = [name.take(1).collect::<String>(), remedy.take(1).collect()];
        format!("{name} {}: {remedy}", it.path())
    };
    warnings.iter().map(show).collect()
}

#[test]
fn a_subnetwork_is_no_network() {
    let mut stack = Stack::new();
    let nodes = stack.add("nodes", subnetwork("default"));
    stack.add("id", firewall(nodes.id()));
    stack.add("link", firewall(nodes.self_link()));
    stack.add("name", firewall(nodes.name()));
    stack.add("right", firewall(nodes.network()));
    let expected = ["id", "link", "name"].map(|it| format!("{it} network: use its `network`"));
    assert_eq!(wrong(&stack), expected);

    stack.add("vpc", ComputeNetwork::builder().name("a"));
    assert_eq!(
        wrong(&stack)[0],
        "id network: refer to one such as `google_compute_network.vpc`"
    );
}

#[test]
fn a_nested_block_is_searched_and_a_better_field_is_named() {
    let mut stack = Stack::new();
    let vpc = stack.add("vpc", ComputeNetwork::builder().name("a"));
    let interface = NetworkInterface::builder;
    // A network in automatic mode has subnetworks of its own name.
    let right = interface().network(vpc.id()).subnetwork(vpc.name()).build();
    stack.add(
        "a",
        instance([right, interface().subnetwork(vpc.id()).build()]),
    );
    assert_eq!(
        wrong(&stack),
        ["a network_interface[1].subnetwork: give it as `network` instead"]
    );
}

#[test]
fn a_reference_is_followed_through_locals_loops_and_branches() {
    let mut stack = Stack::new();
    let many = stack.add("many", count(2, |_| subnetwork("default")));
    let keyed = stack.add("keyed", for_each([("a", 1)], |_, _| subnetwork("default")));
    let local = stack.local("id", many.at(0).id());
    let flag = stack.variable("flag", Variable::<bool>::new());
    stack.add("local", firewall(&local));
    stack.add("branch", firewall(conditional(flag, "default", &local)));
    stack.add("each", for_each(&keyed, |_, each| firewall(each.id())));
    let interfaces = many.map(|it| NetworkInterface::builder().network(it.id()).subnetwork("a"));
    stack.add("dynamic", instance(interfaces));
    let ids = concat(many.map(|it| it.id()), ["default"]);
    stack.add("call", Module::new("./a").input("network_ids", ids));
    stack.add("text", firewall(template!("{}-vpc", local)));
    let places = [
        "local network",
        "branch network",
        "each network",
        "dynamic network_interface.network",
        "call network_ids",
    ];
    assert_eq!(
        wrong(&stack),
        places.map(|it| format!("{it}: use its `network`"))
    );
}

/// The warnings for a `holder` whose `field` has the ID of the first of `others`, in a list.
fn untyped(holder: &str, field: &str, others: &[&str]) -> Vec<String> {
    let mut stack = Stack::new();
    let mut add = |ty: &&str| stack.add("other", untyped_resource(ty, Block::new()));
    let others: Vec<_> = others.iter().map(&mut add).collect();
    let ids = vec![others[0].attribute("tags"), others[0].attribute("id")];
    stack.add(
        "a",
        untyped_resource(holder, Block::new().attribute(field, ids)),
    );
    wrong(&stack)
}

#[test]
fn any_provider_is_checked_by_the_types_in_the_stack() {
    for (holder, field, given, meant) in [
        ("aws_lb", "subnets", "aws_vpc", "aws_subnet"),
        (
            "aws_instance",
            "vpc_security_group_ids",
            "aws_subnet",
            "aws_security_group",
        ),
        (
            "azurerm_lb",
            "public_ip_ids",
            "azurerm_subnet",
            "azurerm_public_ip",
        ),
        (
            "acme_mail_rule",
            "policies",
            "acme_mail_box_v2",
            "acme_mail_policy_v2",
        ),
    ] {
        let expected = format!("a {field}[1]: refer to one such as `{meant}.other`");
        assert_eq!(untyped(holder, field, &[given, meant]), [expected]);
        assert_eq!(untyped(holder, field, &[meant, given]), [""; 0]);
        assert_eq!(untyped(holder, field, &[given]), [""; 0]);
    }
}

#[test]
fn a_field_that_takes_several_kinds_passes() {
    for (holder, field, given, beside) in [
        (
            "aws_ebs_volume",
            "kms_key_id",
            "aws_kms_alias",
            "aws_kms_key",
        ),
        (
            "aws_route",
            "gateway_id",
            "aws_vpn_gateway",
            "aws_internet_gateway",
        ),
        (
            "aws_s3_object",
            "bucket",
            "aws_s3_bucket_versioning",
            "aws_s3_bucket",
        ),
        (
            "aws_flow_log",
            "log_destination",
            "aws_s3_bucket",
            "aws_log_destination",
        ),
        ("aws_s3_object", "bucket", "random_pet", "aws_s3_bucket"),
        (
            "google_compute_url_map",
            "default_service",
            "google_compute_backend_bucket",
            "google_compute_backend_service",
        ),
        (
            "google_compute_router_nat",
            "subnet",
            "google_compute_subnetwork",
            "google_compute_subnet",
        ),
    ] {
        assert_eq!(untyped(holder, field, &[given, beside]), [""; 0], "{field}");
    }

    let mut stack = Stack::new();
    let nodes = stack.add("nodes", subnetwork("default"));
    let mut machine = instance([NetworkInterface::builder().subnetwork(nodes.id())]);
    machine.name.set(nodes.name());
    machine.description.set(nodes.id());
    machine.labels.insert("network", nodes.name());
    stack.add("a", machine);
    assert_eq!(wrong(&stack), [""; 0]);
}
