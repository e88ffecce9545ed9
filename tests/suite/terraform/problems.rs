//! Mistakes that writing reports before Terraform runs, and what it must let pass.

use golden_provider::net_nesting::{NetNesting, Ordered};
use ironform::prelude::*;
use ironform::terraform::functions::{jsonencode, length, nonsensitive, r#try, upper};
use ironform::terraform::{
    Block, Import, Module, Removal, TerraformData, count, declare, for_each, untyped_data,
    untyped_ephemeral,
};
use ironform_k8s::core::v1::ConfigMap;

use super::{assert_problems, keeping};

fn net() -> NetNesting {
    NetNesting::builder()
        .name("a")
        .first_with(|f| f.key("k"))
        .build()
}

fn ordered(items: usize) -> Vec<Ordered> {
    vec![Ordered::builder().key("k").build(); items]
}

#[test]
fn names_must_be_valid_and_distinct() {
    let mut stack = Stack::new();
    stack.add("a", net());
    stack.add("a", keeping(1));
    stack.add("a", net());
    stack.add("9th", keeping(1));
    stack.local("two words", 1);
    stack.variable("count", Variable::<String>::new());
    stack.provider(golden_provider::Provider::builder());
    stack.provider(golden_provider::Provider::builder());
    stack.backend("local", Block::new().attribute("a b", 1));
    stack.cloud(Block::new());
    assert_problems(
        &stack,
        &[
            ("demo_net_nesting.a", "", "declared already, at tests/suite"),
            ("terraform_data.9th", "", "starts with a letter"),
            ("local.two words", "", "starts with a letter"),
            ("var.count", "", "keeps this name"),
            ("provider.demo", "", "alias"),
            (
                "terraform.backend",
                "backend.local[\"a b\"]",
                "starts with a letter",
            ),
            ("terraform.backend", "", "only one"),
        ],
    );
}

#[test]
fn a_handle_stays_in_its_stack_and_an_item_in_its_loop() {
    let (mut one, mut two) = (Stack::new(), Stack::new());
    let foreign = one.add("a", net());
    let provider = one.provider(golden_provider::Provider::builder());
    let output = one.output("a", 1);
    two.add("a", net());
    two.add("b", keeping(template!("x{}", foreign.id())));
    two.add("c", declare(net()).provider(&provider).depends_on(&foreign));
    let mut escaped = None;
    two.add(
        "d",
        count(1, |index| keeping(escaped.insert(index).clone())),
    );
    two.output("index", escaped.unwrap());
    let state = two.remote_state("none", &Stack::new());
    two.output("remote", state.get(&output));
    two.output("arm", ironform::arm::functions::unique_string(["a"]));
    assert_problems(
        &two,
        &[
            (
                "terraform_data.b",
                "input",
                "`demo_net_nesting.a`, declared at tests/suite",
            ),
            ("demo_net_nesting.c", "provider", "another stack"),
            ("demo_net_nesting.c", "depends_on[0]", "another stack"),
            ("output.index", "value", "closure"),
            ("data.terraform_remote_state.none", "", "no backend"),
            ("output.remote", "value", "not of the stack"),
            ("output.arm", "value", "ARM"),
        ],
    );
}

#[test]
fn what_the_compiler_cannot_see_in_a_struct() {
    let mut stack = Stack::new();
    let source = stack.add("source", net());
    let mut spoiled = net();
    spoiled.name.unset();
    spoiled.ordered.set(ordered(3));
    spoiled.ordered.get_mut().unwrap()[2].edit(|item| item.key.unset());
    spoiled.unordered.set(source.unordered());
    spoiled.unordered.push(source.unordered().one());
    stack.add("spoiled", spoiled);
    stack.add(
        "object",
        ConfigMap::builder().metadata_with(|m| m.name("Not_A_Name")),
    );
    assert_problems(
        &stack,
        &[
            ("demo_net_nesting.spoiled", "name", "required"),
            (
                "demo_net_nesting.spoiled",
                "ordered",
                "at most 2 items, but has 3",
            ),
            ("demo_net_nesting.spoiled", "ordered[2].key", "required"),
            ("demo_net_nesting.spoiled", "unordered", "cannot append"),
            (
                "kubernetes_manifest.object",
                "manifest.metadata.name",
                "Not_A_Name",
            ),
        ],
    );
}

#[test]
fn a_kubernetes_object_is_in_a_cluster_once() {
    let mut stack = Stack::new();
    let unknown = stack.variable("unknown", Variable::<String>::new());
    let other = stack.provider_alias("other", ironform_provider_kubernetes::Provider::builder());
    let object = ConfigMap::builder().metadata_with(|m| m.name("a"));
    let somewhere = ConfigMap::builder().metadata_with(|m| m.name("a").namespace(unknown));
    stack.add("z", object.clone());
    stack.add("elsewhere", declare(object.clone()).provider(&other));
    stack.add("somewhere", somewhere);
    stack.add("again", object);
    assert_problems(
        &stack,
        &[("kubernetes_manifest.again", "", "`kubernetes_manifest.z`")],
    );
}

#[test]
fn an_index_past_a_literal_list() {
    let mut stack = Stack::new();
    let mut two = net();
    two.ordered.set(ordered(2));
    let two = stack.add("two", two);
    let local = stack.local("list", [["a"]]);
    let counted = stack.add("counted", count(2, |_| net()));
    let keyed = stack.add("keyed", for_each(["a"], |_, _| net()));
    stack.output(
        "fine",
        list![
            two.ordered().at(1).key(),
            two.first().key(),
            counted.at(1).id()
        ] as List<String>,
    );
    stack.output("unknown", two.status().at(9).ready());
    stack.output("tried", r#try(local.at(9).at(0), "none"));
    stack.output("block", two.ordered().at(2).key());
    stack.output("local", local.at(0).at(-1));
    stack.output("count", counted.at(2).id());
    stack.output("key", keyed.get("b").id());
    assert_problems(
        &stack,
        &[
            ("output.block", "value", "no index 2 in a list of 2 items"),
            ("output.local", "value", "no index -1 in a list of 1 item"),
            ("output.count", "value", "no index 2"),
            ("output.key", "value", "no instance \"b\""),
        ],
    );
}

#[test]
fn an_index_that_terraform_may_never_look_up_is_no_problem() {
    let mut stack = Stack::new();
    let wanted = stack.variable("wanted", Variable::<Number>::new());
    let none = stack.add("none", count(0, |_| net()));
    let keyed = stack.add("keyed", for_each(["new"], |_, _| net()));
    let first = || keeping(none.at(0).id());
    stack.add("off", count(0, |_| first()));
    stack.add("maybe", count(&wanted, |_| first()));
    stack.add("switched", declare(first()).enabled(false));
    stack.add("chained", for_each(&keyed, |_, _| first()));
    stack.moved(keyed.get("old"), keyed.get("new"));
    stack.output("looped", none.map(|_| none.at(0).id()));
    let is_named = none.at(0).name().equals("a");
    stack.output("guarded", length(&none).equals(1).and(is_named));
    stack.add("counted", count(1, |_| first()));
    stack.add("each", for_each(["a"], |_, _| first()));
    stack.import(Import::new(keyed.get("old"), "id"));
    assert_problems(
        &stack,
        &[
            ("terraform_data.counted", "input", "no index 0"),
            ("terraform_data.each", "input", "no index 0"),
            ("import", "to", "no instance"),
        ],
    );
}

#[test]
fn only_a_managed_resource_triggers_a_replacement() {
    let mut stack = Stack::new();
    let index = stack.variable("index", Variable::<Number>::new());
    let source = stack.add("source", net());
    let resource = declare(keeping(1))
        .replace_triggered_by(source.id())
        .replace_triggered_by(&index);
    stack.add("a", resource);
    let path = "lifecycle.replace_triggered_by[1]";
    assert_problems(&stack, &[("terraform_data.a", path, "`TerraformData`")]);
}

#[test]
fn a_secret_needs_a_sensitive_output() {
    let mut stack = Stack::new();
    let secret = stack.variable("secret", Variable::<String>::new().sensitive());
    let mut given = net();
    given.name.set(&secret);
    let given = stack.add("given", given);
    let both = stack.local(
        "both",
        map! { "secret" => &secret, "plain" => "a" } as Map<String>,
    );
    stack.output("plain", both.get("plain"));
    stack.output("id", given.id());
    stack.output("size", length(&both));
    stack.output("released", nonsensitive(&secret));
    stack.output("marked", Output::new(&secret).sensitive());
    stack.output("attribute", given.password());
    stack.output("computed", upper(template!("a{}", secret)));
    stack.output("passed_on", given.name());
    stack.output("encoded", jsonencode(&both));
    stack.output("whole", &given);
    let expected = ["attribute", "computed", "passed_on", "encoded", "whole"]
        .map(|name| format!("output.{name}"));
    assert_problems(
        &stack,
        &expected
            .each_ref()
            .map(|name| (name.as_str(), "", "sensitive")),
    );
}

#[test]
fn an_ephemeral_value_stays_out_of_the_state() {
    let mut stack = Stack::new();
    let token = stack.add("token", untyped_ephemeral("demo_token", Block::new()));
    let token = stack.local("token", token.attribute("value").cast::<String>());
    stack.provider(golden_provider::Provider::builder().region(&token));
    let mut resource = net();
    resource.token.set(&token);
    resource.password.set(&token);
    stack.add("net", resource);
    assert_problems(
        &stack,
        &[("demo_net_nesting.net", "password", "write-only")],
    );
}

#[test]
fn meta_arguments_go_where_terraform_allows_them() {
    let mut stack = Stack::new();
    let net_handle = stack.add("net", net());
    stack.add(
        "a",
        untyped_data("demo_lookup", Block::new()).prevent_destroy(),
    );
    stack.add("b", declare(Module::new("./m")).ignore_all_changes());
    stack.add("c", count(-1, |_| net()).enabled(true));
    stack.add("d", declare(net()).ignore_changes(|net| net.only().key()));
    stack.add(
        "e",
        declare(net())
            .depends_on(upper("a"))
            .set_attribute(&["name", "x"], 1),
    );
    stack.variable("v", Variable::<String>::new().default(net_handle.id()));
    stack.import(Import::new(net_handle.id(), "id"));
    stack.moved("not an address", &net_handle);
    stack.removed("demo_net_nesting.old[\"a\"]", Removal::Forget);
    assert_problems(
        &stack,
        &[
            (
                "data.demo_lookup.a",
                "prevent_destroy",
                "only a managed resource",
            ),
            ("module.b", "ignore_changes", "only a managed resource"),
            ("demo_net_nesting.c", "count", "not negative"),
            ("demo_net_nesting.c", "enabled", "cannot go with"),
            (
                "demo_net_nesting.d",
                "lifecycle.ignore_changes[0]",
                "not inside a set",
            ),
            ("demo_net_nesting.e", "", "a string has no `x`"),
            ("demo_net_nesting.e", "depends_on[0]", "must be a handle"),
            ("var.v", "default", "must be a literal"),
            ("import", "to", "not one of its attributes"),
            ("moved", "from", "not an address"),
            ("removed", "from", "no instance key"),
        ],
    );
}

#[test]
fn json_refuses_text_that_the_two_tools_read_differently() {
    let mut stack = Stack::new();
    stack.backend("local", Block::new().attribute("path", "${a}"));
    assert!(stack.to_hcl().unwrap().contains("path = \"$${a}\""));
    assert!(
        stack
            .to_json()
            .unwrap_err()
            .to_string()
            .contains("write HCL")
    );
}

#[test]
fn a_circle_of_references_is_left_to_terraform() {
    let mut stack = Stack::new();
    let own = stack.add("own", keeping(1));
    stack.visit(|_, data: &mut TerraformData| data.input.set(own.input()));
    stack.output("own", own.input().at(0));
    assert!(
        stack
            .to_hcl()
            .unwrap()
            .contains("input = terraform_data.own.input")
    );
}
