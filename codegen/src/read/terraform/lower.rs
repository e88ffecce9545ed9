//! Blocks, attributes and type constraints as the model's types.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::dump;
use crate::error::{Error, Place, Result};
use crate::model::{Composite, Docs, Field, Function, Object, Parameter, Presence, Syntax, Type};

/// An error, and the keys that lead to its place, innermost first.
///
/// Spelling out a place for each of
/// a provider's many thousand fields would cost more than reading them.
pub(super) struct NestedError {
    message: String,
    keys: Vec<String>,
}

impl NestedError {
    fn new(message: String) -> Self {
        Self {
            message,
            keys: Vec::new(),
        }
    }

    fn under(mut self, keys: &[&str]) -> Self {
        self.keys
            .extend(keys.iter().rev().map(|&key| key.to_owned()));
        self
    }

    pub fn below(self, place: &Place) -> Error {
        let place = self
            .keys
            .iter()
            .rev()
            .fold(place.clone(), |place, key| place.child(key));
        Error::at(place, self.message).help(
            "dump the schema again with `providers schema -json`, or leave this out with `include`",
        )
    }
}

pub(super) fn docs(description: String, deprecated: bool, reason: String) -> Docs {
    Docs {
        description,
        deprecated: deprecated.then_some(reason),
        default: None,
    }
}

/// The block's documentation, and its fields.
pub(super) fn block(block: dump::Block) -> (Docs, Result<Composite, NestedError>) {
    let body =
        block_fields(block.attributes, block.block_types).map_err(|error| error.under(&["block"]));
    (
        docs(
            block.description,
            block.deprecated,
            block.deprecation_message,
        ),
        body.map(object),
    )
}

fn block_fields(
    attributes: BTreeMap<String, dump::Attribute>,
    blocks: BTreeMap<String, dump::NestedBlock>,
) -> Result<Vec<Field>, NestedError> {
    if let Some(name) = blocks.keys().find(|name| attributes.contains_key(*name)) {
        return Err(
            NestedError::new(format!("`{name}` is both an attribute and a block"))
                .under(&["block_types", name]),
        );
    }
    let mut fields = attribute_fields(attributes, false)?;
    for (name, nested) in blocks {
        fields.push(
            block_field(&name, nested).map_err(|error| error.under(&["block_types", &name]))?,
        );
    }
    Ok(fields)
}

fn object(fields: Vec<Field>) -> Composite {
    Composite::Object(Arc::new(Object {
        fields,
        ..Object::default()
    }))
}

fn block_field(name: &str, nested: dump::NestedBlock) -> Result<Field, NestedError> {
    let (docs, body) = block(nested.block);
    let item = Type::Inline(body?);
    let mut field = match (nested.nesting_mode.as_str(), nested.max_items) {
        ("list", 1) => Field {
            syntax: Syntax::OneItemListBlock,
            ..Field::new(name, item)
        },
        ("set", 1) => Field {
            syntax: Syntax::OneItemSetBlock,
            ..Field::new(name, item)
        },
        (mode, _) => Field {
            syntax: Syntax::Block,
            ..Field::new(name, nest(mode, item)?)
        },
    };
    if nested.min_items > 0 {
        field.presence = Presence::Required;
    }
    limit(&mut field, nested.min_items, nested.max_items);
    Ok(Field { docs, ..field })
}

fn limit(field: &mut Field, min_items: u32, max_items: u32) {
    if matches!(field.ty, Type::List(_) | Type::Set(_)) {
        field.min_items = Some(min_items).filter(|&count| count > 0);
        field.max_items = Some(max_items).filter(|&count| count > 0);
    }
}

fn nest(mode: &str, item: Type) -> Result<Type, NestedError> {
    match mode {
        "single" | "group" => Ok(item),
        "list" => Ok(Type::List(Box::new(item))),
        "set" => Ok(Type::Set(Box::new(item))),
        "map" => Ok(Type::Map(Box::new(item))),
        "" => Err(NestedError::new("`nesting_mode` is missing".to_owned())),
        _ => {
            Err(NestedError::new(format!("`{mode}` is not a nesting mode"))
                .under(&["nesting_mode"]))
        }
    }
}

