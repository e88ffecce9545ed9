//! An error or a warning, whoever found it.

use serde::{Deserialize, Serialize};

use super::record::{Problem, Subject};
use crate::error::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    #[default]
    Error,
    Warning,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    /// The name of one of the program's own problems, such as `missing-field`.
    pub name: Option<String>,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub part: Option<String>,
    pub address: Option<String>,
    pub field: Option<String>,
    /// Where the program added the subject.
    pub location: Option<Location>,
    /// The file and line that the tool named.
    pub written: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The text of that line.
    pub source: Option<String>,
    /// The byte of `source` that the column is at, once secrets are hidden.
    #[serde(skip)]
    pub offset: usize,
}

/// Why a step could not be taken. At least one of them is an error.
#[derive(Debug)]
pub(super) struct Failure(pub Vec<Diagnostic>);

pub(super) type Attempt<T = ()> = Result<T, Failure>;

impl Diagnostic {
    pub(super) fn error(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    pub(super) fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(super) fn note(mut self, note: &str) -> Self {
        let note = note.trim();
        self.notes
            .extend((!note.is_empty()).then(|| note.to_owned()));
        self
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// `place` is as the record has it: `src/main.rs:10:5`.
    pub(super) fn at(mut self, place: Option<&str>) -> Self {
        self.location = place.and_then(Location::parse);
        self
    }

    /// Keeps an address that the tool gave, which has the instance's key too.
    pub(super) fn about(mut self, subject: &Subject) -> Self {
        if self.address.is_none() && !subject.address.is_empty() {
            self.address = Some(subject.address.clone());
        }
        self.at(subject.at.as_deref())
    }
}

impl Location {
    fn parse(place: &str) -> Option<Self> {
        fn number_after(text: &str) -> Option<(&str, usize)> {
            let (before, number) = text.rsplit_once(':')?;
            Some((before, number.parse().ok()?))
        }
        let (before, last) = number_after(place)?;
        let (file, line, column) = match number_after(before) {
            Some((file, line)) => (file, line, last),
            None => (before, last, 1),
        };
        Some(Self {
            file: file.to_owned(),
            line,
            column,
            source: None,
            offset: 0,
        })
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let diagnostic = Self {
            severity: problem.severity,
            name: problem.name,
            part: given(problem.part),
            address: given(problem.subject),
            field: given(problem.path),
            ..Self::error(problem.message)
        };
        diagnostic.at(problem.at.as_deref())
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        match text.rsplit_once("\n  help: ") {
            Some((message, help)) => Self::error(message).help(help),
            None => Self::error(text),
        }
    }
}

impl<T: Into<Diagnostic>> From<T> for Failure {
    fn from(cause: T) -> Self {
        Self(vec![cause.into()])
    }
}
