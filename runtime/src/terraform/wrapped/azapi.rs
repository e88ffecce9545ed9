//! An Azure resource as Terraform's `azapi_resource`.

use crate::azure::{self, Fields, Provider, ResourceType, Scope};
use crate::terraform::document::Body;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Key, Mark, Mistake, Mode, Op, Term, TerraformType};
use crate::{arm, generated};

pub(crate) const RESOURCE: TerraformType = TerraformType {
    mode: Mode::Managed,
    name: "azapi_resource",
    provider: &<Provider as generated::Provider>::REQUIREMENT,
};

/// The fields that are arguments of their own rather than part of `body`.
const ARGUMENTS: [&str; 4] = ["name", "parent_id", "location", "tags"];

/// The resource's arguments, as an object. A key whose value is `TerraformOp::Blocks` is a block.
pub(crate) fn arguments(ty: ResourceType, value: Term) -> Term {
    let (mut body, problems) = azure::fields(&ty, &value);
    let mut arguments = vec![("type".into(), type_argument(&ty))];
    for name in ARGUMENTS {
        let given = body.iter().position(|(key, _)| key == name);
        let mut given = given.map(|position| body.remove(position).1);
        if name == "parent_id" {
            given = parent_id(&ty, given);
        }
        arguments.extend(given.map(|value| (name.into(), value)));
    }
    if let Some(position) = body.iter().position(|(key, _)| key == "identity")
        && let Some(block) = identity_block(&body[position].1)
    {
        let (key, _) = body.remove(position);
        arguments.push((key, TerraformOp::Blocks(vec![block]).into()));
    }
    let (plain, secret) = split_secrets(body);
    for (name, part) in [("body", plain), ("sensitive_body", secret)] {
        if !part.is_empty() {
            arguments.push((name.into(), Term::Object(part)));
        }
    }
    for (path, Mistake { cause, message }) in problems {
        // A mistake in the resource as a whole is shown at its type.
        let key = if path.is_empty() { "type".into() } else { path };
        match arguments.iter_mut().find(|(name, _)| *name == key) {
            Some((_, value)) => *value = Term::mistake(cause, message, Some(value.clone())),
            None => arguments.push((key.into(), Term::mistake(cause, message, None))),
        }
    }
    Term::Object(arguments)
}

/// The arguments of the data source that reads a resource.
pub(crate) fn existing(ty: ResourceType, id: Term) -> Body {
    let id = match arm::mismatch(&id, ty.name) {
        Some(message) => Term::mistake(Cause::InvalidReference, message, Some(id)),
        None => id,
    };
    let mut body = Body::default();
    body.expression("type", type_argument(&ty));
    body.expression("resource_id", id);
    body
}

fn type_argument(ty: &ResourceType) -> Term {
    Term::String(format!("{}@{}", ty.name, ty.api_version))
}

fn parent_id(ty: &ResourceType, given: Option<Term>) -> Option<Term> {
    match given {
        Some(id) => Some(match arm::wrong_parent(ty, &id) {
            Some(message) => Term::mistake(Cause::InvalidReference, message, Some(id)),
            None => id,
        }),
        // The one type for which the provider fills in its subscription.
        None if ty.name == arm::RESOURCE_GROUPS => None,
        None if ty.parent().is_none() && ty.scopes == [Scope::Tenant] => {
            Some(Term::String("/".into()))
        }
        None => {
            let parent = ty.describe_parent();
            let message =
                format!("a stack has no scope of its own; set this to the ID of {parent}");
            Some(Term::mistake(Cause::MissingField, message, None))
        }
    }
}

/// `None` if the block cannot say all of it. The provider then takes it in `body`.
fn identity_block(identity: &Term) -> Option<Term> {
    const TYPES: [&str; 4] = [
        "SystemAssigned",
        "UserAssigned",
        "SystemAssigned, UserAssigned",
        "None",
    ];
    let Term::Object(fields) = identity else {
        return None;
    };
    let mut block = Vec::new();
    for (name, value) in fields {
        block.push(match (&**name, value) {
            ("type", Term::String(given)) => {
                // Services disagree on the space after the comma.
                let same = |known: &&str| known.replace(' ', "") == given.replace(' ', "");
                (
                    name.clone(),
                    Term::String(TYPES.into_iter().find(same)?.into()),
                )
            }
            ("type", Term::Op(_)) => (name.clone(), value.clone()),
            ("userAssignedIdentities", _) => ("identity_ids".into(), identity_ids(value)?),
            _ => return None,
        });
    }
    block.sort_by_key(|(name, _)| name != "type");
    (block.first()?.0 == "type").then_some(Term::Object(block))
}

fn identity_ids(identities: &Term) -> Option<Term> {
    let is_empty = |value: &Term| matches!(value, Term::Object(fields) if fields.is_empty());
    let ids: Option<Vec<Term>> = match (identities, identities.terraform_op()) {
        (Term::Object(entries), _) => (entries.iter())
            .map(|(id, value)| is_empty(value).then(|| Term::String(id.to_string())))
            .collect(),
        (_, Some(TerraformOp::Entries(entries))) => (entries.iter())
            .map(|(id, value)| is_empty(value).then(|| id.clone()))
            .collect(),
        _ => None,
    };
    ids.map(Term::List)
}

/// What is not secret, and what is. The provider applies the second to the first as a merge patch,
/// which replaces lists whole, so a list goes where its most secret item does.
fn split_secrets(fields: Fields) -> (Fields, Fields) {
    let (mut plain, mut secret) = (Vec::new(), Vec::new());
    for (key, value) in fields {
        let holds_secret = value.any_op(&|op| matches!(op, Op::Marked(Mark::Sensitive, _)));
        match value {
            Term::Object(inner) if holds_secret => {
                let (inner_plain, inner_secret) = split_secrets(inner);
                plain.push((key.clone(), Term::Object(inner_plain)));
                secret.push((key, Term::Object(inner_secret)));
            }
            value if holds_secret => secret.push((key, value)),
            value => plain.push((key, value)),
        }
    }
    (plain, secret)
}

/// Where a field is among the arguments, for `ignore_changes`.
pub(crate) fn argument(arguments: Term, field: Key) -> Term {
    if field == "identity" || ARGUMENTS.contains(&&*field) {
        arguments.attribute(field)
    } else {
        arguments.attribute("body").attribute(field)
    }
}

/// Reads a field back from an instance of the resource.
pub(crate) fn attribute(ty: &ResourceType, instance: Term, field: Key) -> Term {
    match &*field {
        // Azure's answer has no version, and the resource's `type` has both in one string.
        "apiVersion" => Term::String(ty.api_version.into()),
        "type" => Term::String(ty.name.into()),
        name if is_in_output(name) => whole(instance).attribute(field),
        _ => instance.attribute(field),
    }
}

/// Whether a field is read from Azure's answer, rather than from an attribute of its own.
pub(crate) fn is_in_output(field: &str) -> bool {
    !["id", "type", "apiVersion"].contains(&field) && !ARGUMENTS.contains(&field)
}

/// The path among the resource's fields that a path among the arguments stands for.
pub(crate) fn field_path<'p, 's>(path: &'p [&'s str]) -> Option<&'p [&'s str]> {
    match path {
        ["body", first, ..] if !ARGUMENTS.contains(first) => Some(&path[1..]),
        [first, ..] if ARGUMENTS.contains(first) => Some(path),
        _ => None,
    }
}

/// Reads all the fields back, as one object.
pub(crate) fn whole(instance: Term) -> Term {
    instance.attribute("output")
}
