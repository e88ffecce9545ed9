//! What makes a definition a kind, whether it came from a cluster or from a CRD.

use std::sync::Arc;

use serde_json::Value;

use super::GROUP_VERSION_KIND;
use super::names::OBJECT_META;
use crate::error::{Error, Place};
use crate::model::{
    Address, Composite, Definition, Docs, Family, Field, KubernetesKind, Model, Object, Presence,
    Role, Test, Type, Union, Variant,
};

/// What an object says it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::read) struct TypeMeta {
    pub api_version: String,
    pub kind: String,
}

impl TypeMeta {
    pub fn new(group: &str, version: &str, kind: &str) -> Self {
        Self {
            api_version: match group {
                "" => version.to_owned(),
                _ => format!("{group}/{version}"),
            },
            kind: kind.to_owned(),
        }
    }

    /// What a cluster's OpenAPI calls this kind if a CRD defines it: `com.example.v1.Backup`.
    pub fn custom_id(&self) -> Option<String> {
        let (group, version) = self.api_version.split_once('/')?;
        let reversed: Vec<&str> = group.rsplit('.').collect();
        Some(format!("{}.{version}.{}", reversed.join("."), self.kind))
    }

    /// `DeleteOptions` and `WatchEvent` belong to every group, and so are no one kind.
    pub fn of_schema(schema: &Value) -> Option<Self> {
        match schema[GROUP_VERSION_KIND].as_array()?.as_slice() {
            [only] => Self::of_extension(only),
            _ => None,
        }
    }

    pub fn of_extension(extension: &Value) -> Option<Self> {
        Some(Self::new(
            extension["group"].as_str().unwrap_or_default(),
            extension["version"].as_str()?,
            extension["kind"].as_str()?,
        ))
    }
}

/// Puts a constant `apiVersion` and `kind` first in `object`, and any `metadata` after them.
pub(in crate::read) fn fix_type_meta(object: &mut Object, type_meta: &TypeMeta) {
    let mut take = |name: &str| {
        let index = object.fields.iter().position(|field| field.name == name)?;
        Some(object.fields.remove(index))
    };
    let TypeMeta { api_version, kind } = type_meta;
    let mut head = Vec::new();
    for (name, value) in [("apiVersion", api_version), ("kind", kind)] {
        head.push(Field {
            presence: Presence::Constant(value.clone()),
            docs: take(name).map(|field| field.docs).unwrap_or_default(),
            ..Field::new(name, Type::String)
        });
    }
    head.extend(take("metadata"));
    object.fields.splice(..0, head);
}

/// Gives `definition` its role, its constants, and `object_meta` for untyped `metadata`.
pub(in crate::read) fn make_kind(
    definition: &mut Definition,
    type_meta: TypeMeta,
    namespaced: bool,
    object_meta: Type,
) {
    let object = match &definition.body {
        Ok(Composite::Object(object)) => Ok(Object::clone(object)),
        // A custom resource's schema need not list any field.
        Ok(Composite::Union(union)) if union.variants.iter().any(is_map) => Ok(Object {
            fields: vec![Field::new("metadata", Type::Dynamic)],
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
        fix_type_meta(&mut object, &type_meta);
        let metadata = object.fields.iter_mut().find(|it| it.name == "metadata");
        // Lists have metadata of another type, which they name.
        if let Some(field) = metadata.filter(|field| !matches!(field.ty, Type::Named(_))) {
            field.ty = object_meta;
        }
        Composite::Object(Arc::new(object))
    });
    // The type fixes the first two, and the server adds keys of its own.
    definition.rules.retain(|rule| {
        let counts_keys = matches!(rule.test, Test::MinItems(_) | Test::MaxItems(_));
        !matches!(&*rule.at, "/apiVersion" | "/kind") && (!rule.at.is_empty() || !counts_keys)
    });
    definition.role = Some(Role::KubernetesKind(KubernetesKind {
        api_version: type_meta.api_version,
        kind: type_meta.kind,
        namespaced,
    }));
}

/// For a kind whose `status` is a subresource, which the server drops from what is applied.
pub(in crate::read) fn ignore_status(definition: &mut Definition) {
    definition.rules.retain_mut(|rule| match &mut rule.test {
        Test::Cel(expression) if rule.at.is_empty() => !expression.contains("status"),
        Test::Requires(names) if rule.at.is_empty() => {
            names.retain(|name| name != "/status");
            !names.is_empty()
        }
        _ => !rule.is_within("/status"),
    });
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
        rules: Vec::new(),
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
