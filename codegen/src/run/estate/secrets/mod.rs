//! The texts that must not be shown, and their removal from whatever is.

mod gather;
mod rust;
mod spellings;
mod stack;

use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::Value;

pub(super) use gather::gather;
pub(super) use rust::{mask_quoted_rust, mask_strings};

pub(crate) const HIDDEN: &str = "(sensitive)";

/// A shorter secret is hidden only where it stands as a whole value. Anywhere else it is far more
/// likely a piece of another word, and hiding that would give it away.
const SHORT: usize = 4;
/// A piece of a secret, such as a line or a field of it, counts as one from this length on.
const PIECE: usize = 8;

#[derive(Default)]
pub(super) struct Secrets {
    plain: BTreeSet<String>,
    spellings: BTreeSet<String>,
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        let is_telling = !matches!(secret.trim(), "" | "true" | "false" | "null");
        if !is_telling || !self.plain.insert(secret.to_owned()) {
            return;
        }
        self.spellings.extend(spellings::of(secret));
        // Plans lay out a text of several lines, and JSON, in their own way.
        for line in secret.split(char::is_control) {
            self.add_piece(line.trim());
        }
        if let Ok(data @ (Value::Object(_) | Value::Array(_))) = secret.parse() {
            self.add_value(&data);
        }
    }

    fn add_piece(&mut self, piece: &str) {
        if piece.len() >= PIECE {
            self.add(piece);
        }
    }

    /// A string or a number, or else what is long enough among the strings inside it.
    pub fn add_value(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add(text),
            Value::Number(number) => self.add(&number.to_string()),
            _ => texts(value).into_iter().for_each(|it| self.add_piece(it)),
        }
    }

    /// What a plan or a state marks in a resource of type `ty`.
    pub fn add_resource(&mut self, ty: &str, value: &Value, mask: &Value) {
        match ty {
            // Its `object` is marked as a whole for any one secret, which `manifest` marks exactly.
            "kubernetes_manifest" => self.add_masked(&value["manifest"], &mask["manifest"]),
            _ => self.add_masked(value, mask),
        }
    }

    /// The parts of `value` at which `mask` is `true`, which is how plans and states mark them.
    pub fn add_masked(&mut self, value: &Value, mask: &Value) {
        match mask {
            Value::Bool(true) => self.add_value(value),
            Value::Array(masks) => {
                (masks.iter().enumerate()).for_each(|(at, it)| self.add_masked(&value[at], it));
            }
            Value::Object(masks) => {
                (masks.iter()).for_each(|(key, it)| self.add_masked(&value[key], it));
            }
            _ => {}
        }
    }

    pub fn hide(&self, text: &str) -> String {
        let mut found: Vec<Range<usize>> = Vec::new();
        for spelling in &self.spellings {
            if spelling.trim().len() < SHORT {
                let all = (text.match_indices(spelling)).map(|(at, it)| at..at + it.len());
                found.extend(all.filter(|range| is_whole_value(text, range)));
            } else {
                found.extend(occurrences(text, spelling));
            }
        }
        found.sort_by_key(|range| range.start);
        let (mut shown, mut end) = (String::new(), None);
        for range in found {
            if end.is_none_or(|end| end < range.start) {
                shown = shown + &text[end.unwrap_or(0)..range.start] + HIDDEN;
            }
            end = end.max(Some(range.end));
        }
        shown + &text[end.unwrap_or(0)..]
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(entries) => entries.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Also where a tool has broken the line between two words, and put a margin on the next.
fn occurrences<'a>(text: &'a str, secret: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let first = secret.split_whitespace().next().unwrap_or(secret);
    text.match_indices(first).filter_map(move |(start, _)| {
        let mut rest = &text[start + first.len()..];
        for word in secret.split_whitespace().skip(1) {
            while !rest.starts_with(word) {
                rest = rest.strip_prefix(|c: char| c.is_whitespace() || "+-|│\\".contains(c))?;
            }
            rest = &rest[word.len()..];
        }
        Some(start..text.len() - rest.len())
    })
}

fn is_whole_value(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_quoted = |quote: char| before.ends_with(quote) && after.starts_with([quote, '\\']);
    let is_assigned = before.trim_end_matches(' ').ends_with(['=', ':'])
        && (after.is_empty() || after.starts_with(['\n', ']']));
    ['"', '\'', '`'].into_iter().any(is_quoted) || is_assigned
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;

    fn hidden(secret: &str, text: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        secrets.hide(text)
    }

    #[test]
    fn each_spelling_is_hidden() {
        let secret = "p\"a<s${s}'é\\w/rd";
        for spelling in [
            secret,
            r#"p\"a<s${s}'é\\w/rd"#,
            r#"p\"a<s$${s}'é\\w/rd"#,
            r#"p\"a\u003cs${s}'é\\w/rd"#,
            r#"p\\\"a<s${s}'é\\\\w/rd"#,
            r#"p"a<s${s}''é\w/rd"#,
            "p%22a%3Cs%24%7Bs%7D%27%C3%A9%5Cw%2Frd",
            &BASE64_STANDARD.encode(secret),
        ] {
            assert_eq!(hidden(secret, &format!("[{spelling}]")), "[(sensitive)]");
        }
    }

    #[test]
    fn a_secret_is_hidden_wherever_it_starts_in_base64() {
        for before in ["user:", "admin:", "deploy:"] {
            let text = BASE64_STANDARD.encode(format!("{before}correct-horse@host"));
            let shown = hidden("correct-horse", &text);
            assert!(
                shown.replace(HIDDEN, "").len() <= text.len() - 16,
                "{shown}"
            );
        }
    }

    #[test]
    fn lines_fields_and_wrapped_words_are_hidden() {
        let lines = hidden(
            "first line\nsecond line\n",
            "+ first line\n  other\n- second line",
        );
        assert_eq!(lines, "+ (sensitive)\n  other\n- (sensitive)");
        let json = hidden(r#"{"key":"0123456789"}"#, "key = \"0123456789\"");
        assert_eq!(json, "key = \"(sensitive)\"");
        assert_eq!(hidden("open sesame", "open\n+   sesame!"), "(sensitive)!");
    }

    #[test]
    fn a_short_secret_is_hidden_only_as_a_value() {
        let shown = hidden("1", "1 to add, v1, \"1\", pin: 1\n");
        assert_eq!(shown, "1 to add, v1, \"(sensitive)\", pin: (sensitive)\n");
    }
}
