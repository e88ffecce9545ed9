//! A change is called harmless only if the record can tell. A stand-in for Cargo gives the record,
//! and the check `upgrade-impact` has a real program give it.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::scratch::{IRONFORM, Scratch};

const CARGO: &str = r#"#!/bin/sh
echo '{"reason": "build-finished", "success": true}'
[ -z "$IRONFORM_RECORD" ] || cp record.json "$IRONFORM_RECORD"
"#;

/// Each subject is an address, its type, and the one field that it sets.
fn try_upgrade(project: &Scratch, arguments: &str, subjects: &[[&str; 3]]) -> (Value, String) {
    let subject = |[address, ty, field]: &[&str; 3]| {
        let usage = json!({"type": ty, "sets": [[[field], "0", false]]});
        json!({"address": address, "at": "src/main.rs:1:1", "usage": usage})
    };
    let subjects = Vec::from_iter(subjects.iter().map(subject));
    let record = json!({"part": {"path": "out", "subjects": subjects}});
    project.write("record.json", record.to_string());
    // `cp` writes it: a file that this process had open might still be open in another test's fork.
    project.write("cargo.txt", CARGO);
    project.finish(Some(0), Command::new("cp").args(["cargo.txt", "cargo"]));
    std::fs::set_permissions(project.path("cargo"), PermissionsExt::from_mode(0o755)).unwrap();

    let mut ironform = Command::new(IRONFORM);
    (ironform.env("CARGO", project.path("cargo")))
        .args(arguments.split(' '))
        .args(["--run", "--dry-run", "--format=json", "--report=report.md"]);
    let said = project.finish(Some(0), &mut ironform);
    let report: Value = said.stdout.parse().unwrap();
    assert_eq!(report["program"]["writes"], true, "{}", said.stderr);
    (report, project.read("report.md"))
}

/// `affected` and the one change's `used_at`, and whether Markdown folds that change away.
fn verdict((report, markdown): (Value, String)) -> Value {
    assert_eq!(report["changes"].as_array().unwrap().len(), 1, "{report:#}");
    let used_at = &report["changes"][0]["used_at"];
    json!([report["affected"], used_at, markdown.contains("<details>")])
}

const OTHER: [&str; 3] = ["terraform_data.a", "terraform_data", "input"];

#[test]
fn a_modules_change_is_harmless_unless_a_call_uses_it_or_is_untyped() {
    let project = Scratch::started();
    let variable = |name: &str| format!("variable \"{name}\" {{ default = 1 }}\n");
    project.write("net/main.tf", variable("kept") + &variable("gone"));
    project.run(0, "add module ./net --name net");
    project.write("net/main.tf", variable("kept"));
    let judge = |call| verdict(try_upgrade(&project, "upgrade net latest", &[call]));
    let typed = "module ironform-module-net";
    assert_eq!(
        judge(["module.a", typed, "gone"]),
        json!([true, ["src/main.rs:1:1"], false])
    );
    assert_eq!(judge(["module.a", typed, "kept"]), json!([false, [], true]));
    assert_eq!(
        judge(["module.a", "module other", "gone"]),
        json!([false, [], true])
    );
    assert_eq!(
        judge(["module.a", "module", "gone"]),
        json!([null, null, false])
    );
}

#[test]
fn a_charts_change_is_never_called_harmless() {
    let project = Scratch::started();
    project.write(
        "web/Chart.yaml",
        "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    );
    project.write("web/values.yaml", "kept: 1\ngone: 1\n");
    project.run(0, "add chart web");
    project.write("web/values.yaml", "kept: 1\n");
    let judge = |subject| verdict(try_upgrade(&project, "upgrade web latest", &[subject]));
    assert_eq!(
        judge(["release a", "chart web", "gone"]),
        json!([true, ["src/main.rs:1:1"], false])
    );
    assert_eq!(
        judge(["release a", "chart web", "kept"]),
        json!([null, null, false])
    );
    assert_eq!(judge(OTHER), json!([null, null, false]));
}

#[test]
fn a_json_schemas_change_is_never_called_harmless() {
    let project = Scratch::started();
    let schema = |longest: u32| {
        let name = json!({"type": "string", "maxLength": longest});
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "App", "type": "object", "properties": {"name": name}}).to_string()
    };
    project.write("app.json", schema(9));
    project.run(0, "add json-schema app.json --name app");
    project.write("app.json", schema(8));
    let tried = try_upgrade(&project, "upgrade app 2 --from app.json", &[OTHER]);
    assert_eq!(verdict(tried), json!([null, null, false]));
}
