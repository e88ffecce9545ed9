//! Where a problem was made: in the user's Rust, or in a text that was read.

use std::fmt;
use std::panic::Location;
use std::path::{Path, PathBuf};

/// A call in the user's program, as `#[track_caller]` gives it.
pub(crate) type Caller = &'static Location<'static>;

/// Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// `None` for a text that was given as a string.
    pub file: Option<PathBuf>,
    pub line: u32,
    pub column: Option<u32>,
}

impl Place {
    pub fn is_in_rust(&self) -> bool {
        (self.file.as_ref()).is_some_and(|file| file.extension().is_some_and(|it| it == "rs"))
    }

    pub fn in_text(file: Option<&Path>, line: usize, column: Option<usize>) -> Self {
        let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
        Self {
            file: file.map(Path::to_owned),
            line: narrow(line),
            column: column.map(narrow),
        }
    }
}

impl From<&Location<'_>> for Place {
    fn from(call: &Location<'_>) -> Self {
        Self {
            file: Some(call.file().into()),
            line: call.line(),
            column: Some(call.column()),
        }
    }
}

/// `src/main.rs:7:5`, or `line 7, column 5` where there is no file.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let before_column = match &self.file {
            Some(file) => write!(f, "{}:{}", file.display(), self.line).map(|()| ":")?,
            None => write!(f, "line {}", self.line).map(|()| ", column ")?,
        };
        match self.column {
            Some(column) => write!(f, "{before_column}{column}"),
            None => Ok(()),
        }
    }
}
