//! Standalone JSON Schema, drafts 4 to 2020-12.

mod names;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::kubernetes::{TypeMeta, fix_type_meta};
use super::openapi::{Documents, Lowering, Names};
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{Composite, Family, Model};
use names::FileNames;

const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

pub(crate) fn recognises(document: &Value) -> bool {
    if document.get("openapi").is_some() || document.get("swagger").is_some() {
        return false;
    }
    // An instance names its schema with `$schema` too, so only a meta-schema counts.
    match document["$schema"].as_str() {
        Some(uri) if uri.contains("json-schema.org") => true,
        _ if document.get("apiVersion").is_some() => false,
        _ => describes_value(document) || DEFINITIONS.iter().any(|key| document[key].is_object()),
    }
}

pub(crate) fn read(files: &[SourceFile]) -> Result<Model> {
    let mut documents = Documents::default();
    let mut roots = Vec::new();
    let mut kinds = HashMap::new();
    let mut library = Vec::new();
    for file in files {
        let mut schemas = file.documents()?.into_iter().filter(recognises);
        let Some(document) = schemas.next() else {
            continue;
        };
        if schemas.next().is_some() {
            return Err(Error::at(file.place(), "this file holds several schemas")
                .help("give each its own file, whose name becomes its type's"));
        }
        let root = documents.add(&file.path, document);
        let document = documents.get(&root).unwrap_or(&Value::Null);
        let listed = definitions(document, &root);
        kinds.extend(TypeMeta::of_schema(document).map(|kind| (root.clone(), kind)));
        if describes_value(document) || listed.is_empty() {
            roots.push(root);
        } else {
            library.extend(listed);
        }
    }

    // A file of nothing but definitions gives the others what they refer to; alone, it gives all.
    let wanted = if roots.is_empty() { &library } else { &roots };
    let names = FileNames::new(wanted, &roots, &kinds);
    let mut lowering = Lowering::new(Family::JsonSchema, documents, &names);
    for place in wanted {
        match names.name(place) {
            Some(name) if name.role.is_some() => lowering.define(place, name),
            _ => lowering.offer(place),
        }
    }
    let mut model = Model::new(Family::JsonSchema);
    model.definitions = lowering.finish();
    if model.definitions.is_empty() {
        let place = files.first().map(SourceFile::place).unwrap_or_default();
        return Err(Error::at(
            place,
            "this schema has no object, enum or union to generate",
        )
        .help("give its root a `type`, or a `$ref` to one of its definitions"));
    }
    for definition in model.definitions.values_mut() {
        if let (Some(kind), Ok(Composite::Object(object))) =
            (kinds.get(&definition.place), &mut definition.body)
        {
            fix_type_meta(Arc::make_mut(object), kind);
        }
    }
    Ok(model)
}

/// Whether `document` has a keyword of JSON Schema that says what a value is, in its usual form.
fn describes_value(document: &Value) -> bool {
    let types = [
        "object", "array", "string", "number", "integer", "boolean", "null",
    ];
    let is_type = |name: &Value| types.iter().any(|known| name == known);
    let schemas = ["items", "additionalProperties", "then", "else"];
    let maps = ["properties", "patternProperties"];
    let lists = ["oneOf", "anyOf", "allOf", "enum", "prefixItems"];
    is_type(&document["type"])
        || (document["type"].as_array()).is_some_and(|names| names.iter().any(is_type))
        || document["$ref"].is_string()
        || schemas.iter().any(|key| document[key].is_object())
        || lists.iter().any(|key| document[key].is_array())
        || maps.iter().any(|key| {
            let schemas = document[key].as_object();
            schemas.is_some_and(|all| all.values().any(Value::is_object))
        })
}

fn definitions(document: &Value, root: &Place) -> Vec<Place> {
    let mut places = Vec::new();
    for section in DEFINITIONS {
        let listed = document[section].as_object().into_iter().flatten();
        places.extend(listed.map(|(name, _)| root.child(section).child(name)));
    }
    places.sort_by(|a, b| a.pointer.cmp(&b.pointer));
    places
}
