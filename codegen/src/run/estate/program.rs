//! Builds and runs the project's program, and asks it for its record.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::process::{Event, Process};
use super::record::Record;
use super::session::Session;
use crate::config::Run;
use crate::error::{Error, Result};
use crate::run::cargo::{Folders, metadata, run_for_record};

/// The words that start Cargo's lines of progress.
const PROGRESS: [&str; 7] = [
    "Adding",
    "Blocking",
    "Compiling",
    "Downloaded",
    "Downloading",
    "Locking",
    "Updating",
];

/// What `cargo metadata` says.
#[derive(Default, Deserialize)]
pub(super) struct Workspace {
    #[serde(flatten)]
    pub folders: Folders,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
}

#[derive(Default)]
pub(super) struct Ran {
    pub record: Record,
    pub was_built: bool,
    pub succeeded: bool,
    /// The compiler's messages, and Cargo's.
    pub building: String,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn find(session: &Session<'_>) -> Result<Self> {
        let finished = session.run(Process::new(metadata(&session.project)))?;
        serde_json::from_str(&finished.stdout).map_err(|_| {
            let said = finished.stderr.trim().trim_start_matches("error: ");
            Error::new(format!("`cargo metadata` failed: {said}"))
        })
    }

    /// The name of the package that is run, if one can be told.
    pub fn package<'a>(&'a self, project: &Path, run: &'a Run) -> &'a str {
        let manifest = std::fs::canonicalize(project.join("Cargo.toml")).ok();
        let is_own = |it: &&Package| std::fs::canonicalize(&it.manifest_path).ok() == manifest;
        let own = self.packages.iter().find(is_own).or(self.packages.first());
        (run.package.as_deref().or(own.map(|it| &*it.name))).unwrap_or_default()
    }
}

pub(super) fn run(session: &Session<'_>, settings: &Run) -> Result<Ran> {
    let file = session.private_folder().join("record.jsonl");
    let mut command = run_for_record(&session.project, settings, &file);
    session.workspace.folders.keep_apart(&mut command);
    let mut ran = Ran::default();
    let mut has_started = false;
    let process = Process::new(command).may_prompt();
    let finished = session.watch(process, &mut |event| match event {
        Event::Stdout(line) if ran.was_built => ran.stdout += line,
        Event::Stdout(line) => {
            let message: serde_json::Value = line.parse().unwrap_or_default();
            ran.building += message["message"]["rendered"].as_str().unwrap_or_default();
            ran.was_built = message["reason"] == "build-finished" && message["success"] == true;
        }
        Event::Stderr(line) if has_started => ran.stderr += line,
        Event::Stderr(line) => match line.trim().split_once(' ') {
            Some(("Running", _)) => has_started = true,
            Some(("Finished", _)) => {}
            Some((word, rest)) if PROGRESS.contains(&word) => session.progress(word, rest),
            _ => ran.building += line,
        },
        Event::Interrupted => {}
    })?;
    ran.succeeded = finished.status.success();
    if file.exists() {
        let text = std::fs::read_to_string(&file).map_err(|it| Error::io("read", &file, it))?;
        ran.record = Record::parse(&text)?;
    }
    Ok(ran)
}
