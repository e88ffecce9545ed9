//! The `ironform` command line, with one module for each subcommand.

mod console;
mod generate;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::Console;

/// Generates typed Rust from Terraform provider, Kubernetes, JSON and Azure schemas.
#[derive(Parser)]
#[command(name = "ironform", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  ironform generate --check

Exit codes: 0 for success, 1 for a failed check or bad input, 2 for a wrong call.";

#[derive(Subcommand)]
enum Command {
    Generate(generate::Arguments),
}

/// Runs the command. The first of `arguments` is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let console = Console::new();
    let result = match Arguments::parse_from(arguments).command {
        Command::Generate(arguments) => generate::run(arguments, &console),
    };
    result.unwrap_or_else(|error| {
        console.error(&error);
        ExitCode::FAILURE
    })
}
