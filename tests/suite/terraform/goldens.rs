//! What is written, byte for byte.

use golden_provider::net_names::NetNames;
use golden_provider::net_nesting::{Labelled, NetNesting, Only, Pair1};
use ironform::prelude::*;
use ironform::terraform::{Block, Import, Module, declare, untyped_resource};
use ironform_k8s::storage::v1::StorageClass;
use ironform_provider_kubernetes::node_taint::NodeTaint;
use ironform_tests::{assert_golden, stacks};
use serde_json::json;

#[track_caller]
fn assert_stack(name: &str, stack: &Stack) {
    assert_golden(&format!("terraform/{name}.tf"), &stack.to_hcl().unwrap());
    assert_golden(
        &format!("terraform/{name}.tf.json"),
        &stack.to_json().unwrap(),
    );
}

#[test]
fn the_stacks_that_the_real_tools_judge() {
    for (name, stack) in stacks::ALL {
        assert_stack(name, &stack());
    }
}

#[test]
fn every_nesting_mode_and_type() {
    let mut stack = Stack::new();
    let base = || NetNesting::builder().name("a").first_with(|f| f.key("k"));
    let literal = base()
        .anything(map! { "a" => map! { "b" => 1 } })
        .matrix([("row", [1, 2])])
        .pair(("p", Pair1::builder()))
        .peers_with("east", |p| p.host("h"))
        .rules_with(|r| r.from(1))
        .size(Null)
        .grouped_with(|g| g.key("k"))
        .labelled_with("a \"label\"", |l| l.key("k"))
        .only_with(|o| o.key("k"))
        .ordered_with(|o| o.key("k"))
        .timeouts(Empty)
        .unordered(Empty);
    let literal = stack.add("literal", literal);
    let names = stack.variable("names", Variable::<Map<String>>::new());
    let labelled = names
        .iter()
        .to_map(|(name, key)| (name, Labelled::builder().key(key)));
    let looped = base().rules(Empty).labelled(labelled).only(literal.only());
    stack.add("looped", looped.ordered(literal.ordered()));
    let whole = stack.local("whole", base().only(Only::builder().key("k")));
    stack.output("key", whole.only().key());
    stack.add("reserved", NetNames::builder().count("the provider's own"));
    stack.output("parsed", golden_provider::functions::parse("id", [1, 2]));
    assert_stack("nesting", &stack);
}

#[test]
fn settings_and_escape_hatches() {
    let mut stack = Stack::new();
    let workspace = Block::new().attribute("name", "prod");
    stack.cloud(
        Block::new()
            .attribute("organization", "acme")
            .block("workspaces", workspace),
    );
    stack.require_provider("acme", "example.com/acme/acme", "~> 1.0");
    let eu = stack.untyped_provider("acme", Some("eu"), Block::new().attribute("region", "eu"));
    let passed = stack.expect_provider::<golden_provider::Provider>("passed");

    let inner =
        |outer| Block::new().dynamic("rule", outer, |key, _| Block::new().attribute("key", key));
    let rules = Block::new().dynamic("rule", [[1]], |_, item| inner(item));
    let wall = stack.add("wall", untyped_resource("acme_wall", rules).provider(&eu));
    stack.import(Import::by_identity(&wall, [("name", "wall")]));
    let net = NetNesting::builder()
        .name("a")
        .size(1)
        .first_with(|f| f.key("k"));
    let net = declare(net)
        .provider(&passed)
        .enabled(true)
        .remove(&["size"]);
    stack.add(
        "net",
        net.ignore_changes(|net| net.only())
            .ignore_changes(|net| net.matrix().get("a.b")),
    );
    let module = Module::new("acme/wall/acme")
        .version("~> 2.0")
        .provider_as("acme.edge", &eu);
    let inputs = module
        .input("off", false)
        .input("none", Null)
        .input("unset", None::<bool>);
    stack.add("wall", inputs.input("count", 0));
    stack.block(
        "action",
        &["acme_ping", "now"],
        Block::new().block("config", Block::new()),
    );

    let mut reader = Stack::new();
    reader.remote_workspace("hatches", &stack, "prod");
    assert_stack("hatches", &stack);
    assert_stack("hatches-reader", &reader);
}

#[test]
fn a_struct_on_its_own() {
    let taint = NodeTaint::builder()
        .field_manager("${me}")
        .metadata_with(|m| m.name("n"))
        .taint_with(|t| t.key("k").value("v").effect("e"))
        .build();
    let taints = json!([{"effect": "e", "key": "k", "value": "v"}]);
    assert_eq!(
        taint.to_terraform().unwrap(),
        json!({"field_manager": "$${me}", "metadata": {"name": "n"}, "taint": taints})
    );
    assert_golden("terraform/node-taint-body.hcl", &taint.to_hcl().unwrap());

    let mut class = StorageClass::builder()
        .provisioner("p")
        .parameters([("a/b", "c")])
        .build();
    assert_eq!(
        class.to_terraform().unwrap()["parameters"],
        json!({"a/b": "c"})
    );
    assert_golden(
        "terraform/storage-class-value.hcl",
        &class.to_hcl().unwrap(),
    );
    class.provisioner.unset();
    assert_eq!(
        class.to_hcl().unwrap_err().problems()[0].path(),
        "provisioner"
    );
}

#[test]
fn json_quotes_the_text_that_a_bare_template_would_change() {
    let mut stack = Stack::new();
    let x = stack.variable("x", Variable::<String>::new());
    stack.output(
        "texts",
        list![template!("\r{}", x), "\r${", "\u{feff}a", "\r", "\r\n${"] as List<String>,
    );
    assert_eq!(
        super::json(&stack)["output"]["texts"]["value"],
        json!([
            r#"${"\r${var.x}"}"#,
            r#"${"\r$${"}"#,
            r#"${"\ufeffa"}"#,
            "\r",
            "\r\n$${"
        ])
    );
}
