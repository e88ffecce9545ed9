//! The names inside a type: its fields or variants, and the anonymous types that they hold.

use super::distinct::{Namespace, distinct, unused};
use crate::model::{Composite, Enum, Presence, Type};

/// Names for the parts of a struct or a union, or for the types in the signatures of functions.
#[derive(Default)]
pub(crate) struct Members<'m> {
    /// One for each field or variant, in the model's order. An object with additional properties
    /// has one more at the end.
    pub list: Vec<Member<'m>>,
}

pub(crate) struct Member<'m> {
    /// The field, with its setter and accessor; or the variant.
    pub name: String,
    /// The anonymous types in it, from left to right. Only a tuple has more than one.
    pub nested: Vec<Nested<'m>>,
}

/// An anonymous type, which lives in its owner's module.
pub(crate) struct Nested<'m> {
    pub name: String,
    /// The module beside it, which holds the anonymous types of its own. An enum has none.
    pub module: String,
    pub composite: &'m Composite,
    /// Whether the field that holds it cannot be set.
    pub is_output: bool,
}

impl<'m> Members<'m> {
    /// For an anonymous type. [`Layout::members`](super::Layout::members) is for a definition.
    pub fn of(composite: &'m Composite) -> Self {
        match composite {
            Composite::Enum(_) => Self::default(),
            Composite::Object(object) => {
                let mut parts: Vec<_> = object
                    .fields
                    .iter()
                    .map(|field| (field.name.clone(), &field.ty))
                    .collect();
                let mut names = distinct(Namespace::Fields, &labels(&parts));
                if let Some(ty) = &object.additional {
                    let name = unused("additional_properties", |name| {
                        names.iter().any(|other| other == name)
                    });
                    parts.push((name.clone(), ty));
                    names.push(name);
                }
                let mut members = Self::named(names, &parts);
                for (member, field) in members.list.iter_mut().zip(&object.fields) {
                    member
                        .nested
                        .iter_mut()
                        .for_each(|nested| nested.is_output = field.presence == Presence::Output);
                }
                members
            }
            Composite::Union(union) => {
                let labels: Vec<&str> = union
                    .variants
                    .iter()
                    .map(|variant| variant.label.as_str())
                    .collect();
                let parts = union.variants.iter().map(|variant| match variant.ty {
                    Type::Inline(_) => (variant.label.clone(), &variant.ty),
                    _ => (format!("{} item", variant.label), &variant.ty),
                });
                Self::named(
                    distinct(Namespace::Variants, &labels),
                    &parts.collect::<Vec<_>>(),
                )
            }
        }
    }

    /// For the types in functions' signatures, each with the words to name its anonymous types after.
    pub fn of_types(parts: &[(String, &'m Type)]) -> Self {
        Self::named(distinct(Namespace::Fields, &labels(parts)), parts)
    }

    fn named(names: Vec<String>, parts: &[(String, &'m Type)]) -> Self {
        let mut found = Vec::new();
        for (member, (label, ty)) in parts.iter().enumerate() {
            find_anonymous(ty, label, &mut |label, composite| {
                found.push((member, label.to_owned(), composite))
            });
        }
        let labels: Vec<&str> = found.iter().map(|(_, label, _)| label.as_str()).collect();
        let types = distinct(Namespace::Types, &labels);
        let modules = distinct(Namespace::Modules, &labels);

        let mut list: Vec<_> = names
            .into_iter()
            .map(|name| Member {
                name,
                nested: Vec::new(),
            })
            .collect();
        for (((member, _, composite), name), module) in found.into_iter().zip(types).zip(modules) {
            list[member].nested.push(Nested {
                name,
                module,
                composite,
                is_output: false,
            });
        }
        Self { list }
    }

    /// Renames the anonymous types that would clash with the `owner` of their module, or with the
    /// other names in it. The block `disk` of the resource `Disk` becomes `DiskBlock`.
    pub(super) fn avoiding(mut self, owner: Option<&str>, mut taken: Vec<String>) -> Self {
        let outside = taken.len();
        taken.extend(
            self.nested()
                .flat_map(|nested| [nested.name.clone(), nested.module.clone()]),
        );
        for nested in self.list.iter_mut().flat_map(|member| &mut member.nested) {
            for name in [&mut nested.name, &mut nested.module] {
                let is_owner = owner == Some(name);
                if is_owner || taken[..outside].contains(name) {
                    let wanted = if is_owner {
                        format!("{}Block", name.trim_end_matches('_'))
                    } else {
                        name.clone()
                    };
                    *name = unused(wanted, |name| {
                        owner == Some(name) || taken.iter().any(|other| other == name)
                    });
                    taken.push(name.clone());
                }
            }
        }
        self
    }

    pub fn nested(&self) -> impl Iterator<Item = &Nested<'m>> {
        self.list.iter().flat_map(|member| &member.nested)
    }

    /// The setter that builds a field in place: `metadata_with`.
    pub fn with_setter(&self, member: &Member<'_>) -> String {
        let is_taken = |name: &str| self.list.iter().any(|other| other.name == name);
        let is_another_field = |stem: &str| stem != member.name && is_taken(stem);
        let stem = Some(member.name.trim_end_matches('_')).filter(|stem| !is_another_field(stem));
        unused(format!("{}_with", stem.unwrap_or(&member.name)), is_taken)
    }
}

fn labels<'a>(parts: &'a [(String, &Type)]) -> Vec<&'a str> {
    parts.iter().map(|(label, _)| label.as_str()).collect()
}

/// The runtime types tuples of these lengths. Others are untyped.
pub(crate) fn is_typed_tuple(items: &[Type]) -> bool {
    (1..=8).contains(&items.len())
}

/// The types inside all lists, sets, maps and tuples, from left to right.
pub(crate) fn leaves(ty: &Type) -> Vec<&Type> {
    match ty.element() {
        Type::Tuple(items) if is_typed_tuple(items) => items.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn find_anonymous<'m>(ty: &'m Type, label: &str, found: &mut impl FnMut(&str, &'m Composite)) {
    match ty.element() {
        Type::Inline(composite) => found(label, composite),
        Type::Tuple(items) if is_typed_tuple(items) => {
            for (index, item) in items.iter().enumerate() {
                find_anonymous(item, &format!("{label} {index}"), found);
            }
        }
        _ => {}
    }
}

/// A variant for each value, in the model's order.
pub(crate) fn variant_names(choice: &Enum) -> Vec<String> {
    let values: Vec<&str> = choice
        .values
        .iter()
        .map(|value| value.value.as_str())
        .collect();
    distinct(Namespace::Variants, &values)
}
