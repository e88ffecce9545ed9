//! Keeping neighbours' names apart.

use std::collections::HashMap;

use heck::ToLowerCamelCase;

use super::words::{camel, fingerprint, snake, words};

/// A set of names in which no two may be the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Namespace {
    /// Fields, with their setters and accessors.
    Fields,
    Functions,
    /// Modules that are only re-exported.
    Modules,
    /// Modules that have a file of their name.
    Files,
    Types,
    Variants,
    /// The ends of constants' names, before they are put in capitals.
    Values,
}

/// Methods that every builder or every expression has, which would hide a field's.
const METHODS: [&str; 9] = [
    "build",
    "cast",
    "clone",
    "clone_from",
    "clone_into",
    "into",
    "into_expr",
    "to_owned",
    "try_into",
];

impl Namespace {
    fn name(self, text: &str) -> String {
        let name = match self {
            Self::Values => words(text),
            _ if self.is_camel() => camel(text),
            _ => snake(text),
        };
        let is_reserved = match self {
            Self::Fields => METHODS.contains(&name.as_str()),
            Self::Files => is_special_file(&name),
            Self::Variants => name == "Unlisted",
            Self::Functions | Self::Modules | Self::Types | Self::Values => false,
        };
        if is_reserved { name + "_" } else { name }
    }

    fn is_camel(self) -> bool {
        matches!(self, Self::Types | Self::Variants)
    }

    /// Decides which of two spellings keeps the plain name: the lower number. As fields, `peerIds`
    /// ranks before `peer_ids`.
    fn rank(self, text: &str, name: &str) -> u8 {
        let is_same = text == name;
        let is_lower_camel = text == name.to_lower_camel_case();
        match self {
            // JSON APIs are written in camel case, so that is the spelling that came first.
            Self::Fields if is_lower_camel => 0,
            Self::Values if text == name.to_ascii_uppercase() => 0,
            _ if is_same => 1,
            _ if is_lower_camel => 2,
            _ => 3,
        }
    }

    fn suffixed(self, name: &str, suffix: &str) -> String {
        let name = name.trim_end_matches('_');
        if self.is_camel() {
            format!("{name}{}", camel(suffix))
        } else {
            format!("{name}_{suffix}")
        }
    }
}

/// Cargo, rustc or Windows gives a file of this name a meaning of its own.
fn is_special_file(name: &str) -> bool {
    let is_port = matches!(name.as_bytes(), [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] if digit.is_ascii_digit());
    is_port || ["aux", "bin", "con", "lib", "main", "mod", "nul", "prn"].contains(&name)
}

/// A distinct name for each text, whatever their order.
///
/// Of texts that would share a name, the conventional spelling keeps it. The others say how they
/// are spelled (`DropLower`, `peer_ids_snake`) or, failing that, end in a hash of their text.
pub(crate) fn distinct(namespace: Namespace, texts: &[impl AsRef<str>]) -> Vec<String> {
    let texts: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
    let plain: Vec<String> = texts.iter().map(|text| namespace.name(text)).collect();
    let mut claims: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, name) in plain.iter().enumerate() {
        claims.entry(name).or_default().push(index);
    }
    if claims.len() == plain.len() {
        return plain;
    }

    let mut losers = Vec::new();
    for (name, claimants) in &mut claims {
        claimants.sort_by_key(|&index| (namespace.rank(texts[index], name), texts[index]));
        losers.extend_from_slice(&claimants[1..]);
    }
    losers.sort_by_key(|&index| (texts[index], index));
    let mut names = plain.clone();
    for index in losers {
        let is_taken = |name: &str| names.iter().any(|other| other == name);
        let styled = namespace.suffixed(&plain[index], style(texts[index]));
        names[index] = if is_taken(&styled) {
            unused(
                namespace.suffixed(&plain[index], &format!("x{}", fingerprint(texts[index]))),
                is_taken,
            )
        } else {
            styled
        };
    }
    names
}

fn style(text: &str) -> &'static str {
    let has = |test: fn(char) -> bool| text.contains(test);
    match () {
        () if text.contains('_') => "snake",
        () if text.contains('-') => "kebab",
        () if text.contains('.') => "dotted",
        () if text.contains(' ') => "spaced",
        () if !has(char::is_uppercase) => "lower",
        () if !has(char::is_lowercase) => "upper",
        () if text.starts_with(char::is_uppercase) => "pascal",
        () => "camel",
    }
}

/// `name`, with as many `_` after it as it takes to be free. The generator's own names give way to
/// the schema's like this.
pub(crate) fn unused(name: impl Into<String>, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.into();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
