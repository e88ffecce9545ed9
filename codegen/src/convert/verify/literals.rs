//! Literals as Terraform takes them for a field or a variable whose type is known.

use super::expressions::call;
use crate::convert::catalog::Catalog;
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node};

/// The type that Terraform converts a value to.
#[derive(Clone)]
pub(super) enum Wanted<'a> {
    Field(Ty, &'a Catalog),
    /// A variable's, in the spelling of [`constraint`].
    Constraint(&'a Node),
}

/// A type constraint in one spelling: `list` is `list(any)`, and `optional(x, null)` is `optional(x)`.
pub(super) fn constraint(mut node: Node) -> Node {
    let at = node.at;
    match &mut node.kind {
        Kind::Name(name) if name == "list" || name == "map" => {
            return call(at, name, vec![at.node(Kind::Name("any".to_owned()))]);
        }
        Kind::Call {
            name, arguments, ..
        } => {
            if name == "optional" {
                arguments.pop_if(|default| default.is_null());
            }
            if let Some(inner) = arguments.first_mut() {
                *inner = constraint(inner.clone());
            }
        }
        Kind::Object(entries) => {
            (entries.iter_mut()).for_each(|(_, it)| *it = constraint(it.clone()))
        }
        _ => {}
    }
    node
}

impl<'a> Wanted<'a> {
    /// The keyword of a constraint, and what it has in brackets.
    fn keyword(node: &'a Node) -> (&'a str, Option<&'a Node>) {
        match &node.kind {
            Kind::Name(name) => (name, None),
            Kind::Call {
                name, arguments, ..
            } => match (&**name, arguments.first()) {
                ("optional", Some(inner)) => Self::keyword(inner),
                own => own,
            },
            _ => ("any", None),
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Constraint(node) => Self::keyword(node).0,
            Self::Field(Ty::String, _) => "string",
            Self::Field(Ty::Bool, _) => "bool",
            Self::Field(Ty::Struct(_), _) => "object",
            Self::Field(Ty::Map(_), _) => "map",
            Self::Field(ty, _) if ty.is_sequence() => "list",
            Self::Field(ty, _) if ty.is_numeric() => "number",
            Self::Field(..) => "any",
        }
    }

    /// The type of a collection's items, or of an object's attribute of this name.
    fn inner(&self, name: &str) -> Option<Self> {
        match self {
            Self::Field(Ty::Struct(id), catalog) => Some(Self::Field(
                catalog.type_def(*id).field(name)?.ty.clone(),
                catalog,
            )),
            Self::Field(ty, catalog) => Some(Self::Field(ty.item(), catalog)),
            Self::Constraint(node) => match Self::keyword(node) {
                ("object", attributes) => attributes?.get(name).map(Self::Constraint),
                (_, item) => item.map(Self::Constraint),
            },
        }
    }

    fn holds_objects(&self) -> bool {
        match self.name() {
            "list" | "set" | "map" => self.inner("").is_some_and(|it| it.holds_objects()),
            name => name == "object",
        }
    }

    fn convert_inner(&self, name: &str, node: &mut Node) {
        if let Some(inner) = self.inner(name) {
            inner.convert(node);
        }
    }

    /// Converts what Terraform would. An object loses its nulls, and the keys that its type lacks.
    pub fn convert(&self, node: &mut Node) {
        let repeats_a_key = node.repeats_a_key();
        match (&mut node.kind, self.name()) {
            (Kind::Number(number), "string") if !number.to_string().contains('e') => {
                node.kind = Kind::Text(number.to_string());
            }
            (Kind::Bool(value), "string") => node.kind = Kind::Text(value.to_string()),
            (Kind::Text(text), "number") => {
                if let Ok(number) = text.parse() {
                    node.kind = Kind::Number(number);
                }
            }
            (Kind::Text(text), "bool") => {
                if let Ok(value) = text.parse() {
                    node.kind = Kind::Bool(value);
                }
            }
            (Kind::List(items), "list" | "set") => {
                items.iter_mut().for_each(|it| self.convert_inner("", it));
            }
            (Kind::Object(entries), "map") => {
                entries
                    .iter_mut()
                    .for_each(|(_, it)| self.convert_inner("", it));
            }
            (Kind::Object(entries), "object") if !repeats_a_key => {
                entries.retain_mut(|(key, value)| {
                    let Some(name) = key.text() else { return true };
                    self.convert_inner(name, value);
                    !value.is_null() && (self.inner(name).is_some() || !value.is_literal())
                })
            }
            // The runtime gives the objects in these all their keys too.
            _ if !self.holds_objects() => {}
            (Kind::Conditional(parts), _) => parts[1..].iter_mut().for_each(|it| self.convert(it)),
            (Kind::For(each), "list" | "set" | "map") if !each.groups => {
                self.convert_inner("", &mut each.value);
            }
            (
                Kind::Call {
                    name, arguments, ..
                },
                _,
            ) if name == "concat" || name == "length" => {
                arguments.iter_mut().for_each(|it| self.convert(it));
            }
            _ => {}
        }
        if let Kind::Conditional(parts) = &mut node.kind
            && let Kind::Binary(">", sides) = &mut parts[0].kind
            && self.holds_objects()
        {
            // The list in `length(list) > 0 ? list : null`.
            self.convert(&mut sides[0]);
        }
    }
}
