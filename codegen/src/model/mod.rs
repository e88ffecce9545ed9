//! The one model that every reader produces and every later step consumes.
//!
//! It holds the schemas' own words. It knows nothing of Rust, and nothing of file formats.

mod module;
mod rule;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use module::*;
pub(crate) use rule::*;
pub(crate) use types::*;

use crate::error::{Error, Place};

/// Everything that becomes one crate.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub family: Family,
    /// By the schema's own name for each, which is also what `include` globs and patches match:
    /// `google_compute_disk`, `data.google_project`, `ephemeral.random_password`, `provider`,
    /// `io.k8s.api.core.v1.Pod`, `Microsoft.Storage/storageAccounts@2023-05-01`.
    pub definitions: BTreeMap<DefinitionId, Definition>,
    /// Provider-defined functions, by name.
    pub functions: BTreeMap<String, Function>,
    /// The definitions of a provider whose rules were left out when those of others were learnt.
    pub unlearnt: BTreeSet<DefinitionId>,
    /// About the files as a whole, and so reported whatever is selected.
    pub warnings: Vec<Error>,
}

pub(crate) type DefinitionId = String;

impl Model {
    pub fn new(family: Family) -> Self {
        Self {
            family,
            definitions: BTreeMap::new(),
            functions: BTreeMap::new(),
            unlearnt: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }
}

/// Which system a model's types are written for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Terraform(Provider),
    /// A cluster's OpenAPI documents, or CRDs.
    Kubernetes,
    JsonSchema,
    Azure,
    Module(TerraformModule),
    /// The values of a Helm chart.
    Chart(Chart),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chart {
    pub name: String,
    pub version: String,
    /// What `helm` is given to render.
    pub archive: std::sync::Arc<[u8]>,
    /// A template may ask for the time.
    pub reads_clock: bool,
    /// Helm would need the network to check values against the chart's schema.
    pub has_remote_schema: bool,
}

impl Family {
    /// Whether its types are written only as Terraform's language, and never read.
    pub fn is_terraform(&self) -> bool {
        matches!(self, Self::Terraform(_) | Self::Module(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Provider {
    /// The local name: `google`.
    pub name: String,
    /// As in `required_providers`: `hashicorp/google`. It starts with the host of a public registry
    /// only if the user named that.
    pub source: String,
    /// A dump does not record it, so it comes from the pin.
    pub version: Option<String>,
}

/// OpenTofu and Terraform each fill in their own where a provider's source has no host.
const PUBLIC_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// A provider's source without the host of a public registry: `hashicorp/google`.
pub(crate) fn short_source(source: &str) -> &str {
    match source.split_once('/') {
        Some((host, rest)) if PUBLIC_HOSTS.contains(&&*host.to_lowercase()) => rest,
        _ => source,
    }
}

/// A type that the schema names.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub address: Address,
    /// The service or namespace, which becomes a Cargo feature. A definition refers only to
    /// definitions of its own service, or of none.
    pub service: Option<String>,
    /// `None` for a type that only other types use.
    pub role: Option<Role>,
    pub docs: Docs,
    pub place: Place,
    /// Readers inline every other kind of named type where it is used. A broken schema keeps its
    /// error here, so that it blocks nothing unless it is selected.
    pub body: Result<Composite, Error>,
    /// What its values must be, beyond their types.
    pub rules: Vec<Rule>,
    /// Parts that were left untyped; reported if the definition is selected.
    pub warnings: Vec<Error>,
}

/// Where a definition belongs, in the schema's words and letter case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address {
    /// `["core", "v1"]`, `["data", "client_config"]`, `["KubernetesRuntime", "v2024-03-01", "models"]`.
    pub namespace: Vec<String>,
    pub name: String,
    /// The last part of the namespace is this definition's own, and its anonymous types live there
    /// (`container_cluster::{ContainerCluster, NodeConfig}`). Otherwise they go in a module beside
    /// it (`v1::PersistentVolumeSpec`, `v1::persistent_volume_spec::AccessModes`).
    pub owns_namespace: bool,
}

/// What a program can do with a definition by itself, such as add it to a stack or to a chart.
///
/// `google_compute_disk` is a resource and `Deployment` a kind. `PodSpec` has no role: it is only
/// ever a part of something else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    ProviderConfiguration,
    /// With the type's full name: `google_compute_disk`.
    Resource(String),
    DataSource(String),
    EphemeralResource(String),
    KubernetesKind(KubernetesKind),
    /// Where the body is a union, each of its inline variants is such a resource too.
    AzureResource(AzureResource),
    /// The root of a JSON Schema file, or a chart's values.
    Document,
    /// The inputs of a Terraform module.
    ModuleCall,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KubernetesKind {
    pub api_version: String,
    pub kind: String,
    pub namespaced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AzureResource {
    /// `Microsoft.Storage/storageAccounts/blobServices`.
    pub resource_type: String,
    pub api_version: String,
    /// Where it can be deployed; empty when that is anywhere.
    pub scopes: Vec<AzureScope>,
    /// Azure makes these itself: they can be referred to, but not deployed.
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AzureScope {
    Tenant,
    ManagementGroup,
    Subscription,
    ResourceGroup,
    Extension,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Function {
    pub docs: Docs,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub description: String,
    pub ty: Type,
    pub nullable: bool,
}

/// What globs and reports call a provider's function: `functions.name_from_id`.
pub(crate) fn function_id(name: &str) -> String {
    format!("functions.{name}")
}
