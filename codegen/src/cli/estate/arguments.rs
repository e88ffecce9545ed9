//! The arguments of the commands that run a project's program.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use crate::run::estate::Options;

/// List the program's stacks, charts and templates, in the order to apply
#[derive(Args)]
#[command(after_help = "Examples:\n  ironform list\n  ironform list 'prod/*' --format mermaid")]
pub(in crate::cli) struct List {
    #[command(flatten)]
    pub(super) scope: Scope,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: ListFormat,
}

/// Have the real tools validate what the program writes, with their errors at your Rust lines
#[derive(Args)]
#[command(after_help = "Examples:\n  ironform check\n  ironform check 'prod/*' --format github")]
pub(in crate::cli) struct Check {
    #[command(flatten)]
    pub(super) scope: Scope,
    #[command(flatten)]
    pub(super) tools: Tools,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: LogFormat,
}

/// Show what applying would change
#[derive(Args)]
#[command(after_help = "\
Examples:
  ironform plan
  ironform plan 'prod/*' --format markdown > plan.md
  ironform plan prod/db -- -var-file=prod.tfvars")]
pub(in crate::cli) struct Plan {
    #[command(flatten)]
    pub(super) scope: Scope,
    #[command(flatten)]
    pub(super) tools: Tools,
    #[command(flatten)]
    pub(super) deletions: Deletions,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) passed: Passed,
}

/// Plan each part in order, ask, and apply that plan
#[derive(Args)]
#[command(after_help = "\
Examples:
  ironform apply 'dev/*'
  ironform apply --auto-approve --prune -- -lock-timeout=5m")]
pub(in crate::cli) struct Apply {
    #[command(flatten)]
    pub(super) scope: Scope,
    #[command(flatten)]
    pub(super) tools: Tools,
    #[command(flatten)]
    pub(super) deletions: Deletions,
    #[command(flatten)]
    pub(super) approval: Approval,
    #[command(flatten)]
    pub(super) passed: Passed,
}

/// Print the stacks' outputs, but not the sensitive ones
#[derive(Args)]
#[command(after_help = "Examples:\n  ironform output\n  ironform output prod/db -- -raw address")]
pub(in crate::cli) struct Output {
    #[command(flatten)]
    pub(super) scope: Scope,
    /// The program for stacks. Default: `tofu`, or else `terraform`
    #[arg(long, value_name = "PROGRAM")]
    pub(super) terraform: Option<PathBuf>,
    /// How to print them
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: OutputFormat,
    #[command(flatten)]
    pub(super) passed: Passed,
}

/// Destroy parts in reverse order, after showing each plan and asking
#[derive(Args)]
#[command(group = ArgGroup::new("target").args(["names", "all"]).required(true))]
#[command(
    after_help = "Examples:\n  ironform destroy 'dev/*'\n  ironform destroy --all --delete-data"
)]
pub(in crate::cli) struct Destroy {
    #[command(flatten)]
    pub(super) scope: Scope,
    /// Destroy every part, also those that are gone from the program
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    pub(super) tools: Tools,
    /// Delete a chart's Namespaces, CRDs, claims and volumes too
    #[arg(long)]
    pub(super) delete_data: bool,
    #[command(flatten)]
    pub(super) approval: Approval,
    #[command(flatten)]
    pub(super) passed: Passed,
}

#[derive(Args)]
pub(super) struct Scope {
    /// The parts to cover, by name or glob
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// The project's file. Default: ironform.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Tools {
    /// The program for stacks. Default: `tofu`, or else `terraform`
    #[arg(long, value_name = "PROGRAM")]
    terraform: Option<PathBuf>,
    /// The kubectl context for charts that name none
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

#[derive(Args)]
pub(super) struct Deletions {
    /// Delete the objects that have left a chart
    #[arg(long)]
    prune: bool,
    /// With --prune, delete Namespaces, CRDs, claims and volumes too
    #[arg(long, requires = "prune")]
    delete_data: bool,
}

#[derive(Args)]
pub(super) struct Approval {
    /// Do not ask
    #[arg(long)]
    pub auto_approve: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    pub format: LogFormat,
}

#[derive(Args)]
pub(super) struct Passed {
    /// For OpenTofu or Terraform; or for kubectl, if no stack is covered
    #[arg(last = true, value_name = "ARGUMENT")]
    pub words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Markdown,
    Json,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum OutputFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ListFormat {
    Text,
    Json,
    Mermaid,
}

impl Tools {
    pub fn options(self, tool_arguments: Vec<String>) -> Options {
        Options {
            terraform: self.terraform,
            context: self.context,
            tool_arguments,
            ..Options::default()
        }
    }
}

impl Deletions {
    pub fn add_to(self, options: Options) -> Options {
        Options {
            prune: self.prune,
            delete_data: self.delete_data,
            ..options
        }
    }
}

impl From<LogFormat> for Format {
    fn from(format: LogFormat) -> Self {
        match format {
            LogFormat::Text => Self::Text,
            LogFormat::Json => Self::Json,
            LogFormat::Github => Self::Github,
        }
    }
}

impl From<OutputFormat> for Format {
    fn from(format: OutputFormat) -> Self {
        match format {
            OutputFormat::Text => Self::Text,
            OutputFormat::Json => Self::Json,
        }
    }
}
