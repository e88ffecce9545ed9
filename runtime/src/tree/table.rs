//! What the runtime knows about a generated type: its field table.

use super::ReadLiteral;

/// A type, as the tools see it.
#[derive(Clone, Copy)]
pub enum Kind {
    String,
    Bool,
    Integer,
    Number,
    /// Anything, or one of several kinds.
    Dynamic,
    List(&'static Kind),
    Set(&'static Kind),
    Map(&'static Kind),
    Tuple(&'static [Kind]),
    /// Behind a function, so that a type can contain itself.
    Struct(fn() -> &'static [Field]),
}

impl Kind {
    /// The fields of the struct that this is, or is a collection of.
    pub(crate) fn struct_fields(self) -> Option<&'static [Field]> {
        match self {
            Self::Struct(fields) => Some(fields()),
            Self::List(item) | Self::Set(item) | Self::Map(item) => item.struct_fields(),
            _ => None,
        }
    }

    /// Whether a Terraform attribute or block at any depth passes a test.
    pub(crate) fn any_field(self, test: fn(&Field) -> bool) -> bool {
        self.any_field_outside(&mut Vec::new(), test)
    }

    /// `seen` are the tables that were searched, since a type can contain itself.
    fn any_field_outside(self, seen: &mut Vec<*const Field>, test: fn(&Field) -> bool) -> bool {
        let is_new = |fields: &&[Field]| !seen.contains(&fields.as_ptr());
        let fields = self.struct_fields().filter(is_new);
        let Some(fields) = fields.filter(|fields| Field::are_terraforms(fields)) else {
            return false;
        };
        seen.push(fields.as_ptr());
        (fields.iter()).any(|field| test(field) || field.kind.any_field_outside(seen, test))
    }
}

/// A row of a field table.
///
/// The rows that can be set come first, in the order of the struct's fields; outputs follow.
/// A provider's struct lists only the outputs that hold a secret.
#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) syntax: Syntax,
    pub(crate) presence: Presence,
    /// In a JSON object: null is a valid value even if the field is required. In a provider's
    /// struct: the key may be left out of its object, and Terraform makes it null.
    pub(crate) nullable: bool,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
    pub(crate) min_items: u32,
    pub(crate) max_items: u32,
    /// Reads the field from plain data. A provider's fields have none, since the compiler would
    /// generate such a function for each of their many thousand types.
    pub(crate) read: Option<ReadLiteral>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Attribute,
    /// A block, or a list, set or map of them, as the kind says.
    Block,
    /// At most one block. It is set as a struct, but referred to as a list: `node_config[0].tags`.
    OneItemListBlock,
    /// Likewise, but referred to as a set: `one(settings).tier`.
    OneItemSetBlock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Optional,
    Required,
    /// Computed or read-only. The struct has no field for it.
    Output,
    Constant(&'static str),
    /// A map for the keys that `additionalProperties` allows. They are written beside the others.
    Additional,
    /// A map for keys that a server sent although the schema lacks them, so that they are not lost.
    Unknown,
}

/// At least one of these groups of fields must be set in full.
#[derive(Clone, Copy)]
pub struct Choice {
    pub(crate) groups: &'static [&'static [&'static str]],
    pub(crate) exclusive: bool,
}

impl Choice {
    pub const fn any_of(groups: &'static [&'static [&'static str]]) -> Self {
        Self {
            groups,
            exclusive: false,
        }
    }

    pub const fn one_of(groups: &'static [&'static [&'static str]]) -> Self {
        Self {
            groups,
            exclusive: true,
        }
    }
}

impl Field {
    /// An optional attribute that cannot be read.
    pub(crate) const fn new(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            kind,
            syntax: Syntax::Attribute,
            presence: Presence::Optional,
            nullable: false,
            sensitive: false,
            write_only: false,
            min_items: 0,
            max_items: u32::MAX,
            read: None,
        }
    }

    pub const fn required(self) -> Self {
        self.present(Presence::Required)
    }

    pub const fn output(self) -> Self {
        self.present(Presence::Output)
    }

    pub const fn nullable(mut self) -> Self {
        self.nullable = true;
        self
    }

    pub const fn sensitive(mut self) -> Self {
        self.sensitive = true;
        self
    }

    pub const fn write_only(mut self) -> Self {
        self.write_only = true;
        self
    }

    pub const fn min_items(mut self, count: u32) -> Self {
        self.min_items = count;
        self
    }

    pub const fn max_items(mut self, count: u32) -> Self {
        self.max_items = count;
        self
    }

    pub(crate) const fn spelled(mut self, syntax: Syntax) -> Self {
        self.syntax = syntax;
        self
    }

    pub(crate) const fn present(mut self, presence: Presence) -> Self {
        self.presence = presence;
        self
    }

    /// Whether this row holds the keys that have no row of their own.
    pub(crate) fn is_overflow(&self) -> bool {
        matches!(self.presence, Presence::Additional | Presence::Unknown)
    }

    /// Whether a table is of Terraform's own attributes and blocks, rather than of a JSON object.
    pub(crate) fn are_terraforms(fields: &[Field]) -> bool {
        fields.first().is_none_or(|field| field.read.is_none())
    }

    /// The row for a wire name.
    pub(crate) fn find(fields: &'static [Field], name: &str) -> Option<&'static Field> {
        fields
            .iter()
            .find(|field| field.name == name && !field.is_overflow())
    }

    /// Whether this path of wire names leads to a field that can be set.
    pub(crate) fn can_set(fields: &'static [Field], path: &[&str]) -> bool {
        let Some((name, rest)) = path.split_first() else {
            return false;
        };
        Field::find(Field::settable(fields), name).is_some_and(|field| match field.kind {
            _ if rest.is_empty() => true,
            Kind::Struct(inner)
            | Kind::List(&Kind::Struct(inner))
            | Kind::Set(&Kind::Struct(inner)) => Field::can_set(inner(), rest),
            _ => false,
        })
    }

    /// The rows that the struct has a field for.
    pub(crate) fn settable(fields: &'static [Field]) -> &'static [Field] {
        &fields[..fields.partition_point(|field| field.presence != Presence::Output)]
    }
}
