//! Defaults, order, included files, visitors and what lands on disk.

use std::fs;
use std::path::Path;

use golden_crds::example_com::v1::Backup;
use ironform::kubernetes::{Bundle, Scope};
use ironform::prelude::*;
use ironform_k8s::apps::v1::Deployment;
use ironform_k8s::core::v1::{ConfigMap, Namespace};
use serde_json::{Value, json};

use super::{assert_problems, config_map, deployment, including};

const WIDGET: &str = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}";

fn each(chart: &Chart, pointer: &str) -> Value {
    let objects = chart.to_values().unwrap();
    let field = |object: &Value| object.pointer(pointer).cloned().unwrap_or_default();
    objects.iter().map(field).collect()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_namespace_goes_only_where_it_is_missing_and_belongs() {
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}}";
    let mut chart = including(role).namespace("shop");
    chart.add(Namespace::builder().metadata_with(|m| m.name("shop")));
    chart.add(config_map("a"));
    chart.add(ConfigMap::builder().metadata_with(|m| m.name("b").namespace("own")));
    chart.add(
        Backup::builder()
            .metadata_with(|m| m.name("db"))
            .spec_with(|s| s.port(1).bucket("a")),
    );
    let expected = json!([null, "shop", "own", null, "shop"]);
    assert_eq!(each(&chart, "/metadata/namespace"), expected);
}

#[test]
fn the_scope_of_an_included_custom_kind_is_never_guessed() {
    let chart = including(WIDGET).namespace("shop");
    assert_problems(
        chart.to_yaml(),
        &[("", r#".scope("example.com", "Widget""#)],
    );
    let told = chart.scope("example.com", "Widget", Scope::Namespaced);
    assert_eq!(each(&told, "/metadata/namespace"), json!(["shop"]));

    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, \
        metadata: {name: widgets.example.com}, \
        spec: {group: example.com, scope: Cluster, names: {kind: Widget}}}";
    let defined = including(&format!("{WIDGET}\n---\n{crd}")).namespace("shop");
    assert_eq!(each(&defined, "/metadata/namespace"), json!([null, null]));
}

#[test]
fn common_labels_yield_to_an_objects_own_and_spare_its_pods() {
    let mut chart = Chart::new().labels([("team", "web"), ("tier", "front")]);
    chart.add(ConfigMap::builder().metadata_with(|m| m.name("a").labels([("tier", "back")])));
    chart.add(deployment("web"));
    assert_eq!(
        each(&chart, "/metadata/labels"),
        json!([{"team": "web", "tier": "back"}, {"team": "web", "tier": "front"}])
    );
    let pods = each(&chart, "/spec/template/metadata/labels");
    assert_eq!(pods, json!([null, {"app": "web"}]));
}

#[test]
fn objects_come_after_what_they_need_and_otherwise_as_added() {
    let mut chart = including(WIDGET);
    chart.add(deployment("web"));
    chart.add_all(vec![config_map("z"), config_map("a")]);
    chart.add(Namespace::builder().metadata_with(|m| m.name("shop")));
    let expected = json!(["shop", "z", "a", "web", "w"]);
    assert_eq!(each(&chart, "/metadata/name"), expected);
}

#[test]
fn a_bundle_brings_its_objects_and_its_problems() {
    let here = std::panic::Location::caller();
    let mut bundle = Bundle::new();
    bundle.add(config_map("Bad"), here);
    bundle.report("cache", "it needs a shard", here);
    let mut chart = Chart::new();
    chart.add_all(bundle);
    let expected = [("", "it needs a shard"), ("metadata.name", "`Bad`")];
    assert_problems(chart.to_yaml(), &expected);
}

#[test]
fn a_visitor_changes_added_and_included_objects_and_drops_nothing() {
    let mut chart = including(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, future: [1]}\n---\n\
         {apiVersion: other.example/v1, kind: ConfigMap, metadata: {name: c}}",
    );
    chart.add(config_map("b"));
    chart.visit(|map: &mut ConfigMap| map.immutable.set(true));
    chart.visit(|_: &mut Deployment| panic!("there is none"));
    assert_eq!(each(&chart, "/immutable"), json!([true, true, null]));
    assert_eq!(each(&chart, "/future"), json!([[1], null, null]));

    let mut seen = 0;
    chart.visit(|_: &mut ironform_k8s::Object| seen += 1);
    assert_eq!(seen, 2);
}

