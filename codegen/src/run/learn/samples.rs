//! Strings to try: ones that match a pattern, and ones that are near an accepted value.

use std::collections::BTreeSet;

use regex_syntax::hir::{Class, Hir, HirKind};

/// Every mark of ASCII, a space, and a letter from beyond it.
pub(super) const MARKS: &str = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~é";

/// What joins the parts of a name, each of which may have rules of its own.
pub(super) const SEPARATORS: [char; 4] = ['.', '/', ':', '-'];

/// A validator for names is likely to take one of these.
pub(super) const NAMES: [&str; 4] = ["abcdefgh", "abc", "ABCDEFGH", "12345678"];

/// What a validator that parses numbers may take.
pub(super) const NUMBERS: [&str; 5] = ["+1", "-1", "1.5", "1e3", "0x1f"];

/// What a hand-written validator may let through before it applies its rule.
pub(super) const SPECIAL_WORDS: [&str; 7] = ["", "*", "-", "0", "default", "auto", "none"];

/// A few strings that match, which differ in their lengths and in the branches that they take.
pub(super) fn matching(pattern: &str) -> Vec<String> {
    let Ok(hir) = regex_syntax::parse(pattern) else {
        return Vec::new();
    };
    let mut seen = BTreeSet::new();
    let written = [(3, 0), (1, 1), (0, 2), (2, 3)].map(|(repeats, choice)| {
        let mut text = String::new();
        write(&hir, repeats, choice, &mut text);
        text
    });
    let fresh = written.into_iter().filter(|it| seen.insert(it.clone()));
    fresh.collect()
}

/// More than any name, and a bound on patterns that repeat repetitions.
const LONGEST: usize = 2000;

fn write(hir: &Hir, repeats: u32, choice: usize, out: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => out.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => {
            let ranges = match class {
                Class::Unicode(class) => Some(class.clone()),
                Class::Bytes(class) => class.to_unicode_class(),
            };
            let ranges = ranges.iter().flat_map(|it| it.ranges());
            let has = |it: &char| (ranges.clone()).any(|r| (r.start()..=r.end()).contains(it));
            let plain = ('a'..='z').chain('1'..='9').chain('A'..='Z');
            let mut members = plain.chain(['0']).chain(MARKS.chars().rev()).filter(has);
            out.extend(members.clone().nth(choice).or(members.next()));
        }
        HirKind::Repetition(repetition) => {
            let count = repeats.max(repetition.min);
            for _ in 0..count
                .min(repetition.max.unwrap_or(count))
                .min(LONGEST as u32)
            {
                if out.len() < LONGEST {
                    write(&repetition.sub, repeats, choice, out);
                }
            }
        }
        HirKind::Capture(capture) => write(&capture.sub, repeats, choice, out),
        HirKind::Concat(parts) => (parts.iter()).for_each(|it| write(it, repeats, choice, out)),
        HirKind::Alternation(branches) => {
            write(&branches[choice % branches.len()], repeats, choice, out);
        }
    }
}

/// `text` with `insert` in its middle.
pub(super) fn with_inside(text: &str, insert: &str) -> String {
    let middle = text.char_indices().nth(text.chars().count() / 2);
    let (start, end) = text.split_at(middle.map_or(0, |(at, _)| at));
    format!("{start}{insert}{end}")
}

/// Slips that a person could make in an accepted value, and ways to build on it.
pub(super) fn around(text: &str) -> Vec<String> {
    let mut near = vec![text.to_uppercase(), text.to_lowercase()];
    near.extend(
        (MARKS.chars().chain(['A', 'a', '1'])).map(|it| with_inside(text, &it.to_string())),
    );
    for edge in ['-', '_', '.', '/', ' ', '*', '1', 'A', 'a'] {
        near.extend([format!("{edge}{text}"), format!("{text}{edge}")]);
    }
    near.extend([
        text.chars().skip(1).collect(),
        text.chars()
            .take(text.chars().count().saturating_sub(1))
            .collect(),
        text.chars().take(1).collect(),
        text.chars().take(2).collect(),
        format!("{text}!-"),
        format!("{text}\n"),
        format!("{text},{text}"),
        format!("*.{text}"),
        format!("example.com/{text}"),
        format!("example.com:{text}"),
        format!("projects/abcdefgh/{text}"),
    ]);
    near.extend([70, 300].map(|length| of_length(text, length)));
    near
}

/// `text` cut, or filled up with a letter or digit of its own, to so many characters.
pub(super) fn of_length(text: &str, length: usize) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = (characters.iter()).rposition(char::is_ascii_alphanumeric);
    let filling = at.map_or('a', |at| characters[at]);
    let missing = length.saturating_sub(characters.len());
    let at = at.unwrap_or(0);
    characters.splice(at..at, std::iter::repeat_n(filling, missing));
    characters.into_iter().take(length).collect()
}

/// So many characters, in short parts with `separator` between them.
pub(super) fn in_parts(separator: char, length: usize) -> String {
    let character = |at: usize| match at % 20 == 19 && at + 1 < length {
        true => separator,
        false => 'a',
    };
    (0..length).map(character).collect()
}

/// Strings of one length, in each of the forms that a validator may measure in its own way.
pub(super) fn shapes(base: &str, length: usize) -> Vec<String> {
    let mut shapes = vec![of_length(base, length), "1".repeat(length)];
    let rest = of_length(base, length.saturating_sub(1));
    for separator in SEPARATORS {
        shapes.push(in_parts(separator, length));
        shapes.push(with_inside(&rest, &separator.to_string()));
    }
    shapes.extend([format!("{rest}-"), format!("{rest}.")]);
    shapes
}
