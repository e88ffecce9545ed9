//! `ironform diff`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;

use super::Console;
use crate::diff::Diff;
use crate::error::Result;
use crate::project::Bindings;

/// Say what changes between two versions of a schema, and what that breaks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The old schema: a file or a folder
    old: PathBuf,
    /// The new schema
    new: PathBuf,
    /// Compare only what matches, and what that refers to; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out what matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The provider to read from dumps that have several
    #[arg(long, value_name = "SOURCE")]
    provider: Option<String>,
    #[command(flatten)]
    report: Report,
}

const EXAMPLES: &str = "\
Examples:
  ironform diff google-6.13.0.json google-6.14.0.json
  ironform diff old/crds new/crds --format markdown > report.md
  ironform diff old.json new.json --include 'aws_s3_*' --deny breaking";

/// The options that `upgrade` has too.
#[derive(clap::Args)]
pub(super) struct Report {
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit 1 if there is such a change
    #[arg(long, value_enum, value_name = "CHANGES")]
    deny: Option<Denied>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Denied {
    /// One that breaks configurations or Rust
    Breaking,
    /// One that affects this project's program, or any if the program cannot be tried
    Affected,
}

pub(super) fn markdown(diffs: &[Diff]) -> Result<String> {
    diffs
        .iter()
        .map(|it| it.to_markdown_in(diffs.len()))
        .collect()
}

impl Report {
    /// Why `--deny` refuses these changes, if it does.
    pub fn refusal(&self, diff: &Diff) -> Option<&'static str> {
        match (self.deny?, diff.is_affected()) {
            (Denied::Breaking, _) => (diff.is_breaking())
                .then_some("there are breaking changes, which `--deny breaking` refuses"),
            (Denied::Affected, Some(is_affected)) => {
                is_affected.then_some("the project is affected, which `--deny affected` refuses")
            }
            (Denied::Affected, None) => Some(
                "no record says whether the project is affected, which `--deny affected` refuses; \
                 `upgrade --run` makes one",
            ),
        }
    }

    pub fn print(&self, diff: &Diff, console: &Console) -> Result<ExitCode> {
        console.print(&match self.format {
            Format::Text => diff.to_text()?,
            Format::Markdown => diff.to_markdown()?,
            Format::Json => diff.to_json()?,
        })?;
        Ok(self.judge(std::slice::from_ref(diff), console))
    }

    /// In JSON, the reports make a list.
    pub fn print_all(&self, diffs: &[Diff], console: &Console) -> Result<ExitCode> {
        let each = |print: fn(&Diff) -> Result<String>| {
            diffs.iter().map(print).collect::<Result<Vec<_>>>()
        };
        console.print(&match self.format {
            Format::Text => each(Diff::to_text)?.join("\n"),
            Format::Markdown => markdown(diffs)?,
            Format::Json => format!("[\n{}]\n", each(Diff::to_json)?.join(",\n")),
        })?;
        Ok(self.judge(diffs, console))
    }

    fn judge(&self, diffs: &[Diff], console: &Console) -> ExitCode {
        let Some(refusal) = diffs.iter().find_map(|it| self.refusal(it)) else {
            return ExitCode::SUCCESS;
        };
        console.error(refusal);
        ExitCode::FAILURE
    }
}

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let [old, new] = [arguments.old, arguments.new].map(|schema| {
        let mut bindings = Bindings::new([schema]).features(false);
        bindings.source.include = arguments.include.clone();
        bindings.source.exclude = arguments.exclude.clone();
        bindings.source.provider = arguments.provider.clone();
        bindings
    });
    console.busy("Comparing".to_owned());
    let diff = old.diff(&new)?;
    console.warnings(&diff.warnings);
    arguments.report.print(&diff, console)
}
