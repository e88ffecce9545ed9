//! Strategic merges, images, namespaces and restarts. kubectl and kustomize judge them elsewhere.

use std::collections::BTreeSet;
use std::fs;

use ironform::kubernetes::{Patch, Target};
use ironform::prelude::*;
use serde_json::{Map as JsonMap, Value, json};

use crate::summary;

const WEB: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: old}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: host:5000/web:1
        args: [db.old.svc.cluster.local]
        envFrom: [{configMapRef: {name: flags}}]
      - {name: proxy, image: proxy@sha256:00}
      volumes: [{name: tls, secret: {secretName: tls}}]
";

fn chart(texts: &[&str]) -> Chart {
    let mut chart = Chart::new();
    texts
        .iter()
        .for_each(|text| chart.include_yaml(text).unwrap());
    chart
}

fn template(chart: &Chart) -> Value {
    chart.to_values().unwrap().pop().unwrap()["spec"]["template"].take()
}

fn in_pod(pod: Value) -> Patch {
    Patch::strategic(json!({"spec": {"template": {"spec": pod}}}))
}

#[test]
fn a_merge_joins_containers_by_name() {
    let mut chart = chart(&[WEB]);
    let containers =
        json!([{"name": "web", "image": "web:2"}, {"name": "proxy", "$patch": "delete"}]);
    chart.patch(Target::all(), in_pod(json!({"containers": containers})));
    let containers = &template(&chart)["spec"]["containers"];
    assert_eq!(containers.as_array().unwrap().len(), 1);
    assert_eq!(containers[0]["image"], "web:2");
    assert_eq!(containers[0]["envFrom"][0]["configMapRef"]["name"], "flags");

    chart.patch(
        Target::all(),
        in_pod(json!({"containers": [{"image": "web:3"}]})),
    );
    let error = chart.to_yaml().unwrap_err().to_string();
    assert!(
        error.contains("`spec.template.spec.containers`: an item lacks `name`"),
        "{error}"
    );
}

#[test]
fn a_merge_can_delete_an_object() {
    let mut chart = chart(&[
        WEB,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    ]);
    chart.patch(
        Target::kind("Deployment"),
        Patch::strategic(json!({"$patch": "delete"})),
    );
    chart.patch(Target::all(), Patch::add("/immutable", true));
    let objects = chart.to_values().unwrap();
    assert_eq!(
        (objects.len(), &objects[0]["kind"]),
        (1, &json!("ConfigMap"))
    );
}

#[test]
fn a_custom_kinds_list_is_replaced_with_a_warning_unless_the_patch_says_so() {
    let custom = "{apiVersion: a.example.com/v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}]}}";
    for (items, warnings) in [
        (
            json!([{"name": "b"}]),
            &["lost-settings Pod a spec.containers"][..],
        ),
        (json!([{"name": "b"}, {"$patch": "replace"}]), &[]),
    ] {
        let mut chart = chart(&[custom]);
        chart.patch(
            Target::all(),
            Patch::strategic(json!({"spec": {"containers": items}})),
        );
        assert_eq!(
            chart.to_values().unwrap()[0]["spec"]["containers"],
            json!([{"name": "b"}])
        );
        assert_eq!(summary(&chart.warnings()), warnings);
    }
}

/// A list of the schema: the steps to it, each with the merge key of the list that it is, if any.
type Steps = Vec<(String, Option<Option<String>>)>;

fn lists(
    schema: &Value,
    all: &JsonMap<String, Value>,
    path: &Steps,
    found: &mut Vec<(Steps, bool)>,
) {
    let target = schema["$ref"]
        .as_str()
        .or(schema["allOf"][0]["$ref"].as_str());
    let schema = target.map_or(schema, |it| &all[it.rsplit('/').next().unwrap()]);
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let key = field["x-kubernetes-patch-merge-key"]
            .as_str()
            .map(str::to_owned);
        let strategy = field["x-kubernetes-patch-strategy"]
            .as_str()
            .unwrap_or_default();
        let is_list = field["type"] == "array";
        let path = [&path[..], &[(name.clone(), is_list.then(|| key.clone()))]].concat();
        if is_list {
            found.push((path.clone(), strategy.contains("merge")));
        }
        // A list that is replaced hides the lists inside it.
        if name != "status" && (!is_list || key.is_some()) {
            lists(
                if is_list { &field["items"] } else { field },
                all,
                &path,
                found,
            );
        }
    }
}

