//! The formats that providers' validators check, which are mostly those of Go's standard library.
//!
//! Go's parsers have grown stricter over the years, so each test takes whatever any of them did.

use super::Format;
use super::openapi::{is_base64, is_cidr, is_date, is_ip};

pub(super) fn format(name: &str) -> Option<Format> {
    Some(match name {
        "base64" => (is_base64, "base64"),
        "go_duration" => (is_duration, "a duration, such as `90s` or `1h30m`"),
        "ip" => (|text| is_ip(without_zone(text)), "an IP address"),
        "ip_cidr" => (is_cidr, "an address range, such as `10.0.0.0/8`"),
        "ip_or_cidr" => (
            |text| is_ip(without_zone(text)) || is_cidr(text),
            "an IP address, or a range such as `10.0.0.0/8`",
        ),
        "json" => (is_json, "JSON"),
        "quantity" => (is_quantity, "a quantity, such as `250m` or `10Gi`"),
        "rfc3339" => (is_time, "a time, such as `2025-01-31T09:30:00Z`"),
        "url" => (|text| text.contains("://"), "a URL with its scheme"),
        "uuid" => (is_uuid, "a UUID"),
        _ => return None,
    })
}

fn without_zone(address: &str) -> &str {
    address.split('%').next().unwrap_or(address)
}

/// Nothing is decoded, so depth, huge numbers and lone surrogates pass as they do in Go.
fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn is_in_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut units = text.split(is_in_number).filter(|unit| !unit.is_empty());
    text == "0"
        || text.starts_with(is_in_number)
            && !text.ends_with(is_in_number)
            && units.all(|unit| ["ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit))
}

/// Kubernetes reads missing digits as zero.
fn is_quantity(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(is_in_number);
    let exponent = suffix.strip_prefix(['e', 'E']);
    let is_unit = match suffix.strip_suffix('i') {
        Some(binary) => ["K", "M", "G", "T", "P", "E"].contains(&binary),
        None => ["", "n", "u", "m", "k", "M", "G", "T", "P", "E"].contains(&suffix),
    };
    !text.is_empty()
        && text.matches('.').count() < 2
        && (is_unit || exponent.is_some_and(|it| it.parse::<i64>().is_ok()))
}

/// Go takes an hour of one digit, and a comma before the fraction of a second.
fn is_time(text: &str) -> bool {
    let parts = text.split_once(['T', 't']).and_then(|(date, rest)| {
        let (clock, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
        Some((date, clock.split(['.', ',']).next()?, zone))
    });
    parts.is_some_and(|(date, clock, zone)| {
        let numbers: Vec<Option<u8>> = clock.split(':').map(|it| it.parse().ok()).collect();
        let is_offset = zone.len() == 6 && zone.get(3..4) == Some(":");
        is_date(date)
            && matches!(numbers[..], [Some(0..24), Some(0..60), Some(0..=60)])
            && (is_offset || zone.eq_ignore_ascii_case("Z"))
    })
}

/// Some parsers take one without its hyphens, in braces, or as a URN.
fn is_uuid(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_hexdigit).count();
    digits >= 32 && [32, 36, 38, 45].contains(&text.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn formats_take_what_go_takes() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        let cases: [(&str, &[&str], &[&str]); 10] = [
            ("base64", &["", "YQ==", "YW\nJj"], &["YQ", "YW-_"]),
            (
                "go_duration",
                &["0", "-1.5h", "1h30m", ".5s", "1.s", "3µs"],
                &["", "30", "1d", "s", "1 s", "1h30"],
            ),
            (
                "ip",
                &["10.0.0.1", "010.0.0.1", "::1", "fe80::1%eth0"],
                &["10.0.0", "10.0.0.0/8"],
            ),
            (
                "ip_cidr",
                &["10.0.0.1/8", "::/0", "10.0.0.0/08"],
                &["10.0.0.1", "10.0.0.0/33"],
            ),
            (
                "ip_or_cidr",
                &["10.0.0.1", "10.0.0.0/8"],
                &["10.0.0.256", "10.0.0/8"],
            ),
            (
                "json",
                &["1e999", r#""\ud800""#, " null ", &deep],
                &["", "{a: 1}", "{} x"],
            ),
            (
                "quantity",
                &["1", "Gi", "+.5m", "1e3", "5E", "-"],
                &["", "2GB", "1K", "1.2.3"],
            ),
            (
                "rfc3339",
                &["2024-02-29T9:30:00,5Z", "2025-01-31T09:30:00.1-07:00"],
                &[
                    "2025-01-31",
                    "2025-02-30T09:30:00Z",
                    "2025-01-31T09:30Z",
                    "2025-01-31T09:30:00",
                ],
            ),
            ("url", &["https://example.com"], &["example.com"]),
            (
                "uuid",
                &[
                    "123e4567-e89b-12d3-a456-426614174000",
                    "123E4567E89B12D3A456426614174000",
                ],
                &["123e4567-e89b-12d3-a456-42661417400", "name"],
            ),
        ];
        for (name, valid, invalid) in cases {
            let (is_valid, _) = super::format(name).unwrap();
            valid
                .iter()
                .for_each(|it| assert!(is_valid(it), "{name} {it}"));
            invalid
                .iter()
                .for_each(|it| assert!(!is_valid(it), "{name} {it}"));
        }
    }
}
