//! `ironform upgrade`.

use std::path::{Path, PathBuf};

use super::obtain::{Request, Supplier, obtain};
use super::{ChartSupplier, OnLearning, module, store};
use crate::config::Source;
use crate::diff::Diff;
use crate::error::{Error, Place, Result};
use crate::model::{Family, Model, ModuleSource};
use crate::passes::variants;
use crate::project::{Access, Pending, pipeline};
use crate::read::{Kind, Schemas};
use crate::run::trial::Trials;
use crate::write::OnWait;

pub(crate) struct Upgrade {
    pub name: String,
    pub request: Request,
    /// Empty when the schema is to be fetched.
    pub from: Vec<PathBuf>,
    /// The program that dumps a provider, if not `tofu` or `terraform`.
    pub program: Option<PathBuf>,
    /// Whether to try the project's program. If this is not said, a `[run]` table means yes.
    pub runs: Option<bool>,
}

/// Moves a source to another version.
pub(crate) fn upgrade(
    config: &Path,
    upgrade: &Upgrade,
    access: Access,
    on_wait: OnWait<'_>,
    on_learning: OnLearning<'_>,
    on_trial: &(dyn Fn(&str) -> Result<()> + Sync),
) -> Result<(Pending, Diff)> {
    pipeline::run(|| {
        let (project, lock) = access.open(config, on_wait)?;
        let at_first = project.source(&upgrade.name)?;
        let (mut old_schemas, mut old_model) = load(at_first)?;
        drop(lock);
        let supplier = match old_schemas.kind {
            Kind::Chart => Supplier::Chart(ChartSupplier::for_upgrade(at_first, &upgrade.from)?),
            _ => supplier(upgrade, &old_schemas, &old_model)?,
        };
        let named = with_provider(at_first, &old_model);
        let fetch = |request| obtain(&project, &supplier, request, &named, on_learning);
        let mut obtained = fetch(&upgrade.request)?;
        // What is on offer leaves out prereleases, so it can be older than the pin.
        let pinned = Request {
            version: at_first.version.clone(),
            ..upgrade.request.clone()
        };
        if upgrade.request.is_for_latest() && is_older(&obtained.version, &pinned.version) {
            obtained = fetch(&pinned)?;
        }

        let (project, lock) = access.open(config, on_wait)?;
        let old_source = project.source(&upgrade.name)?;
        if old_source != at_first {
            (old_schemas, old_model) = load(old_source)?;
        }
        let mut source = with_provider(old_source, &old_model);
        upgrade.request.record(&obtained, &mut source);
        source.variants.clear();
        let (snapshot, mut new) =
            store::take_snapshot(&project, &mut source, obtained, Some(&old_schemas))?;

        // The patches and globs may have been corrected for the new version already.
        let old = pipeline::prepare_leniently(old_source, old_model, &mut Vec::new())?;
        source.variants = variants::keep(old.model.clone(), &mut new.model);
        let mut diff = Diff::between((old_source, &old.model), (&source, &new.model))?;
        let mut output = store::plan(&project, &source, Some(snapshot), &new)?;
        (output.warnings).extend(module::review(&project, &source, &new.model));
        if !upgrade.runs.unwrap_or(project.config.run.is_some()) {
            return Ok((Pending::new(output, [lock]), diff));
        }

        drop(lock);
        let (folder, settings) = (
            project.folder(),
            project.config.run.clone().unwrap_or_default(),
        );
        let trials = Trials::new(&folder, &settings)?;
        on_trial("as it is")?;
        let before = trials.before();
        on_trial("with the new crate")?;
        match before.and_then(|it| Ok((it, trials.after(output.stale_files(), &source.out)?))) {
            Ok((before, after)) => diff.assess((old_source, &old.model), &before, after),
            Err(reason) => {
                let message = format!("{reason}, so the report cannot say what affects it");
                (output.warnings).push(Error::new(message).help("`ironform list` shows more"));
            }
        }
        let (now, lock) = access.open(config, on_wait)?;
        if now.file.text != project.file.text {
            let message = "this file changed while the program was being tried";
            return Err(
                Error::at(Place::file(config), message).help("upgrade again; nothing was written")
            );
        }
        Ok((Pending::new(output, [lock]), diff))
    })
}

/// The names of the sources whose newest version can be looked up, and of the others.
///
/// A cluster is not asked unless its source is named, since the current context may be any.
pub(crate) fn movable(config: &Path, on_wait: OnWait<'_>) -> Result<[Vec<String>; 2]> {
    pipeline::run(|| {
        let (project, _lock) = Access::Read.open(config, on_wait)?;
        let (mut movable, mut others) = (Vec::new(), Vec::new());
        for source in &project.config.sources {
            match pipeline::load_without_rules(source)?.1.family {
                Family::Terraform(_) => movable.push(source.name.clone()),
                Family::Module(it) if matches!(it.source, ModuleSource::Registry { .. }) => {
                    movable.push(source.name.clone());
                }
                Family::Chart(_) if source.chart.is_some() => movable.push(source.name.clone()),
                _ => others.push(source.name.clone()),
            }
        }
        Ok([movable, others])
    })
}

/// An upgrade also mends a rules file that cannot be read.
fn load(source: &Source) -> Result<(Schemas, Model)> {
    pipeline::load(source).or_else(|_| pipeline::load_without_rules(source))
}

/// Whether the numbers of one version come before those of another, as `6.50.0` does before `7.0.0-rc1`.
fn is_older(version: &Option<String>, other: &Option<String>) -> bool {
    let numbers = |version: &Option<String>| -> Option<Vec<u64>> {
        let release = version
            .as_deref()?
            .trim_start_matches('v')
            .split(['-', '+'])
            .next()?;
        release.split('.').map(|it| it.parse().ok()).collect()
    };
    numbers(version)
        .zip(numbers(other))
        .is_some_and(|(version, other)| version < other)
}

fn supplier(upgrade: &Upgrade, schemas: &Schemas, model: &Model) -> Result<Supplier> {
    let kind = schemas.kind;
    match &model.family {
        Family::Module(_) => module::Wanted::again(upgrade, schemas).map(Supplier::Module),
        _ if !upgrade.from.is_empty() => Ok(Supplier::Files(upgrade.from.clone())),
        Family::Terraform(provider) => Ok(Supplier::Provider {
            source: provider.source.clone(),
            program: upgrade.program.clone(),
        }),
        _ if kind == Kind::Kubernetes => Ok(Supplier::Cluster),
        _ => {
            let message = format!("`{}` is {kind}, which cannot be fetched", upgrade.name);
            Err(Error::new(message).help("name the new files with `--from PATH`"))
        }
    }
}

/// `source`, naming the provider that it has now, since the new dump may hold several.
fn with_provider(source: &Source, model: &Model) -> Source {
    let mut source = source.clone();
    if let Family::Terraform(provider) = &model.family {
        source.provider.get_or_insert(provider.source.clone());
    }
    source
}
