//! Values of any type.

use std::fmt;

use crate::tree::{Kind, Term};
use crate::typed::{Mode, ReadError, Type};

/// A value of any type, for where the schema allows anything.
///
/// Its setters take literals, expressions, generated structs, [`list!`](crate::list),
/// [`map!`](crate::map) and `serde_json::Value`. Use serde to look inside one.
#[derive(Clone, PartialEq)]
pub struct Dynamic(pub(crate) Term);

impl From<serde_json::Value> for Dynamic {
    fn from(value: serde_json::Value) -> Self {
        Self(value.into())
    }
}

impl fmt::Debug for Dynamic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Type for Dynamic {
    const KIND: Kind = Kind::Dynamic;
    no_accessors!();

    fn to_term(&self) -> Term {
        self.0.clone()
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        Ok(Self(term.clone()))
    }
}
