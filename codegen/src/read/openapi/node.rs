//! One level of a schema of any dialect, read as an OpenAPI 3.0 schema object.
//!
//! Subschemas stay behind as places. `openapiv3` buffers a subschema once for each level above it,
//! and could not say where in one a mistake is.

use std::collections::BTreeMap;

use openapiv3::{AnySchema, SchemaData};
use serde_json::{Map, Value, json};

use super::parse;
use crate::error::{Error, Place, Result};

/// A kind of JSON value. Integers and other numbers are apart, so that sets of kinds intersect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Null,
    Boolean,
    Integer,
    Fraction,
    String,
    Array,
    Object,
}

impl Kind {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if number.is_i64() => Self::Integer,
            Value::Number(_) => Self::Fraction,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    fn named(name: &str) -> Option<&'static [Self]> {
        Some(match name {
            "null" => &[Self::Null],
            "boolean" => &[Self::Boolean],
            "integer" => &[Self::Integer],
            "number" => &[Self::Integer, Self::Fraction],
            "string" => &[Self::String],
            "array" => &[Self::Array],
            "object" => &[Self::Object],
            _ => return None,
        })
    }
}

/// What a schema says about the keys or items that it does not list.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rest {
    Unstated,
    Forbidden,
    Schema(Place),
}

/// A `oneOf` or an `anyOf`.
#[derive(Clone, Debug)]
pub(super) struct Alternatives {
    pub branches: Vec<Place>,
    pub exclusive: bool,
}

#[derive(Debug)]
pub(super) struct Node {
    pub place: Place,
    pub data: SchemaData,
    /// Without subschemas and `type`, which the fields below hold.
    pub keywords: AnySchema,
    /// `None` allows every kind.
    pub kinds: Option<Vec<Kind>>,
    /// A `type` that JSON does not have, such as Swagger's `file`.
    pub unknown_type: Option<String>,
    /// It says nothing but which properties are required.
    pub only_requires: bool,
    pub reference: Option<String>,
    pub all_of: Vec<Place>,
    pub alternatives: Vec<Alternatives>,
    /// Schemas that apply to some values only: `then`, `else` and dependencies.
    pub conditional: Vec<Place>,
    pub properties: BTreeMap<String, Place>,
    pub patterns: BTreeMap<String, Place>,
    pub other_properties: Rest,
    pub leading_items: Vec<Place>,
    pub other_items: Rest,
}

impl Node {
    pub fn parse(value: &Value, place: &Place) -> Result<Self> {
        let boolean_schema;
        let schema = match value {
            Value::Object(schema) => schema,
            // Null is what YAML makes of a key with nothing after it.
            Value::Bool(_) | Value::Null => {
                let no_kinds = (value == false).then(|| ("type".to_owned(), json!([])));
                boolean_schema = Map::from_iter(no_kinds);
                &boolean_schema
            }
            _ => return Err(expected(place.clone(), "a schema, which is an object")),
        };
        let raw = Raw { schema, place };
        let rewritten = raw.as_openapi();
        let (kinds, unknown_type) = raw.kinds()?;
        let (leading_items, other_items) = match raw.get("items") {
            Some(Value::Array(_)) => (raw.list("items")?, raw.rest(&["additionalItems"])),
            _ => (
                raw.list("prefixItems")?,
                raw.rest(&["items", "unevaluatedItems"]),
            ),
        };
        let mut alternatives = Vec::new();
        for (keyword, exclusive) in [("oneOf", true), ("anyOf", false)] {
            let branches = raw.list(keyword)?;
            if !branches.is_empty() {
                alternatives.push(Alternatives {
                    branches,
                    exclusive,
                });
            }
        }
        Ok(Self {
            place: place.clone(),
            data: parse(&rewritten, place)?,
            keywords: parse(&rewritten, place)?,
            kinds,
            unknown_type,
            only_requires: raw.only_requires(),
            reference: raw.reference()?,
            all_of: raw.list("allOf")?,
            alternatives,
            conditional: raw.conditional(),
            properties: raw.map("properties")?,
            patterns: raw.map("patternProperties")?,
            other_properties: raw.rest(&["additionalProperties", "unevaluatedProperties"]),
            leading_items,
            other_items,
        })
    }

    /// Whether the extension `name` is set to true.
    pub fn flag(&self, name: &str) -> bool {
        self.data.extensions.get(name).is_some_and(|on| on == true)
    }

    pub fn describes_object(&self) -> bool {
        !self.properties.is_empty()
            || !self.patterns.is_empty()
            || matches!(self.other_properties, Rest::Schema(_))
    }

    pub fn describes_array(&self) -> bool {
        !self.leading_items.is_empty() || matches!(self.other_items, Rest::Schema(_))
    }

    /// Whether it says what a value is made of, alternatives aside.
    pub fn describes_content(&self) -> bool {
        self.describes_object() || self.describes_array() || !self.keywords.enumeration.is_empty()
    }
}

/// A schema object as its dialect spells it.
struct Raw<'a> {
    schema: &'a Map<String, Value>,
    place: &'a Place,
}

