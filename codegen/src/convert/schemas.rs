//! The schemas that a conversion uses: the pinned ones, those of `--schema` and `--fetch`, and the
//! interfaces of local modules. Each is cut down to what the configuration has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::catalog::{self, Catalog, Key};
use crate::config::{Source, is_name};
use crate::emit::package::K8S_CRATE;
use crate::error::{Error, Result};
use crate::input::{self, SourceFile};
use crate::model::{Family, Model, function_id, short_source};
use crate::passes::name::snake;
use crate::project::pin::module::excludes;
use crate::project::pin::{Offer, OnLearning, Selection};
use crate::read::module::declared::{Declared, Installed, ProviderSchemas, provider_key};
use crate::read::{self, Kind, Schemas};

/// A generated crate has a file for each type. Beyond this many of Kubernetes's own, the project
/// takes the library, whose copy has few files.
const MOST_OWN_TYPES: usize = 220;

/// A provider that a module asks for.
pub(super) struct Need {
    /// As in a [`Key`].
    pub key: String,
    pub source: String,
    pub constraint: String,
    /// The version in the module's lock file.
    pub locked: Option<String>,
}

#[derive(Default)]
pub(super) struct Request<'a> {
    /// Those of `--schema`.
    pub paths: &'a [PathBuf],
    pub wanted: Vec<Key>,
    pub needs: Vec<Need>,
    /// The folder of each local module that gets a crate, and that of its copy.
    pub modules: BTreeMap<PathBuf, PathBuf>,
    /// `Some` with `--fetch`.
    pub fetch: Option<OnLearning<'a>>,
}

#[derive(Default)]
pub(super) struct Chosen {
    pub sources: Vec<Selection>,
    /// The program takes Kubernetes's own kinds from the library.
    pub uses_library: bool,
    /// The names of the sources that were fetched.
    pub fetched: Vec<String>,
    pub warnings: Vec<Error>,
}

