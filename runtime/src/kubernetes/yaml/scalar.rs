//! What a scalar means to kubectl, whose go-yaml v2 follows most of YAML 1.1.

use crate::tree::{Number, Term, decode_base64};

/// The value of a scalar that has neither quotes nor a tag.
pub(super) fn plain(text: &str) -> Result<Term, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Term::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Term::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Term::Bool(false)
        }
        _ if is_not_finite(text) => {
            return Err(format!(
                "`{text}` is a number that Kubernetes cannot hold; put it in quotes"
            ));
        }
        _ => number(text).map_or_else(|| Term::String(text.to_owned()), Term::Number),
    })
}

/// The value of a scalar with one of YAML's own tags, given without its `!!`.
pub(super) fn tagged(tag: &str, text: &str) -> Result<Term, String> {
    let mismatch = || format!("this is not a valid `!!{tag}`");
    match tag {
        "binary" => String::from_utf8(decode_base64(text).ok_or_else(mismatch)?)
            .map(Term::String)
            .map_err(|_| "this `!!binary` is not text; remove the tag to keep it as base64".into()),
        "null" | "bool" | "int" | "float" => match (tag, plain(text)?) {
            ("null", term @ Term::Null)
            | ("bool", term @ Term::Bool(_))
            | ("float", term @ Term::Number(_)) => Ok(term),
            ("int", term) if integer(&text.replace('_', "")).is_some() => Ok(term),
            _ => Err(mismatch()),
        },
        _ => Ok(Term::String(text.to_owned())),
    }
}

fn is_not_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    matches!(text, ".nan" | ".NaN" | ".NAN") || matches!(unsigned, ".inf" | ".Inf" | ".INF")
}

fn number(text: &str) -> Option<Number> {
    match text.as_bytes() {
        // Here go-yaml leaves the underscores to Go, which wants each between two digits.
        [b'.', ..] if !underscores_separate_digits(text) => None,
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
        _ => None,
    }
}

fn underscores_separate_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) {
        // go-yaml also takes a sign after the prefix of a binary number.
        let signed = text.strip_prefix("0b")?;
        return i64::from_str_radix(signed, 2).ok().map(Number::from);
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    match text.as_bytes() {
        [b'-', ..] => i64::try_from(-magnitude).ok().map(Number::from),
        [b'+', ..] => i64::try_from(magnitude).ok().map(Number::from),
        _ => Some(magnitude.into()),
    }
}

/// Rust parses the same floats as go-yaml, and also words such as `-inf`, which are refused here.
fn float(text: &str) -> Option<Number> {
    let value: f64 = text.parse().ok()?;
    value.is_finite().then(|| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_scalars_mean_what_they_do_to_kubectl() {
        for (text, json) in [
            ("0644", "420"),
            ("0o17", "15"),
            ("-0x1F", "-31"),
            ("0b101", "5"),
            ("1_000", "1000"),
            ("0891", "891"),
            ("1e3", "1000"),
            ("1.", "1"),
            (".5", "0.5"),
            ("18446744073709551615", "18446744073709551615"),
            ("Off", "false"),
            ("y", "true"),
            ("~", "null"),
        ] {
            let term = plain(text).unwrap();
            assert_eq!(serde_json::to_string(&term).unwrap(), json, "{text}");
        }
        for text in [
            "12:30",
            "oFF",
            "2024-01-31",
            "1e999",
            "-inf",
            "0x",
            "1.2.3",
            "=",
            "._5",
            "_1",
            "-",
            ".",
        ] {
            assert_eq!(plain(text).unwrap().as_str(), Some(text));
        }
        assert!(plain("-.inf").is_err());
    }
}
