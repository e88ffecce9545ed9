//! Scratch crates. They share one target folder and stay between runs, so little is built twice.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::{Context, Result, Run, files};

pub struct Workspace<'a> {
    context: &'a Context,
    /// Every check has the same root, since Cargo would confuse two packages that have the same
    /// name and the same path below different roots.
    root: PathBuf,
    name: String,
    members: BTreeSet<String>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(context: &'a Context, name: &str) -> Result<Self> {
        let root = context.home().join("crates");
        let versions = files::read(context.root().join("Cargo.lock"))?;
        files::write(root.join("Cargo.lock"), versions)?;
        Ok(Self {
            context,
            root,
            name: name.to_owned(),
            members: BTreeSet::new(),
        })
    }

    /// Holds the members, each in a folder of its name.
    pub fn folder(&self) -> PathBuf {
        self.root.join(&self.name)
    }

    /// Makes the folder `name` a member, for the caller to fill.
    pub fn member(&mut self, name: &str) -> PathBuf {
        self.members.insert(name.to_owned());
        self.folder().join(name)
    }

    /// Runs `ironform generate` for a crate `name`. `arguments` are the schemas and any options.
    pub fn generate(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<PathBuf> {
        let folder = self.member(name);
        (self.context.ironform()?.arg("generate").args(arguments))
            .args(["--name", name, "--out"])
            .arg(&folder)
            .arg("--runtime")
            .arg(self.context.root().join("runtime"))
            .run()?;
        Ok(folder)
    }

    /// Adds a binary crate that depends on `ironform`, `serde_json` and `dependencies`.
    ///
    /// Each is a member or one of the repository's crates, with any features after a colon:
    /// `ironform-provider-google:compute,container`.
    pub fn program(&mut self, name: &str, dependencies: &[&str], main: &str) -> Result<PathBuf> {
        let mut manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n\
             [dependencies]\nserde_json = \"1\"\n"
        );
        for dependency in std::iter::once(&"ironform").chain(dependencies) {
            let (package, features) = dependency.split_once(':').unwrap_or((dependency, ""));
            let features: Vec<_> = features.split_terminator(',').collect();
            let (path, features) = (json!(self.path_of(package)), json!(features));
            manifest += &format!("{package} = {{ path = {path}, features = {features} }}\n");
        }
        let folder = self.member(name);
        files::write(folder.join("Cargo.toml"), manifest)?;
        files::write(folder.join("src/main.rs"), main)?;
        Ok(folder)
    }

    fn path_of(&self, package: &str) -> PathBuf {
        let repository = self.context.root();
        match package.trim_start_matches("ironform-") {
            _ if self.members.contains(package) => self.folder().join(package),
            "ironform" => repository.join("runtime"),
            "constructs" => repository.join("constructs"),
            generated => repository.join("generated").join(generated),
        }
    }

    /// `cargo SUBCOMMAND` in the workspace.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let members: Vec<_> = (self.members.iter())
            .map(|member| format!("{}/{member}", self.name))
            .collect();
        let manifest = format!(
            "[workspace]\nresolver = \"3\"\nmembers = {}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\npackage.ironform.incremental = false\n",
            json!(members)
        );
        files::write(self.root.join("Cargo.toml"), manifest)?;
        let mut cargo = self.context.cargo();
        (cargo.current_dir(&self.root))
            .env("CARGO_TARGET_DIR", self.target())
            .arg(subcommand);
        Ok(cargo)
    }

    /// The shared target folder.
    pub fn target(&self) -> PathBuf {
        self.context.target()
    }

    /// `cargo check`, failing on warnings too. `options` may be `--package NAME --features …`.
    pub fn check(&self, options: &[&str]) -> Result {
        ensure_no_warnings(&messages(self.cargo("check")?.args(options))?)
    }

    /// Builds the program `name`, and returns the command that runs it.
    pub fn build(&self, name: &str) -> Result<Command> {
        build(self.cargo("build")?.args(["--package", name])).map(Command::new)
    }

    /// Builds every member, failing on warnings too. Clippy is their compiler, so that nothing is
    /// compiled twice for it.
    pub fn build_all_with_clippy(&self) -> Result {
        let mut cargo = self.cargo("build")?;
        (cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")).arg("--keep-going");
        ensure_no_warnings(&messages(&mut cargo)?)
    }

    /// Builds one program, failing on warnings too, which spares a separate `cargo check`.
    pub fn build_without_warnings(&self, name: &str) -> Result<Command> {
        ensure_no_warnings(&messages(self.cargo("build")?.args(["--package", name]))?)?;
        self.build(name)
    }
}

fn ensure_no_warnings(events: &[Value]) -> Result {
    let warnings: String = (events.iter().map(|event| &event["message"]))
        .filter(|message| message["level"] == "warning")
        .filter_map(|message| message["rendered"].as_str())
        .collect();
    ensure!(warnings.is_empty(), "{warnings}");
    Ok(())
}

/// Runs a `cargo build`, and returns the last executable that it made.
pub(super) fn build(cargo: &mut Command) -> Result<PathBuf> {
    (messages(cargo)?.iter().rev())
        .find_map(|event| event["executable"].as_str().map(PathBuf::from))
        .context("Cargo built no executable")
}

/// Cargo's JSON events, if it succeeds.
fn messages(cargo: &mut Command) -> Result<Vec<Value>> {
    let output = (cargo.args(["--quiet", "--message-format=json"]))
        .stdin(Stdio::null())
        .output()?;
    let events: Vec<Value> = (String::from_utf8_lossy(&output.stdout).lines())
        .filter_map(|line| line.parse().ok())
        .collect();
    let errors: String = (events.iter().map(|event| &event["message"]))
        .filter(|message| message["level"] == "error")
        .filter_map(|message| message["rendered"].as_str())
        .take(20)
        .collect();
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{errors}{said}");
    Ok(events)
}
