//! The Cargo commands for a project's program.

use std::path::Path;
use std::process::Command;

use crate::config::Run;

/// The variable that names the file to which a program appends its record.
const RECORD: &str = "IRONFORM_RECORD";

pub(super) fn cargo(project: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    (command.current_dir(project))
        .args([subcommand, "--color=never"])
        .env("CARGO_TERM_QUIET", "false")
        .env("CARGO_TERM_VERBOSE", "false")
        .env("CARGO_TERM_PROGRESS_WHEN", "never");
    command
}

/// The compiler's messages come as lines of JSON, before what the program prints.
pub(super) fn run_for_record(project: &Path, settings: &Run, record: &Path) -> Command {
    let mut command = cargo(project, "run");
    command.arg("--message-format=json").env(RECORD, record);
    for (option, value) in [
        ("package", &settings.package),
        ("bin", &settings.bin),
        ("example", &settings.example),
    ] {
        command.args(value.iter().map(|value| format!("--{option}={value}")));
    }
    command.arg("--").args(&settings.args);
    command
}
