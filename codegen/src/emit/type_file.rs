//! One type, with everything that goes into its file.

use proc_macro2::Ident;

use super::context::Crate;
use super::scope::{Scope, name_in_own_file};
use crate::model::{AzureResource, Composite};
use crate::passes::name::{Members, Placed, ident};
use crate::passes::share::Shape;

#[derive(Clone, Copy)]
pub(super) enum Subject<'a, 'm> {
    /// With the resource type of its variants, if it is a resource that has them.
    Definition(&'a Placed<'m>, Option<&'m AzureResource>),
    Shape(&'a Shape<'m>),
}

pub(super) struct Unit<'a, 'm> {
    pub scope: Scope<'a, 'm>,
    pub subject: Subject<'a, 'm>,
    pub composite: &'m Composite,
    pub members: &'a Members<'m>,
    /// What users call the type.
    pub public_name: &'a str,
    /// What its own file calls it.
    pub name: Ident,
}

impl<'a, 'm> Unit<'a, 'm> {
    /// `neighbours` are the other names that the file declares.
    pub fn new(
        krate: &'a Crate<'a, 'm>,
        subject: Subject<'a, 'm>,
        composite: &'m Composite,
        members: &'a Members<'m>,
        neighbours: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (public_name, path) = match subject {
            Subject::Definition(placed, _) => {
                (placed.name.as_str(), Some(placed.module.as_slice()))
            }
            Subject::Shape(shape) => (shape.name.as_str(), None),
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
            composite,
            members,
            public_name,
            name: ident(&name),
        }
    }

    /// Declares the name of a type that serves this one: `TaintBuilder`.
    pub fn companion(&mut self, suffix: &str) -> Ident {
        self.scope.fresh(format!(
            "{}{suffix}",
            self.public_name.trim_end_matches('_')
        ))
    }
}
