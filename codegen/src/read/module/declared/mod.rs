//! What a module's own files declare, and the interface that follows from it.

mod allowed;
mod calls;
mod files;
mod infer;
mod shapes;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::BTreeMap;
use std::path::Path;

use super::interface::{FORMAT, Interface};
use crate::error::Result;
use crate::input::hcl::{Outcome, placed};
use crate::input::{Input, SourceFile};
use crate::model::{Family, Model, ModuleSource, NeededProvider, short_source};
use crate::paths;
pub(crate) use files::{Declared, Installed};

/// The schemas of providers, by their sources as [`provider_key`] spells them.
pub(crate) type ProviderSchemas = BTreeMap<String, Model>;

/// The one spelling of a provider's source: `hashicorp/google`.
pub(crate) fn provider_key(source: &str) -> String {
    match short_source(source).to_lowercase() {
        full if full.contains('/') => full,
        short => format!("hashicorp/{short}"),
    }
}

/// The interface of the module in `folder`, as a snapshot there would hold it. `None` if the folder
/// has no Terraform files.
pub(crate) fn in_folder(folder: &Path) -> Result<Option<Input>> {
    if !folder.is_dir() || files::configuration(folder)?.is_empty() {
        return Ok(None);
    }
    let declared = Declared::read(folder, &Installed::default())?;
    let source = ModuleSource::Folder(".".to_owned());
    let file = SourceFile {
        path: paths::join(folder, Path::new("(interface).json")),
        text: (declared.interface(source, &ProviderSchemas::new())?).to_json(),
    };
    let in_folder = false;
    Ok(Some(Input { file, in_folder }))
}

impl Declared {
    pub fn interface(&self, source: ModuleSource, schemas: &ProviderSchemas) -> Result<Interface> {
        let mut providers = self.needed_providers();
        for needed in providers.values_mut() {
            let family = schemas
                .get(&provider_key(&needed.source))
                .map(|it| &it.family);
            if let Some(Family::Terraform(provider)) = family
                && !matches!(source, ModuleSource::Folder(_))
            {
                needed.typed_with.clone_from(&provider.version);
            }
        }
        let interface = || -> Outcome<Interface> {
            let types = infer::outputs(self, schemas);
            let outputs = self.all("output").map(|(name, block)| {
                let inferred = types.get(name).cloned().unwrap_or_default();
                Ok((name.to_owned(), variables::output(block, inferred)?))
            });
            Ok(Interface {
                format: FORMAT,
                source,
                providers,
                configures_providers: self.configures_providers(),
                variables: self.variables.clone(),
                outputs: outputs.collect::<Outcome<_>>()?,
                rules: allowed::rules(self),
            })
        };
        interface().map_err(|fault| placed(&self.files, fault))
    }

    /// Its own providers, and those that the modules which it calls bring in.
    pub fn needed_providers(&self) -> BTreeMap<String, NeededProvider> {
        let mut needed = BTreeMap::new();
        self.add_providers(&mut needed);
        for block in self.providers.expected() {
            if let [name, alias] = &block.labels[..]
                && let Some(provider) = needed.get_mut(name)
            {
                provider.aliases.push(alias.clone());
            }
        }
        needed
    }

    fn add_providers(&self, needed: &mut BTreeMap<String, NeededProvider>) {
        for [name, source, version] in self.providers.all() {
            let is_same = |it: &NeededProvider| provider_key(&it.source) == provider_key(&source);
            let known = needed.iter().find(|(_, it)| is_same(it));
            let key = match known.filter(|_| self.is_called) {
                Some((key, _)) => key.clone(),
                // A called module may have the same name for another provider.
                None if needed.contains_key(&name) => provider_key(&source),
                None => name,
            };
            let provider = needed.entry(key).or_insert(NeededProvider {
                source,
                ..NeededProvider::default()
            });
            for constraint in version.split(',').map(str::trim) {
                if provider.version.is_empty() {
                    constraint.clone_into(&mut provider.version);
                } else if !constraint.is_empty()
                    && provider.version.split(", ").all(|it| it != constraint)
                {
                    provider.version += &format!(", {constraint}");
                }
            }
        }
        (self.called.values()).for_each(|module| module.add_providers(needed));
    }

    /// An empty `provider` block only says that the caller passes a configuration.
    fn configures_providers(&self) -> bool {
        let mut own = self.blocks.iter().filter(|block| block.kind == "provider");
        own.any(|block| !block.body.without(&["alias", "version"]).items.is_empty())
            || (self.called.values()).any(Self::configures_providers)
    }
}
