//! Follows a definition from one API version to the next, as from `batch/v1beta1` to `batch/v1`.

use std::collections::HashMap;

use crate::model::{Definition, Family, Model, Role};
use crate::passes::name::NamedModel;

/// A definition's address without its API version: `["batch", "cronjob"]`.
pub(super) type Lineage = Vec<String>;

fn is_version(word: &str) -> bool {
    (word.strip_prefix('v')).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn lineage(model: &Model, definition: &Definition) -> Option<Lineage> {
    let address = &definition.address;
    let words = address.namespace.iter().filter(|word| !is_version(word));
    matches!(model.family, Family::Kubernetes | Family::Azure).then(|| {
        (words.chain([&address.name]))
            .map(|word| word.to_lowercase())
            .collect()
    })
}

pub(super) fn version(definition: &Definition) -> &str {
    match &definition.role {
        Some(Role::AzureResource(resource)) => &resource.api_version,
        _ => (definition.address.namespace.iter())
            .find(|word| is_version(word))
            .map_or("", String::as_str),
    }
}

pub(super) fn by_lineage<'m>(
    schema: &NamedModel<'m>,
) -> HashMap<Lineage, Vec<(&'m String, &'m Definition)>> {
    let mut all: HashMap<_, Vec<_>> = HashMap::new();
    for (id, definition) in schema.definitions() {
        if let Some(lineage) = lineage(schema.model, definition) {
            all.entry(lineage).or_default().push((id, definition));
        }
    }
    all
}

/// What each old definition has become: itself, or failing that an API version that is new.
pub(super) fn successors<'m>(
    old: &NamedModel<'m>,
    new: &NamedModel<'m>,
) -> HashMap<&'m str, &'m str> {
    let lineages = by_lineage(new);
    let successor = |(id, definition): (&'m String, &'m Definition)| {
        if new.model.definitions.contains_key(id) {
            return Some((id.as_str(), id.as_str()));
        }
        let (next, _) = (lineages.get(&lineage(old.model, definition)?)?.iter())
            .filter(|(id, _)| !old.model.definitions.contains_key(*id))
            .max_by_key(|(_, candidate)| {
                let offered = version(candidate);
                let is_early = ["alpha", "beta", "preview"].map(|word| offered.contains(word));
                (
                    offered == version(definition),
                    is_early == [false; 3],
                    offered,
                )
            })?;
        Some((id.as_str(), next.as_str()))
    };
    old.definitions().filter_map(successor).collect()
}
