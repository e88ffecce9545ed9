//! Input past the limits in docs/limits.md is refused within a cap on memory and time.

use std::process::Command;

use serde_json::{Map, Value, json};

use crate::scratch::{AZURE, IRONFORM, PROVIDER, Scratch, assert_has, reading, replaced};

/// Runs `generate` in 1 GiB of address space. The cap on CPU time only turns a hang into a failure.
#[track_caller]
fn capped(project: &Scratch, code: i32) -> String {
    let script = "ulimit -c 0; ulimit -v 1048576; ulimit -t 60; exec \"$0\" generate";
    let mut command = Command::new("sh");
    // Each thread reserves address space, so the cap would otherwise depend on the machine.
    command.env("RAYON_NUM_THREADS", "2");
    (project.finish(Some(code), command.args(["-c", script, IRONFORM]))).stderr
}

#[track_caller]
fn refused(name: &str, contents: impl AsRef<[u8]>, expected: &[&str]) {
    let project = reading(name, contents);
    assert_has(&capped(&project, 1), expected);
    assert!(!project.path("out").exists());
}

fn json_schema(definitions: Map<String, Value>) -> String {
    let properties = json!({"root": reference(0)});
    let draft = "http://json-schema.org/draft-07/schema#";
    json!({"$schema": draft, "properties": properties, "definitions": definitions}).to_string()
}

fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/definitions/D{index}")})
}

/// `count` definitions that each lead to the next, and then `last`.
fn chain(count: usize, link: fn(Value) -> Value, last: Value) -> String {
    let links = (0..count).map(|index| (format!("D{index}"), link(reference(index + 1))));
    json_schema(links.chain([(format!("D{count}"), last)]).collect())
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let project = reading("a.json", PROVIDER);
    let file = std::fs::File::options()
        .write(true)
        .open(project.path("a.json"));
    file.unwrap().set_len((1 << 30) + 1).unwrap();
    assert_has(&capped(&project, 1), &["a.json", "limit of 1024 MiB"]);
}

#[test]
fn nesting_is_generated_up_to_the_limit_and_refused_past_it() {
    let nested = |depth: usize| {
        let open = r#"{"block_types": {"a": {"nesting_mode": "single", "block": "#.repeat(depth);
        let block = format!("{open}{{}}{}", "}}}".repeat(depth));
        replaced(
            PROVIDER,
            "\"resource_schemas\": {",
            &format!("\"resource_schemas\": {{\"demo_deep\": {{\"block\": {block}}},"),
        )
    };
    let limit = "limit of 127 levels";
    capped(&reading("a.json", nested(40)), 0);
    refused("a.json", nested(41), &["a.json:6:", limit]);
    refused("a.json", nested(100_000), &["a.json:6:", limit]);
    refused("a.json", "[".repeat(1_000_000), &["a.json:1:", limit]);
    for level in ["- ", "[", "{a: "] {
        refused("a.yaml", level.repeat(10_000), &["a.yaml:1:", limit]);
    }

    let lists = format!("{}\"bool\"{}", "[\"list\",".repeat(9999), "]".repeat(9999));
    let deep_type = replaced(PROVIDER, r#"["map", "string"]"#, &lists);
    refused("a.json", deep_type, &["a.json:13:", limit]);

    let project = Scratch::project(&format!("include = {}", "[".repeat(100_000)));
    assert_has(&capped(&project, 1), &["ironform.toml:9:"]);
}

#[test]
fn runaway_aliases_are_refused() {
    let mut aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..30 {
        let items = format!("*a{}, ", level - 1).repeat(9);
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    refused("a.yaml", &aliases, &["a.yaml:", "alias"]);

    // Each of these documents is harmless by itself.
    let document: String = aliases.split_inclusive('\n').take(5).collect();
    let documents = format!("{document}---\n").repeat(300);
    refused("a.yaml", documents, &["a.yaml:", "250000 values"]);

    let long_text = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(9999));
    refused("a.yaml", long_text, &["a.yaml:", "alias"]);
}

#[test]
fn reference_cycles_and_endless_chains_are_refused() {
    let text = || json!({"type": "string"});
    for schema in [
        chain(0, |next| next, reference(0)),
        chain(2, |next| next, reference(0)),
        chain(2, |next| json!({"allOf": [next]}), reference(0)),
        chain(5000, |next| next, text()),
    ] {
        refused("a.json", schema, &["a.json:1:", "/definitions/D", "help:"]);
    }
    let holds_itself = replaced(
        AZURE,
        r#"{"$type": "StringType"}"#,
        r##"{"$type": "UnionType", "elements": [{"$ref": "#/2"}]}"##,
    );
    let said = capped(&reading("a.json", holds_itself), 0);
    assert_has(&said, &["warning: a.json:2:3", "takes any value"]);
}

#[test]
fn references_that_double_at_each_step_do_not_run_away() {
    let object = || json!({"properties": {"a": {"type": "string"}}});
    let alternatives = chain(30, |next| json!({"oneOf": [next, next]}), object());
    refused(
        "a.json",
        alternatives,
        &["a.json:1:", "over 200000 schemas"],
    );
    let links: [fn(Value) -> Value; 2] = [
        |next| json!({"allOf": [next, next]}),
        |next| json!({"properties": {"a": next, "b": next}}),
    ];
    for link in links {
        capped(&reading("a.json", chain(30, link, object())), 0);
    }
}
