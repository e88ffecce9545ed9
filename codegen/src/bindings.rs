//! One crate, described in code rather than in `ironform.toml`.

use std::path::{Path, PathBuf};

use crate::config::{Runtime, Source};
use crate::error::Result;
use crate::output::Output;
use crate::project::{self, Progress};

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
        project::generate(&[source], self.runtime.as_ref(), out, progress)
    }
}
