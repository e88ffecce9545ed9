//! Any text as an identifier.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use sha2::{Digest, Sha256};

/// Names become file names, which have a limit.
const LONGEST: usize = 120;

/// Words whose capitals are not where their parts begin.
const COMPOUNDS: [(&str, &str); 4] = [
    ("IPv4", "Ipv4"),
    ("IPv6", "Ipv6"),
    ("OAuth", "Oauth"),
    ("DBfor", "DbFor"),
];

const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// For a field or a module: `pod_ips`.
pub(crate) fn snake(text: &str) -> String {
    let name = words(text);
    match name.as_str() {
        // `r#` does not rescue these.
        "self" | "super" | "crate" => name + "_",
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
        _ => name,
    }
}

/// For a type or a variant: `PodIps`.
pub(super) fn camel(text: &str) -> String {
    let mut name = String::new();
    for word in words(text).split('_') {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            match name.chars().next_back() {
                None => name.push('N'),
                // Keeps `1.2` apart from `12`.
                Some(last) if last.is_ascii_digit() => name.push('_'),
                Some(_) => {}
            }
        }
        name += &word.to_upper_camel_case();
    }
    if name == "Self" { name + "_" } else { name }
}

/// The Cargo feature of a service: `kubernetes-runtime`.
pub(crate) fn feature(service: &str) -> String {
    let name = words(service).replace('_', "-");
    match name.as_str() {
        // Cargo or the generated manifest has these already.
        "all" | "default" | "ironform" | "ironform-k8s" => name + "-service",
        _ => name,
    }
}

/// A name as Rust source has it: `r#type`.
pub(crate) fn spell(name: &str) -> String {
    if KEYWORDS.contains(&name) {
        format!("r#{name}")
    } else {
        name.to_owned()
    }
}

pub(crate) fn ident(name: &str) -> Ident {
    if KEYWORDS.binary_search(&name).is_ok() {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// Six hexadecimal digits that stand for the text.
pub(super) fn fingerprint(text: &str) -> String {
    Sha256::digest(text)
        .iter()
        .take(3)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Lower-case ASCII words with `_` between them; at least one.
pub(super) fn words(text: &str) -> String {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let name = if text.split('_').all(is_word) {
        text.to_owned()
    } else {
        join_acronyms(&spell_symbols(text)).to_snake_case()
    };
    match name.len() {
        0 => "empty".to_owned(),
        1..=LONGEST => name,
        _ => format!(
            "{}_x{}",
            name[..LONGEST].trim_end_matches('_'),
            fingerprint(text)
        ),
    }
}

/// Punctuation between words only parts them. Every other symbol becomes a word.
fn spell_symbols(text: &str) -> String {
    let has_words = text.chars().any(char::is_alphanumeric);
    let mut spelled = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let is_sign = offset == 0 && c == '-';
        if c.is_ascii_alphanumeric() {
            spelled.push(c);
        } else if has_words && !is_sign && "_-./:,;()[]{}'\" \t\r\n".contains(c) {
            spelled.push(' ');
        } else {
            spelled += &match symbol_name(c) {
                Some(name) => format!(" {name} "),
                None => format!(" u{:04x} ", u32::from(c)),
            };
        }
    }
    spelled
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        ' ' => "space",
        '!' => "not",
        '"' => "quote",
        '#' => "hash",
        '$' => "dollar",
        '%' => "percent",
        '&' => "and",
        '\'' => "apostrophe",
        '(' => "open paren",
        ')' => "close paren",
        '*' => "star",
        '+' => "plus",
        ',' => "comma",
        '-' => "minus",
        '.' => "dot",
        '/' => "slash",
        ':' => "colon",
        ';' => "semicolon",
        '<' => "less",
        '=' => "equals",
        '>' => "greater",
        '?' => "question",
        '@' => "at",
        '[' => "open bracket",
        '\\' => "backslash",
        ']' => "close bracket",
        '^' => "caret",
        '_' => "underscore",
        '`' => "backtick",
        '{' => "open brace",
        '|' => "pipe",
        '}' => "close brace",
        '~' => "tilde",
        _ => return None,
    })
}

/// Rewrites `podIPs` as `podIps`, which would otherwise be split as `pod I Ps`. Takes ASCII.
fn join_acronyms(text: &str) -> String {
    let text = COMPOUNDS
        .iter()
        .fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let mut bytes = text.into_bytes();
    for index in 0..bytes.len() {
        let ends_word =
            bytes[index] == b's' && !bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        let capitals = bytes[..index]
            .iter()
            .rev()
            .take_while(|byte| ends_word && byte.is_ascii_uppercase())
            .count();
        if capitals > 1 {
            bytes[index + 1 - capitals..index].make_ascii_lowercase();
        }
    }
    bytes.into_iter().map(char::from).collect()
}
