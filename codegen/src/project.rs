//! The sources of an `ironform.toml`, generated together.

use std::path::{Path, PathBuf};

use crate::config::{Config, Runtime, Source};
use crate::error::{Error, Place, Result};
use crate::output::{Output, Summary};
use crate::source::SourceFile;
use crate::{locate, package, pipeline};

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
}

/// What a long step is doing.
pub(crate) enum Progress<'a> {
    Started(&'a str),
    Generated(&'a Summary),
}

impl Project {
    /// Reads the file at `path`. The paths in it are relative to its folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            return Err(Error::at(Place::file(path), "there is no such file")
                .help("start a project with `ironform init`, or name its file with `--config`"));
        }
        Self::parse(SourceFile::load(path)?)
    }

    pub(crate) fn parse(file: SourceFile) -> Result<Self> {
        let config = Config::parse(&file).map_err(locate::located)?;
        Ok(Self { file, config })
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
    pub fn generate(&self) -> Result<Output> {
        self.generate_with(&|_| {})
    }

    pub(crate) fn generate_with(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Output> {
        let runtime = self.config.runtime.as_ref();
        generate(&self.config.sources, runtime, &self.folder(), progress)
    }

    pub(crate) fn folder(&self) -> PathBuf {
        crate::paths::join(&self.file.path, Path::new(".."))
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

pub(crate) fn generate(
    sources: &[Source],
    runtime: Option<&Runtime>,
    _home: &Path,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Output> {
    let built_from = Runtime::path(concat!(env!("CARGO_MANIFEST_DIR"), "/../runtime"));
    let runtime = runtime.unwrap_or(&built_from);
    package::check_runtime(runtime)?;
    pipeline::run(|| {
        let mut output = Output::default();
        for source in sources {
            progress(Progress::Started(&source.name));
            let prepared = pipeline::prepare(source, pipeline::load(source)?)?;
            let built = pipeline::build(source, &prepared, runtime)?;
            output.plan.add_folder(&source.out, built.files)?;
            progress(Progress::Generated(&built.summary));
            output.summaries.push(built.summary);
            output.warnings.extend(built.warnings);
        }
        Ok(output)
    })
}
