//! The file system as it would be after a plan, to build a project in without changing it.
//!
//! Only the folders on the way to a changed file are real. All else is a link, so that a path from
//! one manifest to another leads where it did, even out of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::paths;
use crate::write::StaleFile;

/// Makes the mirror below `root`, and gives the place of `project` in it.
pub(super) fn mirror(root: &Path, project: &Path, changes: &[StaleFile]) -> Result<PathBuf> {
    let mirrored = |path: &Path| {
        let parts = path
            .components()
            .filter(|it| matches!(it, Component::Normal(_)));
        root.join(parts.collect::<PathBuf>())
    };
    let project = real(project);
    let files: BTreeMap<_, _> = changes
        .iter()
        .map(|it| (real(it.path()), it.contents()))
        .collect();
    let ways = files.keys().flat_map(|file| file.ancestors().skip(1));
    let folders: BTreeSet<&Path> = ways.chain(project.ancestors()).collect();
    for folder in &folders {
        let failed = |cause| Error::io("write", &mirrored(folder), cause);
        fs::create_dir_all(mirrored(folder)).map_err(failed)?;
        // A folder may be new, or may only let the user pass through.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name() == "Cargo.lock" {
                // Cargo writes to it.
                fs::copy(&path, mirrored(&path)).map_err(failed)?;
            } else if !folders.contains(&*path) && !files.contains_key(&path) {
                link(&path, &mirrored(&path)).map_err(failed)?;
            }
        }
    }
    for (path, contents) in &files {
        let written = contents.map_or(Ok(()), |it| fs::write(mirrored(path), it));
        written.map_err(|cause| Error::io("write", &mirrored(path), cause))?;
    }
    Ok(mirrored(&project))
}

/// The path without links, of which the end need not exist.
pub(super) fn real(path: &Path) -> PathBuf {
    let path = paths::absolute(path);
    let found = path.ancestors().find_map(|start| {
        let (real, rest) = (
            fs::canonicalize(start).ok()?,
            path.strip_prefix(start).ok()?,
        );
        Some(real.components().chain(rest.components()).collect())
    });
    found.unwrap_or(path)
}

#[cfg(unix)]
fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn link(target: &Path, link: &Path) -> io::Result<()> {
    match target.is_dir() {
        true => std::os::windows::fs::symlink_dir(target, link),
        false => std::os::windows::fs::symlink_file(target, link),
    }
}
