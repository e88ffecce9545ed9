//! A body as a plan would see it, with a made-up value of the right type for each expression.

use serde_json::Value;

use super::body::{Body, Item};
use crate::checks::terraform::every_resource::of_type;
use crate::checks::terraform::providers::UNKNOWN;

/// A dynamic block becomes as few blocks as the schema allows.
pub fn body(body: &Body, schema: &Value) -> Body {
    let known = |(name, item): &(String, Item)| {
        let nested = &schema["block_types"][name];
        let item = match item {
            Item::Attribute(it) => Item::Attribute(value(it, &schema["attributes"][name]["type"])),
            Item::Dynamic(_) if nested["min_items"].as_u64().unwrap_or(0) == 0 => return None,
            Item::Block(it) | Item::Dynamic(it) => Item::Block(self::body(it, &nested["block"])),
        };
        Some((name.clone(), item))
    };
    Body(body.0.iter().filter_map(known).collect())
}

fn value(given: &Value, ty: &Value) -> Value {
    match given {
        _ if given == UNKNOWN => of_type(ty, true),
        Value::Array(items) => items.iter().map(|it| value(it, &ty[1])).collect(),
        Value::Object(entries) => (entries.iter())
            .map(|(key, it)| (key, value(it, &ty[1])))
            .collect(),
        _ => given.clone(),
    }
}
