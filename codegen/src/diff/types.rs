//! How two types of a field relate, leaving aside what is inside their structs, enums and unions.

use std::mem::discriminant;

use crate::config::scalar_name;
use crate::model::{Composite, Field, Syntax, Type};
use crate::passes::name::NamedModel;

pub(super) struct Types<'a, 'm> {
    pub old: &'a NamedModel<'m>,
    pub new: &'a NamedModel<'m>,
}

impl<'m> Types<'_, 'm> {
    /// Whether the two are the same but for what is inside their structs, enums and unions. Two lists
    /// of structs are, whatever the fields.
    pub fn same_outline(&self, old: &'m Type, new: &'m Type) -> bool {
        match (old, new) {
            (Type::List(a), Type::List(b))
            | (Type::Set(a), Type::Set(b))
            | (Type::Map(a), Type::Map(b)) => self.same_outline(a, b),
            (Type::Tuple(a), Type::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same_outline(a, b))
            }
            _ => match (self.old.composite(old), self.new.composite(new)) {
                (Some(a), Some(b)) => discriminant(a) == discriminant(b),
                _ => old == new,
            },
        }
    }

    /// Whether every value of `old` is still valid as `new`.
    pub fn widens(&self, old: &'m Type, new: &'m Type) -> bool {
        let is_terraform = self.new.model.family.is_terraform();
        let is_enum = matches!(self.old.composite(old), Some(Composite::Enum(_)));
        match (old, new, self.new.composite(new)) {
            _ if self.same_outline(old, new) => true,
            (_, Type::Dynamic, _)
            | (Type::Int32, Type::Int64 | Type::IntOrString, _)
            | (Type::Int32 | Type::Int64, Type::Number | Type::Quantity, _)
            | (Type::String, Type::IntOrString, _)
            | (Type::Time | Type::Bytes, Type::String, _) => true,
            // Terraform converts these by itself.
            (Type::Number | Type::Bool, Type::String, _) => is_terraform,
            (_, Type::String, _) => is_enum,
            (Type::String, _, Some(Composite::Enum(choice))) => choice.open,
            // Terraform cannot index a set.
            (Type::List(_), Type::Set(_), _) if is_terraform => false,
            (Type::List(a) | Type::Set(a), Type::List(b) | Type::Set(b), _)
            | (Type::Map(a), Type::Map(b), _) => self.widens(a, b),
            (_, _, Some(Composite::Union(union))) => {
                (union.variants.iter()).any(|variant| self.same_outline(old, &variant.ty))
            }
            _ => false,
        }
    }

    /// Whether `new` is a list or set of what `old` is one of.
    pub fn is_one_to_many(&self, old: &'m Type, new: &'m Type) -> bool {
        matches!(new, Type::List(item) | Type::Set(item) if self.same_outline(old, item))
    }

    pub fn is_many_to_one(&self, old: &'m Type, new: &'m Type) -> bool {
        matches!(old, Type::List(item) | Type::Set(item) if self.same_outline(item, new))
    }
}

/// Whether a block that could appear once can now be repeated. Terraform held it as a list or a set
/// all along, so no configuration breaks.
pub(super) fn only_lifts_limit(old: &Field, new: &Field) -> bool {
    matches!(
        (old.syntax, new.syntax, &new.ty),
        (
            Syntax::OneItemListBlock | Syntax::OneItemSetBlock,
            Syntax::Block,
            Type::List(_)
        ) | (Syntax::OneItemSetBlock, Syntax::Block, Type::Set(_))
    )
}

/// The type in words, as a patch would spell it where one can: `list(string)`.
pub(super) fn describe(ty: &Type) -> String {
    let word = match ty {
        Type::List(item) => return format!("list({})", describe(item)),
        Type::Set(item) => return format!("set({})", describe(item)),
        Type::Map(item) => return format!("map({})", describe(item)),
        Type::Tuple(items) => {
            let items: Vec<String> = items.iter().map(describe).collect();
            return format!("tuple({})", items.join(", "));
        }
        Type::Named(id) => id,
        Type::ObjectMeta => "ObjectMeta",
        Type::Inline(composite) => describe_composite(composite),
        scalar => scalar_name(scalar),
    };
    word.to_owned()
}

pub(super) fn describe_composite(composite: &Composite) -> &'static str {
    match composite {
        Composite::Object(_) => "object",
        Composite::Enum(_) => "enum",
        Composite::Union(_) => "union",
    }
}

pub(super) fn describe_field(field: &Field) -> String {
    match field.syntax {
        Syntax::Attribute => describe(&field.ty),
        Syntax::Block => describe(&field.ty).replace("object", "block"),
        Syntax::OneItemListBlock => "list of one block".to_owned(),
        Syntax::OneItemSetBlock => "set of one block".to_owned(),
    }
}
