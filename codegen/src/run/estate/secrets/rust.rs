//! Secrets in a quoted line of Rust, which can spell a text in many ways and put it together.

use super::{HIDDEN, PIECE, SHORT, Secrets};

impl Secrets {
    /// Hides each string that holds a secret however it is escaped, or is a good piece of one.
    pub fn hide_in_rust(&self, line: &str) -> String {
        replace_strings(line, |_, value| {
            let is_in = |piece: &str, secret: &String| {
                let is_much = piece.len() >= PIECE || piece.len() >= SHORT.max(secret.len() / 3);
                is_much && secret.contains(piece)
            };
            // The braces are those of a format string.
            let is_piece = (value.split(['{', '}']))
                .any(|piece| self.plain.iter().any(|secret| is_in(piece, secret)));
            (is_piece || self.hide(value) != value).then(|| HIDDEN.to_owned())
        })
    }
}

/// For when nothing says what is secret. Each string keeps its width, so that marks below it fit.
pub(in super::super) fn mask_strings(line: &str, is_harmless: impl Fn(&str) -> bool) -> String {
    replace_strings(line, |spelled, value| {
        (!is_harmless(value)).then(|| "*".repeat(spelled.chars().count()))
    })
}

/// Masks a line of the compiler's, if it quotes code.
pub(in super::super) fn mask_quoted_rust(line: &str) -> String {
    let is_in_margin = line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    mask_strings(line, |_| !is_in_margin && !line.contains("help:"))
}

/// `replace` gets what is between each pair of quotes, as it is spelled and as what it means.
fn replace_strings(line: &str, replace: impl Fn(&str, &str) -> Option<String>) -> String {
    let (mut done, mut rest) = (String::new(), line);
    while let Some(quote) = rest.find('"') {
        let (before, after) = rest.split_at(quote + 1);
        done += before;
        rest = after;
        let prefix = &before[..quote];
        if prefix.ends_with('\'') && after.starts_with('\'') {
            continue;
        }
        let hashes = &prefix[prefix.trim_end_matches('#').len()..];
        let is_raw = prefix.trim_end_matches('#').ends_with('r');
        let is_escaped = |at: usize| (at - after[..at].trim_end_matches('\\').len()) % 2 == 1;
        let end = match is_raw {
            true => after.find(&format!("\"{hashes}")),
            false => (after.match_indices('"').map(|(at, _)| at)).find(|at| !is_escaped(*at)),
        };
        let spelled = &after[..end.unwrap_or(after.trim_end().len())];
        let value = match syn::parse_str::<syn::LitStr>(&format!("\"{spelled}\"")) {
            Ok(literal) if !is_raw => literal.value(),
            _ => spelled.trim_end_matches('\\').to_owned(),
        };
        done += replace(spelled, &value).as_deref().unwrap_or(spelled);
        done.extend(end.map(|_| '"'));
        rest = &after[end.map_or(spelled.len(), |end| end + 1)..];
    }
    done + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_pieces_do_not_get_past() {
        let mut secrets = Secrets::default();
        secrets.add("hunter2-\"é\"");
        let line = r##"add("db", '"', "hunter\x32-\"\u{e9}\"", r#"hunter2-"é""#, "hunter{}")"##;
        let shown = r##"add("db", '"', "(sensitive)", r#"(sensitive)"#, "(sensitive)")"##;
        assert_eq!(secrets.hide_in_rust(line), shown);
    }

    #[test]
    fn a_mask_keeps_the_width() {
        let masked = mask_quoted_rust("12 | f(\"a\\\"b\", \"open\n");
        assert_eq!(masked, "12 | f(\"****\", \"****\n");
    }
}
