//! Azure resource types, from Microsoft's type definitions (`types.json`) or its REST specs.
//!
//! Both readers fill a [`Catalog`], which alone gives out names, so the two agree on them.

mod catalog;
mod envelope;
mod models;
mod names;
mod rest;
mod rules;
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
        if is_list(file) {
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

/// `files`, with the lists of types in the place of an `index.json` that stands for all that it lists.
#[cfg(feature = "cli")]
pub(crate) fn without_lone_index(files: Vec<SourceFile>) -> Result<Vec<SourceFile>> {
    if files.iter().any(is_list) {
        return Ok(files);
    }
    // A search for the key spares parsing every spec again.
    let is_index = |file: &SourceFile| {
        file.text.contains("resourceFunctions")
            && file
                .documents()
                .is_ok_and(|all| all.first().is_some_and(types_json::recognises))
    };
    let (indexes, specs): (Vec<_>, Vec<_>) = files.into_iter().partition(is_index);
    Ok([types_json::load_listed(&Vec::from_iter(&indexes))?, specs].concat())
}

fn is_list(file: &SourceFile) -> bool {
    file.text.trim_start().starts_with('[')
}
