//! Microsoft's type definitions, as Bicep uses them.

mod format;
mod lower;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use super::catalog::Catalog;
use crate::error::Result;
use crate::input::SourceFile;

pub(super) fn recognises(document: &Value) -> bool {
    match document {
        Value::Array(nodes) => nodes.first().is_some_and(|n| n["$type"].is_string()),
        _ => document["resources"].is_object() && document["resourceFunctions"].is_object(),
    }
}

pub(super) fn read(
    lists: &[&SourceFile],
    indexes: &[&SourceFile],
    catalog: &mut Catalog,
) -> Result<()> {
    // An index that comes with definitions may list more than the user chose to keep.
    let listed = if lists.is_empty() {
        load_listed(indexes)?
    } else {
        Vec::new()
    };
    for (number, file) in lists.iter().copied().chain(&listed).enumerate() {
        let nodes: Vec<format::Node> = file.json()?;
        lower::lower(&nodes, file.place(), number, catalog)?;
    }
    Ok(())
}

pub(super) fn load_listed(indexes: &[&SourceFile]) -> Result<Vec<SourceFile>> {
    let mut paths = BTreeSet::<PathBuf>::new();
    for index in indexes {
        for link in index.json::<format::Index>()?.resources.values() {
            let file = link.target.split('#').next().unwrap_or_default();
            paths.insert(index.path.with_file_name(file));
        }
    }
    paths.iter().map(|path| SourceFile::load(path)).collect()
}
