//! Looking at, and changing, what a stack holds.

use std::fmt;
use std::panic::Location;

use super::{Content, Stack};
use crate::generated::Resource;
use crate::terraform::document::{Change, Patch};
use crate::terraform::language::parts::{Parts, Subject};
use crate::tree;
use crate::tree::{Caller, Cause, Family, Field, Problem, Wrapper};
use crate::typed::{Dynamic, IntoOptional, Mode, Value, value_of};

impl Stack {
    /// Lets `visitor` look at or change each resource of type `R` that was added so far. It gets
    /// the resource's name too. For what is added later as well, use a [`policy`](Self::policy).
    pub fn visit<R: Resource>(&mut self, mut visitor: impl FnMut(&str, &mut R)) {
        for entry in &mut self.entries {
            let (Content::Resource(parts), Some(name)) = (&mut entry.content, entry.labels.last())
            else {
                continue;
            };
            let Subject::Typed { family, value, .. } = &mut parts.subject else {
                continue;
            };
            if let Some(resource) = value.literal_mut() {
                visitor(name, resource);
            } else if (*family, R::FAMILY) == (Family::Kubernetes, Family::Kubernetes)
                // It may have come from a construct, or as a crate's `Object` enum.
                && let Ok(mut object) = R::read(&value.to_term_or_null(), Mode::Lenient)
            {
                let before = object.clone();
                visitor(name, &mut object);
                if object != before {
                    *value = Value::literal(object).slot;
                }
            }
        }
    }

    /// Shows `visitor` each resource, data source and module call that was added so far, of any type.
    ///
    /// ```
    /// # use ironform::prelude::*;
    /// # let mut stack = Stack::new();
    /// stack.visit_all(|resource| {
    ///     if resource.is_managed() && resource.has_field(&["labels"]) {
    ///         resource.set_attribute(&["labels", "team"], "platform");
    ///     }
    ///     if resource.is_managed() && resource.resource_type() == "google_service_account_key" {
    ///         resource.reject("use workload identity instead of keys");
    ///     }
    /// });
    /// ```
    pub fn visit_all(&mut self, mut visitor: impl FnMut(&mut Visited<'_>)) {
        for entry in &mut self.entries {
            if let Content::Resource(parts) = &mut entry.content {
                visitor(&mut Visited {
                    address: &entry.address,
                    added_at: entry.caller,
                    parts,
                    problems: &mut self.problems,
                });
            }
        }
    }
}

/// A resource of any type, as [`Stack::visit_all`] shows it. [`ToTerraform`](crate::ToTerraform) gives its arguments.
pub struct Visited<'a> {
    address: &'a str,
    added_at: Caller,
    pub(in crate::terraform) parts: &'a mut Parts,
    problems: &'a mut Vec<Problem>,
}

impl Visited<'_> {
    /// Such as `google_compute_disk.data`, `data.google_project.this` or `module.network`.
    pub fn address(&self) -> &str {
        self.address
    }

    /// Such as `google_compute_disk`; for a module call, `module`.
    pub fn resource_type(&self) -> &str {
        self.parts.mode_and_type().map_or("module", |(_, ty)| ty)
    }

    /// Whether it is a `resource`, rather than a data source, an ephemeral resource or a module call.
    pub fn is_managed(&self) -> bool {
        matches!(self.parts.mode_and_type(), Some((tree::Mode::Managed, _)))
    }

    /// Whether its schema has a field that can be set at this path of wire names.
    ///
    /// A Kubernetes object's fields are below `manifest`, and most of an Azure resource's below `body`.
    pub fn has_field(&self, path: &[&str]) -> bool {
        let path = match self.parts.wrapper() {
            Some(wrapper) => wrapper.field_path(path),
            None => Some(path),
        };
        let is_manifest = self.parts.wrapper() == Some(Wrapper::Manifest);
        path.is_some_and(|path| match path {
            ["metadata"] | ["metadata", "labels" | "annotations"] if is_manifest => true,
            _ => Field::can_set(self.parts.fields(), path),
        })
    }

    /// As [`Declaration::set_attribute`](crate::terraform::Declaration::set_attribute).
    pub fn set_attribute(&mut self, path: &[&str], value: impl IntoOptional<Dynamic>) {
        (self.parts.patches).push(Patch::new(path, Change::Set(value_of(value))));
    }

    /// Makes writing fail, with this message at the line that added the resource.
    #[track_caller]
    pub fn reject(&mut self, message: impl fmt::Display) {
        let problem = Problem::new(
            Cause::Rejected,
            format!("{message} (the rule at {})", Location::caller()),
        );
        (self.problems).push(problem.about(self.address).called_at(self.added_at));
    }
}

impl fmt::Debug for Visited<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Visited").field(&self.address).finish()
    }
}
