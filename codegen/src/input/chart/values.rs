//! A chart's YAML as Helm reads it, and the comments that describe its values.

use std::collections::HashMap;

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Options};

use crate::error::Result;
use crate::input::locate::yaml::{Node, find};
use crate::input::{SourceFile, yaml};

/// Helm follows YAML 1.1, where `yes` is a boolean, and lets a key be repeated.
fn options(text: &str) -> Options {
    let mut options = yaml::options(text);
    options.strict_booleans = false;
    options.legacy_octal_numbers = true;
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    options
}

/// Every document that is not empty.
pub(crate) fn values_in(file: &SourceFile) -> Result<Vec<Value>> {
    let mut documents = yaml::documents_with(file, options(&file.text))?;
    // To Helm, `0644` is octal but `089` is decimal, and the library reads only one of the two.
    let mut without_octal = options(&file.text);
    without_octal.legacy_octal_numbers = false;
    let decimal = yaml::documents_with(file, without_octal).unwrap_or_default();
    (documents.iter_mut().zip(&decimal)).for_each(|(value, it)| take_numbers(value, it));
    documents.retain(|document| !document.is_null());
    Ok(documents)
}

/// Replaces each string in `value` that is a number in `other`.
fn take_numbers(value: &mut Value, other: &Value) {
    match value {
        Value::String(_) if other.is_number() => value.clone_from(other),
        Value::Array(items) => {
            (items.iter_mut().enumerate()).for_each(|(at, it)| take_numbers(it, &other[at]));
        }
        Value::Object(entries) => {
            (entries.iter_mut()).for_each(|(key, it)| take_numbers(it, &other[key]));
        }
        _ => {}
    }
}

/// What the comments of a `values.yaml` say about each key.
pub(crate) struct Comments<'a> {
    lines: Vec<&'a str>,
    first_document: Vec<Node>,
    /// From `## @param image.tag The tag`, which may stand anywhere above its key.
    by_path: HashMap<&'a str, &'a str>,
}

impl<'a> Comments<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut first_document: Vec<Node> =
            serde_saphyr::from_multiple_with_options(text, options(text)).unwrap_or_default();
        first_document.truncate(1);
        let parameter = |line: &'a str| {
            let rest = comment(line)?.strip_prefix("@param ")?;
            let (path, text) = rest.trim_start().split_once(' ')?;
            let modified = text.trim_start().strip_prefix('[');
            let plain = modified.and_then(|it| it.split_once("] "));
            Some((path, plain.map_or(text, |(_, text)| text).trim()))
        };
        Self {
            lines: text.lines().collect(),
            first_document,
            by_path: text.lines().filter_map(parameter).collect(),
        }
    }

    /// The description of the value that `keys` lead to; empty if it has none.
    pub fn about(&self, keys: &[String]) -> String {
        if let Some(text) = self.by_path.get(&*keys.join(".")) {
            return (*text).to_owned();
        }
        let Some((index, column, rest)) = self.line_of(keys) else {
            return String::new();
        };
        let above = self.above(index, column);
        match beside(rest) {
            Some(text) if above.is_empty() => text.to_owned(),
            _ => above,
        }
    }

    /// The index of the key's line, its indentation, and the text from the key on. A key that comes
    /// from an alias has none.
    fn line_of(&self, keys: &[String]) -> Option<(usize, usize, &'a str)> {
        let (line, column) = find(&self.first_document, keys)?;
        let (index, column) = (line.checked_sub(1)?, column.checked_sub(1)?);
        let (before, rest) = self.lines.get(index)?.split_at_checked(column)?;
        let is_own = before.chars().all(|c| c == ' ' || c == '-')
            && (rest.trim_start_matches(['"', '\''])).starts_with(keys.last()?.as_str());
        is_own.then_some((index, column, rest))
    }

    /// A comment that is indented otherwise is an example for the key before, or part of its text.
    fn above(&self, index: usize, column: usize) -> String {
        let is_aligned = |line: &&&str| line.len() - line.trim_start().len() == column;
        let aligned = self.lines[..index].iter().rev().take_while(is_aligned);
        let mut block: Vec<&str> = aligned.map_while(|line| comment(line)).collect();
        block.reverse();
        // helm-docs starts a description with `--`.
        let is_start = |line: &&str| *line == "--" || line.starts_with("-- ");
        if let Some(start) = block.iter().rposition(is_start) {
            block.drain(..start);
            block[0] = block[0][2..].trim_start();
        }
        let mut is_in_schema = false;
        block.retain(|line| {
            is_in_schema ^= line.trim() == "@schema";
            !is_in_schema && !is_directive(line)
        });
        block.join("\n").trim().to_owned()
    }
}

/// The text of a line that is only a comment.
fn comment(line: &str) -> Option<&str> {
    let text = line.trim().strip_prefix('#')?.trim_start_matches('#');
    Some(text.strip_prefix(' ').unwrap_or(text))
}

/// It is for a tool that makes a schema or a README from the file.
fn is_directive(text: &str) -> bool {
    let starts = ["@", "+docs:", "yaml-language-server:", "renovate:"];
    starts.iter().any(|start| text.starts_with(start))
}

/// The comment after `key: value`.
fn beside(line: &str) -> Option<&str> {
    let value = line.split_once(':')?.1;
    let after_quotes = match value.trim_start().split_at_checked(1) {
        Some((quote @ ("\"" | "'"), rest)) => rest.split_once(quote)?.1,
        _ => value,
    };
    let text = after_quotes.split_once(" # ")?.1.trim();
    Some(text.trim_start_matches("-- ")).filter(|text| !is_directive(text))
}

#[cfg(test)]
mod tests {
    use super::Comments;

    #[test]
    fn each_style_of_comment_reaches_its_key() {
        let text = "\
# About the file.

# Two
# lines.
plain: 1
notes: |
  # text
bare: {}
  # an: example
quoted: \"a # b\" # Beside.
# old: 1
# @schema
# type: string
# @schema
# -- From helm-docs.
# @default -- none
tag: x # @schema type:string
## @param image.name [string] The name.
## @param image.pull How to pull.
image:
  name: a
  pull: b
";
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let comments = Comments::of(&text);
            for (path, expected) in [
                ("plain", "Two\nlines."),
                ("bare", ""),
                ("quoted", "Beside."),
                ("tag", "From helm-docs."),
                ("image", ""),
                ("image.name", "The name."),
                ("image.pull", "How to pull."),
                ("plain.missing", ""),
            ] {
                let keys: Vec<String> = path.split('.').map(str::to_owned).collect();
                assert_eq!(comments.about(&keys), expected, "{path}");
            }
        }
    }
}
