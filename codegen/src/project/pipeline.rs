//! The steps from one source to the files of its crate: read, patch, select, emit, package.

use std::collections::BTreeMap;
use std::path::Path;

use super::rules_file;
use crate::config::{Runtime, Source};
use crate::emit::rule_features::{RuleFeatures, cel_feature};
use crate::emit::{self, package};
use crate::error::{Error, Result};
use crate::input::locate;
use crate::input::rust::Code;
use crate::model::{Family, Model};
use crate::passes::features::{has_features, resources};
use crate::passes::used::{Index, Used};
use crate::passes::{corrections, patch, select, variants};
use crate::read::{self, Schemas};
use crate::write::{Summary, is_generated};

/// The most features that a published crate may have.
const MAX_PUBLISHED_FEATURES: usize = 300;

/// Enough for the deepest input that the readers accept, in a debug build.
const STACK_SIZE: usize = 64 << 20;

/// A model that is ready for the emitter.
pub(crate) struct Prepared {
    pub model: Model,
    pub warnings: Vec<Error>,
    /// `None` unless the selection follows the code.
    pub used: Option<Used>,
}

pub(crate) struct Crate {
    pub files: BTreeMap<String, String>,
    pub summary: Summary,
    pub warnings: Vec<Error>,
    pub uses_k8s: bool,
    /// The feature that checks its CEL rules, if it has some and the runtime can.
    pub cel_feature: Option<String>,
}

/// Runs `work` on threads with large stacks, and adds the line and column to its error.
pub(crate) fn run<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = (rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_SIZE)
        .build())
    .map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?;
    pool.install(work).map_err(locate::located)
}

/// Reads the source's own files, and holds them to its checksums.
pub(crate) fn load(source: &Source) -> Result<(Schemas, Model)> {
    let (schemas, mut model) = load_without_rules(source)?;
    if let Some(first) = schemas.files.first() {
        rules_file::load(source, &first.path, &mut model)?;
    }
    Ok((schemas, model))
}

/// Leaves out a provider's rules file, which may be the very thing that is to be repaired.
pub(crate) fn load_without_rules(source: &Source) -> Result<(Schemas, Model)> {
    let schemas = schemas(source)?;
    // Read first: where a file is damaged says more than that its checksum differs.
    let model = read(source, &schemas)?;
    if let Some(pinned) = &source.checksum {
        let actual = schemas.checksum();
        if *pinned != actual {
            let message = format!("the files of `{}` do not match this checksum", source.name);
            return Err(source.error("checksum", message).help(format!(
                "restore them, or if the change is meant, set checksum = \"{actual}\""
            )));
        }
    }
    Ok((schemas, model))
}

/// The schemas among the source's files, or else the interface of the module whose folder it names.
pub(crate) fn schemas(source: &Source) -> Result<Schemas> {
    let found = read::load(&source.files);
    #[cfg(feature = "cli")]
    if let (Err(_), [folder]) = (&found, &source.files[..])
        && let Some(interface) = read::module::declared::in_folder(folder)?
    {
        return read::recognise(vec![interface]);
    }
    found
}

pub(crate) fn read(source: &Source, schemas: &Schemas) -> Result<Model> {
    let (provider, version) = (source.provider.as_deref(), source.version.as_deref());
    let mut model = read::read(schemas, provider, version)?;
    read::module::settle(&mut model, source);
    Ok(model)
}

/// Reads a lone JSON Schema as if it had the file name of `like`. The name decides that of the root
/// type, which must stay `Values` when `values-2.0.json` replaces `values.json`.
pub(crate) fn read_as(source: &Source, schemas: &Schemas, like: Option<&Path>) -> Result<Model> {
    let model = read(source, schemas)?;
    match (&schemas.files[..], like.and_then(Path::file_name)) {
        ([file], Some(name))
            if model.family == Family::JsonSchema && file.path.file_name() != Some(name) =>
        {
            let extension = crate::input::extension(&file.path);
            let mut renamed = schemas.clone();
            renamed.files[0].path = file.path.with_file_name(name).with_extension(extension);
            read(source, &renamed)
        }
        _ => Ok(model),
    }
}

/// Patches and selects. A patch or glob that matches nothing is an error.
pub(crate) fn prepare(source: &Source, model: Model) -> Result<Prepared> {
    let mut unmatched = Vec::new();
    let prepared = prepare_leniently(source, model, &mut unmatched);
    unmatched.into_iter().next().map_or(prepared, Err)
}

/// Patches and selects, and adds the patches and globs that match nothing to `unmatched`.
pub(crate) fn prepare_leniently(
    source: &Source,
    mut model: Model,
    unmatched: &mut Vec<Error>,
) -> Result<Prepared> {
    let mut warnings = model.warnings.clone();
    corrections::apply(&mut model, source)?;
    warnings.extend(patch::apply(&mut model, source, unmatched)?);
    let used = used(source, &model, &mut warnings)?;
    let ids = used.as_ref().map(|it| &it.ids);
    warnings.extend(select::select(&mut model, source, ids, unmatched)?);
    read::finish(&mut model);
    variants::apply(&mut model, source);
    Ok(Prepared {
        model,
        warnings,
        used,
    })
}

fn used(source: &Source, model: &Model, warnings: &mut Vec<Error>) -> Result<Option<Used>> {
    // A module or a chart is one type, so there is nothing to choose.
    if !source.by_use || matches!(model.family, Family::Module(_) | Family::Chart(_)) {
        return Ok(None);
    }
    let index = Index::of(model);
    let (ids, unknown) = index.select(&code(source)?, &source.crate_name)?;
    warnings.extend(unknown);
    Ok(Some(Used { index, ids }))
}

/// The Rust that the source's selection follows.
pub(crate) fn code(source: &Source) -> Result<Code> {
    Code::below(&source.home, is_generated)
}

pub(crate) fn build(
    source: &Source,
    prepared: &Prepared,
    runtime: &Runtime,
    offered: RuleFeatures,
) -> Result<Crate> {
    let model = &prepared.model;
    let mut warnings = prepared.warnings.clone();
    let features = has_features(source, model);
    let options = emit::Options {
        features,
        crate_docs: package::docs(source, model, features)?,
    };
    let emitted = emit::emit(model, &options)?;

    // `all`, `default` and `cel` count too.
    let needs_cel = RuleFeatures::needed_by(model).cel;
    let count = emitted.features.len() + 2 + usize::from(needs_cel);
    if count > MAX_PUBLISHED_FEATURES {
        let message = format!(
            "`{}` has {count} features: it builds, but a published crate may have only \
             {MAX_PUBLISHED_FEATURES}",
            source.crate_name
        );
        let help = "to publish it, select less with `include`, or split it over several sources";
        warnings.push(source.error("features", message).help(help));
    }
    locate::locate(&mut warnings);

    let mut files = package::files(
        source,
        model,
        &emitted,
        &options.crate_docs,
        runtime,
        offered,
    )?;
    files.extend(emitted.files);
    let summary = Summary {
        crate_name: source.crate_name.clone(),
        resources: resources(model),
        types: emitted.types,
        files: files.len(),
    };
    Ok(Crate {
        files,
        summary,
        warnings,
        uses_k8s: emitted.uses_k8s,
        cel_feature: (needs_cel && offered.cel).then(|| cel_feature(&emitted.features)),
    })
}
