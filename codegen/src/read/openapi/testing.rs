//! What the tests of this family's readers share.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::error::Result;
use crate::input::SourceFile;
use crate::model::{Composite, Model, Object, Presence, Rule, Type};

pub(crate) fn file(path: &str, text: impl ToString) -> SourceFile {
    SourceFile {
        path: path.into(),
        text: text.to_string(),
    }
}

/// A definition in one line, or its error.
pub(crate) fn sketch(model: &Model, id: &str) -> String {
    let ids: Vec<_> = model.definitions.keys().collect();
    let definition = model.definitions.get(id);
    match &definition
        .unwrap_or_else(|| panic!("no {id} in {ids:?}"))
        .body
    {
        Ok(body) => sketch_type(&Type::Inline(body.clone())),
        Err(error) => error.to_string(),
    }
}

/// A definition's namespace and name, with `::` between.
pub(crate) fn address(model: &Model, id: &str) -> String {
    let address = &model.definitions[id].address;
    let mut parts = address.namespace.clone();
    parts.push(address.name.clone());
    parts.join("::")
}

pub(crate) fn object<'a>(model: &'a Model, id: &str) -> &'a Object {
    match &model.definitions[id].body {
        Ok(Composite::Object(object)) => object,
        other => panic!("{id} is {other:?}"),
    }
}

/// A definition's rules, as the lines that stand for them.
pub(crate) fn rules(model: &Model, id: &str) -> Vec<String> {
    model.definitions[id]
        .rules
        .iter()
        .map(Rule::to_line)
        .collect()
}

pub(crate) fn warnings(model: &Model) -> Vec<String> {
    let all = model.definitions.values().flat_map(|it| &it.warnings);
    all.map(ToString::to_string).collect()
}

/// `!` marks a required field, `@` a definition, and `..` other keys or values.
pub(crate) fn sketch_type(ty: &Type) -> String {
    match ty {
        Type::List(item) => format!("[{}]", sketch_type(item)),
        Type::Map(item) => format!("Map<{}>", sketch_type(item)),
        Type::Named(id) => format!("@{}", id.rsplit(['/', '.']).next().unwrap()),
        Type::Inline(Composite::Enum(choice)) => {
            let values: Vec<&str> = choice.values.iter().map(|it| &*it.value).collect();
            let rest = if choice.open { " .." } else { "" };
            format!("<{}{rest}>", values.join(" "))
        }
        Type::Inline(Composite::Union(union)) => {
            let variants = union.variants.iter();
            let variants = variants.map(|it| format!("{}: {}", it.label, sketch_type(&it.ty)));
            format!("({})", variants.collect::<Vec<_>>().join(" | "))
        }
        Type::Inline(Composite::Object(object)) => {
            let fields = object.fields.iter().map(|field| {
                let (name, ty) = (&field.name, sketch_type(&field.ty));
                match &field.presence {
                    Presence::Required => format!("{name}!: {ty}"),
                    Presence::Optional => format!("{name}: {ty}"),
                    Presence::Output => format!("out {name}: {ty}"),
                    Presence::Constant(value) => format!("{name} = {value}"),
                }
            });
            let rest = object.additional.iter();
            let rest = rest.map(|ty| format!("..{}", sketch_type(ty)));
            let choices = object.choices.iter().map(|choice| {
                let groups: Vec<String> = choice.groups.iter().map(|it| it.join("+")).collect();
                groups.join(if choice.exclusive { " xor " } else { " or " })
            });
            let parts: Vec<String> = fields.chain(rest).chain(choices).collect();
            format!("{{{}}}", parts.join(", "))
        }
        other => format!("{other:?}"),
    }
}

/// Damages `document` in seeded ways. `read` must refuse it or give a model that keeps its promises.
pub(crate) fn survives_mutation(document: &Value, read: fn(&[SourceFile]) -> Result<Model>) {
    let mut pointers = Vec::new();
    collect_pointers(document, String::new(), &mut pointers);
    let mut replacements = vec![
        json!(null),
        json!(false),
        json!(-1),
        json!(""),
        json!("array"),
        json!([]),
        json!({}),
        json!([{}, true]),
        json!(["object", "string", "null"]),
        json!({"enum": [1, "a", null, {}]}),
    ];
    for pointer in &pointers {
        let reference = json!({"$ref": format!("#{pointer}")});
        if document.pointer(pointer).is_some_and(Value::is_object) {
            replacements.push(json!({"oneOf": [reference, {"items": reference}]}));
            replacements.push(json!({"allOf": [reference], "properties": {"x": reference}}));
            replacements.push(reference);
        }
        replacements.extend(document.pointer(pointer).cloned());
    }
    let edits = proptest::collection::vec((any::<Index>(), select(replacements)), 1..5);
    let mut runner = TestRunner::new(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&edits, |edits| {
        let mut damaged = document.clone();
        for (index, replacement) in edits {
            if let Some(spot) = damaged.pointer_mut(index.get::<String>(&pointers)) {
                *spot = replacement;
            }
        }
        match read(&[file("damaged.json", &damaged)]) {
            Err(error) => assert!(error.to_string().starts_with("damaged.json"), "{error}"),
            Ok(model) => {
                for body in model.definitions.values().flat_map(|it| &it.body) {
                    assert_sound(&model, &Type::Inline(body.clone()));
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

fn collect_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        let key = key.replace('/', "~1");
        collect_pointers(member, format!("{pointer}/{key}"), pointers);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(item, format!("{pointer}/{index}"), pointers);
    }
    pointers.push(pointer);
}

/// What the model's types say of themselves, and the emitter relies on.
fn assert_sound(model: &Model, ty: &Type) {
    fn distinct<'a>(mut names: impl Iterator<Item = &'a String>) -> bool {
        let mut seen = HashSet::new();
        names.all(|name| seen.insert(name))
    }
    match ty.element() {
        Type::Named(id) => assert!(model.definitions.contains_key(id), "no {id}"),
        Type::Inline(Composite::Enum(choice)) => {
            assert!(!choice.values.is_empty());
            assert!(distinct(choice.values.iter().map(|it| &it.value)));
        }
        Type::Inline(Composite::Object(object)) => {
            assert!(distinct(object.fields.iter().map(|it| &it.name)));
            let types = object.fields.iter().map(|it| &it.ty);
            (types.chain(&object.additional)).for_each(|ty| assert_sound(model, ty));
        }
        Type::Inline(Composite::Union(union)) => {
            assert!(!union.variants.is_empty());
            assert!(distinct(union.variants.iter().map(|it| &it.label)));
            for variant in &union.variants {
                assert_sound(model, &variant.ty);
                let composite = match &variant.ty {
                    Type::Dynamic => panic!("an untyped variant"),
                    Type::Named(id) => model.definitions[id].body.as_ref().ok(),
                    Type::Inline(composite) => Some(composite),
                    _ => None,
                };
                assert!(!matches!(composite, Some(Composite::Union(_))));
            }
        }
        _ => {}
    }
}