impl Request<'_> {
    /// Reads what has some of `wanted`, for a project in `home`, and adds that to the catalog.
    pub fn choose(mut self, home: &Path, catalog: &mut Catalog) -> Result<Chosen> {
        let mut chosen = Chosen::default();
        let modules = self.read_modules()?;
        let mut offers = self.given(home, &mut chosen.warnings)?;
        offers.retain(|it| !self.include(&it.model).is_empty());
        // The crates of custom kinds depend on the library for their metadata.
        chosen.uses_library = offers.iter().any(|it| it.source.provider.is_none());
        let has_kinds = (self.wanted.iter()).any(|key| matches!(key, Key::Kubernetes(..)));
        let is_needed = |pin: &Source| match &pin.provider {
            Some(provider) => {
                self.lacks(provider, &offers) && !(self.fetch.is_some() && self.differs_from(pin))
            }
            None => has_kinds && pin.crate_name == K8S_CRATE,
        };
        let pinned = Offer::pinned(home, is_needed)?;
        let own = pinned.len();
        offers.splice(..0, pinned);
        self.fetch(home, &mut offers, &mut chosen.fetched)?;
        let mut providers = ProviderSchemas::new();
        for (position, offer) in offers.into_iter().enumerate() {
            let (include, is_pinned) = (self.include(&offer.model), position < own);
            let is_library = is_pinned && chosen.uses_library && offer.source.provider.is_none();
            if include.is_empty() && !is_library {
                continue;
            }
            if let Some(provider) = offer
                .source
                .provider
                .as_ref()
                .filter(|_| !modules.is_empty())
            {
                providers.insert(provider_key(provider), offer.model.clone());
            }
            let selection = offer.select(if is_library { &[] } else { &include })?;
            let Selection {
                source, prepared, ..
            } = &selection;
            let is_most = is_pinned
                && source.provider.is_none()
                && prepared.model.definitions.len() > MOST_OWN_TYPES;
            let is_library = is_library || is_most;
            chosen.uses_library |= is_library;
            let name = if is_library {
                K8S_CRATE
            } else {
                &source.crate_name
            };
            let is_other_version = is_pinned && self.differs_from(source);
            catalog.add(&prepared.model, name, is_other_version, &self.wanted);
            chosen.sources.extend((!is_library).then_some(selection));
        }
        for ((folder, copy), declared) in self.modules.iter().zip(&modules) {
            let stem = snake(&folder.file_name().unwrap_or_default().to_string_lossy());
            let name = free_name(
                &stem.replace('_', "-"),
                chosen.sources.iter().map(|it| &it.source),
            );
            let selection = Offer::module(home, &name, (declared, copy), &providers)?.select(&[])?;
            let crate_name = &selection.source.crate_name;
            catalog.add_module(&selection.prepared.model, crate_name, folder.clone());
            chosen.sources.push(selection);
        }
        Ok(chosen)
    }

    /// Their providers are wanted too, since those give their outputs types.
    fn read_modules(&mut self) -> Result<Vec<Declared>> {
        let read = |folder: &PathBuf| Declared::read(folder, &Installed::default());
        let modules = self.modules.keys().map(read).collect::<Result<Vec<_>>>()?;
        for provider in modules
            .iter()
            .flat_map(|it| it.needed_providers().into_values())
        {
            let key = provider_key(&provider.source);
            (self.wanted).push(Key::Terraform(key.clone(), "provider".to_owned()));
            self.needs.push(Need {
                key,
                source: provider.source,
                constraint: provider.version,
                locked: None,
            });
        }
        Ok(modules)
    }

    fn wants(&self, provider: &str) -> bool {
        let is_its =
            |key: &Key| matches!(key, Key::Terraform(own, _) if *own == provider_key(provider));
        self.wanted.iter().any(is_its)
    }

    fn lacks(&self, provider: &str, offers: &[Offer]) -> bool {
        let mut offered = offers.iter().flat_map(|it| &it.source.provider);
        self.wants(provider) && offered.all(|it| provider_key(it) != provider_key(provider))
    }

    /// Whether a module asks for another version than that of this pin.
    fn differs_from(&self, pin: &Source) -> bool {
        let (Some(provider), Some(version)) = (&pin.provider, &pin.version) else {
            return false;
        };
        let mut needs = self.needs.iter().filter(|it| it.key == *provider);
        needs.any(|it| {
            it.locked.as_ref().is_some_and(|it| it != version) || excludes(&it.constraint, version)
        })
    }

    /// The schema's own names for all that is wanted of it.
    fn include(&self, model: &Model) -> Vec<String> {
        let is_wanted = |key: Key| self.wanted.contains(&key);
        let types = (model.definitions.iter())
            .filter(|(id, it)| catalog::key(model, id, it).is_some_and(is_wanted));
        let mut names: BTreeSet<String> = types.map(|(id, _)| id.clone()).collect();
        if let Family::Terraform(provider) = &model.family {
            let key = |id: &String| Key::Terraform(provider.source.to_lowercase(), id.clone());
            let functions = model.functions.keys().map(|it| function_id(it));
            names.extend(functions.filter(|id| is_wanted(key(id))));
        }
        // A provider's configuration comes along with anything else.
        if names.len() > 1 {
            names.remove("provider");
        }
        names.into_iter().collect()
    }

    fn fetch(&self, home: &Path, offers: &mut Vec<Offer>, fetched: &mut Vec<String>) -> Result<()> {
        let Some(on_learning) = self.fetch else {
            return Ok(());
        };
        for Need { key, source, .. } in &self.needs {
            if !self.lacks(key, offers) {
                continue;
            }
            let own = || self.needs.iter().filter(|it| it.key == *key);
            let constraints = own().map(|it| &*it.constraint).filter(|it| !it.is_empty());
            let constraints = Vec::from_iter(constraints).join(", ");
            let version = own().find_map(|it| it.locked.as_deref());
            let version = version.or(Some(&*constraints).filter(|it| !it.is_empty()));
            let name = provider_name(key, offers);
            offers.push(Offer::fetched(
                home,
                &name,
                (short_source(source), version),
                &|model| self.include(model),
                on_learning,
            )?);
            fetched.push(name);
        }
        Ok(())
    }

    /// An offer for each provider that is used, one for all the CRDs, and one for a cluster's documents.
    fn given(&self, home: &Path, warnings: &mut Vec<Error>) -> Result<Vec<Offer>> {
        let mut offers: Vec<Offer> = Vec::new();
        let mut merged = [Kind::Kubernetes, Kind::Crd].map(|kind| Schemas::new(kind, Vec::new()));
        for path in self.paths {
            let mut schemas = read::recognise(input::load(std::slice::from_ref(path))?)?;
            warnings.append(&mut schemas.warnings);
            if let Some(all) = merged.iter_mut().find(|all| all.kind == schemas.kind) {
                all.files.extend(schemas.files);
                continue;
            } else if schemas.kind != Kind::Provider {
                let help =
                    "`--schema` takes providers' dumps, CRDs and a cluster's OpenAPI documents";
                let message = format!("this is {}", schemas.kind);
                return Err(Error::at(schemas.files[0].place(), message).help(help));
            }
            for file in schemas.files {
                for source in providers_in(&file)?.into_iter().filter(|it| self.wants(it)) {
                    offers.retain(|earlier| earlier.source.provider.as_ref() != Some(&source));
                    let name = provider_name(&source, &offers);
                    let dump = Schemas::new(Kind::Provider, vec![file.clone()]);
                    offers.push(Offer::given(home, &name, Some(source), dump)?);
                }
            }
        }
        for (name, schemas) in ["cluster", "crds"].into_iter().zip(merged) {
            if !schemas.files.is_empty() {
                offers.push(Offer::given(home, name, None, schemas)?);
            }
        }
        Ok(offers)
    }
}

fn provider_name(source: &str, offers: &[Offer]) -> String {
    let name = source.rsplit('/').next().unwrap_or_default().to_lowercase();
    free_name(&name, offers.iter().map(|it| &it.source))
}

/// A name for a source that none of `others` has, and no library.
fn free_name<'s>(stem: &str, others: impl Iterator<Item = &'s Source>) -> String {
    let stem = match is_name(stem) {
        true => stem.to_owned(),
        false => format!(
            "n{}",
            stem.replace(|it: char| !it.is_ascii_alphanumeric(), "-")
        ),
    };
    let taken: Vec<&str> = others
        .map(|it| &*it.name)
        .chain(["k8s", "constructs"])
        .collect();
    let mut names = [stem.clone()]
        .into_iter()
        .chain((2..).map(|it| format!("{stem}-{it}")));
    names.find(|it| !taken.contains(&&**it)).unwrap_or_default()
}

fn providers_in(dump: &SourceFile) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Dump {
        provider_schemas: BTreeMap<String, IgnoredAny>,
    }
    let addresses = dump.json::<Dump>()?.provider_schemas.into_keys();
    Ok(addresses.map(|it| short_source(&it).to_owned()).collect())
}
