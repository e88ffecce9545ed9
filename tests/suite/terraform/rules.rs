//! The rules that were learnt from the checked-in providers.

use ironform::prelude::*;
use ironform_provider_google::compute_firewall::ComputeFirewall;
use ironform_provider_google::compute_network::ComputeNetwork;
use ironform_provider_google::compute_subnetwork::{ComputeSubnetwork, LogConfig};
use ironform_provider_kubernetes::manifest::Manifest;
use ironform_provider_kubernetes::namespace_v1::NamespaceV1;
use serde_json::json;

use super::{assert_problems, json};

#[test]
fn the_setter_takes_an_allowed_value_by_its_name() {
    let mut stack = Stack::new();
    let network = ComputeNetwork::builder()
        .name("main")
        .routing_mode(ComputeNetwork::ROUTING_MODE_GLOBAL);
    let network = stack.add("main", network);
    let subnetwork = ComputeSubnetwork::builder()
        .name("web")
        .network(network.id())
        .log_config_with(|l| l.metadata(LogConfig::METADATA_INCLUDE_ALL_METADATA));
    stack.add("web", subnetwork);
    stack.deny_warnings();
    let written = &json(&stack)["resource"]["google_compute_network"]["main"];
    assert_eq!(written["routing_mode"], "GLOBAL");
}

#[test]
fn everyday_mistakes_have_their_field_and_line() {
    let mut stack = Stack::new();
    let network = ComputeNetwork::builder().name("Main").mtu(1460.5);
    let network = stack.add("main", network.routing_mode("GLOBL"));
    let firewall = ComputeFirewall::builder().name("web").network(network.id());
    stack.add("web", firewall.source_ranges(["10.0.0.0/8"]));
    let labelled = NamespaceV1::builder().metadata_with(|m| m.name("a").labels([("b c", "d")]));
    stack.add("labelled", labelled);
    let manifest = json!({"apiVersion": "v1", "metadata": {"name": "a"}});
    stack.add("kindless", Manifest::builder().manifest(manifest));
    let network = "google_compute_network.main";
    assert_problems(
        &stack,
        &[
            (network, "mtu", "1460.5 must be a whole number"),
            (network, "name", "`Main` must match"),
            (network, "routing_mode", "the nearest is `GLOBAL`"),
            ("google_compute_firewall.web", "", "one of `allow`, `deny`"),
            (
                "kubernetes_namespace_v1.labelled",
                "metadata.labels[\"b c\"]",
                "the key `b c` must",
            ),
            ("kubernetes_manifest.kindless", "manifest", "`kind` must be"),
        ],
    );
}

#[test]
fn a_whole_number_may_have_any_size_and_spelling() {
    for mtu in ["1460", "1460.0", "1.46e3", "1e30"] {
        let mut stack = Stack::new();
        let mtu: Number = mtu.parse().unwrap();
        stack.add("main", ComputeNetwork::builder().name("main").mtu(mtu));
        stack.to_hcl().unwrap();
    }
}
