//! Tokens as the text of a file.

use proc_macro2::{TokenStream, TokenTree};

use super::text::Items;
use crate::error::{Error, Result};
use crate::write::MARKER;

pub(super) fn file(path: String, tokens: TokenStream, items: Items) -> Result<(String, String)> {
    let syntax: syn::File = syn::parse2(tokens).map_err(|cause| {
        Error::new(format!("the code for {path} is not valid Rust: {cause}"))
            .help("this is a fault in Ironform; please report it with the schema")
    })?;
    Ok((path, space_out(&prettyplease::unparse(&syntax), items)))
}

/// `prettyplease` leaves no blank lines, so this puts them between items. Schema text cannot
/// confuse it: that is only ever in one-line comments and escaped strings.
fn space_out(code: &str, mut items: Items) -> String {
    let mut text = format!("// {MARKER}\n\n");
    let mut previous = "";
    for line in code.lines() {
        let item = items.take(line);
        let start = item.as_deref().and_then(|it| it.lines().next());
        if is_boundary(previous, start.unwrap_or(line)) {
            text.push('\n');
        }
        previous = if item.is_some() { "}" } else { line };
        match item.or_else(|| unfolded_rules(line)) {
            Some(lines) => text.push_str(&lines),
            None => push_tidied(&mut text, line),
        }
        text.push('\n');
    }
    text
}

/// A table of rules that is short enough for one line gets a line for each rule all the same.
fn unfolded_rules(line: &str) -> Option<String> {
    const START: &str = "const RULES: &[&str] = &[";
    let items: TokenStream = line.strip_prefix(START)?.strip_suffix("];")?.parse().ok()?;
    let lines: String = (items.into_iter())
        .filter(|token| matches!(token, TokenTree::Literal(_)))
        .map(|literal| format!("    {literal},\n"))
        .collect();
    Some(format!("{START}\n{lines}];"))
}

fn is_boundary(previous: &str, line: &str) -> bool {
    let is_top_level = !line.starts_with([' ', '}', ')', ']']);
    let is_head = |line: &str| line.starts_with("//!") || line.starts_with("#![");
    match previous {
        "    }" => line.starts_with("    ///"),
        "}" | "];" => true,
        _ if previous.starts_with("const RULES") && previous.ends_with(';') => true,
        _ if previous.starts_with("static ") && previous.ends_with(';') => true,
        _ if is_head(previous) => !is_head(line) || line.as_bytes()[0] != previous.as_bytes()[0],
        _ if previous.ends_with(';') && is_top_level => {
            let starts_item = ["///", "impl ", "impl<", "static ", "#[allow", "use "]
                .iter()
                .any(|start| line.starts_with(start));
            starts_item || previous.starts_with("use ") || previous.starts_with("mod ")
        }
        _ => false,
    }
}

/// Inside a macro call `prettyplease` sees only tokens, and prints `crate ::A < B >`.
fn push_tidied(text: &mut String, line: &str) {
    let (head, code) = line.split_at(line.rfind('"').unwrap_or(0));
    if line.trim_start().starts_with("//") || !(code.contains("crate ::") || code.contains(" < ")) {
        return text.push_str(line);
    }
    text.push_str(head);
    text.push_str(
        &code
            .replace("crate ::", "crate::")
            .replace(" < ", "<")
            .replace(" >", ">"),
    );
}
