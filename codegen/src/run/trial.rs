//! Runs a project's program before and after an upgrade, with Ironform's writers turned off.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde_json::Value;

use super::cargo::{Folders, run_for_record};
use super::mirror::{mirror, real};
use crate::config::Run;
use crate::diff::program::{About, Failure, Subject, Trial, Usage};
use crate::error::{Error, Result};
use crate::write::StaleFile;

pub(crate) struct Trials<'a> {
    project: &'a Path,
    settings: &'a Run,
    /// The fingerprints of values mean nothing outside these trials.
    salt: String,
    folder: tempfile::TempDir,
}

impl<'a> Trials<'a> {
    pub fn new(project: &'a Path, settings: &'a Run) -> Result<Self> {
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self {
            project,
            settings,
            salt: RandomState::new().hash_one(project).to_string(),
            folder: (folder.tempdir())
                .map_err(|it| Error::io("write in", &std::env::temp_dir(), it))?,
        })
    }

    /// Fails, with the reason, unless the program runs to its end and leaves a record.
    pub fn before(&self) -> Result<Trial> {
        let record = self.folder.path().join("before");
        let mut command = run_for_record(self.project, self.settings, &record);
        Folders::of(self.project).keep_apart(&mut command);
        let (trial, _) = self.run(command, &record, self.project)?;
        let reason = match trial {
            Trial {
                compiles: false, ..
            } => "the program does not build as it is",
            Trial {
                succeeds: false, ..
            } => "the program fails as it is",
            _ if trial.subjects.is_empty() => {
                "the program writes nothing, or its `ironform` crate is too old to keep a record"
            }
            _ => return Ok(trial),
        };
        Err(Error::new(reason))
    }

    /// The program as it would be with `changes`, which replace the crate in `generated`.
    pub fn after(&self, changes: &[StaleFile], generated: &Path) -> Result<Trial> {
        let [record, root, target] =
            ["after", "root", "target"].map(|it| self.folder.path().join(it));
        let project = mirror(&root, self.project, changes)?;
        let mut command = run_for_record(&project, self.settings, &record);
        // Cargo goes by the times of files, so in the project's own folder it would later take
        // what it built here for the old crate.
        command
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target);
        let (trial, manifests) = self.run(command, &record, &project)?;
        if manifests.contains(&real(generated).join("Cargo.toml")) {
            return Err(Error::new(
                "the program depends on the crate by an absolute path, so the new one cannot be tried",
            ));
        }
        Ok(trial)
    }

    /// Also gives the manifest of each package that was built.
    fn run(
        &self,
        mut command: Command,
        record: &Path,
        project: &Path,
    ) -> Result<(Trial, Vec<PathBuf>)> {
        let output = command
            .env("IRONFORM_TRIAL", &self.salt)
            .stdin(Stdio::null())
            .output();
        let output = output.map_err(|cause| Error::new(format!("cannot run cargo: {cause}")))?;
        let mut trial = Trial {
            succeeds: output.status.success(),
            ..Trial::default()
        };
        let mut manifests = Vec::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let line: Value = line.parse().unwrap_or_default();
            manifests.extend(line["manifest_path"].as_str().map(PathBuf::from));
            trial.failures.extend(compiler_error(&line["message"]));
            if line["reason"] == "build-finished" {
                trial.compiles = line["success"] == true;
                break;
            }
        }
        for line in std::fs::read_to_string(record).unwrap_or_default().lines() {
            let Line {
                part,
                release,
                problem,
            } = serde_json::from_str(line).unwrap_or_default();
            trial
                .subjects
                .extend(part.into_iter().flat_map(|it| it.subjects(&real(project))));
            trial
                .subjects
                .extend(release.and_then(|it| it.into_subject("helm")));
            let failure = problem.and_then(Problem::into_failure);
            trial
                .failures
                .extend(failure.filter(|it| !trial.failures.contains(it)));
        }
        Ok((trial, manifests))
    }
}

/// Only the headline goes into a report, since the lines that the compiler quotes hold values.
fn compiler_error(message: &Value) -> Option<Failure> {
    let mut spans = message["spans"]
        .as_array()
        .filter(|_| message["level"] == "error")?
        .iter();
    let span = spans.find(|it| it["is_primary"] == true)?;
    let lines = span["text"].as_array()?.iter();
    Some(Failure {
        at: Some(format!(
            "{}:{}:{}",
            span["file_name"].as_str()?,
            span["line_start"],
            span["column_start"]
        )),
        summary: message["message"].as_str()?.to_owned(),
        about: About::Code {
            said: message["rendered"].as_str()?.to_owned(),
            code: lines.filter_map(|it| it["text"].as_str()).collect(),
        },
    })
}

#[derive(Default, Deserialize)]
struct Line {
    part: Option<Part>,
    release: Option<Recorded>,
    problem: Option<Problem>,
}

#[derive(Deserialize)]
struct Part {
    name: Option<String>,
    path: PathBuf,
    subjects: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    address: String,
    at: String,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Problem {
    severity: String,
    name: String,
    subject: String,
    path: String,
    at: Option<String>,
}

impl Part {
    fn subjects(self, project: &Path) -> Vec<Subject> {
        let path = self.path.strip_prefix(project).unwrap_or(&self.path);
        let part = self.name.unwrap_or_else(|| path.display().to_string());
        let subjects = self.subjects.into_iter();
        subjects.filter_map(|it| it.into_subject(&part)).collect()
    }
}

impl Recorded {
    fn into_subject(self, part: &str) -> Option<Subject> {
        Some(Subject {
            part: part.to_owned(),
            address: self.address,
            at: self.at,
            usage: self.usage?,
        })
    }
}

impl Problem {
    /// Its message is left out, since that may quote a value.
    fn into_failure(self) -> Option<Failure> {
        let Self {
            name,
            subject,
            path,
            ..
        } = self;
        (self.severity == "error").then(|| Failure {
            at: self.at,
            summary: format!("{name} in {subject} {path}").trim_end().to_owned(),
            about: About::Field { subject, path },
        })
    }
}
