//! Keeps the snapshot of a local module in step with its folder, which changes without any `upgrade`.

use crate::config::Source;
use crate::error::{Error, Place, Result};
use crate::input::{self, SourceFile};
use crate::model::ModuleSource;
use crate::project::Project;
use crate::project::batch::{self, Batch, Progress};
use crate::project::pin::obtain::Obtained;
use crate::project::pin::snapshot::Snapshot;
use crate::project::pin::{record, store};
use crate::project::pipeline::{self, Prepared};
use crate::read::module::declared::ProviderSchemas;
use crate::read::module::{Interface, local_folder};
use crate::read::{Kind, Schemas};
use crate::write::Output;

/// A local module whose snapshot is out of date, as it will be.
struct Refreshed {
    source: Source,
    snapshot: Snapshot,
    prepared: Prepared,
    /// Nothing has changed but the types of outputs.
    is_only_retyped: bool,
}

/// Generates the project's sources, each local module as its folder has it now.
pub(crate) fn generate(
    project: &Project,
    batch: Batch,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Output> {
    // The providers of sources that were left out still decide the types of outputs.
    let whole = Project::parse(project.file.clone())?;
    let (mut changed, mut others, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    pipeline::run(|| {
        let mut schemas = ProviderSchemas::new();
        for source in &project.config.sources {
            match refresh(&whole, source, &mut schemas, &mut warnings)? {
                Some(refreshed) => changed.push(refreshed),
                None => others.push(source.clone()),
            }
        }
        Ok(())
    })?;
    let mut output = plan(&whole, changed, &others, batch, progress)?;
    output.warnings.extend(warnings);
    Ok(output)
}

/// Types the outputs of local modules again, after a provider has come, moved or gone. Any other
/// change to a module, and any fault in one, is left for `generate`.
pub(crate) fn retype(project: &Project) -> Result<Option<Output>> {
    let changed: Vec<Refreshed> = pipeline::run(|| {
        let (sources, mut schemas) = (project.config.sources.iter(), ProviderSchemas::new());
        let all =
            sources.filter_map(|it| refresh(project, it, &mut schemas, &mut Vec::new()).ok()?);
        Ok(all.filter(|it| it.is_only_retyped).collect())
    })?;
    if changed.is_empty() {
        return Ok(None);
    }
    let batch = Batch::new(project.config.runtime.as_ref(), &project.folder())?;
    plan(project, changed, &[], batch, &|_| {}).map(Some)
}

fn refresh(
    project: &Project,
    source: &Source,
    schemas: &mut ProviderSchemas,
    warnings: &mut Vec<Error>,
) -> Result<Option<Refreshed>> {
    let [path] = &source.files[..] else {
        return Ok(None);
    };
    let Some((file, old)) = Interface::stored_in(path) else {
        return Ok(None);
    };
    let ModuleSource::Folder(folder) = &old.source else {
        return Ok(None);
    };
    let folder = local_folder(path, folder);
    if !folder.is_dir() {
        let message = format!(
            "the module `{}` is not here, so its snapshot is used",
            source.name
        );
        let help = format!(
            "if it has moved, run `ironform upgrade {} latest --from FOLDER`",
            source.name
        );
        warnings.push(Error::at(Place::file(folder), message).help(help));
        return Ok(None);
    }
    let (new, fetched) = super::local(project, source, &folder, schemas)?;
    // The folder is the truth, so this also mends a checksum that a merge has left wrong.
    let checksum = input::checksum([&*file.text].into_iter());
    if new == old && source.checksum.as_ref().is_none_or(|it| *it == checksum) {
        return Ok(None);
    }
    let mut source = source.clone();
    let stored = Schemas::new(Kind::Module, vec![file]);
    let (snapshot, prepared) =
        store::take_snapshot(project, &mut source, Obtained::new(fetched)?, Some(&stored))?;
    if new.providers != old.providers {
        warnings.extend(super::review(project, &source, &prepared.model));
    }
    Ok(Some(Refreshed {
        source,
        snapshot,
        prepared,
        is_only_retyped: new.has_same_declarations(&old),
    }))
}

/// The crates of all these sources, with the snapshots and checksums of those that have changed.
fn plan(
    project: &Project,
    changed: Vec<Refreshed>,
    others: &[Source],
    mut batch: Batch,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Output> {
    if changed.is_empty() {
        return batch::generate(others, batch, progress);
    }
    pipeline::run(|| {
        changed.iter().try_for_each(|it| {
            progress(Progress::Generated(&batch.add(&it.source, &it.prepared)?));
            Ok(())
        })
    })?;
    let mut output = batch::generate(others, batch, progress)?;
    let mut config = SourceFile::load(&project.file.path)?;
    for it in changed {
        it.snapshot.add_to(&mut output.plan)?;
        config = record::with_source_in(&config, project, &it.source)?;
    }
    output.plan.replace(&config.path, config.text)?;
    output.plan.keep_journal(&project.file.path);
    Ok(output)
}
