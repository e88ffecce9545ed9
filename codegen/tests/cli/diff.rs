//! The report. Its verdicts on Rust callers are tested with the generated code.

use serde_json::{Value, json};

use crate::scratch::{CRD, JSON_SCHEMA, PROVIDER, Scratch, assert_has, provider_with, replaced};

fn pair(old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old.json", old);
    scratch.write("new.json", new);
    scratch
}

fn report(scratch: &Scratch) -> Value {
    scratch
        .run(0, "diff old.json new.json --format json")
        .stdout
        .parse()
        .unwrap()
}

#[test]
fn a_change_to_a_shared_shape_is_reported_once_with_its_places() {
    let new = replaced(
        PROVIDER,
        r#""hour": {"type": "number", "optional""#,
        r#""hour": {"type": "number", "required""#,
    );
    let scratch = pair(PROVIDER, &replaced(&new, "Its name.", "The name."));
    let report = report(&scratch);
    assert_eq!(
        report["changes"],
        json!([{
            "class": "made-required",
            "schema_path": "demo_disk.backup.hour",
            "rust_path": "disk::Backup::hour",
            "detail": "",
            "breaks": {"configurations": true, "rust": true},
            "also_at": [{"schema_path": "demo_server.backup.hour", "rust_path": "server::Backup::hour"}],
            "used_by": [],
        }])
    );
    assert_eq!(report["changed_descriptions"], 1);

    let said = scratch.run(1, "diff old.json new.json --deny breaking");
    assert_has(
        &said.stdout,
        &[
            "made required: demo_disk.backup.hour",
            "major",
            "force replacement",
        ],
    );
    scratch.run(
        0,
        "diff old.json new.json --deny breaking --include functions.*",
    );
    scratch.refuses(
        "diff old.json new.json --include nothing",
        &["matches nothing"],
    );
}

#[test]
fn a_named_type_is_reported_with_its_users_whatever_the_files_are_called() {
    let new = replaced(
        JSON_SCHEMA,
        r#""weight": {"type": "number"}"#,
        r#""weight": {"type": "string"}"#,
    );
    let report = report(&pair(JSON_SCHEMA, &new));
    let [change] = &report["changes"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    assert_eq!(change["detail"], "number → string");
    assert_eq!(change["used_by"].as_array().unwrap().len(), 1);
}

#[test]
fn the_bump_follows_the_worst_change() {
    let added = provider_with(|all| all["demo_new"] = all["demo_server"].clone());
    let described = replaced(PROVIDER, "Its name.", "The name.");
    for (old, new, bump) in [
        (PROVIDER, PROVIDER, "none"),
        (PROVIDER, &described, "patch"),
        (PROVIDER, &added, "minor"),
        (&added, PROVIDER, "major"),
    ] {
        assert_eq!(report(&pair(old, new))["bump"], bump);
    }
}

#[test]
fn markdown_fits_a_pull_request_with_breaking_changes_first() {
    let new = provider_with(|all| {
        let attributes = &mut all["demo_disk"]["block"]["attributes"];
        for index in 0..2000 {
            attributes[format!("added_{index}")] = json!({"type": "string", "optional": true});
        }
        attributes["tags"]["deprecated"] = true.into();
        attributes["tags"]["deprecation_message"] = "@all | `x`\n# <b>".into();
        attributes["z"] = json!({"type": "string", "required": true});
    });
    let markdown = pair(PROVIDER, &new)
        .run(0, "diff old.json new.json --format markdown")
        .stdout;
    assert!(markdown.len() < 65_536);
    assert_has(
        &markdown,
        &[
            "field added: 2000",
            "more do not fit",
            "`` @all \\| `x` # <b> ``",
        ],
    );
    let first_row = markdown
        .lines()
        .skip_while(|line| !line.starts_with("|--"))
        .nth(1);
    assert_eq!(
        first_row,
        Some(
            "| field added<br>`required string` | `demo_disk.z` | `disk::Disk::z` | configurations and Rust |"
        )
    );
}

#[test]
fn schemas_of_different_kinds_are_not_compared() {
    let scratch = pair(PROVIDER, PROVIDER);
    scratch.write("crd.yaml", CRD);
    scratch.refuses(
        "diff old.json crd.yaml",
        &["the new one is a Kubernetes one"],
    );
}
