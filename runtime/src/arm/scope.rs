//! The functions that ARM has only in some templates, or only in some places of one.

use crate::azure::{ResourceType, Scope};

/// Why a template of this scope cannot call `function`, if it cannot.
pub(super) fn missing_function(scope: Scope, function: &str) -> Option<&'static str> {
    match &*function.to_ascii_lowercase() {
        "resourcegroup" if scope == Scope::Subscription => Some(
            "a subscription's template has no `resourceGroup()`; use the handle of a group that it \
             adds, or `deployment().location()`",
        ),
        "managementgroup" => Some(
            "only a management group's template has `managementGroup()`; take its ID as a parameter",
        ),
        _ => None,
    }
}

/// For `deployment().location` in a resource group's template.
pub(super) const NO_DEPLOYMENT_LOCATION: &str =
    "a deployment to a resource group has no location; use `resource_group().location()`";

/// For `resourceId(type, name)` in a subscription's template, where the type needs a group. ARM
/// would make an ID with no group in it, which names nothing.
pub(super) const NO_OWN_GROUP: &str = "this is the ID of a resource in the template's own resource \
    group, and a subscription's template has none; use the resource's handle, or its full ID";

/// Whether a resource of this type can be in a resource group, but not directly in a subscription.
pub(super) fn needs_group(ty: &ResourceType) -> bool {
    ty.allows(Scope::ResourceGroup) && !ty.allows(Scope::Subscription)
}

/// The place in a template that an expression is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    ParameterDefault,
    /// A field of a resource that has a `copy` loop.
    Loop,
    Other,
}

/// Why ARM refuses `function` in this place, if it does.
pub(super) fn misplaced_function(place: Place, function: &str) -> Option<String> {
    match &*function.to_ascii_lowercase() {
        "utcnow" | "newguid" if place != Place::ParameterDefault => Some(format!(
            "ARM has `{function}` only in a parameter's default; call it there, and use the parameter"
        )),
        "copyindex" if place != Place::Loop => Some(format!(
            "ARM has `{function}` only inside a loop; use the index that `arm::copy` gives"
        )),
        _ => None,
    }
}

/// The namespaces whose types apply to a whole resource group or subscription as well as to one
/// resource, as a role assignment or a budget does.
const FOR_WHOLE_SCOPES: [&str; 16] = [
    "Microsoft.Advisor",
    "Microsoft.Authorization",
    "Microsoft.Blueprint",
    "Microsoft.Consumption",
    "Microsoft.CostManagement",
    "Microsoft.EventGrid",
    "Microsoft.Help",
    "Microsoft.Maintenance",
    "Microsoft.ManagedNetwork",
    "Microsoft.ManagedServices",
    "Microsoft.PolicyInsights",
    "Microsoft.Quota",
    "Microsoft.ResourceHealth",
    "Microsoft.Resources",
    "Microsoft.Security",
    "Microsoft.Support",
];

/// Whether a resource of this type probably needs another to extend, although its schema allows any
/// scope. The schemas say the same of an Arc storage class, which needs a cluster, as of a role
/// assignment, which does not.
pub(super) fn probably_extends(ty: &ResourceType, scope: Scope) -> bool {
    let namespace = ty.name.split('/').next().unwrap_or_default();
    let is_it = |name: &&str| name.eq_ignore_ascii_case(namespace);
    // A subscription's own diagnostic settings are for its activity log.
    let is_activity_log = scope == Scope::Subscription && is_it(&"Microsoft.Insights");
    ty.scopes.is_empty() && !ty.read_only && !is_activity_log && !FOR_WHOLE_SCOPES.iter().any(is_it)
}
