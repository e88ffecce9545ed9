//! Typed calls of Terraform modules, from projects that `ironform add module` has set up.

mod corpus;
mod registry;
mod sources;

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::Check;
use crate::harness::workspace::Workspace;
use crate::harness::{Context, Result, Run, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "modules-sources",
        "modules from a folder, a repository and a registry are pinned, apply under both tools, and move",
        sources::check,
    ),
    Check::new(
        "modules-corpus",
        "published modules compile, and typed calls validate and plan as the same calls in HCL do",
        corpus::check,
    )
    .needs_corpus(),
];

/// A program with an `ironform.toml` that has no source yet.
struct Project<'a> {
    context: &'a Context,
    name: &'a str,
    workspace: Workspace<'a>,
    folder: PathBuf,
}

impl<'a> Project<'a> {
    fn new(context: &'a Context, name: &'a str, main: &str) -> Result<Self> {
        let mut workspace = context.workspace(name)?;
        files::fresh_folder(workspace.member(name))?;
        let folder = workspace.program(name, &[], main)?;
        let runtime = json!(context.root().join("runtime"));
        files::write(
            folder.join("ironform.toml"),
            format!("format = 1\nruntime = {runtime}\n"),
        )?;
        Ok(Self {
            context,
            name,
            workspace,
            folder,
        })
    }

    /// `ironform`, in the project and with the real tools.
    fn ironform(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = self.context.ironform()?;
        (self.context.tofu()?.configure(&mut command))
            .current_dir(&self.folder)
            .args(arguments);
        Ok(command)
    }

    /// What the command says, if it succeeds.
    fn run(&self, arguments: &[&str]) -> Result<String> {
        self.ironform(arguments)?.run_for_log()
    }

    /// Its program, which must compile with no warning, as must every crate that was added.
    fn build(&self) -> Result<Command> {
        self.workspace.build_without_warnings(self.name)
    }
}
