//! The Terraform resources that manage Kubernetes objects and Azure resources.

use super::resource::{Mode, Requirement, ResourceType};
use crate::azure::azapi;
use crate::term::{Key, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    Manifest,
    Azapi(crate::azure::ResourceType),
}

const MANIFEST: ResourceType = ResourceType {
    mode: Mode::Managed,
    name: "kubernetes_manifest",
    provider: &Requirement {
        name: "kubernetes",
        source: "hashicorp/kubernetes",
        version: "",
    },
};

impl Wrapper {
    pub(crate) fn resource_type(self) -> ResourceType {
        match self {
            Self::Manifest => MANIFEST,
            Self::Azapi(_) => azapi::RESOURCE,
        }
    }

    /// The arguments of the Terraform resource that manages this value, as an object.
    pub(crate) fn arguments(self, value: Term) -> Term {
        match self {
            Self::Manifest => Term::Object(vec![("manifest".into(), value)]),
            Self::Azapi(ty) => azapi::arguments(ty, value),
        }
    }

    /// Where a field of the value is among those arguments.
    pub(crate) fn argument(self, arguments: Term, field: Key) -> Term {
        match self {
            Self::Manifest => arguments.attribute("manifest").attribute(field),
            Self::Azapi(_) => azapi::argument(arguments, field),
        }
    }

    /// Reads a field of the value back from an instance of the resource.
    pub(crate) fn attribute(self, instance: Term, field: Key) -> Term {
        match self {
            Self::Manifest => self.whole(instance).attribute(field),
            Self::Azapi(_) => azapi::attribute(instance, field),
        }
    }

    /// Reads all of the value back.
    pub(crate) fn whole(self, instance: Term) -> Term {
        match self {
            Self::Manifest => instance.attribute("object"),
            Self::Azapi(_) => azapi::whole(instance),
        }
    }
}
