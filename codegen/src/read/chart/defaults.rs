//! Joins `values.yaml` with what is known so far: its keys, its comments and its defaults.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::partial::{insert, is_shapeless, make_optional, relax, struct_of};
use crate::input::chart::Comments;
use crate::model::{Composite, Field, Object, Type};

/// Below this, values stay untyped.
const MAX_DEPTH: usize = 32;

/// A longer default is no help in a field's docs.
const MAX_DEFAULT_BYTES: usize = 200;

pub(super) fn join(values: &mut Object, defaults: &Value, comments: &Comments<'_>) {
    if let Value::Object(entries) = defaults {
        let keys = Vec::new();
        Walk { comments, keys }.object(values, entries, Within::Struct);
    }
}

/// The innermost collection that decides what a value says about its type.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// It is the default.
    Struct,
    /// It is the default for one key of many.
    Map,
    /// It is only an example, since the user's list replaces the chart's.
    List,
}

struct Walk<'a> {
    comments: &'a Comments<'a>,
    /// The way to the value in hand.
    keys: Vec<String>,
}

impl Walk<'_> {
    fn object(&mut self, object: &mut Object, entries: &Map<String, Value>, within: Within) {
        for (key, value) in entries {
            self.keys.push(key.clone());
            let is_listed = object.fields.iter().any(|field| field.name == *key);
            match &mut object.additional {
                _ if is_listed => {}
                Some(Type::Dynamic) | None => insert(object, Field::new(key, self.infer(value))),
                Some(other) => self.value(other, value, within_map(within)),
            }
            if let Some(field) = object.fields.iter_mut().find(|field| field.name == *key) {
                self.field(field, value, within);
            }
            self.keys.pop();
        }
    }

    fn field(&mut self, field: &mut Field, value: &Value, within: Within) {
        self.value(&mut field.ty, value, within);
        if field.docs.description.is_empty() {
            field.docs.description = self.comments.about(&self.keys);
        }
        if within != Within::List && (!value.is_null() || field.nullable) {
            make_optional(field);
        }
        let has_fields = matches!(field.ty, Type::Inline(Composite::Object(_)));
        if within == Within::Struct && !has_fields && !value.is_null() {
            let mut default = value.clone();
            default.sort_all_objects();
            field.docs.default =
                Some(default.to_string()).filter(|text| text.len() <= MAX_DEFAULT_BYTES);
        }
    }

    fn value(&mut self, ty: &mut Type, value: &Value, within: Within) {
        if within == Within::Struct && is_shapeless(ty) && self.is_record(value) {
            *ty = self.infer(value);
        }
        match (&mut *ty, value) {
            (Type::Inline(Composite::Object(object)), Value::Object(entries)) => {
                self.object(Arc::make_mut(object), entries, within);
            }
            (Type::Inline(Composite::Union(_)), Value::Object(_)) if within != Within::List => {
                relax(ty);
            }
            (Type::Map(item), Value::Object(entries)) => {
                for (key, value) in entries {
                    self.below(key.clone(), item, value, within_map(within));
                }
            }
            (Type::List(item), Value::Array(items)) => {
                for (index, value) in items.iter().enumerate() {
                    self.below(index.to_string(), item, value, Within::List);
                }
            }
            _ => {}
        }
    }

    fn below(&mut self, key: String, ty: &mut Type, value: &Value, within: Within) {
        self.keys.push(key);
        self.value(ty, value, within);
        self.keys.pop();
    }

    /// The outline of the type of `value`. A struct gets its fields as the walk goes into it.
    fn infer(&self, value: &Value) -> Type {
        let dynamic = || Box::new(Type::Dynamic);
        match value {
            Value::Null => Type::Dynamic,
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => self.conventional(value).unwrap_or(Type::Number),
            Value::String(_) => self.conventional(value).unwrap_or(Type::String),
            Value::Array(items) => match items.first() {
                Some(first) if !first.is_array() => Type::List(Box::new(self.infer(first))),
                _ => Type::List(dynamic()),
            },
            Value::Object(_) if self.is_record(value) => struct_of(Object {
                additional: Some(Type::Dynamic),
                ..Object::default()
            }),
            Value::Object(_) => Type::Map(dynamic()),
        }
    }

    /// The type of a key that takes both numbers and text, though its default is only one of them.
    fn conventional(&self, value: &Value) -> Option<Type> {
        let (key, parents) = self.keys.split_last()?;
        let is_amount = (parents.last()).is_some_and(|it| it == "limits" || it == "requests");
        let lower = key.to_lowercase();
        let ends_with = |words: &[&str]| words.iter().any(|word| lower.ends_with(word));
        match key.as_str() {
            "cpu" | "memory" | "storage" | "ephemeral-storage" if is_amount => Some(Type::Quantity),
            "maxSurge" | "maxUnavailable" | "minAvailable" | "targetPort" => {
                Some(Type::IntOrString)
            }
            // `tag: 1.25` is a number by accident.
            "tag" | "version" if value.is_number() => Some(Type::Dynamic),
            // `""` stands for a number that is not set.
            _ if value == "" && ends_with(&["port", "seconds", "replicas", "limit"]) => {
                Some(Type::IntOrString)
            }
            _ => None,
        }
    }

    /// Whether the keys of a mapping are the chart's own settings, and not data such as labels,
    /// file names or environment variables.
    fn is_record(&self, value: &Value) -> bool {
        let name = self.keys.last().map(|key| key.to_lowercase());
        let holds_labels = ["labels", "annotations", "nodeselector"]
            .iter()
            .any(|word| name.as_ref().is_some_and(|name| name.ends_with(word)));
        let is_setting = |key: &String| {
            key.contains(|c: char| c.is_ascii_lowercase())
                && (key.chars()).all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        !holds_labels
            && self.keys.len() <= MAX_DEPTH
            && (value.as_object()).is_some_and(|entries| entries.keys().any(is_setting))
    }
}

fn within_map(outer: Within) -> Within {
    match outer {
        Within::List => Within::List,
        Within::Struct | Within::Map => Within::Map,
    }
}
