//! The formats that providers' validators check, which are those of Go's standard library.

use std::net::IpAddr;

use super::Format;

pub(super) fn format(name: &str) -> Option<Format> {
    Some(match name {
        "ip" => (|text| text.parse::<IpAddr>().is_ok(), "an IP address"),
        _ => return None,
    })
}
