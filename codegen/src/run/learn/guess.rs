//! From what a field's validators have said to the rules that it may have.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::evidence::Evidence;
use super::hypothesis::Hypothesis;
use super::outline::{Element, Node};
use super::trial::Aspect;
use super::{guess_number, guess_text, message};
use crate::model::Test;

/// Of a list in quotes, which can be read in only one way, so many values are tried.
const LISTED_TRIED: usize = 3;

/// Every value of any other list is tried, and so it may have only so many.
const MOST_UNQUOTED: usize = 30;

/// Hypotheses from the strictest to the loosest. Only the first that holds is kept.
pub(super) type Alternatives = Vec<Hypothesis>;

pub(super) fn hypotheses(
    node: &Node<'_>,
    aspect: Aspect,
    evidence: &Evidence,
) -> Vec<Alternatives> {
    let messages: BTreeSet<String> = (evidence.refusals())
        // What is said of a decimal in an integer's place has no limit in it.
        .filter(|(value, _)| !value.is_f64())
        .flat_map(|(value, errors)| errors.iter().map(|it| message::without_value(it, value)))
        .collect();
    if aspect == Aspect::Count {
        return guess_number::counts(&messages);
    }
    let is_number = aspect == Aspect::Value && node.element == Element::Number;
    let typed = |text: &String| match is_number {
        true => text.parse().ok().map(guess_number::number),
        false => Some(json!(text)),
    };
    let (mut all, mut listed, mut others) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut lists = Vec::new();
    for text in messages {
        let list = message::allowed(&text).and_then(|list| {
            let values: Vec<Value> = list.values.iter().map(typed).collect::<Option<_>>()?;
            let is_exact = list.is_quoted || is_number;
            (is_exact || values.len() <= MOST_UNQUOTED).then_some((values, is_exact))
        });
        if let Some(values) = message::forbidden(&text) {
            all.push(vec![none_of(values.iter().filter_map(typed).collect())]);
        }
        if !list.as_ref().is_some_and(|(_, is_exact)| *is_exact) {
            others.insert(text);
        }
        if let Some(list) = list.filter(|it| !lists.contains(it)) {
            listed.extend(list.0.iter().filter(|_| list.1).cloned());
            lists.push(list);
        }
    }
    let described = message::literal_words(node.description);
    let mut open_ended = match is_number {
        true => guess_number::ranges(&others, node.description),
        false if others.is_empty() => Vec::new(),
        false => guess_text::hypotheses(&others, &described, evidence),
    };
    // A list beside another validator may be an alternative to it.
    listed.truncate(MOST_UNQUOTED);
    for hypothesis in open_ended.iter_mut().flatten() {
        let recased = listed.iter().flat_map(recased);
        let tried = listed.iter().cloned().chain(recased);
        let refused: Vec<Value> = tried.filter(|it| hypothesis.refuses(it)).collect();
        hypothesis.probes.extend(refused);
        hypothesis.exceptions.extend(listed.iter().cloned());
    }
    for (values, is_exact) in lists {
        let guess = |ignore_case| one_of(&values, is_exact, ignore_case, &described);
        all.push(vec![guess(false), guess(true)]);
    }
    all.extend(open_ended);
    all
}

fn recased(value: &Value) -> Vec<Value> {
    let text = value.as_str().into_iter();
    text.flat_map(|it| [json!(it.to_lowercase()), json!(it.to_uppercase())])
        .collect()
}

fn one_of(listed: &[Value], is_exact: bool, ignore_case: bool, described: &[String]) -> Hypothesis {
    let mut values: Vec<Value> = Vec::new();
    for value in listed.iter().filter(|it| **it != "") {
        if !values.contains(value) {
            values.push(value.clone());
        }
    }
    // Some providers list their values in another order each time.
    values.sort_by(|a, b| {
        let by_number = a
            .as_f64()
            .unwrap_or(0.0)
            .total_cmp(&b.as_f64().unwrap_or(0.0));
        by_number.then(a.as_str().cmp(&b.as_str()))
    });
    let fold = move |value: &Value| match value.as_str().filter(|_| ignore_case) {
        Some(text) => json!(text.to_lowercase()),
        None => value.clone(),
    };
    let folded: Vec<Value> = values.iter().map(fold).collect();
    let refuses = move |value: &Value| !folded.contains(&fold(value));
    let mut hypothesis = Hypothesis::new(Test::OneOf(values.clone()), refuses);
    hypothesis.rule.ignore_case = ignore_case;
    hypothesis.exceptions = vec![json!(""), json!(0)];

    let tried = if is_exact { LISTED_TRIED } else { usize::MAX };
    for value in values.iter().take(tried) {
        hypothesis = hypothesis.accepting([value.clone()]);
    }
    let numbers = values.iter().filter_map(Value::as_f64);
    let beside = (numbers.take(LISTED_TRIED)).flat_map(|it| [it - 1.0, it + 1.0, 0.0, -1.0]);
    hypothesis = hypothesis.trying(beside.map(guess_number::number));
    let words: Vec<&str> = values.iter().filter_map(Value::as_str).collect();
    let Some(first) = words.first() else {
        return hypothesis;
    };
    let recased = values
        .iter()
        .flat_map(recased)
        .find(|it| !values.contains(it));
    let unlisted = described.iter().filter(|it| !words.contains(&it.as_str()));
    hypothesis = (hypothesis.trying(recased))
        .trying([String::new(), format!("{first}x")])
        .trying(unlisted.take(2).cloned());
    if !is_exact {
        let joined = (2..=4).flat_map(|count| words.windows(count).map(|it| it.join(" ")));
        hypothesis = (hypothesis.trying(joined))
            .trying(super::samples::around(first))
            .trying(super::samples::SPECIAL_WORDS)
            .trying(described.iter().take(MOST_UNQUOTED).cloned());
    }
    hypothesis
}

fn none_of(values: Vec<Value>) -> Hypothesis {
    let refused = values.clone();
    Hypothesis::new(Test::NoneOf(values.clone()), move |it| refused.contains(it)).trying(values)
}
