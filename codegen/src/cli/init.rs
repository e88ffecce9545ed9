//! `ironform init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use crate::config::{Git, Runtime};
use crate::error::Result;
use crate::project::scaffold;

/// Start a project: an ironform.toml, and a Cargo package unless the folder has one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Depend on the `runtime` folder of a checkout, instead of on a copy in the project
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
    /// Depend on Ironform's git repository, instead of on a copy in the project
    #[arg(long, value_name = "URL", conflicts_with = "runtime")]
    git: Option<String>,
    /// The commit to take from that repository: the one that this command was built from
    #[arg(long, value_name = "COMMIT", requires = "git")]
    rev: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ironform init
  ironform init infrastructure --runtime ../ironform/runtime";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let git = arguments.git.map(|git| {
        Runtime::Git(Git {
            git,
            rev: arguments.rev,
            tag: None,
            branch: None,
            rules: false,
        })
    });
    let runtime = arguments.runtime.map(Runtime::path).or(git);
    let on_wait = &|folder: &Path| console.waiting(folder);
    let (pending, joined) = scaffold::init(&arguments.folder, runtime, on_wait)?;
    let output = pending.write(on_wait)?;
    console.warnings(output.warnings());
    console.joined(joined.as_deref());
    console.written(&output);
    console.status("Next", "ironform add provider hashicorp/random");
    Ok(ExitCode::SUCCESS)
}
