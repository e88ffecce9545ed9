//! Timestamps.

use std::fmt;

use crate::tree::{Cause, Kind, Term};
use crate::typed::{Mode, ReadError, Type};

/// An RFC 3339 timestamp, such as `2025-01-31T09:30:00Z`.
///
/// Setters take strings directly. It is written as it was given, and writing reports one that is
/// not laid out like that.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Time(String);

impl Time {
    /// The timestamp as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn is_well_formed(&self) -> bool {
        let layout: String = self
            .0
            .chars()
            .map(|c| {
                if c.is_ascii_digit() {
                    '0'
                } else {
                    c.to_ascii_uppercase()
                }
            })
            .collect();
        // The API server also takes an hour of one digit, and a decimal comma.
        layout
            .replace("T0:", "T00:")
            .replace(',', ".")
            .strip_prefix("0000-00-00T00:00:00")
            .is_some_and(|rest| {
                let zone = rest
                    .strip_prefix(".0")
                    .map_or(rest, |fraction| fraction.trim_start_matches('0'));
                matches!(zone, "Z" | "+00:00" | "-00:00")
            })
    }
}

impl From<String> for Time {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Time {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Type for Time {
    const KIND: Kind = Kind::String;
    no_accessors!();

    fn to_term(&self) -> Term {
        if self.is_well_formed() {
            return self.0.to_term();
        }
        let message = format!("`{self}` is not an RFC 3339 time, such as `2025-01-31T09:30:00Z`");
        Term::mistake(Cause::InvalidValue, message, Some(self.0.to_term()))
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        term.as_str()
            .map(Self::from)
            .ok_or_else(|| ReadError::expected("a time", term))
    }
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn a_time_needs_a_date_a_clock_and_a_zone() {
        for text in ["2025-01-31T09:30:00Z", "2025-01-31T09:30:00.000123+02:00"] {
            assert!(Time::from(text).is_well_formed(), "{text}");
        }
        for text in [
            "2025-01-31",
            "2025-01-31T09:30:00",
            "2025-01-31T09:30:00.Z",
            "now",
        ] {
            assert!(!Time::from(text).is_well_formed(), "{text}");
        }
    }
}
