//! Readers: schema files in, a [`Model`] out.

pub(crate) mod azure;
pub(crate) mod chart;
pub(crate) mod crd;
mod damaged;
pub(crate) mod json_schema;
pub(crate) mod kubernetes;
pub(crate) mod learnt;
pub(crate) mod module;
mod openapi;
mod recognise;
mod terraform;

pub(crate) use recognise::{Kind, Schemas, recognise};

use crate::error::{Error, Result};
use crate::input::{self, chart::Archive};
use crate::model::{Family, Model};

/// The schemas at `paths`, as a source's `files` name them.
pub(crate) fn load(paths: &[std::path::PathBuf]) -> Result<Schemas> {
    match paths {
        [only] if input::chart::is_chart(only) => chart::schemas(Archive::load(only)?),
        _ => recognise(input::load(paths)?),
    }
}

/// Reads schemas of one kind. `provider` and `version` concern a provider's dump only.
pub(crate) fn read(
    schemas: &Schemas,
    provider: Option<&str>,
    version: Option<&str>,
) -> Result<Model> {
    let Schemas {
        kind,
        files,
        warnings,
        archive,
    } = schemas;
    let mut model = match kind {
        Kind::Provider => match files.as_slice() {
            [_, second, ..] => Err(Error::at(second.place(), "this is a second provider dump")
                .help("a crate holds one provider: generate each by itself")),
            [file] => terraform::read(file, provider, version),
            [] => Err(Error::new("there is no schema to read")),
        },
        Kind::Kubernetes => kubernetes::read(files),
        Kind::Crd => crd::read(files),
        Kind::JsonSchema => json_schema::read(files),
        Kind::Azure => azure::read(files),
        Kind::Chart => match archive {
            Some(archive) => chart::read(archive),
            None => Err(Error::new("there is no chart to read")),
        },
        Kind::Module => module::read(files, version),
    }?;
    model.warnings.extend_from_slice(warnings);
    Ok(model)
}

/// Adds what depends on which definitions were selected.
pub(crate) fn finish(model: &mut Model) {
    if model.family == Family::Kubernetes {
        kubernetes::with_object_union(model);
    }
}
