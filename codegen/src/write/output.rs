//! Generated code that has not been written yet.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Lock, OnWait, PATIENTLY, Plan, StaleFile, recover};
use crate::config::{Config, Source};
use crate::error::{Error, Place, Result, counted};
use crate::input::SourceFile;
use crate::passes::used::Used;

/// Generated crates, compared with what is on disk. Nothing is written before [`Output::write`].
#[derive(Debug, Default)]
#[must_use = "nothing is on disk until `write` is called"]
pub struct Output {
    pub(crate) summaries: Vec<Summary>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) plan: Plan,
    /// Some crate depends on `ironform-k8s`.
    pub(crate) uses_k8s: bool,
    /// The feature of the last crate that checks its CEL rules. After `add`, only if that turned it on.
    pub(crate) cel_feature: Option<String>,
    /// The folder to lock: the project's, or that of a lone crate.
    pub(crate) home: Option<PathBuf>,
    /// The copy of the runtime, which other projects of a Cargo workspace may write too.
    pub(crate) runtime_copy: Option<PathBuf>,
    pub(crate) origin: Option<Origin>,
    /// By name, each source that is a provider, with its selection if that follows the code.
    pub(crate) providers: BTreeMap<String, Option<Used>>,
}

/// The `ironform.toml` that code was generated from, and those sources as it had them then.
#[derive(Debug)]
pub(crate) struct Origin {
    pub config: PathBuf,
    pub sources: Vec<Source>,
}

impl Origin {
    /// Code for a pin that has moved since would undo a part of the command that moved it.
    pub fn refuse_if_changed(&self) -> Result<()> {
        // A file that is gone or broken pins nothing.
        let Ok(now) = SourceFile::load(&self.config).and_then(|it| Config::parse(&it)) else {
            return Ok(());
        };
        let unplaced = |source: &Source| Source {
            place: None,
            ..source.clone()
        };
        let current: Vec<Source> = now.sources.iter().map(unplaced).collect();
        match self
            .sources
            .iter()
            .find(|it| !current.contains(&unplaced(it)))
        {
            None => Ok(()),
            Some(source) => {
                let message = format!(
                    "`{}` has changed here since the project was opened",
                    source.name
                );
                Err(Error::at(Place::file(&self.config), message)
                    .help("open it and generate again; nothing was written"))
            }
        }
    }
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
    ///
    /// It waits for any command or program that is writing in the same project. If that changed or
    /// removed one of these sources in `ironform.toml`, this fails and changes nothing, too.
    pub fn write(&self) -> Result<()> {
        let lock = |folder: &Path| Lock::to_write(folder, PATIENTLY);
        let _lock = self.home.as_deref().map(lock).transpose()?;
        if let Some(origin) = &self.origin {
            recover(&origin.config)?;
            origin.refuse_if_changed()?;
        }
        self.write_in_locked_home(PATIENTLY)
    }

    pub(crate) fn write_in_locked_home(&self, on_wait: OnWait<'_>) -> Result<()> {
        let lock = |folder: &Path| Lock::to_write(folder, on_wait);
        let _lock = self.runtime_copy.as_deref().map(lock).transpose()?;
        self.plan.refreshed()?.apply()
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
