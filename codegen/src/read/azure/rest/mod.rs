//! Azure's REST specs: Swagger 2.0, as in a checkout of azure-rest-api-specs.

mod hierarchy;
mod merge;
mod operations;
mod paths;
mod resources;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::Value;

use super::catalog::{Catalog, Content, NamedContent};
use super::walk::{for_each_leaf, for_each_link};
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{Composite, Family, Type};
use crate::read::openapi::{Documents, Lowering, Name, Names, segments};
use hierarchy::Hierarchy;
use merge::Merger;
use operations::Put;
use resources::Assembly;

/// Named types by [`key`].
type Models = BTreeMap<String, NamedContent>;

pub(super) fn recognises(document: &Value) -> bool {
    let mut paths = document["paths"].as_object().into_iter().flatten();
    document.get("swagger").is_some()
        && (document["host"] == "management.azure.com"
            || paths.any(|(path, _)| paths::ResourcePath::parse(path).is_some())
            || has_azure_extension(document))
}

/// Files of shared definitions have nothing else to show that they are Azure's.
fn has_azure_extension(value: &Value) -> bool {
    let mut members = value.as_object().into_iter().flatten();
    members.any(|(key, value)| key.starts_with("x-ms-") || has_azure_extension(value))
}

pub(super) fn read(specs: Vec<(&SourceFile, Value)>, catalog: &mut Catalog) -> Result<()> {
    let mut versions = BTreeMap::<String, (Documents, Vec<Place>)>::new();
    for (file, document) in specs {
        let version = document["info"]["version"].as_str();
        let version = version.filter(|it| !it.is_empty()).ok_or_else(|| {
            Error::at(file.place().child("info"), "this spec has no API version")
                .help("set `info.version` to a string such as \"2024-03-01\"")
        })?;
        let (documents, roots) = versions.entry(version.to_owned()).or_default();
        roots.push(documents.add(&file.path, document));
    }
    for (version, (documents, mut roots)) in versions {
        roots.sort_by(|a, b| a.file.cmp(&b.file));
        roots.dedup();
        read_version(&version, documents, &roots, catalog)?;
    }
    Ok(())
}

fn read_version(
    version: &str,
    mut documents: Documents,
    roots: &[Place],
    catalog: &mut Catalog,
) -> Result<()> {
    let mut types = BTreeMap::<String, Vec<Put>>::new();
    for root in roots {
        for put in operations::puts(&mut documents, root, version)? {
            types.entry(put.name.key()).or_default().push(put);
        }
    }
    let hierarchy = Hierarchy::find(&mut documents, roots);
    let bodies = types.values().flatten().flat_map(|put| &put.schemas);
    let bodies = bodies.flat_map(|it| it.request.iter().chain(&it.response));
    let mut models = lower(documents, bodies.chain(hierarchy.members()));
    hierarchy.apply(&mut models);

    let mut merger = Merger::default();
    let mut assembly = Assembly {
        models: &models,
        merger: &mut merger,
    };
    let resources: Vec<_> = (types
        .into_values()
        .filter_map(|puts| assembly.resource(puts)))
    .collect();
    merger.finish(&mut models);

    // Namespaces share files of definitions, but each gets types of its own.
    for mut resource in resources {
        let group = resource.name.group();
        let mut pending = link_to_own_copies(&group, &mut resource.content);
        while let Some((own, shared)) = pending.pop() {
            if let (Some(model), None) = (models.get(&shared), catalog.models.get(&own)) {
                let (name, mut content) = (model.name.clone(), model.content.clone());
                pending.extend(link_to_own_copies(&group, &mut content));
                catalog.models.insert(own, NamedContent { name, content });
            }
        }
        catalog.add_resource(resource);
    }
    Ok(())
}

/// Makes `content` refer to `group`'s own copy of each named type. Returns the key of each copy with
/// that of its original, for the caller to make the copies.
fn link_to_own_copies(group: &str, content: &mut Content) -> Vec<(String, String)> {
    let mut claimed = Vec::new();
    if let Ok(body) = &mut content.body {
        for_each_link(body, &mut |key| {
            let shared = std::mem::replace(key, format!("{group} {key}"));
            claimed.push((key.clone(), shared));
        });
    }
    claimed
}

/// The schemas at `wanted` and all that they reach, with enums put where they are used.
fn lower<'a>(documents: Documents, wanted: impl Iterator<Item = &'a Place>) -> Models {
    let mut lowering = Lowering::new(Family::Azure, documents, &DefinitionNames);
    for place in wanted {
        lowering.define(place, name(place));
    }
    let definitions = lowering.finish();
    let inline_enum = &mut |ty: &mut Type| {
        if let Type::Named(key) = ty
            && let Some(Ok(choice @ Composite::Enum(_))) = definitions.get(key).map(|it| &it.body)
        {
            *ty = Type::Inline(choice.clone());
        }
    };
    let mut models = Models::new();
    for (key, definition) in &definitions {
        let mut content = Content {
            docs: definition.docs.clone(),
            place: definition.place.clone(),
            body: definition.body.clone(),
            rules: definition.rules.clone(),
            warnings: definition.warnings.clone(),
        };
        if let Ok(body) = &mut content.body {
            for_each_leaf(body, inline_enum);
        }
        let name = definition.address.name.clone();
        models.insert(key.clone(), NamedContent { name, content });
    }
    models
}

struct DefinitionNames;

fn name(place: &Place) -> Name {
    Name::new(key(place), Vec::new(), name_of(place))
}

impl Names for DefinitionNames {
    fn name(&self, target: &Place) -> Option<Name> {
        matches!(&segments(target)[..], [table, _] if table == "definitions").then(|| name(target))
    }
}

fn key(place: &Place) -> String {
    place.to_string()
}

fn name_of(place: &Place) -> String {
    segments(place).pop().unwrap_or_default()
}
