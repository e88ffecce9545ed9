//! The JSON keys that a template and a nested template share.

use super::id::{Home, ResourceId};
use super::syntax::text;
use crate::azure::ResourceType;
use crate::tree::{Key, Term};

pub(super) const GROUP_SCHEMA: &str =
    "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#";
pub(super) const SUBSCRIPTION_SCHEMA: &str =
    "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#";

pub(super) fn header(schema: &str) -> Vec<(&'static str, Term)> {
    vec![
        ("$schema", text(schema)),
        ("contentVersion", text("1.0.0.0")),
    ]
}

/// The keys of a resource in the template that deploys it.
pub(super) fn resource(ty: &ResourceType, id: &ResourceId, body: &Term) -> Vec<(Key, Term)> {
    let mut keys = vec![
        ("type".into(), text(ty.name)),
        ("apiVersion".into(), text(ty.api_version)),
    ];
    let tenant = (id.home == Home::Tenant).then(|| text("/"));
    keys.extend(id.extends.clone().or(tenant).map(|it| ("scope".into(), it)));
    keys.push(("name".into(), id.full_name()));
    if let Term::Object(entries) = body {
        keys.extend(entries.iter().cloned());
    }
    keys
}
