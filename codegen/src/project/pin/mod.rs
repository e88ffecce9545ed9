//! Pins a schema: stores its snapshot, records it in `ironform.toml` and generates its crate, all
//! in one plan. `add` does that for a new source, and `upgrade` for an existing one.

mod fetch;
mod snapshot;

use std::path::{Path, PathBuf};

use super::batch::Batch;
use super::edit::Document;
use super::{Project, pipeline, scaffold};
use crate::config::Source;
use crate::diff::Diff;
use crate::emit::package;
use crate::error::{Error, Result};
use crate::model::Family;
use crate::passes::features;
use crate::read::{self, Kind, Schemas};
use crate::write::Output;
use crate::{input, paths};

use snapshot::Snapshot;

/// As a version, the newest one on offer.
const LATEST: &str = "latest";

/// Where a schema comes from.
pub(crate) enum Supplier {
    Files(Vec<PathBuf>),
    Provider {
        source: String,
        /// Otherwise `tofu`, or failing that `terraform`.
        program: Option<PathBuf>,
    },
    /// The cluster of kubectl's current context.
    Cluster,
}

/// What the command line may say about a pin.
#[derive(Default)]
pub(crate) struct Request {
    pub version: Option<String>,
    pub origin: Option<String>,
    pub license: Option<String>,
}

/// Moves `name` to another version. `from` is empty when the schema is to be fetched.
pub(crate) fn upgrade(
    project: &Project,
    name: &str,
    request: Request,
    from: Vec<PathBuf>,
    program: Option<PathBuf>,
) -> Result<(Output, Diff)> {
    let old_source = project.source(name)?;
    pipeline::run(|| {
        let (old_schemas, old_model) = pipeline::load(old_source)?;
        let supplier = match &old_model.family {
            _ if !from.is_empty() => Supplier::Files(from),
            Family::Terraform(provider) => Supplier::Provider {
                source: provider.source.clone(),
                program,
            },
            _ if old_schemas.kind == Kind::Kubernetes => Supplier::Cluster,
            _ => {
                let message = format!("`{name}` is {}, which cannot be fetched", old_schemas.kind);
                return Err(Error::new(message).help("name the new files with `--from PATH`"));
            }
        };
        let mut source = old_source.clone();
        if let Family::Terraform(provider) = &old_model.family {
            source.provider.get_or_insert(provider.source.clone());
        }
        let schemas = obtain(&supplier, request, &mut source)?;
        let snapshot = Snapshot::new(project, &source, &schemas, Some(&old_schemas))?;
        let model = pipeline::read_as(&source, &schemas, snapshot.sole_file())?;

        // The patches and globs may have been corrected for the new version already.
        let old = pipeline::prepare_leniently(old_source, old_model, &mut Vec::new())?;
        let new = pipeline::prepare(&source, model)?;
        let diff = Diff::between((old_source, &old.model), (&source, &new.model))?;
        Ok((pin(project, &source, snapshot, &new)?, diff))
    })
}

