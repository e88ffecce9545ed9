//! Fields as a provider's messages name them: `spec.0.port.0.name`, or `spec[0].port`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::outline::{Element, NodeId, Outline, ROOT};

/// The field that an error is certainly about, given the field of the line that it is reported on.
pub(super) fn subject(outline: &Outline<'_>, line: NodeId, text: &str) -> Option<NodeId> {
    let node = &outline.nodes[line];
    let is_top = line != ROOT && node.parent == ROOT;
    if is_top && node.element != Element::Struct {
        return Some(line);
    }
    // A single word may be plain English, so it counts only where the line agrees.
    let text = without_indexes(text);
    let mut named = words(&text).filter_map(|word| innermost(outline, word));
    let nested = named.clone().find(|&it| outline.nodes[it].parent != ROOT);
    nested.or_else(|| named.find(|&it| is_top && it == line))
}

/// The message with `FIELD` for each mention of this field, so that it is the same wherever the
/// field is.
pub(super) fn anonymous(outline: &Outline<'_>, node: NodeId, text: &str) -> String {
    let is_path = |it: char| is_in_word(it) || matches!(it, '[' | ']');
    let mut out = String::new();
    for piece in text.split_inclusive(|it| !is_path(it)) {
        let word = piece.trim_end_matches(|it| !is_path(it));
        let is_field = (word.contains(['.', '_']) || word == outline.nodes[node].key)
            && innermost(outline, &without_indexes(word)) == Some(node);
        out.extend([if is_field { "FIELD" } else { word }, &piece[word.len()..]]);
    }
    out
}

/// The names in a path, with the framework's `<` for a step back resolved.
pub(super) fn key(path: &str) -> String {
    let path = without_indexes(path);
    let mut names = Vec::new();
    for step in path.split('.') {
        match step {
            "<" => drop(names.pop()),
            _ if step.bytes().all(|it| it.is_ascii_digit()) => {}
            _ => names.push(step),
        }
    }
    names.join(".")
}

/// The field that the longest start of a path leads to. The rest may be a map's key.
pub(super) fn innermost(outline: &Outline<'_>, path: &str) -> Option<NodeId> {
    outline.find(path.split('.').next()?)?;
    let key = key(path);
    let mut starts = std::iter::successors(Some(&*key), |it| Some(it.rsplit_once('.')?.0));
    starts.find_map(|start| outline.find(start))
}

fn without_indexes(text: &str) -> Cow<'_, str> {
    static INDEX: LazyLock<Regex> =
        LazyLock::new(|| super::regex(r#"\[(\d+|\*|"k\d+"|Value\(\{.*?\}\))\]"#));
    match text.contains('[') {
        true => INDEX.replace_all(text, ""),
        false => text.into(),
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|it| !is_in_word(it)).filter(|it| !it.is_empty())
}
