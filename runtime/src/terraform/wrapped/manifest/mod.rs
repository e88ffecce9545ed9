//! Makes a Kubernetes object fit the provider's `kubernetes_manifest`.
//!
//! The provider plans an `object` from the `manifest`, and fails with "inconsistent result" unless
//! the server gives back exactly that. So what the server would respell or leave out is written the
//! server's way, and what cannot be known beforehand is listed in `computed_fields`.

mod computed;
mod identity;
mod optional;
mod reads;
mod respell;
mod secrets;

use computed::ComputedFields;
pub(crate) use reads::{HiddenObjects, plain_path};
pub(crate) use secrets::secret_paths;

use crate::kubernetes::{Identity, Scope, at, entries_mut, extended_fields, is_built_in, pod_spec};
use crate::terraform::document::{Attribute, Body, Item, Reading};
use crate::tree::terraform::call;
use crate::tree::{Cause, Op, Problem, Term};

/// What only the whole stack can tell about an object.
pub(crate) struct Surroundings<'a> {
    pub scope: Option<Scope>,
    pub holds_secret: bool,
    /// Whether a term is a variable whose default is null.
    pub defaults_to_null: &'a dyn Fn(&Term) -> bool,
}

/// The object in the body of a `kubernetes_manifest`.
pub(crate) fn object(body: &Body) -> Option<&Term> {
    argument(body, "manifest")
}

/// Rewrites a body that has been checked. The problems' paths start at the object.
pub(crate) fn adapt(body: &mut Body, surroundings: &Surroundings<'_>) -> Vec<Problem> {
    let ignores_text = ignores(body, "stringData");
    let ignores_account = ignores(body, "serviceAccountName");
    let Some((position, object)) = object_mut(body) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    let mut computed = ComputedFields::default();
    let Identity { group, kind, .. } = Identity::of(object);
    let built_in_kind = (is_built_in(group) && !kind.is_empty()).then(|| kind.to_owned());

    identity::adapt(object, surroundings.scope, &mut problems);
    if let Some(kind) = &built_in_kind {
        for path in extended_fields(kind, object) {
            computed.always(path);
        }
        if !ignores_account {
            repeat_account_name(kind, object);
        }
        if kind == "Secret" {
            secrets::adapt_secret(object, !ignores_text, surroundings, &mut computed);
        }
    }
    if surroundings.holds_secret {
        secrets::mark_literals(object);
    }
    if let Some(kind) = &built_in_kind {
        respell::object(kind, object, surroundings, &mut computed);
    }

    let mut added = Body::default();
    if let Some(list) = computed.joined_to(argument(body, "computed_fields")) {
        match argument(body, "computed_fields") {
            Some(_) => body.set("computed_fields", list, Reading::Expression),
            None => added.expression("computed_fields", list),
        }
    }
    if surroundings.holds_secret && argument(body, "object").is_some() {
        problems.push(Problem::new(
            Cause::VisibleSecret,
            "plans will show this object's secret, since hiding it takes the `object` argument; \
             leave that unset, or keep the secret in a `kubernetes_secret_v1`",
        ));
    } else if surroundings.holds_secret {
        // The provider copies every value to `object`, where Terraform no longer knows which were
        // sensitive. A null leaves `object` to the provider, but its mark stays in plan and state.
        added.expression("object", call("sensitive", vec![Term::Null]));
    }
    body.items.splice(position + 1..position + 1, added.items);
    problems
}

/// The server copies a pod's `serviceAccountName` to the older `serviceAccount`. The provider sends
/// back whatever the manifest does not set, so without this a pod could never lose its account.
fn repeat_account_name(kind: &str, object: &mut Term) {
    let Some(pod) = pod_spec(kind).and_then(|path| path.split('.').try_fold(object, field_mut))
    else {
        return;
    };
    let lacks_alias = at(pod, &["serviceAccount"]).is_none_or(|it| it.as_str() == Some(""));
    if let Some(name) = pod
        .get("serviceAccountName")
        .filter(|_| lacks_alias)
        .cloned()
        && let Some(fields) = entries_mut(pod)
    {
        fields.retain(|(key, _)| key != "serviceAccount");
        fields.push(("serviceAccount".into(), name));
    }
}

fn field_mut<'a>(object: &'a mut Term, name: &str) -> Option<&'a mut Term> {
    let (_, value) = entries_mut(object)?
        .iter_mut()
        .find(|(key, _)| key == name)?;
    Some(value)
}

/// Whether the user has listed the replicas as computed. `ignore_changes` would not do: the
/// provider plans its `object` from the ignored value all the same.
pub(crate) fn leaves_replicas_to_others(body: &Body) -> bool {
    matches!(
        argument(body, "computed_fields").map(Term::unmarked),
        Some(Term::List(paths)) if paths.iter().any(|it| it.as_str() == Some("spec.replicas"))
    )
}

/// Whether a path of `ignore_changes` goes through a field of this name.
fn ignores(body: &Body, field: &str) -> bool {
    let lifecycle = body.blocks().find(|block| block.kind == "lifecycle");
    let paths = lifecycle.and_then(|block| argument(&block.body, "ignore_changes"));
    paths.is_some_and(|paths| {
        paths.any_op(&|op| matches!(op, Op::Attribute(_, name) if name == field))
    })
}

fn argument<'a>(body: &'a Body, name: &str) -> Option<&'a Term> {
    let found = body.attributes().find(|argument| argument.name == name)?;
    at(&found.value, &[]).map(|_| &found.value)
}

fn object_mut(body: &mut Body) -> Option<(usize, &mut Term)> {
    let mut items = body.items.iter_mut().enumerate();
    items.find_map(|(position, item)| match item {
        Item::Attribute(Attribute { name, value, .. }) if name == "manifest" => {
            Some((position, value))
        }
        _ => None,
    })
}
