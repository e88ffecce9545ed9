//! A change to a project between its planning and its writing, during which the project stays locked.

use std::path::Path;

use super::Project;
use crate::error::Result;
use crate::write::{Lock, OnWait, Output};

/// Whether a command may change the project, or has `--check` or `--dry-run`.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read,
    Write,
}

impl Access {
    pub fn open(self, config: &Path, on_wait: OnWait<'_>) -> Result<(Project, Lock)> {
        match self {
            Self::Read => Project::open_to_read(config, on_wait),
            Self::Write => Project::open_to_write(config, on_wait),
        }
    }

    /// For the folder of a crate that is in no project.
    pub fn lock(self, folder: &Path, on_wait: OnWait<'_>) -> Result<Lock> {
        match self {
            Self::Read => Lock::to_read(folder, on_wait),
            Self::Write => Lock::to_write(folder, on_wait),
        }
    }
}

#[must_use]
pub(crate) struct Pending {
    pub output: Output,
    /// Held since before anything that `output` rests on was read.
    _locks: Vec<Lock>,
}

impl Pending {
    pub fn new(output: Output, locks: impl IntoIterator<Item = Lock>) -> Self {
        Self {
            output,
            _locks: locks.into_iter().collect(),
        }
    }

    /// Writes, and lets go of the locks.
    pub fn write(self, on_wait: OnWait<'_>) -> Result<Output> {
        if !self.output.stale_files().is_empty() {
            self.output.write_in_locked_home(on_wait)?;
        }
        Ok(self.output)
    }

    /// Lets go of the locks without writing.
    pub fn abandon(self) -> Output {
        self.output
    }
}
