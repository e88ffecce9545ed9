//! Mistakes in one object that the API server would refuse.
//!
//! Nothing here may refuse what the server accepts, so whatever is not certain passes. That
//! includes every expression.

mod cron;
mod inner_names;
mod labels;
mod names;
mod paths;
mod quantities;
mod roles;
mod served;
mod workloads;

use paths::each_at;

use super::entry::{Identity, at, text_at};
use super::kinds::{built_in_scope, is_built_in, pod_spec};
use crate::generated::kubernetes::Scope;
use crate::tree::{Cause, FieldPath, Problem, Step, Term};

/// The problems of an object, each with its path, but with no subject or location yet. `scope` is
/// what the object's schema says, if it has one. Mistakes that are marked in it are left to the walk.
pub(crate) fn check_object(object: &Term, scope: Option<Scope>) -> Vec<Problem> {
    let mut checker = Checker {
        object,
        problems: Vec::new(),
    };
    match object.unmarked() {
        Term::Object(_) => checker.all(scope),
        Term::Op(_) => {}
        other => checker.report(
            &[],
            format!("expected an object, found {}", other.describe()),
        ),
    }
    checker.problems
}

struct Checker<'a> {
    object: &'a Term,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn all(&mut self, scope: Option<Scope>) {
        for name in ["apiVersion", "kind"] {
            if self.is_missing(&[name]) {
                return self.report_as(
                    Cause::MissingField,
                    &[name],
                    format!("every object needs its `{name}`"),
                );
            }
            self.text(&[name]);
        }
        let identity = Identity::of(self.object);
        self.names(identity, scope.or_else(|| built_in_scope(identity)));
        self.labels_and_annotations(&["metadata"]);
        if is_built_in(identity.group) {
            self.workload(identity.kind);
            self.data_keys(identity.kind);
            self.quantities(identity.kind);
            self.inner_names(identity.kind);
            if matches!(identity.kind, "ClusterRole" | "Role") {
                self.role_rules();
            }
        }
    }

    /// Reports a value that the server would refuse.
    fn report(&mut self, path: &[&str], message: impl Into<String>) {
        self.report_as(Cause::InvalidValue, path, message);
    }

    fn report_as(&mut self, cause: Cause, path: &[&str], message: impl Into<String>) {
        let steps = path.iter().map(|key| Step::Key((*key).into())).collect();
        self.problems
            .push(Problem::new(cause, message).in_field(FieldPath(steps)));
    }

    /// Whether the field is certainly absent, null or an empty string.
    fn is_missing(&self, path: &[&str]) -> bool {
        !self.is_in_expression(path)
            && (at(self.object, path).is_none() || text_at(self.object, path) == Some(""))
    }

    /// Whether the field, or something that holds it, is an expression.
    fn is_in_expression(&self, path: &[&str]) -> bool {
        (1..=path.len()).any(|length| matches!(at(self.object, &path[..length]), Some(Term::Op(_))))
    }

    /// The field's text, if it is a literal that is not empty. Another type is reported.
    fn text(&mut self, path: &[&str]) -> Option<&'a str> {
        let value = at(self.object, path)?;
        self.expect_text(path, value)
            .filter(|text| !text.is_empty())
    }

    fn expect_text(&mut self, path: &[&str], value: &'a Term) -> Option<&'a str> {
        if !matches!(value.unmarked(), Term::String(_) | Term::Null | Term::Op(_)) {
            let found = value.describe();
            self.report(
                path,
                format!("expected a string, found {found}; put it in quotes"),
            );
        }
        value.as_str()
    }

    /// The entries of the field, if it is a literal map.
    fn entries(&self, path: &[&str]) -> impl Iterator<Item = (&'a str, &'a Term)> + use<'a> {
        let entries = match at(self.object, path) {
            Some(Term::Object(entries)) => &entries[..],
            _ => &[],
        };
        entries.iter().map(|(key, value)| (&**key, value))
    }
}

fn join<'a>(path: &[&'a str], rest: &[&'a str]) -> Vec<&'a str> {
    [path, rest].concat()
}
