//! `ironform generate`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use crate::config::FILE_NAME;
use crate::error::{Result, counted};
use crate::project::{Access, Bindings, Pending};

/// Generate every source in ironform.toml, or one crate from the schemas given
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The project's file [default: ironform.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "schemas")]
    config: Option<PathBuf>,
    /// Generate only this source of the project; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "schemas")]
    source: Vec<String>,
    /// Write nothing; list every changed, missing and orphaned file, and exit 1 if there is one
    #[arg(long)]
    check: bool,

    /// Schema files or folders, recognised by their content
    #[arg(value_name = "SCHEMA", requires_all = ["out", "name"])]
    schemas: Vec<PathBuf>,
    /// The crate's folder
    #[arg(long, value_name = "DIR", requires = "schemas", help_heading = ONE)]
    out: Option<PathBuf>,
    /// The crate's name
    #[arg(long, value_name = "CRATE", requires = "schemas", help_heading = ONE)]
    name: Option<String>,
    /// Generate only what matches, and what that refers to; may be repeated
    #[arg(long, value_name = "GLOB", requires = "schemas", help_heading = ONE)]
    include: Vec<String>,
    /// Leave out what matches; may be repeated
    #[arg(long, value_name = "GLOB", requires = "schemas", help_heading = ONE)]
    exclude: Vec<String>,
    /// The `runtime` folder of a checkout, for a path dependency
    #[arg(long, value_name = "PATH", requires = "schemas", help_heading = ONE)]
    runtime: Option<PathBuf>,
    /// The provider to read from a dump that has several
    #[arg(long, value_name = "SOURCE", requires = "schemas", help_heading = ONE)]
    provider: Option<String>,
    /// The schema's version, which a provider's dump does not record
    #[arg(long, value_name = "VERSION", requires = "schemas", help_heading = ONE)]
    schema_version: Option<String>,
    /// Whether each service is a Cargo feature [default: true above 200 resources]
    #[arg(long, value_name = "BOOL", requires = "schemas", help_heading = ONE)]
    features: Option<bool>,
}

const ONE: &str = "Options with SCHEMA";

const EXAMPLES: &str = "\
Examples:
  ironform generate
  ironform generate --check
  ironform generate aws.json --out aws --name aws --include 'aws_s3_*' --schema-version 6.46.0
  ironform generate crds/ --out cert-manager --name cert-manager";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let access = if arguments.check {
        Access::Read
    } else {
        Access::Write
    };
    let on_wait = &|folder: &Path| console.waiting(folder);
    let pending = if let (Some(name), Some(out)) = (&arguments.name, &arguments.out) {
        let mut bindings = Bindings::new(arguments.schemas);
        if let Some(runtime) = arguments.runtime {
            bindings = bindings.runtime(runtime);
        }
        let source = &mut bindings.source;
        source.include = arguments.include;
        source.exclude = arguments.exclude;
        source.provider = arguments.provider;
        source.version = arguments.schema_version;
        source.features = arguments.features;
        let lock = access.lock(out, on_wait)?;
        Pending::new(
            bindings.generate_with(name, out, &|step| console.progress(step))?,
            [lock],
        )
    } else {
        let config = arguments.config.unwrap_or(FILE_NAME.into());
        let (mut project, lock) = access.open(&config, on_wait)?;
        if !arguments.source.is_empty() {
            project = project.only(&arguments.source)?;
        }
        if !arguments.check {
            let output = project.update(lock, on_wait, &|step| console.progress(step))?;
            console.warnings(output.warnings());
            console.written(&output);
            return Ok(ExitCode::SUCCESS);
        }
        Pending::new(
            project.generate_with(&|step| console.progress(step))?,
            [lock],
        )
    };
    console.warnings(pending.output.warnings());
    let output = match access {
        Access::Read => pending.abandon(),
        Access::Write => pending.write(on_wait)?,
    };

    let stale = output.stale_files();
    if arguments.check && !stale.is_empty() {
        let list: String = stale.iter().map(|file| format!("{file}\n")).collect();
        console.print(&list)?;
        console.error(format!(
            "the generated code is out of date in {}\n  help: run the same command without --check",
            counted(stale.len(), "file")
        ));
        return Ok(ExitCode::FAILURE);
    }
    console.written(&output);
    Ok(ExitCode::SUCCESS)
}
