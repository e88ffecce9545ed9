//! `ironform list`, `check`, `plan`, `apply`, `output` and `destroy`.

pub(super) mod arguments;
mod diagnostics;
mod listing;
mod reporter;
mod summary;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use super::interrupt::Interrupt;
use crate::config::{FILE_NAME, Run};
use crate::error::{Error, Result};
use crate::input::rust;
use crate::project::Project;
use crate::run::estate::{self, Goal, Options, Session, Status};
use arguments::{Apply, Check, Destroy, Format, List, Output, Plan, Scope};
use reporter::Reporter;

pub(super) fn list(arguments: List, console: &Console) -> Result<ExitCode> {
    let List { scope, format } = arguments;
    let interrupt = Interrupt::hold_every()?;
    let reporter = Reporter::new(console, &interrupt, Format::Text);
    let session = start(&scope, Options::default(), &reporter)?;
    console.print(&listing::render(&session.select(&scope.names)?, format))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn check(arguments: Check, console: &Console) -> Result<ExitCode> {
    let Check {
        scope,
        tools,
        format,
    } = arguments;
    let interrupt = Interrupt::hold_every()?;
    let reporter = Reporter::new(console, &interrupt, format.into());
    let outcomes = start(&scope, tools.options(Vec::new()), &reporter)
        .and_then(|it| estate::check(&it, &it.select_present(&scope.names)?));
    reporter.finish(outcomes, summary::statuses, |status| {
        status != Status::Failed
    })
}

pub(super) fn plan(arguments: Plan, console: &Console) -> Result<ExitCode> {
    let Plan {
        scope,
        tools,
        deletions,
        format,
        passed,
    } = arguments;
    let interrupt = Interrupt::hold_every()?;
    let reporter = Reporter::new(console, &interrupt, format);
    let outcomes = start(
        &scope,
        deletions.add_to(tools.options(passed.words)),
        &reporter,
    )
    .and_then(|it| estate::deploy(&it, &it.select_present(&scope.names)?, Goal::Plan));
    reporter.finish(outcomes, summary::changes, |status| {
        status != Status::Failed
    })
}

pub(super) fn apply(arguments: Apply, console: &Console) -> Result<ExitCode> {
    let Apply {
        scope,
        tools,
        deletions,
        approval,
        passed,
    } = arguments;
    let interrupt = Interrupt::hold_every()?;
    let reporter =
        Reporter::new(console, &interrupt, approval.format.into()).approving(approval.auto_approve);
    let outcomes = refuse_unattended(approval.auto_approve, "applied")
        .and_then(|()| {
            start(
                &scope,
                deletions.add_to(tools.options(passed.words)),
                &reporter,
            )
        })
        .and_then(|it| estate::deploy(&it, &it.select_present(&scope.names)?, Goal::Apply));
    reporter.finish(outcomes, |it| summary::deeds(it, Status::Applied), is_done)
}

pub(super) fn destroy(arguments: Destroy, console: &Console) -> Result<ExitCode> {
    let Destroy {
        scope,
        tools,
        delete_data,
        approval,
        passed,
        ..
    } = arguments;
    let interrupt = Interrupt::hold_every()?;
    let reporter =
        Reporter::new(console, &interrupt, approval.format.into()).approving(approval.auto_approve);
    let options = Options {
        delete_data,
        ..tools.options(passed.words)
    };
    let outcomes = refuse_unattended(approval.auto_approve, "destroyed")
        .and_then(|()| start(&scope, options, &reporter))
        .and_then(|it| estate::deploy(&it, &it.select(&scope.names)?, Goal::Destroy));
    reporter.finish(
        outcomes,
        |it| summary::deeds(it, Status::Destroyed),
        is_done,
    )
}

pub(super) fn output(arguments: Output, console: &Console) -> Result<ExitCode> {
    let Output {
        scope,
        terraform,
        format,
        passed,
    } = arguments;
    let has = |option: &str| passed.words.iter().any(|it| it == option);
    let (is_raw, format) = (
        has("-raw"),
        if has("-json") {
            Format::Json
        } else {
            format.into()
        },
    );
    let interrupt = Interrupt::hold_every()?;
    let reporter = Reporter::new(console, &interrupt, format);
    let options = Options {
        terraform,
        tool_arguments: passed.words,
        ..Options::default()
    };
    let outcomes = start(&scope, options, &reporter)
        .and_then(|it| estate::outputs(&it, &it.select_present(&scope.names)?));
    if is_raw {
        console.print(&summary::raw_output(&outcomes?)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    reporter.finish(outcomes, summary::outputs, |status| {
        status != Status::Failed
    })
}

fn is_done(status: Status) -> bool {
    status.is_settled() || status == Status::Manual
}

fn refuse_unattended(is_approved: bool, deed: &str) -> Result<()> {
    if is_approved || std::io::stdin().is_terminal() {
        return Ok(());
    }
    Err(Error::new(format!(
        "there is no terminal to ask on, so nothing was {deed}"
    ))
    .help("pass `--auto-approve` to go ahead without asking"))
}

/// Runs the project's program.
fn start<'a>(
    scope: &Scope,
    mut options: Options,
    reporter: &'a Reporter<'a>,
) -> Result<Session<'a>> {
    let file = scope.config.as_deref().unwrap_or(Path::new(FILE_NAME));
    // A program that uses only the published crates has no schemas, and so may have no such file.
    let (folder, settings) =
        if scope.config.is_none() && !file.exists() && Path::new("Cargo.toml").exists() {
            (PathBuf::from("."), Run::default())
        } else {
            // The lock goes at once: a build script may want it, and an apply can take an hour.
            let (project, _) = Project::open_to_read(file, &|it| reporter.waiting(it))?;
            if project.config.sources.iter().any(|it| it.by_use) {
                follow_code(file, reporter)?;
            }
            (project.folder(), project.config.run.unwrap_or_default())
        };
    options.terraform = options.terraform.or(settings.terraform.clone());
    Session::start(
        &folder,
        &settings,
        options,
        reporter,
        reporter.interrupted(),
    )
}

/// Brings in what the program has come to use.
fn follow_code(config: &Path, reporter: &Reporter<'_>) -> Result<()> {
    match Project::follow_code(config, &|it| reporter.waiting(it)) {
        // The compiler is about to say where, and the crates stay as they are until then.
        Err(error) if rust::is_unreadable(&error) => reporter.warning(&error),
        result => result?.iter().for_each(|it| reporter.generated(it)),
    }
    Ok(())
}
