//! A module's interface as its snapshot stores it. Stored snapshots outlive the generator that wrote
//! them, so a key never changes its meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::model::{ModuleSource, NeededProvider, Rule};

/// The key by which a snapshot is recognised. Its value is the format.
pub(super) const FORMAT_KEY: &str = "ironform_module";
pub(super) const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interface {
    #[serde(rename = "ironform_module")]
    pub(super) format: u64,
    pub source: ModuleSource,
    pub providers: BTreeMap<String, NeededProvider>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub(super) configures_providers: bool,
    pub(super) variables: BTreeMap<String, Variable>,
    pub(super) outputs: BTreeMap<String, Output>,
    /// Each starts at the name of a variable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variable {
    #[serde(rename = "type")]
    pub ty: Constraint,
    /// It has a default, although `default` may not show it.
    #[serde(skip_serializing_if = "is_false")]
    pub optional: bool,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub default: Option<Value>,
    /// It has `nullable = false`.
    #[serde(skip_serializing_if = "is_false")]
    pub never_null: bool,
    #[serde(skip_serializing_if = "Notes::is_empty")]
    pub notes: Notes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Output {
    #[serde(rename = "type")]
    pub ty: Constraint,
    #[serde(skip_serializing_if = "Notes::is_empty")]
    pub notes: Notes,
}

/// What both a variable and an output can say of themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Notes {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "is_false")]
    pub sensitive: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub ephemeral: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
}

/// A type: `"string"`, `{"list": "number"}`, `{"object": {"port": {"type": "number"}}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Constraint {
    #[default]
    Any,
    String,
    Number,
    Bool,
    List(Box<Constraint>),
    Set(Box<Constraint>),
    Map(Box<Constraint>),
    Tuple(Vec<Constraint>),
    Object(BTreeMap<String, Attribute>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Attribute {
    #[serde(rename = "type")]
    pub ty: Constraint,
    #[serde(skip_serializing_if = "is_false")]
    pub optional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
}

impl Notes {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[cfg(feature = "cli")]
impl Interface {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("an interface holds only what JSON can")
    }

    /// Whether the two are the same but for the types of outputs, which depend on the project's
    /// providers too.
    pub fn has_same_declarations(&self, other: &Self) -> bool {
        let untyped = |interface: &Self| {
            let mut untyped = interface.clone();
            (untyped.outputs.values_mut()).for_each(|output| output.ty = Constraint::Any);
            untyped
        };
        untyped(self) == untyped(other)
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// Keeps `"default": null` apart from no default.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}
