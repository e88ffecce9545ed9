//! What follows from the type of a value: that of its parts, and that of a choice between two.
//!
//! `Any` stands for whatever is not certain. A tuple whose items are of one type counts as a list,
//! and the result of `{for …}` as a map, since a program can do the same with them.

use std::collections::BTreeMap;

use crate::model::{Composite, Field, Syntax, Type};
use crate::read::module::interface::{Attribute, Constraint};

/// A larger type is left unknown. Locals that use each other twice double it at each step.
const MOST_PARTS: usize = 2000;

/// How many structs deep a provider's types are followed. Some go on for thousands of blocks.
const MOST_NESTED_BLOCKS: usize = 6;

const MOST_NESTED: usize = 30;

impl From<Constraint> for Attribute {
    fn from(ty: Constraint) -> Self {
        Self {
            ty,
            ..Self::default()
        }
    }
}

impl Constraint {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn set(self) -> Self {
        Self::Set(self.into())
    }

    pub fn map(self) -> Self {
        Self::Map(self.into())
    }

    pub fn object(attributes: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        let attributes = attributes.into_iter();
        Self::Object(
            attributes
                .map(|(name, ty)| (name.into(), ty.into()))
                .collect(),
        )
    }

    /// Of `[a, b]`.
    pub fn sequence(items: Vec<Self>) -> Self {
        match items.first() {
            Some(first) if items.iter().all(|item| item == first) => first.clone().list(),
            _ => Self::Tuple(items),
        }
    }

    /// The types that the items or the values of a collection have.
    pub fn items(&self) -> Vec<Self> {
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => vec![(**item).clone()],
            Self::Tuple(items) => items.clone(),
            Self::Object(attributes) => attributes.values().map(|it| it.ty.clone()).collect(),
            Self::Any | Self::String | Self::Number | Self::Bool => vec![Self::Any],
        }
    }

    /// Of whichever item or value of a collection.
    pub fn item(&self) -> Self {
        Self::common(self.items())
    }

    pub fn attribute(&self, name: &str) -> Self {
        match self {
            Self::Object(attributes) => attributes.get(name).map_or(Self::Any, |it| it.ty.clone()),
            Self::Map(item) => (**item).clone(),
            _ => Self::Any,
        }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    pub fn is_keyed(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    /// What holds for a value that may have any of these types, whether or not Terraform converts it.
    pub fn common(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().reduce(Self::either).unwrap_or_default()
    }

    fn either(self, other: Self) -> Self {
        let items = || Self::common([self.items(), other.items()].concat());
        match (&self, &other) {
            _ if self == other => self,
            (Self::Set(_), Self::Set(_)) => items().set(),
            (Self::Set(_), Self::Tuple(none)) | (Self::Tuple(none), Self::Set(_))
                if none.is_empty() =>
            {
                items().set()
            }
            (Self::List(_) | Self::Tuple(_), Self::List(_) | Self::Tuple(_)) => items().list(),
            (Self::Object(ours), Self::Object(theirs)) if ours.keys().eq(theirs.keys()) => {
                let pairs = ours.iter().zip(theirs.values());
                Self::object(pairs.map(|((name, a), b)| (name, a.ty.clone().either(b.ty.clone()))))
            }
            (a, b) if a.is_keyed() && b.is_keyed() => items().map(),
            _ => Self::Any,
        }
    }

    /// Itself, unless it is too large to generate code for.
    pub fn bounded(self) -> Self {
        let mut room = MOST_PARTS;
        if self.fits(&mut room, 0) {
            self
        } else {
            Self::Any
        }
    }

    fn fits(&self, room: &mut usize, depth: usize) -> bool {
        if *room == 0 || depth > MOST_NESTED {
            return false;
        }
        *room -= 1;
        let mut fits = |inner: &Self| inner.fits(room, depth + 1);
        match self {
            Self::List(item) | Self::Set(item) | Self::Map(item) => fits(item),
            Self::Tuple(items) => items.iter().all(fits),
            Self::Object(attributes) => attributes.values().all(|it| fits(&it.ty)),
            Self::Any | Self::String | Self::Number | Self::Bool => true,
        }
    }

    /// As the type of a value that is read. Every attribute is there then, and `[]` and `{}` say
    /// nothing of what they could hold.
    pub fn of_value(&self) -> Self {
        match self {
            Self::List(item) => item.of_value().list(),
            Self::Set(item) => item.of_value().set(),
            Self::Map(item) => item.of_value().map(),
            Self::Tuple(items) if items.is_empty() => Self::Any.list(),
            Self::Tuple(items) => Self::Tuple(items.iter().map(Self::of_value).collect()),
            Self::Object(attributes) if attributes.is_empty() => Self::Any.map(),
            Self::Object(attributes) => {
                Self::object(attributes.iter().map(|(name, it)| (name, it.ty.of_value())))
            }
            scalar => scalar.clone(),
        }
    }

    /// The type of a reference to a provider's struct. `depth` counts the structs around it.
    pub fn of_struct(composite: &Composite, depth: usize) -> Self {
        let (Composite::Object(object), ..MOST_NESTED_BLOCKS) = (composite, depth) else {
            return Self::Any;
        };
        let attribute = |field: &Field| {
            let ty = Self::of_field(&field.ty, depth + 1);
            let ty = match field.syntax {
                Syntax::OneItemListBlock => ty.list(),
                Syntax::OneItemSetBlock => ty.set(),
                Syntax::Attribute | Syntax::Block => ty,
            };
            (field.name.clone(), ty.into())
        };
        let readable = object.fields.iter().filter(|field| !field.write_only);
        Self::Object(readable.map(attribute).collect::<BTreeMap<_, _>>())
    }

    fn of_field(ty: &Type, depth: usize) -> Self {
        let inner = |ty| Self::of_field(ty, depth);
        match ty {
            Type::String => Self::String,
            Type::Number => Self::Number,
            Type::Bool => Self::Bool,
            Type::List(item) => inner(item).list(),
            Type::Set(item) => inner(item).set(),
            Type::Map(item) => inner(item).map(),
            Type::Tuple(items) => Self::Tuple(items.iter().map(inner).collect()),
            Type::Inline(composite) => Self::of_struct(composite, depth),
            _ => Self::Any,
        }
    }
}
