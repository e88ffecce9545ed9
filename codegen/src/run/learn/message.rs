//! What an error claims about a value. Nothing here is believed until it is tried.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use super::regex;

/// A message without the value that it complains of, which could be taken for a limit or a pattern.
pub(super) fn without_value(text: &str, value: &Value) -> String {
    let (text, got) = text.split_once(", got").unwrap_or((text, ""));
    let cause = got.split_once(" with err: ").map_or("", |(_, it)| it);
    let text = format!("{text}\n{}", cause.split(':').next().unwrap_or_default());
    let shown = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    let text = text.replace(&format!("\"{shown}\""), "VALUE");
    match shown.len() > 9 {
        true => text.replace(&shown, "VALUE"),
        false => text,
    }
}

/// Whether it comes from one of the SDK's or the framework's own validators. Those do just what
/// they say, and the same in every field, so they need fewer trials than a provider's own.
pub(super) fn is_stock(text: &str) -> bool {
    const FORMS: [&str; 13] = [
        "expected FIELD to be one of [",
        "expected FIELD to be in the range (",
        "expected FIELD to be at least (",
        "expected FIELD to be at most (",
        "expected length of FIELD to be in the range (",
        "expected value of FIELD to match regular expression ",
        "\"FIELD\" to not be an empty string",
        "\"FIELD\" contains an invalid JSON",
        "Attribute FIELD value must be one of: [",
        "Attribute FIELD value must be at ",
        "Attribute FIELD value must be between ",
        "Attribute FIELD value must match regular expression '",
        "Attribute FIELD string length must be ",
    ];
    FORMS.iter().any(|form| text.contains(form))
}

#[derive(Debug, PartialEq)]
pub(super) struct Listed {
    pub values: Vec<String>,
    /// Otherwise a space may as well be inside a value as between two.
    pub is_quoted: bool,
}

/// The allowed values in `one of ["a" "b"]`, `one of [1 2]` or `must be one of a, b or c`.
pub(super) fn allowed(text: &str) -> Option<Listed> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)(be|expected) (one of|either):? |(valid|allowed|supported) values( are)?:? ")
    });
    let found = START.find(text)?;
    if text[..found.start()].ends_with("not ") {
        return None;
    }
    let rest = text[found.end()..].lines().next()?;
    if rest.starts_with("[\"") {
        return quoted_list(rest);
    }
    let words = (rest.split([' ', ',', '|']))
        .map(|word| word.trim_end_matches('.'))
        .map(|word| word.trim_matches(['[', ']', '(', ')', '"', '\'', '`']))
        .filter(|word| !["", "or", "and"].contains(word));
    let values: Vec<String> = words.map(str::to_owned).collect();
    (!values.is_empty()).then_some(Listed {
        values,
        is_quoted: false,
    })
}

/// The values in `not be any of [a b]` or `none of: ["a" "b"]`.
pub(super) fn forbidden(text: &str) -> Option<Vec<String>> {
    let forms = ["not be any of ", "not be one of ", "be none of: "];
    let rest = forms.iter().find_map(|form| text.split_once(form))?.1;
    Some(allowed(&format!("be one of {rest}"))?.values)
}

fn quoted_list(text: &str) -> Option<Listed> {
    let (mut rest, mut values) = (text.strip_prefix('[')?, Vec::new());
    while !rest.starts_with(']') {
        let (value, after) = go_string(rest)?;
        // Some versions of the framework quote twice.
        let inner = go_string(&value).filter(|(_, after)| after.is_empty());
        values.push(inner.map(|(inner, _)| inner).unwrap_or(value));
        rest = after.trim_start_matches([',', ' ']);
    }
    Some(Listed {
        values,
        is_quoted: true,
    })
}

/// The string that Go's `%q` printed at the start, and the text after it.
fn go_string(text: &str) -> Option<(String, &str)> {
    text.starts_with('"').then_some(())?;
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    Some((value, &text[strings.byte_offset()..]))
}

/// The regular expression that a message shows.
pub(super) fn pattern(text: &str) -> Option<String> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)(regexp?|regular expression|pattern)( used for validation is| pattern)?:? +")
    });
    let shown = |start: regex_lite::Match<'_>| {
        let rest = text[start.end()..].lines().next()?;
        match rest.chars().next()? {
            // Not every message escapes what it quotes.
            '"' => (go_string(rest).map(|(pattern, _)| pattern))
                .or_else(|| Some(rest[1..].rsplit_once('"')?.0.to_owned())),
            quote @ ('\'' | '`') => Some(rest[1..].rsplit_once(quote)?.0.to_owned()),
            '^' if rest.contains('$') => Some(rest[..=rest.rfind('$')?].to_owned()),
            _ if start.as_str().contains(':') => Some(rest.trim_end().to_owned()),
            _ => None,
        }
    };
    START.find_iter(text).find_map(shown)
}

/// The text in `must start with "x"` or `doesn't end with "x"`, and whether it is the start.
pub(super) fn affix(text: &str) -> Option<(String, bool)> {
    static AFFIX: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(?:must|should|to|doesn't) (start|begin|end) with ["'`]([^"'`]+)["'`]"#)
    });
    let found = AFFIX.captures(text)?;
    Some((found[2].to_owned(), &found[1] != "end"))
}

/// The numbers that stand by themselves, any of which may be a limit.
pub(super) fn numbers(text: &str) -> Vec<f64> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:^|[\s(\[=<>]|\.\.)(-?\d+(?:\.\d+)?)(?:-(\d+))?\b"));
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| regex(r",(\d{3})\b"));
    let text = THOUSANDS.replace_all(text, "$1").replace("0-9", "");
    let found = NUMBER.captures_iter(&text);
    let spelt = found.flat_map(|it| [it.get(1), it.get(2)]).flatten();
    let mut numbers: Vec<f64> = spelt.filter_map(|it| it.as_str().parse().ok()).collect();
    if text.contains("port number") {
        numbers.extend([1.0, 65535.0]);
    }
    if mentions(&text, &["negative", "positive"]) {
        numbers.push(0.0);
    }
    // A float holds every integer up to here.
    numbers.retain(|it| it.abs() < 9e15);
    numbers
}

pub(super) fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// The words of a description that look like values: in quotes, or in capitals.
pub(super) fn literal_words(description: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"["'`]([^\s"'`]{1,60})["'`]|\b([A-Z][A-Z0-9_]{2,})\b"#));
    let found = WORD.captures_iter(description);
    let words = found.filter_map(|it| it.get(1).or(it.get(2)));
    words.map(|it| it.as_str().to_owned()).collect()
}
