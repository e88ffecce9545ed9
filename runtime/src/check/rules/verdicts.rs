//! What a pattern has answered before. Running it takes longer than all the other checks together.
//!
//! A pattern cannot tell `web-2` from `web-3` unless it names one of those digits, so a verdict is
//! kept for all the texts of one shape.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// Longer texts seldom come twice.
const LONGEST: usize = 64;

const MOST_KEPT: usize = 4096;

pub(super) struct Verdicts {
    /// For each byte, the first of those that the pattern treats alike.
    stand_ins: [u8; 256],
    by_shape: Mutex<HashMap<Box<[u8]>, bool>>,
}

impl Verdicts {
    pub fn of_pattern(source: &str) -> Self {
        // A class of letters or digits starts or ends at one that the pattern names, in either case,
        // or where `\d`, `\w` or `[:xdigit:]` does. An escape can name any.
        let has_codes = ["\\x", "\\u", "\\U"].iter().any(|it| source.contains(it));
        let source = source.to_ascii_lowercase();
        let is_named = |byte: u8| {
            let lower = byte.to_ascii_lowercase();
            has_codes || !byte.is_ascii_alphanumeric() || source.as_bytes().contains(&lower)
        };
        let mut stand_ins = [0; 256];
        for byte in 1..=u8::MAX {
            let starts_class = is_named(byte) || is_named(byte - 1) || matches!(byte, b'g' | b'G');
            stand_ins[usize::from(byte)] = match starts_class {
                true => byte,
                false => stand_ins[usize::from(byte - 1)],
            };
        }
        Self {
            stand_ins,
            by_shape: Mutex::default(),
        }
    }

    /// `is_match` runs the pattern on `text`.
    pub fn recall_or(&self, text: &str, is_match: impl FnOnce() -> bool) -> bool {
        let mut shape = [0; LONGEST];
        let Some(shape) = shape.get_mut(..text.len()) else {
            return is_match();
        };
        for (place, byte) in shape.iter_mut().zip(text.bytes()) {
            *place = self.stand_ins[usize::from(byte)];
        }
        let mut known = self.by_shape.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(&*shape).copied().unwrap_or_else(|| {
            let verdict = is_match();
            if known.len() < MOST_KEPT {
                known.insert((&*shape).into(), verdict);
            }
            verdict
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Verdicts;

    #[test]
    fn a_recalled_verdict_is_the_engines() {
        for source in [
            r"^[a-z][-a-z0-9]{0,61}$",
            r"^[c-m3-7]+$",
            r"^[+-5][Q-_]",
            r"(?i)^[D-H]k",
            r"^[[:xdigit:]][[:upper:]]$",
            r"^\d\W|\w\b.",
            r"^[\x43-\x4d]\u0072",
            r"^[^é]é?$",
        ] {
            let regex = regex_lite::Regex::new(source).unwrap();
            let verdicts = Verdicts::of_pattern(source);
            let characters = || ('+'..='{').chain(['é', 'è']);
            for text in characters().flat_map(|a| characters().map(move |b| format!("{a}{b}"))) {
                let expected = regex.is_match(&text);
                let recalled = verdicts.recall_or(&text, || expected);
                assert_eq!(recalled, expected, "{source} on {text}");
            }
        }
    }
}
