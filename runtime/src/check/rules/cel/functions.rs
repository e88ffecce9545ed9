//! The functions that a rewritten expression calls. Each gives the server's answer, or fails.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use kube_cel::KubeCelExt;
use kube_cel::cel::objects::{Key, OptionalValue};
use kube_cel::cel::{Context, ExecutionError, Value};

use super::data::{self, as_optional, is_unknown};
use crate::check::rules::format;
use crate::check::rules::pattern::Pattern;

/// The library's functions that agree with the server's, given values that are known and ASCII.
pub(super) const LIBRARY: &[&str] = &[
    "charAt",
    "cidr",
    "compareTo",
    "containsCIDR",
    "containsIP",
    "double",
    "family",
    "format.dns1035Label",
    "format.dns1123Label",
    "format.dns1123Subdomain",
    "format.labelValue",
    "format.qualifiedName",
    "indexOf",
    "int",
    "ip",
    "isCIDR",
    "isGreaterThan",
    "isIP",
    "isLessThan",
    "isLoopback",
    "isSorted",
    "isUnspecified",
    "join",
    "lastIndexOf",
    "lowerAscii",
    "masked",
    "max",
    "min",
    "optional.none",
    "optional.of",
    "prefixLength",
    "quantity",
    "replace",
    "sets.contains",
    "sets.equivalent",
    "sets.intersects",
    "split",
    "substring",
    "sum",
    "timestamp",
    "trim",
    "upperAscii",
    "validate",
];

/// The functions that are defined here instead, each under its name with an `@` in front.
pub(super) const OWN: &[&str] = &[
    "contains",
    "duration",
    "dyn",
    "endsWith",
    "hasValue",
    "isURL",
    "matches",
    "orValue",
    "size",
    "startsWith",
    "string",
    "type",
    "value",
];

/// The work that one evaluation may do, in values and bytes. The server's own limit is lower.
const BUDGET: usize = 5_000_000;
/// What one turn of a loop counts as.
const STEP: usize = 50;

thread_local! {
    static LEFT: Cell<usize> = const { Cell::new(0) };
    static PATTERNS: RefCell<HashMap<Text, Pattern>> = RefCell::default();
}

type Answer<T = Value> = Result<T, ExecutionError>;
type Text = Arc<String>;

const UNSURE: ExecutionError = ExecutionError::NoSuchOverload;

pub(super) fn renew_budget() {
    LEFT.set(BUDGET);
}

pub(super) fn context() -> Context<'static> {
    let mut context = Context::default().with_all();
    context.add_function("@step", |go_on: bool| spend(STEP).map(|()| go_on));
    context.add_function("@known", |it: Value| {
        (!is_unknown(&it)).then_some(true).ok_or(UNSURE)
    });
    context.add_function("@whole", |it: Value| inspect(&it, false).map(|()| it));
    context.add_function("@ascii", |it: Value| inspect(&it, true).map(|()| it));
    context.add_function("@plain_cidr", plain_cidr);
    context.add_function("@plain_quantity", plain_quantity);
    context.add_function("@addend", addend);
    context.add_function("@equal", |a: Value, b: Value| equal(&a, &b));
    context.add_function("@among", among);
    context.add_function("@optional", optional);
    context.add_function("@type_named", type_named);

    context.add_function("@contains", |a: Text, b: Text| a.contains(&**b));
    context.add_function("@duration", |it: Text| data::duration(&it).ok_or(UNSURE));
    context.add_function("@dyn", |it: Value| Answer::Ok(it));
    context.add_function("@endsWith", |a: Text, b: Text| a.ends_with(&**b));
    context.add_function("@hasValue", |it: Value| content(&it).map(|it| it.is_some()));
    context.add_function("@isURL", is_url);
    context.add_function("@matches", matches);
    context.add_function("@orValue", |it: Value, other: Value| {
        content(&it).map(|it| it.unwrap_or(other))
    });
    context.add_function("@size", size);
    context.add_function("@startsWith", |a: Text, b: Text| a.starts_with(&**b));
    context.add_function("@string", string);
    context.add_function("@type", type_of);
    context.add_function("@value", |it: Value| content(&it)?.ok_or(UNSURE));
    context
}

fn spend(work: usize) -> Answer<()> {
    let left = LEFT.get().checked_sub(work);
    LEFT.set(left.unwrap_or(0));
    left.map(drop).ok_or(UNSURE)
}

/// Fails unless all of the value is known. The library counts some places in a text by bytes.
fn inspect(value: &Value, needs_ascii: bool) -> Answer<()> {
    spend(1)?;
    let inner = |it| inspect(it, needs_ascii);
    match value {
        // To Go a vertical tab is white space.
        Value::String(text) if needs_ascii && (!text.is_ascii() || text.contains('\u{b}')) => {
            Err(UNSURE)
        }
        Value::String(text) => spend(text.len()),
        Value::List(items) => items.iter().try_for_each(inner),
        Value::Map(map) => map.map.values().try_for_each(inner),
        _ if is_unknown(value) => Err(UNSURE),
        _ => (as_optional(value).and_then(OptionalValue::value)).map_or(Ok(()), inner),
    }
}

/// The library takes `/08` and `/+8` for `/8`, and Go does not.
fn plain_cidr(value: Value) -> Answer {
    let is_padded = |(_, bits): (_, &str)| bits != "0" && bits.starts_with(['0', '+']);
    match &value {
        Value::String(text) if text.split_once('/').is_some_and(is_padded) => Err(UNSURE),
        _ => inspect(&value, true).map(|()| value),
    }
}

