//! Files as people save them, and those that go along with a module.

use super::{MANIFEST, MODULE, convert, flat, with};
use crate::scratch::assert_has;

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let json = "{\n\"locals\": {\"a\": 1}\n}\n";
    for (name, text, result) in [
        ("a.tf", MODULE, "main"),
        ("a.tf.json", json, "main"),
        ("a.yaml", MANIFEST, "a"),
    ] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let [(clean, _), (other, said)] = [text, &saved].map(|text| {
            let scratch = with(name, text);
            let said = convert(&scratch).stderr;
            (scratch.read(&format!("out/src/{result}.rs")), said)
        });
        assert_eq!(clean, other);
        // Terraform itself would have kept them in a heredoc's text.
        assert_eq!(
            said.contains("lines end in CRLF"),
            text.contains("<<"),
            "{said}"
        );
    }
}

#[test]
fn what_the_module_reads_is_copied_and_nothing_else() {
    let module = r#"
        variable "name" {}
        module "a" { source = "./modules/a" }
        locals {
          a = file("${path.module}/scripts/${var.name}.sh")
          b = "key.json"
          text = "notes.md"
          url = "../"
        }
        provider "other" { credentials = local.b }"#;
    let scratch = with("main.tf", module);
    scratch.write("in/modules/a/main.tf", "module \"b\" { source = \"../b\" }");
    scratch.write("in/a_override.tf", "locals { b = 1 }");
    let wanted = [
        "modules/b/main.tf",
        "scripts/up.sh",
        "key.json",
        "prod.tfvars",
        ".terraform.lock.hcl",
    ];
    let others = [
        "modules/c/main.tf",
        "modules/a/.terraform/x",
        "notes.md",
        "terraform.tfstate",
    ];
    for name in wanted.iter().chain(&others) {
        scratch.write(&format!("in/{name}"), "");
    }
    assert_has(
        &convert(&scratch).stderr,
        &[
            "the state is not copied",
            "override file is copied",
            "2 files, left behind:\n    modules/c/main.tf\n    notes.md\n",
        ],
    );
    let files = scratch.files();
    let copied: Vec<_> = files
        .keys()
        .filter_map(|name| name.strip_prefix("out/files/"))
        .collect();
    let mut expected = [&wanted[..], &["a_override.tf", "modules/a/main.tf"]].concat();
    expected.sort();
    assert_eq!(copied, expected);
    let asset = r#"stack.asset(concat!(env!("CARGO_MANIFEST_DIR"), "/files/modules"), "modules");"#;
    assert_has(
        &flat(&files["out/src/main.rs"]),
        &[asset, r#"Module::new("./modules/a")"#],
    );
}

#[test]
fn what_is_outside_the_folder_is_brought_in_with_its_layout() {
    let module = "module \"a\" { source = \"../shared/a\" }\nlocals { a = file(\"${path.module}/../b.txt\") }";
    let scratch = with("main.tf", module);
    scratch.write(
        "shared/a/main.tf",
        "locals { c = file(\"${path.module}/../c.txt\") }",
    );
    scratch.write("b.txt", "b");
    scratch.write("shared/c.txt", "c");
    convert(&scratch);
    assert_eq!(scratch.read("out/files/external/shared/c.txt"), "c");
    let parts = [
        r#"Module::new("./external/shared/a")"#,
        r#"template!("{}/external/b.txt", path_module())"#,
    ];
    assert_has(&flat(&scratch.read("out/src/main.rs")), &parts);
}

#[test]
fn a_path_is_followed_through_what_it_is_made_of() {
    let module = r#"
        variable "stage" { default = "dev" }
        locals {
          folders = { pages = "../site/pages" }
          a = file("${local.folders.pages}/${var.stage}.html")
          b = [for name in fileset(path.module, "sql/*.sql") : file(name)]
        }
        module "a" {
          source = "./a"
          key    = "keys/a.pub"
        }"#;
    let scratch = with("main.tf", module);
    scratch.write(
        "in/a/main.tf",
        "variable \"key\" {}\nlocals { a = file(var.key) }",
    );
    let wanted = [
        "site/pages/dev.html",
        "site/pages/prod.html",
        "in/sql/a.sql",
        "in/keys/a.pub",
    ];
    let others = [
        "site/pages/.env",
        "site/other.html",
        "in/sql/a.txt",
        "in/keys/a",
    ];
    wanted
        .iter()
        .chain(&others)
        .for_each(|name| scratch.write(name, ""));
    assert_has(
        &convert(&scratch).stderr,
        &["left behind:\n    keys/a\n    sql/a.txt\n"],
    );
    let files = scratch.files();
    let copied = files
        .keys()
        .filter_map(|name| name.strip_prefix("out/files/"));
    let expected = [
        "external/in/a/main.tf",
        "external/site/pages/dev.html",
        "external/site/pages/prod.html",
        "keys/a.pub",
        "sql/a.sql",
    ];
    assert_eq!(Vec::from_iter(copied), expected);
    assert_has(
        &files["out/src/main.rs"],
        &["\"./external/in/{}/{}.html\"", "\"../site/pages\""],
    );
}

#[test]
fn a_path_that_cannot_be_followed_or_changed_gets_a_warning() {
    let module = r#"variable "path" {}
        locals { a = file(var.path) }
        locals { b = file("${path.module}/../${var.path}") }
        resource "other_file" "a" { filename = "../kept.txt" }
        resource "terraform_data" "a" {
          provisioner "local-exec" { command = "sh ../kept.txt" }
        }"#;
    let scratch = with("main.tf", module);
    scratch.write("kept.txt", "");
    let expected = [
        "main.tf:2:27: this path cannot be followed",
        "main.tf:3:27: this path cannot be followed",
        "main.tf:4:48: this leads to `../kept.txt`",
        "main.tf:6:48: this leads to `../kept.txt`",
    ];
    assert_has(&convert(&scratch).stderr, &expected);
    assert!(!scratch.path("out/files").exists());
}

#[test]
fn what_a_resource_writes_is_not_copied() {
    let module = r#"
        resource "local_sensitive_file" "a" {
          count    = 1
          filename = "${path.module}/gen/${count.index}.env"
        }
        resource "local_file" "b" { filename = "../elsewhere.txt" }
        data "local_file" "c" { filename = "input.txt" }
        data "archive_file" "d" { output_path = "code.zip" }"#;
    let scratch = with("main.tf", module);
    for name in ["gen/0.env", "input.txt", "code.zip"] {
        scratch.write(&format!("in/{name}"), "");
    }
    let expected = [
        "0.env: the module writes this file",
        "move it to gen/0.env in the folder",
        "code.zip: the module writes this file",
        "this writes `../elsewhere.txt`",
    ];
    assert_has(&convert(&scratch).stderr, &expected);
    let files = scratch.files();
    let copied = files.keys().filter_map(|it| it.strip_prefix("out/files/"));
    assert_eq!(Vec::from_iter(copied), ["input.txt"]);
}

#[test]
fn a_state_is_never_copied_whatever_its_name() {
    let module = r#"
        terraform {
          backend "local" { path = "data/own" }
        }
        data "other_archive" "a" { source_dir = "data" }"#;
    let scratch = with("main.tf", module);
    scratch.write("in/data/own", "");
    scratch.write(
        "in/data/old.json",
        r#"{"version": 4, "serial": 1, "lineage": "a"}"#,
    );
    scratch.write("in/data/rows.csv", "");
    let expected = [
        "own: the state is not copied",
        "old.json: the state is not copied",
    ];
    assert_has(&convert(&scratch).stderr, &expected);
    let files = scratch.files();
    let copied = files
        .keys()
        .filter_map(|name| name.strip_prefix("out/files/"));
    assert_eq!(Vec::from_iter(copied), ["data/rows.csv"]);
}
