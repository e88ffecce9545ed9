//! A provider's rules file through the life of its pin, and patches to rules.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::scratch::{PROVIDER, Scratch, assert_has, provider_with, replaced};

const FILE: &str = "schemas/demo.rules.jsonl";
const DISK: &str = "generated/demo/src/disk.rs";
const ADD: &str = "add provider acme/demo 1.0.0 --terraform ./tool";
const LEARN_AGAIN: &str = "upgrade demo 1.0.0 --terraform ./tool";

const RULES: &str = r#"{"format":1,"provider":"acme/demo","version":"1.0.0"}
{"in":"demo_disk","at":"/size","max":500}
{"in":"demo_disk","at":"/size","min":10}
"#;
const MAX: &str = r#"{"at":"/size","max":500}"#;

/// What `validate` does for a provider whose one rule is the range of `size`.
const VALIDATE: &str = r#"cd "${1#-chdir=}"; awk '
BEGIN { printf "{\"diagnostics\": [{\"severity\": \"warning\", \"summary\": \"old\"}" }
$1 == "size" && ($3 < 10 || $3 > 500) {
  printf ", {\"severity\": \"error\", \"summary\": \"expected size to be in the range (10 - 500)\""
  printf ", \"range\": {\"filename\": \"%s\", \"start\": {\"line\": %d}}}", FILENAME, FNR
}
END { print "]}" }' *.tf"#;

