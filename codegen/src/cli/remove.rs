//! `ironform remove`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use super::interrupt::Interrupt;
use crate::config::FILE_NAME;
use crate::error::Result;
use crate::project::pin;

/// Undo `add`: take a source out, with its snapshot, its crate and the dependency on that
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ironform remove random")]
pub(super) struct Arguments {
    /// The source's name in ironform.toml, or `k8s` or `constructs`
    name: String,
    /// The project's file
    #[arg(long, value_name = "FILE", default_value = FILE_NAME)]
    config: PathBuf,
}

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let interrupt = Interrupt::hold()?;
    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let pending = interrupt.check(pin::remove(&arguments.config, &arguments.name, on_wait))?;
    let output = pending.write(on_wait)?;
    console.warnings(output.warnings());
    super::retype::modules(&arguments.config, on_wait, console)?;
    console.written(&output);
    Ok(ExitCode::SUCCESS)
}
