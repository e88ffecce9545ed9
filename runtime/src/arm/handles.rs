//! What a field of a resource's handle is in ARM's terms.
//!
//! `identity.name()` is the name that the template gave it, `identity.id()` is a call of
//! `resourceId`, and `identity.properties().client_id()` is `reference(…).clientId`.

use super::id::{self, ResourceId, Target};
use super::nested;
use super::syntax::{call, text};
use crate::azure::{Access, ResourceType};
use crate::tree::{Kind, Term};
use crate::typed::Type;

/// A resource that the template deploys.
pub(super) struct Deployed {
    /// Among the template's resources.
    pub position: usize,
    pub ty: ResourceType,
    /// Its generated struct.
    pub kind: Kind,
    pub id: ResourceId,
    /// Its fields as the program gave them, with the marks on its secrets.
    pub given: Term,
    /// Its fields as they are written, apart from the name.
    pub body: Term,
    /// The ID of the nested deployment that holds it.
    pub deployment: Option<ResourceId>,
    pub is_loop: bool,
    pub is_conditional: bool,
}

/// Where the value of a handle's field comes from.
pub(super) struct Source<'s> {
    pub start: Term,
    /// The steps that lead from `start` to the value.
    pub rest: &'s [Access],
    /// Whether `start` is the output of a nested deployment, which must then hold the value.
    pub is_nested_output: bool,
}

impl<'s> Source<'s> {
    pub fn new(start: Term, rest: &'s [Access]) -> Self {
        Self {
            start,
            rest,
            is_nested_output: false,
        }
    }
}

/// The field at `steps` of a resource that the template deploys.
///
/// What the template itself sets is used directly: ARM can have that before deploying anything,
/// and Azure does not give secrets back.
pub(super) fn deployed<'s>(resource: &Deployed, steps: &'s [Access]) -> Source<'s> {
    let id = resource.id.to_term();
    if let Some(known) = from_id(&resource.ty, &id, Some(&resource.id), steps) {
        return Source::new(known, &[]);
    }
    let set = (steps.iter()).try_fold(&resource.body, |term, step| step.pick(term));
    // Azure adds fields of its own to the objects that it is given, so those are read back.
    let set = set.filter(|it| !matches!(it, Term::Null | Term::List(_) | Term::Object(_)));
    match (set, &resource.deployment) {
        (Some(set), _) => Source::new(set.clone(), &[]),
        // ARM knows the API version of a resource that it is sure to deploy.
        (None, None) => reference(&resource.ty, id, steps, resource.is_conditional),
        (None, Some(deployment)) => Source {
            is_nested_output: true,
            ..Source::new(nested::state(deployment), steps)
        },
    }
}

/// The field at `steps` of a resource that exists already.
pub(super) fn existing<'s>(ty: &ResourceType, id: &Term, steps: &'s [Access]) -> Source<'s> {
    let parsed = match id::parse(id) {
        Some(Target::Resource(parsed)) => Some(parsed),
        _ => None,
    };
    match from_id(ty, id, parsed.as_ref(), steps) {
        Some(known) => Source::new(known, &[]),
        None => reference(ty, id.clone(), steps, true),
    }
}

/// The fields that follow from the ID and the type, such as `name`, and so need no `reference`.
fn from_id(
    ty: &ResourceType,
    id: &Term,
    parsed: Option<&ResourceId>,
    steps: &[Access],
) -> Option<Term> {
    let [Access::Attribute(field)] = steps else {
        return None;
    };
    let words = || call("split", [id.clone(), text("/")]);
    Some(match (&**field, parsed) {
        ("id", _) => id.clone(),
        ("type", _) => text(ty.name),
        ("apiVersion", _) => text(ty.api_version),
        ("name", Some(parsed)) => parsed.names.last()?.clone(),
        ("name", None) => call("last", [words()]),
        ("parent_id", Some(parsed)) => match (ty.parent(), parsed.names.split_last()) {
            (Some(parent), Some((_, names))) => ResourceId {
                ty: parent.to_owned(),
                names: names.to_vec(),
                ..parsed.clone()
            }
            .to_term(),
            _ => (parsed.extends.clone()).unwrap_or_else(|| parsed.home.to_term()),
        },
        ("parent_id", None) => {
            // The ID ends in `/subnets/a` for a child or a group, and otherwise in
            // `/providers/Microsoft.Network/virtualNetworks/a`.
            let is_short = ty.parent().is_some() || ty.name == id::RESOURCE_GROUPS;
            let own = if is_short { 2 } else { 4 };
            let kept = call("sub", [call("length", [words()]), own.to_term()]);
            call("join", [call("take", [words(), kept]), text("/")])
        }
        _ => return None,
    })
}

/// A call of `reference`, and the steps to take from its result. That result is the resource's
/// `properties` unless the call asks for the `full` resource.
fn reference<'s>(
    ty: &ResourceType,
    id: Term,
    steps: &'s [Access],
    needs_version: bool,
) -> Source<'s> {
    let version = text(ty.api_version);
    match steps {
        [Access::Attribute(first), rest @ ..] if first == "properties" => {
            let arguments = [id].into_iter().chain(needs_version.then_some(version));
            Source::new(call("reference", arguments), rest)
        }
        _ => Source::new(call("reference", [id, version, text("full")]), steps),
    }
}
