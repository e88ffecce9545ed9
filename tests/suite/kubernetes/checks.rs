//! What writing refuses, and what it must let through.

use ironform::kubernetes::{Patch, to_yaml};
use ironform::prelude::*;
use ironform_k8s::core::v1::{ConfigMap, Pod, Secret};
use serde_json::{Value, json};

use super::{assert_problems, config_map, deployment, including};

fn written(api_version: &str, kind: &str, mut fields: Value) -> ironform::Result<String> {
    fields["apiVersion"] = api_version.into();
    fields["kind"] = kind.into();
    including(&fields.to_string()).to_yaml()
}

#[test]
fn every_problem_comes_at_once_with_its_object_and_line() {
    let mut chart = including("\n\napiVersion: v1\nkind: Secret\n").namespace("shop");
    let line = line!() + 1;
    chart.add(config_map("Bad_Name"));
    let error = chart.to_yaml().unwrap_err();
    let [unnamed, misnamed] = error.problems() else {
        panic!("{error}");
    };
    assert_eq!(unnamed.location(), Some("line 3, column 1"));
    assert!(unnamed.message().contains("has no name"), "{error}");
    assert_eq!(misnamed.subject(), "ConfigMap shop/Bad_Name");
    assert_eq!(
        misnamed.location(),
        Some(&*format!("{}:{line}:11", file!()))
    );
}

#[test]
fn a_duplicate_is_found_after_the_namespace_is_filled_in() {
    let mut chart = Chart::new().namespace("shop");
    let within =
        |namespace| ConfigMap::builder().metadata_with(|m| m.name("web").namespace(namespace));
    chart.add(config_map("web"));
    chart.add(deployment("web"));
    chart.add(within("other"));
    assert_eq!(chart.to_values().unwrap().len(), 3);
    chart.add(within("shop"));
    assert_problems(
        chart.to_yaml(),
        &[("", concat!("already in the chart, from ", file!()))],
    );
}

#[test]
fn two_versions_of_a_kind_are_one_object() {
    let scaler = |version| {
        format!(
            "{{apiVersion: autoscaling/{version}, kind: HorizontalPodAutoscaler, metadata: {{name: a}}}}"
        )
    };
    let chart = including(&["v1", "v2"].map(scaler).join("\n---\n"));
    assert_problems(
        chart.to_yaml(),
        &[("", "already in the chart, from line 1")],
    );
}

#[test]
fn each_kind_has_its_own_rule_for_names() {
    let long = "a".repeat(53);
    for (api_version, kind, good, bad) in [
        ("v1", "ConfigMap", "1.a", "a_b"),
        ("v1", "Namespace", "1-a", "a.b"),
        ("v1", "Service", "a-1", "1-a"),
        ("batch/v1", "CronJob", &long[1..], &long),
        ("rbac.authorization.k8s.io/v1", "Role", "system:A b", "a/b"),
    ] {
        let named = |name: &str| written(api_version, kind, json!({"metadata": {"name": name}}));
        named(good).unwrap();
        assert_problems(named(bad), &[("metadata.name", "is not a valid")]);
    }
    written("v1", "Pod", json!({"metadata": {"generateName": "run-"}})).unwrap();
    written("authentication.k8s.io/v1", "TokenReview", json!({})).unwrap();
}

#[test]
fn labels_annotations_and_keys() {
    let object = json!({
        "metadata": {
            "name": "a",
            "labels": {"a b": "c", "empty": "", "long": "a".repeat(64), "number": 1},
            "annotations": {"A.com/free": "any text: at all", "a/b/c": ""},
        },
        "data": {"a/b": ""},
    });
    assert_problems(
        written("v1", "ConfigMap", object),
        &[
            (r#"metadata.labels["a b"]"#, "label key"),
            ("metadata.labels.long", "label value"),
            ("metadata.labels.number", "put it in quotes"),
            (r#"metadata.annotations["a/b/c"]"#, "annotation key"),
            (r#"data["a/b"]"#, "not a valid key"),
        ],
    );
}

#[test]
fn a_selector_must_match_its_template() {
    let selecting = |selector: Value| {
        let mut chart = Chart::new();
        let web = chart.add(deployment("web"));
        chart.patch(web, Patch::replace("/spec/selector", selector));
        chart.to_yaml()
    };
    let expression = |operator| json!({"matchExpressions": [{"key": "app", "operator": operator, "values": ["web"]}]});
    selecting(expression("In")).unwrap();
    for (selector, path, words) in [
        (
            expression("NotIn"),
            "spec.selector.matchExpressions",
            "`app NotIn`",
        ),
        (
            json!({"matchLabels": {"app": "api"}}),
            "spec.selector.matchLabels.app",
            "another value",
        ),
        (
            json!({"matchLabels": {"tier": "a"}}),
            "spec.selector.matchLabels.tier",
            "no such label",
        ),
        (json!({}), "spec.selector", "is empty"),
    ] {
        assert_problems(selecting(selector), &[(path, words)]);
    }
}

#[test]
fn a_schedule_is_checked() {
    let at = |schedule| {
        let fields = json!({"metadata": {"name": "a"}, "spec": {"schedule": schedule}});
        written("batch/v1", "CronJob", fields)
    };
    at("*/15 0-6 * jan MON").unwrap();
    assert_problems(at("99 * * * *"), &[("spec.schedule", "from 0 to 59")]);
}

#[test]
fn a_malformed_quantity_is_reported_once_however_it_got_there() {
    let pod = Pod::builder()
        .metadata_with(|m| m.name("a"))
        .spec_with(|s| {
            s.containers_with(|c| {
                c.name("a")
                    .resources_with(|r| r.limits([("memory", "1GB")]))
            })
        });
    let pod = pod.build();
    let expected = [(
        "spec.containers[0].resources.limits.memory",
        "`1GB` is not a quantity",
    )];
    let included = including(&serde_json::to_string(&pod).unwrap());
    assert_problems(included.to_yaml(), &expected);
    assert_problems(to_yaml(&pod), &expected);

    let mut chart = Chart::new();
    let pod = chart.add(pod);
    assert_problems(chart.to_yaml(), &expected);
    chart.patch(
        pod,
        Patch::replace("/spec/containers/0/resources/limits/memory", "1G"),
    );
    assert!(chart.to_yaml().unwrap().contains("memory: 1G\n"));
}

#[test]
fn an_expression_is_refused_and_text_that_looks_like_one_is_not() {
    let mut chart = Chart::new();
    chart.add(
        ConfigMap::builder()
            .metadata_with(|m| m.name("a"))
            .data([("a", "${var.a}")]),
    );
    assert!(chart.to_yaml().unwrap().ends_with("a: ${var.a}\n"));
    chart.add(ConfigMap::builder().metadata_with(|m| m.name(conditional(true, "b", "c"))));
    assert_problems(
        chart.to_yaml(),
        &[("metadata.name", "add the object to a `Stack`")],
    );
}

#[test]
fn a_secret_is_written_but_never_shown_in_an_error() {
    let secret = |key| {
        Secret::builder()
            .metadata_with(|m| m.name("db"))
            .string_data([(key, "hunter2")])
    };
    assert!(
        to_yaml(&secret("password").build())
            .unwrap()
            .contains("hunter2")
    );
    let mut chart = Chart::new();
    chart.add(secret("pass word"));
    let error = chart.to_yaml().unwrap_err().to_string();
    assert!(
        error.contains("pass word") && !error.contains("hunter2"),
        "{error}"
    );
}
