//! The lowering that every dialect of OpenAPI and JSON Schema shares.
//!
//! A schema is known by its [`Place`], and passes through these steps:
//!
//! 1. [`node`] rewrites one level of it as an OpenAPI 3.0 schema object and parses that.
//! 2. [`merged`] gathers everything that a value must satisfy, through `$ref` and `allOf`.
//! 3. [`classify`] decides what sort of type that is, without looking at its fields or items.
//! 4. [`lower`] and [`object`] build the type. A composite behind a `$ref` is queued as a
//!    definition of its own, which is what ends recursion.
//! 5. [`rules`] goes through the schemas again for what their [`keywords`] demand of a value.

mod azure;
mod classify;
mod docs;
mod documents;
mod keywords;
mod lower;
mod merged;
mod node;
mod object;
mod rules;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use azure::is_open_azure_enum;
pub(crate) use documents::Documents;
pub(crate) use keywords::{Dialect, Shape, rules as keyword_rules};
pub(crate) use lower::Lowering;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Place, Result};
use crate::model::{Address, DefinitionId, Role, Type};

/// What a definition is called, and what it is for.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    /// Schemas with the same id are one definition: the first that is met.
    pub id: DefinitionId,
    pub address: Address,
    pub service: Option<String>,
    pub role: Option<Role>,
}

impl Name {
    /// A type of no service or role, whose anonymous types go in a module beside it.
    pub fn new(id: impl Into<String>, namespace: Vec<String>, name: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            address: Address {
                namespace,
                name: name.into(),
                owns_namespace: false,
            },
            service: None,
            role: None,
        }
    }
}

/// What a reader knows about the schemas that a `$ref` can point to.
pub(crate) trait Names {
    /// The name of the object, enum or union at `target`; `None` inlines it where it is used.
    ///
    /// It is also asked about the items of a list or map that a `$ref` points to.
    fn name(&self, target: &Place) -> Option<Name>;

    /// The type to use for `target`, whatever its schema says.
    fn known_type(&self, _target: &Place) -> Option<Type> {
        None
    }

    /// Whether the schema at `place` gives Go's zero value as the default of a field that has none.
    fn lists_zero_values(&self, _place: &Place) -> bool {
        false
    }

    /// The type of an embedded Kubernetes resource's `metadata`.
    fn object_meta(&self) -> Type {
        Type::ObjectMeta
    }
}

/// The keys and indices that lead to `place`.
pub(crate) fn segments(place: &Place) -> Vec<String> {
    let parts = place.pointer.split('/').skip(1);
    parts
        .map(|part| part.replace("~1", "/").replace("~0", "~"))
        .collect()
}

/// `value`, which is at `place`, as a `T`.
pub(crate) fn parse<T: DeserializeOwned>(value: &Value, place: &Place) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|cause| {
        let path = cause.path().iter();
        let place = path.fold(place.clone(), |place, segment| match segment {
            serde_path_to_error::Segment::Seq { index } => place.child(index),
            key => place.child(key),
        });
        Error::at(place, cause.inner().to_string()).help("correct the schema at this place")
    })
}
