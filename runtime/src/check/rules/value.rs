//! Rules about one value.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::mem;

use super::parse::{Bound, Branch, Rule, Test};
use super::{Failure, format};
use crate::check::nearest;
use crate::tree::{Number, Term};

/// A longer list of allowed values is left to the field's documentation.
const MOST_LISTED: usize = 12;

/// Why a literal does not pass. Nothing that follows from a secret goes into the message.
pub(super) fn judge(rule: &Rule, value: &Term, is_secret: bool) -> Option<Failure> {
    if rule.except.contains(value) {
        return None;
    }
    let demand = match (&rule.test, value) {
        (Test::OneOf(allowed), _) => one_of(allowed, value, rule.ignores_case, is_secret)?,
        (Test::NoneOf(refused), _)
            if refused.iter().any(|it| same(it, value, rule.ignores_case)) =>
        {
            "is not allowed".to_owned()
        }
        (Test::Number(bound, limit), Term::Number(number))
            if !bound.allows(compare(number, limit)?) =>
        {
            format!("must be {} {limit}", bound.words())
        }
        (Test::MultipleOf(step), Term::Number(number)) if step.as_i64() == Some(1) => {
            let has_fraction = number.as_i64().is_none() && number.to_f64().fract().abs() > 0.0;
            has_fraction.then(|| "must be a whole number".to_owned())?
        }
        (Test::MultipleOf(step), Term::Number(number)) => {
            let remainder = number.as_i64()?.checked_rem(step.as_i64()?)?;
            (remainder != 0).then(|| format!("must be a multiple of {step}"))?
        }
        (Test::Length(bound, limit), Term::String(text)) if rule.counts_bytes => {
            count(*bound, *limit, text.len(), "byte")?
        }
        (Test::Length(bound, limit), Term::String(text)) => {
            count(*bound, *limit, text.chars().count(), "character")?
        }
        (Test::Items(bound, limit), Term::List(items)) => {
            count(*bound, *limit, items.len(), "item")?
        }
        // A key whose value is null, or may turn out to be, can be dropped before it is counted.
        (Test::Items(bound @ Bound::AtMost, limit), Term::Object(entries)) => {
            let is_set = |value: &Term| !matches!(value.unmarked(), Term::Null | Term::Op(_));
            let set = entries.iter().filter(|(_, value)| is_set(value));
            count(*bound, *limit, set.count(), "key")?
        }
        (Test::Items(bound, limit), Term::Object(entries)) => {
            count(*bound, *limit, entries.len(), "key")?
        }
        (Test::Pattern(pattern) | Test::NotPattern(pattern), Term::String(text)) => {
            let must_match = matches!(rule.test, Test::Pattern(_));
            match pattern.is_match(text) {
                Err(failure) => return Some(failure),
                Ok(is_match) if is_match? == must_match => return None,
                Ok(_) if must_match => format!("must match `{}`", pattern.source),
                Ok(_) => format!("must not match `{}`", pattern.source),
            }
        }
        (Test::Format(name), Term::String(text)) => {
            format!("must be {}", format::refusal(name, text)?)
        }
        _ => return None,
    };
    let shown = match (literal(value).filter(|_| !is_secret), rule.is_about_keys) {
        (Some(key), true) => format!("the key {key}"),
        (Some(value), false) => value,
        (None, _) => "this".to_owned(),
    };
    Some(Failure::Broken(match &rule.message {
        Some(message) => format!("{shown} {demand}: {message}"),
        None => format!("{shown} {demand}"),
    }))
}

/// A scalar as a message quotes it, unless that would take more than a line.
fn literal(value: &Term) -> Option<String> {
    match value {
        Term::String(text) if text.is_empty() => Some("an empty string".to_owned()),
        Term::String(text) if text.len() <= 80 && !text.contains(char::is_control) => {
            Some(format!("`{text}`"))
        }
        Term::Number(number) => Some(number.to_string()),
        Term::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

fn same(listed: &Term, value: &Term, ignores_case: bool) -> bool {
    match (listed, value) {
        (Term::String(listed), Term::String(value)) if ignores_case => {
            listed.to_lowercase() == value.to_lowercase()
        }
        _ => listed == value,
    }
}

fn one_of(allowed: &[Term], value: &Term, ignores_case: bool, is_secret: bool) -> Option<String> {
    // Tools convert between types, so a list of strings says nothing about a number.
    let is_comparable = |it: &Term| mem::discriminant(it) == mem::discriminant(value);
    if matches!(value, Term::List(_) | Term::Object(_))
        || !allowed.iter().any(is_comparable)
        || allowed.iter().any(|it| same(it, value, ignores_case))
    {
        return None;
    }
    let listed: Vec<String> = allowed.iter().filter_map(literal).collect();
    let mut demand = match listed.len() {
        1 => format!("must be {}", listed[0]),
        2..=MOST_LISTED => format!("must be one of {}", listed.join(", ")),
        _ => format!("must be one of the {} allowed values", allowed.len()),
    };
    let words = allowed
        .iter()
        .filter_map(Term::as_str)
        .filter(|it| !it.is_empty());
    let text = value.as_str().filter(|_| !is_secret && listed.len() > 1);
    if let Some(word) = text.and_then(|text| nearest(text, words)) {
        demand += &format!("; the nearest is `{word}`");
    }
    Some(demand)
}

/// `None` for two that differ by less than a float can tell.
fn compare(number: &Number, limit: &Number) -> Option<Ordering> {
    match (number.as_i64(), limit.as_i64()) {
        (Some(number), Some(limit)) => Some(number.cmp(&limit)),
        _ if number == limit => Some(Ordering::Equal),
        _ => number
            .to_f64()
            .partial_cmp(&limit.to_f64())
            .filter(|it| it.is_ne()),
    }
}

impl Bound {
    /// `order` is that of the value against the limit.
    fn allows(self, order: Ordering) -> bool {
        match self {
            Self::AtLeast => order.is_ge(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::Below => order.is_lt(),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
            Self::Above => "more than",
            Self::Below => "less than",
        }
    }
}

fn count(bound: Bound, limit: u64, count: usize, unit: &str) -> Option<String> {
    let plural = if limit == 1 { "" } else { "s" };
    (!bound.allows((count as u64).cmp(&limit))).then(|| {
        format!(
            "must have {} {limit} {unit}{plural}, but has {count}",
            bound.words()
        )
    })
}

/// An item that has an expression, or lacks one of the keys, is unlike every other. `each` has the
/// defaults of the keys.
pub(super) fn repeated_item(
    items: &[Term],
    keys: &[String],
    each: Option<&Branch>,
) -> Option<String> {
    let default = |item: &Term, key: &str| match item.unmarked() {
        Term::Object(_) => each?.fields.get(key)?.default.as_ref(),
        _ => None,
    };
    let identity = |item: &Term| {
        let parts = match keys {
            [] => vec![item],
            _ => keys
                .iter()
                .map(|key| item.get(key).or_else(|| default(item, key)))
                .collect::<Option<_>>()?,
        };
        Some(serde_json::to_value(parts).ok()?.to_string())
    };
    let mut seen = HashSet::new();
    let index =
        (items.iter()).position(|item| identity(item).is_some_and(|it| !seen.insert(it)))?;
    Some(match keys {
        [] => format!("this must have no item twice, but item {index} repeats an earlier one"),
        _ => format!(
            "this must have no two items with the same `{}`, but item {index} repeats an earlier one",
            keys.join("` and `")
        ),
    })
}
