//! Kubernetes' union of an integer and a string.

use std::fmt;

use crate::tree::{Kind, Term};
use crate::typed::{Mode, ReadError, Type};

/// An integer or a string, such as a port's number or name. `80` and `"80"` stay distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IntOrString {
    /// Written as a number.
    Int(i64),
    /// Written as a string.
    String(String),
}

impl fmt::Display for IntOrString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::String(text) => text.fmt(f),
        }
    }
}

impl Type for IntOrString {
    const KIND: Kind = Kind::Dynamic;
    no_accessors!();

    fn to_term(&self) -> Term {
        match self {
            Self::Int(value) => value.to_term(),
            Self::String(text) => text.to_term(),
        }
    }

    fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        match term.unmarked() {
            Term::Number(_) => i64::read(term, mode).map(Self::Int),
            Term::String(text) => Ok(Self::String(text.clone())),
            _ => Err(ReadError::expected("an integer or a string", term)),
        }
    }
}
