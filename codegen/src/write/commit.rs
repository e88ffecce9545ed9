//! Puts a plan on disk in two steps: write every file beside its place, then rename them all.
//!
//! A full disk can only stop the first step, which is undone. A kill leaves each file whole, old or
//! new, and the next run removes what was staged.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{FileState, Plan, StaleFile, journal};
use crate::error::{Error, Result};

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

    // Code first: while the old pin stands, generating again restores it.
    let (code, pinned) = plan.files.split_at(plan.generated);
    put_in_place(code, &plan.roots)?;
    let journal = plan.journal.as_ref().filter(|_| !pinned.is_empty());
    journal.map_or(Ok(()), |path| journal::begin(path, pinned))?;
    put_in_place(pinned, &plan.roots)?;
    journal.map_or(Ok(()), |path| remove(path))
}

fn put_in_place(files: &[StaleFile], roots: &[PathBuf]) -> Result<()> {
    let writes = files.par_iter().filter(|file| file.contents.is_some());
    writes.try_for_each(|file| {
        fs::rename(staged(&file.path), &file.path)
            .map_err(|cause| Error::io("replace", &file.path, cause))
    })?;
    for file in files.iter().filter(|file| file.contents.is_none()) {
        remove(&file.path)?;
        let is_inside =
            |folder: &&Path| (roots.iter()).any(|root| folder.starts_with(root) && folder != root);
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
    (writes.par_iter()).try_for_each(|file| {
        stage_file(file).map_err(|cause| Error::io("write", &file.path, cause))
    })
}

fn stage_file(file: &StaleFile) -> std::io::Result<()> {
    let path = staged(&file.path);
    // `create_new` does not write through a link that is in the way.
    let mut staged = fs::File::create_new(&path).or_else(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => fs::remove_file(&path).and(fs::File::create_new(&path)),
        _ => Err(cause),
    })?;
    if file.state == FileState::Changed {
        staged.set_permissions(fs::metadata(&file.path)?.permissions())?;
    }
    staged.write_all(file.contents.as_deref().unwrap_or_default().as_bytes())
}

pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, cause)),
        _ => Ok(()),
    }
}
