//! The `ironform` command line, with one module for each subcommand.

mod add;
mod console;
mod convert;
mod diff;
mod estate;
mod generate;
mod init;
mod interrupt;
mod remove;
mod retype;
mod search;
mod upgrade;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
  ironform init
  ironform add provider hashicorp/google 6.13.0 --by-use
  ironform search storage bucket
  ironform check
  ironform apply 'dev/*'
  ironform upgrade google 6.14.0
  ironform generate --check
  ironform convert terraform/prod --out prod

Exit codes: 0 for success, 1 for a failed check or bad input, 2 for a wrong call.";

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Add(add::Arguments),
    Remove(remove::Arguments),
    Generate(generate::Arguments),
    Search(search::Arguments),
    Diff(diff::Arguments),
    Upgrade(upgrade::Arguments),
    Convert(convert::Arguments),
    List(estate::arguments::List),
    Check(estate::arguments::Check),
    Plan(estate::arguments::Plan),
    Apply(estate::arguments::Apply),
    Output(estate::arguments::Output),
    Destroy(estate::arguments::Destroy),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(ironform completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command. The first of `arguments` is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let console = Console::new();
    let result = match Arguments::parse_from(arguments).command {
        Command::Init(arguments) => init::run(arguments, &console),
        Command::Add(arguments) => add::run(arguments, &console),
        Command::Remove(arguments) => remove::run(arguments, &console),
        Command::Generate(arguments) => generate::run(arguments, &console),
        Command::Search(arguments) => search::run(arguments, &console),
        Command::Diff(arguments) => diff::run(arguments, &console),
        Command::Upgrade(arguments) => upgrade::run(arguments, &console),
        Command::Convert(arguments) => convert::run(arguments, &console),
        Command::List(arguments) => estate::list(arguments, &console),
        Command::Check(arguments) => estate::check(arguments, &console),
        Command::Plan(arguments) => estate::plan(arguments, &console),
        Command::Apply(arguments) => estate::apply(arguments, &console),
        Command::Output(arguments) => estate::output(arguments, &console),
        Command::Destroy(arguments) => estate::destroy(arguments, &console),
        Command::Completions { shell } => completions(shell, &console),
    };
    result.unwrap_or_else(|error| {
        console.error(&error);
        ExitCode::FAILURE
    })
}

fn completions(shell: clap_complete::Shell, console: &Console) -> crate::error::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ironform", &mut script);
    console.print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