/// `in_output` says that these are parts of a computed attribute, so that none can be set.
fn attribute_fields(
    attributes: BTreeMap<String, dump::Attribute>,
    in_output: bool,
) -> Result<Vec<Field>, NestedError> {
    let lower = |(name, attribute): (String, _)| {
        attribute_field(&name, attribute, in_output)
            .map_err(|error| error.under(&["attributes", &name]))
    };
    attributes.into_iter().map(lower).collect()
}

fn attribute_field(
    name: &str,
    attribute: dump::Attribute,
    in_output: bool,
) -> Result<Field, NestedError> {
    let presence = match (attribute.required, attribute.optional) {
        _ if in_output => Presence::Output,
        (true, _) => Presence::Required,
        (false, true) => Presence::Optional,
        (false, false) => Presence::Output,
    };
    let field = match (attribute.ty, attribute.nested_type) {
        (_, Some(nested)) => nested_field(name, *nested, presence == Presence::Output)
            .map_err(|error| error.under(&["nested_type"]))?,
        (Some(ty), None) => Field::new(
            name,
            constraint(&ty, presence == Presence::Output)
                .map_err(|error| error.under(&["type"]))?,
        ),
        (None, None) => {
            return Err(NestedError::new(format!(
                "the attribute `{name}` has no type"
            )));
        }
    };
    Ok(Field {
        presence,
        docs: docs(
            attribute.description,
            attribute.deprecated,
            attribute.deprecation_message,
        ),
        sensitive: attribute.sensitive,
        write_only: attribute.write_only,
        ..field
    })
}

fn nested_field(
    name: &str,
    nested: dump::NestedType,
    is_output: bool,
) -> Result<Field, NestedError> {
    let mut fields = attribute_fields(nested.attributes, is_output)?;
    // Unlike a plain object type, a nested type says which of its keys are optional.
    for field in &mut fields {
        field.omissible = field.presence == Presence::Optional;
    }
    let item = Type::Inline(object(fields));
    let mut field = Field::new(name, nest(&nested.nesting_mode, item)?);
    limit(&mut field, nested.min_items, nested.max_items);
    Ok(field)
}

/// A type constraint: `"string"`, `["list", "number"]`, `["object", {…}]`.
fn constraint(ty: &Value, is_output: bool) -> Result<Type, NestedError> {
    let inner = |ty| constraint(ty, is_output);
    let (name, arguments) = match ty {
        Value::Array(parts) => (
            parts.first().and_then(Value::as_str),
            parts.get(1..).unwrap_or_default(),
        ),
        other => (other.as_str(), &[][..]),
    };
    Ok(match (name.unwrap_or_default(), arguments) {
        ("string", []) => Type::String,
        ("number", []) => Type::Number,
        ("bool", []) => Type::Bool,
        ("dynamic", []) => Type::Dynamic,
        (mode @ ("list" | "set" | "map"), [item]) => nest(mode, inner(item)?)?,
        ("tuple", [Value::Array(items)]) => {
            Type::Tuple(items.iter().map(inner).collect::<Result<_, _>>()?)
        }
        // A constraint cannot say which keys matter, and the missing ones are written as null.
        ("object", [Value::Object(attributes), ..]) => {
            let presence = if is_output {
                Presence::Output
            } else {
                Presence::Optional
            };
            let field = |(name, ty): (&String, _)| {
                Ok(Field {
                    presence: presence.clone(),
                    ..Field::new(name, inner(ty)?)
                })
            };
            let sorted: BTreeMap<_, _> = attributes.iter().collect();
            Type::Inline(object(
                sorted.into_iter().map(field).collect::<Result<_, _>>()?,
            ))
        }
        _ => return Err(NestedError::new(format!("`{ty}` is not a Terraform type"))),
    })
}

pub(super) fn function(function: dump::Function) -> Result<Function, NestedError> {
    let parameter = |parameter: dump::Parameter| {
        Ok(Parameter {
            ty: constraint(&parameter.ty, false)?,
            name: parameter.name,
            description: parameter.description,
            nullable: parameter.is_nullable,
        })
    };
    let mut paragraphs = vec![function.summary, function.description];
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.dedup();
    Ok(Function {
        docs: Docs {
            description: paragraphs.join("\n\n"),
            deprecated: function.deprecation_message,
            default: None,
        },
        parameters: function
            .parameters
            .into_iter()
            .map(parameter)
            .collect::<Result<_, _>>()?,
        variadic: function.variadic_parameter.map(parameter).transpose()?,
        returns: constraint(&function.return_type, true)
            .map_err(|error| error.under(&["return_type"]))?,
    })
}
