//! Where environment variables come from.

use ironform::{IntoValue, Value};
use ironform_k8s::core::v1::{EnvFromSource, EnvVarSource};

use crate::link::Notes;

/// The value of a variable: a text, an expression, a [`field`](Self::field) of the pod, or a `key`
/// of a [`ConfigMap`](crate::ConfigMap::key) or a [`Secret`](crate::Secret::key).
#[derive(Clone, Debug)]
pub struct Env {
    pub(crate) text: Value<String>,
    pub(crate) source: Option<EnvVarSource>,
    pub(crate) notes: Notes,
}

impl Env {
    /// A field of the pod, such as `metadata.name` or `status.podIP`.
    pub fn field(path: impl IntoValue<String>) -> Self {
        let source = EnvVarSource::builder().field_ref_with(|field| field.field_path(path));
        Self::from_source(source.build(), Notes::default())
    }

    /// One of the container's own resources, such as `limits.memory`.
    pub fn resource(name: impl IntoValue<String>) -> Self {
        let source = EnvVarSource::builder().resource_field_ref_with(|field| field.resource(name));
        Self::from_source(source.build(), Notes::default())
    }

    pub(crate) fn from_source(source: EnvVarSource, notes: Notes) -> Self {
        Self {
            text: Value::default(),
            source: Some(source),
            notes,
        }
    }
}

impl<V: IntoValue<String>> From<V> for Env {
    fn from(text: V) -> Self {
        Self {
            text: Value::new(text),
            source: None,
            notes: Notes::default(),
        }
    }
}

/// Every key of a `&ConfigMap` or a `&Secret`, for [`Container::env_from`](crate::Container::env_from).
#[derive(Clone, Debug)]
pub struct EnvSource {
    pub(crate) source: EnvFromSource,
    pub(crate) notes: Notes,
}