/// Gives the project a stand-in for `tofu`, with this shell code for `validate`.
fn set_tool(project: &Scratch, validate: &str) {
    let script = format!(
        "#!/bin/sh\ncase \"$2\" in\nproviders) cat dump.json ;;\nvalidate) {validate} ;;\n\
         *) echo '{{}}' ;;\nesac\n"
    );
    // `cp` writes it: a file that this process had open might still be open in another test's fork.
    project.write("tool.txt", script);
    project.finish(Some(0), Command::new("cp").args(["tool.txt", "tool"]));
    std::fs::set_permissions(project.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
}

fn started() -> Scratch {
    let project = Scratch::started();
    project.write("dump.json", PROVIDER);
    set_tool(&project, VALIDATE);
    project
}

fn learnt() -> Scratch {
    let project = started();
    assert_has(&project.run(0, ADD).stderr, &["Learning", "Learnt 2 rules"]);
    project
}

#[track_caller]
fn assert_rules(project: &Scratch, has_rules: bool) {
    assert_eq!(project.path(FILE).exists(), has_rules);
    assert_eq!(
        project.read("ironform.toml").contains("rules_checksum"),
        has_rules
    );
    assert_eq!(project.read(DISK).contains(MAX), has_rules);
    assert!(
        !project
            .run(0, "generate --check")
            .stderr
            .contains("warning")
    );
}

#[test]
fn rules_are_stored_with_the_pin_and_go_with_it() {
    let project = learnt();
    assert_eq!(project.read(FILE), RULES);
    set_tool(&project, "exit 1");
    assert_rules(&project, true);
    project.run(0, "remove demo");
    assert_eq!(project.below("schemas"), Vec::<String>::new());
}

#[test]
fn a_source_without_rules_gets_them_from_an_upgrade_to_the_same_version() {
    for (add, validate, said) in [
        (
            "add provider acme/demo 1.0.0 --from dump.json",
            VALIDATE,
            "Generated",
        ),
        (&format!("{ADD} --no-rules"), VALIDATE, "Generated"),
        (ADD, "exit 1", "no rules were learnt"),
    ] {
        let project = started();
        set_tool(&project, validate);
        assert_has(&project.run(0, add).stderr, &[said]);
        assert_rules(&project, false);
        set_tool(&project, VALIDATE);
        project.run(0, LEARN_AGAIN);
        assert_rules(&project, true);
    }
}

#[test]
fn a_provider_that_tells_nothing_has_an_empty_file() {
    let project = started();
    set_tool(&project, r#"echo '{"diagnostics": []}'"#);
    assert_has(&project.run(0, ADD).stderr, &["Learnt 0 rules"]);
    assert_eq!(project.read(FILE).lines().count(), 1);
    project.run(0, "generate --check");
}

#[test]
fn rules_last_as_long_as_their_version() {
    let project = learnt();
    project.run(0, "upgrade demo 1.0.0 --from dump.json");
    assert_rules(&project, true);
    project.run(0, "upgrade demo 2.0.0 --terraform ./tool");
    assert_eq!(project.read(FILE), replaced(RULES, "1.0.0", "2.0.0"));

    project.edit("ironform.toml", "2.0.0", "2.0.1");
    assert_has(
        &project.run(0, "generate").stderr,
        &["of version 2.0.0, not 2.0.1"],
    );
    assert!(!project.read(DISK).contains(MAX));

    let said = project.run(0, "upgrade demo 3.0.0 --from dump.json").stderr;
    assert_has(&said, &["these rules go"]);
    assert_rules(&project, false);
}

#[test]
fn ctrl_c_while_learning_changes_nothing() {
    let project = started();
    set_tool(&project, &format!("kill -s INT $PPID; {VALIDATE}"));
    project.refuses(ADD, &["interrupted"]);
}

#[test]
fn a_file_from_windows_gives_the_same_crate() {
    let project = learnt();
    project.write(FILE, format!("\u{feff}{}", RULES.replace('\n', "\r\n")));
    assert_rules(&project, true);
}

#[test]
fn a_damaged_file_is_reported_and_an_upgrade_repairs_it() {
    let project = learnt();
    for (text, said) in [
        (String::new(), "jsonl: the file is empty"),
        (RULES[..RULES.len() - 4].to_owned(), "ends in the middle"),
        (
            format!("{RULES}<<<<<<< HEAD\n"),
            "jsonl:4:1: this line is not",
        ),
        (
            replaced(RULES, "\"max\"", "\"maxx\""),
            "jsonl:2:1: unknown key `maxx`",
        ),
        (replaced(RULES, "500", "\"500\""), "jsonl:2:1: in `max`"),
        (
            replaced(RULES, "\"format\":1", "\"format\":2"),
            "this is format 2",
        ),
        (
            replaced(RULES, "500", "600"),
            "does not match this checksum",
        ),
    ] {
        project.write(FILE, text);
        project.refuses("generate", &[said]);
        project.run(0, LEARN_AGAIN);
        assert_eq!(project.read(FILE), RULES);
    }
    std::fs::remove_file(project.path(FILE)).unwrap();
    project.refuses("generate", &["is missing", "delete this line"]);
    project.run(0, LEARN_AGAIN);

    project.edit(FILE, "500", "600");
    assert_has(&project.run(0, "remove demo").stderr, &["this stays"]);
    assert_eq!(project.below("schemas"), ["demo.rules.jsonl"]);
}

#[test]
fn a_file_that_is_the_users_own_is_not_replaced() {
    let project = started();
    project.write(FILE, "my notes");
    project.refuses(ADD, &["demo.rules.jsonl"]);
}

fn patched(keys: &str) -> Scratch {
    let patch = format!("[[source.patch]]\nname = 'sizes'\ndefinition = 'demo_*'\n{keys}");
    let project = Scratch::project(&patch);
    project.write("demo.rules.jsonl", RULES);
    project
}

#[test]
fn a_patch_drops_and_adds_rules() {
    let project = patched(
        "drop_rules = ['max /size']\n\
         add_rules = [{ at = '/size', max = 900 }, { at = '/backup/*/hour', below = 24 }]",
    );
    assert!(!project.run(0, "generate").stderr.contains("warning"));
    let (disk, server) = (
        project.read("out/src/disk.rs"),
        project.read("out/src/server.rs"),
    );
    assert_has(&disk, &[r#""max":900"#, r#""min":10"#, r#""below":24"#]);
    assert_has(&server, &[r#""below":24"#]);
    assert!(!disk.contains(MAX) && !server.contains("900"));
}

#[test]
fn a_patch_that_could_do_nothing_is_reported() {
    let said = patched("drop_rules = ['max /sise']")
        .run(0, "generate")
        .stderr;
    assert_has(&said, &["finds no rule `max /sise`", "`max /size`"]);
    for (rule, said) in [
        ("at = '/sise', max = 1", "no field `sise`"),
        ("at = 'size', max = 1", "must start with `/`"),
        ("at = '/backup/hour', max = 1", "needs a `/*`"),
        ("at = '/size', pattern = 'a'", "of another type"),
        ("at = '/size', min = 1, max = 2", "must be two rules"),
        ("at = '/size'", "needs a test"),
        ("at = '/name', format = 'cidr'", "no format `cidr`"),
        (
            "at = '/name', one_of = ['a'], ignorecase = true",
            "unknown key `ignorecase`",
        ),
        (
            "at = '', when = '/name', requires = ['/sise']",
            "no field `sise`",
        ),
    ] {
        patched(&format!("add_rules = [{{ {rule} }}]"))
            .refuses("generate", &["ironform.toml:", said]);
    }
}

#[test]
fn diff_compares_rules_only_if_the_new_dump_has_some() {
    let project = learnt();
    for (old, new, has_changes) in [
        ("schemas/demo.json", "schemas/demo.json", false),
        ("schemas/demo.json", "dump.json", false),
        ("dump.json", "schemas/demo.json", true),
    ] {
        let said = project.run(0, &format!("diff {old} {new} --format json"));
        let report: serde_json::Value = said.stdout.parse().unwrap();
        assert_eq!(
            report["changes"] != serde_json::json!([]),
            has_changes,
            "{report}"
        );
    }
}

fn with_huge_provider() -> Scratch {
    let project = started();
    let huge = provider_with(|all| {
        for index in 0..1500 {
            all[format!("demo_filler_{index}")] = all["demo_disk"].clone();
        }
    });
    project.write("dump.json", huge);
    project
}

#[test]
fn a_huge_provider_is_asked_nothing_until_a_resource_is_used() {
    let project = with_huge_provider();
    let said = project.run(0, &format!("{ADD} --by-use"));
    assert!(!said.stderr.contains("Learnt") && !said.stderr.contains("warning"));
    assert_has(&project.read(FILE), &[r#""only":[]"#]);

    project.write("src/main.rs", "use ironform_provider_demo::disk::Disk;");
    assert_has(
        &project.run(0, "generate").stderr,
        &["the selection has grown"],
    );
    project.run(0, &format!("{LEARN_AGAIN} --deny breaking"));
    assert_rules(&project, true);
}

#[test]
fn a_conversion_asks_a_huge_provider_only_about_what_it_uses() {
    let project = with_huge_provider();
    project.finish(Some(0), Command::new("cp").args(["tool", "tofu"]));
    project.write(
        "in/main.tf",
        r#"terraform {
          required_providers {
            demo = { source = "acme/demo", version = "1.0.0" }
          }
        }
        resource "demo_filler_7" "a" { name = "a" }"#,
    );
    let path = std::env::var("PATH").unwrap();
    let mut convert = Command::new(crate::scratch::IRONFORM);
    (convert.args(["convert", "in", "--out", "out", "--fetch"]))
        .env("PATH", format!("{}:{path}", project.path("").display()));
    assert_has(
        &project.finish(Some(0), &mut convert).stderr,
        &["Learnt 2 rules"],
    );
}

#[test]
fn a_huge_provider_is_asked_only_about_the_selection() {
    let project = with_huge_provider();
    let said = project.run(0, &format!("{ADD} --include demo_filler_7"));
    assert_has(&said.stderr, &["Learnt 2 rules"]);
    assert_has(
        &project.read(FILE),
        &[r#""only":["demo_filler_7","provider"]"#],
    );

    let said = project.run(0, "add provider acme/demo --include demo_disk");
    assert_has(
        &said.stderr,
        &["the selection has grown", "upgrade SOURCE 1.0.0"],
    );
    assert!(!project.read(DISK).contains(MAX));
    project.run(0, &format!("{LEARN_AGAIN} --deny breaking"));
    assert_rules(&project, true);
}
