//! An Azure resource as Terraform's `azapi_resource`.

use super::ResourceType;
use crate::term::{Key, Term};
use crate::terraform;

pub(crate) const RESOURCE: terraform::ResourceType = terraform::ResourceType {
    mode: terraform::Mode::Managed,
    name: "azapi_resource",
    provider: &terraform::Requirement {
        name: "azapi",
        source: "Azure/azapi",
        version: "~> 2.0",
    },
};

/// The fields that are arguments of their own rather than part of `body`.
const ARGUMENTS: [&str; 4] = ["name", "parent_id", "location", "tags"];

/// The resource's arguments, as an object. A key whose value is `Construct::Blocks` is a block.
pub(crate) fn arguments(ty: ResourceType, value: Term) -> Term {
    let Term::Object(fields) = value else {
        return value;
    };
    let (own, body): (Vec<_>, _) = fields
        .into_iter()
        .partition(|(name, _)| ARGUMENTS.contains(&&**name));
    let ty = Term::String(format!("{}@{}", ty.name, ty.api_version));
    let mut arguments = vec![("type".into(), ty)];
    arguments.extend(own);
    arguments.push(("body".into(), Term::Object(body)));
    Term::Object(arguments)
}

/// Where a field is among the arguments, for `ignore_changes`.
pub(crate) fn argument(arguments: Term, field: Key) -> Term {
    if ARGUMENTS.contains(&&*field) {
        arguments.attribute(field)
    } else {
        arguments.attribute("body").attribute(field)
    }
}

/// Reads a field back from an instance of the resource.
pub(crate) fn attribute(instance: Term, field: Key) -> Term {
    if field == "id" || ARGUMENTS.contains(&&*field) {
        instance.attribute(field)
    } else {
        whole(instance).attribute(field)
    }
}

/// Reads all the fields back, as one object.
pub(crate) fn whole(instance: Term) -> Term {
    instance.attribute("output")
}
