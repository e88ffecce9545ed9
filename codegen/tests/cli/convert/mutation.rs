//! Mutated input gives a program that parses or an error about the file, and never a panic.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{MODULE, command, with};
use crate::scratch::IRONFORM;

const BLOCKS: &str = r#"
variable "a" {
  type    = map(object({ b = optional(list(number), [1]) }))
  default = { c = {} }
}
provider "demo" { alias = "x" }
locals { d = [for k, v in var.a : "%{ if v.b[0] > 1 ~} ${k} %{ endif }" if try(v.b[*], null) != []] }
module "e" {
  source    = "f/g/h"
  for_each  = toset(local.d)
  providers = { demo = demo.x }
}
resource "terraform_data" "i" {
  input = lookup(merge(var.a, {}), "c", -1.5)
  lifecycle { ignore_changes = [input] }
  provisioner "local-exec" { command = self.id }
}
import {
  to = terraform_data.i
  id = "j"
}
check "k" {
  assert {
    condition     = module.e["l"].m
    error_message = "n"
  }
}
"#;

const JSON: &str = r#"{"variable": {"a": {"type": "list(string)"}},
"terraform": {"required_providers": {"demo": {"source": "acme/demo"}}},
"resource": {"demo_disk": {"b": {"name": "${var.a[0]}", "depends_on": ["var.a"],
"dynamic": {"backup": {"for_each": "${var.a}", "iterator": "c", "content": {"hour": "${c.key}"}}}}}}}"#;

/// Most of these leave the syntax whole, so that the later steps get to see them.
const WORDS: &[&str] = &[
    "",
    "null",
    "[]",
    "{}",
    "1e999999999999",
    "self",
    "each",
    "count",
    "dynamic",
    "content",
    "_",
    "é",
    "var",
    "resource",
    "locals",
    "lifecycle",
    "provider",
    "for_each",
    "one",
    "concat",
    "a.b",
    "a[*]",
    "\"",
    "${",
    "/*",
];

/// Where each word of the text is.
fn words(text: &str) -> Vec<std::ops::Range<usize>> {
    let all = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    (all.filter(|word| !word.is_empty())
        .map(|word| start(word)..start(word) + word.len()))
    .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        cases: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changed_words(
        (name, original) in select(vec![("a.tf", MODULE), ("a.tf", BLOCKS), ("a.tf.json", JSON)]),
        changes in prop::collection::vec((any::<Index>(), select(WORDS), any::<Option<Index>>()), 1..3),
    ) {
        let mut text = original.to_owned();
        for (at, word, copy) in changes {
            let all = words(&text);
            let word = copy.map_or(word, |from| &text[from.get(&all).clone()]).to_owned();
            text.replace_range(at.get(&all).clone(), &word);
        }
        let scratch = with(name, &text);
        let mut ironform = Command::new(IRONFORM);
        let output = ironform.args(command("in").split(' ')).current_dir(scratch.path("")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => prop_assert!(syn::parse_file(&scratch.read("out/src/main.rs")).is_ok(), "{text}"),
            code => prop_assert!(code == Some(1) && said.contains(name), "{text}\n{said}"),
        }
    }
}
