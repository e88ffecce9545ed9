//! Shows a run in the format that was asked for, and asks the user.

use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::json;

use super::arguments::Format;
use super::{diagnostics, summary};
use crate::cli::Console;
use crate::cli::interrupt::Interrupt;
use crate::error::{Error, Result};
use crate::run::estate::{Audience, Diagnostic, Outcome, Status};
use crate::write::Output;

pub(super) struct Reporter<'a> {
    console: &'a Console,
    interrupt: &'a Interrupt,
    format: Format,
    is_approved: bool,
    reported: Mutex<Vec<Diagnostic>>,
}

impl<'a> Reporter<'a> {
    pub fn new(console: &'a Console, interrupt: &'a Interrupt, format: Format) -> Self {
        Self {
            console,
            interrupt,
            format,
            is_approved: false,
            reported: Mutex::default(),
        }
    }

    pub fn approving(self, is_approved: bool) -> Self {
        Self {
            is_approved,
            ..self
        }
    }

    pub fn interrupted(&self) -> &AtomicBool {
        self.interrupt.flag()
    }

    pub fn waiting(&self, folder: &Path) -> Result<()> {
        self.interrupt.check(self.console.waiting(folder))
    }

    pub fn warning(&self, warning: &Error) {
        self.console.warning(warning);
    }

    /// Says which crates have changed for the program's sake.
    pub fn generated(&self, output: &Output) {
        self.console.warnings(output.warnings());
        if !output.stale_files().is_empty() {
            (output.summaries().iter()).for_each(|it| self.console.status("Generated", it));
        }
    }

    /// Prints the result, in which `summarise` gives the text. Each status must be `is_good`.
    pub fn finish(
        &self,
        outcomes: Result<Vec<Outcome>>,
        summarise: impl Fn(&[Outcome]) -> String,
        is_good: impl Fn(Status) -> bool,
    ) -> Result<ExitCode> {
        let mut reported =
            std::mem::take(&mut *self.reported.lock().unwrap_or_else(PoisonError::into_inner));
        let stop = outcomes.as_ref().err().cloned().map(Diagnostic::from);
        reported.extend(stop.clone());
        let parts = outcomes.as_deref().unwrap_or_default();
        self.console.print(&match (self.format, stop) {
            (Format::Json, _) => {
                let all = json!({"format": summary::JSON_FORMAT, "parts": parts, "diagnostics": reported});
                format!("{all:#}\n")
            }
            (Format::Markdown, _) => summary::markdown(parts, &reported),
            (Format::Github, Some(stop)) => diagnostics::as_annotation(&stop),
            (Format::Text, Some(_)) => String::new(),
            (_, None) => self.inert(&summarise(parts)),
        })?;
        if self.interrupted().load(Ordering::SeqCst) {
            return Err(Error::new("interrupted"));
        }
        Ok(match outcomes?.iter().all(|it| is_good(it.status)) {
            true => ExitCode::SUCCESS,
            false => ExitCode::FAILURE,
        })
    }

    /// GitHub obeys any line that looks like a workflow command, whoever's text it is.
    fn inert(&self, text: &str) -> String {
        let line = |line: &str| match self.format == Format::Github
            && line.trim_start().starts_with("::")
        {
            true => line.replacen("::", ": :", 1),
            false => line.to_owned(),
        };
        text.split_inclusive('\n').map(line).collect()
    }

    /// A closed pipe must not stop an apply halfway.
    fn print(&self, text: &str) {
        let _ = self.console.print(text);
    }
}

impl Audience for Reporter<'_> {
    fn progress(&self, label: &str, message: &str) {
        self.console.status(label, message);
    }

    fn relay(&self, text: &str) {
        self.console.verbatim(&self.inert(text));
    }

    fn diagnostic(&self, diagnostic: Diagnostic) {
        if self.format == Format::Github {
            self.print(&diagnostics::as_annotation(&diagnostic));
        }
        if self.format != Format::Json {
            self.relay(&diagnostics::as_rustc(
                &diagnostic,
                self.console.has_colour(),
            ));
        }
        self.reported
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(diagnostic);
    }

    fn plan(&self, outcome: &Outcome) {
        match self.format {
            Format::Text | Format::Github => self.print(&self.inert(&summary::plan(outcome))),
            Format::Json | Format::Markdown => {}
        }
    }

    fn confirm(&self, question: &str, outcome: &Outcome) -> bool {
        if self.is_approved {
            return true;
        }
        // Nobody is asked about a plan that went to a file, or is kept for the JSON at the end.
        if self.format == Format::Json || !std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            self.relay(&summary::plan(outcome));
        }
        self.console
            .verbatim(&format!("{question} Only `yes` goes ahead: "));
        // Reading goes on through a signal, so another thread does it.
        let (sender, answer) = mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
        while !self.interrupted().load(Ordering::SeqCst) {
            match answer.recv_timeout(Duration::from_millis(50)) {
                Ok(Some(Ok(line))) => return line.trim() == "yes",
                Err(RecvTimeoutError::Timeout) => {}
                _ => break,
            }
        }
        self.console.verbatim("\n");
        false
    }
}
