//! Azure resources, in templates and in stacks.

mod arm;
mod azapi;
mod goldens;
mod ignored;
mod limits;
mod nested;
mod rules;
mod scopes;
mod templates;
mod types;

use ironform::prelude::*;
use ironform_azure::key_vault::v2023_07_01::vaults::secrets::Secret;
use ironform_azure::managed_identity::v2023_01_31::user_assigned_identities::UserAssignedIdentity;

const GROUP: &str = "/subscriptions/s/resourceGroups/g";

fn identity(name: impl IntoValue<String>) -> UserAssignedIdentity {
    let identity = UserAssignedIdentity::builder().name(name);
    identity.location("westeurope").build()
}

fn identity_in(parent: impl IntoValue<String>, name: &str) -> UserAssignedIdentity {
    let mut identity = identity(name);
    identity.parent_id.set(parent);
    identity
}

fn secret(vault: impl IntoValue<String>, value: impl IntoValue<String>) -> Secret {
    let secret = Secret::builder().name("key").parent_id(vault);
    secret.properties_with(|p| p.value(value)).build()
}
