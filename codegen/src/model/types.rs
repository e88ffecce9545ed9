//! The types of fields.

use std::sync::Arc;

use super::DefinitionId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    String,
    Bool,
    Int32,
    Int64,
    /// A decimal of any size and precision.
    Number,
    IntOrString,
    Quantity,
    /// Base64 on the wire.
    Bytes,
    /// RFC 3339 on the wire.
    Time,
    /// Any value.
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// The only way for a type to contain itself.
    Named(DefinitionId),
    /// `ObjectMeta` of the `ironform-k8s` crate, which CRDs use.
    ObjectMeta,
    /// An anonymous type, which takes its field's name.
    Inline(Composite),
}

impl Type {
    /// The type inside any number of lists, sets and maps.
    pub fn element(&self) -> &Type {
        match self {
            Type::List(item) | Type::Set(item) | Type::Map(item) => item.element(),
            other => other,
        }
    }
}

/// A type that gets generated code of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Composite {
    Object(Arc<Object>),
    Enum(Arc<Enum>),
    Union(Arc<Union>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    /// In the order in which they are written. Wire names are distinct.
    pub fields: Vec<Field>,
    /// The type of keys besides `fields`, where the schema invites them.
    pub additional: Option<Type>,
    /// From a `oneOf` or `anyOf` that only validates which fields are present.
    pub choices: Vec<Choice>,
}

/// At least one of these groups of fields must be set in full.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub groups: Vec<Vec<String>>,
    /// No more than one, too.
    pub exclusive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    /// The name on the wire.
    pub name: String,
    pub ty: Type,
    pub presence: Presence,
    pub syntax: Syntax,
    pub docs: Docs,
    /// An explicit null is allowed although the field is required.
    pub nullable: bool,
    /// Its key may be left out of a Terraform object. Otherwise an unset one is written as null.
    pub omissible: bool,
    pub sensitive: bool,
    /// Can be set, but not read back.
    pub write_only: bool,
    /// Limits that writing enforces on a list or set.
    pub min_items: Option<u32>,
    pub max_items: Option<u32>,
}

impl Field {
    /// An optional attribute with no flags.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            presence: Presence::Optional,
            syntax: Syntax::Attribute,
            docs: Docs::default(),
            nullable: false,
            omissible: false,
            sensitive: false,
            write_only: false,
            min_items: None,
            max_items: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Presence {
    Required,
    Optional,
    /// Computed-only or read-only: it can be referred to, but not set.
    Output,
    /// Always this string: `apiVersion`, `kind`, a discriminator.
    Constant(String),
}

/// How Terraform spells a field. Outside Terraform everything is an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Syntax {
    Attribute,
    /// A block, or a list, set or map of them, as the field's type says.
    Block,
    /// A list of at most one block. The field's type is that of the block.
    OneItemListBlock,
    /// A set of at most one block. The field's type is that of the block.
    OneItemSetBlock,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Docs {
    /// The schema's text, untouched.
    pub description: String,
    /// With the schema's reason, which may be empty.
    pub deprecated: Option<String>,
    /// The server's default, as JSON. It is documented and never written.
    pub default: Option<String>,
}

/// A choice of strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Enum {
    /// Distinct, and at least one.
    pub values: Vec<EnumValue>,
    /// Other strings are valid too.
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EnumValue {
    pub value: String,
    pub description: String,
}

/// A choice of types.
///
/// Objects with [`Presence::Constant`] fields are told apart by those; others by which one fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Union {
    /// At least one. Labels are distinct, and no variant is itself a union or `Dynamic`.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// The discriminator's value, or else a word for the type (`String`, `List`, a definition's name).
    pub label: String,
    pub ty: Type,
    pub description: String,
}

/// Adds the definitions that `composite` names, at any depth.
pub(crate) fn references<'a>(composite: &'a Composite, found: &mut Vec<&'a DefinitionId>) {
    fn visit<'a>(ty: &'a Type, found: &mut Vec<&'a DefinitionId>) {
        match ty.element() {
            Type::Named(id) => found.push(id),
            Type::Inline(inner) => references(inner, found),
            Type::Tuple(items) => items.iter().for_each(|item| visit(item, found)),
            _ => {}
        }
    }
    match composite {
        Composite::Object(object) => (object.fields.iter().map(|field| &field.ty))
            .chain(&object.additional)
            .for_each(|ty| visit(ty, found)),
        Composite::Union(union) => {
            (union.variants.iter()).for_each(|variant| visit(&variant.ty, found));
        }
        Composite::Enum(_) => {}
    }
}
