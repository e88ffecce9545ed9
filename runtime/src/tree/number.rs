//! Decimals of any size and precision.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Cause, Error, Problem, Term};

/// A decimal number of any size and precision, as Terraform has them.
///
/// Setters take Rust's integers and floats directly. Parse a string for what those cannot hold:
///
/// ```
/// let exact: ironform::Number = "0.10000000000000000001".parse()?;
/// assert_eq!(exact.to_string(), "0.10000000000000000001");
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Repr);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Integer(i64),
    /// In JSON's grammar, with no zeros that say nothing.
    Decimal(Box<str>),
    /// From a float that is infinite or not a number. Writing reports it.
    NotFinite,
}

impl Number {
    /// The value, if it is an integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Integer(value) => Some(value),
            _ => None,
        }
    }

    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The number as a term, or a mistake if it came from a float that is not finite.
    pub(crate) fn term(&self) -> Term {
        match self.0 {
            Repr::NotFinite => Term::mistake(
                Cause::InvalidValue,
                "a number must be finite",
                Some(Term::Null),
            ),
            _ => Term::Number(self.clone()),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
            None => (text, 0),
        };
        let sign = if mantissa.starts_with('-') { "-" } else { "" };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = format!("{whole}{fraction}");
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_start_matches('0');
        let digits = significant.trim_end_matches('0');
        if digits.is_empty() {
            return Some(Self(Repr::Integer(0)));
        }
        // How many of the digits stand before the decimal point.
        let point = significant.len() as i64 - fraction.len() as i64 + i64::from(exponent);
        let spelled = format!("{sign}{}", place_point(digits, point));
        Some(Self(spelled.parse().map_or_else(
            |_| Repr::Decimal(spelled.into()),
            Repr::Integer,
        )))
    }
}

/// Spells a number in full unless that takes more zeros than anyone would count.
fn place_point(digits: &str, point: i64) -> String {
    const MOST_ZEROS: i64 = 40;
    let length = digits.len() as i64;
    let zeros = |count: i64| "0".repeat(count as usize);
    if (length..=length + MOST_ZEROS).contains(&point) {
        format!("{digits}{}", zeros(point - length))
    } else if (1..length).contains(&point) {
        let (whole, fraction) = digits.split_at(point as usize);
        format!("{whole}.{fraction}")
    } else if (-MOST_ZEROS..=0).contains(&point) {
        format!("0.{}{digits}", zeros(-point))
    } else {
        format!("{digits}e{}", point - length)
    }
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| {
            Problem::new(
                Cause::InvalidInput,
                format!("`{text}` is not a decimal number"),
            )
            .into()
        })
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(value: $integer) -> Self {
                Self(i64::try_from(value).map_or_else(|_| Repr::Decimal(value.to_string().into()), Repr::Integer))
            }
        }
    )*};
}
from_integers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

macro_rules! from_floats {
    ($($float:ty),*) => {$(
        /// Takes the shortest decimal that reads back as the same float, so `0.1` stays `0.1`.
        impl From<$float> for Number {
            fn from(value: $float) -> Self {
                Self::parse(&value.to_string()).unwrap_or(Self(Repr::NotFinite))
            }
        }
    )*};
}
from_floats!(f32, f64);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Integer(value) => value.fmt(f),
            Repr::Decimal(text) => f.write_str(text),
            Repr::NotFinite => f.write_str("NaN"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Serde has no decimals, so what is not a 64-bit integer goes as the nearest float.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(value) = self.as_i64() {
            return serializer.serialize_i64(value);
        }
        match self.to_string().parse() {
            Ok(value) => serializer.serialize_u64(value),
            Err(_) => serializer.serialize_f64(self.to_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_numbers_have_one_spelling() {
        for (text, spelled) in [
            ("+007", "7"),
            ("-0.0", "0"),
            ("1.50", "1.5"),
            (".5", "0.5"),
            ("12e2", "1200"),
            ("-12.5e-4", "-0.00125"),
            ("1e400", "1e400"),
            ("9007199254740993", "9007199254740993"),
            (
                "123456789012345678901234567890.1",
                "123456789012345678901234567890.1",
            ),
        ] {
            let number: Number = text.parse().unwrap();
            assert_eq!(number.to_string(), spelled);
            assert_eq!(number, spelled.parse().unwrap());
        }
        assert_eq!(Number::from(3.0), Number::from(3));
        assert_eq!(Number::from(0.1_f32).to_string(), "0.1");
    }

    #[test]
    fn other_text_is_refused() {
        for text in [
            "", ".", "-", "1e", "0x10", "1_000", "NaN", "1.2.3", " 1", "--1", "١",
        ] {
            assert!(text.parse::<Number>().is_err(), "{text}");
        }
    }
}
