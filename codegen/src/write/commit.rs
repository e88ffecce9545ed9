//! Puts a plan on disk in two steps: write every file beside its place, then rename them all.
//!
//! A full disk can only stop the first step, which is undone. A kill leaves each file whole, old or
//! new, and the next run removes what was staged.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Plan, StaleFile, journal};
use crate::error::{Error, Result};
use crate::paths;

const STAGED_SUFFIX: &str = ".ironform-new";

pub(super) fn is_staged(path: &Path) -> bool {
    (path.as_os_str().as_encoded_bytes()).ends_with(STAGED_SUFFIX.as_bytes())
}

pub(super) fn staged(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(STAGED_SUFFIX);
    name.into()
}

pub(super) fn commit(plan: &Plan) -> Result<()> {
    let writes: Vec<_> = (plan.files.iter().filter(|file| file.contents.is_some())).collect();
    let new_folders: BTreeSet<&Path> = (writes.iter().filter_map(|file| file.path.parent()))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .flat_map(|folder| {
            (folder.ancestors()).take_while(|path| !path.as_os_str().is_empty() && !path.exists())
        })
        .collect();
    let (code, pinned) = plan.files.split_at(plan.generated);
    let journal = plan.journal.as_deref().filter(|_| !pinned.is_empty());
    let staging = create_all(&new_folders)
        .and_then(|()| journal.map_or(Ok(()), |path| journal::stage(path, pinned)))
        // Generated code can be made again after a loss of power, so only the other files are synced.
        .and_then(|()| stage_all(code, false))
        .and_then(|()| stage_all(pinned, true));
    if let Err(error) = staging {
        // Undoing is best effort: the first failure is the one to report.
        for path in writes.iter().map(|file| &*file.path).chain(journal) {
            let _ = fs::remove_file(staged(path));
        }
        for folder in new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
        return Err(error.help("no file was changed"));
    }

    // Code goes first. If this is killed before the pin changes, `generate` restores the old code.
    put_in_place(code, &plan.roots)
        .and_then(|()| journal.map_or(Ok(()), rename_staged))
        .and_then(|()| put_in_place(pinned, &plan.roots))
        .and_then(|()| journal.map_or(Ok(()), remove))
        .map_err(|error| error.help("correct that, and run `ironform generate` to repair the rest"))
}

pub(super) fn rename_staged(path: &Path) -> Result<()> {
    fs::rename(staged(path), path).map_err(|cause| Error::io("replace", path, cause))
}

fn put_in_place(files: &[StaleFile], roots: &[PathBuf]) -> Result<()> {
    let roots: Vec<PathBuf> = roots.iter().map(|root| paths::absolute(root)).collect();
    let writes = files.par_iter().filter(|file| file.contents.is_some());
    writes.try_for_each(|file| rename_staged(&file.path))?;
    for file in files.iter().filter(|file| file.contents.is_none()) {
        remove(&file.path)?;
        let is_inside = |folder: &&Path| {
            let folder = paths::absolute(folder);
            (roots.iter()).any(|root| folder.starts_with(root) && folder != *root)
        };
        // Removing a folder fails unless it is empty, which ends the climb.
        let mut parents = file.path.ancestors().skip(1).take_while(is_inside);
        let _ = parents.try_for_each(fs::remove_dir);
    }
    Ok(())
}

fn create_all(folders: &BTreeSet<&Path>) -> Result<()> {
    folders.iter().try_for_each(|folder| {
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))
    })
}

fn stage_all(files: &[StaleFile], is_durable: bool) -> Result<()> {
    files.par_iter().try_for_each(|file| match &file.contents {
        Some(contents) => stage(&file.path, contents, is_durable),
        None => Ok(()),
    })
}

/// Writes `contents` beside `path`, with the permissions of the file that is there.
pub(super) fn stage(path: &Path, contents: &[u8], is_durable: bool) -> Result<()> {
    let write = || {
        let beside = staged(path);
        // `create_new` does not write through a link that is in the way.
        let mut file = fs::File::create_new(&beside).or_else(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => fs::remove_file(&beside).and(fs::File::create_new(&beside)),
            _ => Err(cause),
        })?;
        if let Ok(old) = fs::metadata(path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        if is_durable { file.sync_all() } else { Ok(()) }
    };
    write().map_err(|cause| Error::io("write", path, cause))
}

pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}
