//! The one spelling that the server has for each quantity.

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The server's smallest unit is a billionth, so amounts here are counted in those.
const ONE: u128 = 1_000_000_000;
const THOUSANDTH: u128 = ONE / 1000;

/// The server keeps the family of the suffix that it was given, where it can.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suffixes {
    Decimal,
    Binary,
    Exponent,
}

/// What the server gives back for a quantity: `1` for `1000m`, and `1536Mi` for `1.5Gi`.
///
/// `None` if the text is no quantity, or is too large to be exact.
pub(crate) fn canonical_quantity(text: &str, rounds_to_thousandths: bool) -> Option<String> {
    let text = text.trim();
    let sign = if text.starts_with('-') { "-" } else { "" };
    let (mut billionths, suffixes) = parse(text.strip_prefix(['+', '-']).unwrap_or(text))?;
    if rounds_to_thousandths {
        billionths = billionths.checked_next_multiple_of(THOUSANDTH)?;
    }
    if billionths == 0 {
        return Some("0".to_owned());
    }
    if billionths / ONE > i64::MAX.unsigned_abs().into() {
        return None;
    }
    if suffixes == Suffixes::Binary && billionths % ONE == 0 && billionths / ONE >= 1024 {
        let (amount, steps) = divide_out(billionths / ONE, 1024);
        return Some(format!("{sign}{amount}{}", BINARY.get(steps)?));
    }
    let (amount, steps) = divide_out(billionths, 1000);
    Some(match (suffixes, DECIMAL.get(steps)?) {
        (Suffixes::Exponent, suffix) if !suffix.is_empty() => {
            format!("{sign}{amount}e{}", 3 * i32::try_from(steps).ok()? - 9)
        }
        (_, suffix) => format!("{sign}{amount}{suffix}"),
    })
}

/// The amount in billionths, rounded up.
fn parse(text: &str) -> Option<(u128, Suffixes)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.');
    let (number, suffix) = text.split_at(end.unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut amount: u128 = format!("{whole}{fraction}").parse().ok()?;
    let position = |all: &[&str]| i32::try_from(all.iter().position(|it| *it == suffix)?).ok();
    let (exponent, suffixes) = if let Some(steps) = position(&DECIMAL) {
        (3 * steps - 9, Suffixes::Decimal)
    } else if let Some(steps) = position(&BINARY) {
        amount = amount.checked_mul(1 << (10 * steps))?;
        (0, Suffixes::Binary)
    } else {
        let exponent = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
        (exponent, Suffixes::Exponent)
    };
    let shift = exponent.checked_add(9 - i32::try_from(fraction.len()).ok()?)?;
    let factor = 10_u128.checked_pow(shift.unsigned_abs())?;
    let billionths = match shift < 0 {
        true => amount.div_ceil(factor),
        false => amount.checked_mul(factor)?,
    };
    Some((billionths, suffixes))
}

/// Divides an amount that is not zero by `base` while that is exact, and counts the steps.
fn divide_out(mut amount: u128, base: u128) -> (u128, usize) {
    let mut steps = 0;
    while amount.is_multiple_of(base) {
        amount /= base;
        steps += 1;
    }
    (amount, steps)
}

#[cfg(test)]
mod tests {
    use super::canonical_quantity;

    #[test]
    fn quantities_get_the_servers_spelling() {
        for (given, stored) in [
            ("1000m", "1"),
            ("0.5", "500m"),
            ("+.5", "500m"),
            ("-1.50", "-1500m"),
            ("2000", "2k"),
            ("0Gi", "0"),
            ("1000Mi", "1000Mi"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("1.1Gi", "1181116006400m"),
            ("0.5Ki", "512"),
            ("1.5Ki", "1536"),
            ("1.5G", "1500M"),
            ("1e2", "100"),
            ("10E5", "1e6"),
            ("12e-2", "120e-3"),
            ("100u", "100u"),
            ("0.1n", "1n"),
        ] {
            let found = canonical_quantity(given, false);
            assert_eq!(found.as_deref(), Some(stored), "{given}");
        }
        assert_eq!(canonical_quantity("100u", true).as_deref(), Some("1m"));
        for text in ["", "ten", "1.2.3", "1GB", "9Ei", "1e99", "1e2147483647"] {
            assert_eq!(canonical_quantity(text, true), None, "{text}");
        }
    }
}
