//! Text to documents, with anchors and merge keys resolved.

use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, Tag};
use serde::de::IgnoredAny;

use super::node::{Content, Node, Position};
use super::scalar;
use crate::tree::Term;

/// The deepest CRDs in common use have about 30 levels.
const MAX_DEPTH: usize = 200;
/// What aliases may add to one text. The API server stores no object larger than 3 MiB.
const MAX_ALIAS_MIB: usize = 64;
pub(crate) const MAX_TEXT_MIB: usize = 256;
/// Values are limited apart from bytes, since one that takes two bytes of text takes far more
/// memory. A Deployment has about 100 values.
const MAX_MILLION_VALUES: usize = 5;

pub(crate) struct SyntaxError {
    pub position: Position,
    pub message: String,
}

fn error(position: Position, message: impl Into<String>) -> SyntaxError {
    SyntaxError {
        position,
        message: message.into(),
    }
}

fn too_deep(position: Position) -> SyntaxError {
    error(
        position,
        format!("this is nested deeper than the limit of {MAX_DEPTH} levels"),
    )
}

/// What it means if a mapping gives one key two values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeats {
    AreMistakes,
    /// As for Helm. Templates rely on it to let a user's label replace their own.
    LastWins,
}

/// Calls `each` with every document that is not empty.
pub(crate) fn parse(
    text: &str,
    repeats: Repeats,
    each: &mut dyn FnMut(Node),
) -> Result<(), SyntaxError> {
    let text = text.trim_start_matches('\u{feff}');
    let start = Position { line: 1, column: 1 };
    if text.len() > MAX_TEXT_MIB << 20 {
        let message = format!("this is larger than the limit of {MAX_TEXT_MIB} MiB; split it");
        return Err(error(start, message));
    }
    let mut composer = Composer {
        start,
        repeats,
        values: 0,
        open: Vec::new(),
        anchors: HashMap::new(),
        alias_weight: 0,
    };
    for part in json_stream(text).unwrap_or_else(|| vec![text]) {
        composer.compose(part, each)?;
        for (number, line) in part.split('\n').enumerate() {
            if number > 0 {
                composer.start.line += 1;
                composer.start.column = 1;
            }
            composer.start.column += line.chars().count();
        }
    }
    Ok(())
}

/// Splits JSON objects that follow one another, as `jq` prints them. That is not YAML, though
/// each of them is.
fn json_stream(text: &str) -> Option<Vec<&str>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut parts = Vec::new();
    let mut start = 0;
    while let Some(value) = values.next() {
        value.ok()?;
        parts.push(&text[start..values.byte_offset()]);
        start = values.byte_offset();
    }
    Some(parts)
}

struct Composer {
    /// Where the part being parsed begins in the whole text.
    start: Position,
    repeats: Repeats,
    values: usize,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    alias_weight: usize,
}

/// A sequence or a mapping whose end has not come yet. A mapping's keys and values alternate.
struct Collection {
    position: Position,
    anchor: usize,
    children: Vec<Node>,
}

impl Composer {
    fn compose(&mut self, text: &str, each: &mut dyn FnMut(Node)) -> Result<(), SyntaxError> {
        let Some(taken) = self.compose_from(text, 0, each)? else {
            return Ok(());
        };
        self.compose_from(&with_separated_comments(text), taken, each)
            .map(drop)
    }

    /// Passes over the first `skipped` events. If it comes to a comment with no space before it, it
    /// stops and gives the number of events so far.
    fn compose_from(
        &mut self,
        text: &str,
        skipped: usize,
        each: &mut dyn FnMut(Node),
    ) -> Result<Option<usize>, SyntaxError> {
        for (index, event) in Parser::new_from_str(text).enumerate().skip(skipped) {
            let (event, span) = match event {
                Err(cause) if skipped == 0 && tight_comment(&cause, text).is_some() => {
                    return Ok(Some(index));
                }
                event => event.map_err(|cause| self.scan_error(&cause, text))?,
            };
            let Some((node, anchor)) = self.take(event, self.position(&span.start))? else {
                continue;
            };
            self.values += 1;
            if self.values > MAX_MILLION_VALUES * 1_000_000 {
                let message = format!(
                    "the text passes the limit of {MAX_MILLION_VALUES} million keys and values here; split it"
                );
                return Err(error(node.position, message));
            }
            if anchor != 0 {
                self.anchors.insert(anchor, node.clone());
            }
            match self.open.last_mut() {
                Some(parent) => parent.children.push(node),
                None if node.is_null() => {}
                None => each(node),
            }
        }
        Ok(None)
    }

