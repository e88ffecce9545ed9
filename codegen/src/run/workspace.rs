//! A temporary Terraform module in which one provider or one module is installed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde_json::json;

use crate::error::{Error, Result};

/// The provider's local name in the module.
pub(super) const LOCAL_NAME: &str = "wanted";

pub(crate) struct Workspace {
    program: PathBuf,
    folder: tempfile::TempDir,
}

/// An error that `validate` reports.
#[derive(Debug)]
pub(super) struct Diagnostic {
    pub text: String,
    /// The name of a file of the module, and a line that is counted from 1.
    pub place: Option<(String, usize)>,
}

impl Workspace {
    /// Requires `source` at `version`, or at the newest one on offer. `init` then installs it.
    pub fn new(program: &Path, source: &str, version: Option<&str>) -> Result<Self> {
        let mut requirement = json!({"source": source});
        if let Some(version) = version {
            requirement["version"] = version.into();
        }
        let configuration = json!({"terraform": {"required_providers": {LOCAL_NAME: requirement}}});
        Self::with(program, &configuration)
    }

    /// A module whose one file has this JSON.
    pub fn with(program: &Path, configuration: &serde_json::Value) -> Result<Self> {
        let workspace = Self {
            program: program.to_owned(),
            folder: tempfile::tempdir().map_err(unwritable)?,
        };
        let main = workspace.path().join("main.tf.json");
        std::fs::write(main, configuration.to_string()).map_err(unwritable)?;
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        (command.arg(format!("-chdir={}", self.folder.path().display())))
            .args(arguments)
            .stdin(Stdio::null())
            // These two belong to some other working folder.
            .env_remove("TF_DATA_DIR")
            .env_remove("TF_WORKSPACE")
            .env("CHECKPOINT_DISABLE", "1");
        command
    }

    /// The errors in a module of these files, by name. Warnings refuse nothing, and are left out.
    pub(super) fn validate(&self, files: &[(String, String)]) -> Result<Vec<Diagnostic>> {
        let path = |name: &str| self.folder.path().join(name);
        for (name, text) in files {
            std::fs::write(path(name), text).map_err(unwritable)?;
        }
        let mut command = self.command(&["validate", "-json"]);
        // The tool and the provider would spend half their time collecting garbage.
        command.env("GOGC", std::env::var_os("GOGC").unwrap_or("300".into()));
        let output = command.output();
        for (name, _) in files {
            std::fs::remove_file(path(name)).map_err(unwritable)?;
        }
        let name = format!("`{} validate -json`", self.program.display());
        let output = output.map_err(|cause| Error::new(format!("cannot run {name}: {cause}")))?;
        let report: Report = serde_json::from_slice(&output.stdout)
            .map_err(|_| Error::new(format!("{name} gave no report ({})", output.status)))?;
        let errors = (report.diagnostics.into_iter()).filter(|it| it.severity == "error");
        Ok(errors
            .map(|error| Diagnostic {
                text: format!("{}\n{}", error.summary, error.detail),
                place: error.range.map(|it| (it.filename, it.start.line)),
            })
            .collect())
    }
}

fn unwritable(cause: std::io::Error) -> Error {
    Error::io("write in", &std::env::temp_dir(), cause)
}

#[derive(Deserialize)]
struct Report {
    diagnostics: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    severity: String,
    summary: String,
    #[serde(default)]
    detail: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: usize,
}
