//! The fields of one resource that a configuration can set, numbered.

use std::collections::BTreeMap;

use crate::model::{Composite, Definition, Field, Presence, Role, Syntax, Type};

/// A provider takes longer over each block the larger its schema is: minutes, at two thousand fields.
const MOST_FIELDS: usize = 1500;

pub(super) type NodeId = usize;

/// The resource itself.
pub(super) const ROOT: NodeId = 0;

pub(super) struct Outline<'m> {
    pub id: &'m str,
    pub role: &'m Role,
    /// A parent comes before its children.
    pub nodes: Vec<Node<'m>>,
    by_key: BTreeMap<String, NodeId>,
}

#[derive(Default)]
pub(super) struct Node<'m> {
    pub name: &'m str,
    pub description: &'m str,
    pub parent: NodeId,
    pub children: Vec<NodeId>,
    /// The names that lead here, with dots between them.
    pub key: String,
    /// As a rule's `at`.
    pub pointer: String,
    pub collection: Option<Collection>,
    pub element: Element,
    pub is_block: bool,
    pub is_required: bool,
    /// An object value must have its key, if only with null.
    pub needs_key: bool,
    /// The fewest blocks or items that the schema allows.
    pub least: usize,
    pub has_most: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Collection {
    List,
    Set,
    Map,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Element {
    Text,
    Number,
    Bool,
    #[default]
    Struct,
    /// Any value, a tuple, or a collection inside another.
    Other,
}

impl Node<'_> {
    /// The pointer to each item, or to the one value.
    pub fn element_pointer(&self) -> String {
        let each = if self.collection.is_some() { "/*" } else { "" };
        format!("{}{each}", self.pointer)
    }
}

impl<'m> Outline<'m> {
    /// `None` for a definition that cannot be asked about.
    pub fn new(id: &'m str, definition: &'m Definition) -> Option<Self> {
        let Ok(Composite::Object(object)) = &definition.body else {
            return None;
        };
        let mut outline = Self {
            id,
            role: definition.role.as_ref()?,
            nodes: vec![Node {
                is_block: true,
                ..Node::default()
            }],
            by_key: BTreeMap::new(),
        };
        if !outline.type_name().is_none_or(is_identifier) {
            return None;
        }
        outline.add_fields(ROOT, &object.fields)?;
        Some(outline)
    }

    /// `None` for the provider's own block.
    pub fn type_name(&self) -> Option<&'m str> {
        match self.role {
            Role::Resource(name) | Role::DataSource(name) | Role::EphemeralResource(name) => {
                Some(name)
            }
            _ => None,
        }
    }

    fn add_fields(&mut self, parent: NodeId, fields: &'m [Field]) -> Option<()> {
        for field in fields {
            if field.presence == Presence::Output || !self.can_write(parent, &field.name) {
                continue;
            }
            let (collection, item) = match &field.ty {
                Type::List(item) => (Some(Collection::List), &**item),
                Type::Set(item) => (Some(Collection::Set), &**item),
                Type::Map(item) => (Some(Collection::Map), &**item),
                other => (None, other),
            };
            let (element, inner) = match item {
                Type::String => (Element::Text, &[][..]),
                Type::Number => (Element::Number, &[][..]),
                Type::Bool => (Element::Bool, &[][..]),
                Type::Inline(Composite::Object(object)) => (Element::Struct, &object.fields[..]),
                _ => (Element::Other, &[][..]),
            };
            let (id, above) = (self.nodes.len(), &self.nodes[parent]);
            let node = Node {
                name: &field.name,
                description: &field.docs.description,
                parent,
                children: Vec::new(),
                key: match parent {
                    ROOT => field.name.clone(),
                    _ => format!("{}.{}", above.key, field.name),
                },
                pointer: format!("{}/{}", above.element_pointer(), field.name),
                collection,
                element,
                is_block: field.syntax != Syntax::Attribute,
                is_required: field.presence == Presence::Required,
                needs_key: !above.is_block && !field.omissible,
                least: field.min_items.map_or(1, |it| it.clamp(1, 16) as usize),
                has_most: field.max_items.is_some(),
            };
            self.by_key.insert(node.key.clone(), id);
            self.nodes[parent].children.push(id);
            self.nodes.push(node);
            (id < MOST_FIELDS).then_some(())?;
            self.add_fields(id, inner)?;
        }
        Some(())
    }

    /// Terraform keeps some names for itself, and the SDK adds an `id` that it then refuses.
    fn can_write(&self, parent: NodeId, name: &str) -> bool {
        let reserved: &[&str] = match (parent, self.type_name()) {
            (ROOT, None) => &["alias", "version", "source"],
            (ROOT, Some(_)) => &["id", "provider", "connection", "provisioner"],
            _ => return is_identifier(name) && name != "dynamic",
        };
        let everywhere = [
            "count",
            "for_each",
            "depends_on",
            "lifecycle",
            "locals",
            "dynamic",
        ];
        is_identifier(name) && !reserved.contains(&name) && !everywhere.contains(&name)
    }

    pub fn find(&self, key: &str) -> Option<NodeId> {
        self.by_key.get(key).copied()
    }

    /// The node, its parent, and so on up to the root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&it| {
            (it != ROOT).then(|| self.nodes[it].parent)
        })
    }

    pub fn is_within(&self, node: NodeId, outer: NodeId) -> bool {
        self.lineage(node).any(|it| it == outer)
    }

    /// The innermost struct that is, or holds, each of these.
    pub fn common(&self, structs: &[NodeId]) -> NodeId {
        let mut outward = self.lineage(structs.first().copied().unwrap_or(ROOT));
        let found = outward.find(|&outer| structs.iter().all(|&it| self.is_within(it, outer)));
        found.unwrap_or(ROOT)
    }
}

/// Only such a name goes into a configuration, where it has no quotes around it.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && (name.bytes()).all(|it| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'-'))
}
