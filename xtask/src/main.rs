//! Maintenance commands for this repository.

mod pages;

use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Commands:
  regenerate [--check] [SOURCE]...        Rebuild generated/ from schemas/
  upgrade SOURCE VERSION [OPTION]...      Move a pinned schema to another version
  conformance [--corpus DIR] [CHECK]...   Have the real tools judge the output; see --list
  bench [BENCHMARK]...                    Measure Ironform beside its peers; see --list";

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const CONFIG: &str = "schemas/ironform.toml";

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let command = arguments.next().unwrap_or_default();
    match command.as_str() {
        // `regenerate --check google` is `ironform generate --check --source=google`.
        "regenerate" => ironform(
            "generate",
            arguments.map(|argument| match argument.starts_with('-') {
                true => argument,
                false => format!("--source={argument}"),
            }),
        ),
        "upgrade" => upgrade(arguments),
        "conformance" => run_package("ironform-conformance", arguments),
        "bench" => run_package(
            "ironform-conformance",
            [command].into_iter().chain(arguments),
        ),
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            ExitCode::SUCCESS
        }
        _ => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn upgrade(arguments: impl Iterator<Item = String>) -> ExitCode {
    let root = Path::new(ROOT);
    // If the file cannot be read, the command says so.
    let pins = || std::fs::read_to_string(root.join(CONFIG)).unwrap_or_default();
    let old_pins = pins();
    let code = ironform("upgrade", arguments);
    if let Err(cause) = pages::follow(root, &old_pins, &pins()) {
        eprintln!("error: cannot put the new version into the README and the guides: {cause}");
        return ExitCode::FAILURE;
    }
    code
}

/// Runs a subcommand of `ironform` on this repository's schemas.
fn ironform(subcommand: &str, arguments: impl Iterator<Item = String>) -> ExitCode {
    // From the root, a relative path keeps the messages short.
    let config = match Path::new(CONFIG).exists() {
        true => CONFIG.to_owned(),
        false => format!("{ROOT}/{CONFIG}"),
    };
    let start = ["ironform", subcommand, "--config", &config].map(str::to_owned);
    ironform_codegen::cli::run(start.into_iter().chain(arguments))
}

/// Runs a package of the main workspace. It cannot be a dependency: Cargo loads that workspace only
/// when the manifests under `generated/` are whole, and xtask must be able to repair them.
fn run_package(package: &str, arguments: impl Iterator<Item = String>) -> ExitCode {
    let manifest = format!("{ROOT}/Cargo.toml");
    let status = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args([
            "run",
            "--manifest-path",
            &manifest,
            "--package",
            package,
            "--",
        ])
        .args(arguments)
        .status();
    match status {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(status) if status.code() == Some(2) => ExitCode::from(2),
        Ok(_) => ExitCode::FAILURE,
        Err(cause) => {
            eprintln!("error: cannot run cargo: {cause}");
            ExitCode::FAILURE
        }
    }
}
