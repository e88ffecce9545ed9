//! Writing a file so that it is never seen half-written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::tree::{Error, Result};

/// Creates or replaces a file in one step, making its folder if need be.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref()).map_err(|cause| Error::io("write", path, cause))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;
    // A temporary file is private by default; this one gets the permissions of any new file.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(content)?;
    file.persist(path)?;
    Ok(())
}
