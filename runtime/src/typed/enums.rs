//! What every generated enum of strings does.

use super::{Generated, Mode, ReadError};
use crate::tree::Term;

/// A generated enum of strings.
pub trait Enum: Generated {
    /// The values that the schema lists.
    const VALUES: &'static [&'static str];

    fn from_wire(text: &str) -> Self;
}

/// An enum whose schema allows other strings too, so that its setters take them.
pub trait OpenEnum: Enum {}

pub fn enum_term(text: &str) -> Term {
    Term::String(text.to_owned())
}

pub fn read_enum<E: Enum>(term: &Term, mode: Mode) -> Result<E, ReadError> {
    listed_text(term, mode, E::VALUES).map(E::from_wire)
}

fn listed_text<'a>(term: &'a Term, mode: Mode, values: &[&str]) -> Result<&'a str, ReadError> {
    match term.as_str() {
        Some(text) if mode != Mode::Exact || values.contains(&text) => Ok(text),
        _ => Err(ReadError::expected(
            &format!("one of `{}`", values.join("`, `")),
            term,
        )),
    }
}
