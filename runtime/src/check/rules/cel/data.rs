//! From terms to CEL's values, with the defaults filled in.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube_cel::cel::objects::{Opaque, OptionalValue};
use kube_cel::cel::{Value, functions};

use crate::check::rules::parse::Branch;
use crate::tree::Term;

/// What lies deeper is not known. No CRD has rules that far down.
const MOST_DEPTH: usize = 64;

/// Stands for an expression, or for anything else of which only the server knows the value.
#[derive(Debug, PartialEq, Eq)]
struct Unknown;

impl Opaque for Unknown {
    fn runtime_type_name(&self) -> &str {
        "ironform.Unknown"
    }
}

pub(super) fn is_unknown(value: &Value) -> bool {
    matches!(value, Value::Opaque(it) if it.downcast_ref::<Unknown>().is_some())
}

pub(super) fn as_optional(value: &Value) -> Option<&OptionalValue> {
    match value {
        Value::Opaque(it) => it.downcast_ref(),
        _ => None,
    }
}

pub(super) fn convert(term: &Term, branch: Option<&Branch>, depth: usize) -> Value {
    let each = branch.and_then(|it| it.each.as_deref());
    let known = match (
        term.unmarked(),
        branch.and_then(|it| it.cel_type.as_deref()),
    ) {
        _ if depth > MOST_DEPTH => None,
        (Term::Bool(value), None) => Some(Value::Bool(*value)),
        (Term::Number(number), None) => number.as_i64().map(Value::Int),
        (Term::Number(number), Some("double")) => Some(Value::Float(number.to_f64())),
        (Term::String(text), None) => Some(text.as_str().into()),
        (Term::String(text), Some("bytes")) => BASE64_STANDARD.decode(text).ok().map(Value::from),
        (Term::String(text), Some("duration")) => duration(text),
        (Term::String(text), Some("timestamp")) => functions::timestamp(text.clone().into()).ok(),
        (Term::List(items), None) => {
            let items = items.iter().map(|item| convert(item, each, depth + 1));
            Some(Value::List(Arc::new(items.collect())))
        }
        (Term::Object(entries), None) => {
            let mut map = HashMap::new();
            for (key, value) in entries {
                let inner = branch.and_then(|it| it.fields.get(&**key)).or(each);
                // A null counts as unset. Whether it then gets its default depends on `nullable`.
                if *value.unmarked() != Term::Null || inner.is_some_and(|it| it.default.is_some()) {
                    map.insert(key.to_string(), convert(value, inner, depth + 1));
                }
            }
            for (name, field) in branch.into_iter().flat_map(|it| &it.fields) {
                if let (Some(default), false) = (&field.default, map.contains_key(name)) {
                    map.insert(name.clone(), convert(default, Some(field), depth + 1));
                }
            }
            Some(map.into())
        }
        _ => None,
    };
    known.unwrap_or_else(|| Value::Opaque(Arc::new(Unknown)))
}

/// Only for whole numbers of Go's units. The library rounds fractions otherwise than Go, and it
/// stops at the first unit that it does not know.
pub(super) fn duration(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mut units = unsigned.split(|c: char| c.is_ascii_digit());
    let mut counts = unsigned.split(|c: char| !c.is_ascii_digit());
    let is_plain = units.all(|unit| matches!(unit, "" | "ns" | "us" | "ms" | "s" | "m" | "h"))
        && counts.all(|count| count.len() <= 6)
        && text.len() <= 40
        && (unsigned == "0" || text.ends_with(['s', 'm', 'h']));
    is_plain.then(|| functions::duration(text.to_owned().into()).ok())?
}