/// Only what is neither fine nor huge, since the server rounds the one and caps the other.
fn plain_quantity(text: Text) -> Answer<Text> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let most_digits = match &text[number.len()..] {
        "" | "m" => 15,
        "k" | "M" | "G" | "T" | "Ki" | "Mi" | "Gi" | "Ti" => 6,
        _ => 0,
    };
    let is_plain = (1..=most_digits).contains(&whole.len())
        && fraction.len() <= 3
        && (whole.bytes().chain(fraction.bytes())).all(|byte| byte.is_ascii_digit());
    is_plain.then_some(text).ok_or(UNSURE)
}

/// The server joins two lists as sets or as maps if the schema says that they are such.
fn addend(value: Value) -> Answer {
    match value {
        Value::List(_) => Err(UNSURE),
        _ => inspect(&value, false).map(|()| value),
    }
}

fn equal(a: &Value, b: &Value) -> Answer<bool> {
    spend(1)?;
    match (a, b) {
        _ if is_unknown(a) || is_unknown(b) => Err(UNSURE),
        (Value::List(a), Value::List(b)) if a.len() != b.len() => Ok(false),
        (Value::List(a), Value::List(b)) => {
            if all(a.iter().zip(b.iter()).map(|(a, b)| equal(a, b)))? {
                return Ok(true);
            }
            // Order does not count in a list that the schema calls a set or a map.
            let is_reordered = all(a.iter().map(|item| contains(b, item)))?;
            if is_reordered { Err(UNSURE) } else { Ok(false) }
        }
        (Value::Map(a), Value::Map(b)) => {
            let same = |(key, a): (&Key, &Value)| match b.map.get(key) {
                Some(b) => equal(a, b),
                None => Ok(false),
            };
            // A key whose value is not known may turn out to be unset.
            (a.map.values().chain(b.map.values())).try_for_each(|it| inspect(it, false))?;
            Ok(a.map.len() == b.map.len() && all(a.map.iter().map(same))?)
        }
        (Value::Opaque(_), _) | (_, Value::Opaque(_)) => match (content(a), content(b)) {
            (Ok(Some(a)), Ok(Some(b))) => equal(&a, &b),
            (Ok(a), Ok(b)) => Ok(a.is_none() && b.is_none()),
            _ => (a == b).then_some(true).ok_or(UNSURE),
        },
        _ => Ok(a == b),
    }
}

/// False if any is false, whether or not another fails.
fn all(answers: impl Iterator<Item = Answer<bool>>) -> Answer<bool> {
    let mut so_far = Ok(true);
    for answer in answers {
        match answer {
            Ok(true) => {}
            Ok(false) => return answer,
            Err(_) if LEFT.get() == 0 => return answer,
            Err(_) => so_far = answer,
        }
    }
    so_far
}

fn contains(items: &[Value], wanted: &Value) -> Answer<bool> {
    let differs = |item| equal(item, wanted).map(|same| !same);
    all(items.iter().map(differs)).map(|none| !none)
}

fn among(wanted: Value, collection: Value) -> Answer<bool> {
    match &collection {
        Value::List(items) => contains(items, &wanted),
        Value::Map(_) => Ok(content(&optional(collection, wanted)?)?.is_some()),
        _ => Err(UNSURE),
    }
}

fn content(optional: &Value) -> Answer<Option<Value>> {
    match as_optional(optional).ok_or(UNSURE)?.value() {
        Some(value) if is_unknown(value) => Err(UNSURE),
        value => Ok(value.cloned()),
    }
}

/// `holder.?key` and `holder[?key]`.
fn optional(holder: Value, key: Value) -> Answer {
    let holder = match as_optional(&holder) {
        Some(_) => content(&holder)?,
        None => Some(holder),
    };
    let found = match (&holder, key) {
        (None, _) => None,
        (Some(Value::Map(map)), Value::String(key)) => map.map.get(&Key::String(key)),
        (Some(Value::List(items)), Value::Int(index)) => {
            usize::try_from(index).ok().and_then(|it| items.get(it))
        }
        _ => return Err(UNSURE),
    };
    Ok(Value::Opaque(Arc::new(match found {
        Some(value) if is_unknown(value) => return Err(UNSURE),
        Some(value) => OptionalValue::of(value.clone()),
        None => OptionalValue::none(),
    })))
}

fn size(value: Value) -> Answer<i64> {
    let size = match &value {
        Value::String(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.len(),
        Value::Map(map) if !map.map.values().any(is_unknown) => map.map.len(),
        _ => return Err(UNSURE),
    };
    i64::try_from(size).map_err(|_| UNSURE)
}

fn matches(text: Text, pattern: Text) -> Answer<bool> {
    spend(text.len() + pattern.len())?;
    PATTERNS.with_borrow_mut(|patterns| {
        let pattern = (patterns.entry(pattern)).or_insert_with_key(|source| Pattern::new(source));
        pattern.is_match(&text).ok().flatten().ok_or(UNSURE)
    })
}

/// The library parses a URL as a browser does, which is not as Go does.
fn is_url(text: Text) -> Answer<bool> {
    (format::refusal("openapi-uri", &text).map(|_| false)).ok_or(UNSURE)
}

fn string(value: Value) -> Answer {
    match value {
        Value::String(_) => Ok(value),
        Value::Int(number) => Ok(number.to_string().into()),
        Value::Bool(flag) => Ok(flag.to_string().into()),
        _ => Err(UNSURE),
    }
}

/// The library has no types as values, and rules use them to tell an integer from a string.
fn type_of(value: Value) -> Answer {
    match value {
        Value::Int(_) => Ok("type int".into()),
        Value::String(_) => Ok("type string".into()),
        _ => Err(UNSURE),
    }
}

fn type_named(name: Text) -> Answer {
    match name.as_str() {
        "int" | "string" => Ok(format!("type {name}").into()),
        _ => Err(UNSURE),
    }
}
