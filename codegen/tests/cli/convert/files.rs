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
          url = "../"
        }"#;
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
        &["the state is not copied", "override file is copied"],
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
