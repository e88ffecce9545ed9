//! Puts a plan on disk in two steps: write every file beside its place, then rename them all.
//!
//! A full disk can only stop the first step, which is undone. A kill leaves each file whole, old or
//! new, and the next run removes what was staged.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Plan, StaleFile};
use crate::error::{Error, Result};

const STAGED_SUFFIX: &str = ".ironform-new";

pub(super) fn is_staged(path: &Path) -> bool {
    (path.as_os_str().as_encoded_bytes()).ends_with(STAGED_SUFFIX.as_bytes())
}

fn staged(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(STAGED_SUFFIX);
    name.into()
}

pub(super) fn commit(plan: &Plan) -> Result<()> {
    let (writes, removals): (Vec<&StaleFile>, Vec<_>) =
        plan.files.iter().partition(|file| file.contents.is_some());
    for leftover in removals.iter().filter(|file| is_staged(&file.path)) {
        remove(&leftover.path)?;
    }

    let new_folders: BTreeSet<&Path> = (writes.iter().filter_map(|file| file.path.parent()))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .flat_map(|folder| {
            (folder.ancestors()).take_while(|path| !path.as_os_str().is_empty() && !path.exists())
        })
        .collect();
    if let Err(error) = stage(&writes, &new_folders) {
        // Undoing is best effort: the first failure is the one to report.
        for file in &writes {
            let _ = fs::remove_file(staged(&file.path));
        }
        for folder in new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
        return Err(error.help("no file was changed"));
    }

    writes.par_iter().try_for_each(|file| {
        fs::rename(staged(&file.path), &file.path)
            .map_err(|cause| Error::io("replace", &file.path, cause))
    })?;
    for file in removals {
        remove(&file.path)?;
        let is_inside = |folder: &&Path| {
            (plan.roots.iter()).any(|root| folder.starts_with(root) && folder != root)
        };
        // Removing a folder fails unless it is empty, which ends the climb.
        let mut parents = file.path.ancestors().skip(1).take_while(is_inside);
        let _ = parents.try_for_each(fs::remove_dir);
    }
    Ok(())
}

fn stage(writes: &[&StaleFile], new_folders: &BTreeSet<&Path>) -> Result<()> {
    for folder in new_folders {
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    }
    writes.par_iter().try_for_each(|file| {
        let contents = file.contents.as_deref().unwrap_or_default();
        // `create_new` does not write through a link that is in the way.
        fs::File::create_new(staged(&file.path))
            .and_then(|mut staged| staged.write_all(contents.as_bytes()))
            .map_err(|cause| Error::io("write", &file.path, cause))
    })
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}
