//! JSON Patch and merge patch, on the final value.

use ironform::kubernetes::{Patch, Target};
use ironform::prelude::*;
use serde_json::{Value, json};

use super::{assert_problems, config_map, deployment, including};

const ARGS: &str = "/spec/template/spec/containers/0/args";

fn patched(patch: Patch) -> ironform::Result<Value> {
    let mut chart = Chart::new().namespace("shop").labels([("a/b", "c")]);
    let web = chart.add(deployment("web"));
    chart.patch(web, patch);
    Ok(chart.to_values()?.remove(0))
}

#[test]
fn a_patch_changes_a_type_and_adds_what_the_schema_lacks() {
    let surge = "/spec/strategy/rollingUpdate/maxSurge";
    let object = patched(Patch::replace(surge, 2)).unwrap();
    assert_eq!(object.pointer(surge), Some(&json!(2)));
    let object = patched(Patch::add("/spec/future", json!({"a": []}))).unwrap();
    assert_eq!(object["spec"]["future"], json!({"a": []}));
}

#[test]
fn a_patch_sees_the_charts_namespace_and_labels() {
    let object = patched(Patch::remove("/metadata/labels/a~1b")).unwrap();
    let expected = json!({"name": "web", "namespace": "shop", "labels": {}});
    assert_eq!(object["metadata"], expected);
}

#[test]
fn each_operation_of_json_patch() {
    let item = |index: &str| format!("{ARGS}/{index}");
    for (operation, expected) in [
        (
            json!({"op": "add", "path": item("1"), "value": "c"}),
            json!(["a", "c", "b"]),
        ),
        (
            json!({"op": "add", "path": item("2"), "value": "c"}),
            json!(["a", "b", "c"]),
        ),
        (
            json!({"op": "add", "path": item("-"), "value": null}),
            json!(["a", "b", null]),
        ),
        (json!({"op": "remove", "path": item("0")}), json!(["b"])),
        (
            json!({"op": "replace", "path": ARGS, "value": []}),
            json!([]),
        ),
        (
            json!({"op": "move", "from": item("0"), "path": item("1")}),
            json!(["b", "a"]),
        ),
        (
            json!({"op": "copy", "from": "/kind", "path": item("0")}),
            json!(["Deployment", "a", "b"]),
        ),
        (
            json!({"op": "test", "path": ARGS, "value": ["a", "b"]}),
            json!(["a", "b"]),
        ),
    ] {
        let object = patched(Patch::json(json!([operation]))).unwrap();
        assert_eq!(object.pointer(ARGS), Some(&expected), "{operation}");
    }
}

#[test]
fn a_merge_patch_merges_objects_replaces_lists_and_removes_nulls() {
    let object = patched(Patch::merge(json!({"spec": {
        "strategy": null,
        "absent": null,
        "new": {"kept": 1, "dropped": null},
        "template": {"spec": {"containers": [{"name": "other"}]}},
    }})));
    let expected = json!({
        "new": {"kept": 1},
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "other"}]}},
    });
    assert_eq!(object.unwrap()["spec"], expected);
}

#[test]
fn a_patch_that_cannot_apply_says_why() {
    let one = |operation: Value| Patch::json(json!([operation]));
    for (patch, words) in [
        (
            Patch::replace("/spec/stratgy", 1),
            "the nearest key is `strategy`",
        ),
        (Patch::add("/spec/a/b", 1), "there is no `a`"),
        (Patch::add("/kind/a", 1), "a string has no `a`"),
        (Patch::add(&format!("{ARGS}/3"), 1), "has no item `3`"),
        (Patch::remove(&format!("{ARGS}/01")), "has no item `01`"),
        (Patch::remove("spec.replicas"), "starts with `/`"),
        (Patch::merge(json!([])), "is an object"),
        (Patch::json(json!({})), "is a list"),
        (one(json!({"op": "add", "path": "/a"})), "lacks `value`"),
        (one(json!({"op": "set", "path": "/a"})), "use `add`"),
        (
            one(json!({"op": "test", "path": "/kind", "value": "Pod"})),
            "another value",
        ),
        (
            one(json!({"op": "move", "from": "/spec", "path": "/spec/a"})),
            "inside `/spec`",
        ),
    ] {
        assert_problems(patched(patch), &[("", words)]);
    }
}

#[test]
fn what_a_patch_makes_is_checked() {
    let label = "/spec/template/metadata/labels/app";
    let selector = "spec.selector.matchLabels.app";
    assert_problems(
        patched(Patch::replace(label, "api")),
        &[(selector, "does not match")],
    );
    let expression = Patch::add("/spec/replicas", conditional(true, 1, 2));
    assert_problems(patched(expression), &[("spec.replicas", "expression")]);
}

#[test]
fn a_target_finds_objects_whenever_they_are_added() {
    let mut chart =
        including("{apiVersion: v1, kind: ConfigMap, metadata: {name: web, namespace: own}}")
            .namespace("shop");
    let mark = |name: &str| Patch::add("/marks/-", name);
    chart.patch(Target::all(), Patch::add("/marks", json!([])));
    chart.patch(Target::kind("ConfigMap"), mark("kind"));
    chart.patch(
        Target::all().named("web").in_namespace("shop"),
        mark("name"),
    );
    chart.patch(
        Target::all().in_group("apps"),
        Patch::replace("/metadata/name", "api"),
    );
    chart.patch(Target::all().named("api"), mark("renamed"));
    chart.add(config_map("flags"));
    chart.add(deployment("web"));
    let objects = chart.to_values().unwrap();
    let marks: Value = objects.iter().map(|it| it["marks"].clone()).collect();
    assert_eq!(marks, json!([["kind"], ["kind"], ["name", "renamed"]]));
}

#[test]
fn a_patch_without_an_object_is_reported_at_its_line() {
    let foreign = Chart::new().add(config_map("a"));
    let mut chart = Chart::new();
    chart.add(config_map("a"));
    chart.patch(foreign, Patch::add("/immutable", true));
    chart.patch(Target::kind("Pod").named("a"), Patch::remove("/spec"));
    let place = format!("{}:{}:", file!(), line!() - 1);
    let error = chart.to_yaml().unwrap_err();
    assert!(
        error.problems()[1].location().unwrap().starts_with(&place),
        "{error}"
    );
    assert_problems(
        chart.to_yaml(),
        &[("", "another chart"), ("", "no Pod named `a`")],
    );
}
