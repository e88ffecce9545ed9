//! What the provider asks of an object of any kind: its name, its namespace, and no `status`.

use super::field_mut;
use crate::kubernetes::{Identity, Scope, at, entries_mut, is_built_in};
use crate::tree::{Cause, Problem, Term};

/// The server sets these, and the provider removes them from what it reads back.
const SET_BY_SERVER: [&str; 6] = [
    "creationTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

pub(super) fn adapt(object: &mut Term, scope: Option<Scope>, problems: &mut Vec<Problem>) {
    problems.extend(generated_name(object));
    problems.extend(missing_namespace(object, scope));
    problems.extend(status_with_effect(object));
    let Some(fields) = entries_mut(object) else {
        return;
    };
    fields.retain(|(name, _)| name != "status");
    if let Some(metadata) = field_mut(object, "metadata").and_then(entries_mut) {
        metadata.retain(|(name, value)| match &**name {
            "namespace" if scope == Some(Scope::Cluster) => false,
            "finalizers" | "ownerReferences" => !is_empty(value),
            // Empty labels do no harm, and any change replaces an object whose CRD has no schema.
            _ if matches!(value.unmarked(), Term::Null) => false,
            name => !SET_BY_SERVER.contains(&name),
        });
    }
}

fn generated_name(object: &Term) -> Option<Problem> {
    (lacks(object, "name") && !lacks(object, "generateName")).then(|| {
        let message =
            "the provider cannot manage an object whose name the server makes; set `name`";
        Problem::new(Cause::NotAllowed, message).in_field("metadata.generateName")
    })
}

fn missing_namespace(object: &Term, scope: Option<Scope>) -> Option<Problem> {
    (scope == Some(Scope::Namespaced) && lacks(object, "namespace")).then(|| {
        let message =
            "the provider has no default namespace, and will refuse to plan this; set one";
        Problem::new(Cause::MissingNamespace, message).in_field("metadata.namespace")
    })
}

/// The provider refuses any `status`. It can be left out where the server would ignore it, which
/// is so for every built-in kind but a Node, and not for a CRD without the status subresource.
fn status_with_effect(object: &Term) -> Option<Problem> {
    let Identity { group, kind, .. } = Identity::of(object);
    let is_ignored = is_built_in(group) && kind != "Node";
    (!is_ignored && !is_blank(object.get("status")?)).then(|| {
        let message = "the provider refuses an object with a `status`; leave it out";
        Problem::new(Cause::NotAllowed, message).in_field("status")
    })
}

/// Whether `metadata` is a literal in which this field is absent, null or empty.
fn lacks(object: &Term, field: &str) -> bool {
    matches!(at(object, &["metadata"]), Some(Term::Object(_)))
        && at(object, &["metadata", field]).is_none_or(|value| value.as_str() == Some(""))
}

fn is_empty(term: &Term) -> bool {
    match term.unmarked() {
        Term::Null => true,
        Term::List(items) => items.is_empty(),
        Term::Object(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Whether it holds nothing but empty values, as in `status: {conditions: []}`.
fn is_blank(term: &Term) -> bool {
    match term.unmarked() {
        Term::Object(entries) => entries.iter().all(|(_, value)| is_blank(value)),
        other => is_empty(other),
    }
}
