//! Keeps a pin and its snapshot together through a kill.
//!
//! Generated code can always be made again, but a half-replaced snapshot cannot. So the names of its
//! files go in a journal, which is staged first and put in place before any of them. The next run
//! finishes what a journal in place lists, and discards what a staged one does.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::StaleFile;
use super::commit::{self, remove, rename_staged, staged};
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::paths;

/// Paths from the journal's folder.
#[derive(Default, Serialize, Deserialize)]
struct Journal {
    replace: Vec<PathBuf>,
    remove: Vec<PathBuf>,
}

pub(super) fn path(config: &Path) -> PathBuf {
    config.with_extension("journal")
}

pub(super) fn stage(journal_path: &Path, files: &[StaleFile]) -> Result<()> {
    let folder = paths::join(journal_path, Path::new(".."));
    let mut journal = Journal::default();
    for file in files {
        let list = match file.contents {
            Some(_) => &mut journal.replace,
            None => &mut journal.remove,
        };
        list.push(paths::relative(&folder, &file.path).into());
    }
    let text =
        serde_json::to_string(&journal).map_err(|cause| Error::io("write", journal_path, cause))?;
    commit::stage(journal_path, text.as_bytes(), true)
}

/// Finishes or discards the change to the project at `config` that a killed run began, if any.
pub(crate) fn recover(config: &Path) -> Result<()> {
    let journal_path = path(config);
    let inside = |name: &PathBuf| {
        let is_plain = |part| matches!(part, Component::Normal(_));
        // The one file outside a project that a command changes is the manifest of its workspace.
        (name.components().all(is_plain) || name.ends_with("Cargo.toml"))
            .then(|| paths::join(&journal_path, &Path::new("..").join(name)))
    };
    if staged(&journal_path).exists() {
        // If it was cut short, nothing was staged after it.
        let journal: Journal = (load(&staged(&journal_path))).unwrap_or_default();
        for path in journal.replace.iter().filter_map(inside) {
            remove(&staged(&path))?;
        }
        remove(&staged(&journal_path))?;
    }
    if !journal_path.exists() {
        return Ok(());
    }
    let journal = load(&journal_path)?;
    let replacements = journal.replace.iter().filter_map(inside);
    (replacements.filter(|path| staged(path).exists()))
        .try_for_each(|path| rename_staged(&path))?;
    let removals = journal.remove.iter().filter_map(inside);
    (removals.filter(|path| crate::input::is_data(path))).try_for_each(|path| remove(&path))?;
    remove(&journal_path)
}

/// For a command that may change nothing, and so cannot [`recover`].
#[cfg(feature = "cli")]
pub(crate) fn refuse_unfinished(config: &Path) -> Result<()> {
    let journal_path = path(config);
    match [staged(&journal_path), journal_path]
        .iter()
        .find(|it| it.exists())
    {
        None => Ok(()),
        Some(found) => Err(Error::at(
            crate::error::Place::file(found),
            "a command was killed while it changed this project",
        )
        .help("run `ironform generate`, which completes or discards that change")),
    }
}

fn load(path: &Path) -> Result<Journal> {
    SourceFile::load(path)?.json()
}
