//! Leaves untyped whatever a chart's own values contradict, so that all of them can be read.

use std::sync::Arc;

use serde_json::Value;

use crate::model::{Composite, Object, Presence, Type};

pub(super) fn object(object: &mut Object, sample: &Value) {
    for (key, value) in sample.as_object().into_iter().flatten() {
        let Some(field) = object.fields.iter_mut().find(|field| field.name == *key) else {
            object.additional.iter_mut().for_each(|ty| widen(ty, value));
            continue;
        };
        if matches!(&field.presence, Presence::Constant(only) if value != only) {
            field.presence = Presence::Optional;
        }
        widen(&mut field.ty, value);
        if field.ty == Type::Dynamic {
            (field.min_items, field.max_items) = (None, None);
        }
    }
}

fn widen(ty: &mut Type, value: &Value) {
    let fits = match (&mut *ty, value) {
        (_, Value::Null) | (Type::Dynamic, _) => true,
        (Type::String | Type::IntOrString, Value::String(_))
        | (Type::Bool, Value::Bool(_))
        | (Type::Number | Type::Quantity, Value::Number(_)) => true,
        (Type::Int32 | Type::Int64 | Type::IntOrString, Value::Number(number)) => number.is_i64(),
        (Type::Quantity, Value::String(text)) => text.starts_with(|c: char| c.is_ascii_digit()),
        (Type::Inline(Composite::Enum(choice)), Value::String(text)) => {
            choice.open || choice.values.iter().any(|it| it.value == *text)
        }
        (Type::Inline(Composite::Union(union)), _) => union.variants.iter().any(|variant| {
            let mut widened = variant.ty.clone();
            widen(&mut widened, value);
            widened == variant.ty
        }),
        (Type::Inline(Composite::Object(inner)), Value::Object(_)) => {
            object(Arc::make_mut(inner), value);
            true
        }
        (Type::Map(item), Value::Object(entries)) => {
            entries.values().for_each(|value| widen(item, value));
            true
        }
        (Type::List(item), Value::Array(items)) => {
            items.iter().for_each(|value| widen(item, value));
            true
        }
        (Type::Tuple(types), Value::Array(items)) if types.len() == items.len() => {
            (types.iter_mut().zip(items)).for_each(|(ty, value)| widen(ty, value));
            true
        }
        _ => false,
    };
    if !fits {
        *ty = Type::Dynamic;
    }
}