/// What `add` needs to know beyond the pin.
pub(crate) struct Addition {
    pub kind: Kind,
    pub name: String,
    pub provider: Option<String>,
    pub crate_name: Option<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

pub(crate) struct Added {
    pub output: Output,
    pub crate_name: String,
    pub has_features: bool,
}

/// Adds a source, and makes the project's package depend on its crate.
pub(crate) fn add(
    project: &Project,
    supplier: Supplier,
    request: Request,
    addition: Addition,
) -> Result<Added> {
    let (name, provider) = (addition.name, addition.provider);
    if project.source(&name).is_ok() {
        return Err(Error::new(format!("there is a source `{name}` already"))
            .help("move it with `ironform upgrade`, or give this one another `--name`"));
    }
    let prefix = provider.as_ref().map_or("", |_| "provider-");
    let mut source = Source {
        crate_name: (addition.crate_name).unwrap_or_else(|| format!("ironform-{prefix}{name}")),
        out: paths::join(&project.folder(), &Path::new("generated").join(&name)),
        files: vec![snapshot::default_folder(project, &name)],
        name,
        provider,
        include: addition.include,
        exclude: addition.exclude,
        ..Source::default()
    };
    pipeline::run(|| {
        let schemas = obtain(&supplier, request, &mut source)?;
        if let Some(file) = schemas
            .files
            .first()
            .filter(|_| schemas.kind != addition.kind)
        {
            let message = format!("this is {}, not {}", schemas.kind, addition.kind);
            return Err(Error::at(file.place(), message).help("see `ironform add --help`"));
        }
        let snapshot = Snapshot::new(project, &source, &schemas, None)?;
        let prepared = pipeline::prepare(&source, pipeline::read(&source, &schemas)?)?;
        // Recorded, so that a later version with more resources does not hide them behind features.
        let has_features = features::has_features(&source, &prepared.model);
        source.features = Some(has_features);
        let mut output = pin(project, &source, snapshot, &prepared)?;

        let (folder, runtime) = (project.folder(), project.runtime());
        let mut own = toml_edit::InlineTable::new();
        own.insert("path", paths::relative(&folder, &source.out).into());
        let mut dependencies = vec![(source.crate_name.as_str(), own)];
        if output.uses_k8s {
            let k8s = package::dependency(&runtime, package::K8S_FOLDER, &folder);
            dependencies.push((package::K8S_CRATE, k8s));
        }
        scaffold::depend(&mut output.plan, &folder, dependencies)?;
        Ok(Added {
            output,
            crate_name: source.crate_name.clone(),
            has_features,
        })
    })
}

/// Gets the schemas, and records in `source` what is learnt about them.
fn obtain(supplier: &Supplier, request: Request, source: &mut Source) -> Result<Schemas> {
    source.version = match (request.version, supplier) {
        (Some(version), Supplier::Files(_)) if version == LATEST => {
            let message = format!("`{LATEST}` cannot be looked up for a schema from a file");
            return Err(Error::new(message).help("give the version that the file has"));
        }
        // Releases are tagged `v6.13.0`, but `required_providers` refuses that spelling.
        (Some(version), _) if source.provider.is_some() && version.starts_with('v') => {
            Some(version[1..].to_owned())
        }
        (version, _) => version.filter(|version| version != LATEST),
    };
    // The version is the caller's, so a complaint about it must not point into the file.
    let unplaced = Source {
        place: None,
        ..source.clone()
    };
    unplaced.validate()?;
    let version = source.version.as_deref();
    let fetched = match supplier {
        Supplier::Provider { source, program } => {
            fetch::provider(source, version, program.as_deref())?
        }
        Supplier::Cluster => fetch::cluster(version)?,
        Supplier::Files(paths) => fetch::Fetched {
            inputs: input::load(paths)?,
            version: source.version.take(),
            origin: source.origin.as_deref().map(fetch::without_program),
        },
    };
    source.version = fetched.version;
    source.origin = request.origin.or(fetched.origin);
    source.license = request.license.or(source.license.take());
    read::recognise(fetched.inputs)
}

fn pin(
    project: &Project,
    source: &Source,
    snapshot: Snapshot,
    prepared: &pipeline::Prepared,
) -> Result<Output> {
    let mut document = Document::parse(&project.file)?;
    document.set_source(
        &project.folder(),
        source,
        &snapshot.entries,
        &snapshot.checksum(),
    );
    let edited = document.finish();
    // What is written must read back, and must not clash with another source.
    Project::parse(edited.clone())?;

    let mut batch = Batch::new(project.config.runtime.as_ref(), &project.folder())?;
    batch.add(source, prepared)?;
    let mut output = batch.finish()?;
    snapshot.add_to(&mut output.plan)?;
    output.plan.replace(&edited.path, edited.text)?;
    output.plan.keep_journal(&project.file.path);
    Ok(output)
}
