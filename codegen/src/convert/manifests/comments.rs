//! The comments of a YAML file, each at the key or the item that it describes.

use std::collections::HashSet;

use super::read::Read;
use crate::error::Place;
use crate::input::hcl::{At, Comment, Kind, Node};
use crate::input::locate::yaml;
use crate::input::{SourceFile, manifest, with_lf};

/// A character for private use, which YAML takes anywhere and JSON does not escape.
const MARK: char = '\u{e000}';

/// The subject of a comment that is about the whole file.
pub(super) const WHOLE_FILE: At = At {
    file: usize::MAX,
    offset: 0,
};

/// For each line, the offset of its comment's `#`.
///
/// Only the parser knows which `#` is part of a value. So each gets a number, and those whose numbers
/// are in the parsed data are no comments.
fn starts(source: &SourceFile) -> Vec<Option<usize>> {
    let (mut text, mut pieces) = (String::new(), source.text.split('#'));
    text.extend(pieces.next());
    text.extend((pieces.enumerate()).map(|(number, rest)| format!("#{MARK}{number}{MARK}{rest}")));
    let path = source.path.clone();
    let data = manifest::objects(&SourceFile { path, text }).unwrap_or_default();
    let data = serde_json::to_string(&data).unwrap_or_default();
    let in_values: HashSet<usize> = data.split(MARK).flat_map(str::parse).collect();
    let mut numbers = 0..;
    let start = |line: &str| {
        let own = Vec::from_iter(line.match_indices('#').zip(&mut numbers));
        let first = own.into_iter().find(|(_, it)| !in_values.contains(it));
        first.map(|((offset, _), _)| offset)
    };
    source.text.lines().map(start).collect()
}

/// Adds the line and the column of each key and item in `node`.
fn add_positions(
    node: &Node,
    keys: &mut Vec<String>,
    documents: &[yaml::Node],
    found: &mut Vec<((usize, usize), At)>,
) {
    let parts: Vec<(String, At, &Node)> = match &node.kind {
        Kind::Object(entries) => (entries.iter())
            .map(|(key, value)| (key.text().unwrap_or_default().to_owned(), key.at, value))
            .collect(),
        Kind::List(items) => (items.iter().enumerate())
            .map(|(index, item)| (index.to_string(), item.at, item))
            .collect(),
        _ => Vec::new(),
    };
    for (key, at, value) in parts {
        keys.push(key);
        found.extend(yaml::find(documents, keys).map(|it| (it, at)));
        add_positions(value, keys, documents, found);
        keys.pop();
    }
}

impl Read {
    fn positions(&self) -> Vec<((usize, usize), At)> {
        let (documents, mut found) = (yaml::parse(&with_lf(&self.source.text)), Vec::new());
        for ((_, node), Place { pointer, .. }) in self.objects.iter().zip(self.places()) {
            let mut keys = pointer.split('/').skip(1).map(str::to_owned).collect();
            add_positions(node, &mut keys, &documents, &mut found);
        }
        found.sort();
        found
    }

    pub(super) fn comments(&self) -> Vec<Comment> {
        if self.source.is_json() || !self.source.text.contains('#') {
            return Vec::new();
        }
        let (lines, positions) = (Vec::from_iter(self.source.text.lines()), self.positions());
        // Lines are counted from 1, so these are the ones after `from` and before `to`.
        let between = |from: usize, to: usize| lines.get(from..to - 1).unwrap_or_default().iter();
        let ends_document = |from, to| between(from, to).any(|it| it.starts_with("---"));
        let (mut comments, mut last_alone) = (Vec::<Comment>::new(), None);
        for ((line, start), number) in lines.iter().zip(starts(&self.source)).zip(1..) {
            let Some((before, words)) = start.map(|it| line.split_at(it)) else {
                continue;
            };
            let words = words.trim_start_matches('#').trim_end();
            let words = words.strip_prefix(' ').unwrap_or(words).to_owned();
            let is_alone = ["", "---"].contains(&before.trim());
            let continues = is_alone && last_alone == Some(number - 1);
            last_alone = is_alone.then_some(number);
            if let Some(comment) = comments.last_mut().filter(|_| continues) {
                comment.lines.push(words);
                continue;
            }
            let (earlier, later) =
                positions.split_at(positions.partition_point(|it| it.0.0 <= number));
            let subject = match (earlier.last(), later.first()) {
                (None, Some(((next, _), _)))
                    if between(number, *next).any(|it| !it.trim_start().starts_with('#')) =>
                {
                    None
                }
                (Some(last), _) if !is_alone => {
                    // The key that starts the line, and not the item of a list that starts with it.
                    let first = earlier.iter().find(|it| it.0.0 == last.0.0).unwrap_or(last);
                    earlier.iter().rfind(|it| it.0 == first.0)
                }
                // What ends a document is about that one.
                (Some(last), Some(next))
                    if ends_document(number, next.0.0) && !ends_document(last.0.0, number + 1) =>
                {
                    Some(last)
                }
                (last, next) => next.or(last),
            };
            comments.push(Comment {
                subject: subject.map_or(WHOLE_FILE, |(_, at)| *at),
                lines: vec![words],
                stands_apart: false,
            });
        }
        comments
    }

    /// Those of a file that kustomize has built this from, at the same places in the built objects.
    pub(super) fn comments_from(&self, part: &Self) -> Vec<Comment> {
        fn identity(object: &Node) -> Option<(&str, &str)> {
            Some((
                object.get("kind")?.text()?,
                object.get("metadata")?.get("name")?.text()?,
            ))
        }
        let subject = |at: At| {
            let original = &part.objects.get(at.file)?.1;
            let (kind, name) = identity(original)?;
            // The name may have got a prefix and a suffix.
            let built = self
                .objects
                .iter()
                .filter_map(|(_, it)| Some((identity(it)?, it)));
            let built = built.filter(|(own, _)| own.0 == kind && own.1.contains(name));
            let (_, built) = built.min_by_key(|(own, _)| own.1.len())?;
            Some(counterpart(original, built, at).unwrap_or(built.at))
        };
        let moved = |comment: Comment| Comment {
            subject: subject(comment.subject).unwrap_or(WHOLE_FILE),
            ..comment
        };
        part.comments().into_iter().map(moved).collect()
    }
}

/// The innermost key or item of `built` on the way that leads to `at` in `original`.
fn counterpart(original: &Node, built: &Node, at: At) -> Option<At> {
    let (inner, start, other) = match (&original.kind, &built.kind) {
        (Kind::Object(entries), Kind::Object(others)) => {
            let (key, inner) = entries.iter().rfind(|(key, _)| key.at <= at)?;
            let (start, other) = others.iter().find(|(it, _)| it.text() == key.text())?;
            (inner, start.at, other)
        }
        (Kind::List(items), Kind::List(others)) => {
            let position = items.iter().rposition(|it| it.at <= at)?;
            let name = |it: &Node| it.get("name").unwrap_or(it).text().map(str::to_owned);
            let other = match name(&items[position]) {
                None => others.get(position)?,
                own => others.iter().find(|it| name(it) == own)?,
            };
            (&items[position], other.at, other)
        }
        _ => return None,
    };
    Some(counterpart(inner, other, at).unwrap_or(start))
}
