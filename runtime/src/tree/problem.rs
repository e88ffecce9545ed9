//! The problems that writing or reading found.

use std::fmt;
use std::panic::Location;
use std::path::Path;

use super::{Cause, Place, Severity};

/// A result whose error is a list of [`Problem`]s.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that is wrong, all at once. It reads well when returned from `main`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// The errors, in the order in which they were found. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// `Ok` unless some of the problems are errors. Warnings are left out.
    pub(crate) fn check(mut problems: Vec<Problem>) -> Result<()> {
        problems.retain(|problem| problem.severity() == Severity::Error);
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self { problems })
        }
    }

    /// A failure to `action` ("read", "write", …) a file.
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Problem::new(
            Cause::FileAccess,
            format!("cannot {action} {}: {cause}", path.display()),
        )
        .into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self {
            problems: vec![problem],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [problem] = &self.problems[..] {
            return problem.fmt(f);
        }
        write!(f, "{} problems", self.problems.len())?;
        self.problems
            .iter()
            .try_for_each(|problem| write!(f, "\n\n{problem}"))
    }
}

// `main` prints its error with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// One mistake, and where it was made.
///
/// It is an error, which stops writing, or a warning, which does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    cause: Cause,
    /// The cause's own, unless the rule is not certain.
    severity: Severity,
    is_denied: bool,
    /// The rule that is broken, as `waive` takes it.
    rule: Option<Box<str>>,
    /// Its name in an app.
    part: Option<Box<str>>,
    subject: String,
    path: String,
    message: String,
    /// With its text, which [`location`](Self::location) lends out.
    place: Option<Box<(Place, String)>>,
}

impl Problem {
    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self {
            cause,
            severity: cause.severity(),
            is_denied: false,
            rule: None,
            part: None,
            subject: String::new(),
            path: String::new(),
            message: message.into(),
            place: None,
        }
    }

    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.subject = subject.into();
        self
    }

    pub(crate) fn in_part(mut self, name: &str) -> Self {
        self.part = Some(name.into());
        self
    }

    pub(crate) fn in_field(mut self, path: impl fmt::Display) -> Self {
        self.path = path.to_string();
        self
    }

    /// Points at the user's Rust code.
    pub(crate) fn called_at(self, caller: &Location<'_>) -> Self {
        self.located(caller.into())
    }

    pub(crate) fn located(mut self, place: Place) -> Self {
        let text = place.to_string();
        self.place = Some(Box::new((place, text)));
        self
    }

    pub(crate) fn replace_in_message(&mut self, text: &str, replacement: &str) {
        self.message = self.message.replace(text, replacement);
    }

    /// Makes an error of a warning.
    pub(crate) fn deny(&mut self) {
        self.is_denied = self.severity == Severity::Warning;
    }

    /// Says which rule is broken. One that the real tool may not have makes only a warning.
    pub(crate) fn breaking(mut self, rule: &str, is_certain: bool) -> Self {
        self.rule = Some(rule.into());
        if !is_certain {
            self.severity = Severity::Warning;
        }
        self
    }

    pub(crate) fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    pub(crate) fn cause(&self) -> Cause {
        self.cause
    }

    /// Whether it stops writing.
    pub fn severity(&self) -> Severity {
        if self.is_denied {
            Severity::Error
        } else {
            self.severity
        }
    }

    /// The short name of its kind, such as `missing-field`. Unlike the message, it never changes.
    pub fn name(&self) -> &'static str {
        self.cause.name()
    }

    /// The name of the stack, chart or template, if an [`App`](crate::App) reports this.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The resource or object at fault, such as `google_compute_disk.data`; empty if there is none.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The field at fault, such as `spec.containers[0].name`; empty if there is none.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, line and column of the call that added the subject, or of the text that was read.
    pub fn location(&self) -> Option<&str> {
        Some(&self.place.as_ref()?.1)
    }

    /// The file of its [`location`](Self::location). A text that was given as a string has none.
    pub fn file(&self) -> Option<&Path> {
        self.place.as_ref()?.0.file.as_deref()
    }

    /// The line of its [`location`](Self::location), counted from 1.
    pub fn line(&self) -> Option<u32> {
        Some(self.place.as_ref()?.0.line)
    }

    /// The column of its [`location`](Self::location), counted from 1.
    pub fn column(&self) -> Option<u32> {
        self.place.as_ref()?.0.column
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.severity == Severity::Warning {
            let denied = if self.is_denied { "denied " } else { "" };
            write!(f, "{denied}warning[{}]: ", self.name())?;
        }
        for context in [self.part().unwrap_or_default(), &self.subject, &self.path] {
            if !context.is_empty() {
                write!(f, "{context}: ")?;
            }
        }
        f.write_str(&self.message)?;
        if let Some(location) = self.location() {
            write!(f, "\n  --> {location}")?;
        }
        match &self.rule {
            // A value that is written by itself has no subject, and nothing to call `waive` on.
            Some(rule) if !self.subject.is_empty() => {
                let subject = &self.subject;
                write!(
                    f,
                    "\n   = if the value is right, call `.waive({rule:?}, {subject:?})`"
                )
            }
            _ => Ok(()),
        }
    }
}