    /// Handles one event. If that completes a node, gives it with its anchor's ID, or 0 for none.
    fn take(
        &mut self,
        event: Event<'_>,
        position: Position,
    ) -> Result<Option<(Node, usize)>, SyntaxError> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let content = resolve(&value, style, tag.as_deref())
                    .map_err(|message| error(position, message))?;
                return Ok(Some((Node::new(position, content), anchor_id)));
            }
            Event::Alias { anchor_id, .. } => {
                return Ok(Some((self.alias(anchor_id, position)?, 0)));
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() == MAX_DEPTH {
                    return Err(too_deep(position));
                }
                self.open.push(Collection {
                    position,
                    anchor: anchor_id,
                    children: Vec::new(),
                });
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if let Some(collection) = self.open.pop() {
                    let content = match event {
                        Event::SequenceEnd { .. } => Content::Sequence(collection.children),
                        _ => Content::Mapping(pair_up(collection.children, self.repeats)?),
                    };
                    return Ok(Some((
                        Node::new(collection.position, content),
                        collection.anchor,
                    )));
                }
            }
            Event::DocumentEnd { .. } => self.anchors.clear(),
            _ => {}
        }
        Ok(None)
    }

    fn alias(&mut self, anchor: usize, position: Position) -> Result<Node, SyntaxError> {
        let node = self.anchors.get(&anchor).ok_or_else(|| {
            error(
                position,
                "this alias is inside its own anchor, so it never ends",
            )
        })?;
        self.alias_weight += node.weight;
        if self.alias_weight > MAX_ALIAS_MIB << 20 {
            let message =
                format!("the aliases up to here expand past the limit of {MAX_ALIAS_MIB} MiB");
            return Err(error(position, message));
        }
        if self.open.len() + node.depth > MAX_DEPTH {
            return Err(too_deep(position));
        }
        Ok(Node {
            position,
            ..node.clone()
        })
    }

    fn position(&self, marker: &Marker) -> Position {
        let margin = if marker.line() <= 1 {
            self.start.column
        } else {
            1
        };
        Position {
            line: self.start.line + marker.line().saturating_sub(1),
            column: margin + marker.col(),
        }
    }

    fn scan_error(&self, cause: &ScanError, text: &str) -> SyntaxError {
        let position = self.position(cause.marker());
        if matches!(cause.kind(), ErrorKind::RecursionLimitExceeded) {
            return too_deep(position);
        }
        let line = text.lines().nth(cause.marker().line().saturating_sub(1));
        let hint = if line.is_some_and(|line| line.contains("{{")) {
            TEMPLATE_HINT
        } else {
            ""
        };
        error(
            position,
            format!("this is not valid YAML: {}{hint}", cause.info()),
        )
    }
}

/// The byte of the `#`, if that is what the parser refuses.
fn tight_comment(cause: &ScanError, text: &str) -> Option<usize> {
    let offset = cause.marker().byte_offset()?;
    let is_tight = !text.get(..offset)?.ends_with(char::is_whitespace);
    (is_tight && text[offset..].starts_with('#')).then_some(offset)
}

/// YAML wants a space before a comment, but kubectl does without after a quote or a bracket.
fn with_separated_comments(text: &str) -> String {
    let (mut text, mut start) = (text.to_owned(), 0);
    loop {
        let rest = &text[start..];
        let cause = Parser::new_from_str(rest).find_map(Result::err);
        let Some(offset) = cause.and_then(|cause| tight_comment(&cause, rest)) else {
            return text;
        };
        // The documents before this one need not be read again.
        let document = rest[..offset].rfind("\n---\n").map_or(0, |it| it + 1);
        text.insert(start + offset, ' ');
        start += document;
    }
}

const TEMPLATE_HINT: &str = "; if `{{ … }}` is a template, render it first";

fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Content, String> {
    let standard = tag.and_then(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:"));
    let is_plain = tag.is_none() && matches!(style, ScalarStyle::Plain { .. });
    match standard.as_deref() {
        Some("merge") if text == "<<" => Ok(Content::MergeKey),
        Some(tag) => scalar::tagged(tag, text).map(Content::Scalar),
        None if is_plain && text == "<<" => Ok(Content::MergeKey),
        None if is_plain => scalar::plain(text).map(Content::Scalar),
        None => Ok(Content::Scalar(Term::String(text.to_owned()))),
    }
}

/// A mapping's entries. As in kubectl, `<<` also replaces the keys that come before it.
fn pair_up(children: Vec<Node>, repeats: Repeats) -> Result<Vec<(String, Node)>, SyntaxError> {
    let mut entries = Entries::default();
    let mut written: HashMap<String, Node> = HashMap::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        value.position = key.position;
        if matches!(*key.content, Content::MergeKey) {
            entries.merge(&value)?;
            continue;
        }
        let name = key_text(&key)?;
        if repeats == Repeats::AreMistakes
            && let Some(first) = written.insert(name.clone(), value.clone())
            && first.to_term() != value.to_term()
        {
            let line = first.position.line;
            let message = format!("`{name}` already has another value, on line {line}; remove one");
            return Err(error(key.position, message));
        }
        entries.set(name, value);
    }
    Ok(entries.list)
}

#[derive(Default)]
struct Entries {
    list: Vec<(String, Node)>,
    indexes: HashMap<String, usize>,
}

impl Entries {
    fn set(&mut self, key: String, value: Node) {
        let index = *self.indexes.entry(key.clone()).or_insert(self.list.len());
        match self.list.get_mut(index) {
            Some(entry) => entry.1 = value,
            None => self.list.push((key, value)),
        }
    }

    fn merge(&mut self, value: &Node) -> Result<(), SyntaxError> {
        // Of several mappings, the first wins.
        for source in value
            .items()
            .unwrap_or(std::slice::from_ref(value))
            .iter()
            .rev()
        {
            let entries = source.entries().ok_or_else(|| {
                error(
                    source.position,
                    "`<<` takes a mapping or a list of mappings",
                )
            })?;
            for (key, value) in entries {
                self.set(key.clone(), value.clone());
            }
        }
        Ok(())
    }
}

/// JSON has only strings for keys, so kubectl spells out the others: `on` becomes `true`.
fn key_text(key: &Node) -> Result<String, SyntaxError> {
    let message = match &*key.content {
        Content::Scalar(Term::String(text)) => return Ok(text.clone()),
        Content::Scalar(Term::Bool(value)) => return Ok(value.to_string()),
        Content::Scalar(Term::Number(value)) => return Ok(value.to_string()),
        Content::Mapping(_) => format!("a key cannot be a mapping{TEMPLATE_HINT}"),
        _ => format!(
            "a key cannot be {}; put it in quotes",
            key.to_term().describe()
        ),
    };
    Err(error(key.position, message))
}