/// The value that has one item with this identity in the last of the lists.
fn nested(path: &[(String, Option<Option<String>>)], id: &str) -> Value {
    let Some(((name, list), rest)) = path.split_first() else {
        return json!({});
    };
    let mut inner = nested(rest, id);
    match list {
        None => return json!({name: inner}),
        Some(Some(key)) => inner[key] = json!(if rest.is_empty() { id } else { "same" }),
        Some(None) => inner = json!(id),
    }
    json!({name: [inner]})
}

#[test]
fn each_list_of_the_pinned_schema_is_joined_exactly_if_the_schema_says_so() {
    let (mut judged, mut wrong) = (BTreeSet::new(), Vec::new());
    for file in fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../schemas/kubernetes"
    ))
    .unwrap()
    {
        let document: Value = fs::read_to_string(file.unwrap().path())
            .unwrap()
            .parse()
            .unwrap();
        let all = document["components"]["schemas"].as_object().unwrap();
        for schema in all.values() {
            let Some(kind) = schema["x-kubernetes-group-version-kind"][0]["kind"].as_str() else {
                continue;
            };
            let mut found = Vec::new();
            lists(schema, all, &Vec::new(), &mut found);
            for (path, is_joined) in found {
                let mut object = nested(&path, "old-item");
                (object["apiVersion"], object["kind"]) = (json!("v1"), json!(kind));
                if kind.ends_with("List") || !judged.insert((kind.to_owned(), path.clone())) {
                    continue;
                }
                let mut chart = chart(&[&object.to_string()]);
                chart.patch(Target::all(), Patch::strategic(nested(&path, "new-item")));
                // The object is far from valid, so a policy is the way to see it.
                chart.policy(ironform::Policy::for_all("show", |it, review| {
                    review.warn(format!("{:?}", it.get::<Dynamic>(&[]).get().unwrap()));
                }));
                let shown = chart
                    .warnings()
                    .iter()
                    .map(|it| it.message().to_owned())
                    .collect::<String>();
                assert!(shown.contains("new-item"), "{kind} {path:?}: {shown}");
                if shown.contains("old-item") != is_joined {
                    wrong.push(format!("{kind} {path:?}"));
                }
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(judged.len() >= 500, "{}", judged.len());
}

#[test]
fn an_image_is_set_by_its_name() {
    let mut chart = chart(&[WEB]);
    chart.set_image("host:5000/web", "mirror/web");
    chart.set_image("proxy", "proxy:2");
    let containers = &template(&chart)["spec"]["containers"];
    assert_eq!(
        [&containers[0]["image"], &containers[1]["image"]],
        ["mirror/web:1", "proxy:2"]
    );

    chart.set_image("proxy:2", "proxy:3");
    let error = chart.to_yaml().unwrap_err().to_string();
    assert!(error.contains("the nearest is `proxy`"), "{error}");
}

#[test]
fn a_move_warns_of_an_old_address_and_needs_each_scope() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: old}}";
    let mut chart = chart(&[WEB, service]);
    chart.move_to_namespace("new");
    let expected = "old-namespace Deployment new/web spec.template.spec.containers[0].args[0]";
    assert_eq!(summary(&chart.warnings()), [expected]);

    (chart.include_yaml("{apiVersion: a.example.com/v1, kind: Odd, metadata: {name: a}}")).unwrap();
    assert_eq!(
        summary(chart.to_yaml().unwrap_err().problems()),
        ["missing-field Odd a"]
    );
}

#[test]
fn a_workload_restarts_only_for_what_it_uses() {
    let checksum = |flags: &str, key: &str, unused: &str| {
        let object = |kind, name, data| {
            format!(
                "{{apiVersion: v1, kind: {kind}, metadata: {{name: {name}, namespace: old}}, data: {{{data}}}}}"
            )
        };
        let (flags, key) = (
            object("ConfigMap", "flags", flags),
            object("Secret", "tls", key),
        );
        let mut chart = chart(&[WEB, &flags, &key, &object("ConfigMap", "tls", unused)]);
        chart.restart_on_change(Target::all());
        template(&chart)["metadata"]["annotations"]["ironform/config-checksum"].take()
    };
    let first = checksum("a: x, b: z", "k: YQ==", "a: x");
    assert_eq!(first.as_str().unwrap().len(), 16);
    assert_eq!(first, checksum("b: z, a: x", "k: YQ==", "a: other"));
    assert_ne!(first, checksum("a: x, b: other", "k: YQ==", "a: x"));
    assert_ne!(first, checksum("a: x, b: z", "k: Yg==", "a: x"));

    let mut alone = chart(&[WEB]);
    alone.restart_on_change(Target::kind("Deployment"));
    assert_eq!(
        summary(alone.to_yaml().unwrap_err().problems()),
        ["failed-patch"]
    );
}
