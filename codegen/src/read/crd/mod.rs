//! CustomResourceDefinitions, of `apiextensions.k8s.io/v1` and `v1beta1`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::kubernetes::{TypeMeta, ignore_status, make_kind};
use super::openapi::{Documents, Lowering, Name, Names, parse};
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{
    Composite, Definition, DefinitionId, Docs, Family, Field, Model, Object, Rule, Test, Type,
};

pub(crate) fn recognises(document: &Value) -> bool {
    !crds_in(document, Place::default()).is_empty()
}

pub(crate) fn read(files: &[SourceFile]) -> Result<Model> {
    let mut model = Model::new(Family::Kubernetes);
    for file in files {
        let documents = file.documents()?;
        for (index, document) in documents.iter().enumerate() {
            // A pointer alone does not say which of several documents it is in.
            let root = match document["metadata"]["name"].as_str() {
                _ if documents.len() == 1 => file.place(),
                Some(name) => file.place().child(name),
                None => file.place().child(index),
            };
            for (crd, place) in crds_in(document, root) {
                for (id, definition) in served_versions(crd, &place)? {
                    insert(&mut model, id, definition);
                }
            }
        }
    }
    if model.definitions.is_empty() {
        let place = files.first().map(SourceFile::place).unwrap_or_default();
        return Err(Error::at(place, "no CRD here has a version that is served")
            .help("set `served: true` on the versions to generate"));
    }
    Ok(model)
}

/// The document itself, or the CRDs among the items of a list.
fn crds_in(document: &Value, place: Place) -> Vec<(&Value, Place)> {
    let is_crd = |value: &Value| value["kind"] == "CustomResourceDefinition";
    if is_crd(document) {
        return vec![(document, place)];
    }
    // The API server leaves `kind` out of the items of a typed list.
    let is_typed_list = document["kind"] == "CustomResourceDefinitionList";
    let items = document["items"].as_array().into_iter().flatten();
    (items.enumerate())
        .filter(|(_, item)| is_typed_list || document["kind"] == "List" && is_crd(item))
        .map(|(index, item)| (item, place.child("items").child(index)))
        .collect()
}

/// `document` without what is no schema: the other items of a list, and what a cluster has added.
#[cfg(feature = "cli")]
pub(crate) fn only_crds(document: &Value) -> Value {
    if document["kind"] == "CustomResourceDefinition" {
        return without_cluster_state(document);
    }
    let crds = crds_in(document, Place::default()).into_iter();
    let mut list = only_keys(document, &["apiVersion", "kind"]);
    list["items"] = crds.map(|(crd, _)| without_cluster_state(crd)).collect();
    list
}

/// A CRD that was read back from a cluster has a second copy of what was applied in an annotation,
/// with who changed it when, and the address and the certificate of that cluster's webhook.
#[cfg(feature = "cli")]
fn without_cluster_state(crd: &Value) -> Value {
    let metadata = &crd["metadata"];
    let applied = &metadata["annotations"]["kubectl.kubernetes.io/last-applied-configuration"];
    let marks = [
        "creationTimestamp",
        "managedFields",
        "resourceVersion",
        "uid",
    ];
    if applied.is_null() && marks.iter().all(|key| metadata[key].is_null()) {
        return crd.clone();
    }
    let mut bare = only_keys(crd, &["apiVersion", "kind", "spec"]);
    bare["metadata"] = only_keys(metadata, &["name"]);
    if let Some(spec) = bare.get_mut("spec").and_then(Value::as_object_mut) {
        spec.remove("conversion");
    }
    bare
}

#[cfg(feature = "cli")]
fn only_keys(object: &Value, keys: &[&str]) -> Value {
    let kept = keys
        .iter()
        .filter_map(|key| Some((*key, object.get(key)?.clone())));
    kept.collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    group: String,
    names: KindNames,
    scope: Option<Scope>,
    versions: Option<Vec<Version>>,
    /// How `v1beta1` names a lone version.
    version: Option<String>,
    preserve_unknown_fields: Option<bool>,
}

#[derive(Deserialize)]
struct KindNames {
    kind: String,
}

#[derive(Deserialize, PartialEq)]
enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    name: String,
    served: Option<bool>,
    deprecated: Option<bool>,
    deprecation_warning: Option<String>,
}

/// A CRD's schema has no `$ref`, so nothing in it has a name.
struct Anonymous;

impl Names for Anonymous {
    fn name(&self, _target: &Place) -> Option<Name> {
        None
    }
}

