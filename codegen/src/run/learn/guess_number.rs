//! The limits that a number, or the count of a list's items, may have.

use std::collections::BTreeSet;

use serde_json::{Number, Value, json};

use super::guess::Alternatives;
use super::hypothesis::Hypothesis;
use super::message;
use crate::model::Test;

/// Tells a limit on integers from one on decimals.
const HAIR: f64 = 1.0 / 1024.0 / 1024.0;

/// Some messages have the value in them, so each round would bring new numbers.
const MOST_NUMBERS: usize = 8;

/// A longer list is not tried.
const MOST_ITEMS: f64 = 1000.0;

/// An integer without its `.0`, so that equal numbers are equal values.
pub(super) fn number(value: f64) -> Value {
    match value.fract() == 0.0 {
        true => json!(value as i64),
        false => json!(value),
    }
}

/// The numbers in the messages, from the least.
pub(super) fn mentioned<'a>(messages: impl IntoIterator<Item = &'a String>) -> Vec<f64> {
    let mut numbers = Vec::new();
    for number in messages.into_iter().flat_map(|it| message::numbers(it)) {
        if !numbers.contains(&number) && numbers.len() < MOST_NUMBERS {
            numbers.push(number);
        }
    }
    numbers.sort_by(f64::total_cmp);
    numbers
}

pub(super) fn ranges(messages: &BTreeSet<String>, description: &str) -> Vec<Alternatives> {
    let limits = mentioned(messages);
    let described = message::numbers(description).into_iter().take(4);
    let landmarks: Vec<f64> = (limits.iter().copied().chain(described))
        .chain([0.0, -1.0, 1_987_654_321.0, -1_987_654_321.0])
        .collect();
    // `outward` is -1 for a lower limit, and 1 for an upper one.
    let bound = |limit: f64, outward: f64, is_allowed: bool| {
        let spelt: Number = number(limit).as_number()?.clone();
        let test = match (outward < 0.0, is_allowed) {
            (true, true) => Test::Min(spelt),
            (true, false) => Test::Above(spelt),
            (false, true) => Test::Max(spelt),
            (false, false) => Test::Below(spelt),
        };
        let refuses = move |value: &Value| {
            let beyond = value.as_f64().map(|it| (it - limit) * outward);
            beyond.is_some_and(|it| it > 0.0 || it == 0.0 && !is_allowed)
        };
        let inside = if is_allowed {
            limit
        } else {
            limit - outward * HAIR
        };
        let outside = [0.0, HAIR, 1.0].map(|step| limit + outward * step);
        let mut hypothesis = (Hypothesis::new(test, refuses).accepting([number(inside)]))
            .trying(outside.into_iter().chain(landmarks.clone()).map(number));
        hypothesis.exceptions = vec![json!(0), json!(-1)];
        Some(hypothesis)
    };
    let side = |outward: f64| {
        let mut limits = limits.clone();
        limits.sort_by(|a, b| (b * outward).total_cmp(&(a * outward)));
        // From the outermost, since a value that is a limit itself should be no exception.
        let forms = limits
            .into_iter()
            .flat_map(|limit| [(limit, true), (limit, false), (limit - outward, true)]);
        (forms.filter_map(|(limit, is_allowed)| bound(limit, outward, is_allowed))).collect()
    };
    vec![side(-1.0), side(1.0)]
}

pub(super) fn counts(messages: &BTreeSet<String>) -> Vec<Alternatives> {
    let stated = messages
        .iter()
        .map(|it| it.split(", but").next().unwrap_or(it).to_owned());
    let limits = mentioned(&stated.collect::<Vec<_>>());
    let limits = (limits.into_iter()).filter(|it| (1.0..=MOST_ITEMS).contains(it));
    let (mut least, mut most) = (Vec::new(), Vec::new());
    for limit in limits.map(|it| it as u64) {
        let is_over = move |it: &Value| it.as_u64().is_some_and(|it| it > limit);
        let is_under = move |it: &Value| it.as_u64().is_some_and(|it| it < limit);
        let over = Hypothesis::new(Test::MaxItems(limit), is_over);
        most.push(over.accepting([limit]).trying([limit + 1]));
        // An empty list of blocks is no blocks at all, which these validators do not see.
        if limit > 1 {
            let mut under = Hypothesis::new(Test::MinItems(limit), is_under);
            under.rule.except = vec![json!([])];
            least.push(under.accepting([limit]).trying([limit - 1, 1]));
        }
    }
    vec![least, most]
}
