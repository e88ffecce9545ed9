//! Files and folders that go when they are dropped.
//!
//! The usual crate for this would add a fifth to the first build of every program.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// `None` once the file has been moved to its place.
pub(crate) struct Temporary(Option<PathBuf>);

/// Nobody can guess it, and making the file fails if it is taken all the same.
fn new_name(folder: &Path) -> PathBuf {
    folder.join(format!(".tmp{:016x}", RandomState::new().hash_one(())))
}

impl Temporary {
    /// An empty file in `folder`, with the permissions of any new file.
    pub fn file(folder: &Path) -> io::Result<(Self, fs::File)> {
        let path = new_name(folder);
        let file = fs::File::create_new(&path)?;
        Ok((Self(Some(path)), file))
    }

    /// An empty folder among the system's temporary files.
    pub fn folder() -> io::Result<Self> {
        let path = new_name(&std::path::absolute(std::env::temp_dir())?);
        fs::create_dir(&path)?;
        Ok(Self(Some(path)))
    }

    pub fn path(&self) -> &Path {
        self.0.as_deref().unwrap_or(Path::new(""))
    }

    /// Replaces any file at `path`, in one step.
    pub fn move_to(mut self, path: &Path) -> io::Result<()> {
        fs::rename(self.path(), path)?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Some(path) = &self.0 {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }
}
