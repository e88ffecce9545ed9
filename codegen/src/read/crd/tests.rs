use serde_json::json;

use super::*;
use crate::model::{KubernetesKind, Role};
use crate::read::kubernetes::with_object_union;
use crate::read::openapi::testing::{address, file, rules, sketch, survives_mutation, warnings};

const WIDGET: &str = "example.com/v1/Widget";
const HEAD: &str = "apiVersion = example.com/v1, kind = Widget, metadata: ObjectMeta";

fn widget(schema: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Widget", "plural": "widgets"},
            "scope": "Cluster",
            "versions": [
                {"name": "v1alpha1", "served": false},
                {"name": "v1beta1", "served": true, "deprecated": true, "deprecationWarning": "use v1"},
                {"name": "v1", "served": true, "schema": {"openAPIV3Schema": schema}},
            ],
        },
    })
}

fn sized() -> Value {
    widget(
        json!({"type": "object", "required": ["spec"], "properties": {
            "kind": {"type": "string"},
            "metadata": {"type": "object", "properties": {"name": {"type": "string"}}},
            "spec": {"type": "object", "properties": {"size": {"type": "integer"}}},
        }}),
    )
}

#[test]
fn every_served_version_is_a_kind() {
    let mut model = read(&[file("w.json", sized())]).unwrap();
    let expected = format!("{{{HEAD}, spec!: {{size: Int64}}}}");
    assert_eq!(sketch(&model, WIDGET), expected);
    assert_eq!(address(&model, WIDGET), "example.com::v1::Widget");
    let kind = KubernetesKind {
        api_version: "example.com/v1".to_owned(),
        kind: "Widget".to_owned(),
        namespaced: false,
    };
    let role = &model.definitions[WIDGET].role;
    assert_eq!(*role, Some(Role::KubernetesKind(kind)));
    let beta = &model.definitions["example.com/v1beta1/Widget"];
    assert_eq!(beta.docs.deprecated.as_deref(), Some("use v1"));
    with_object_union(&mut model);
    assert_eq!(
        sketch(&model, "Object"),
        "(example.com v1 Widget: @Widget | example.com v1beta1 Widget: @Widget)"
    );
}

#[test]
fn a_kind_with_no_fields_takes_anything() {
    for schema in [
        json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
        json!({"x-kubernetes-preserve-unknown-fields": true}),
        json!(null),
    ] {
        let model = read(&[file("w.json", widget(schema))]).unwrap();
        assert_eq!(sketch(&model, WIDGET), format!("{{{HEAD}, ..Dynamic}}"));
    }
}

#[test]
fn a_v1beta1_crd_has_one_schema_and_keeps_unknown_fields() {
    let text = "
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
spec:
  group: example.com
  version: v1
  names: {kind: Widget}
  validation:
    openAPIV3Schema:
      properties:
        size: {type: integer}
";
    let model = read(&[file("w.yaml", text)]).unwrap();
    let expected = format!("{{{HEAD}, size: Int64, ..Dynamic}}");
    assert_eq!(sketch(&model, WIDGET), expected);
}

#[test]
fn lists_and_bundles_give_what_the_crd_alone_does() {
    let alone = sketch(&read(&[file("w.json", sized())]).unwrap(), WIDGET);
    let example = json!({"apiVersion": "example.com/v1", "kind": "Widget"});
    let patch = json!({"kind": "CustomResourceDefinition", "spec": {"conversion": {}}});
    let mut bare = sized();
    bare["kind"].take();
    assert!(!recognises(&example));
    for text in [
        json!({"kind": "List", "items": [example, sized()]}).to_string(),
        json!({"kind": "CustomResourceDefinitionList", "items": [bare]}).to_string(),
        format!(
            "---\n{example}\n---\n# none\n---\n{0}\n---\n{patch}\n---\n{0}",
            sized()
        ),
    ] {
        let files = [file("all.yaml", text), file("example.yaml", &example)];
        assert_eq!(sketch(&read(&files).unwrap(), WIDGET), alone);
    }
}

#[test]
fn a_problem_in_a_bundle_names_its_crd() {
    let crd = widget(json!({"properties": {"code": {"type": "integer", "enum": [1, 2]}}}));
    let model = read(&[file("all.yaml", format!("a: 1\n---\n{crd}"))]).unwrap();
    let place =
        "all.yaml at /widgets.example.com/spec/versions/2/schema/openAPIV3Schema/properties/code:";
    assert!(warnings(&model)[0].starts_with(place));
}

#[test]
fn two_crds_for_one_kind_must_agree() {
    let other = widget(json!({"properties": {"colour": {"type": "string"}}}));
    let model = read(&[file("a.json", sized()), file("b.json", other)]).unwrap();
    let error = sketch(&model, WIDGET);
    assert!(error.starts_with("b.json") && error.contains("differently, in a.json"));
}

