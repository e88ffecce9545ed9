//! Labels, annotations and selectors.

use super::names::Rule;
use super::{Checker, join};
use crate::kubernetes::entry::{at, text_at};
use crate::tree::{Cause, Term};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const WORD: &str =
    "at most 63 letters, digits, `-`, `_` and `.` that start and end with a letter or a digit";

fn is_word(text: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn is_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((prefix, name)) => Rule::Subdomain(253).allows(prefix) && is_word(name),
        None => is_word(key),
    }
}

fn key_refusal(what: &str) -> String {
    format!(
        "this is not a valid {what} key; use {WORD}, with a prefix such as `example.com/` or none"
    )
}

impl Checker<'_> {
    pub(super) fn labels_and_annotations(&mut self, metadata: &[&str]) {
        self.labels(&join(metadata, &["labels"]));
        let annotations = join(metadata, &["annotations"]);
        let mut bytes = 0;
        for (key, value) in self.entries(&annotations) {
            let path = join(&annotations, &[key]);
            if !is_key(&key.to_lowercase()) {
                self.report_as(Cause::InvalidName, &path, key_refusal("annotation"));
            }
            bytes += key.len() + self.expect_text(&path, value).map_or(0, str::len);
        }
        if bytes > MAX_ANNOTATION_BYTES {
            let message =
                format!("these take {bytes} bytes, and the limit is {MAX_ANNOTATION_BYTES}");
            self.report_as(Cause::OverLimit, &annotations, message);
        }
    }

    pub(super) fn labels(&mut self, labels: &[&str]) {
        for (key, value) in self.entries(labels) {
            let path = join(labels, &[key]);
            if !is_key(key) {
                self.report_as(Cause::InvalidName, &path, key_refusal("label"));
            }
            if self
                .expect_text(&path, value)
                .is_some_and(|text| !text.is_empty() && !is_word(text))
            {
                self.report(
                    &path,
                    format!("this is not a valid label value; use {WORD}"),
                );
            }
        }
    }

    /// Reports each of the labels at `wanted` that the pods certainly lack.
    pub(super) fn match_labels(&mut self, wanted: &[&str], labels: &[&str]) {
        for (key, value) in self.entries(wanted) {
            let reason = match self.label(labels, key) {
                Label::Absent => "has no such label",
                Label::Text(text) if value.as_str().is_some_and(|value| value != text) => {
                    "gives this label another value"
                }
                _ => continue,
            };
            let message = format!("the selector does not match the pod template, which {reason}");
            self.report(&join(wanted, &[key]), message);
        }
    }

    pub(super) fn match_expressions(&mut self, expressions: &[&str], labels: &[&str]) {
        let Some(Term::List(items)) = at(self.object, expressions) else {
            return;
        };
        for item in items {
            let (Some(key), Some(operator)) =
                (text_at(item, &["key"]), text_at(item, &["operator"]))
            else {
                continue;
            };
            let values: Option<Vec<&str>> = match at(item, &["values"]) {
                Some(Term::List(values)) => values.iter().map(Term::as_str).collect(),
                _ => None,
            };
            let fails = match (operator, self.label(labels, key), values) {
                ("In" | "Exists", Label::Absent, _) | ("DoesNotExist", Label::Text(_), _) => true,
                ("In", Label::Text(text), Some(values)) => !values.contains(&text),
                ("NotIn", Label::Text(text), Some(values)) => values.contains(&text),
                _ => false,
            };
            if fails {
                let message = format!(
                    "the selector does not match the pod template, whose labels fail `{key} {operator}`"
                );
                self.report(expressions, message);
            }
        }
    }

    fn label(&self, labels: &[&str], key: &str) -> Label<'_> {
        match at(self.object, labels).and_then(|labels| labels.get(key)) {
            Some(value) => value.as_str().map_or(Label::Unknown, Label::Text),
            None if self.is_in_expression(labels) => Label::Unknown,
            None => Label::Absent,
        }
    }
}

enum Label<'a> {
    Absent,
    Text(&'a str),
    Unknown,
}
