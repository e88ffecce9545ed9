//! A project on disk: its `ironform.toml`, its snapshots, and the crates that are generated for it.

pub(crate) mod batch;
mod bindings;
#[cfg(feature = "bundle")]
pub(crate) mod bundle;
#[cfg(feature = "cli")]
pub(crate) mod cargo;
#[cfg(feature = "cli")]
mod edit;
#[cfg(feature = "bundle")]
mod fold;
#[cfg(feature = "cli")]
mod pending;
#[cfg(feature = "cli")]
pub(crate) mod pin;
pub(crate) mod pipeline;
#[cfg(feature = "cli")]
mod receipt;
mod rule_support;
mod rules_file;
#[cfg(feature = "cli")]
pub(crate) mod scaffold;
#[cfg(feature = "cli")]
pub(crate) mod search;
#[cfg(feature = "cli")]
mod update;
#[cfg(feature = "cli")]
pub(crate) mod workflows;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Config, Source};
use crate::error::{Error, Place, Result};
use crate::input::{SourceFile, locate};
use crate::paths;
use crate::write::{self, Lock, OnWait, Origin, Output, PATIENTLY};
use batch::{Batch, Progress};

pub use bindings::Bindings;
#[cfg(feature = "cli")]
pub(crate) use pending::{Access, Pending};

/// An `ironform.toml`.
///
/// ```no_run
/// let output = ironform_codegen::Project::open("ironform.toml")?.generate()?;
/// for file in output.stale_files() {
///     println!("{file}");
/// }
/// output.write()?;
/// # Ok::<(), ironform_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) file: SourceFile,
    pub(crate) config: Config,
    /// The folder of every source, also of those that [`Project::only`] has left out.
    outs: Vec<PathBuf>,
}

impl Project {
    /// Reads the file at `path`. The paths in it are relative to its folder.
    ///
    /// If a killed `ironform upgrade` was replacing a pin and its snapshot, this completes or
    /// discards that change. It waits for any command that is writing in the project, but keeps no
    /// lock: other commands can run while a `Project` or an [`Output`] exists.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::open_to_write(path.as_ref(), PATIENTLY)?.0)
    }

    /// Nobody else changes the project, or reads it, for as long as the lock is kept.
    pub(crate) fn open_to_write(path: &Path, on_wait: OnWait<'_>) -> Result<(Self, Lock)> {
        let folder = paths::join(path, Path::new(".."));
        if !folder.is_dir() {
            return Err(no_such_file(path));
        }
        let lock = Lock::to_write(&folder, on_wait)?;
        write::recover(path)?;
        Ok((Self::load(path)?, lock))
    }

    /// For a command that changes nothing at all. Nobody else does while the lock is kept.
    #[cfg(feature = "cli")]
    pub(crate) fn open_to_read(path: &Path, on_wait: OnWait<'_>) -> Result<(Self, Lock)> {
        let lock = Lock::to_read(&paths::join(path, Path::new("..")), on_wait)?;
        write::refuse_unfinished(path)?;
        Ok((Self::load(path)?, lock))
    }

    fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(no_such_file(path));
        }
        Self::parse(SourceFile::load(path)?)
    }

    pub(crate) fn parse(file: SourceFile) -> Result<Self> {
        let config = Config::parse(&file).map_err(locate::located)?;
        let outs = config.sources.iter().map(|it| it.out.clone()).collect();
        Ok(Self { file, config, outs })
    }

    /// Leaves out every source but those in `names`.
    pub fn only(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let sources = names.into_iter().map(|name| self.source(name.as_ref()));
        let names: Vec<String> = sources
            .map(|source| Ok(source?.name.clone()))
            .collect::<Result<_>>()?;
        (self.config.sources).retain(|source| names.contains(&source.name));
        Ok(self)
    }

    /// Generates every source, in memory.
    ///
    /// With the `cli` feature, this also reads each local Terraform module, and the output has a new
    /// snapshot for one whose interface has changed.
    pub fn generate(&self) -> Result<Output> {
        let _lock = Lock::to_read(&self.folder(), PATIENTLY)?;
        let origin = Origin {
            config: self.file.path.clone(),
            sources: self.config.sources.clone(),
        };
        match self.generate_with(&|_| {}) {
            Ok(output) => Ok(Output {
                origin: Some(origin),
                ..output
            }),
            // After someone's upgrade, the snapshot no longer has the checksum that was read.
            Err(error) => origin.refuse_if_changed().and(Err(error)),
        }
    }

    /// The caller has the project's lock.
    pub(crate) fn generate_with(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Output> {
        let batch = self.batch()?;
        #[cfg(feature = "cli")]
        let mut output = pin::module::generate(self, batch, progress)?;
        #[cfg(not(feature = "cli"))]
        let mut output = batch::generate(&self.config.sources, batch, progress)?;
        for folder in self.abandoned_crates() {
            let message = "no source of this project generates this crate";
            let help = "delete it, if its source was removed or its `out` changed";
            (output.warnings).push(Error::at(Place::file(folder), message).help(help));
        }
        Ok(output)
    }

    /// A batch with the project's runtime and libraries, and no source yet.
    pub(crate) fn batch(&self) -> Result<Batch> {
        let mut batch = Batch::new(self.config.runtime.as_ref(), &self.folder())?;
        batch.libraries.clone_from(&self.config.libraries);
        Ok(batch)
    }

    /// Generated crates beside the project's own. They may be another project's, so they stay.
    fn abandoned_crates(&self) -> BTreeSet<PathBuf> {
        let parents: BTreeSet<_> = (self.outs.iter())
            .map(|out| paths::join(out, Path::new("..")))
            .collect();
        (parents
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten())
        .map(|entry| paths::join(&entry.path(), Path::new(".")))
        .filter(|folder| !self.outs.contains(folder))
        .filter(|folder| write::is_generated(&folder.join("Cargo.toml")))
        .collect()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn runtime(&self) -> crate::config::Runtime {
        (self.config.runtime.clone()).unwrap_or_else(|| batch::bundled_runtime(&self.folder()))
    }

    pub(crate) fn folder(&self) -> PathBuf {
        paths::join(&self.file.path, Path::new(".."))
    }

    pub(crate) fn source(&self, name: &str) -> Result<&Source> {
        let sources = &self.config.sources;
        (sources.iter().find(|source| source.name == name)).ok_or_else(|| {
            let names: Vec<&str> = sources.iter().map(|source| &*source.name).collect();
            Error::at(self.file.place(), format!("no source is named `{name}`"))
                .help(format!("the sources are: {}", names.join(", ")))
                .suggest(name, names)
        })
    }
}

fn no_such_file(path: &Path) -> Error {
    Error::at(Place::file(path), "there is no such file")
        .help("start a project with `ironform init`, or name its file with `--config`")
}
