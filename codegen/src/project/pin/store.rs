//! From schemas that were obtained to the snapshot, the pin and the crate of a source.

use super::obtain::Obtained;
use super::rules::RulesChange;
use super::snapshot::Snapshot;
use super::{prune, record};
use crate::config::Source;
use crate::error::Result;
use crate::project::Project;
use crate::project::pipeline::{self, Prepared};
use crate::read::{Kind, Schemas};
use crate::write::Output;

/// Makes the snapshot that takes the place of `old`, and points `source` at it. Returns it with the
/// model to generate from.
pub(super) fn take_snapshot(
    project: &Project,
    source: &mut Source,
    obtained: Obtained,
    old: Option<&Schemas>,
) -> Result<(Snapshot, Prepared)> {
    let Obtained {
        mut schemas,
        named,
        rules,
        ..
    } = obtained;
    // From here on a glob is held against what was given, and not against a stored snapshot.
    let had_checksum = source.checksum.take().is_some();
    let given: Vec<_> = schemas.files.iter().map(|file| file.path.clone()).collect();
    let mut whole = None;
    // Code may come to name any resource, so a selection that follows it keeps every file.
    if schemas.kind == Kind::Azure && !source.by_use {
        let prepared = pipeline::prepare(source, pipeline::read(source, &schemas)?)?;
        schemas = prune::to_selection(source, schemas, &named, &prepared.model)?;
        whole = Some(prepared);
    }
    let mut snapshot = Snapshot::new(project, source, &schemas, &given, old)?;
    match snapshot.sole_file() {
        Some(dump) if schemas.kind == Kind::Provider => {
            snapshot.rules = RulesChange::new(source, dump, old, rules)?;
        }
        _ => source.rules_checksum = None,
    }
    let prepare = |schemas| {
        let mut model = pipeline::read_as(source, schemas, snapshot.sole_file())?;
        snapshot.rules.add_rules_to(&mut model)?;
        pipeline::prepare(source, model)
    };
    // Errors and warnings point into the files that the user gave. But the crate must be the one that
    // `generate` will make from the snapshot, where the order of fields may be another.
    let mut prepared = whole.map_or_else(|| prepare(&schemas), Ok)?;
    if let Some(stored) = &snapshot.to_read_again {
        prepared.model = prepare(stored)?.model;
    }
    snapshot.describe_in(source, had_checksum);
    prepared.warnings.extend_from_slice(&snapshot.warnings);
    prepared.warnings.append(&mut snapshot.rules.warnings);
    Ok((snapshot, prepared))
}

/// Plans the crate of `source`, its entry in `ironform.toml`, and its snapshot if it has a new one.
pub(super) fn plan(
    project: &Project,
    source: &Source,
    snapshot: Option<Snapshot>,
    prepared: &Prepared,
) -> Result<Output> {
    let mut batch = project.batch()?;
    batch.add(source, prepared)?;
    let mut output = batch.finish()?;
    if let Some(snapshot) = snapshot {
        snapshot.add_to(&mut output.plan)?;
    }
    let edited = record::with_source(project, source)?;
    output.plan.replace(&edited.path, edited.text)?;
    output.plan.keep_journal(&project.file.path);
    Ok(output)
}
