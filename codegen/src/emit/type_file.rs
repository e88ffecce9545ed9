//! One type, with everything that goes into its file.

use proc_macro2::Ident;

use super::context::Crate;
use super::scope::{Scope, name_in_own_file};
use super::text::Items;
use crate::model::{AzureResource, Composite};
use crate::passes::name::{Members, Placed, ident};
use crate::passes::place_rules::{FieldRules, TypeRules};
use crate::passes::share::SharedType;

/// Which type a file is about.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a, 'm> {
    /// One that the schema names. If it is an Azure resource whose body is a union, the second
    /// part is the resource type that its variants share.
    Definition(&'a Placed<'m>, Option<&'m AzureResource>),
    /// An anonymous one, in `shapes/`.
    Shared(&'a SharedType<'m>),
}

/// The file of one struct, union or enum, while it is printed.
pub(super) struct TypeFile<'a, 'm> {
    pub scope: Scope<'a, 'm>,
    pub subject: Subject<'a, 'm>,
    pub rules: Option<&'a TypeRules<'m>>,
    pub composite: &'m Composite,
    pub members: &'a Members<'m>,
    /// What users call the type.
    pub public_name: &'a str,
    /// What its own file calls it, which differs if one of its anonymous types has the same name.
    pub name: Ident,
    pub items: Items,
}

impl<'a, 'm> TypeFile<'a, 'm> {
    /// `neighbours` are the other names that the file declares.
    pub fn new(
        krate: &'a Crate<'a, 'm>,
        subject: Subject<'a, 'm>,
        rules: Option<&'a TypeRules<'m>>,
        composite: &'m Composite,
        members: &'a Members<'m>,
        neighbours: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (public_name, path) = match subject {
            Subject::Definition(placed, _) => {
                (placed.name.as_str(), Some(placed.module.as_slice()))
            }
            Subject::Shared(shared) => (shared.name.as_str(), None),
        };
        let name = name_in_own_file(public_name, members);
        let mut scope = Scope::new(krate, path, members);
        scope.declare(&name);
        neighbours
            .into_iter()
            .for_each(|neighbour| scope.declare(neighbour));
        Self {
            scope,
            subject,
            rules,
            composite,
            members,
            public_name,
            name: ident(&name),
            items: Items::default(),
        }
    }

    pub fn field_rules(&self, index: usize) -> Option<&'a FieldRules<'m>> {
        self.rules?.members.get(index)
    }

    /// Declares the name of a type that serves this one: `TaintBuilder`.
    pub fn companion(&mut self, suffix: &str) -> Ident {
        self.scope.fresh(format!(
            "{}{suffix}",
            self.public_name.trim_end_matches('_')
        ))
    }
}
