//! `ironform upgrade`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use super::diff::{Report, markdown};
use super::interrupt::Interrupt;
use crate::config::FILE_NAME;
use crate::diff::Diff;
use crate::error::Result;
use crate::project::Access;
use crate::project::pin::{self, OnLearning, Request, Upgrade};

/// Move a source to another version: get its schema, pin it, regenerate, and report what changed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The source's name in ironform.toml
    #[arg(required_unless_present = "all")]
    source: Option<String>,
    /// The version to move to; `latest` asks the registry, the mirror, the repository or the cluster
    #[arg(required_unless_present = "all")]
    version: Option<String>,
    /// Move each source whose newest version can be looked up to that version
    #[arg(long, conflicts_with_all = ["source", "version", "from", "origin"])]
    all: bool,
    /// Try the program before and after, to say what affects it [default: if there is a `[run]` table]
    #[arg(long)]
    run: bool,
    /// Do not run the program, although there is a `[run]` table
    #[arg(long, conflicts_with = "run")]
    no_run: bool,
    /// Take the schema from this file or folder instead of fetching it; may be repeated
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// The program that dumps a provider's schema or fetches a module [default: tofu, or else terraform]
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
  ironform upgrade --all --deny affected
  ironform upgrade cert-manager 1.22.0 --from cert-manager.crds.yaml";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let interrupt = Interrupt::hold()?;
    if let Some(name) = &arguments.source {
        let diff = upgrade_one(name, &arguments, &interrupt, console, &|diff| {
            write_report(&arguments, std::slice::from_ref(diff))
        })?;
        return arguments.report.print(&diff, console);
    }

    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let [movable, others] = pin::movable(&arguments.config, on_wait)?;
    for name in others {
        console.status(
            "Skipped",
            format!("{name}, whose newest version cannot be looked up"),
        );
    }
    let (mut diffs, mut has_failed) = (Vec::new(), false);
    for name in movable {
        // One source that cannot move is no reason to hold the others back.
        match upgrade_one(&name, &arguments, &interrupt, console, &|_| Ok(())) {
            Ok(diff) => diffs.push(diff),
            Err(error) => {
                console.error(format!("cannot upgrade {name}: {error}"));
                has_failed = true;
            }
        }
        if interrupt.check(Ok(())).is_err() {
            has_failed = true;
            break;
        }
    }
    write_report(&arguments, &diffs)?;
    let code = arguments.report.print_all(&diffs, console)?;
    Ok(if has_failed { ExitCode::FAILURE } else { code })
}

/// `before_writing` can still stop the upgrade.
fn upgrade_one(
    name: &str,
    arguments: &Arguments,
    interrupt: &Interrupt,
    console: &Console,
    before_writing: &dyn Fn(&Diff) -> Result<()>,
) -> Result<Diff> {
    let upgrade = Upgrade {
        name: name.to_owned(),
        request: Request {
            version: arguments.version.clone().or(Some("latest".to_owned())),
            origin: arguments.origin.clone(),
            license: None,
            learns_rules: !arguments.no_rules,
        },
        from: arguments.from.clone(),
        program: arguments.terraform.clone(),
        runs: (arguments.run || arguments.no_run).then_some(arguments.run),
    };
    let access = if arguments.dry_run {
        Access::Read
    } else {
        Access::Write
    };
    console.busy(format!("Upgrading {name}"));
    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let on_learning: OnLearning<'_> = &|it| interrupt.check(Ok(it)).map(|it| console.learning(it));
    let on_trial = &|how: &str| {
        interrupt
            .check(Ok(()))
            .map(|()| console.busy(format!("Trying the program {how}")))
    };
    let upgraded = pin::upgrade(
        &arguments.config,
        &upgrade,
        access,
        on_wait,
        on_learning,
        on_trial,
    );
    let (pending, diff) = interrupt.check(upgraded)?;
    console.warnings(pending.output.warnings());

    before_writing(&diff)?;
    if arguments.dry_run || arguments.report.refusal(&diff).is_some() {
        drop(pending);
    } else {
        let output = pending.write(on_wait)?;
        super::retype::modules(&arguments.config, on_wait, console)?;
        console.written(&output);
    }
    Ok(diff)
}

fn write_report(arguments: &Arguments, diffs: &[Diff]) -> Result<()> {
    let Some(path) = &arguments.report_file else {
        return Ok(());
    };
    let mut plan = crate::write::Plan::default();
    plan.replace(path, markdown(diffs)?)?;
    plan.apply()
}
