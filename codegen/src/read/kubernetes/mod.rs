//! A cluster's OpenAPI: the v3 documents of its group-versions, or its one Swagger 2.0 document.

mod kinds;
mod names;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

pub(crate) use kinds::with_object_union;
pub(super) use kinds::{TypeMeta, fix_type_meta, ignore_status, make_kind};

use super::openapi::{Documents, Lowering, Names};
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{Definition, Family, Model, Test};
use names::{ClusterNames, OBJECT_META};

const GROUP_VERSION_KIND: &str = "x-kubernetes-group-version-kind";

pub(crate) fn recognises(document: &Value) -> bool {
    let Some(pointer) = schemas_pointer(document) else {
        return false;
    };
    let schemas = document.pointer(pointer).and_then(Value::as_object);
    document["info"]["title"] == "Kubernetes"
        || schemas.into_iter().flatten().any(|(id, schema)| {
            id.starts_with("io.k8s.") || schema.get(GROUP_VERSION_KIND).is_some()
        })
}

pub(crate) fn read(files: &[SourceFile]) -> Result<Model> {
    let mut documents = Documents::default();
    let mut schemas = BTreeMap::<String, Schema>::new();
    let mut namespaced = HashSet::new();
    for file in files {
        for document in file.documents()?.into_iter().filter(recognises).take(1) {
            namespaced.extend(namespaced_kinds(&document));
            let pointer = schemas_pointer(&document).unwrap_or_default();
            let mut place = documents.add(&file.path, document);
            place.pointer = pointer.to_owned();
            let listed = match documents.get(&place) {
                None => continue,
                Some(Value::Object(listed)) => listed,
                Some(_) => return Err(Error::at(place, "expected an object of schemas by name")),
            };
            for (id, schema) in listed {
                let schema = Schema::new(schema, place.child(id));
                // Every document repeats the types it shares, and an aggregated API's may be older.
                if schemas.get(id).is_none_or(|old| old.size < schema.size) {
                    schemas.insert(id.clone(), schema);
                }
            }
        }
    }
    if schemas.is_empty() {
        let place = files.first().map(SourceFile::place).unwrap_or_default();
        return Err(Error::at(place, "this OpenAPI document has no schemas")
            .help("save a group-version, as with `kubectl get --raw /openapi/v3/apis/apps/v1`"));
    }

    let names = ClusterNames::new(schemas.keys());
    let mut lowering = Lowering::new(Family::Kubernetes, documents, &names);
    for (id, schema) in &schemas {
        // Embedded resources need `ObjectMeta` although they have no `$ref` to it.
        let is_needed = schema.kind.is_some() || id == OBJECT_META;
        match names.name(&schema.place) {
            Some(name) if is_needed => lowering.define(&schema.place, name),
            _ => lowering.offer(&schema.place),
        }
    }
    let mut model = Model::new(Family::Kubernetes);
    model.definitions = lowering.finish();
    for (id, definition) in &mut model.definitions {
        let schema = schemas.remove(id);
        keep_enforced_rules(id, definition, schema.as_ref());
        if let Some(kind) = schema.and_then(|schema| schema.kind) {
            let is_namespaced = namespaced.contains(&kind);
            make_kind(definition, kind, is_namespaced, names.object_meta());
        }
    }
    Ok(model)
}

/// The server enforces the schemas of custom resources. Those of other kinds only describe its code.
fn keep_enforced_rules(id: &str, definition: &mut Definition, schema: Option<&Schema>) {
    let custom_id = schema.and_then(|schema| schema.kind.as_ref()?.custom_id());
    if custom_id.as_deref() != Some(id) {
        return definition.rules.clear();
    }
    // A document need not show whether `status` is a subresource, and it nearly always is.
    ignore_status(definition);
    // Swagger 2.0 comes without the defaults, which decide what is missing.
    if definition.place.pointer.starts_with("/definitions/") {
        definition.rules.retain(|rule| {
            !matches!(
                rule.test,
                Test::Cel(_)
                    | Test::CelType(_)
                    | Test::Default(_)
                    | Test::Requires(_)
                    | Test::MinItems(_)
            )
        });
    }
}

struct Schema {
    place: Place,
    /// How many properties it has.
    size: usize,
    kind: Option<TypeMeta>,
}

impl Schema {
    fn new(schema: &Value, place: Place) -> Self {
        Self {
            place,
            size: schema["properties"].as_object().map_or(0, |all| all.len()),
            kind: TypeMeta::of_schema(schema),
        }
    }
}

fn schemas_pointer(document: &Value) -> Option<&'static str> {
    if document.get("openapi").is_some() {
        Some("/components/schemas")
    } else {
        document.get("swagger").map(|_| "/definitions")
    }
}

/// The kinds that are served below a namespace.
fn namespaced_kinds(document: &Value) -> impl Iterator<Item = TypeMeta> {
    let paths = document["paths"].as_object().into_iter().flatten();
    paths
        .filter(|(path, _)| path.contains("/namespaces/{namespace}/"))
        .filter_map(|(_, operations)| operations.as_object())
        .flat_map(|operations| operations.values())
        .filter_map(|operation| TypeMeta::of_extension(&operation[GROUP_VERSION_KIND]))
}
