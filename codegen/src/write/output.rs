//! Generated code that has not been written yet.

use std::fmt;

use super::{Plan, StaleFile};
use crate::error::{Error, Result, counted};

/// Generated crates, compared with what is on disk. Nothing is written before [`Output::write`].
#[derive(Debug, Default)]
#[must_use = "nothing is on disk until `write` is called"]
pub struct Output {
    pub(crate) summaries: Vec<Summary>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) plan: Plan,
    /// Some crate depends on `ironform-k8s`.
    pub(crate) uses_k8s: bool,
}

impl Output {
    /// One for each crate.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// Problems that did not stop generation, such as parts of a schema that were left untyped.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// What [`Output::write`] would create, replace or remove. Empty when the disk is up to date.
    pub fn stale_files(&self) -> &[StaleFile] {
        &self.plan.files
    }

    /// Brings the disk up to date.
    ///
    /// Unchanged files are not touched. A file that the generator did not write is never replaced
    /// or removed: if one is in the way, or the disk is full, this fails and changes nothing.
    pub fn write(&self) -> Result<()> {
        self.plan.apply()
    }
}

/// The size of a generated crate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The package's name.
    pub crate_name: String,
    /// Resources, data sources, ephemeral resources, kinds and documents.
    pub resources: usize,
    /// Structs and unions, counting identical anonymous ones once.
    pub types: usize,
    /// Files, the manifest and README included.
    pub files: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}, {}, {}",
            self.crate_name,
            counted(self.resources, "resource"),
            counted(self.types, "type"),
            counted(self.files, "file"),
        )
    }
}
