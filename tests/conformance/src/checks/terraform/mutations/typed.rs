//! A body as the data that a Rust program would give the setters, going by the provider's schema.

use serde_json::{Map, Value};

use super::body::{Body, Item};
use crate::checks::terraform::providers::{UNKNOWN, members};

/// `None` if the generated types cannot hold it: it lacks a required field, has a block twice
/// where they hold one, or has a field or a type of value that they do not.
pub fn data(body: &Body, schema: &Value) -> Option<Value> {
    let mut fields = Map::new();
    for (name, item) in &body.0 {
        let (attribute, block) = (&schema["attributes"][name], &schema["block_types"][name]);
        let value = match item {
            Item::Attribute(value) => {
                let ty = attribute.as_object()?.get("type").unwrap_or(&Value::Null);
                fields.insert(name.clone(), converted(value, ty)?);
                continue;
            }
            Item::Dynamic(_) => UNKNOWN.into(),
            Item::Block(body) if block.is_object() => data(body, &block["block"])?,
            // An attribute that is a list of objects may be written as blocks.
            Item::Block(body) => data(body, &as_block(&attribute["type"][1])?)?,
        };
        if block["max_items"] != 1 && block["nesting_mode"] != "single" {
            let list = fields.entry(name).or_insert(Value::Array(Vec::new()));
            list.as_array_mut()?.push(value);
        } else if (fields.insert(name.clone(), value)).is_some_and(|earlier| earlier != UNKNOWN) {
            return None;
        }
    }
    let mut required = (members(&schema["attributes"]).chain(members(&schema["block_types"])))
        .filter(|(_, it)| it["required"] == true || it["min_items"].as_u64() > Some(0));
    (required.all(|(name, _)| fields.contains_key(name))).then(|| fields.into())
}

fn as_block(object_type: &Value) -> Option<Value> {
    let attribute = |(name, ty): (&String, &Value)| (name.clone(), serde_json::json!({"type": ty}));
    let attributes: Value = object_type[1].as_object()?.iter().map(attribute).collect();
    Some(serde_json::json!({"attributes": attributes}))
}

/// Terraform converts between strings and other scalars, where Rust has the field's own type.
fn converted(value: &Value, ty: &Value) -> Option<Value> {
    Some(match (ty.as_str().or(ty[0].as_str()), value) {
        _ if value == UNKNOWN => value.clone(),
        (Some("string"), Value::Number(_) | Value::Bool(_)) => value.to_string().into(),
        (Some("number"), Value::String(text)) => match text.parse::<i64>() {
            // Terraform takes `08`, which is no JSON.
            Ok(whole) => whole.into(),
            Err(_) => text.parse().ok().filter(Value::is_number)?,
        },
        (Some("bool"), Value::String(text)) => text.parse::<bool>().ok()?.into(),
        (Some("list" | "set"), Value::Array(items)) => (items.iter())
            .map(|item| converted(item, &ty[1]))
            .collect::<Option<_>>()?,
        (Some(kind @ ("map" | "object")), Value::Object(entries)) => (entries.iter())
            .map(|(key, item)| {
                let ty = if kind == "map" { &ty[1] } else { &ty[1][key] };
                Some((key, converted(item, ty)?))
            })
            .collect::<Option<_>>()?,
        _ => value.clone(),
    })
}
