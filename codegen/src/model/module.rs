//! What there is to know about a Terraform module besides its inputs and outputs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The definition whose fields are a module's variables.
pub(crate) const MODULE_INPUTS: &str = "inputs";

/// The definition whose fields are a module's outputs.
pub(crate) const MODULE_OUTPUTS: &str = "outputs";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TerraformModule {
    pub source: ModuleSource,
    /// By the module's own name for each.
    pub providers: BTreeMap<String, NeededProvider>,
    /// It has a `provider` block, or calls a module that has. Terraform cannot repeat such a one.
    pub configures_providers: bool,
}

/// Where a call finds the module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum ModuleSource {
    /// A path with `/` between its parts. In a snapshot it starts at the snapshot's folder, and in a
    /// model at the crate's.
    Folder(String),
    Registry {
        address: String,
        version: String,
    },
    /// Anything else that Terraform fetches. The address alone says which revision it is.
    Url {
        address: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        version: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NeededProvider {
    /// As in `required_providers`: `hashicorp/google`.
    pub source: String,
    /// The module's constraints and those of the modules that it calls: `>= 6.2, < 7`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// The configurations that a call must pass, without the provider's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// For a module that was fetched: the version whose schema gave its outputs their types.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed_with: Option<String>,
}

impl TerraformModule {
    /// The configurations that a call must pass, such as `google.replica`.
    pub fn aliases(&self) -> impl Iterator<Item = String> {
        (self.providers.iter()).flat_map(|(name, provider)| {
            (provider.aliases.iter()).map(move |alias| format!("{name}.{alias}"))
        })
    }
}
