//! `ironform upgrade`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use super::diff::Report;
use super::interrupt::Interrupt;
use crate::config::FILE_NAME;
use crate::error::Result;
use crate::project::Access;
use crate::project::pin::{self, OnLearning, Request, Upgrade};

/// Move a source to another version: get its schema, pin it, regenerate, and report what changed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The source's name in ironform.toml
    source: String,
    /// The version to move to; `latest` asks the provider's registry or mirror, or the cluster
    version: String,
    /// Take the schema from this file or folder instead of fetching it; may be repeated
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// The program that dumps a provider's schema [default: tofu, or else terraform]
    #[arg(long, value_name = "PROGRAM", conflicts_with = "from")]
    terraform: Option<PathBuf>,
    /// Do not learn a provider's rules, which takes minutes for the largest
    #[arg(long)]
    no_rules: bool,
    /// Record this as where the schema comes from
    #[arg(long, value_name = "TEXT")]
    origin: Option<String>,
    /// Also write the report to this file, as Markdown
    #[arg(long = "report", value_name = "FILE")]
    report_file: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    /// Only report: leave the pin, the snapshot and the code as they are
    #[arg(long)]
    dry_run: bool,
    /// The project's file
    #[arg(long, value_name = "FILE", default_value = FILE_NAME)]
    config: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  ironform upgrade google 6.14.0 --report report.md
  ironform upgrade google latest --deny breaking
  ironform upgrade cert-manager 1.22.0 --from cert-manager.crds.yaml";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let upgrade = Upgrade {
        name: arguments.source,
        request: Request {
            version: Some(arguments.version),
            origin: arguments.origin,
            license: None,
            // The report does not depend on them.
            learns_rules: !arguments.no_rules && !arguments.dry_run,
        },
        from: arguments.from,
        program: arguments.terraform,
    };
    let access = if arguments.dry_run {
        Access::Read
    } else {
        Access::Write
    };
    let interrupt = Interrupt::hold()?;
    console.busy(format!("Upgrading {}", upgrade.name));
    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let on_learning: OnLearning<'_> = &|it| interrupt.check(Ok(it)).map(|it| console.learning(it));
    let upgraded = pin::upgrade(&arguments.config, &upgrade, access, on_wait, on_learning);
    let (pending, diff) = interrupt.check(upgraded)?;
    console.warnings(pending.output.warnings());

    if let Some(path) = &arguments.report_file {
        let mut plan = crate::write::Plan::default();
        plan.replace(path, diff.to_markdown()?)?;
        plan.apply()?;
    }
    if arguments.dry_run || arguments.report.denies(&diff) {
        drop(pending);
    } else {
        console.written(&pending.write(on_wait)?);
    }
    arguments.report.print(&diff, console)
}
