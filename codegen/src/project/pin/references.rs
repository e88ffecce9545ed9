//! The other local files that a source's schemas refer to, which belong in its snapshot.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::error::Result;
use crate::input::{self, SourceFile};
use crate::paths;
use crate::read::{Kind, Schemas};

/// Keywords whose value is data, in which `$ref` is a key like any other.
const DATA: [&str; 5] = ["const", "default", "enum", "example", "examples"];

/// Keywords whose value has names for keys, so that `default` is no keyword there.
const NAMES: [&str; 8] = [
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "parameters",
    "patternProperties",
    "properties",
    "responses",
];

/// The files that `$ref`s lead to, directly or not.
pub(super) fn referenced(schemas: &Schemas) -> Result<Vec<SourceFile>> {
    if matches!(
        schemas.kind,
        Kind::Provider | Kind::Kubernetes | Kind::Module
    ) {
        return Ok(Vec::new());
    }
    let roots = &schemas.files;
    let mut seen: BTreeSet<_> = roots.iter().map(|f| paths::absolute(&f.path)).collect();
    let mut found: Vec<SourceFile> = Vec::new();
    let mut next = 0;
    while let Some(file) = roots.iter().chain(&found).nth(next) {
        let mut documents = file.documents()?;
        if next < roots.len() {
            documents = documents
                .iter()
                .filter_map(|it| schemas.kind.schema_in(it))
                .collect();
        } else {
            documents.truncate(1);
        }
        next += 1;
        let folder = paths::join(&file.path, Path::new(".."));
        let mut targets = BTreeMap::new();
        for document in &documents {
            collect_targets(document, Position::Schema, &mut targets);
        }
        for (target, is_only_in_data) in targets {
            let Some(path) =
                local_file(&folder, &target).filter(|it| !seen.contains(&paths::absolute(it)))
            else {
                continue;
            };
            // A `$ref` may name any file, and only schemas belong in the repository.
            let file = SourceFile::load(&path)?;
            let is_schema = || {
                let documents = file.documents().unwrap_or_default();
                documents
                    .iter()
                    .any(|it| schemas.kind.schema_in(it).is_some())
            };
            if (input::is_data(&path) || file.is_json()) && (!is_only_in_data || is_schema()) {
                seen.insert(paths::absolute(&path));
                found.push(file);
            }
        }
    }
    Ok(found)
}

/// The file that `target` names from `folder`. A URL below the referring file's `$id` names a local
/// file too: `https://example.com/schemas/parts/a.json` may be `parts/a.json`, or `a.json`.
fn local_file(folder: &Path, target: &str) -> Option<PathBuf> {
    let endings = match target.split_once("://") {
        Some((_, url)) => url
            .match_indices('/')
            .map(|(at, _)| &url[at + 1..])
            .collect(),
        None => vec![target],
    };
    let relative = endings
        .into_iter()
        .filter(|ending| !ending.starts_with('/'));
    relative
        .map(|ending| paths::join(folder, Path::new(ending)))
        .find(|path| path.is_file())
}

/// What the keys of an object are.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Schema,
    Names,
    Data,
}

/// Adds the file of each `$ref`, with whether it has been seen only in data.
fn collect_targets(value: &Value, position: Position, targets: &mut BTreeMap<String, bool>) {
    for item in value.as_array().into_iter().flatten() {
        let position = if position == Position::Data {
            position
        } else {
            Position::Schema
        };
        collect_targets(item, position, targets);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let inner = match (position, key.as_str(), member) {
            (_, "$ref", Value::String(reference)) => {
                let file = reference.split('#').next().unwrap_or_default();
                let file = percent_decode_str(file).decode_utf8_lossy();
                *targets.entry(file.into()).or_insert(true) &= position == Position::Data;
                continue;
            }
            (_, "x-ms-examples", _) => continue,
            (Position::Data, ..) => Position::Data,
            (Position::Schema, key, _) if DATA.contains(&key) => Position::Data,
            (Position::Schema, key, _) if NAMES.contains(&key) => Position::Names,
            _ => Position::Schema,
        };
        collect_targets(member, inner, targets);
    }
}
