//! A CRD's rules, on objects that are built, included or patched.

use golden_crd_rules::example_com::v1::Pool;
use golden_crds::example_com::v1::Backup;
use ironform::kubernetes::{Patch, Target, from_yaml, to_yaml};
use ironform::prelude::*;
use serde_json::{Value, json};

use super::{assert_problems, including};

fn pool(name: &str, min: impl ironform::IntoOptional<i64>) -> Pool {
    let pool = Pool::builder().metadata_with(|m| m.name(name));
    pool.spec_with(|s| s.zone("north").min(min)).build()
}

fn manifest(spec: Value) -> String {
    let metadata = json!({"name": "given"});
    json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": metadata, "spec": spec})
        .to_string()
}

#[test]
fn cel_sees_the_defaults_and_points_at_its_field_and_the_line() {
    let mut chart = Chart::new();
    chart.add(pool("small", 3));
    chart.to_yaml().unwrap();
    let (_, line) = (chart.add(pool("large", 4)), line!());
    let error = chart.to_yaml().unwrap_err();
    assert_eq!(error.problems()[0].line(), Some(line));
    assert_problems(
        chart.to_yaml(),
        &[("spec.min", "min must not be above max")],
    );
}

#[test]
fn a_waiver_is_for_one_rule_of_one_object() {
    let mut chart = Chart::new().namespace("shop");
    chart.add(pool("a", 4));
    let said = chart.to_yaml().unwrap_err().to_string();
    assert!(
        said.ends_with(r#"call `.waive("cel /spec", "Pool shop/a")`"#),
        "{said}"
    );
    chart.waive("cel /spec", "Pool shop/a");
    assert_eq!(chart.to_values().unwrap()[0]["spec"]["min"], 4);

    chart.waive("cel /spec", "Pool shop/c");
    chart.add(pool("b", 4));
    chart.add(pool("c", -1));
    let expected = [("spec.min", "above max"), ("spec.min", "at least 0")];
    assert_problems(chart.to_yaml(), &expected);
}

#[test]
fn an_object_that_was_read_keeps_the_rules_but_not_in_its_status() {
    let text = manifest(json!({"ranges": ["10.0.0.0", "::/0", "::/0"]}));
    let text = text.replacen('{', r#"{"status": {"ready": -1},"#, 1);
    let mut chart = Chart::new();
    chart.add_all(from_yaml::<Pool>(&text).unwrap());
    let expected = [
        ("spec", "`zone` must be set"),
        ("spec.ranges", "item 2 repeats"),
        ("spec.ranges[0]", "an address range"),
    ];
    assert_problems(chart.to_yaml(), &expected);
}

#[test]
fn an_included_object_is_checked_once_the_chart_knows_its_kind() {
    let text = manifest(json!({"zone": "North", "max": "3", "future": 1}));
    let expected = [
        ("spec.zone", "must match"),
        ("spec.max", "expected an integer"),
    ];
    including(&text).to_yaml().unwrap();

    let mut beside = including(&text);
    beside.add(pool("typed", 1));
    assert_problems(beside.to_yaml(), &expected);

    let mut told = including(&text).namespace("shop");
    told = told.kinds::<golden_crd_rules::Object>();
    assert_problems(told.to_yaml(), &expected);
    assert_eq!(told.to_yaml().unwrap_err().problems()[0].line(), Some(1));
    told.waive("pattern /spec/zone", "Pool shop/given");
    told.waive("type /spec/max", "Pool shop/given");
    assert_eq!(told.to_values().unwrap()[0]["spec"]["future"], 1);

    let mut visited = including(&manifest(json!({"zone": "North"})));
    visited.visit(|_: &mut Pool| {});
    assert_problems(visited.to_yaml(), &expected[..1]);
}

#[test]
fn rules_judge_what_the_patches_leave() {
    let patched = |min, patch| {
        let mut chart = Chart::new();
        chart.add(pool("a", min));
        chart.patch(Target::kind("Pool"), patch);
        chart.to_yaml()
    };
    patched(4, Patch::add("/spec/max", 4)).unwrap();
    patched(4, Patch::replace("/apiVersion", "example.com/v2")).unwrap();
    let whole: Value = manifest(json!({"zone": ""})).parse().unwrap();
    for (patch, problem) in [
        (Patch::add("/spec/max", 0), ("spec.min", "above max")),
        (Patch::remove("/spec/zone"), ("spec", "`zone` must be set")),
        (
            Patch::replace("/spec", "none"),
            ("spec", "expected an object"),
        ),
        (Patch::replace("", whole), ("spec.zone", "must match")),
    ] {
        assert_problems(patched(1, patch), &[problem]);
    }
}

#[test]
fn a_quantity_or_an_int_or_string_may_be_a_number() {
    let text = "{apiVersion: example.com/v1, kind: Backup, metadata: {name: a}, \
                spec: {bucket: b, port: 80, size: 5, keep: null, values: [1]}}";
    including(text).kinds::<Backup>().to_yaml().unwrap();
}

#[test]
fn a_stack_checks_the_literals_of_a_custom_resource() {
    let mut stack = Stack::new();
    let later = stack.variable("min", Variable::<i64>::new());
    stack.add("later", pool("a", later));
    stack.to_hcl().unwrap();
    stack.add("large", pool("b", 4));
    assert_problems(stack.to_hcl(), &[("manifest.spec.min", "above max")]);
    stack.waive("cel /spec", "kubernetes_manifest.large");
    stack.to_hcl().unwrap();
}

#[test]
fn a_lone_value_has_no_waiver_to_offer() {
    let said = to_yaml(&pool("a", -1)).unwrap_err().to_string();
    assert!(
        said.starts_with("spec.min: -1 must be at least 0\n"),
        "{said}"
    );
    assert!(!said.contains("waive"), "{said}");
}
