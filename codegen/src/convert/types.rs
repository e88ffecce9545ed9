//! The Rust types of fields and expressions, with the runtime's rules for what fits what.

use std::rc::Rc;

use crate::model::{Presence, Syntax};

/// A Rust type in the converted program, such as `List<String>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ty {
    String,
    Bool,
    Int32,
    Int64,
    Number,
    IntOrString,
    Quantity,
    Bytes,
    Time,
    Dynamic,
    Module,
    List(Box<Ty>),
    Set(Box<Ty>),
    Map(Box<Ty>),
    Tuple(Vec<Ty>),
    Struct(TypeDefId),
    Enum(TypeDefId),
    Union(TypeDefId),
}

/// The index of a [`TypeDef`] in the catalog.
pub(super) type TypeDefId = usize;

/// A struct, an enum or a union of a generated crate, or a struct that the program declares with
/// `object!`. A struct has `fields`, an enum `values`, and a union `variants`.
#[derive(Default)]
pub(super) struct TypeDef {
    /// `ironform_k8s::core::v1::Pod`, or `crate::variables::Rule` for one of the program's own.
    pub path: String,
    pub is_deprecated: bool,
    /// The module asks for another version of the provider than that of this schema.
    pub is_other_version: bool,
    pub fields: Vec<Field>,
    /// For the call of a module, whose fields are its inputs: the struct that its handle reads.
    pub outputs: Option<TypeDefId>,
    /// The setter and the type of a struct's other keys.
    pub additional: Option<(String, Ty)>,
    /// An enum's values, each with its variant.
    pub values: Vec<(String, String)>,
    pub variants: Vec<Ty>,
}

pub(super) struct Field {
    pub wire: String,
    /// The setter and the accessor, as Rust source has it.
    pub method: String,
    /// The setter that takes a closure, if there is one.
    pub with_method: Option<String>,
    pub ty: Ty,
    pub presence: Presence,
    pub syntax: Syntax,
    pub takes_null: bool,
    pub is_write_only: bool,
    pub is_deprecated: bool,
}

/// A provider's function.
pub(super) struct Signature {
    pub path: String,
    pub parameters: Vec<Ty>,
    pub result: Ty,
}

impl TypeDef {
    /// Whether the schema has all of its fields. A variable's own type is no schema: modules
    /// mention attributes that it lacks in branches that never run.
    pub fn is_closed(&self) -> bool {
        self.additional.is_none() && !self.is_other_version && !self.path.starts_with("crate::")
    }

    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    pub fn field(&self, wire: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.wire == wire)
    }

    /// A struct with only attributes, each of which is called the same in Rust.
    pub fn plain(path: &str, fields: Vec<(&str, Ty, Presence)>) -> Rc<Self> {
        let field = |(wire, ty, presence): (&str, Ty, Presence)| Field {
            wire: wire.to_owned(),
            method: crate::passes::name::spell(wire),
            with_method: None,
            ty,
            takes_null: presence != Presence::Required,
            presence,
            syntax: Syntax::Attribute,
            is_write_only: false,
            is_deprecated: false,
        };
        Rc::new(Self {
            path: path.to_owned(),
            fields: fields.into_iter().map(field).collect(),
            ..Self::default()
        })
    }
}

impl Ty {
    pub fn list(self) -> Self {
        Ty::List(Box::new(self))
    }

    pub fn set(self) -> Self {
        Ty::Set(Box::new(self))
    }

    pub fn map(self) -> Self {
        Ty::Map(Box::new(self))
    }

    /// The type of a collection's items, which is `Dynamic` for anything else.
    pub fn item(&self) -> Ty {
        match self {
            Ty::List(item) | Ty::Set(item) | Ty::Map(item) => (**item).clone(),
            _ => Ty::Dynamic,
        }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Ty::List(_) | Ty::Set(_))
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Ty::Int32 | Ty::Int64 | Ty::Number)
    }

    /// Whether `template!` takes it.
    pub fn is_textual(&self) -> bool {
        self.is_comparable() && !matches!(self, Ty::List(_) | Ty::Set(_) | Ty::Map(_))
    }

    /// Whether its expressions have `equals`.
    pub fn is_comparable(&self) -> bool {
        !matches!(
            self,
            Ty::Struct(_) | Ty::Union(_) | Ty::Tuple(_) | Ty::Module
        )
    }

    /// Whether a setter of type `field` takes an expression of this type, as the runtime's `Assignable` says.
    pub fn fits(&self, field: &Ty) -> bool {
        match (self, field) {
            (_, Ty::Dynamic) => true,
            (Ty::List(item) | Ty::Set(item), Ty::List(other) | Ty::Set(other))
            | (Ty::Map(item), Ty::Map(other)) => item.fits(other),
            (Ty::String, Ty::IntOrString | Ty::Quantity | Ty::Time | Ty::Enum(_))
            | (Ty::Quantity | Ty::Bytes | Ty::Time | Ty::Enum(_), Ty::String) => true,
            (_, Ty::IntOrString | Ty::Quantity) if self.is_numeric() => true,
            _ => self == field || (self.is_numeric() && field.is_numeric()),
        }
    }

    /// The type of a value that may be of either.
    pub fn either(&self, other: &Ty) -> Ty {
        match (self, other) {
            _ if self == other => self.clone(),
            _ if self.is_numeric() && other.is_numeric() => Ty::Number,

            (Ty::Map(a), Ty::Map(b)) => a.either(b).map(),
            (Ty::Set(a), Ty::Set(b)) => a.either(b).set(),
            (Ty::List(a) | Ty::Set(a), Ty::List(b) | Ty::Set(b)) => a.either(b).list(),
            _ => Ty::Dynamic,
        }
    }

    /// For messages.
    pub fn describe(&self) -> &'static str {
        match self {
            Ty::String | Ty::Enum(_) | Ty::Time => "a string",
            Ty::Bytes => "base64 in a string",
            Ty::Bool => "a boolean",
            Ty::Int32 => "an integer of 32 bits",
            Ty::Int64 => "an integer",
            Ty::Number => "a number",
            Ty::IntOrString => "an integer or a string",
            Ty::Quantity => "a quantity",
            Ty::List(_) | Ty::Set(_) | Ty::Tuple(_) => "a list",
            Ty::Map(_) | Ty::Struct(_) | Ty::Module => "an object",
            Ty::Dynamic | Ty::Union(_) => "another kind of value",
        }
    }
}
