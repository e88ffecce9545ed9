//! A parsed document, which still knows where each of its parts stands.

use std::fmt;
use std::rc::Rc;

use crate::tree::{Step, Term};

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// One value of a document. An alias shares its anchor's content, so the document's expanded size
/// can be checked against the limits before anything is copied.
#[derive(Clone)]
pub(crate) struct Node {
    /// For a value in a mapping, this is where its key stands.
    pub position: Position,
    /// Roughly the bytes that it takes with every alias expanded.
    pub(super) weight: usize,
    /// The levels of collections in it.
    pub(super) depth: usize,
    pub(super) content: Rc<Content>,
}

pub(super) enum Content {
    Scalar(Term),
    /// A plain `<<`.
    MergeKey,
    Sequence(Vec<Node>),
    Mapping(Vec<(String, Node)>),
}

impl Node {
    pub(super) fn new(position: Position, content: Content) -> Self {
        let nest = |(weight, depth): (usize, usize), key: &str, node: &Node| {
            (weight + key.len() + node.weight, depth.max(node.depth + 1))
        };
        let (weight, depth) = match &content {
            Content::Scalar(term) => (term.as_str().map_or(0, str::len), 0),
            Content::MergeKey => (0, 0),
            Content::Sequence(items) => items.iter().fold((0, 1), |sum, item| nest(sum, "", item)),
            Content::Mapping(entries) => entries
                .iter()
                .fold((0, 1), |sum, (key, value)| nest(sum, key, value)),
        };
        Self {
            position,
            weight: weight + size_of::<Term>(),
            depth,
            content: Rc::new(content),
        }
    }

    pub fn to_term(&self) -> Term {
        match &*self.content {
            Content::Scalar(term) => term.clone(),
            Content::MergeKey => Term::String("<<".to_owned()),
            Content::Sequence(items) => Term::List(items.iter().map(Self::to_term).collect()),
            Content::Mapping(entries) => Term::Object(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone().into(), value.to_term()))
                    .collect(),
            ),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(*self.content, Content::Scalar(Term::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &*self.content {
            Content::Scalar(term) => term.as_str(),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &*self.content {
            Content::Sequence(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[(String, Node)]> {
        match &*self.content {
            Content::Mapping(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let entry = self.entries()?.iter().find(|(name, _)| name == key);
        entry.map(|(_, value)| value)
    }

    /// Where the field at `path` stands, or else the nearest thing that contains it.
    pub fn locate(&self, path: &[Step<'_>]) -> Position {
        let child = match path.first() {
            Some(Step::Key(key)) => self.get(key),
            Some(Step::Index(index)) => self.items().and_then(|items| items.get(*index)),
            None => None,
        };
        child.map_or(self.position, |child| child.locate(&path[1..]))
    }
}
