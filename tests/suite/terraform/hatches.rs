//! Escape hatches, which edit a resource by path. When a path names something that is not set yet,
//! the schema decides whether it becomes a block or an attribute.

use ironform::prelude::*;
use ironform::terraform::{Block, Connection, Module, declare, untyped_data, untyped_resource};
use ironform_provider_google::compute_firewall::ComputeFirewall;
use ironform_provider_google::container_cluster::ContainerCluster;
use serde_json::json;

use super::{assert_problems, json, keeping};

#[test]
fn a_path_through_an_unset_block_adds_a_block() {
    let mut stack = Stack::new();
    let cluster = declare(ContainerCluster::builder().name("a"))
        .set_attribute(&["node_config", "gvnic", "enabled"], true)
        .set_attribute(&["node_config", "labels", "team"], "x")
        .add_block(&["addons_config", "new"], Block::new());
    stack.add("a", cluster);
    let hcl = stack.to_hcl().unwrap();
    for line in ["node_config {", "gvnic {", "labels = {", "addons_config {"] {
        assert!(hcl.contains(line), "no {line:?} in {hcl}");
    }
}

#[test]
fn blocks_and_attributes_are_not_taken_for_each_other() {
    let mut stack = Stack::new();
    let firewall = ComputeFirewall::builder().name("a").network("n");
    let firewall = declare(firewall.deny_with(|d| d.protocol("all")));
    let none = Block::new();
    stack.add("a", firewall.clone().set_attribute(&["log_config"], 1));
    stack.add("b", firewall.clone().set_attribute(&["allow", "x"], 1));
    stack.add("c", firewall.add_block(&["name"], none));
    assert_problems(
        &stack,
        &[
            ("google_compute_firewall.a", "", "use `add_block`"),
            ("google_compute_firewall.b", "", "no `allow` block"),
            ("google_compute_firewall.c", "", "use `set_attribute`"),
        ],
    );
}

#[test]
fn there_is_one_lifecycle_block() {
    let mut stack = Stack::new();
    let ignoring = || Block::new().keywords("ignore_changes", &["input[\"a\"]", "output"]);
    let set = declare(keeping(1)).set_attribute(&["lifecycle", "prevent_destroy"], true);
    let added = declare(keeping(1))
        .prevent_destroy()
        .add_block(&["lifecycle"], ignoring())
        .remove(&["lifecycle", "ignore_changes", "1"]);
    let untyped = Block::new().block("lifecycle", ignoring());
    stack.add("set", set);
    stack.add("added", added);
    let untyped = untyped_resource("terraform_data", untyped);
    stack.add("untyped", untyped.prevent_destroy());

    let resources = &json(&stack)["resource"]["terraform_data"];
    assert_eq!(
        ["set", "added", "untyped"].map(|name| resources[name]["lifecycle"].clone()),
        [
            json!({"prevent_destroy": true}),
            json!({"prevent_destroy": true, "ignore_changes": ["input[\"a\"]"]}),
            json!({"prevent_destroy": true, "ignore_changes": ["input[\"a\"]", "output"]}),
        ]
    );
    assert_eq!(stack.to_hcl().unwrap().matches("lifecycle {").count(), 3);
}

#[test]
fn debug_hides_the_values_that_no_schema_describes() {
    let block = Block::new().attribute("secret_key", "hunter2");
    let module = Module::new("./m").input("password", "hunter2");
    let connection = Connection::ssh("a").setting("bastion_password", "hunter2");
    assert_eq!(format!("{block:?}"), r#"Block(["secret_key"])"#);
    assert_eq!(format!("{module:?}"), r#"Module(["password"])"#);
    assert!(!format!("{connection:?}").contains("hunter2"));
}

#[test]
fn a_visitor_can_tell_what_is_managed_and_what_has_no_schema() {
    let mut stack = Stack::new();
    stack.add("a", untyped_resource("kubernetes_manifest", Block::new()));
    stack.add("b", untyped_data("demo_lookup", Block::new()));
    stack.add("c", Module::new("./m"));
    let mut seen = Vec::new();
    stack.visit_all(|it| seen.push((it.is_managed(), it.has_field(&["metadata", "labels"]))));
    assert_eq!(seen, [(true, false), (false, false), (false, false)]);
}
