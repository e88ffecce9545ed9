//! Keeps a pin and its snapshot together through a kill.
//!
//! Generated code can always be made again, but a half-replaced snapshot cannot. So once its files
//! are staged, their names go in a journal, and the next run finishes what that lists.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::StaleFile;
use super::commit::{remove, staged};
use crate::error::{Error, Result};
use crate::paths;
use crate::source::SourceFile;

/// Paths from the journal's folder.
#[derive(Default, Serialize, Deserialize)]
struct Journal {
    replace: Vec<PathBuf>,
    remove: Vec<PathBuf>,
}

pub(super) fn path(config: &Path) -> PathBuf {
    config.with_extension("journal")
}

pub(super) fn begin(journal_path: &Path, files: &[StaleFile]) -> Result<()> {
    let folder = paths::join(journal_path, Path::new(".."));
    let mut journal = Journal::default();
    for file in files {
        let list = match file.contents {
            Some(_) => &mut journal.replace,
            None => &mut journal.remove,
        };
        list.push(paths::relative(&folder, &file.path).into());
    }
    (serde_json::to_vec(&journal).map_err(std::io::Error::from))
        .and_then(|text| fs::write(staged(journal_path), text))
        .and_then(|()| fs::rename(staged(journal_path), journal_path))
        .map_err(|cause| Error::io("write", journal_path, cause))
}

/// Finishes the change to the project at `config` that a killed run began, if there is one.
pub(crate) fn recover(config: &Path) -> Result<()> {
    let journal_path = path(config);
    if !journal_path.exists() {
        return Ok(());
    }
    let journal: Journal = SourceFile::load(&journal_path)?.json()?;
    let inside = |name: &PathBuf| {
        let is_plain = |part| matches!(part, Component::Normal(_));
        (name.components().all(is_plain)).then(|| journal_path.with_file_name(name))
    };
    for path in journal.replace.iter().filter_map(inside) {
        if staged(&path).exists() {
            fs::rename(staged(&path), &path).map_err(|cause| Error::io("replace", &path, cause))?;
        }
    }
    let removals = journal.remove.iter().filter_map(inside);
    (removals.filter(|path| crate::input::is_data(path))).try_for_each(|path| remove(&path))?;
    remove(&journal_path)
}
