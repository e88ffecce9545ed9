//! Finds resources in a project's snapshots, whether or not they are selected.

use super::{Project, pipeline};
use crate::config::Source;
use crate::error::{Error, Result};
use crate::model::{Composite, Definition, Model, Presence, Role};
use crate::passes::features::has_features;
use crate::passes::name::{self, NamedModel};
use crate::passes::{corrections, patch};

pub(crate) struct Found {
    /// The schema's name, which `include` matches.
    pub id: String,
    /// With the crate's name.
    pub rust_path: String,
    /// The names of their setters.
    pub required: Vec<String>,
    pub is_deprecated: bool,
    /// What must be done before the `use` line compiles.
    pub needs: Option<String>,
}

/// What has each of `words` in its name, the closest first.
pub(crate) fn search(project: &Project, words: &[String]) -> Result<Vec<Found>> {
    let wanted: Vec<String> = words.iter().flat_map(|it| parts(it)).collect();
    let (mut found, mut known) = (Vec::new(), Vec::new());
    pipeline::run(|| {
        for source in &project.config.sources {
            let (_, mut model) = pipeline::load_without_rules(source)?;
            corrections::apply(&mut model, source)?;
            patch::apply(&mut model, source, &mut Vec::new())?;
            let named = NamedModel::new(&model);
            for (id, definition) in named.definitions().filter(|(_, it)| it.role.is_some()) {
                let own = parts(&format!("{} {id} {}", source.name, definition.address.name));
                // `s3bucket` and `S3 Bucket` are the same to whoever types them.
                if wanted.iter().all(|word| own.concat().contains(word)) {
                    let partial = wanted.iter().filter(|word| !own.contains(word)).count();
                    let only_reads = matches!(
                        definition.role,
                        Some(Role::DataSource(_) | Role::EphemeralResource(_))
                    );
                    let rank = (partial, definition.address.name.len(), only_reads);
                    found.push((rank, describe(source, &named, id, definition)?));
                }
                known.extend(own);
            }
        }
        Ok(())
    })?;
    if found.is_empty() {
        let error = Error::new(format!("no resource has `{}` in its name", words.join(" ")))
            .help("try fewer words, or add its schema with `ironform add`");
        known.sort();
        known.dedup();
        return Err(match wanted.iter().find(|it| !known.contains(it)) {
            Some(word) => error.suggest(word, known.iter().map(String::as_str)),
            None => error,
        });
    }
    found.sort_by_key(|(rank, _)| *rank);
    Ok(found.into_iter().map(|(_, it)| it).collect())
}

fn parts(text: &str) -> Vec<String> {
    let parts = text.split(|c: char| !c.is_alphanumeric());
    parts
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn describe(
    source: &Source,
    named: &NamedModel<'_>,
    id: &str,
    definition: &Definition,
) -> Result<Found> {
    let mut required = Vec::new();
    if let Some((node, Composite::Object(object))) = named.node(id).zip(named.body(id)) {
        let fields = object.fields.iter().zip(&node.members.list);
        let fields = fields.filter(|(field, _)| field.presence == Presence::Required);
        required.extend(fields.map(|(_, member)| name::spell(&member.name)));
    }
    let root = name::spell(&source.crate_name.replace('-', "_"));
    Ok(Found {
        id: id.to_owned(),
        rust_path: format!("{root}::{}", named.rust_path(id)),
        required,
        is_deprecated: definition.docs.deprecated.is_some(),
        needs: needs(source, named.model, id, definition)?,
    })
}

fn needs(
    source: &Source,
    model: &Model,
    id: &str,
    definition: &Definition,
) -> Result<Option<String>> {
    let matches = |key: &str, globs: &[String]| {
        (globs.iter()).try_fold(false, |so_far, it| {
            Ok(so_far || source.glob(key, it)?.matches(id))
        })
    };
    let is_whole = source.include.is_empty();
    let is_always_there = matches!(
        definition.role,
        Some(Role::ProviderConfiguration | Role::ModuleCall)
    );
    let in_config = format!("of `{}` in ironform.toml", source.name);
    // Where `features` is not stated, it depends on the size of the selection, and not of this model.
    let is_gated = has_features(source, model) && (is_whole || source.features.is_some());
    Ok(if is_always_there {
        None
    } else if matches("exclude", &source.exclude)? {
        Some(format!("to be taken out of the `exclude` {in_config}"))
    } else if !(source.by_use || is_whole || matches("include", &source.include)?) {
        Some(format!("to be added to the `include` {in_config}"))
    } else {
        let service = definition.service.as_deref().filter(|_| is_gated);
        service.map(|it| {
            format!(
                "the feature `{}` of {}",
                name::feature(it),
                source.crate_name
            )
        })
    })
}
