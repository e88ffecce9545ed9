//! File operations whose errors name the file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use walkdir::WalkDir;

use super::Result;

pub fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates the folder too. A file that is already right is left alone, which spares Cargo a build.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result {
    let (path, contents) = (path.as_ref(), contents.as_ref());
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn fresh_folder(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Every file below `folder`, sorted.
pub fn below(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Copies the files below `from` to the same places below `to`.
pub fn copy_folder(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result {
    for file in below(&from)? {
        write(
            to.as_ref().join(file.strip_prefix(&from)?),
            fs::read(&file)?,
        )?;
    }
    Ok(())
}
