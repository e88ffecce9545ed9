//! Amounts of memory and storage.

use std::fmt;
use std::str::FromStr;

use ironform::{IntoLiteral, Quantity};

/// An exact number of bytes. It fits every field that takes a [`Quantity`].
///
/// It is written as a whole number of the largest unit that divides it, and never rounded.
///
/// ```
/// use ironform_constructs::Size;
///
/// assert_eq!(Size::mib(1024).to_string(), "1Gi");
/// assert_eq!("1.5Gi".parse(), Ok(Size::mib(1536)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(u128);

const UNITS: [(&str, u128); 13] = [
    ("Ei", 1 << 60),
    ("Pi", 1 << 50),
    ("Ti", 1 << 40),
    ("Gi", 1 << 30),
    ("Mi", 1 << 20),
    ("Ki", 1 << 10),
    ("E", 10_u128.pow(18)),
    ("P", 10_u128.pow(15)),
    ("T", 10_u128.pow(12)),
    ("G", 10_u128.pow(9)),
    ("M", 10_u128.pow(6)),
    ("k", 1000),
    ("", 1),
];

impl Size {
    /// So many bytes.
    pub const fn bytes(count: u64) -> Self {
        Self(count as u128)
    }

    /// So many times 1024 bytes.
    pub const fn kib(count: u64) -> Self {
        Self((count as u128) << 10)
    }

    /// So many times 1024 KiB.
    pub const fn mib(count: u64) -> Self {
        Self((count as u128) << 20)
    }

    /// So many times 1024 MiB.
    pub const fn gib(count: u64) -> Self {
        Self((count as u128) << 30)
    }

    /// So many times 1024 GiB.
    pub const fn tib(count: u64) -> Self {
        Self((count as u128) << 40)
    }

    /// The number of bytes.
    pub const fn as_bytes(self) -> u128 {
        self.0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |(suffix, unit): (&'static str, u128)| {
            (self.0 >= unit && self.0.is_multiple_of(unit)).then_some((self.0 / unit, suffix))
        };
        let (count, suffix) = UNITS
            .into_iter()
            .filter_map(whole)
            .min()
            .unwrap_or_default();
        f.pad(&format!("{count}{suffix}"))
    }
}

/// Reads a decimal number and one of Kubernetes's suffixes, such as `1.5Gi` or `500M`.
impl FromStr for Size {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, ParseSizeError> {
        let fault = |cause| ParseSizeError {
            text: text.to_owned(),
            cause,
        };
        let malformed = || fault("write a number with no sign and a unit, as in `1.5Gi` or `500M`");
        let text = text.trim();
        let suffix = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = &text[..text.len() - suffix.len()];
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (_, unit) = (UNITS.iter().find(|(name, _)| *name == suffix)).ok_or_else(malformed)?;
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return Err(malformed());
        }

        let fraction = fraction.trim_end_matches('0');
        let scaled = format!("0{whole}{fraction}").parse::<u128>().ok();
        let scale = u32::try_from(fraction.len()).ok();
        let (scaled, scale) = (scaled.and_then(|scaled| scaled.checked_mul(*unit)))
            .zip(scale.and_then(|digits| 10_u128.checked_pow(digits)))
            .ok_or_else(|| fault("it has too many digits"))?;
        if !scaled.is_multiple_of(scale) {
            return Err(fault(
                "it is not a whole number of bytes; use a smaller unit",
            ));
        }
        Ok(Self(scaled / scale))
    }
}

impl IntoLiteral for Size {
    type Literal = Quantity;

    fn into_literal(self) -> Quantity {
        self.to_string().into()
    }
}

/// Why a text is not a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseSizeError {
    text: String,
    cause: &'static str,
}

impl fmt::Display for ParseSizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not a size: {}", self.text, self.cause)
    }
}

impl std::error::Error for ParseSizeError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_written_whole_in_the_largest_unit() {
        for (given, written) in [
            ("0Gi", "0"),
            ("1023", "1023"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            (".5Gi", "512Mi"),
            ("2048.000Gi", "2Ti"),
            ("0.00000095367431640625Gi", "1Ki"),
            ("1000Mi", "1000Mi"),
            ("1000Ki", "1000Ki"),
            ("0.5G", "500M"),
            (" 1000G\n", "1T"),
        ] {
            assert_eq!(given.parse::<Size>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        for count in (0..64).flat_map(|shift| [1 << shift, u64::MAX >> shift, 1000 << shift]) {
            for size in [Size::bytes, Size::kib, Size::gib, Size::tib].map(|unit| unit(count)) {
                assert_eq!(size.to_string().parse(), Ok(size));
            }
        }
    }

    #[test]
    fn other_text_is_refused_with_its_cause() {
        let cause = |text: &str| text.parse::<Size>().unwrap_err().to_string();
        for malformed in ["", ".", "Gi", "-1Gi", "1GB", "1gi", "1.2.3", "100m", "１Gi"] {
            assert!(cause(malformed).contains("as in `1.5Gi`"), "{malformed}");
        }
        assert!(cause("0.1Gi").contains("not a whole number of bytes"));
        assert!(cause(&"9".repeat(50)).contains("too many digits"));
    }
}