fn served_versions(crd: &Value, place: &Place) -> Result<BTreeMap<DefinitionId, Definition>> {
    // Kustomize patches and references name a CRD without defining it.
    if crd["spec"]["names"].is_null() && crd["spec"]["group"].is_null() {
        return Ok(BTreeMap::new());
    }
    let spec_place = place.child("spec");
    let spec: Spec = parse(&crd["spec"], &spec_place)?;
    let lone = spec.version.map(|name| Version {
        name,
        ..Version::default()
    });
    let versions = spec.versions.filter(|versions| !versions.is_empty());
    let Some(versions) = versions.or(lone.map(|version| vec![version])) else {
        return Err(Error::at(spec_place, "this CRD has no versions")
            .help("list them under `spec.versions`"));
    };
    let is_beta = crd["apiVersion"] == "apiextensions.k8s.io/v1beta1";
    let keeps_unknown_fields = spec.preserve_unknown_fields.unwrap_or(is_beta);

    let mut definitions = BTreeMap::new();
    for (index, version) in versions.into_iter().enumerate() {
        if version.served == Some(false) {
            continue;
        }
        let id = format!("{}/{}/{}", spec.group, version.name, spec.names.kind);
        let namespace = vec![spec.group.clone(), version.name.clone()];
        let name = Name::new(&id, namespace, &spec.names.kind);
        let mut definition = lower(crd, place, index, name);
        if let Ok(Composite::Object(object)) = &mut definition.body {
            complete(Arc::make_mut(object), keeps_unknown_fields);
        }
        if version.deprecated == Some(true) {
            definition.docs.deprecated = Some(version.deprecation_warning.unwrap_or_default());
        }
        let holders = [&crd["spec"]["versions"][index], &crd["spec"]];
        if holders
            .iter()
            .any(|it| it["subresources"].get("status").is_some())
        {
            ignore_status(&mut definition);
        }
        let type_meta = TypeMeta::new(&spec.group, &version.name, &spec.names.kind);
        let namespaced = spec.scope != Some(Scope::Cluster);
        make_kind(&mut definition, type_meta, namespaced, Type::ObjectMeta);
        definitions.insert(id, definition);
    }
    Ok(definitions)
}

/// The definition for the version at `index`, which takes anything if it has no schema.
fn lower(crd: &Value, place: &Place, index: usize, name: Name) -> Definition {
    let own = format!("/spec/versions/{index}/schema/openAPIV3Schema");
    let pointers = [own.as_str(), "/spec/validation/openAPIV3Schema"];
    let lowered = pointers.into_iter().find_map(|pointer| {
        let schema = crd.pointer(pointer)?.clone();
        let mut place = place.clone();
        place.pointer.push_str(pointer);
        let documents = Documents::of_fragment(&place, schema);
        let mut lowering = Lowering::new(Family::Kubernetes, documents, &Anonymous);
        lowering.define(&place, name.clone());
        lowering.finish().remove(&name.id)
    });
    lowered.unwrap_or_else(|| Definition {
        address: name.address,
        service: None,
        role: None,
        docs: Docs::default(),
        place: place.clone(),
        body: Ok(Composite::Object(Arc::new(Object {
            additional: Some(Type::Dynamic),
            ..Object::default()
        }))),
        rules: Vec::new(),
        warnings: Vec::new(),
    })
}

/// Adds what the API server takes although the schema does not list it.
fn complete(object: &mut Object, keeps_unknown_fields: bool) {
    if object.fields.iter().all(|field| field.name != "metadata") {
        object.fields.push(Field::new("metadata", Type::ObjectMeta));
    }
    if keeps_unknown_fields {
        object.additional.get_or_insert(Type::Dynamic);
    }
}

/// A bundle may repeat a CRD that is also in a file of its own, but not contradict it.
fn insert(model: &mut Model, id: DefinitionId, definition: Definition) {
    let Some(first) = model.definitions.get_mut(&id) else {
        model.definitions.insert(id, definition);
        return;
    };
    if first.body.is_ok() && (first.body != definition.body || first.role != definition.role) {
        let other = first.place.file.display();
        let message = format!("`{id}` is also defined, differently, in {other}");
        first.body = Err(Error::at(definition.place, message).help("keep one of the two"));
    } else if first.rules != definition.rules {
        // Either may be the one that is installed. CEL needs all of one's defaults to be right.
        let is_cel = |rule: &Rule| matches!(rule.test, Test::Cel(_));
        (first.rules).retain(|rule| definition.rules.contains(rule) && !is_cel(rule));
    }
}

#[cfg(test)]
mod tests;
