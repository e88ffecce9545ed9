//! One crate, described in code rather than in `ironform.toml`.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::batch::{self, Batch, Progress};
use super::pipeline;
use crate::config::{Runtime, Source};
use crate::diff::Diff;
use crate::emit::{self, package};
use crate::error::{Error, Result};
use crate::input::locate;
use crate::read;
use crate::read::learnt;
use crate::write::{Output, Plan};

/// Schemas to generate Rust from, without an `ironform.toml`.
///
/// ```no_run
/// ironform_codegen::Bindings::new(["schemas/google.json"])
///     .version("6.13.0")
///     .include("google_storage_*")
///     .runtime("../ironform/runtime")
///     .generate("google", "generated/google")?
///     .write()?;
/// # Ok::<(), ironform_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Bindings {
    pub(crate) source: Source,
    runtime: Option<Runtime>,
}

impl Bindings {
    /// Schemas of one kind, as files or folders. The kind is recognised from the content.
    pub fn new(schemas: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let source = Source {
            files: schemas.into_iter().map(Into::into).collect(),
            ..Source::default()
        };
        Self {
            source,
            runtime: None,
        }
    }

    /// Generates only the definitions that match one such glob, and what they refer to.
    pub fn include(mut self, glob: impl Into<String>) -> Self {
        self.source.include.push(glob.into());
        self
    }

    /// Leaves out the definitions that match, unless another one refers to them.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.source.exclude.push(glob.into());
        self
    }

    /// Picks a provider, such as `hashicorp/google`, from a dump that has several.
    pub fn provider(mut self, provider: impl Into<String>) -> Self {
        self.source.provider = Some(provider.into());
        self
    }

    /// The schema's version. A provider's dump does not record it, and `required_providers` needs it.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.source.version = Some(version.into());
        self
    }

    /// Whether each service is a Cargo feature. By default it is above 200 resources.
    pub fn features(mut self, features: bool) -> Self {
        self.source.features = Some(features);
        self
    }

    /// The `runtime` folder of a checkout, for the crate's dependency on `ironform`.
    ///
    /// Without one, the runtime is copied to `ironform/runtime` in the crate's folder.
    pub fn runtime(mut self, folder: impl Into<PathBuf>) -> Self {
        self.runtime = Some(Runtime::path(folder));
        self
    }

    /// Generates, in memory, the crate `name` for the folder `out`.
    pub fn generate(&self, name: &str, out: impl AsRef<Path>) -> Result<Output> {
        self.generate_with(name, out.as_ref(), &|_| {})
    }

    pub(crate) fn generate_with(
        &self,
        name: &str,
        out: &Path,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Output> {
        let source = Source {
            name: name.to_owned(),
            crate_name: name.to_owned(),
            out: out.to_owned(),
            ..self.source.clone()
        };
        source.validate()?;
        let batch = Batch::new(self.runtime.as_ref(), out)?;
        batch::generate(&[source], batch, progress)
    }

    /// From a build script, generates the module `name` below `OUT_DIR`, without features.
    ///
    /// ```no_run
    /// ironform_codegen::Bindings::new(["random.json"]).version("3.9.0").build_module("random")?;
    /// # Ok::<(), ironform_codegen::Error>(())
    /// ```
    ///
    /// The package depends on `ironform` (and for CRDs on `ironform-k8s`), and has this line in its
    /// `main.rs` or `lib.rs`, which declares `pub mod random`:
    ///
    /// ```text
    /// include!(concat!(env!("OUT_DIR"), "/random/include.rs"));
    /// ```
    pub fn build_module(&self, name: &str) -> Result<()> {
        let out_dir = std::env::var_os("OUT_DIR").ok_or_else(|| {
            Error::new("OUT_DIR is not set").help("call this from build.rs, or use `generate`")
        })?;
        if crate::passes::name::snake(name) != name {
            return Err(Error::new(format!("{name:?} cannot be a module's name"))
                .help(format!("call it `{}`", crate::passes::name::snake(name))));
        }
        let instruct = |key: &str, value: &dyn Display| {
            println!(
                "cargo::{key}={}",
                value.to_string().replace(char::is_control, " ")
            );
        };
        pipeline::run(|| {
            let source = &Source {
                name: name.to_owned(),
                ..self.source.clone()
            };
            let mut prepared = pipeline::prepare(source, pipeline::load(source)?.1)?;
            let referenced = (prepared.model.definitions.values()).map(|it| &it.place.file);
            let mut inputs: BTreeSet<_> = source.files.iter().chain(referenced).cloned().collect();
            inputs.extend(Vec::from_iter(
                inputs.iter().map(|it| read::learnt::beside(it)),
            ));
            for path in inputs.into_iter().filter(|path| path.exists()) {
                instruct("rerun-if-changed", &path.display());
            }
            locate::locate(&mut prepared.warnings);
            (prepared.warnings.iter()).for_each(|warning| instruct("warning", warning));

            let options = emit::Options {
                features: false,
                crate_docs: package::docs(source, &prepared.model, false)?,
            };
            let files =
                emit::build_module::files(name, emit::emit(&prepared.model, &options)?.files)?;
            let mut plan = Plan::default();
            plan.add_folder(&Path::new(&out_dir).join(name), files)?;
            plan.apply()
        })
    }

    /// What changes between these schemas and `new`.
    pub fn diff(&self, new: &Bindings) -> Result<Diff> {
        let (old_source, new_source) = (&self.source, &new.source);
        pipeline::run(|| {
            let new_schemas = pipeline::schemas(new_source)?;
            let new_dump = new_schemas.files.first().map(|file| &file.path);
            // Nobody has asked a new dump for its rules yet, which does not mean that it has none.
            let (old_schemas, old) = match new_dump.is_some_and(|it| learnt::beside(it).exists()) {
                true => pipeline::load(old_source)?,
                false => pipeline::load_without_rules(old_source)?,
            };
            let like = (old_schemas.files.first())
                .filter(|_| old_schemas.files.len() == 1)
                .map(|file| file.path.clone());
            drop(old_schemas);
            let mut new = pipeline::read_as(new_source, &new_schemas, like.as_deref())?;
            new_dump.map_or(Ok(()), |it| {
                super::rules_file::load(new_source, it, &mut new)
            })?;

            // A glob may name what only one side has, but not what neither has.
            let (mut not_in_old, mut not_in_new) = (Vec::new(), Vec::new());
            let old = pipeline::prepare_leniently(old_source, old, &mut not_in_old)?;
            let new = pipeline::prepare_leniently(new_source, new, &mut not_in_new)?;
            let is_in_neither =
                |error: &Error| (not_in_old.iter()).any(|old| old.message() == error.message());
            match not_in_new.into_iter().find(is_in_neither) {
                Some(error) => Err(error),
                None => Diff::between((old_source, &old.model), (new_source, &new.model)),
            }
        })
    }
}
