//! The record that the command asks a program for.

use std::fs;
use std::path::Path;
use std::process::Command;

use ironform::prelude::*;
use ironform::terraform::TerraformData;
use ironform::{App, Value};
use serde_json::{Value as Json, json};

const SECRET: &str = "planted-hunter2";

fn program(out: &Path) {
    let mut old = App::new();
    old.add("old", Chart::new().context("staging"));
    old.write(out).unwrap();
    fs::write(out.join("old/kept.txt"), "").unwrap();

    let mut network = Stack::new();
    let password = Value::<Dynamic>::new(SECRET).sensitive();
    let login = map! { "user" => "public-name", "password" => password };
    network.add("login", TerraformData::builder().input(login));
    let mut cluster = Stack::new();
    cluster.remote_state("network", &network);
    let mut app = App::new();
    app.add("cluster", cluster);
    app.add("network", network);
    app.write(out).unwrap();

    Stack::new().write_json(out.join("alone")).unwrap();
    let mut wrong = Stack::new();
    wrong.output("not a name", 1);
    wrong.write_hcl(out.join("wrong")).unwrap_err();
}

/// The variable is the whole process's, so the test runs itself again as the program.
#[test]
fn says_what_was_written_and_holds_no_value() {
    if let Some(record) = std::env::var_os("IRONFORM_RECORD") {
        return program(&Path::new(&record).with_file_name("out"));
    }
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("record");
    let run = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "record::says_what_was_written_and_holds_no_value",
        ])
        .env("IRONFORM_RECORD", &file)
        .output()
        .unwrap();
    assert!(run.status.success(), "{run:?}");

    let text = fs::read_to_string(file).unwrap();
    assert!(
        !text.contains(SECRET) && !text.contains("public-name"),
        "{text}"
    );
    let lines: Vec<Json> = text.lines().map(|it| it.parse().unwrap()).collect();
    let all = |kind: &str| Vec::from_iter(lines.iter().filter_map(|it| it.get(kind)));
    let [_, cluster, network, gone, alone] = all("part")[..] else {
        panic!("{text}");
    };
    let provided = network["provides"].as_array().unwrap();
    assert!(provided.contains(&cluster["needs"][0]), "{text}");
    assert_eq!(
        network["local_state"],
        json!(root.path().join("out/network/terraform.tfstate"))
    );
    let login = &network["subjects"][0];
    assert_eq!(
        login["block"],
        json!(["resource", "terraform_data", "login"])
    );
    assert_eq!(login["secrets"], json!([["input", "password"]]));
    assert!(login["at"].as_str().unwrap().starts_with(file!()));
    assert_eq!(
        json!([gone["name"], gone["gone"], gone["context"]]),
        json!(["old", true, "staging"])
    );
    assert_eq!(
        json!([alone["name"], alone["file"]]),
        json!([null, "main.tf.json"])
    );

    let names: Vec<_> = all("problem").iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["vanished-part", "invalid-name"]);
}