#[test]
fn a_malformed_crd_names_the_place() {
    let mut crd = sized();
    crd["spec"]["scope"] = json!("Global");
    let error = read(&[file("w.json", crd)]).unwrap_err().to_string();
    assert!(error.starts_with("w.json at /spec/scope: unknown variant"));
}

#[test]
fn damaged_crds_never_panic() {
    survives_mutation(&sized(), read);
}

#[test]
fn a_bundle_may_be_large_and_its_words_stay_words() {
    let crd = widget(json!("SCHEMA")).to_string().replace(
        "\"SCHEMA\"",
        "{properties: {y: {enum: [on, off]}}, required: [y]}",
    );
    let text = format!("{}{crd}", "~: 1\n---\n".repeat(2000));
    let model = read(&[file("all.yaml", text)]).unwrap();
    assert_eq!(sketch(&model, WIDGET), format!("{{{HEAD}, y!: <on off>}}"));
}

fn rules_of_spec(spec: Value) -> Vec<String> {
    let schema = json!({"type": "object", "properties": {"spec": spec}});
    rules(&read(&[file("w.json", widget(schema))]).unwrap(), WIDGET)
}

#[test]
fn each_keyword_that_the_server_enforces_is_a_rule() {
    for (spec, expected) in [
        (
            json!({"type": "number", "minimum": 1.0, "maximum": 9, "exclusiveMaximum": true}),
            &[r#""min":1"#, r#""below":9"#][..],
        ),
        (
            json!({"type": "number", "minimum": 0.5, "multipleOf": 0.1, "enum": [1]}),
            &[r#""min":0.5,"except":[0]"#],
        ),
        (
            json!({"type": "string", "minLength": 0, "maxLength": 3, "pattern": r"^\p{L}"}),
            &[r#""max_length":3"#, r#""pattern":"^\\p{L}""#],
        ),
        (
            json!({"type": "string", "format": "date-time"}),
            &[r#""format":"openapi-datetime""#],
        ),
        (json!({"type": "string", "format": "password"}), &[]),
        (
            json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}),
            &[r#""unique_by":[]"#],
        ),
        (
            json!({"type": "string", "allOf": [{"minLength": 2}], "anyOf": [{"maxLength": 4}, {}]}),
            &[r#""min_length":2"#],
        ),
        (
            json!({"type": "integer", "minimum": "1", "maximum": 1e30}),
            &[],
        ),
    ] {
        let expected = expected
            .iter()
            .map(|it| format!(r#"{{"at":"/spec",{it}}}"#));
        assert_eq!(rules_of_spec(spec), Vec::from_iter(expected));
    }
}

#[test]
fn defaults_are_kept_only_where_a_rule_needs_them() {
    let port = json!({"type": "object", "required": ["number", "protocol"], "properties": {
        "name": {"type": "string", "default": "http"},
        "number": {"type": "integer"},
        "protocol": {"type": "string", "default": "TCP"},
    }});
    let ports = json!({
        "type": "array", "items": port,
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["number", "protocol"],
    });
    let expected = [
        r#"{"at":"/spec","unique_by":["number","protocol"]}"#,
        r#"{"at":"/spec/*","requires":["/number"]}"#,
        r#"{"at":"/spec/*/protocol","default":"TCP"}"#,
    ];
    assert_eq!(rules_of_spec(ports), expected);
}

#[test]
fn cel_comes_with_what_it_sees_unless_it_needs_the_old_object() {
    let spec = json!({
        "type": "object",
        "properties": {"a/b": {"type": "number", "default": 2}},
        "x-kubernetes-validations": [
            {"rule": "self == oldSelf"},
            {"rule": " self.a__slash__b > 1\n", "message": "too low", "fieldPath": "['a/b']"},
        ],
    });
    let expected = [
        r#"{"at":"/spec","cel":"self.a__slash__b > 1","message":"too low","blames":"/a~1b"}"#,
        r#"{"at":"/spec/a~1b","default":2}"#,
        r#"{"at":"/spec/a~1b","cel_type":"double"}"#,
    ];
    assert_eq!(rules_of_spec(spec), expected);
}

#[test]
fn a_status_that_the_server_drops_has_no_rules() {
    let status = json!({"status": {"type": "string", "maxLength": 1}});
    let mut crd = widget(json!({"type": "object", "required": ["status"], "properties": status}));
    let count = |crd: &Value| rules(&read(&[file("w.json", crd)]).unwrap(), WIDGET).len();
    assert_eq!(count(&crd), 2);
    crd["spec"]["versions"][2]["subresources"] = json!({"status": {}});
    assert_eq!(count(&crd), 0);
}

#[test]
fn two_copies_of_a_crd_keep_the_rules_that_they_share() {
    let limited = |most: u32| {
        let spec = json!({"type": "integer", "minimum": 1, "maximum": most});
        widget(json!({"type": "object", "properties": {"spec": spec}}))
    };
    let model = read(&[file("a.json", limited(5)), file("b.json", limited(9))]).unwrap();
    assert_eq!(rules(&model, WIDGET), [r#"{"at":"/spec","min":1}"#]);
}
