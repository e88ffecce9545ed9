//! The rules of a generated type, as its crate holds them.

use super::Choice;

/// A heading, and then a line of JSON for each rule. `check::rules` reads and applies them.
///
/// They travel in a [`Choice`] whose first group is empty. That always holds, so a crate with rules
/// also builds on a runtime that knows none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules(&'static [&'static str]);

impl Rules {
    pub const NONE: Self = Self(&[]);

    pub(crate) const fn among(choices: &[Choice]) -> Self {
        match choices {
            [
                ..,
                Choice {
                    groups: [[], lines @ [heading, ..]],
                    ..
                },
            ] if matches!(heading.as_bytes(), b"rules" | b"advice") => Self(lines),
            _ => Self::NONE,
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether no real tool confirms them, so that breaking one is only a warning.
    pub(crate) fn is_advice(self) -> bool {
        self.0.first() == Some(&"advice")
    }

    pub(crate) fn lines(self) -> &'static [&'static str] {
        self.0.get(1..).unwrap_or_default()
    }
}
