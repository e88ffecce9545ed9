//! What makes a definition a kind, whether it came from a cluster or from a CRD.

use std::sync::Arc;

use super::names::OBJECT_META;
use crate::error::{Error, Place};
use crate::model::{
    Address, Composite, Definition, Docs, Family, Field, KubernetesKind, Model, Object, Presence,
    Role, Type, Union, Variant,
};

pub(in crate::read) fn api_version(group: &str, version: &str) -> String {
    match group {
        "" => version.to_owned(),
        _ => format!("{group}/{version}"),
    }
}

/// Gives `definition` its role, a constant `apiVersion` and `kind`, and typed `metadata`.
pub(in crate::read) fn make_kind(
    definition: &mut Definition,
    kind: KubernetesKind,
    metadata: Type,
) {
    let object = match &definition.body {
        Ok(Composite::Object(object)) => Ok(Object::clone(object)),
        // A custom resource need not have a schema.
        Ok(Composite::Union(union)) if union.variants.iter().any(is_map) => Ok(Object {
            fields: vec![Field::new("metadata", metadata.clone())],
            additional: Some(Type::Dynamic),
            choices: Vec::new(),
        }),
        Ok(_) => Err(
            Error::at(definition.place.clone(), "a kind must be an object")
                .help("give this schema `type: object`"),
        ),
        Err(error) => Err(error.clone()),
    };
    definition.body = object.map(|mut object| {
        let mut take = |name: &str| {
            let index = object.fields.iter().position(|field| field.name == name)?;
            Some(object.fields.remove(index))
        };
        let mut head = Vec::new();
        for (name, value) in [("apiVersion", &kind.api_version), ("kind", &kind.kind)] {
            head.push(Field {
                presence: Presence::Constant(value.clone()),
                docs: take(name).map(|field| field.docs).unwrap_or_default(),
                ..Field::new(name, Type::String)
            });
        }
        head.extend(take("metadata").map(|mut field| {
            // Lists have metadata of another type, which they name.
            if !matches!(field.ty, Type::Named(_)) {
                field.ty = metadata;
            }
            field
        }));
        object.fields.splice(..0, head);
        Composite::Object(Arc::new(object))
    });
    definition.role = Some(Role::KubernetesKind(kind));
}

fn is_map(variant: &Variant) -> bool {
    matches!(variant.ty, Type::Map(_))
}

/// Adds `Object`, the union of the model's kinds that have `ObjectMeta`, if there are any.
///
/// It comes after selection, since it would otherwise reach every kind.
pub(crate) fn with_object_union(model: &mut Model) {
    let kinds = model.definitions.iter().filter_map(|(id, definition)| {
        let Some(Role::KubernetesKind(kind)) = &definition.role else {
            return None;
        };
        let Address {
            namespace, name, ..
        } = &definition.address;
        has_object_meta(definition).then(|| Variant {
            label: format!("{} {name}", namespace.join(" ")),
            ty: Type::Named(id.clone()),
            description: format!("A `{}` of `{}`.", kind.kind, kind.api_version),
        })
    });
    let variants: Vec<Variant> = kinds.collect();
    if model.family != Family::Kubernetes || variants.is_empty() {
        return;
    }
    let definition = Definition {
        address: Address {
            namespace: Vec::new(),
            name: "Object".to_owned(),
            owns_namespace: false,
        },
        service: None,
        role: None,
        docs: Docs {
            description: "An object of any kind in this crate.".to_owned(),
            ..Docs::default()
        },
        place: Place::default(),
        body: Ok(Composite::Union(Arc::new(Union { variants }))),
        warnings: Vec::new(),
    };
    model.definitions.insert("Object".to_owned(), definition);
}

fn has_object_meta(definition: &Definition) -> bool {
    let Ok(Composite::Object(object)) = &definition.body else {
        return false;
    };
    object.fields.iter().any(|field| {
        field.name == "metadata"
            && match &field.ty {
                Type::Named(id) => id.starts_with(OBJECT_META),
                other => *other == Type::ObjectMeta,
            }
    })
}
