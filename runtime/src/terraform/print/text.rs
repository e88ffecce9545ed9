//! Literal text, escaped for the place that it lands in.

use std::fmt::Write;

use crate::terraform::document::is_identifier;

pub(crate) fn has_template_sequence(text: &str) -> bool {
    text.contains("${") || text.contains("%{")
}

/// Text in a heredoc or in a JSON string: only `${` and `%{` are special.
pub(super) fn push_template_text(out: &mut String, text: &str) {
    let mut start = 0;
    for (brace, _) in text.match_indices('{') {
        if let Some(sign @ (b'$' | b'%')) = text.as_bytes()[..brace].last() {
            out.push_str(&text[start..brace]);
            out.push(char::from(*sign));
            start = brace;
        }
    }
    out.push_str(&text[start..]);
}

/// Text between HCL's quotes.
pub(super) fn push_quoted_text(out: &mut String, text: &str) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'{');
    if text.bytes().all(is_plain) {
        return out.push_str(text);
    }
    let mut previous = '\0';
    for character in text.chars() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '{' if matches!(previous, '$' | '%') => out.extend([previous, '{']),
            _ if is_invisible(character) => {
                let _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
        previous = character;
    }
}

/// Control characters, and those that would make the file read differently than it runs.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_quoted_text(out, text);
    out.push('"');
}

/// The key of an object.
pub(super) fn push_key(out: &mut String, key: &str) {
    if key.is_ascii() && is_identifier(key) && !matches!(key, "for" | "null" | "true" | "false") {
        out.push_str(key);
    } else {
        push_quoted(out, key);
    }
}

/// Splits off the `$` and `%` signs at the end of a text. Before an interpolation, `$` would make
/// the escape `$${`. So they are written in an interpolation of their own: `${"$"}${var.price}`.
pub(super) fn split_trailing_signs(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(['$', '%']).len())
}

/// Whether an indented heredoc gives back exactly this text.
pub(super) fn suits_heredoc(text: &str) -> bool {
    let is_safe = |c: char| matches!(c, '\n' | '\t') || !is_invisible(c);
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    text.ends_with('\n')
        && text.lines().nth(1).is_some()
        && text.chars().all(is_safe)
        // The indentation that all lines share is dropped, and is measured in graphemes.
        && lines().any(|line| !line.starts_with(char::is_whitespace))
        && lines().all(|line| line.starts_with(|c: char| c.is_ascii()))
}

/// A word that ends a heredoc and is nowhere in its text.
pub(super) fn heredoc_marker(text: &str) -> String {
    let mut marker = "EOT".to_owned();
    while text.contains(&marker) {
        marker.push('T');
    }
    marker
}

pub(super) fn push_json_string(out: &mut String, text: &str) {
    if text
        .bytes()
        .all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\')
    {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        out.push_str(&serde_json::Value::from(text).to_string());
    }
}

pub(super) fn push_line_start(out: &mut String, depth: usize) {
    const SPACES: &str = "\n                                                                ";
    let at_once = (1 + depth * 2).min(SPACES.len());
    out.push_str(&SPACES[..at_once]);
    out.extend(std::iter::repeat_n(' ', 1 + depth * 2 - at_once));
}
