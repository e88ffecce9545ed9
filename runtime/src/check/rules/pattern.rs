//! Regular expressions in the syntax of Go's RE2, which providers and the API server use.

use super::Failure;
#[cfg(feature = "patterns")]
use super::verdicts::Verdicts;

pub(super) struct Pattern {
    pub source: String,
    /// Compiled when first needed. `None` inside if it has syntax that the engine lacks, as `\p{L}`.
    #[cfg(feature = "patterns")]
    compiled: std::sync::OnceLock<Option<Box<(regex_lite::Regex, Verdicts)>>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            #[cfg(feature = "patterns")]
            compiled: std::sync::OnceLock::new(),
        }
    }

    /// Whether ECMAScript or .NET might match `text` where Go does not.
    pub fn depends_on_dialect(&self, text: &str) -> bool {
        let is_plain = |byte: u8| byte.is_ascii() && !matches!(byte, b'\r' | b'\n');
        !text.bytes().all(is_plain) && (text.ends_with('\n') || self.source.contains(['\\', '.']))
    }

    #[cfg(not(feature = "patterns"))]
    pub fn is_match(&self, _: &str) -> Result<Option<bool>, Failure> {
        Err(Failure::Unchecked("patterns"))
    }

    /// Whether it matches anywhere in `text`, or `None` if this engine may answer otherwise than Go's.
    #[cfg(feature = "patterns")]
    pub fn is_match(&self, text: &str) -> Result<Option<bool>, Failure> {
        // The engine folds the letter case of ASCII alone, and its `\s` has the vertical tab.
        let folds_case = || self.source.contains("(?i");
        if (!text.is_ascii() && folds_case()) || text.contains('\u{b}') {
            return Ok(None);
        }
        let compile = || {
            let regex = regex_lite::Regex::new(&translate(&self.source)).ok()?;
            Some(Box::new((regex, Verdicts::of_pattern(&self.source))))
        };
        let compiled = self.compiled.get_or_init(compile).as_deref();
        Ok(compiled.map(|(regex, verdicts)| verdicts.recall_or(text, || regex.is_match(text))))
    }
}

/// Escapes what is literal to Go, but means something to Rust's engines: `\<`, `\>`, a `{` that
/// starts no count, and inside a class `[`, `&` and `~`.
#[cfg(feature = "patterns")]
fn translate(source: &str) -> String {
    let mut out = String::new();
    // Where the members of the present class start, since a `]` there is one of them.
    let mut class_start = None;
    let mut characters = source.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = &source[at + character.len_utf8()..];
        let mut copy = |end: Option<usize>| {
            let inside = characters
                .by_ref()
                .take(end.map_or(1, |end| rest[..=end].chars().count()));
            out.extend([character].into_iter().chain(inside.map(|(_, it)| it)));
        };
        match (character, class_start) {
            ('\\', _) if rest.starts_with(['<', '>']) => {}
            ('\\', _) if rest.get(1..2) == Some("{") && rest.starts_with(['x', 'p', 'P']) => {
                copy(rest.find('}'));
            }
            ('\\', _) => copy(None),
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                copy(rest.find(":]").map(|end| end + 1));
            }
            (']', Some(start)) if at > start => {
                class_start = None;
                out.push(']');
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', character]),
            ('[', None) => {
                class_start = Some(at + 1 + usize::from(rest.starts_with('^')));
                out.push('[');
            }
            ('{', None) if !starts_with_count(rest) => out.push_str("\\{"),
            _ => out.push(character),
        }
    }
    out
}

/// Whether the text after a `{` is like `3}`, `3,}` or `3,5}`.
#[cfg(feature = "patterns")]
fn starts_with_count(text: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once('}').is_some_and(|(count, _)| {
        let (least, most) = count.split_once(',').unwrap_or((count, ""));
        !least.is_empty() && is_digits(least) && is_digits(most)
    })
}

#[cfg(all(test, feature = "patterns"))]
mod tests {
    use super::Pattern;

    #[test]
    fn patterns_mean_what_they_mean_to_go() {
        for (pattern, text, expected) in [
            (r"^[a-z]([-a-z0-9]*[a-z0-9])?$", "web-1", Some(true)),
            (r"^[a-z]+$", "web\n", Some(false)),
            (r"\d", "٣", Some(false)),
            (r"^\<a\>$", "<a>", Some(true)),
            (r"^[a[b]+$", "a[b", Some(true)),
            (r"^[]a]$", "]", Some(true)),
            (r"^[a&&b~~]$", "&", Some(true)),
            (r"^[[:alpha:]_]{2,3}$", "a_b", Some(true)),
            (r"^{{.*}}$", "{{ x }}", Some(true)),
            (r"^a{,2}$", "aa", Some(false)),
            (r"^\x{41}$", "A", Some(true)),
            (r"^\p{L}+$", "é", None),
            (r"(?i)^é$", "É", None),
            (r"^(?!a)", "b", None),
        ] {
            let found = Pattern::new(pattern).is_match(text).ok().flatten();
            assert_eq!(found, expected, "{pattern}");
        }
    }
}
