//! Kubernetes' amounts of CPU, memory and storage.

use std::fmt;

use crate::tree::{Cause, Kind, Number, Term};
use crate::typed::{Mode, ReadError, Type};

/// A Kubernetes quantity, such as `"250m"`, `"10Gi"` or `2`.
///
/// Setters take strings and numbers directly. It is written as it was given, and writing reports
/// one that is malformed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quantity(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Text(String),
    Number(Number),
}

/// As lenient as the API server, which trims spaces and reads missing digits as zero.
fn is_well_formed(text: &str) -> bool {
    let text = text.trim();
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text
        .strip_prefix(['+', '-'])
        .unwrap_or(text)
        .trim_start_matches(is_digit);
    let suffix = rest
        .strip_prefix('.')
        .map_or(rest, |fraction| fraction.trim_start_matches(is_digit));
    let is_exponent = suffix
        .strip_prefix(['e', 'E'])
        .is_some_and(|exponent| exponent.parse::<i64>().is_ok());
    const UNITS: [&str; 16] = [
        "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei",
    ];
    !text.is_empty() && (is_exponent || UNITS.contains(&suffix))
}

impl From<String> for Quantity {
    fn from(text: String) -> Self {
        Self(Repr::Text(text))
    }
}

impl From<&str> for Quantity {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Number> for Quantity {
    fn from(number: Number) -> Self {
        Self(Repr::Number(number))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Text(text) => text.fmt(f),
            Repr::Number(number) => number.fmt(f),
        }
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quantity({self})")
    }
}

impl Type for Quantity {
    const KIND: Kind = Kind::String;
    no_accessors!();

    fn to_term(&self) -> Term {
        match &self.0 {
            Repr::Number(number) => number.to_term(),
            Repr::Text(text) if is_well_formed(text) => text.to_term(),
            Repr::Text(text) => Term::mistake(
                Cause::InvalidValue,
                format!(
                    "`{text}` is not a quantity; write a number and a suffix such as `m`, `M` or `Gi`"
                ),
                Some(text.to_term()),
            ),
        }
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        match term.unmarked() {
            Term::String(text) => Ok(text.as_str().into()),
            Term::Number(number) => Ok(number.clone().into()),
            _ => Err(ReadError::expected("a quantity", term)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_well_formed;

    #[test]
    fn quantities_follow_the_servers_grammar() {
        for text in [
            "1", "250m", "1.5Gi", "+.5", "-3k", "1e3", "12E-2", "5E", " 1Mi ",
        ] {
            assert!(is_well_formed(text), "{text}");
        }
        for text in ["", "10GB", "1gi", "1K", "1 Gi", "1.2.3", "1e", "ten"] {
            assert!(!is_well_formed(text), "{text}");
        }
    }
}
