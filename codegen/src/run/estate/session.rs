//! One command's run: what the program wrote, and the only way from here to the user.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::diagnostic::{Diagnostic, Failure, Location, Severity};
use super::outcome::{Outcome, Status};
use super::parts::{self, Part};
use super::process::{Event, Finished, Process};
use super::program::{self, Ran, Workspace};
use super::secrets::{self, Secrets};
use crate::config::Run;
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::paths;

/// Whoever a command reports to. Nothing that it is given holds a secret.
pub(crate) trait Audience: Sync {
    fn progress(&self, label: &str, message: &str);
    /// What Cargo or the program printed.
    fn relay(&self, text: &str);
    fn diagnostic(&self, diagnostic: Diagnostic);
    fn plan(&self, outcome: &Outcome);
    fn confirm(&self, question: &str, plan: &Outcome) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Plan,
    Apply,
    Destroy,
}

/// What the command line says.
#[derive(Default)]
pub(crate) struct Options {
    pub terraform: Option<PathBuf>,
    pub context: Option<String>,
    pub prune: bool,
    pub delete_data: bool,
    /// Those after `--`.
    pub tool_arguments: Vec<String>,
}

pub(crate) struct Session<'a> {
    pub(super) project: PathBuf,
    pub(super) options: Options,
    pub(super) parts: Vec<Part>,
    pub(super) workspace: Workspace,
    /// Tells this program's charts from another program's in a cluster.
    pub(super) identity: String,
    audience: &'a dyn Audience,
    interrupted: &'a AtomicBool,
    secrets: Mutex<Secrets>,
    /// The program ran to its end, so its files tell what is secret.
    knows_secrets: bool,
    private: tempfile::TempDir,
}

impl<'a> Session<'a> {
    /// Runs the program in `project`, and reports its problems.
    pub fn start(
        project: &Path,
        settings: &Run,
        options: Options,
        audience: &'a dyn Audience,
        interrupted: &'a AtomicBool,
    ) -> Result<Self> {
        let mut private = tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let private = (private.prefix("ironform-").tempdir())
            .map_err(|cause| Error::io("write in", &std::env::temp_dir(), cause))?;
        let mut session = Self {
            project: paths::absolute(project),
            options,
            parts: Vec::new(),
            workspace: Workspace::default(),
            identity: String::new(),
            audience,
            interrupted,
            secrets: Mutex::default(),
            knows_secrets: false,
            private,
        };
        session.workspace = Workspace::find(&session)?;
        let package = session.workspace.package(project, settings);
        let names = [&settings.bin, &settings.example].into_iter().flatten();
        session.identity = names.fold(package.to_owned(), |all, name| all + " " + name);

        let mut ran = program::run(&session, settings)?;
        session.stop_if_interrupted()?;
        session.parts = parts::in_order(std::mem::take(&mut ran.record.parts), project)?;
        for part in &session.parts {
            secrets::gather(
                part,
                &session.options.tool_arguments,
                &mut session.secrets(),
            );
        }
        let has_errors = (ran.record.problems.iter()).any(|it| it.severity == Severity::Error);
        session.knows_secrets = ran.succeeded && !has_errors;
        session.relay(&ran, has_errors);
        for problem in ran.record.problems {
            session.report(None, problem.into());
        }
        match (ran.was_built, ran.succeeded) {
            _ if has_errors => Err(Error::new("the program stopped at its errors")),
            (false, _) => Err(Error::new("the program could not be built").help(
                "`cargo build` shows the strings in the lines that are quoted here; \
                 `[run]` in ironform.toml says which program to run",
            )),
            (true, false) => Err(Error::new("the program failed")),
            _ if session.parts.is_empty() => Err(Error::new(
                "the program wrote no stack, chart or template, or its `ironform` crate is older \
                 than this command and keeps no record",
            )
            .help("call `write` on an `App`, or `write_hcl` on a stack; or update the runtime")),
            _ => Ok(session),
        }
    }

    fn relay(&self, ran: &Ran, has_errors: bool) {
        let mut text = String::new();
        for line in ran.building.split_inclusive('\n') {
            text += &match self.knows_secrets {
                true => self.secrets().hide_in_rust(line),
                false => secrets::mask_quoted_rust(line),
            };
        }
        // `main` prints the errors that it returns, and those come from the record instead.
        let is_repeated = |line: &&str| has_errors && line.starts_with("Error: ");
        text += &ran.stdout;
        text.extend((ran.stderr.split_inclusive('\n')).take_while(|line| !is_repeated(line)));
        if !text.is_empty() {
            self.audience.relay(&self.hide(&text));
        }
    }

    /// The parts that `globs` name, in the order to apply.
    pub fn select(&self, globs: &[String]) -> Result<Vec<&Part>> {
        parts::select(&self.parts, globs)
    }

