//! Azure resource types, from Microsoft's type definitions (`types.json`).

mod catalog;
mod envelope;
mod models;
mod names;
mod types_json;

use crate::error::Result;
use crate::model::Model;
use crate::source::SourceFile;

use catalog::Catalog;

pub(crate) fn recognises(document: &serde_json::Value) -> bool {
    types_json::recognises(document)
}

pub(crate) fn read(files: &[SourceFile]) -> Result<Model> {
    let mut catalog = Catalog::default();
    types_json::read(files, &mut catalog)?;
    Ok(catalog.into_model())
}
