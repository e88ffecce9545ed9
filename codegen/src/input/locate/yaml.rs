//! A YAML file's structure, with the position of each node.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use crate::input::yaml::options;

#[derive(Default)]
pub(crate) struct Node {
    /// A sequence's keys are its indices.
    children: Vec<(String, Child)>,
    text: String,
}

struct Child {
    position: (usize, usize),
    node: Node,
}

/// The documents; none if the file cannot be read.
pub(crate) fn parse(text: &str) -> Vec<Node> {
    serde_saphyr::from_multiple_with_options(text, options(text)).unwrap_or_default()
}

/// Where `keys` lead, as far as they do. Among several documents, the first key is one's
/// `metadata.name` or its index.
pub(crate) fn find(documents: &[Node], keys: &[String]) -> Option<(usize, usize)> {
    let (mut node, keys) = match documents {
        [only] => (only, keys),
        _ => {
            let (first, rest) = keys.split_first()?;
            let is_named = |document: &&Node| {
                let name = document
                    .child("metadata")
                    .and_then(|it| it.node.child("name"));
                name.is_some_and(|name| name.node.text == *first)
            };
            let by_index = || documents.get(first.parse::<usize>().ok()?);
            (documents.iter().find(is_named).or_else(by_index)?, rest)
        }
    };
    let mut position = node.children.first().map(|(_, child)| child.position);
    for key in keys {
        let Some(child) = node.child(key) else { break };
        (position, node) = (Some(child.position), &child.node);
    }
    position
}

impl Node {
    fn child(&self, key: &str) -> Option<&Child> {
        let found = self.children.iter().find(|(name, _)| name == key);
        found.map(|(_, child)| child)
    }
}

fn start<T>(spanned: &Spanned<T>) -> (usize, usize) {
    let at = spanned.referenced;
    (at.line() as usize, at.column() as usize)
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Node::default())
    }
}

macro_rules! ignore {
    ($($method:ident($($ty:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $ty)?) -> Result<Node, E> {
            Ok(self)
        }
    )*};
}

impl<'de> de::Visitor<'de> for Node {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("YAML")
    }

    ignore!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );

    fn visit_str<E>(mut self, text: &str) -> Result<Node, E> {
        self.text = text.to_owned();
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Node, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Node>>()? {
            let (position, node) = (start(&item), item.value);
            let index = self.children.len().to_string();
            self.children.push((index, Child { position, node }));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Node, A::Error> {
        while let Some((key, node)) = entries.next_entry::<Spanned<String>, Node>()? {
            let position = start(&key);
            self.children.push((key.value, Child { position, node }));
        }
        Ok(self)
    }
}
