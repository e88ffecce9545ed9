//! A schema's prose as Markdown that rustdoc shows as it was written.
//!
//! Paragraphs, lists, code spans and web links carry over. Nothing can become a doctest, an HTML
//! tag or a link to an item.

/// Leaves room for `/// ` and one level of indentation.
const WIDTH: usize = 92;

pub(super) fn lines(text: &str) -> Vec<String> {
    let text = printable(text);
    let mut lines = Vec::new();
    let mut source = text.lines();
    while let Some(line) = source.next() {
        if is_fence(line) {
            let block: Vec<&str> = source.by_ref().take_while(|line| !is_fence(line)).collect();
            lines.extend(code_block(&block));
        } else if !line.trim().is_empty() {
            wrap(&escape_line(line), &mut lines);
        } else if lines.last().is_some_and(|last| !last.is_empty()) {
            lines.push(String::new());
        }
    }
    lines.pop_if(|last| last.is_empty());
    lines
}

/// On one line, for the middle of a paragraph.
pub(super) fn inline(text: &str) -> String {
    escape_line(&printable(text))
}

/// An item of a list, from one line that is Markdown already.
pub(super) fn list_item(markdown: &str) -> Vec<String> {
    let mut lines = Vec::new();
    wrap(markdown, &mut lines);
    let marks = std::iter::once('-').chain(std::iter::repeat(' '));
    (marks
        .zip(lines)
        .map(|(mark, line)| format!("{mark} {line}")))
    .collect()
}

/// A code span of any text.
pub(super) fn code(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    match longest_backtick_run(&text) {
        0 if text.trim().is_empty() => format!("`\"{text}\"`"),
        0 => format!("`{text}`"),
        // Three would open a code block at the start of a line.
        1 => format!("`` {text} ``"),
        _ => escape_line(&text.replace('`', "'")),
    }
}

/// Without the characters that rustc refuses in a comment, or that would hide text from a reader.
pub(crate) fn printable(text: &str) -> String {
    let is_direction_mark = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let replace = |c: char| match c {
        '\r' | '\n' => '\n',
        _ if c.is_control() || is_direction_mark(c) => ' ',
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(replace).collect()
}

fn is_fence(line: &str) -> bool {
    let line = line.trim();
    ['`', '~'].into_iter().any(|mark| {
        let info = line.trim_start_matches(mark);
        line.len() - info.len() >= 3
            && info
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_,".contains(c))
    })
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn code_block(block: &[&str]) -> Vec<String> {
    let longest = block
        .iter()
        .map(|line| longest_backtick_run(line))
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let body = block.iter().map(|line| line.trim_end().to_owned());
    [format!("{fence}text")]
        .into_iter()
        .chain(body)
        .chain([fence])
        .collect()
}

/// Drops indentation and runs of spaces too: four of them would start a code block.
fn escape_line(line: &str) -> String {
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut escaped = String::with_capacity(line.len());
    let mut rest = line.as_str();
    if let Some(item) = rest.strip_prefix("* ") {
        escaped.push_str("* ");
        rest = item;
    }
    while let Some(first) = rest.chars().next() {
        let kept = match first {
            '`' => code_span(rest),
            '[' => web_link(rest),
            _ => None,
        };
        let length = if let Some(kept) = kept {
            escaped.push_str(kept);
            kept.len()
        } else if let Some(url) = url(rest) {
            escaped.extend(["<", url, ">"]);
            url.len()
        } else {
            let starts_word = !escaped.ends_with(char::is_alphanumeric);
            if "\\`*[]<~|".contains(first) || (starts_word && "#>_".contains(first)) {
                escaped.push('\\');
            }
            escaped.push(first);
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    escaped
}

/// The code span that `text` starts with, if it is a simple one.
fn code_span(text: &str) -> Option<&str> {
    let (inside, after) = text[1..].split_once('`')?;
    (!inside.is_empty() && !after.starts_with('`')).then(|| &text[..inside.len() + 2])
}

/// The `[words](https://…)` that `text` starts with.
fn web_link(text: &str) -> Option<&str> {
    let (words, after) = text[1..].split_once(['[', ']', '<', '`', '\\'])?;
    let target = url(after.strip_prefix('(')?)?;
    let link = text.get(..words.len() + target.len() + 4)?;
    (link[words.len() + 1..].starts_with(']') && link.ends_with(')') && !words.contains("://"))
        .then_some(link)
}

/// The web address that `text` starts with, without the punctuation that follows it.
fn url(text: &str) -> Option<&str> {
    let rest = text
        .strip_prefix("https://")
        .or_else(|| text.strip_prefix("http://"))?;
    let length = rest
        .find(|c: char| !c.is_ascii_graphic() || "<>()[]`\"'\\".contains(c))
        .unwrap_or(rest.len());
    let address = rest[..length].trim_end_matches(['.', ',', ';', ':']);
    (!address.is_empty()).then(|| &text[..text.len() - rest.len() + address.len()])
}

/// Breaks only before a letter, which cannot start a list, a heading or a block.
fn wrap(line: &str, lines: &mut Vec<String>) {
    let mut current = String::new();
    for word in line.split(' ') {
        if !current.is_empty()
            && current.len() + word.len() >= WIDTH
            && word.starts_with(char::is_alphabetic)
        {
            lines.push(std::mem::take(&mut current));
        }
        if !current.is_empty() {
            current.push(' ');
        }
        current.push_str(word);
    }
    lines.push(current);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_becomes_a_doctest() {
        for (text, expected) in [
            (
                "Use:\n```\nlet x = [1];\n```",
                "Use:\n```text\nlet x = [1];\n```",
            ),
            ("~~~rust\na ``` b", "````text\na ``` b\n````"),
            ("Use:\n\n    panic!()", "Use:\n\npanic!()"),
            ("-      panic!()", "- panic!()"),
            ("> ```\n> panic!()", "\\> \\`\\`\\`\n\\> panic!()"),
        ] {
            assert_eq!(lines(text).join("\n"), expected);
        }
    }

    #[test]
    fn only_web_links_are_links() {
        for (text, expected) in [
            ("one of [a, b] or <name>", "one of \\[a, b\\] or \\<name>"),
            ("`[a-z]*` and a*b", "`[a-z]*` and a\\*b"),
            (
                "see [docs](https://example.com/a_b).",
                "see [docs](https://example.com/a_b).",
            ),
            ("see [docs](../other.md)", "see \\[docs\\](../other.md)"),
            (
                "at https://example.com/a#b, or not",
                "at <https://example.com/a#b>, or not",
            ),
            ("a\rb\u{202e}c\0", "a\nb c"),
        ] {
            assert_eq!(lines(text).join("\n"), expected);
        }
    }
}
