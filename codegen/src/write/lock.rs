//! Makes commands that use one folder take turns.
//!
//! The lock is the operating system's, on the folder itself. So there is no file to ignore or to clean
//! up, a command that only reads changes nothing, and a killed process lets go at once.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::paths;

const PAUSE: Duration = Duration::from_millis(25);

/// Is called again and again while another process has the folder's lock. An error ends the wait.
pub(crate) type OnWait<'a> = &'a (dyn Fn(&Path) -> Result<()> + Sync);

/// Waits for as long as it takes, and says nothing.
pub(crate) const PATIENTLY: OnWait<'static> = &|_| Ok(());

/// Held until it is dropped.
///
/// To rule out a deadlock, whoever needs several takes them in this order: the project, the Cargo
/// workspace around it, the copy of the runtime.
#[must_use]
pub(crate) struct Lock {
    file: Option<File>,
    /// The folders that were made only to be locked, innermost first.
    created: Vec<PathBuf>,
}

impl Lock {
    /// Waits until nobody else reads or writes in `folder`, which is created if it is missing.
    pub fn to_write(folder: &Path, on_wait: OnWait<'_>) -> Result<Self> {
        let folder = paths::join(folder, Path::new("."));
        let mut lock = Self::none();
        while lock.file.is_none() {
            let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
            (lock.created).extend(
                folder
                    .ancestors()
                    .take_while(is_missing)
                    .map(Path::to_owned),
            );
            fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
            lock.file = acquire(&folder, File::try_lock, on_wait)?;
        }
        Ok(lock)
    }

    /// Waits until nobody writes in `folder`. A missing one has nothing to protect.
    pub fn to_read(folder: &Path, on_wait: OnWait<'_>) -> Result<Self> {
        let mut lock = Self::none();
        lock.file = acquire(folder, File::try_lock_shared, on_wait)?;
        Ok(lock)
    }

    fn none() -> Self {
        Self {
            file: None,
            created: Vec::new(),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Without the lock, the folder is someone else's to write in.
        if self.file.is_some() {
            // This fails for a folder that something was written in, which is meant to stay.
            let _ = self.created.iter().try_for_each(fs::remove_dir);
        }
    }
}

/// `None` if the folder is not there. The holder before us removes one that it made for nothing.
fn acquire(
    folder: &Path,
    try_lock: fn(&File) -> Result<(), TryLockError>,
    on_wait: OnWait<'_>,
) -> Result<Option<File>> {
    let failed = |cause| Error::io("lock", folder, cause);
    let file = match open(folder) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        other => other.map_err(failed)?,
    };
    loop {
        match try_lock(&file) {
            Ok(()) => return Ok(is_still_there(&file, folder).then_some(file)),
            Err(TryLockError::WouldBlock) => on_wait(folder)?,
            // Like Cargo, this still works on a file system that has no locks.
            Err(TryLockError::Error(cause)) if cause.kind() == ErrorKind::Unsupported => {
                return Ok(Some(file));
            }
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        std::thread::sleep(PAUSE);
    }
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

#[cfg(unix)]
fn is_still_there(file: &File, folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |it: fs::Metadata| (it.dev(), it.ino());
    file.metadata().map(identity).ok() == fs::metadata(folder).map(identity).ok()
}

/// Windows cannot lock a folder, so a temporary file that is named after it stands in.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let path = fs::canonicalize(folder)?;
    let digest = crate::input::checksum([&*path.to_string_lossy()].into_iter());
    let name = format!("ironform-{}.lock", digest.replace(':', "-"));
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(std::env::temp_dir().join(name))
}

#[cfg(not(unix))]
fn is_still_there(_: &File, folder: &Path) -> bool {
    folder.is_dir()
}
