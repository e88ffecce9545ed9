//! How strictly a term is read into a type, and why that can fail.

use std::fmt;

use super::{FieldPath, Step, Term};

/// How much reading forgives. A wrong type is an error in every mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For what servers send: unknown fields are kept.
    Lenient,
    /// For what people write: an unknown field is an error.
    Strict,
    /// For choosing a union's variant: so are a missing field and an unlisted enum value.
    Exact,
}

#[derive(Clone, Debug)]
pub struct ReadError {
    pub(crate) path: FieldPath<'static>,
    pub(crate) message: String,
    pub(crate) is_unknown_field: bool,
}

impl ReadError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            path: FieldPath::default(),
            message: message.into(),
            is_unknown_field: false,
        }
    }

    pub(crate) fn expected(what: &str, found: &Term) -> Self {
        Self::new(format!("expected {what}, found {}", found.describe()))
    }

    pub(crate) fn in_key(mut self, key: &str) -> Self {
        self.path.0.insert(0, Step::Key(key.to_owned().into()));
        self
    }

    pub(crate) fn in_item(mut self, index: usize) -> Self {
        self.path.0.insert(0, Step::Index(index));
        self
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.0.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}