impl Raw<'_> {
    fn get(&self, keyword: &str) -> Option<&Value> {
        self.schema.get(keyword).filter(|value| !value.is_null())
    }

    /// The keywords that bear on a type and hold no subschema, as OpenAPI 3.0 spells them.
    fn as_openapi(&self) -> Value {
        let mut rewritten = Map::new();
        for (keyword, value) in self.schema {
            let (keyword, value) = match (keyword.as_str(), value) {
                ("const", _) => ("enum", json!([value])),
                ("enum", _) if self.schema.contains_key("const") => continue,
                // Draft 3 marks the property itself.
                (_, Value::Null) | ("required", Value::Bool(_)) => continue,
                // `2.0` is an integer too.
                (keyword @ ("minItems" | "maxItems"), Value::Number(count)) => {
                    (keyword, json!(count.as_f64().map(|count| count as usize)))
                }
                ("x-nullable", _) => ("nullable", value.clone()),
                ("deprecated" | "deprecationMessage", Value::String(_)) => {
                    rewritten.insert("x-deprecation".to_owned(), value.clone());
                    ("deprecated", Value::Bool(true))
                }
                (
                    keyword @ ("title" | "description" | "default" | "deprecated" | "nullable"
                    | "readOnly" | "writeOnly" | "enum" | "format" | "pattern"
                    | "required" | "minItems" | "maxItems" | "maximum"),
                    _,
                ) => (keyword, value.clone()),
                (keyword, _) if keyword.starts_with("x-") => (keyword, value.clone()),
                _ => continue,
            };
            rewritten.insert(keyword.to_owned(), value);
        }
        Value::Object(rewritten)
    }

    fn kinds(&self) -> Result<(Option<Vec<Kind>>, Option<String>)> {
        let names = match self.get("type") {
            None => return Ok((None, None)),
            Some(Value::Array(names)) => names.as_slice(),
            Some(name) => std::slice::from_ref(name),
        };
        let mut kinds = Vec::new();
        for name in names {
            let name = match name {
                Value::String(name) => name,
                // Unquoted in YAML.
                Value::Null => "null",
                _ => return Err(expected(self.place.child("type"), "the name of a type")),
            };
            match Kind::named(name) {
                Some(named) => kinds.extend(named),
                None => return Ok((None, Some(name.to_owned()))),
            }
        }
        Ok((Some(kinds), None))
    }

    fn only_requires(&self) -> bool {
        self.schema
            .iter()
            .all(|(keyword, value)| match keyword.as_str() {
                "required" | "title" | "description" | "$comment" => true,
                "type" => value == "object",
                "properties" => value
                    .as_object()
                    .is_some_and(|all| all.values().all(|schema| *schema == json!({}))),
                _ => false,
            })
    }

    fn reference(&self) -> Result<Option<String>> {
        for keyword in ["$ref", "$dynamicRef", "$recursiveRef"] {
            match self.get(keyword) {
                None => {}
                Some(Value::String(reference)) => return Ok(Some(reference.clone())),
                Some(_) => return Err(expected(self.place.child(keyword), "a string")),
            }
        }
        Ok(None)
    }

    fn conditional(&self) -> Vec<Place> {
        let outcomes = ["then", "else"].into_iter();
        let mut places: Vec<Place> = outcomes
            .filter(|keyword| self.get(keyword).is_some())
            .map(|keyword| self.place.child(keyword))
            .collect();
        for keyword in ["dependencies", "dependentSchemas"] {
            let dependencies = self.get(keyword).and_then(Value::as_object);
            for (name, dependency) in dependencies.into_iter().flatten() {
                if dependency.is_object() {
                    places.push(self.place.child(keyword).child(name));
                }
            }
        }
        places.sort_by(|a, b| a.pointer.cmp(&b.pointer));
        places
    }

    fn list(&self, keyword: &str) -> Result<Vec<Place>> {
        let Some(value) = self.get(keyword) else {
            return Ok(Vec::new());
        };
        let place = self.place.child(keyword);
        match value {
            Value::Array(items) => Ok((0..items.len()).map(|i| place.child(i)).collect()),
            _ => Err(expected(place, "a list of schemas")),
        }
    }

    fn map(&self, keyword: &str) -> Result<BTreeMap<String, Place>> {
        let Some(value) = self.get(keyword) else {
            return Ok(BTreeMap::new());
        };
        let place = self.place.child(keyword);
        match value {
            Value::Object(members) => Ok(members
                .keys()
                .map(|key| (key.clone(), place.child(key)))
                .collect()),
            _ => Err(expected(place, "an object whose values are schemas")),
        }
    }

    /// What the first of `keywords` that is present says.
    fn rest(&self, keywords: &[&str]) -> Rest {
        let stated = keywords.iter().find_map(|keyword| {
            Some(match self.get(keyword)? {
                Value::Bool(false) => Rest::Forbidden,
                _ => Rest::Schema(self.place.child(keyword)),
            })
        });
        stated.unwrap_or(Rest::Unstated)
    }
}

fn expected(place: Place, what: &str) -> Error {
    Error::at(place, format!("expected {what}")).help("correct the schema at this place")
}
