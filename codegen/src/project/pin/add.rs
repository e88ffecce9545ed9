//! `ironform add`.

use std::path::Path;

use super::obtain::{Addition, Obtained, Request, Supplier, obtain};
use super::{OnLearning, module, snapshot, store, widen};
use crate::config::Source;
use crate::emit::package;
use crate::error::{Error, Result};
use crate::passes::features;
use crate::paths;
use crate::project::cargo::{Manifest, Workspace};
use crate::project::{Pending, Project, pipeline};
use crate::read::Kind;
use crate::write::{OnWait, Output};

/// Adds a source and makes the project's package depend on its crate, or widens the selection of a
/// source that is there. Returns the source as it will be.
pub(crate) fn add(
    config: &Path,
    supplier: &Supplier,
    request: &Request,
    addition: &Addition,
    on_wait: OnWait<'_>,
    on_learning: OnLearning<'_>,
) -> Result<(Pending, Source)> {
    pipeline::run(|| {
        let mut obtained = None;
        loop {
            let (project, lock) = Project::open_to_write(config, on_wait)?;
            let existing = project.source(&addition.name).ok();
            let source = new_source(&project, addition);
            let needs_files = matches!(supplier, Supplier::Files(_)) || request.is_for_latest();
            let (output, source) = match (existing, obtained.take()) {
                (None, Some(obtained)) => add_new(&project, source, request, obtained)?,
                // A source that is there has its schema already, so no tool is asked for it again.
                (Some(existing), given) if given.is_some() || !needs_files => {
                    let (mut output, source) =
                        widen::widen(&project, existing, request, addition, given)?;
                    follow_widening(&project, &source, &mut output)?;
                    (output, source)
                }
                _ => {
                    drop(lock);
                    let given = obtain(&project, supplier, request, &source, on_learning)?;
                    obtained = Some(of_kind(given, addition)?);
                    continue;
                }
            };
            return Ok((Pending::new(output, [lock]), source));
        }
    })
}

fn new_source(project: &Project, addition: &Addition) -> Source {
    let name = &addition.name;
    let prefix = match addition.kind {
        Kind::Provider => "provider-",
        Kind::Chart => "chart-",
        Kind::Module => "module-",
        _ => "",
    };
    Source {
        name: name.clone(),
        crate_name: (addition.crate_name.clone())
            .unwrap_or_else(|| format!("ironform-{prefix}{name}")),
        out: paths::join(&project.folder(), &Path::new("generated").join(name)),
        files: vec![snapshot::default_folder(project, name)],
        provider: addition.provider.clone(),
        include: addition.include.clone(),
        exclude: addition.exclude.clone(),
        by_use: addition.by_use,
        home: project.folder(),
        corrections: addition.kind == Kind::Azure,
        ..Source::default()
    }
}

fn of_kind(obtained: Obtained, addition: &Addition) -> Result<Obtained> {
    let schemas = &obtained.schemas;
    if schemas.kind != addition.kind {
        let message = format!("this is {}, not {}", schemas.kind, addition.kind);
        return Err(Error::at(schemas.files[0].place(), message).help("see `ironform add --help`"));
    }
    Ok(obtained)
}

fn add_new(
    project: &Project,
    mut source: Source,
    request: &Request,
    obtained: Obtained,
) -> Result<(Output, Source)> {
    request.record(&obtained, &mut source);
    let (snapshot, prepared) = store::take_snapshot(project, &mut source, obtained, None)?;
    // Recorded, so that a later version with more resources does not hide them behind features.
    source.features = Some(features::has_features(&source, &prepared.model));
    let mut output = store::plan(project, &source, Some(snapshot), &prepared)?;
    output
        .warnings
        .extend(module::review(project, &source, &prepared.model));
    depend(project, &source, &mut output)?;
    Ok((output, source))
}

/// Makes the project's `Cargo.toml`, if it has one, depend on the new crate.
fn depend(project: &Project, source: &Source, output: &mut Output) -> Result<()> {
    let (folder, name) = (project.folder(), &source.crate_name);
    let cel_feature = output.cel_feature.take();
    let Some(mut manifest) = Manifest::load(&folder)? else {
        return Ok(());
    };
    let out = paths::absolute(&source.out);
    let mut location = toml_edit::InlineTable::new();
    location.insert("path", paths::relative(&folder, &out).into());
    if manifest.depend(name, location)? {
        refuse_second_package(&folder, source)?;
    } else if !manifest
        .dependencies()
        .iter()
        .any(|it| it.folder.as_ref() == Some(&out))
    {
        let message = format!("this has a dependency `{name}` already, which stays as it is");
        let help = format!(
            "to use the new crate, set its `path` to {:?}",
            paths::relative(&folder, &out)
        );
        output
            .warnings
            .push(Error::at(manifest.place(), message).help(help));
    }
    if output.uses_k8s {
        let k8s = package::dependency(&project.runtime(), package::K8S_FOLDER, &folder);
        manifest.depend(package::K8S_CRATE, k8s)?;
    }
    output.cel_feature = cel_feature.filter(|feature| manifest.turn_on(&out, feature));
    manifest.save(&mut output.plan)
}

/// Turns on the crate's feature for CEL if a wider selection brings the first such rules. If the
/// crate had some before and the feature is off, the user wants it so.
fn follow_widening(project: &Project, source: &Source, output: &mut Output) -> Result<()> {
    let before = Manifest::load(&source.out).ok().flatten();
    let had_rules = before.is_none_or(|it| it.feature_that_needs("ironform").is_some());
    let Some(feature) = output.cel_feature.take().filter(|_| !had_rules) else {
        return Ok(());
    };
    let Some(mut manifest) = Manifest::load(&project.folder())? else {
        return Ok(());
    };
    if manifest.turn_on(&paths::absolute(&source.out), &feature) {
        output.cel_feature = Some(feature);
    }
    manifest.save(&mut output.plan)
}

/// Cargo can do nothing in a workspace that has two packages of one name.
fn refuse_second_package(folder: &Path, source: &Source) -> Result<()> {
    // A workspace that cannot be read is for Cargo to report.
    let workspace = Workspace::around(folder).ok().flatten();
    let packages = workspace.map(|it| it.packages()).unwrap_or_default();
    let is_other = |it: &&Manifest| {
        it.package_name() == Some(&source.crate_name) && it.folder != paths::absolute(&source.out)
    };
    match packages.iter().find(is_other) {
        None => Ok(()),
        Some(other) => {
            let message = format!(
                "the Cargo workspace has this package `{}` already",
                source.crate_name
            );
            Err(Error::at(other.place(), message)
                .help("depend on that one, or give the new crate another name with `--crate`"))
        }
    }
}
