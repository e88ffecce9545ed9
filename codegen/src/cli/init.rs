//! `ironform init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use crate::config::{FILE_NAME, Git, Runtime};
use crate::error::Result;
use crate::project::{scaffold, workflows};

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
    /// Also write GitHub workflows: `check` for each pull request, and a weekly upgrade. In a
    /// project that exists, write only those
    #[arg(long)]
    github: bool,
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
    if arguments.github && arguments.folder.join(FILE_NAME).exists() {
        let (pending, is_named) = workflows::add(&arguments.folder, on_wait)?;
        console.written(&pending.write(on_wait)?);
        say_what_workflows_need(is_named, console);
        return Ok(ExitCode::SUCCESS);
    }
    let (mut pending, joined) = scaffold::init(&arguments.folder, runtime.clone(), on_wait)?;
    if arguments.github {
        let is_named = workflows::plan(
            &arguments.folder,
            runtime.as_ref(),
            &mut pending.output.plan,
        )?;
        say_what_workflows_need(is_named, console);
    }
    let output = pending.write(on_wait)?;
    console.warnings(output.warnings());
    console.joined(joined.as_deref());
    console.written(&output);
    console.status("Next", "ironform add provider hashicorp/random --by-use");
    Ok(ExitCode::SUCCESS)
}

fn say_what_workflows_need(is_repository_named: bool, console: &Console) {
    if !is_repository_named {
        console.status("Note", "set the GitHub variables IRONFORM_GIT and IRONFORM_REV to where Ironform is installed from");
    }
}
