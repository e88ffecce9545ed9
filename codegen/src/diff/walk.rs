//! From a path of wire names to the places in a schema that a report names.

use serde::Deserialize;

use super::change::Location;
use crate::model::{Composite, Type};
use crate::passes::name::{Member, NamedModel, NamedType, spell};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(untagged)]
pub(crate) enum Step {
    /// Any item of a list, a set or a map.
    Item(u64),
    Key(String),
}

/// What a path goes through.
#[derive(Default)]
pub(super) struct Walked {
    /// Each field and each variant, in order.
    pub members: Vec<Location>,
    /// The schema path of each struct, enum and union.
    pub types: Vec<String>,
    /// The names of the fields. A map's keys are left out, since they are the user's own text.
    pub names: Vec<String>,
    /// Whether the schema has every field of the path.
    pub is_complete: bool,
    /// Otherwise, the schema path that the first unknown field would have.
    pub missing: Option<String>,
    pub ends_in_enum: bool,
}

pub(super) fn walk(schema: &NamedModel<'_>, definition: &str, path: &[Step]) -> Walked {
    let mut walked = Walked::default();
    if let Some(node) = schema.node(definition) {
        walked.in_type(schema, &node, path);
    }
    walked
}

impl Walked {
    fn in_type<'m>(&mut self, schema: &NamedModel<'m>, node: &NamedType<'m>, path: &[Step]) {
        self.types.push(node.schema_path.clone());
        // An item of a resource is one of its instances, and a block that comes once has one too.
        let path = &path[path
            .iter()
            .take_while(|it| matches!(it, Step::Item(_)))
            .count()..];
        let Some((Step::Key(key), rest)) = path.split_first() else {
            self.is_complete = true;
            self.ends_in_enum = matches!(node.composite, Composite::Enum(_));
            return;
        };
        match node.composite {
            Composite::Object(object) => {
                let mut fields = object.fields.iter().zip(&node.members.list);
                if let Some((field, member)) = fields.find(|(field, _)| field.name == *key) {
                    self.names.push(key.clone());
                    self.in_member(schema, node, (key, &field.ty, member), rest);
                } else if let Some((ty, member)) =
                    object.additional.as_ref().zip(node.members.list.last())
                {
                    self.in_member(schema, node, ("*", ty, member), rest);
                } else {
                    self.missing = Some(format!("{}.{key}", node.schema_path));
                }
            }
            // The record does not say which variant it is, so it may be any that has the field.
            Composite::Union(union) => {
                let before = self.names.len();
                for (variant, member) in union.variants.iter().zip(&node.members.list) {
                    let fits = match schema.composite(variant.ty.element()) {
                        Some(Composite::Object(it)) => it.fields.iter().any(|it| it.name == *key),
                        _ => matches!(variant.ty, Type::Map(_)),
                    };
                    if fits {
                        self.names.truncate(before);
                        self.in_member(schema, node, (&variant.label, &variant.ty, member), path);
                    }
                }
            }
            Composite::Enum(_) => {}
        }
    }

    fn in_member<'m>(
        &mut self,
        schema: &NamedModel<'m>,
        owner: &NamedType<'m>,
        (wire, mut ty, member): (&str, &'m Type, &Member<'m>),
        mut path: &[Step],
    ) {
        self.members.push(Location {
            schema_path: format!("{}.{wire}", owner.schema_path),
            rust_path: format!("{}::{}", owner.rust_path, spell(&member.name)),
        });
        while let Type::List(item) | Type::Set(item) | Type::Map(item) = ty {
            if let (_, [Step::Item(_), rest @ ..]) | (Type::Map(_), [_, rest @ ..]) = (ty, path) {
                path = rest;
            }
            ty = item;
        }
        let inner = match ty {
            Type::Inline(_) => member.nested.first().map(|it| owner.child(wire, it)),
            Type::Named(id) => schema.node(id),
            _ => None,
        };
        match inner {
            Some(inner) => self.in_type(schema, &inner, path),
            None => self.is_complete = true,
        }
    }
}
