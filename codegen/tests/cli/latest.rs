//! `upgrade --all` and the version `latest`, against a stand-in for `tofu`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::scratch::{JSON_SCHEMA, PROVIDER, Scratch, assert_has, provider_with, replaced};

const OPTIONS: &str = "--no-rules --terraform ./tool";

/// Like a registry, it gives the version that is asked for, and otherwise the one in `NAME/newest`.
const TOOL: &str = r#"#!/bin/sh
asked=$(cat "${1#-chdir=}"/*.tf*)
name=$(echo "$asked" | grep -o 'acme/[a-z]*' | head -n 1 | cut -d / -f 2)
version=$(echo "$asked" | grep -o '[0-9]*\.[0-9]*\.[0-9][-a-z0-9]*' || cat "$name/newest")
case "$2" in
providers) cat "$name/$version.json" ;;
version) echo "{\"provider_selections\": {\"$name\": \"$version\"}}" ;;
esac
"#;

fn started() -> Scratch {
    let project = Scratch::started();
    // `cp` writes it: a file that this process had open might still be open in another test's fork.
    project.write("tool.txt", TOOL);
    project.finish(Some(0), Command::new("cp").args(["tool.txt", "tool"]));
    std::fs::set_permissions(project.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    project
}

fn publish(project: &Scratch, name: &str, version: &str, dump: &str) {
    let dump = replaced(dump, "acme/demo", &format!("acme/{name}"));
    let dump = dump.replace("\"demo_", &format!("\"{name}_"));
    project.write(&format!("{name}/{version}.json"), dump);
    project.write(&format!("{name}/newest"), version);
}

fn add(project: &Scratch, name: &str, version: &str) {
    publish(project, name, version, PROVIDER);
    project.run(0, &format!("add provider acme/{name} {version} {OPTIONS}"));
}

fn versions(project: &Scratch) -> Vec<String> {
    let config = project.read("ironform.toml");
    let lines = config
        .lines()
        .filter_map(|it| it.strip_prefix("version = "));
    lines.map(|it| it.replace('"', "")).collect()
}

/// `first` has a newer version that breaks, `second` one that does not, and `app` is from a file.
fn with_newer_versions() -> Scratch {
    let project = started();
    add(&project, "first", "1.0.0");
    add(&project, "second", "1.0.0");
    project.write("app.json", JSON_SCHEMA);
    project.run(0, "add json-schema app.json --name app");
    let fewer = provider_with(|all| drop(all.as_object_mut().unwrap().remove("demo_server")));
    let more = provider_with(|all| all["demo_gauge"] = json!({"block": {}}));
    publish(&project, "first", "2.0.0", &fewer);
    publish(&project, "second", "1.1.0", &more);
    project
}

#[test]
fn all_moves_what_can_be_looked_up_and_reports_on_each() {
    let project = with_newer_versions();
    let before = project.files();
    let dry = project.run(
        0,
        &format!("upgrade --all {OPTIONS} --format json --dry-run"),
    );
    assert!(project.files() == before, "a dry run changed files");

    let said = project.run(
        0,
        &format!("upgrade --all {OPTIONS} --format json --report report.md"),
    );
    assert_eq!(said.stdout, dry.stdout);
    assert_has(&said.stderr, &["Skipped app"]);
    assert_eq!(versions(&project), ["2.0.0", "1.1.0"]);
    let reports: Vec<Value> = serde_json::from_str(&said.stdout).unwrap();
    let bumps = Vec::from_iter(reports.iter().map(|it| &it["bump"]));
    assert_eq!(bumps, ["major", "minor"]);
    assert_has(&project.read("report.md"), &["## first", "## second"]);
    project.run(0, "generate --check");
}

#[test]
fn a_source_that_is_denied_or_fails_holds_no_other_back() {
    let project = with_newer_versions();
    let said = project.run(1, &format!("upgrade --all {OPTIONS} --deny breaking"));
    assert_has(&said.stdout, &["resource removed: first_server"]);
    assert_eq!(versions(&project), ["1.0.0", "1.1.0"]);

    project.write("first/newest", "3.0.0");
    publish(&project, "second", "1.2.0", PROVIDER);
    let said = project.run(1, &format!("upgrade --all {OPTIONS}"));
    assert_has(&said.stderr, &["cannot upgrade first"]);
    assert_eq!(versions(&project), ["1.0.0", "1.2.0"]);
    project.run(0, "generate --check");
}

#[test]
fn latest_never_goes_back_from_a_prerelease() {
    let project = started();
    add(&project, "demo", "1.10.0-rc1");
    publish(&project, "demo", "1.9.0", PROVIDER);
    for what in ["demo latest", "--all"] {
        project.run(0, &format!("upgrade {what} {OPTIONS}"));
        assert_eq!(versions(&project), ["1.10.0-rc1"]);
    }

    publish(&project, "demo", "1.10.0", PROVIDER);
    project.run(0, &format!("upgrade demo latest {OPTIONS}"));
    assert_eq!(versions(&project), ["1.10.0"]);
    // Whoever names a version means it.
    project.run(0, &format!("upgrade demo 1.9.0 {OPTIONS}"));
    assert_eq!(versions(&project), ["1.9.0"]);
}
