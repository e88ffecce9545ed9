//! What an upgrade says of a program, and what it keeps as it was.

use serde_json::{Value, json};

use crate::scratch::{PROVIDER, RUNTIME, Scratch, assert_has};

const PROGRAM: &str = r#"use ironform::prelude::*;
use ironform::terraform::declare;
use ironform_provider_demo::{disk::Disk, server::Server};

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let disk = stack.add("data", Disk::builder().name("planted-value").size(1));
    let disks = stack.local("disks", [disk]);
    stack.output("hours", disks.map(|disk| disk.backup().map(|it| it.hour())));
    stack.add("web", declare(Server::builder().image("a")).set_attribute(&["novel"], 1));
    stack.write_hcl("out")
}
"#;

/// The one test that builds a program, which it does twice.
#[test]
fn the_report_says_what_affects_the_program_and_changes_nothing() {
    let project = Scratch::new();
    project.run(0, &format!("init --runtime {RUNTIME}"));
    project.write("demo.json", PROVIDER);
    project.run(0, "add provider acme/demo 1.0.0 --from demo.json");
    project.write("src/main.rs", PROGRAM);

    let mut next: Value = PROVIDER.parse().unwrap();
    let resources =
        &mut next["provider_schemas"]["registry.opentofu.org/acme/demo"]["resource_schemas"];
    let disk = &mut resources["demo_disk"]["block"];
    disk["attributes"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| name != "size" && name != "tags");
    disk["attributes"]["zone"] = json!({"type": "string", "required": true});
    disk["attributes"]["tier"] = json!({"type": "string", "optional": true});
    disk["block_types"]["backup"]["block"]["attributes"]["hour"]["deprecated"] = json!(true);
    resources["demo_server"]["block"]["attributes"]["novel"] =
        json!({"type": "number", "optional": true});
    project.write("next.json", next.to_string());

    let config = project.read("ironform.toml");
    let upgrade = "upgrade demo 2.0.0 --from next.json --deny affected";
    let said = project.run(1, &format!("{upgrade} --format json --report report.md"));
    let report: Value = said.stdout.parse().unwrap();
    let changes = report["changes"].as_array().unwrap();
    let line = |at: &Value| at.as_str().unwrap().split(':').nth(1).unwrap().to_owned();
    let lines = |change: &Value| {
        let mut lines = Vec::from_iter(change["used_at"].as_array().unwrap().iter().map(line));
        lines.dedup();
        format!(
            "{} {}",
            change["schema_path"].as_str().unwrap(),
            lines.join(",")
        )
    };
    let mut used = Vec::from_iter(changes.iter().map(lines));
    used.sort();
    let expected = [
        "demo_disk.backup.hour 9",
        "demo_disk.size 7",
        "demo_disk.tags ",
        "demo_disk.tier ",
        "demo_disk.zone 7",
        "demo_server.novel 10",
    ];
    assert_eq!(used, expected, "{}", said.stderr);
    let error = &report["program"]["errors"][0];
    let cause = &changes[usize::try_from(error["change"].as_u64().unwrap()).unwrap()];
    assert_eq!(
        (line(&error["at"]).as_str(), &cause["schema_path"]),
        ("7", &json!("demo_disk.size"))
    );

    let markdown = project.read("report.md");
    assert_has(
        &markdown,
        &["no longer compiles", "### Changes that affect", "<details>"],
    );
    assert!(!(markdown + &said.stdout).contains("planted-value"));
    assert_eq!(project.read("ironform.toml"), config);
    assert!(!project.path("out").exists());
    assert_has(&project.read("generated/demo/src/disk.rs"), &["fn size("]);

    let said = project.run(1, &format!("{upgrade} --no-run"));
    assert_has(&said.stderr, &["no record says whether"]);
}

