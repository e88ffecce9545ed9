//! Who wrote which file in this run, so that one stack does not undo another's work unnoticed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::tree::Caller;

/// The identity of a stack, a chart or a template, as the writer of files.
///
/// A clone is another author, since it can go on to hold other things.
pub(crate) struct Author(u64);

impl Default for Author {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Author {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The author of each file, and the call that wrote it, by the file's real path.
fn written() -> MutexGuard<'static, BTreeMap<PathBuf, (u64, Caller)>> {
    static WRITTEN: Mutex<BTreeMap<PathBuf, (u64, Caller)>> = Mutex::new(BTreeMap::new());
    WRITTEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Author {
    pub fn id(&self) -> u64 {
        self.0
    }

    /// Notes that this author's call wrote a file.
    pub(super) fn sign(&self, file: &Path, caller: Caller) {
        if let Ok(file) = fs::canonicalize(file) {
            written().insert(file, (self.0, caller));
        }
    }

    /// The call with which another author wrote a file that is still there.
    pub(super) fn other_writer(&self, file: &Path) -> Option<Caller> {
        let (author, caller) = *written().get(&fs::canonicalize(file).ok()?)?;
        (author != self.0).then_some(caller)
    }
}
