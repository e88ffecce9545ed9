//! An Azure resource as Terraform's `azapi_resource`.

use super::identity;
use crate::azure::{self, Fields, Provider, ResourceType, Scope, unless_secret};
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

/// The month of azapi 2.5, the oldest version that a stack allows. The provider has Azure's schemas
/// built in, and unless its validation is off, it refuses an API version that is not among them.
const NEWEST_KNOWN_MONTH: &str = "2025-06";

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
        && let Some(block) = identity::block(&body[position].1)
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
    if is_newer_than_provider(&ty) {
        arguments.push(("schema_validation_enabled".into(), Term::Bool(false)));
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

/// An API version starts with its date, as in `2025-09-01-preview`.
fn is_newer_than_provider(ty: &ResourceType) -> bool {
    let month = ty.api_version.get(..NEWEST_KNOWN_MONTH.len());
    month.is_some_and(|month| month.starts_with("20") && month > NEWEST_KNOWN_MONTH)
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
        // The provider puts a resource group in its own subscription. No other type has a default.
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

/// Divides `fields` into those for `body` and those for `sensitive_body`.
///
/// The provider merges the two again, object by object, so `{a = {b = 1, c = secret}}` is divided
/// into `{a = {b = 1}}` and `{a = {c = secret}}`. A list cannot be divided like that, so all of it
/// is secret if one item is.
fn split_secrets(fields: Fields) -> (Fields, Fields) {
    let (mut plain, mut secret) = (Vec::new(), Vec::new());
    for (key, value) in fields {
        if !value.any_op(&|op| matches!(op, Op::Marked(Mark::Sensitive, _))) {
            plain.push((key, value));
        } else if let Some(Term::Object(inner)) = unless_secret(&value)
            && !is_large_shared_data(&value)
        {
            let (inner_plain, inner_secret) = split_secrets(inner.clone());
            let inner_plain = azure::with_marks_of(&value, Term::Object(inner_plain));
            plain.push((key.clone(), inner_plain));
            secret.push((key, Term::Object(inner_secret)));
        } else {
            secret.push((key, value));
        }
    }
    (plain, secret)
}

/// Data that holds one part many times over may be far too large to take apart.
fn is_large_shared_data(value: &Term) -> bool {
    value.weight() > 100_000 && azure::marks(value).any(|mark| matches!(mark, Mark::Shared(_)))
}

/// Where a field usually is among the arguments, for `ignore_changes`. [`super::ignored`] corrects
/// the path once the arguments are laid out.
pub(crate) fn argument(arguments: Term, field: Key) -> Term {
    if field == "identity" || ARGUMENTS.contains(&&*field) {
        arguments.attribute(field)
    } else {
        arguments.attribute("body").attribute(field)
    }
}

/// Reads a field back from an instance of the resource.
///
/// `identity` comes from Azure's answer like the rest, since the `identity` block is empty when the
/// field is in `body`.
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

/// The path among the resource's fields that a path among the arguments stands for:
/// `body.properties.sku` is `properties.sku`, and `tags` is `tags`.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments_of(api_version: &'static str, fields: Fields) -> Term {
        let ty = ResourceType {
            name: arm::RESOURCE_GROUPS,
            api_version,
            scopes: &[Scope::Subscription],
            read_only: false,
        };
        let name = ("name".into(), Term::String("shop".into()));
        arguments(ty, Term::Object([name].into_iter().chain(fields).collect()))
    }

    fn object<const N: usize>(entries: [(&'static str, Term); N]) -> Term {
        Term::Object(entries.map(|(key, value)| (key.into(), value)).into())
    }

    fn warned(term: Term) -> Term {
        Term::mistake(Cause::InexactIgnore, "a warning", Some(term))
    }

    #[test]
    fn validation_is_off_only_for_versions_that_the_provider_may_not_know() {
        let setting = |version| {
            let arguments = arguments_of(version, Vec::new());
            arguments.get("schema_validation_enabled").cloned()
        };
        assert_eq!(setting("2024-03-01"), None);
        assert_eq!(setting("2025-06-01-preview"), None);
        assert_eq!(setting("2025-07-01"), Some(Term::Bool(false)));
        assert_eq!(setting("2026-01-01-preview"), Some(Term::Bool(false)));
    }

    #[test]
    fn a_warning_on_an_object_moves_nothing_and_is_kept() {
        let (user, id) = (
            Term::String("UserAssigned".into()),
            Term::String("/id".into()),
        );
        let ids = warned(object([("/id", warned(object([])))]));
        let identity = warned(object([
            ("type", user.clone()),
            ("userAssignedIdentities", ids),
        ]));
        let key = Term::String("key".into()).sensitive();
        let properties = warned(object([("on", Term::Bool(true)), ("key", key.clone())]));
        let fields = vec![
            ("identity".into(), identity),
            ("properties".into(), properties),
        ];
        let arguments = arguments_of("2024-03-01", fields);

        let ids = warned(Term::List(vec![warned(id)]));
        let block = warned(object([("type", user), ("identity_ids", ids)]));
        assert_eq!(
            arguments.get("identity"),
            Some(&TerraformOp::Blocks(vec![block]).into())
        );
        let plain = object([("properties", warned(object([("on", Term::Bool(true))])))]);
        assert_eq!(arguments.get("body"), Some(&plain));
        let secret = object([("properties", object([("key", key)]))]);
        assert_eq!(arguments.get("sensitive_body"), Some(&secret));
    }
}
