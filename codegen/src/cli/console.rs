//! Results go to standard output and everything else to standard error, in colour on a terminal.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Once;
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::ProgressBar;

use crate::error::{Error, Result, counted};
use crate::project::batch::Progress;
use crate::project::pin::Learning;
use crate::write::{FileState, Output};

/// Past this many, warnings are only counted.
const MAX_WARNINGS: usize = 50;

pub(super) struct Console {
    colour: bool,
    /// It draws nothing unless standard error is a terminal.
    spinner: ProgressBar,
    started: Instant,
    said_waiting: Once,
}

impl Console {
    pub fn new() -> Self {
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self {
            colour: std::io::stderr().is_terminal() && !no_colour,
            spinner: ProgressBar::new_spinner(),
            started: Instant::now(),
            said_waiting: Once::new(),
        }
    }

    fn line(&self, colour: AnsiColor, label: &str, message: impl Display) {
        let style = if self.colour {
            colour.on_default().bold()
        } else {
            Style::new()
        };
        let message = printable(&message.to_string());
        // There is nowhere left to report a failure of standard error.
        let _ = (self.spinner)
            .suspend(|| writeln!(std::io::stderr(), "{style}{label}{style:#} {message}"));
    }

    pub fn status(&self, label: &str, message: impl Display) {
        self.line(AnsiColor::Green, &format!("{label:>10}"), message);
    }

    pub fn warning(&self, message: impl Display) {
        self.line(AnsiColor::Yellow, "warning:", message);
    }

    pub fn error(&self, message: impl Display) {
        self.spinner.finish_and_clear();
        self.line(AnsiColor::Red, "error:", message);
    }

    /// Writes to standard error what has its own layout, and is safe for a terminal already.
    pub fn verbatim(&self, text: &str) {
        let _ = (self.spinner).suspend(|| std::io::stderr().write_all(text.as_bytes()));
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    /// Shows a spinner until the next result or error.
    pub fn busy(&self, message: String) {
        self.spinner.set_message(message);
        self.spinner.enable_steady_tick(Duration::from_millis(100));
    }

    /// Says, once, why nothing is happening.
    pub fn waiting(&self, folder: &Path) -> Result<()> {
        self.said_waiting.call_once(|| {
            let folder = crate::paths::absolute(folder);
            self.status(
                "Waiting",
                format!("for another command in {}", folder.display()),
            );
        });
        Ok(())
    }

    pub fn joined(&self, workspace: Option<&Path>) {
        if let Some(manifest) = workspace {
            self.status(
                "Joined",
                format!("the Cargo workspace of {}", manifest.display()),
            );
        }
    }

    pub fn progress(&self, progress: Progress) {
        match progress {
            Progress::Started(name) => self.busy(format!("Generating {name}")),
            Progress::Generated(summary) => self.status("Generated", summary),
        }
    }

    pub fn learning(&self, learning: Learning<'_>) {
        match learning {
            Learning::Started { provider } => {
                self.status(
                    "Learning",
                    format!("the rules of {provider} from `validate`"),
                );
            }
            Learning::Advanced(progress) => self.busy(format!("Learning rules: {progress}")),
            Learning::Finished { rules } => {
                self.status("Learnt", counted(rules, "rule"));
                self.busy("Generating".to_owned());
            }
        }
    }

    /// Writes a result. A reader that has stopped listening, like `head`, is no failure.
    pub fn print(&self, text: &str) -> Result<()> {
        self.spinner.finish_and_clear();
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write the result: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub fn warnings(&self, warnings: &[Error]) {
        for warning in warnings.iter().take(MAX_WARNINGS) {
            self.warning(warning);
        }
        if warnings.len() > MAX_WARNINGS {
            self.warning(format!("and {} more", warnings.len() - MAX_WARNINGS));
        }
    }

    /// Says what writing `output` did.
    pub fn written(&self, output: &Output) {
        let files = output.stale_files();
        let removed = (files
            .iter()
            .filter(|file| file.state() == FileState::Orphaned))
        .count();
        let written = counted(files.len() - removed, "file");
        self.finished(if files.is_empty() {
            "everything is up to date".to_owned()
        } else {
            format!("{written} written, {removed} removed")
        });
    }

    pub fn finished(&self, message: impl Display) {
        self.spinner.finish_and_clear();
        let seconds = self.started.elapsed().as_secs_f32();
        self.status("Finished", format!("in {seconds:.1} s: {message}"));
    }
}

/// Messages quote schemas, whose text must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