#[test]
fn an_object_that_a_visitor_cannot_read_is_reported() {
    let mut chart =
        including("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: 1}");
    chart.visit(|_: &mut ConfigMap| {});
    assert_problems(chart.to_yaml(), &[("immutable", "found a number")]);
}

#[test]
fn a_folder_is_included_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let mut chart = Chart::new();
    assert_problems(chart.include(&folder), &[("", "has no .yaml")]);
    write("a.yml", WIDGET);
    write("b.json", &serde_json::to_string(&config_map("b")).unwrap());
    write("notes.txt", "{");
    write("c.yaml", "a: 1\nb: {{ .Values.b }}\n");
    let error = chart.include(&folder).unwrap_err().to_string();
    assert!(
        error.contains("render it first") && error.contains("c.yaml:2:"),
        "{error}"
    );
    assert_eq!(chart.to_yaml().unwrap(), "");

    write("c.yaml", "# nothing yet\n");
    chart.include(&folder).unwrap();
    assert_eq!(each(&chart, "/metadata/name"), json!(["b", "w"]));
}

#[test]
fn a_chart_with_a_problem_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("all.yaml");
    let mut chart = including(WIDGET);
    chart.write(&file).unwrap();
    let written = chart.to_yaml().unwrap();
    chart.add(config_map("Bad"));
    assert!(chart.write(&file).is_err() && chart.write_dir(&folder).is_err());
    assert_eq!(fs::read_to_string(file).unwrap(), written);
    assert_eq!(names_in(folder.path()), ["all.yaml"]);
}

#[test]
fn a_folder_loses_the_files_of_objects_that_are_gone_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("own.yaml"), WIDGET).unwrap();
    let mut chart = Chart::new().namespace("shop");
    chart.add(deployment("web"));
    chart.add(config_map("old"));
    chart.write_dir(&folder).unwrap();
    let web = "08_deployment.apps_shop_web.yaml";
    let expected = ["04_configmap_shop_old.yaml", web, "own.yaml"];
    assert_eq!(names_in(folder.path()), expected);

    let mut chart = Chart::new().namespace("shop");
    chart.add(deployment("web"));
    chart.write_dir(&folder).unwrap();
    assert_eq!(names_in(folder.path()), [web, "own.yaml"]);

    fs::write(folder.path().join(web), "mine").unwrap();
    assert_problems(chart.write_dir(&folder), &[("", "did not write that file")]);
    assert_eq!(fs::read_to_string(folder.path().join(web)).unwrap(), "mine");
}

#[test]
fn an_objects_text_stays_inside_its_file_name() {
    let folder = tempfile::tempdir().unwrap();
    let odd = "{apiVersion: a.b/v1, kind: ../K, metadata: {name: 'A:b'}}";
    let job = "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}}";
    let chart = including(&[odd, job, job].join("\n---\n"));
    chart.write_dir(&folder).unwrap();
    let expected = [
        "04_configmap_run-+2.yaml",
        "04_configmap_run-.yaml",
        "09_..%2Fk.a.b_%41%3Ab.yaml",
    ];
    assert_eq!(names_in(folder.path()), expected);
}

#[test]
fn debug_shows_no_content_of_an_included_secret() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: hunter2}}";
    let shown = format!("{:?}", including(secret));
    assert!(
        shown.contains("Secret db") && !shown.contains("hunter2"),
        "{shown}"
    );
}
