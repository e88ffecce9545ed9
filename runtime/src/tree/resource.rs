//! What identifies a type of resource, as generated code states it.

/// Which schema a resource comes from, and its identity there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Family {
    Terraform(TerraformType),
    /// Its `apiVersion` and `kind` are in the value.
    Kubernetes,
    Azure(AzureType),
    /// Its fields are the inputs of a Terraform module.
    Module(&'static ModuleType),
}

/// What a call of a Terraform module must know, besides its inputs.
#[derive(Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct ModuleType {
    pub source: ModuleSource,
    /// The module's own name for each of its providers, and the name that a generated crate has.
    pub providers: &'static [(&'static str, &'static str)],
    /// The configurations that a call must pass, such as `google.replica`.
    pub aliases: &'static [&'static str],
    /// It has a `provider` block of its own.
    pub configures_providers: bool,
}

#[derive(Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum ModuleSource {
    /// The folder of the generated crate when it was compiled, its name, and the way from there to
    /// the module.
    Folder(&'static str, &'static str, &'static str),
    /// An address and an exact version.
    Registry(&'static str, &'static str),
    Url(&'static str),
}

/// An entry of `required_providers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Requirement {
    pub name: &'static str,
    pub source: &'static str,
    /// Empty when the schema's version is not known.
    pub version: &'static str,
}

/// A provider's type of resource, such as `google_compute_disk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct TerraformType {
    pub mode: Mode,
    pub name: &'static str,
    pub provider: &'static Requirement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

impl Mode {
    /// The kind of block that declares one.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Managed => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
        }
    }

    pub(crate) fn address(self, resource_type: &str, name: &str) -> String {
        match self {
            Self::Managed => [resource_type, name].join("."),
            _ => [self.keyword(), resource_type, name].join("."),
        }
    }
}

/// An Azure resource type, in one API version.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AzureType {
    /// `Microsoft.Storage/storageAccounts/blobServices`.
    pub name: &'static str,
    pub api_version: &'static str,
    /// Empty when it can be deployed anywhere.
    pub scopes: &'static [AzureScope],
    /// Azure makes these itself.
    pub read_only: bool,
}

/// Where an Azure resource can be deployed.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AzureScope {
    Tenant,
    ManagementGroup,
    Subscription,
    ResourceGroup,
    Extension,
}

/// The Terraform resource that manages something which is not a provider's own resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// `kubernetes_manifest`, around a Kubernetes object.
    Manifest,
    /// `azapi_resource`, around an Azure resource.
    Azapi(AzureType),
}
