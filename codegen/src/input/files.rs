//! Finds and loads the files that a source names, and computes their checksum.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::source::{SourceFile, extension, with_lf};
use crate::error::{Error, Place, Result};

pub(crate) struct Input {
    pub file: SourceFile,
    /// It was found in a folder, where it may be something other than a schema.
    pub in_folder: bool,
}

/// The files among `paths`, and the JSON and YAML files below the folders among them.
pub(crate) fn load(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut seen = std::collections::HashSet::new();
    let mut inputs = Vec::new();
    for path in paths {
        let in_folder = path.is_dir();
        let found = if in_folder {
            below(path)?
        } else {
            vec![path.clone()]
        };
        if found.is_empty() {
            let message = "there is no .json, .yaml or .yml file in this folder";
            let help = "a file whose name starts with `.` is read only if you name it by itself";
            return Err(Error::at(Place::file(path), message).help(help));
        }
        for path in found {
            if seen.insert(crate::paths::absolute(&path)) {
                let file = SourceFile::load(&path)?;
                inputs.push(Input { file, in_folder });
            }
        }
    }
    Ok(inputs)
}

/// The JSON and YAML files below `folder`, sorted, leaving out hidden ones.
pub(crate) fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = (WalkDir::new(folder).follow_links(true).sort_by_file_name())
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|cause| Error::io("read", folder, cause))?;
        if is_data(entry.path()) && entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

/// What is directly in a folder, sorted.
#[cfg(feature = "cli")]
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(|entries| {
        (entries.map(|entry| Ok(entry?.path()))).collect::<std::io::Result<Vec<_>>>()
    });
    let mut entries = entries.map_err(|cause| Error::io("read", folder, cause))?;
    entries.sort();
    Ok(entries)
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub(crate) fn is_data(path: &Path) -> bool {
    matches!(extension(path).as_str(), "json" | "yaml" | "yml")
}

/// SHA-256 of the texts one after another, with CRLF read as LF so that any checkout agrees.
pub(crate) fn checksum<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update(with_lf(text).as_bytes());
    }
    spelled(hasher)
}

/// SHA-256 of a file that is not text.
pub(super) fn binary_checksum(bytes: &[u8]) -> String {
    spelled(Sha256::new_with_prefix(bytes))
}

fn spelled(hasher: Sha256) -> String {
    let digits: String = (hasher.finalize().iter())
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("sha256:{digits}")
}
