//! The golden crates of a CRD and of a JSON Schema, in use.

use golden_crds::example_com::v1::Backup;
use golden_json_schema::Pipeline;
use golden_json_schema::definitions::pipeline::{Group, Step};
use ironform::prelude::*;
use serde_json::{Value as Json, from_value, json, to_value};

fn backup(spec: Json) -> Json {
    json!({"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "db"}, "spec": spec})
}

#[test]
fn a_custom_resource_is_built_with_the_shared_metadata() {
    let metadata = ironform_k8s::meta::v1::ObjectMeta::builder().name("db");
    let built = Backup::builder().metadata(metadata).spec_with(|s| {
        s.port("http")
            .bucket("copies")
            .size("2Gi")
            .keep(Null)
            .tags([("team", [("name", "data")])])
            .hook_with(|h| h.api_version("v1").kind("Pod"))
    });
    let expected = backup(json!({
        "port": "http",
        "bucket": "copies",
        "size": "2Gi",
        "keep": null,
        "tags": {"team": {"name": "data"}},
        "hook": {"apiVersion": "v1", "kind": "Pod"},
    }));
    assert_eq!(to_value(built.build()).unwrap(), expected);
}

#[test]
fn a_one_of_that_only_validates_is_checked_on_writing() {
    let named = Backup::builder().metadata_with(|m| m.name("db"));
    let mut chart = Chart::new();
    chart.add(named.spec_with(|s| s.port(80).bucket("a").volume("b")));
    let error = chart.to_yaml().unwrap_err().to_string();
    assert!(
        error.contains("exactly one of `bucket`, `volume`"),
        "{error}"
    );
}

#[test]
fn preserved_fields_round_trip() {
    let manifest = backup(json!({
        "port": 80,
        "volume": "data",
        "match": "=~",
        "values": [{"a": null}, 1.5],
        "hook": {"apiVersion": "v1", "kind": "Pod", "spec": {"containers": []}},
    }));
    let read: golden_crds::Object = from_value(manifest.clone()).unwrap();
    assert_eq!(to_value(read).unwrap(), manifest);
}

#[test]
fn a_union_takes_what_its_variants_take() {
    let built = Pipeline::builder()
        .name("ci")
        .needs(["lint"])
        .shell("zsh")
        .steps([Group::builder().steps(["make"])]);
    let expected = json!({
        "name": "ci",
        "needs": ["lint"],
        "shell": "zsh",
        "steps": [{"type": "group", "steps": ["make"]}],
    });
    assert_eq!(to_value(built.build()).unwrap(), expected);
}

#[test]
fn a_recursive_document_round_trips() {
    let document = json!({
        "name": null,
        "needs": "lint",
        "retry": [3, "doubling"],
        "x-owner": "data",
        "steps": [{"type": "group", "steps": ["make"], "else": {"type": "exit", "code": 1}, "note": 1}],
    });
    let read: Pipeline = from_value(document.clone()).unwrap();
    assert_eq!(to_value(read).unwrap(), document);
}

#[test]
fn variants_with_the_same_constant_are_told_apart_by_their_fields() {
    let read = |step: Json| from_value::<Step>(step).unwrap();
    assert!(matches!(
        read(json!({"type": "exit", "code": 1})),
        Step::Result(_)
    ));
    assert!(matches!(
        read(json!({"type": "exit", "signal": "HUP"})),
        Step::Option(_)
    ));
}

#[test]
fn an_unlisted_key_of_a_document_names_the_patch_that_keeps_it() {
    let error = ironform::kubernetes::from_yaml::<Group>("colour: red\nsize: 2").unwrap_err();
    let messages: Vec<_> = error.problems().iter().map(|it| it.message()).collect();
    assert!(messages[0].starts_with("unknown field `colour`"), "{error}");
    let remedies = messages
        .iter()
        .filter(|it| it.contains("`additional_properties = true`"));
    assert_eq!(remedies.count(), 1, "{error}");

    // The API server would refuse the key, so keeping it is no remedy.
    let error = ironform::kubernetes::from_yaml::<Backup>("colour: red").unwrap_err();
    assert!(
        !error.to_string().contains("additional_properties"),
        "{error}"
    );
}

#[test]
fn a_json_schemas_rule_is_a_warning_that_a_file_can_deny_or_waive() {
    let pipeline = Pipeline::builder().name("CI").steps(["make"]).build();
    let mut file = ironform::kubernetes::YamlFile::new("ci", &pipeline);
    let warning = file.warnings()[0].to_string();
    let expected = "warning[broken-rule]: ci: name: `CI` must match `^[a-z]+$`\n  --> tests/suite/";
    assert!(warning.starts_with(expected), "{warning}");
    let text = ironform::kubernetes::to_yaml(&pipeline).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ci.yaml");
    file.deny_warnings();
    assert!(file.write(&path).is_err() && !path.exists());
    file.waive("pattern /name", "ci");
    file.write(&path).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}
