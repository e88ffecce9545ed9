//! The generated crates that a converted program may depend on: the pinned ones, and `--schema`'s.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use toml_edit::InlineTable;

use super::catalog::{Catalog, Key};
use crate::config::{Runtime, Source};
use crate::emit::package::{self, K8S_CRATE};
use crate::error::{Error, Result};
use crate::input::{self, SourceFile};
use crate::model::{Family, short_source};
use crate::passes::features;
use crate::paths;
use crate::project::batch::Batch;
use crate::project::pipeline::{self, Prepared};
use crate::read::{self, Kind, Schemas};

pub(super) struct Crate {
    /// A pinned one's `out` is from the runtime's folder.
    source: Source,
    prepared: Prepared,
    is_pinned: bool,
}

#[cfg(feature = "bundle")]
use crate::project::bundle::pinned;

#[cfg(not(feature = "bundle"))]
fn pinned(_: impl Fn(&Source) -> bool) -> Result<Vec<(Source, Prepared)>> {
    Err(Error::new("this build of Ironform has no schemas in it")
        .help("build it with the `bundle` feature"))
}

/// Reads what may have some of `wanted`, and adds that to the catalog.
pub(super) fn load(
    schemas: &[PathBuf],
    wanted: &[Key],
    out: &Path,
    catalog: &mut Catalog,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Crate>> {
    let has_kinds = wanted.iter().any(|key| matches!(key, Key::Kubernetes(..)));
    let providers: BTreeSet<&str> = (wanted.iter())
        .filter_map(|key| match key {
            Key::Terraform(source, _) => Some(&**source),
            Key::Kubernetes(..) => None,
        })
        .collect();
    let given = given(schemas, &providers, out, warnings)?;
    let is_needed = |source: &Source| match &source.provider {
        Some(provider) => {
            providers.contains(&**provider)
                && !given
                    .iter()
                    .any(|it| it.source.crate_name == source.crate_name)
        }
        None => has_kinds && source.crate_name == K8S_CRATE,
    };
    let pinned = pinned(is_needed)?.into_iter();
    let pinned = pinned.map(|(source, prepared)| Crate {
        source,
        prepared,
        is_pinned: true,
    });
    let all: Vec<Crate> = pinned.chain(given).collect();
    for Crate {
        source, prepared, ..
    } in &all
    {
        let has_features = features::has_features(source, &prepared.model);
        catalog.add(&prepared.model, &source.crate_name, has_features, wanted);
    }
    Ok(all)
}

/// A crate for each provider that is used, one for all the CRDs, and one for a cluster's documents.
fn given(
    paths: &[PathBuf],
    providers: &BTreeSet<&str>,
    out: &Path,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Crate>> {
    let mut crates: Vec<Crate> = Vec::new();
    let mut add = |name: &str, crate_name: String, provider: Option<String>, schemas: &Schemas| {
        let source = Source {
            name: name.to_owned(),
            files: schemas.files.iter().map(|file| file.path.clone()).collect(),
            out: out.join("generated").join(name),
            crate_name,
            provider,
            ..Source::default()
        };
        source.validate()?;
        let prepared = pipeline::prepare(&source, pipeline::read(&source, schemas)?)?;
        crates.retain(|earlier| earlier.source.name != name);
        crates.push(Crate {
            source,
            prepared,
            is_pinned: false,
        });
        Ok::<_, Error>(())
    };
    let mut merged = [Kind::Kubernetes, Kind::Crd].map(|kind| Schemas::new(kind, Vec::new()));
    for path in paths {
        let mut schemas = read::recognise(input::load(std::slice::from_ref(path))?)?;
        warnings.append(&mut schemas.warnings);
        if let Some(all) = merged.iter_mut().find(|all| all.kind == schemas.kind) {
            all.files.extend(schemas.files);
            continue;
        } else if schemas.kind != Kind::Provider {
            return Err(Error::at(
                schemas.files[0].place(),
                format!("this is {}", schemas.kind),
            )
            .help("`--schema` takes providers' dumps, CRDs and a cluster's OpenAPI documents"));
        }
        for file in schemas.files {
            let mut sources = providers_in(&file)?;
            sources.retain(|source| providers.contains(&*source.to_lowercase()));
            let dump = Schemas::new(Kind::Provider, vec![file]);
            for source in sources {
                let name = source.rsplit('/').next().unwrap_or_default().to_lowercase();
                add(
                    &name,
                    format!("ironform-provider-{name}"),
                    Some(source),
                    &dump,
                )?;
            }
        }
    }
    for (name, schemas) in ["cluster", "crds"].into_iter().zip(&merged) {
        if !schemas.files.is_empty() {
            add(name, format!("ironform-{name}"), None, schemas)?;
        }
    }
    Ok(crates)
}

fn providers_in(dump: &SourceFile) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Dump {
        provider_schemas: BTreeMap<String, IgnoredAny>,
    }
    let addresses = dump.json::<Dump>()?.provider_schemas.into_keys();
    Ok(addresses.map(|it| short_source(&it).to_owned()).collect())
}

/// A crate that the program uses, with the Cargo features that it needs of it.
pub(super) struct Used {
    krate: Crate,
    features: BTreeSet<String>,
}

impl Used {
    /// Its name, if it is generated for this project alone.
    pub fn own_name(&self) -> Option<&str> {
        (!self.krate.is_pinned).then_some(&self.krate.source.crate_name)
    }
}

/// Those of `crates` that have one of `paths`, such as `ironform_k8s::core::v1::Pod`.
pub(super) fn used(crates: Vec<Crate>, paths: &BTreeSet<String>, catalog: &Catalog) -> Vec<Used> {
    let used = |krate: Crate| {
        let prefix = format!("{}::", krate.source.crate_name.replace('-', "_"));
        let mut own = paths
            .iter()
            .filter(|path| path.starts_with(&prefix))
            .peekable();
        own.peek()?;
        let features = own
            .filter_map(|path| catalog.features.get(path))
            .cloned()
            .collect();
        Some(Used { krate, features })
    };
    crates.into_iter().filter_map(used).collect()
}

/// The dependencies of the program in `out`. What has to be generated goes into `batch`.
pub(super) fn dependencies(
    crates: Vec<Used>,
    out: &Path,
    batch: &mut Batch,
) -> Result<Vec<(String, InlineTable)>> {
    let runtime = batch.runtime.clone();
    let mut dependencies = vec![(
        "ironform".to_owned(),
        package::dependency(&runtime, ".", out),
    )];
    for Used { krate, features } in crates {
        let Crate {
            mut source,
            prepared,
            is_pinned,
        } = krate;
        let mut location = match is_pinned {
            true => package::dependency(&runtime, &source.out.to_string_lossy(), out),
            false => package::dependency(&Runtime::relative(&source.out), ".", out),
        };
        if let (true, Runtime::Path { folder, .. }) = (is_pinned, &runtime) {
            source.out = paths::join(folder, &source.out);
        }
        match (is_pinned, &prepared.model.family) {
            (true, _) if !batch.is_bundled => {}
            (true, Family::Kubernetes) => batch.use_k8s(),
            _ => drop(batch.add(&source, &prepared)?),
        }
        if !features.is_empty() {
            location.insert("features", features.into_iter().collect());
        }
        dependencies.push((source.crate_name, location));
    }
    Ok(dependencies)
}
