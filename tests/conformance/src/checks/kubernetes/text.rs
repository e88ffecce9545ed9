//! Strings and YAML syntax that a reader or a writer could get wrong.

use std::collections::BTreeMap;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::{pass, read_with_kubectl};
use crate::harness::{Context, Result, Run, at_least};

/// Strings that YAML would read as something else if they were not quoted.
const LOOK_ALIKES: &str = "no 1e3 0777 12:30 = y N on Off YES true null Null ~ << 0891 0x1F 0o17 \
    0b11 1_000 -_1 +1 .5 1. -.inf .NaN 1e-3 2024-01-31 2001-12-14t21:59:43.10-05:00 190:20:30.15 \
    --- ... - -- ? ! !!str & *a | > % @ ` # , [] {} '' \"\" ${HOME} 18446744073709551616";

const PIECES: &[&str] = &[
    " ",
    " ",
    "  ",
    "\n",
    "\n",
    "\n\n",
    "\r",
    "\r\n",
    "\t",
    ":",
    ": ",
    " #",
    "- ",
    "\\",
    "\"",
    "'",
    "a",
    "word",
    "0",
    "7",
    "e",
    "_",
    ".",
    "é",
    "日本",
    "🦀",
    "\0",
    "\u{7}",
    "\u{1b}",
    "\u{7f}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{2029}",
    "\u{feff}",
    "\u{fffd}",
    "\u{ffff}",
    "\u{10ffff}",
];

/// Strings of up to `longest` pieces, the same on every run.
fn random_strings(pieces: &[&str], count: usize, longest: usize) -> Vec<String> {
    let mut state = 0x1f0f_u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let string = |_| {
        (0..=below(longest))
            .map(|_| pieces[below(pieces.len())])
            .collect()
    };
    (0..count).map(string).collect()
}

pub fn strings(context: &Context) -> Result {
    let look_alikes: Vec<&str> = LOOK_ALIKES.split(' ').collect();
    let values = (look_alikes.iter().map(|text| text.to_string()))
        .chain([String::new()])
        .chain(random_strings(&[PIECES, &look_alikes].concat(), 3000, 5))
        .chain(random_strings(PIECES, 3000, 12))
        .chain(random_strings(
            &["\n", " ", "\t", "a", "#", "---", "b: "],
            3000,
            8,
        ));
    let mut data: BTreeMap<String, String> = values
        .enumerate()
        .map(|(index, value)| (format!("k{index}"), value))
        .collect();
    let can_be_key = |text: &&&str| {
        !text.starts_with("..")
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    data.extend(
        look_alikes
            .iter()
            .filter(can_be_key)
            .map(|key| (key.to_string(), "key".into())),
    );

    let yaml = pass(context, "config-map", &[json!(data).to_string()])?.remove(0)?;
    let yaml = yaml.as_str().context("no YAML")?;
    // To apply on the server's side, kubectl sends JSON that the server reads as YAML, and so
    // loses DEL and the C1 controls however the file spells them.
    let create = [
        "create",
        "--validate=strict",
        "--output=json",
        "--filename=-",
    ];
    let stored: Value = (context.cluster()?.kubectl().args(create).run_with(yaml)?).parse()?;
    let read_back = pass(context, "read-typed", &[yaml.to_owned()])?.remove(0)?;
    for (reader, found) in [
        ("the server", &stored["data"]),
        ("from_yaml", &read_back[0]["data"]),
    ] {
        for (key, value) in &data {
            ensure!(
                found[key] == **value,
                "{reader} has {} for {key}: {value:?}",
                found[key]
            );
        }
        ensure!(
            *found == json!(data),
            "{reader} has keys that were not sent"
        );
    }
    at_least("strings", data.len(), 9000)
}

const HEAD: &str = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n";
const JSON_HEAD: &str = r#""apiVersion":"example.com/v1","kind":"Sample","metadata":{"name":"a"}"#;

const BODIES: &[&str] = &[
    "keys: {on: a, n: b, 0x10: c, 1.5: d, '~': e, \"<<\": f}\n",
    "a: &a {p: 1, q: 2}\nb: &b {q: 3, r: 4}\nafter: {<<: *a, p: 9}\nbefore: {p: 9, <<: *a}\nboth: {<<: [*a, *b]}\n",
    "a: &x 1\nb: *x\nc: &x [2]\nd: *x\ne: <<\n",
    "tags: [!!str 1, !!int '2', !!float 3, !!bool 'yes', !!null '', !!binary aGk=, !own 4, ! 5]\n",
    "empty:\nlist:\n-\n- ''\nsame: 1\nsame: 1\n",
    "text: |\n  no line break at the end",
    "a: >\n  folded\n  line\n\n    kept\nb: |+\n  x\n\nc: plain\n  more\nd: 'it''s\n\n  so'\n",
    "text: |\r\n  one\r\n  two\r\nnext: \"\\x41\\u00e9\\N\\_\"\r\n",
    "flow: [\n1, {a: b,\nc: d},\n]\nurl: [http://a:1/b, {k: v:w}]\n",
    "quoted: \"one\ntwo\"\ntab:\tvalue\n",
];

pub fn reading(context: &Context) -> Result {
    let pieces = [
        "0", "0", "1", "7", "9", "_", ".", "e", "E", "-", "+", "x", "o", "b", "F", ":3",
    ];
    let scalars = random_strings(&pieces, 4000, 5)
        .into_iter()
        .filter(|text| text != "-");
    let words = LOOK_ALIKES
        .split(' ')
        .filter(|text| text.starts_with(char::is_alphanumeric));
    let lines = scalars
        .chain(words.map(str::to_owned))
        .map(|text| format!("{text:?}: {text}\n"));
    let mut texts = vec![format!("{HEAD}{}", lines.collect::<String>())];
    texts.extend(BODIES.iter().map(|body| format!("{HEAD}{body}")));
    texts.extend([
        format!("\u{feff}# comment\n---\n---\n{HEAD}...\n--- # comment\n{HEAD}---\n# nothing\n"),
        format!("{{\n\t{JSON_HEAD},\n\t\"text\": \"\\ud83e\\udd80\\/\", \"n\": 1.5e3\n}}{{{JSON_HEAD}}}\n"),
        format!("apiVersion: v1\nkind: List\nitems:\n- {{{JSON_HEAD}}}\n- {{{JSON_HEAD}}}\n"),
        "apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: a}\n".to_owned(),
    ]);

    let mut expected = read_with_kubectl(context, &texts)?.into_iter();
    at_least("objects", expected.len(), 18)?;
    for (text, outcome) in texts.iter().zip(pass(context, "read-untyped", &texts)?) {
        for found in serde_json::from_value::<Vec<Value>>(outcome.context(text.clone())?)? {
            let expected = expected.next().context("kubectl found fewer objects")?;
            let fields = expected
                .as_object()
                .into_iter()
                .chain(found.as_object())
                .flatten();
            for (key, _) in fields {
                let (expected, found) = (&expected[key], &found[key]);
                ensure!(
                    found == expected,
                    "for `{key}`, kubectl has {expected} and from_yaml {found}"
                );
            }
        }
    }
    ensure!(expected.next().is_none(), "kubectl found more objects");
    Ok(())
}
