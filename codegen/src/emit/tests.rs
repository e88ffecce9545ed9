//! Where the docs state a rule when its field's type is shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Options, emit};
use crate::error::Place;
use crate::model::{
    Address, Composite, Definition, Docs, Family, Field, Model, Object, Provider, Type,
};

const EFFECT: &str = r#"{"at":"/pool/taint/*/effect","one_of":["NoSchedule"]}"#;
const STATED_INSIDE: &str = r#"- Must be `"NoSchedule"`."#;

fn object(fields: impl IntoIterator<Item = (&'static str, Type)>) -> Composite {
    let fields = fields.into_iter().map(|(name, ty)| Field::new(name, ty));
    Composite::Object(Arc::new(Object {
        fields: fields.collect(),
        ..Object::default()
    }))
}

/// Each definition has a `pool` with a list of `taint`. Pools of the same `label` are one type.
fn files(definitions: &[(&str, &'static str, &[&str])]) -> BTreeMap<String, String> {
    let mut model = Model::new(Family::Terraform(Provider {
        name: "demo".to_owned(),
        source: "example/demo".to_owned(),
        version: None,
    }));
    for &(name, label, rules) in definitions {
        let taint = Type::Inline(object([("effect", Type::String), ("key", Type::String)]));
        let pool = object([(label, Type::Bool), ("taint", Type::List(taint.into()))]);
        let definition = Definition {
            address: Address {
                namespace: vec![name.to_owned()],
                name: name.to_owned(),
                owns_namespace: true,
            },
            service: None,
            role: None,
            docs: Docs::default(),
            place: Place::file("demo.json"),
            body: Ok(object([("pool", Type::Inline(pool))])),
            rules: (rules.iter().map(|it| serde_json::from_str(it).unwrap())).collect(),
            warnings: Vec::new(),
        };
        model.definitions.insert(name.to_owned(), definition);
    }
    let options = Options {
        features: false,
        crate_docs: String::new(),
    };
    emit(&model, &options).unwrap().files
}

/// The names of the files that have `text`, without their hashes.
fn having<'a>(files: &'a BTreeMap<String, String>, text: &str) -> Vec<&'a str> {
    (files.iter().filter(|(_, code)| code.contains(text)))
        .filter_map(|(path, _)| path.rsplit('/').next()?.split(['_', '.']).next())
        .collect()
}

#[test]
fn a_rule_that_all_uses_have_is_on_the_shared_field() {
    let files = files(&[("a", "x", &[EFFECT]), ("b", "y", &[EFFECT])]);
    assert_eq!(having(&files, "Rules:"), ["taint"]);
    assert_eq!(having(&files, STATED_INSIDE), ["taint"]);
    assert!(having(&files, "further rules").is_empty());
}

#[test]
fn any_other_is_on_the_innermost_field_for_which_it_always_holds() {
    let in_pool = files(&[("a", "x", &[EFFECT]), ("b", "y", &[])]);
    assert_eq!(having(&in_pool, "Rules:"), ["pool"]);
    assert_eq!(having(&in_pool, "- `taint[*].effect` must be"), ["pool"]);

    let in_resource = files(&[("a", "x", &[EFFECT]), ("b", "x", &[])]);
    assert_eq!(having(&in_resource, "Rules:"), ["a"]);
    assert_eq!(having(&in_resource, "- `pool.taint[*].effect` must"), ["a"]);
    assert_eq!(having(&in_resource, "further rules"), ["taint"]);
}

#[test]
fn a_combination_is_on_each_field_that_it_names() {
    let rule = r#"{"at":"/pool/taint/*","exactly_one_of":["/effect","/key"]}"#;
    let files = files(&[("a", "x", &[rule])]);
    let taint = files.iter().find(|(path, _)| path.contains("taint_"));
    let stated = "- Set exactly one of `effect` and `key`.";
    // Two fields, and their setters.
    assert_eq!(taint.unwrap().1.matches(stated).count(), 4);
}

#[test]
fn rules_split_no_type_and_a_shared_one_has_the_constants_of_all_its_uses() {
    let other = EFFECT.replace("NoSchedule", "NO_EXECUTE");
    let ruled = files(&[("a", "x", &[EFFECT]), ("b", "x", &[&other])]);
    let plain = files(&[("a", "x", &[]), ("b", "x", &[])]);
    assert!(ruled.keys().eq(plain.keys()));
    for constant in [
        r#"pub const EFFECT_NO_SCHEDULE: &str = "NoSchedule";"#,
        r#"pub const EFFECT_NO_EXECUTE: &str = "NO_EXECUTE";"#,
        "such as [`Taint::EFFECT_NO_EXECUTE`]",
    ] {
        assert_eq!(having(&ruled, constant), ["taint"]);
    }
}

#[test]
fn even_a_short_table_has_one_rule_a_line() {
    let rule = r#"{"at":"/pool/x","min":1}"#;
    let files = files(&[("a", "x", &[rule])]);
    let table = format!("&[\n    \"rules\",\n    r#\"{rule}\"#,\n];\n\n");
    assert_eq!(having(&files, &table), ["a"]);
}
