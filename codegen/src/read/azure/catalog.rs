//! What the readers found, before anything has its final name.

use std::collections::BTreeMap;

use super::names::{Spellings, TypeName, singular};
use super::{envelope, models};
use crate::error::{Error, Place};
use crate::model::{
    Address, AzureResource, AzureScope, Composite, Definition, Docs, Family, Model, Role, Rule,
};

#[derive(Default)]
pub(super) struct Catalog {
    /// By [`TypeName::key`].
    resources: BTreeMap<String, Resource>,
    /// By whatever the reader put in `Type::Named`. Each is used in one namespace and version only.
    pub models: BTreeMap<String, NamedContent>,
}

pub(super) struct Resource {
    pub name: TypeName,
    /// Sorted; empty for anywhere.
    pub scopes: Vec<AzureScope>,
    pub read_only: bool,
    /// An object, or a union of inline objects.
    pub content: Content,
}

pub(super) struct NamedContent {
    pub name: String,
    pub content: Content,
}

/// What a definition holds, before it has an address and a role.
#[derive(Clone)]
pub(super) struct Content {
    pub docs: Docs,
    pub place: Place,
    pub body: Result<Composite, Error>,
    pub rules: Vec<Rule>,
    pub warnings: Vec<Error>,
}

impl Catalog {
    /// A type that is defined twice keeps its first definition, and says so.
    pub fn add_resource(&mut self, resource: Resource) {
        match self.resources.get_mut(&resource.name.key()) {
            Some(first) => first.content.warnings.push(Error::at(
                resource.content.place,
                format!(
                    "{} is defined again; the definition in {} is used",
                    resource.name, first.content.place
                ),
            )),
            None => {
                self.resources.insert(resource.name.key(), resource);
            }
        }
    }

    pub fn into_model(self) -> Model {
        let spellings = Spellings::of(self.resources.values().map(|resource| &resource.name));
        let resources: Vec<&Resource> = self.resources.values().collect();
        let named = models::name(&resources, &self.models, &spellings);

        let mut model = Model::new(Family::Azure);
        let mut define = |id, address: Address, role, content: Content| {
            let definition = Definition {
                service: address.namespace.first().cloned(),
                address,
                role,
                docs: content.docs,
                place: content.place,
                body: content.body.map(|body| named.relink(&body)),
                rules: content.rules,
                warnings: content.warnings,
            };
            model.definitions.insert(id, definition);
        };
        for kept in &named.kept {
            let content = Content {
                rules: kept.rules.clone(),
                ..kept.content.clone()
            };
            define(kept.id.clone(), kept.address.clone(), None, content);
        }
        for resource in resources {
            let namespace = spellings.namespace(&resource.name);
            let address = Address {
                name: namespace.last().map(|s| singular(s)).unwrap_or_default(),
                namespace,
                owns_namespace: true,
            };
            let role = Role::AzureResource(AzureResource {
                resource_type: resource.name.resource_type(),
                api_version: resource.name.api_version.clone(),
                scopes: resource.scopes.clone(),
                read_only: resource.read_only,
            });
            let mut content = resource.content.clone();
            content.body = content.body.map(|body| envelope::wrap(resource, &body));
            content.rules.retain(|rule| !envelope::replaces(rule));
            define(resource.name.to_string(), address, Some(role), content);
        }
        model
    }
}
