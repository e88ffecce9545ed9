use serde_json::json;

use super::*;
use crate::model::{Field, Presence, Type};

const CHART: (&str, &str) = ("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}");

fn model(files: &[(&str, &str)]) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [CHART].iter().chain(files) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    read(&Archive::load(folder.path())?)
}

/// As in `{image: {tag!: String}}`, where `!` marks what is required.
fn outline(ty: &Type) -> String {
    match ty {
        Type::List(item) => format!("[{}]", outline(item)),
        Type::Map(item) => format!("<{}>", outline(item)),
        Type::Inline(Composite::Object(object)) => {
            assert!(object.additional.is_some(), "a struct is closed");
            let field = |field: &Field| {
                let required = field.presence == Presence::Required;
                let mark = if required { "!" } else { "" };
                format!("{}{mark}: {}", field.name, outline(&field.ty))
            };
            let fields: Vec<_> = object.fields.iter().map(field).collect();
            format!("{{{}}}", fields.join(", "))
        }
        other => format!("{other:?}"),
    }
}

fn values(files: &[(&str, &str)]) -> String {
    let body = model(files).unwrap().definitions[ID].body.clone();
    outline(&Type::Inline(body.unwrap()))
}

#[test]
fn types_are_inferred_from_the_defaults() {
    for (defaults, expected) in [
        ("", "{}"),
        ("# nothing", "{}"),
        (
            "a: yes\nb: 'yes'\nc: 0644",
            "{a: Bool, b: String, c: Number}",
        ),
        (
            "a:\nb: []\nc: {}",
            "{a: Dynamic, b: [Dynamic], c: <Dynamic>}",
        ),
        ("a: 089\nb: '089'", "{a: Number, b: String}"),
        ("a: 1\na: x", "{a: String}"),
        ("a: 1\n---\nb: x", "{a: Number, b: String}"),
        ("a: [1, x]", "{a: [Dynamic]}"),
        ("a: [{b: 1}, {c: x}]", "{a: [{b: Number, c: String}]}"),
        (
            "a: &a {b: 1}\nc: {<<: *a}",
            "{a: {b: Number}, c: {b: Number}}",
        ),
        ("podLabels: {app: x}", "{podLabels: <Dynamic>}"),
        (
            "a: {A_B: x}\nb: {a.conf: x}",
            "{a: <Dynamic>, b: <Dynamic>}",
        ),
        ("tcp: {8080: x}", "{tcp: <Dynamic>}"),
        ("limits: {cpu: 1}", "{limits: {cpu: Quantity}}"),
        ("limits: {cpu: ''}", "{limits: {cpu: Dynamic}}"),
        (
            "maxSurge: 1\ntag: 1.25",
            "{maxSurge: IntOrString, tag: Dynamic}",
        ),
        ("nodePort: ''", "{nodePort: IntOrString}"),
    ] {
        assert_eq!(values(&[("values.yaml", defaults)]), expected, "{defaults}");
    }
}

#[test]
fn only_what_has_no_default_stays_required() {
    let text = json!({"type": "string"});
    let pair = json!({"required": ["a", "b"], "properties": {"a": text, "b": text}});
    let schema = json!({
        "$ref": "#/$defs/root",
        "$defs": {"pair": pair, "root": {
            "additionalProperties": false,
            "required": ["one"],
            "properties": {
                "one": {"$ref": "#/$defs/pair"},
                "many": {"items": {"$ref": "#/$defs/pair"}},
                "free": {"type": "object"},
            },
        }},
    });
    let defaults = "{one: {a: x, c: 1}, many: [{a: x, b: z}], free: {size: 1}, more: true}";
    assert_eq!(
        values(&[
            ("values.schema.json", &schema.to_string()),
            ("values.yaml", defaults)
        ]),
        "{free: {size: Number}, many: [{a!: String, b!: String}], more: Bool, \
         one: {a: String, b!: String, c: Number}}"
    );
}

#[test]
fn the_charts_other_values_files_widen_types_and_add_none() {
    let outline = values(&[
        ("values.yaml", "{a: 1, b: x, c: 1}"),
        ("values-prod.yaml", "{a: x, d: 1}"),
        ("ci/small.yaml", "b: [x]"),
        ("ci/template.yaml", "c: {{ x"),
    ]);
    assert_eq!(outline, "{a: Dynamic, b: Dynamic, c: Number}");
}

#[test]
fn subcharts_are_typed_under_their_aliases() {
    let parent = "{name: a, version: 1, dependencies: [{name: db, alias: main}, {name: lib}]}";
    let required = r#"{"required": ["user"], "properties": {"user": {"type": "string"}}}"#;
    let outline = values(&[
        ("Chart.yaml", parent),
        ("values.yaml", "main: {enabled: true}"),
        ("charts/db/Chart.yaml", "{name: db, version: 1.0.0}"),
        ("charts/db/values.yaml", "global: {zone: x}"),
        ("charts/db/values.schema.json", required),
        (
            "charts/lib/Chart.yaml",
            "{name: lib, version: 1, type: library}",
        ),
    ]);
    assert_eq!(
        outline,
        "{global: {zone: String}, main: {enabled: Bool, global: {zone: String}, user: String}}"
    );
}

#[test]
fn a_chart_says_whether_it_needs_the_clock_or_the_network() {
    let needs = |file| match model(&[file]).unwrap().family {
        Family::Chart(chart) => (chart.reads_clock, chart.has_remote_schema),
        other => panic!("{other:?}"),
    };
    let remote = r#"{"properties": {"a": {"$ref": "https://example.com/a.json"}}}"#;
    let own =
        r#"{"$id": "https://example.com/a.json", "items": {"$ref": "https://example.com/a.json"}}"#;
    assert_eq!(
        needs(("templates/a.yaml", "{{ now | date }}")),
        (true, false)
    );
    assert_eq!(
        needs(("templates/a.yaml", "now {{/* now */}}")),
        (false, false)
    );
    assert_eq!(needs(("values.schema.json", remote)), (false, true));
    assert_eq!(needs(("values.schema.json", own)), (false, false));
}
