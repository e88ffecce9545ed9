//! Oversized and damaged YAML.

use std::cell::Cell;

use ironform::kubernetes::{from_yaml, from_yaml_file, to_yaml};
use ironform::prelude::*;
use ironform_k8s::Object;
use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::reading::POD;
use super::{assert_problems, including};

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    assert_problems(from_yaml::<Dynamic>(text), &[("", limit)]);
}

/// The test's own thread has the small default stack.
#[test]
fn nesting_is_read_and_written_up_to_the_limit() {
    let crd = |levels: usize| {
        format!(
            "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: a}}, \
             spec: {{versions: [{{schema: {{openAPIV3Schema: {}{{}}{}}}}}]}}}}",
            "{not: ".repeat(levels - 6),
            "}".repeat(levels - 6),
        )
    };
    let mut chart = Chart::new();
    chart.add_all(from_yaml::<Object>(&crd(200)).unwrap());
    let written = including(&chart.to_yaml().unwrap()).to_values().unwrap();
    assert_eq!(written[0].to_string().matches("\"not\"").count(), 194);
    assert_refused(&crd(201), "limit of 200 levels");
}

#[test]
fn runaway_nesting_is_refused_in_every_spelling() {
    for level in ["[", "{a: ", "{\"a\":", "- ", "? "] {
        assert_refused(&level.repeat(100_000), "limit of 200 levels");
    }
    let link = |level: usize| format!("- &a{} [*a{level}]\n", level + 1);
    let chain: String = (0..300).map(link).collect();
    assert_refused(&format!("- &a0 x\n{chain}"), "limit of 200 levels");
}

#[test]
fn runaway_aliases_are_refused() {
    let link = |level: usize| format!("- &a{} [{}]\n", level + 1, format!("*a{level},").repeat(9));
    let laughs: String = (0..30).map(link).collect();
    assert_refused(&format!("- &a0 x\n{laughs}"), "limit of 64 MiB");

    let copies = |count| {
        format!(
            "- &a {{a: {}}}\n{}",
            "x".repeat(1 << 16),
            "- <<: *a\n".repeat(count)
        )
    };
    assert_eq!(from_yaml::<Dynamic>(&copies(500)).unwrap().len(), 1);
    assert_refused(&copies(1100), "limit of 64 MiB");
    assert_refused(&vec![copies(600); 2].join("---\n"), "limit of 64 MiB");
}

#[test]
fn an_oversized_text_is_refused_unread() {
    let size = (256 << 20) + 1;
    assert_refused(&"\0".repeat(size), "limit of 256 MiB");
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(size as u64).unwrap();
    assert_problems(
        from_yaml_file::<Dynamic>(&file),
        &[("", "limit of 256 MiB")],
    );
}

const PIECES: &[&str] = &[
    "\n",
    "\r",
    "\t",
    " ",
    "  ",
    "- ",
    ": ",
    "? ",
    ",",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "#",
    "|",
    ">-",
    "|9",
    "&web ",
    "*web",
    "<<",
    "!!int ",
    "!!binary ",
    "!",
    "%YAML",
    "\n---\n",
    "\n...\n",
    "0",
    "0x",
    "-",
    "1e999",
    "~",
    "é",
    "🦀",
    "\0",
    "\u{85}",
    "\u{feff}",
    "List",
    "items",
];

const OTHERS: [&str; 2] = [
    r#"{"apiVersion": "v1", "kind": "SecretList", "items": [{"metadata": {"generateName": "a-"}, "data": {"a": "aGk="}}]} {"a": 1}"#,
    "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a, labels: {a/b: c}}\nspec: {schedule: '1-5/2 * * * mon'}\n",
];

#[test]
fn mutated_yaml_gives_a_placed_error_or_data_that_survives_writing() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    };
    let (readable, refused) = (Cell::new(0), Cell::new(0));
    proptest!(config, |(
        original in select(vec![POD, OTHERS[0], OTHERS[1]]),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, select(PIECES)), 1..4),
    )| {
        let mut text: Vec<char> = original.chars().collect();
        for (at, cut, piece) in edits {
            let start = at.index(text.len());
            text.splice(start..text.len().min(start + cut), piece.chars());
        }
        let text = String::from_iter(text);

        let mut chart = Chart::new().namespace("shop").labels([("a", "b")]);
        let included = chart.include_yaml(&text);
        chart.visit(|_: &mut Object| {});
        let outcomes = [included, chart.to_yaml().map(drop), from_yaml::<Object>(&text).map(drop)];
        for error in outcomes.into_iter().filter_map(Result::err) {
            refused.set(refused.get() + 1);
            assert!(error.problems().iter().all(|it| it.location().is_some()), "{error}");
        }
        for document in from_yaml::<Dynamic>(&text).unwrap_or_default() {
            readable.set(readable.get() + 1);
            let yaml = to_yaml(&document).unwrap();
            assert_eq!(from_yaml::<Dynamic>(&yaml).unwrap(), [document], "{yaml}");
        }
    });
    // The edits must lead to both outcomes, or half of the test would not run.
    assert!(
        readable.get() >= 500,
        "only {readable:?} documents were read"
    );
    assert!(refused.get() >= 500, "only {refused:?} errors were seen");
}
