//! Plain data to YAML that means the same in versions 1.1 and 1.2, laid out as kubectl does it.

use std::fmt::Write;

use crate::tree::{Key, Number, Term};

/// Readers look no more than 1024 characters ahead for the colon after a key.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Appends a document. The checks have refused expressions by now.
pub(crate) fn print(document: &Term, out: &mut String) {
    inline(document, 0, out);
}

fn indent(columns: usize, out: &mut String) {
    out.extend(std::iter::repeat_n(' ', columns));
}

/// Appends a value to the present line. Any further lines of it are indented to `column`.
fn inline(term: &Term, column: usize, out: &mut String) {
    match term.unmarked() {
        Term::Object(entries) if !entries.is_empty() => mapping(entries, column, out),
        Term::List(items) if !items.is_empty() => sequence(items, column, out),
        // A block that is a whole document would have no indent to tell it from `---`.
        Term::String(text) if column > 0 && suits_block(text) => block(text, column, out),
        other => {
            match other {
                Term::Object(_) => out.push_str("{}"),
                Term::List(_) => out.push_str("[]"),
                Term::String(text) => string(text, out),
                Term::Number(value) => number(value, out),
                Term::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
                Term::Null | Term::Op(_) => out.push_str("null"),
            }
            out.push('\n');
        }
    }
}

fn mapping(entries: &[(Key, Term)], column: usize, out: &mut String) {
    for (index, (key, value)) in entries.iter().enumerate() {
        if index > 0 {
            indent(column, out);
        }
        let start = out.len();
        string(key, out);
        if out.len() - start > LONGEST_SIMPLE_KEY {
            out.insert_str(start, "? ");
            out.push('\n');
            indent(column, out);
        }
        out.push(':');
        let (inner, starts_below) = match value.unmarked() {
            Term::Object(entries) => (column + 2, !entries.is_empty()),
            Term::List(items) => (column, !items.is_empty()),
            _ => (column + 2, false),
        };
        if starts_below {
            out.push('\n');
            indent(inner, out);
        } else {
            out.push(' ');
        }
        inline(value, inner, out);
    }
}

fn sequence(items: &[Term], column: usize, out: &mut String) {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            indent(column, out);
        }
        out.push_str("- ");
        inline(item, column + 2, out);
    }
}

fn number(value: &Number, out: &mut String) {
    let text = value.to_string();
    match text.split_once('e') {
        // YAML 1.1 reads an exponent only after a point and with a sign, as in `1.0e+3`.
        Some((digits, exponent)) => {
            let sign = if exponent.starts_with('-') { "" } else { "+" };
            out.extend([digits, ".0e", sign, exponent]);
        }
        None => out.push_str(&text),
    }
}

/// Whether a character needs no escape. YAML 1.1 breaks lines at U+0085, U+2028 and U+2029.
fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Whether a text can be written as a `|` block. One with blanks at the end of a line is quoted
/// instead, since an editor might trim them.
fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && text.contains(|c| c != '\n')
        && text
            .chars()
            .all(|c| is_printable(c) || matches!(c, '\n' | '\t'))
        && !text.split('\n').any(|line| line.ends_with([' ', '\t']))
}

fn block(text: &str, column: usize, out: &mut String) {
    out.push('|');
    if text.trim_start_matches('\n').starts_with([' ', '\t']) {
        out.push('2');
    }
    if text.ends_with("\n\n") {
        out.push('+');
    } else if !text.ends_with('\n') {
        out.push('-');
    }
    out.push('\n');
    for line in text.split_terminator('\n') {
        if !line.is_empty() {
            indent(column, out);
            out.push_str(line);
        }
        out.push('\n');
    }
}

fn string(text: &str, out: &mut String) {
    if has_plain_syntax(text) && !is_keyword(text) && !looks_numeric(text) {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if is_printable(c) => out.push(c),
            _ => _ = write!(out, "\\u{:04X}", u32::from(c)),
        }
    }
    out.push('"');
}

fn has_plain_syntax(text: &str) -> bool {
    let starts_well = match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [first, ..] => !b"?:,[]{}#&*!|>'\"%@`".contains(first),
    };
    starts_well
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text
            .as_bytes()
            .windows(2)
            .any(|pair| pair == b": " || pair == b" #")
        && text.chars().all(is_printable)
}

fn is_keyword(text: &str) -> bool {
    const KEYWORDS: [&str; 16] = [
        "y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<", ".nan",
        ".inf", "+.inf", "-.inf",
    ];
    text.len() <= 5 && KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether some reader might take the text for a number, a clock time or a date. In doubt it says
/// yes, which only costs a pair of quotes.
fn looks_numeric(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let unsigned = text.trim_start_matches(['+', '-', '_']);
    if !unsigned.starts_with(|c: char| is_digit(c) || c == '.') {
        return unsigned.is_empty() && text != "--";
    }
    let digits = unsigned.replace('_', "");
    let only = |others: &str, text: &str| text.chars().all(|c| is_digit(c) || others.contains(c));
    match digits.as_bytes() {
        [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] => only("abcdefABCDEF+-", &digits[2..]),
        [_, _, _, _, b'-', ..] => only(".,:+-eEtTzZ ", &digits),
        _ => only(".,:+-eE", &digits),
    }
}
