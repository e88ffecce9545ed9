//! A `[[source.patch]]` table: a named correction to a schema. `passes/patch.rs` applies it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::model::{Rule, Type};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Patch {
    pub name: String,
    /// A glob on definition ids.
    pub definition: String,
    /// Wire names with dots between them, leading through the definition's anonymous types.
    #[serde(default)]
    pub fields: Vec<String>,
    pub rename: Option<String>,
    pub sensitive: Option<bool>,
    pub required: Option<bool>,
    pub read_only: Option<bool>,
    pub nullable: Option<bool>,
    #[serde(rename = "type")]
    pub ty: Option<TypeName>,
    pub values: Option<Vec<String>>,
    #[serde(default)]
    pub remove: bool,
    /// Whether structs take keys that the schema does not list: those in `fields`, or else the
    /// definition, with all the anonymous structs inside them.
    pub additional_properties: Option<bool>,
    /// By the names that problems give them: `one_of /routing_mode`.
    #[serde(default)]
    pub drop_rules: Vec<String>,
    #[serde(default)]
    pub add_rules: Vec<AddedRule>,
}

/// A rule as a table, with the keys that it has in a rules file.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub(crate) struct AddedRule(pub Rule);

impl TryFrom<Map<String, Value>> for AddedRule {
    type Error = String;

    fn try_from(keys: Map<String, Value>) -> Result<Self, String> {
        Rule::from_keys(keys).map(Self)
    }
}

impl Patch {
    /// What is wrong with the patch whatever the schema, as the rest of a sentence that names it.
    pub fn mistake(&self) -> Option<&'static str> {
        let flags = [self.sensitive, self.required, self.read_only, self.nullable];
        let changes_fields = flags.iter().any(Option::is_some)
            || self.ty.is_some()
            || self.values.is_some()
            || self.remove;
        let changes_rules = !self.drop_rules.is_empty() || !self.add_rules.is_empty();
        let changes_types = changes_fields || self.additional_properties.is_some();
        if changes_rules && !changes_types && !self.fields.is_empty() {
            Some("needs no `fields`, since each rule has its own path")
        } else if self.rename.is_some() && !self.fields.is_empty() {
            Some("has `rename`, which renames a definition's type and cannot go with `fields`")
        } else if changes_fields && self.fields.is_empty() {
            Some("needs `fields`, to say which ones it changes")
        } else if !changes_types && !changes_rules && self.rename.is_none() {
            Some("does not say what to change")
        } else if self.required == Some(true) && self.read_only == Some(true) {
            Some("cannot make a field both required and read-only")
        } else if self.values.as_ref().is_some_and(Vec::is_empty) {
            Some("needs at least one of `values`")
        } else {
            None
        }
    }
}

/// A type as a patch spells it: `list(string)`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct TypeName(pub Type);

const SCALARS: [(&str, Type); 10] = [
    ("string", Type::String),
    ("bool", Type::Bool),
    ("int32", Type::Int32),
    ("int64", Type::Int64),
    ("number", Type::Number),
    ("int-or-string", Type::IntOrString),
    ("quantity", Type::Quantity),
    ("bytes", Type::Bytes),
    ("time", Type::Time),
    ("any", Type::Dynamic),
];

/// What a patch calls a type that has no parts: `int-or-string`.
pub(crate) fn scalar_name(scalar: &Type) -> &'static str {
    let found = SCALARS.into_iter().find(|(_, ty)| ty == scalar);
    found
        .expect("`SCALARS` lists every type that has no parts")
        .0
}

const MAX_TYPE_DEPTH: usize = 16;

impl TryFrom<String> for TypeName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        fn parse(text: &str, depth: usize) -> Option<Type> {
            let Some((wrapper, rest)) = text.split_once('(') else {
                let scalar = SCALARS.into_iter().find(|(name, _)| *name == text);
                return scalar.map(|(_, ty)| ty);
            };
            let item = Box::new(parse(rest.strip_suffix(')')?, depth.checked_sub(1)?)?);
            match wrapper {
                "list" => Some(Type::List(item)),
                "set" => Some(Type::Set(item)),
                "map" => Some(Type::Map(item)),
                _ => None,
            }
        }
        parse(&text.replace(' ', ""), MAX_TYPE_DEPTH)
            .map(Self)
            .ok_or_else(|| {
                let scalars = SCALARS.map(|(name, _)| name).join("`, `");
                format!(
                    "unknown type `{text}`, expected one of `{scalars}`, \
                     `list(T)`, `set(T)`, `map(T)`"
                )
            })
    }
}
