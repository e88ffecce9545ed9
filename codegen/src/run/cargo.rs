//! The Cargo commands for a project's program.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use sha2::{Digest, Sha256};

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

pub(super) fn metadata(project: &Path) -> Command {
    let mut command = cargo(project, "metadata");
    command.args(["--no-deps", "--format-version=1"]);
    command
}

/// The folders in what [`metadata`] prints.
#[derive(Default, Deserialize)]
pub(crate) struct Folders {
    pub workspace_root: PathBuf,
    target_directory: PathBuf,
    build_directory: Option<PathBuf>,
}

impl Folders {
    /// What is wrong with the project is left for the build to report.
    pub fn of(project: &Path) -> Self {
        let output = metadata(project).stdin(Stdio::null()).output().ok();
        (output.and_then(|it| serde_json::from_slice(&it.stdout).ok())).unwrap_or_default()
    }

    /// This project's place in a folder that is outside it, and that others may therefore share.
    fn own_part_of(&self, folder: &Path) -> Option<PathBuf> {
        let hash = Sha256::digest(self.workspace_root.as_os_str().as_encoded_bytes());
        let name = String::from_iter(hash[..8].iter().map(|byte| format!("{byte:02x}")));
        (!folder.starts_with(&self.workspace_root)).then(|| folder.join(format!("ironform-{name}")))
    }

    pub fn target(&self) -> PathBuf {
        (self.own_part_of(&self.target_directory)).unwrap_or_else(|| self.target_directory.clone())
    }

    /// Cargo tells packages apart by their names and their paths inside the workspace. In a shared
    /// folder it would run another project's `infra` as this one, and that would then be applied.
    pub fn keep_apart(&self, cargo: &mut Command) {
        let build = self.build_directory.as_ref();
        for (variable, folder) in [
            ("CARGO_TARGET_DIR", Some(&self.target_directory)),
            ("CARGO_BUILD_BUILD_DIR", build),
        ] {
            if let Some(own) = folder.and_then(|it| self.own_part_of(it)) {
                cargo.env(variable, own);
            }
        }
    }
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
