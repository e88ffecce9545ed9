//! The sources of an `ironform.toml`, generated together.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Config, Runtime, Source};
use crate::error::{Error, Place, Result};
use crate::output::{Output, Summary};
use crate::pipeline::Prepared;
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
    /// The folder of every source, also of those that [`Project::only`] has left out.
    outs: Vec<PathBuf>,
}

/// What a long step is doing.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command shows it")
)]
pub(crate) enum Progress<'a> {
    Started(&'a str),
    Generated(&'a Summary),
}

impl Project {
    /// Reads the file at `path`. The paths in it are relative to its folder.
    ///
    /// If a killed `ironform upgrade` was replacing a pin and its snapshot, this completes or
    /// discards that change.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        crate::write::recover(path)?;
        if !path.exists() {
            return Err(Error::at(Place::file(path), "there is no such file")
                .help("start a project with `ironform init`, or name its file with `--config`"));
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
    pub fn generate(&self) -> Result<Output> {
        self.generate_with(&|_| {})
    }

    pub(crate) fn generate_with(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Output> {
        let session = Session::new(self.config.runtime.as_ref(), &self.folder())?;
        let mut output = generate(&self.config.sources, session, progress)?;
        for folder in self.abandoned_crates() {
            let message = "no source of this project generates this crate";
            let help = "delete it, if its source was removed or its `out` changed";
            (output.warnings).push(Error::at(Place::file(folder), message).help(help));
        }
        Ok(output)
    }

    /// Generated crates beside the project's own. They may be another project's, so they stay.
    fn abandoned_crates(&self) -> BTreeSet<PathBuf> {
        let parents: BTreeSet<_> = (self.outs.iter())
            .map(|out| crate::paths::join(out, Path::new("..")))
            .collect();
        (parents
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten())
        .map(|entry| crate::paths::join(&entry.path(), Path::new(".")))
        .filter(|folder| !self.outs.contains(folder))
        .filter(|folder| crate::write::is_generated(&folder.join("Cargo.toml")))
        .collect()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn runtime(&self) -> Runtime {
        (self.config.runtime.clone()).unwrap_or_else(|| bundled_runtime(&self.folder()))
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
    mut session: Session,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Output> {
    pipeline::run(|| {
        for source in sources {
            progress(Progress::Started(&source.name));
            let (_, model) = pipeline::load(source)?;
            let prepared = pipeline::prepare(source, model)?;
            progress(Progress::Generated(&session.add(source, &prepared)?));
        }
        session.finish()
    })
}

/// Where the runtime is copied to when `home`, a project or a lone crate, names no other.
pub(crate) fn bundled_runtime(home: &Path) -> Runtime {
    Runtime::relative(&crate::paths::join(home, Path::new("ironform/runtime")))
}

/// Gathers crates that share a runtime into one [`Output`].
pub(crate) struct Session {
    runtime: Runtime,
    is_bundled: bool,
    output: Output,
}

impl Session {
    pub fn new(runtime: Option<&Runtime>, home: &Path) -> Result<Self> {
        match runtime {
            Some(runtime) => package::check_runtime(runtime)?,
            None if cfg!(feature = "bundle") => {}
            None => {
                return Err(Error::new("it is not said where the `ironform` crate is")
                    .help("set `runtime`, or turn on the `bundle` feature of ironform-codegen"));
            }
        }
        Ok(Self {
            runtime: runtime.cloned().unwrap_or_else(|| bundled_runtime(home)),
            is_bundled: runtime.is_none(),
            output: Output::default(),
        })
    }

    pub fn add(&mut self, source: &Source, prepared: &Prepared) -> Result<Summary> {
        let built = pipeline::build(source, prepared, &self.runtime)?;
        if built.uses_k8s && source.crate_name == package::K8S_CRATE {
            let message = format!("this crate depends on `{}`", package::K8S_CRATE);
            return Err(source.error("crate", message).help("give it another name"));
        }
        let output = &mut self.output;
        output.plan.add_folder(&source.out, built.files)?;
        output.summaries.push(built.summary.clone());
        output.warnings.extend(built.warnings);
        output.uses_k8s |= built.uses_k8s;
        Ok(built.summary)
    }

    /// For a program that depends on `ironform-k8s` itself.
    #[cfg(feature = "cli")]
    pub fn use_k8s(&mut self) {
        self.output.uses_k8s = true;
    }

    pub fn finish(mut self) -> Result<Output> {
        if let Runtime::Path { folder, .. } = &self.runtime {
            let k8s = crate::paths::join(folder, Path::new(package::K8S_FOLDER));
            let has_k8s = k8s.join("Cargo.toml").exists();
            let output = &mut self.output;
            if self.is_bundled {
                // A copy that the user's own code may depend on keeps step with the runtime.
                #[cfg(feature = "bundle")]
                crate::bundle::add(&mut output.plan, folder, output.uses_k8s || has_k8s)?;
            } else if output.uses_k8s && !has_k8s {
                let message = "the generated code needs `ironform-k8s`, which is not here";
                let help = "run `cargo xtask regenerate` in that checkout";
                (output.warnings).push(Error::at(Place::file(k8s), message).help(help));
            }
        }
        self.output.plan.strays.sort();
        for file in &self.output.plan.strays {
            let message = "Ironform did not write this file, and the crate does not use it";
            let help = "move it out of the generated crate, or delete it";
            (self.output.warnings).push(Error::at(Place::file(file), message).help(help));
        }
        Ok(self.output)
    }
}
