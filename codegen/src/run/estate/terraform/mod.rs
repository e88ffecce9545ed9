//! OpenTofu and Terraform.

mod arguments;
mod messages;
mod moves;
mod plan;
mod shadow;
mod state;
mod validate;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use super::diagnostic::{Attempt, Diagnostic, Failure};
use super::parts::Part;
use super::process::{Finished, Process};
use super::record::Kind;
use super::session::Session;
use crate::error::{Error, Result};
use crate::paths;
use crate::run::installed_terraform;

pub(super) use arguments::Arguments;
pub(super) use state::holds_local_state;
pub(super) use validate::Validator;

pub(super) struct Terraform<'a> {
    session: &'a Session<'a>,
    program: PathBuf,
    /// The program's name and version.
    banner: String,
    arguments: Arguments,
    /// The stacks in which this command has run `init`.
    initialised: Mutex<BTreeSet<String>>,
}

impl<'a> Terraform<'a> {
    /// `None` if there is no stack among `parts`.
    pub fn find(session: &'a Session<'a>, parts: &[&Part]) -> Result<Option<Self>> {
        if !parts.iter().any(|part| part.entry.kind == Kind::Stack) {
            return Ok(None);
        }
        // It is started in each stack's folder, from where a relative path would lead elsewhere.
        let named =
            (session.options.terraform.as_deref()).map(|it| match it.components().count() {
                1 => it.to_owned(),
                _ => paths::absolute(it),
            });
        let (program, banner) = installed_terraform(named.as_deref()).ok_or_else(|| {
            Error::new(match &named {
                Some(program) => format!("`{}` cannot be run", program.display()),
                None => "neither `tofu` nor `terraform` is on PATH".to_owned(),
            })
            .help(
                "install OpenTofu (https://opentofu.org/docs/intro/install/) or Terraform \
                 (https://developer.hashicorp.com/terraform/install), or name it with `--terraform`",
            )
        })?;
        Ok(Some(Self {
            session,
            program,
            banner,
            arguments: Arguments::parse(&session.options.tool_arguments),
            initialised: Mutex::default(),
        }))
    }

    pub fn refuse_bad_arguments(&self) -> Result<()> {
        self.arguments.refuse_reserved()
    }

    fn command_in(&self, folder: &Path, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        (command.current_dir(folder).args(subcommand.split(' ')))
            // One data folder cannot serve several stacks.
            .env_remove("TF_DATA_DIR")
            .env("TF_IN_AUTOMATION", "1")
            .env("TF_INPUT", "0")
            .env("CHECKPOINT_DISABLE", "1");
        command
    }

    fn command(&self, part: &Part, subcommand: &str) -> Command {
        let mut command = self.command_in(&part.entry.path, subcommand);
        command.envs(part.entry.workspace.iter().map(|it| ("TF_WORKSPACE", it)));
        command
    }

    /// Installs what the stack needs in its own folder, and connects to its backend.
    fn init(&self, part: &Part) -> Attempt {
        let mut initialised = self
            .initialised
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if initialised.contains(&part.name) {
            return Ok(());
        }
        let init = |workspace: Option<&str>| {
            let mut command = self.command(part, "init -input=false -no-color");
            command.args(self.arguments.for_init());
            command.envs(workspace.map(|it| ("TF_WORKSPACE", it)));
            self.session.run(Process::new(command).may_prompt())
        };
        let mut finished = init(None)?;
        // A backend creates a workspace on first use, but `init` refuses to start in a new one.
        if part.entry.workspace.is_some() && finished.stderr.contains("does not exist") {
            finished = init(Some("default"))?;
        }
        self.succeeded(part, "init", finished)?;
        initialised.insert(part.name.clone());
        Ok(())
    }

    /// The standard output of a command whose messages are plain text.
    fn read(&self, part: &Part, subcommand: &str, file: Option<&Path>) -> Attempt<String> {
        let mut command = self.command(part, subcommand);
        command.args(file);
        let finished = self.session.run(Process::new(command))?;
        self.succeeded(part, subcommand, finished)
    }

    fn read_json<T: serde::de::DeserializeOwned>(
        &self,
        part: &Part,
        subcommand: &str,
        file: Option<&Path>,
    ) -> Attempt<T> {
        // What serde would add can quote a value.
        serde_json::from_str(&self.read(part, subcommand, file)?).map_err(|_| {
            let program = self.program.display();
            Error::new(format!("cannot read what `{program} {subcommand}` printed")).into()
        })
    }

    fn succeeded(&self, part: &Part, subcommand: &str, finished: Finished) -> Attempt<String> {
        match finished.status.success() {
            true => Ok(finished.stdout),
            false => Err(self.failure(part, subcommand, &finished, Vec::new())),
        }
    }

    /// `found` is what the command said as JSON. If that has no error, its plain text must.
    fn failure(
        &self,
        part: &Part,
        subcommand: &str,
        finished: &Finished,
        mut found: Vec<Diagnostic>,
    ) -> Failure {
        if !found.iter().any(Diagnostic::is_error) {
            let said = messages::from_text(&finished.stderr).into_iter();
            found.extend(said.map(|message| message.placed(part)));
        }
        if !found.iter().any(Diagnostic::is_error) && !self.session.is_interrupted() {
            let (program, status) = (self.program.display(), finished.status);
            let message = format!("`{program} {subcommand}` failed ({status})");
            found.push(Diagnostic::error(message).note(&finished.stderr));
        }
        Failure(found)
    }
}