#[test]
fn a_program_that_does_not_run_gives_the_plain_report() {
    let project = Scratch::project("");
    let said = project.run(0, "upgrade demo 2.0.0 --from demo.json --run --format json");
    assert_has(&said.stderr, &["does not build as it is"]);
    assert!(!said.stdout.contains("affected"), "{}", said.stdout);
}

#[test]
fn a_rule_is_tightened_or_loosened() {
    let project = Scratch::new();
    let schema = |name: Value, size: Value| {
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "App", "type": "object", "properties": {"name": name, "size": size}}).to_string()
    };
    let old = schema(
        json!({"type": "string", "maxLength": 9}),
        json!({"type": "integer", "minimum": 2, "maximum": 5}),
    );
    let new = schema(
        json!({"type": "string", "maxLength": 8, "pattern": "^a"}),
        json!({"type": "integer", "minimum": 1}),
    );
    project.write("old/app.json", old);
    project.write("new/app.json", new);
    let report: Value = project
        .run(0, "diff old new --format json")
        .stdout
        .parse()
        .unwrap();
    let words = |it: &Value| {
        format!(
            "{} {} {}",
            it["class"], it["detail"], it["breaks"]["configurations"]
        )
        .replace(['"', '\\'], "")
    };
    let mut found = Vec::from_iter(report["changes"].as_array().unwrap().iter().map(words));
    found.sort();
    let expected = [
        "rule-loosened min 2 → min 1 false",
        "rule-loosened no longer max 5 false",
        "rule-tightened max_length 9 → max_length 8 true",
        "rule-tightened pattern ^a true",
    ];
    assert_eq!(found, expected);
}

fn union_of(variants: &[usize]) -> String {
    let variant = |id: &usize| match id {
        0 => json!({"type": "array", "items": {"type": "string"}}),
        1 => json!({"type": "array", "items": {"type": "integer"}}),
        _ => {
            json!({"type": "object", "properties": {"shared": {"type": "string"}, format!("own{id}"): {"type": "string"}}, "additionalProperties": false})
        }
    };
    let choice = json!({"oneOf": Vec::from_iter(variants.iter().map(variant))});
    json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "App", "type": "object", "properties": {"choice": choice}}).to_string()
}

/// Each step adds one variant or moves one, at places that a seeded generator picks.
#[test]
fn adding_or_moving_a_variant_renames_no_other() {
    use proptest::prelude::RngExt;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let project = Scratch::new();
    let (mut variants, mut waiting) = (vec![2, 0, 3], vec![4, 5, 1, 6]);
    project.write("app.json", union_of(&variants));
    project.write(
        "ironform.toml",
        format!("format = 1\nruntime = {:?}\n", RUNTIME),
    );
    project.run(0, "add json-schema app.json --name app");
    for step in 0..10 {
        let added = waiting.pop_if(|_| step % 2 == 0);
        let moved =
            added.unwrap_or_else(|| variants.remove(random.random_range(0..variants.len())));
        variants.insert(random.random_range(0..=variants.len()), moved);
        project.write("app.json", union_of(&variants));
        let said = project.run(
            0,
            &format!("upgrade app {step} --from app.json --format json"),
        );
        let report: Value = said.stdout.parse().unwrap();
        let classes = Vec::from_iter(
            report["changes"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| &it["class"]),
        );
        assert_eq!(
            classes,
            Vec::from_iter(added.map(|_| "variant-added")),
            "{variants:?}"
        );
        project.run(0, "generate --check");
    }
    assert_has(&project.read("ironform.toml"), &["variants = {"]);
}

#[test]
fn workflows_go_to_the_root_of_the_repository_and_replace_nothing() {
    let project = Scratch::new();
    project.write(".git/HEAD", "");
    project.run(
        0,
        "init infra --github --git https://example.com/ironform --rev abc",
    );
    let check = ".github/workflows/ironform-check.yml";
    assert_has(
        &project.read(check),
        &[r#"working-directory: "infra""#, r#"REV: "abc""#],
    );
    project.write(check, "mine");
    project.refuses("init infra --github", &["ironform-check.yml"]);
}
