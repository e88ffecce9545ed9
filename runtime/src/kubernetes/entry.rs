//! An object as a chart or a bundle holds it, and helpers for reading its fields.

use std::fmt;

use super::autoscaling::has_replicas;
use crate::generated::kubernetes::{Object, ObjectType, Scope};
use crate::tree::{Key, Place, Problem, Term};

#[derive(Clone)]
pub(crate) struct Entry {
    pub term: Term,
    /// `None` if it was added with no type, or with one whose schema does not give the scope.
    pub scope: Option<Scope>,
    /// `None` if it was added with no type.
    pub object_type: Option<ObjectType>,
    pub added_at: Place,
    /// Whether it had `spec.replicas` when it was added, before any visitor or patch.
    pub had_replicas: bool,
}

impl Entry {
    pub fn new<O: Object>(object: &O, added_at: Place) -> Self {
        let mut term = object.to_term();
        let object_type = object.object_type();
        // A server leaves `apiVersion` and `kind` out of the items of a list, so add them if needed.
        if let (Some(object_type), Some(entries)) = (object_type, entries_mut(&mut term)) {
            for (name, value) in [
                ("kind", object_type.kind),
                ("apiVersion", object_type.api_version),
            ] {
                if !entries.iter().any(|(key, _)| key == name) {
                    entries.insert(0, (name.into(), Term::String(value.to_owned())));
                }
            }
        }
        Self {
            had_replicas: has_replicas(&term),
            term,
            scope: object_type.and_then(|object_type| object_type.scope),
            object_type,
            added_at,
        }
    }

    /// Gives `problem` this object as its subject, and the place where the object was added.
    pub fn own(&self, problem: Problem) -> Problem {
        problem
            .about(Identity::of(&self.term).to_string())
            .located(self.added_at.clone())
    }
}

/// What the API server tells objects apart by. A part is empty if it is unset or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Identity<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Identity<'a> {
    pub fn of(object: &'a Term) -> Self {
        let text = |path| text_at(object, path).unwrap_or_default();
        Self {
            group: text(&["apiVersion"])
                .split_once('/')
                .map_or("", |(group, _)| group),
            kind: text(&["kind"]),
            namespace: text(&["metadata", "namespace"]),
            name: text(&["metadata", "name"]),
        }
    }
}

/// As in `Deployment shop/web`.
impl fmt::Display for Identity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        let space = if self.kind.is_empty() { "" } else { " " };
        match (self.namespace, self.name) {
            (_, "") => Ok(()),
            ("", name) => write!(f, "{space}{name}"),
            (namespace, name) => write!(f, "{space}{namespace}/{name}"),
        }
    }
}

/// The value at the end of these keys, unless it is absent or null.
pub(crate) fn at<'a>(term: &'a Term, path: &[&str]) -> Option<&'a Term> {
    let found = path.iter().try_fold(term, |term, key| term.get(key))?;
    Some(found.unmarked()).filter(|found| !matches!(found, Term::Null))
}

pub(crate) fn text_at<'a>(term: &'a Term, path: &[&str]) -> Option<&'a str> {
    at(term, path)?.as_str()
}

pub(crate) fn entries_mut(term: &mut Term) -> Option<&mut Vec<(Key, Term)>> {
    match term.unmarked_mut() {
        Term::Object(entries) => Some(entries),
        _ => None,
    }
}

/// The object's type in a record: `apps/v1 Deployment`.
pub(crate) fn schema_type(object: &Term) -> String {
    ["apiVersion", "kind"]
        .map(|key| text_at(object, &[key]).unwrap_or_default())
        .join(" ")
}
