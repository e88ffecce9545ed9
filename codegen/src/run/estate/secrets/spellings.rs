//! The ways in which tools write a text.

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::PIECE;

const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

pub(super) fn of(secret: &str) -> Vec<String> {
    let quoted = in_json(secret);
    // Go escapes these too, and so does `jsonencode`.
    let for_html = (quoted.replace('<', "\\u003c").replace('>', "\\u003e")).replace('&', "\\u0026");
    let in_hcl = quoted.replace("${", "$${").replace("%{", "%%{");
    let in_url = utf8_percent_encode(secret, ESCAPED_IN_URLS).to_string();
    let mut all = vec![
        secret.to_owned(),
        secret.replace('\'', "''"),
        secret.replace('\'', "\\'").replace("${", "\\${"),
        in_url.replace("%20", "+"),
        in_url,
        BASE64_STANDARD.encode(secret),
    ];
    for once in [quoted, for_html, in_hcl] {
        all.extend([in_json(&once), once]);
    }
    if secret.len() >= PIECE {
        for encoded in (0..3).map(|shift| inside_base64(secret, shift)) {
            all.extend([encoded.replace('+', "-").replace('/', "_"), encoded]);
        }
    }
    all
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// The characters that depend on `secret` alone, when it starts `shift` bytes into a group of three.
fn inside_base64(secret: &str, shift: usize) -> String {
    let bytes = [&[0; 2][..shift], secret.as_bytes()].concat();
    BASE64_STANDARD_NO_PAD.encode(&bytes)[(shift * 8).div_ceil(6)..bytes.len() * 8 / 6].to_owned()
}
