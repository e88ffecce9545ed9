//! The formats that the Kubernetes API server enforces in a custom resource.
//!
//! Its versions differ in details, so each test here takes whatever any of them might.

use std::net::Ipv6Addr;

use super::Format;

pub(super) fn format(name: &str) -> Option<Format> {
    Some(match name.strip_prefix("openapi-")? {
        "bsonobjectid" => (|text| is_hex(text, 24), "24 hexadecimal digits"),
        "byte" => (is_base64, "base64"),
        "cidr" => (is_cidr, "an address range, such as `10.0.0.0/8`"),
        "creditcard" => (|text| digits(text) >= 13, "a card number"),
        "date" => (is_date, "a date, such as `2025-01-31`"),
        "datetime" => (is_time, "a time, such as `2025-01-31T09:30:00Z`"),
        "duration" => (is_duration, "a duration, such as `90s`"),
        "email" => (|text| text.contains('@'), "an email address"),
        "hexcolor" => (is_hex_color, "a color, such as `#ff8800`"),
        "hostname" => (is_hostname, "a host name"),
        "ipv4" => (|text| is_ip(text) && text.contains('.'), "an IPv4 address"),
        "ipv6" => (|text| is_ip(text) && text.contains(':'), "an IPv6 address"),
        "isbn" => (|text| matches!(digits(text), 9 | 10 | 13), "an ISBN"),
        "isbn10" => (|text| matches!(digits(text), 9 | 10), "an ISBN-10"),
        "isbn13" => (|text| digits(text) == 13, "an ISBN-13"),
        "mac" => (is_mac, "a MAC address"),
        "rgbcolor" => (is_rgb_color, "a color, such as `rgb(255, 136, 0)`"),
        "ssn" => (|text| digits(text) == 9, "a social security number"),
        "uri" => (is_uri, "an absolute URI, or an absolute path"),
        "uuid" => (|text| is_uuid(text, None), "a UUID"),
        "uuid3" => (|text| is_uuid(text, Some('3')), "a UUID of version 3"),
        "uuid4" => (|text| is_uuid(text, Some('4')), "a UUID of version 4"),
        "uuid5" => (|text| is_uuid(text, Some('5')), "a UUID of version 5"),
        _ => return None,
    })
}

fn digits(text: &str) -> usize {
    text.bytes().filter(u8::is_ascii_digit).count()
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Digits alone, with any number of zeros in front.
fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| digits(text) == text.len())
}

pub(super) fn is_base64(text: &str) -> bool {
    let text = text.replace(['\r', '\n'], "");
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    text.len().is_multiple_of(4) && text.trim_end_matches('=').bytes().all(is_digit)
}

/// Kubernetes still takes the zeros in `010.0.0.1`, which Go no longer does.
pub(super) fn is_ip(text: &str) -> bool {
    let is_v4 = |text: &str| {
        let is_byte = |part| number(part).is_some_and(|it| it < 256);
        text.split('.').count() == 4 && text.split('.').all(is_byte)
    };
    let group = |group: &str| match group.trim_start_matches('0') {
        _ if is_v4(group) => "0.0.0.0".to_owned(),
        "" if !group.is_empty() => "0".to_owned(),
        short => short.to_owned(),
    };
    let plain = text.split(':').map(group).collect::<Vec<_>>().join(":");
    is_v4(text) || plain.parse::<Ipv6Addr>().is_ok()
}

pub(super) fn is_cidr(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, bits)| {
        let most = if address.contains(':') { 128 } else { 32 };
        is_ip(address) && number(bits).is_some_and(|bits| bits <= most)
    })
}

pub(super) fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split('-').collect();
    let lengths: Vec<usize> = parts.iter().map(|part| part.len()).collect();
    let numbers: Vec<u32> = parts.into_iter().filter_map(number).collect();
    let (&[year, month @ 1..=12, day], [4, 2, 2]) = (&numbers[..], &lengths[..]) else {
        return false;
    };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=days).contains(&day)
}

fn is_time(text: &str) -> bool {
    let mut halves = text.split(['T', 't']);
    let (Some(date), Some(clock)) = (halves.next(), halves.next()) else {
        return false;
    };
    let has_zone = clock.ends_with(['Z', 'z']) || clock.contains(['+', '-']);
    let within = |range, most| (clock.get(range).and_then(number)).is_some_and(|it| it <= most);
    is_date(date) && has_zone && within(0..2, 23) && within(3..5, 59) && within(6..8, 59)
}

/// The server takes Go's durations, and any text that has a number before a unit, as in `3 days`.
fn is_duration(text: &str) -> bool {
    let has_unit = |after: &str| {
        let unit = after.trim_start_matches('.').trim_start().to_lowercase();
        unit.starts_with(['n', 'u', 'µ', 'μ', 'm', 's', 'h', 'd', 'w'])
    };
    let mut after_digits = text.split(|c: char| c.is_ascii_digit()).skip(1);
    matches!(text, "0" | "+0" | "-0") || after_digits.any(has_unit)
}

fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

fn is_rgb_color(text: &str) -> bool {
    let inside = text
        .strip_prefix("rgb(")
        .and_then(|it| it.strip_suffix(')'));
    let is_byte = |part: &str| number(part.trim()).is_some_and(|it| it < 256);
    inside.is_some_and(|it| it.split(',').count() == 3 && it.split(',').all(is_byte))
}

/// Whatever Unicode calls a symbol counts as a letter to the server, as `+` and `$` do.
fn is_hostname(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_ascii() || c.is_alphanumeric() || "-$+<=>^`|~".contains(c);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len()) && !label.starts_with('-') && label.chars().all(is_allowed)
    };
    text.len() <= 255 && text.split('.').all(is_label)
}

fn is_mac(text: &str) -> bool {
    let digits = text.replace([':', '-', '.'], "");
    [12, 16, 40].into_iter().any(|count| is_hex(&digits, count))
}

/// As the target of an HTTP request.
fn is_uri(text: &str) -> bool {
    let has_scheme = text.split_once(':').is_some_and(|(scheme, _)| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && scheme.chars().all(is_allowed)
    });
    (has_scheme || text.starts_with('/') || text == "*")
        && !text.contains(|c: char| c.is_ascii_control())
}

fn is_uuid(text: &str, version: Option<char>) -> bool {
    let digits = text.replace('-', "");
    is_hex(&digits, 32) && version.is_none_or(|it| digits.chars().nth(12) == Some(it))
}
