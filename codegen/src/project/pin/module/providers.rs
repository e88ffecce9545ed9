//! What a project's modules and its providers have to do with each other.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::address::has_credential;
use super::versions::excludes;
use crate::config::Source;
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::model::{Family, Model, ModuleSource, NeededProvider};
use crate::project::{Project, pipeline};
use crate::read::module::Interface;
use crate::read::module::declared::{Declared, ProviderSchemas, provider_key};

type Needs = BTreeMap<String, NeededProvider>;

/// Adds the schemas of the project's providers that `module` uses, whole and unpatched. Those that
/// `schemas` has from another module are not read again.
pub(super) fn load(
    project: &Project,
    module: &Declared,
    schemas: &mut ProviderSchemas,
) -> Result<()> {
    let needs = module.needed_providers();
    for (source, provider) in pinned(project, &needs, schemas)? {
        if let Entry::Vacant(entry) = schemas.entry(provider) {
            entry.insert(pipeline::load_without_rules(source)?.1);
        }
    }
    Ok(())
}

/// The project's sources for any of these providers, each with its [`provider_key`]. A schema that
/// has to be read to find that out is kept in `schemas`.
fn pinned<'p>(
    project: &'p Project,
    needs: &Needs,
    schemas: &mut ProviderSchemas,
) -> Result<Vec<(&'p Source, String)>> {
    let is_dump =
        |file| SourceFile::load(file).is_ok_and(|it| it.text.contains("\"provider_schemas\""));
    let mut found = Vec::new();
    for source in project.config.sources.iter().filter(|_| !needs.is_empty()) {
        let key = match (&source.provider, &source.files[..]) {
            (Some(provider), _) if provider.contains('/') => provider_key(provider),
            // Only the dump says which provider it is.
            (_, [file]) if is_dump(file) => {
                let (_, model) = pipeline::load_without_rules(source)?;
                let Family::Terraform(provider) = &model.family else {
                    continue;
                };
                let key = provider_key(&provider.source);
                schemas.entry(key.clone()).or_insert(model);
                key
            }
            _ => continue,
        };
        if needs.values().any(|it| provider_key(&it.source) == key) {
            found.push((source, key));
        }
    }
    Ok(found)
}

/// The commands that would type the outputs of fetched modules by the providers that the project has
/// now. A snapshot has too little of a module to do that offline.
pub(crate) fn retyping_commands(project: &Project) -> Vec<String> {
    let mut schemas = ProviderSchemas::new();
    let command = |source: &Source| {
        let (_, module) = Interface::stored_in(source.files.first()?)?;
        if matches!(module.source, ModuleSource::Folder(_)) {
            return None;
        }
        let pins = pinned(project, &module.providers, &mut schemas).ok()?;
        let is_behind = |needed: &NeededProvider| {
            let pin = pins
                .iter()
                .find(|(_, key)| *key == provider_key(&needed.source));
            pin.is_some_and(|(pin, _)| pin.version != needed.typed_with)
        };
        let version = source.version.as_deref().unwrap_or("latest");
        (module.providers.values().any(is_behind))
            .then(|| format!("ironform upgrade {} {version}", source.name))
    };
    project.config.sources.iter().filter_map(command).collect()
}

/// Warnings about a module or a provider that is being added or moved. `model` is its new one.
pub(in crate::project::pin) fn review(
    project: &Project,
    source: &Source,
    model: &Model,
) -> Vec<Error> {
    let mut warnings = Vec::new();
    match &model.family {
        Family::Module(module) => {
            // They were read a moment ago, for the types of the outputs.
            let pins = pinned(project, &module.providers, &mut ProviderSchemas::new());
            for (other, provider) in pins.unwrap_or_default() {
                warnings.extend(conflict((source, &module.providers), (other, &provider)));
            }
            if matches!(&module.source, ModuleSource::Url { address, .. } if has_credential(address))
            {
                let message = format!(
                    "the address of `{}` holds a credential, which goes into its snapshot, its \
                     crate and every stack that calls it",
                    source.name
                );
                let help =
                    "add it again without that, and let git or the tool's settings supply it";
                warnings.push(Error::new(message).help(help));
            }
        }
        Family::Terraform(provider) => {
            for other in project
                .config
                .sources
                .iter()
                .filter(|it| it.name != source.name)
            {
                if let Some((_, module)) =
                    other.files.first().and_then(|it| Interface::stored_in(it))
                {
                    warnings.extend(conflict(
                        (other, &module.providers),
                        (source, &provider_key(&provider.source)),
                    ));
                }
            }
        }
        _ => {}
    }
    warnings
}

fn conflict((module, needs): (&Source, &Needs), (pin, provider): (&Source, &str)) -> Option<Error> {
    let version = pin.version.as_deref()?;
    let needed = needs
        .values()
        .find(|it| provider_key(&it.source) == provider && excludes(&it.version, version))?;
    let message = format!(
        "the module `{}` needs {} {}, which excludes {version}, the pin of `{}`",
        module.name, needed.source, needed.version, pin.name
    );
    Some(Error::new(message).help(format!(
        "`init` fails for a stack that has both: run `ironform upgrade {} VERSION`, or take another \
         version of the module",
        pin.name
    )))
}
