//! Seeded random strings, in each position that escapes them differently.

use ironform::prelude::*;
use ironform::terraform::functions::{join, jsondecode, jsonencode};
use serde_json::json;

/// There are no combining marks, because Terraform normalises every string to NFC.
const PIECES: &[&str] = &[
    "$", "$", "%", "{", "}", "${", "%{", "$${", "%%{", "~", "\"", "'", "\\", "\\n", "\\u00e9",
    "\n", "\n", "\r", "\r\n", "\t", " ", "  ", "\0", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}",
    "\u{2028}", "\u{202e}", "\u{feff}", "é", "世", "🚀", "EOT", "EOF", "<<", "#", "//", "/*",
    "for", "null", "a", "7", "-", ".", "=", ",", "[", "]", "(", "var.x",
];

/// Pieces that a heredoc can hold, so that some of the strings are written as one.
const LINE_PIECES: &[&str] = &[
    "\n", "\n", " ", "  ", "\t", "a", "EOT", "$", "%", "{", "}", "${", "\\", "\"", "~", "é",
    "\u{a0}",
];

fn random_strings(count: usize) -> Vec<String> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let string = |index| {
        let (pieces, most, end) = if index % 3 == 0 {
            (LINE_PIECES, 14, "\n")
        } else {
            (PIECES, 7, "")
        };
        (0..below(most))
            .map(|_| pieces[below(pieces.len())])
            .collect::<String>()
            + end
    };
    (0..count).map(string).collect()
}

/// A stack, and the outputs that it must have.
pub fn stack() -> (Stack, serde_json::Value) {
    let strings = random_strings(900);
    let mut stack = Stack::new();
    let defaults = stack.variable(
        "defaults",
        Variable::<List<String>>::new().default(&strings),
    );
    let x = stack.variable("x", Variable::<String>::new().default("X"));
    stack.output("defaults", defaults);
    let mut expected = json!({"defaults": strings});
    for (index, (text, next)) in strings
        .iter()
        .zip(strings.iter().cycle().skip(1))
        .enumerate()
    {
        let keyed = [(text, next)].into_expr();
        let positions: Map<Dynamic> = map! {
            "value" => text,
            "key" => &keyed,
            "lookup" => keyed.get(text),
            "beside" => template!("{}{}{}{}{}", text, x, next, x, text),
            "argument" => template!("<{}>", join(text, list![&x, template!("{}{}", next, x)])),
            "encoded" => jsondecode(jsonencode(keyed)),
        };
        let name = format!("s{index}");
        stack.output(&name, positions);
        expected[name] = json!({
            "value": text,
            "key": {text: next},
            "lookup": next,
            "beside": format!("{text}X{next}X{text}"),
            "argument": format!("<X{text}{next}X>"),
            "encoded": {text: next},
        });
    }
    (stack, expected)
}
