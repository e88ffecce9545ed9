//! Azure resource types, from Microsoft's type definitions (`types.json`) or its REST specs.
//!
//! Both readers fill a [`Catalog`], which alone gives out names, so the two agree on them.

mod catalog;
mod envelope;
mod models;
mod names;
mod rest;
mod types_json;
mod walk;

use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::model::Model;

use catalog::Catalog;

pub(crate) fn recognises(document: &serde_json::Value) -> bool {
    types_json::recognises(document) || rest::recognises(document)
}

pub(crate) fn read(files: &[SourceFile]) -> Result<Model> {
    let (mut lists, mut indexes, mut specs) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        if file.text.trim_start().starts_with('[') {
            lists.push(file);
            continue;
        }
        for document in file.documents()?.into_iter().take(1) {
            if types_json::recognises(&document) {
                indexes.push(file);
            } else {
                specs.push((file, document));
            }
        }
    }
    let mut catalog = Catalog::default();
    types_json::read(&lists, &indexes, &mut catalog)?;
    rest::read(specs, &mut catalog)?;
    let model = catalog.into_model();
    if model.definitions.is_empty() {
        let place = files.first().map(SourceFile::place).unwrap_or_default();
        return Err(Error::at(place, "no Azure resource type is defined here")
            .help("name a types.json, or a spec with a PUT on a `/providers/…` path"));
    }
    Ok(model)
}
