//! The well-known formats that a message may ask for, with values on both sides of each.

use std::net::IpAddr;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::message::mentions;
use super::regex;

pub(super) struct Format {
    /// As the runtime knows it.
    pub name: &'static str,
    /// One of these is in the message, in lower case.
    words: &'static [&'static str],
    /// True only for what the runtime accepts too.
    pub is_valid: fn(&str) -> bool,
    /// Valid ones, near misses, and those of neighbouring formats that a validator may also take.
    pub samples: &'static [&'static str],
}

const ADDRESSES: &[&str] = &[
    "10.1.2.3",
    "10.1.0.0/16",
    "192.168.1.0/24",
    "10.1.2.0/28",
    "2001:db8::1",
    "2001:db8::/56",
    "10.1.2",
    "10.1.2.300",
    "010.1.2.3",
    "10.1.0.0/33",
    "10.1.0/16",
    "/16",
    "16",
    "10.1.2.3:80",
    "10.1.2.3-10.1.2.9",
    "10.1.2.3,10.1.2.4",
    "10.1.0.0/16,10.2.0.0/16",
    "10.1.2.3 ",
    "10.1.0.0/16 ",
    "example.com",
    "projects/a/regions/b/addresses/c",
];

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^\d{4}-(0[1-9]|1[0-2])-[0-3]\dT[0-2]\d(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$")
});
static DURATION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[+-]?(0|(\d+(\.\d+)?([num]?s|m|h))+)$"));
static QUANTITY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[+-]?\d*(\.\d*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$"));

const UUID: &str = "123e4567-e89b-42d3-a456-426614174000";

const FORMATS: &[Format] = &[
    Format {
        name: "ip",
        words: &["valid ip", "ip address", "ipv4 address", "ipv6 address"],
        is_valid: is_ip,
        samples: ADDRESSES,
    },
    Format {
        name: "ip_cidr",
        words: &["cidr"],
        is_valid: is_cidr,
        samples: ADDRESSES,
    },
    Format {
        name: "ip_or_cidr",
        words: &["cidr", "ip address"],
        is_valid: |text| is_ip(text) || is_cidr(text),
        samples: ADDRESSES,
    },
    Format {
        name: "uuid",
        words: &["uuid", "guid"],
        is_valid: |text| {
            text.len() == UUID.len() && text.bytes().filter(u8::is_ascii_hexdigit).count() == 32
        },
        samples: &[
            UUID,
            "123e4567",
            "abcdefgh",
            "123456789012",
            "a@example.com",
            "/a/b",
        ],
    },
    Format {
        name: "url",
        words: &["url"],
        is_valid: |text| text.contains("://"),
        samples: &[
            "https://example.com/a",
            "http://example.com",
            "example.com",
            "example.com/a",
            "example.com:443",
            "//example.com",
            "/a",
            "a/b",
            "mailto:a@example.com",
            "urn:a:b",
            "10.1.2.3",
            "abcdefgh",
        ],
    },
    Format {
        name: "json",
        words: &["json", "looking for beginning of value"],
        is_valid: |text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(),
        samples: &[
            "{}",
            "[]",
            "{\"a\": 1}",
            "{",
            "{a: 1}",
            "{\"a\": 1,}",
            "{} x",
            "{}{}",
            "a: 1",
            " ",
            "{\"a\": ${b}}",
            "{} // a",
        ],
    },
    Format {
        name: "base64",
        words: &["base64"],
        is_valid: |text| {
            let digits = text.strip_suffix("==").or(text.strip_suffix('='));
            let is_digit = |it: u8| it.is_ascii_alphanumeric() || matches!(it, b'+' | b'/');
            text.len().is_multiple_of(4) && digits.unwrap_or(text).bytes().all(is_digit)
        },
        samples: &[
            "YWJj", "YQ==", "YQ", "YWJjZ", "YW-_", "YW Jj", "Y=Jj", "YWJj!",
        ],
    },
    Format {
        name: "rfc3339",
        words: &["rfc3339", "rfc 3339", "2006-01-02t15:04:05z07:00"],
        is_valid: |text| TIME.is_match(text),
        samples: &[
            "2031-02-03T04:05:06Z",
            "2031-02-03T04:05:06.5+01:00",
            "2031-02-03",
            "04:05",
            "2031-02-03T04:05:06",
            "2031-02-03T04:05Z",
            "2031-02-03 04:05:06Z",
            "2031-13-03T04:05:06Z",
            "2031-02-03T04:05:06+0100",
            "1h",
        ],
    },
    Format {
        name: "go_duration",
        words: &["duration"],
        is_valid: |text| DURATION.is_match(text),
        samples: &[
            "30s", "1h30m", "1.5s", "86400s", "30", "1d", "1w", "30 s", "30S", "s", "PT1H", "P1D",
        ],
    },
    Format {
        name: "quantity",
        words: &["quantities must"],
        is_valid: |text| !text.is_empty() && QUANTITY.is_match(text),
        samples: &[
            "1", "500m", "2Gi", "1e3", "Gi", "2GB", "2gi", "2 Gi", "2K", "1.2.3", "5%",
        ],
    },
];

pub(super) fn mentioned(text: &str) -> impl Iterator<Item = &'static Format> {
    FORMATS.iter().filter(|it| mentions(text, it.words))
}

fn is_ip(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

fn is_cidr(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, bits)| {
        let most = if address.contains(':') { 128 } else { 32 };
        is_ip(address) && bits.parse::<u8>().is_ok_and(|bits| bits <= most)
    })
}
