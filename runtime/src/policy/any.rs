//! A resource without its Rust type.

use std::fmt;

use super::{Action, Policy, Review};
use crate::tree::{Field, Mark, Op, Slot, Term};
use crate::typed::{Dynamic, IntoOptional, Mode, Type, Value, value_of};

/// A resource of any type, as [`Policy::for_all`] shows it.
///
/// A path is a list of wire names, and of indices in lists. It starts at the resource itself,
/// whatever it is written as: a Kubernetes object's labels are at `["metadata", "labels"]` in a
/// chart and in a stack.
pub struct AnyResource<'a> {
    pub(crate) resource_type: &'a str,
    pub(crate) is_managed: bool,
    pub(crate) is_kubernetes: bool,
    /// Empty if there is no schema.
    pub(crate) fields: &'static [Field],
    pub(crate) value: &'a Term,
    pub(crate) settings: Vec<Setting>,
}

/// A path, and the value that a policy gives it.
pub(crate) type Setting = (Vec<String>, Term);

impl AnyResource<'_> {
    /// Such as `google_compute_disk`, `Deployment` or `Microsoft.Storage/storageAccounts`. For a
    /// module call it is `module`.
    pub fn resource_type(&self) -> &str {
        self.resource_type
    }

    /// Whether it is created and changed, unlike a data source, an ephemeral resource or a module call.
    pub fn is_managed(&self) -> bool {
        self.is_managed
    }

    /// Whether its schema has a field that can be set at this path. Of a Kubernetes object, only
    /// `metadata` and its `labels` and `annotations` count.
    pub fn has_field(&self, path: &[&str]) -> bool {
        match self.is_kubernetes {
            true => matches!(path, ["metadata"] | ["metadata", "labels" | "annotations"]),
            false => Field::can_set(self.fields, path),
        }
    }

    /// What is at this path before the policy changes anything.
    ///
    /// It is an expression if it lies inside one, or is no `T`.
    pub fn get<T: Type>(&self, path: &[&str]) -> Value<T> {
        let Some(term) = find(self.value, path) else {
            return Value::default();
        };
        match Slot::read(&term, Mode::Lenient, Slot::read_literal::<T>) {
            Ok(slot) => Value::from_slot(slot),
            Err(_) => Value::from_term(term),
        }
    }

    /// Sets what is at this path, and adds the maps and single blocks that lead there.
    pub fn set(&mut self, path: &[&str], value: impl IntoOptional<Dynamic>) {
        let path = path.iter().map(|&step| step.to_owned()).collect();
        self.settings.push((path, value_of(value)));
    }

    /// Runs `policy` if it is for all types, and gives what it sets.
    pub(crate) fn show(mut self, policy: &Policy, review: &mut Review<'_>) -> Vec<Setting> {
        if let Action::Any(judge) = policy.action() {
            review.has_run = true;
            judge(&mut self, review);
        }
        self.settings
    }
}

fn find(term: &Term, path: &[&str]) -> Option<Term> {
    let Some((&step, rest)) = path.split_first() else {
        return Some(term.clone());
    };
    match (term, term.op()) {
        (_, Some(Op::Marked(Mark::Sensitive, secret))) => find(secret, path).map(Term::sensitive),
        (_, Some(Op::Marked(_, value))) if !value.is_missing() => find(value, path),
        (Term::Object(_), _) => find(term.get(step)?, rest),
        (Term::List(items), _) => find(items.get(step.parse::<usize>().ok()?)?, rest),
        (Term::Op(_), _) => find(&term.clone().index(Term::String(step.to_owned())), rest),
        _ => None,
    }
}

impl fmt::Debug for AnyResource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_tuple("AnyResource").field(&self.resource_type)).finish()
    }
}