    /// The same, without those that have left the program.
    pub fn select_present(&self, globs: &[String]) -> Result<Vec<&Part>> {
        let mut chosen = self.select(globs)?;
        if let Some(gone) = (chosen.iter()).find(|it| it.entry.gone && globs.contains(&it.name)) {
            let name = &gone.name;
            return Err(Error::new(format!("`{name}` is gone from the program"))
                .help(format!("`ironform destroy {name}` removes what it made")));
        }
        chosen.retain(|part| !part.entry.gone);
        Ok(chosen)
    }

    /// Only this user can look into it, and it goes when the command ends.
    pub(super) fn private_folder(&self) -> &Path {
        self.private.path()
    }

    pub(super) fn secrets(&self) -> MutexGuard<'_, Secrets> {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn hide(&self, text: &str) -> String {
        let text = self.secrets().hide(text);
        // What tools quote must not drive the terminal.
        text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst)
    }

    pub(super) fn stop_if_interrupted(&self) -> Result<()> {
        match self.is_interrupted() {
            true => Err(Error::new("interrupted")),
            false => Ok(()),
        }
    }

    pub(super) fn run(&self, process: Process) -> Result<Finished> {
        self.watch(process, &mut |_| {})
    }

    pub(super) fn watch(
        &self,
        process: Process,
        watch: &mut dyn FnMut(&Event),
    ) -> Result<Finished> {
        self.stop_if_interrupted()?;
        let program = process.program();
        let finished = process.run(self.interrupted, &mut |event| match event {
            Event::Interrupted => self.progress("Stopping", &format!("once `{program}` has ended")),
            line => watch(line),
        });
        finished.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::new(format!("`{program}` was not found")),
            _ => Error::new(format!("cannot run `{program}`: {cause}")),
        })
    }

    pub(super) fn progress(&self, label: &str, message: &str) {
        self.audience.progress(label, &self.hide(message));
    }

    /// A part's name is never a secret, although it can be spelled like one.
    pub(super) fn announce(&self, label: &str, part: &Part) {
        self.audience.progress(label, &part.name);
    }

    pub(super) fn confirm(&self, question: &str, plan: &Outcome) -> bool {
        self.audience.confirm(question, &self.cleared(plan.clone()))
    }

    pub(super) fn show_plan(&self, outcome: &Outcome) {
        self.audience.plan(&self.cleared(outcome.clone()));
    }

    /// `outcome` as it may be shown.
    pub(super) fn cleared(&self, mut outcome: Outcome) -> Outcome {
        (outcome.note.iter_mut().chain(&mut outcome.plan))
            .chain(&mut outcome.moves)
            .chain(outcome.kept.iter_mut().map(|it| &mut it.address))
            .for_each(|text| *text = self.hide(text));
        outcome
    }

    /// Reports why `part` failed.
    pub(super) fn failed(&self, part: &Part, Failure(diagnostics): Failure) -> Outcome {
        for diagnostic in diagnostics {
            if !self.is_interrupted() || diagnostic.message != "interrupted" {
                self.report(Some(part), diagnostic);
            }
        }
        match self.is_interrupted() {
            true => Outcome::new(part, Status::Interrupted),
            false => Outcome::new(part, Status::Failed),
        }
    }

    pub(super) fn report(&self, part: Option<&Part>, mut diagnostic: Diagnostic) {
        diagnostic.part = part.map(|part| part.name.clone()).or(diagnostic.part);
        let mut said = diagnostic.part.clone().unwrap_or_default() + "\n";
        let Diagnostic {
            message,
            notes,
            help,
            address,
            field,
            location,
            ..
        } = &mut diagnostic;
        for text in (notes.iter_mut().chain(help).chain(address).chain(field)).chain([message]) {
            *text = self.hide(text);
            said = said + text + "\n";
        }
        if let Some(location) = location {
            self.quote(location, &said);
        }
        self.audience.diagnostic(diagnostic);
    }

    /// Fills in the line of source. `said` is the rest of the diagnostic.
    fn quote(&self, location: &mut Location, said: &str) {
        // Rust files are named from the workspace, and included ones from where the program ran.
        let folders = [&self.workspace.folders.workspace_root, &self.project];
        let paths = folders.map(|folder| folder.join(&location.file));
        let Some(file) = paths.iter().find_map(|path| SourceFile::load(path).ok()) else {
            return;
        };
        location.file = shown(&file.path);
        let Some(line) = file.text.lines().nth(location.line.saturating_sub(1)) else {
            return;
        };
        let clear = |text: &str| match self.knows_secrets {
            true => self.secrets().hide_in_rust(text),
            false => secrets::mask_strings(text, |value| said.contains(value)),
        };
        if self.knows_secrets || location.file.ends_with(".rs") {
            let before: String = line
                .chars()
                .take(location.column.saturating_sub(1))
                .collect();
            location.offset = self.hide(&clear(&before)).len();
            location.source = Some(self.hide(&clear(line)));
        }
    }
}

/// A path as messages have it: from the current folder, unless it is far from there.
pub(crate) fn shown(path: &Path) -> String {
    match paths::relative(Path::new("."), path) {
        far if far.starts_with("../../../") => paths::absolute(path).display().to_string(),
        near => near,
    }
}
