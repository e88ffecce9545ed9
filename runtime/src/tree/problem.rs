//! The problems that writing or reading found.

use std::fmt;
use std::panic::Location;
use std::path::Path;

/// A result whose error is a list of [`Problem`]s.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that is wrong, all at once. It reads well when returned from `main`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    problems: Vec<Problem>,
}

impl Error {
    /// The problems, in the order in which they were found. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// `Ok` if there are no problems.
    pub(crate) fn check(problems: Vec<Problem>) -> Result<()> {
        if problems.is_empty() {
            Ok(())
        } else {
            Err(Self { problems })
        }
    }

    /// A failure to `action` ("read", "write", …) a file.
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Problem::new(format!("cannot {action} {}: {cause}", path.display())).into()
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    subject: String,
    path: String,
    message: String,
    location: Option<String>,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            subject: String::new(),
            path: String::new(),
            message: message.into(),
            location: None,
        }
    }

    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.subject = subject.into();
        self
    }

    pub(crate) fn in_field(mut self, path: impl fmt::Display) -> Self {
        self.path = path.to_string();
        self
    }

    /// Points at the user's Rust code.
    pub(crate) fn called_at(self, caller: &Location<'_>) -> Self {
        self.located(caller)
    }

    pub(crate) fn located(mut self, location: impl fmt::Display) -> Self {
        self.location = Some(location.to_string());
        self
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
        self.location.as_deref()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for context in [&self.subject, &self.path] {
            if !context.is_empty() {
                write!(f, "{context}: ")?;
            }
        }
        f.write_str(&self.message)?;
        match &self.location {
            Some(location) => write!(f, "\n  --> {location}"),
            None => Ok(()),
        }
    }
}
