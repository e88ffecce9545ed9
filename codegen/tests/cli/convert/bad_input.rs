//! What is refused, with its file and line, and with nothing written.

use super::{MANIFEST, MODULE, command, convert, refused, with};
use crate::scratch::{assert_has, replaced};

#[test]
fn a_syntax_error_has_its_place() {
    refused(
        "main.tf",
        replaced(MODULE, "count = 2", "count = 2 +"),
        &["main.tf:24:", "not valid HCL"],
    );
    refused(
        "a.tf.json",
        "{\n  \"locals\": {\"a\": 1,}\n}",
        &["a.tf.json:2:21", "not valid JSON"],
    );
    refused(
        "a.tf.json",
        "{\n  \"locals\": {\"a\": \"${1 +}\"}\n}",
        &["a.tf.json:2:19", "not valid HCL"],
    );
}

#[test]
fn a_mistake_has_its_place_and_a_remedy() {
    for (from, to, expected) in [
        (
            "size  =",
            "sise  =",
            &[
                "main.tf:29:3",
                "unknown field `sise` in `Disk`",
                "did you mean `size`?",
            ][..],
        ),
        (
            "hour = count",
            "hours = count",
            &["main.tf:32:5", "unknown field `hours` in `Backup`"],
        ),
        (
            "[0].id",
            "[0].idd",
            &[
                "main.tf:11:14",
                "has no attribute `idd`",
                "did you mean `id`?",
            ],
        ),
        (
            "upper(var.name)",
            "upper(var.nane)",
            &["main.tf:11:", "`var.nane` is not declared", "`var.name`"],
        ),
        (
            "  image = ",
            "  # image = ",
            &["main.tf:10:1", "requires `image`"],
        ),
        (
            "  backup {",
            "  backup = {",
            &["main.tf:31:3", "is a block, not an attribute"],
        ),
        (
            "variable \"hours\"",
            "variable \"name\"",
            &["main.tf:21:1", "`var.name` is declared twice"],
        ),
        (
            "type = string",
            "tipe = string",
            &["main.tf:20:19", "unknown field `tipe`"],
        ),
        (
            "variable \"name\"",
            "varible \"name\"",
            &["main.tf:20:1", "did you mean `variable`?"],
        ),
    ] {
        refused("main.tf", replaced(MODULE, from, to), expected);
    }
}

#[test]
fn nesting_has_a_limit_instead_of_overflowing_the_stack() {
    let deep =
        |open: &str, inner: &str, close: &str| open.repeat(20_000) + inner + &close.repeat(20_000);
    for value in [
        deep("[", "1", "]"),
        deep("(", "1", ")"),
        deep("{a=", "1", "}"),
        deep("f(", "1", ")"),
        deep("\"${", "1", "}\""),
        deep("!", "true", ""),
        deep("1+", "1", ""),
        deep("a?b:", "c", ""),
        deep("", "a", ".b"),
        deep("", "a", "[*]"),
        format!("\"{}\"", deep("%{if a}", "b", "%{endif}")),
    ] {
        let scratch = with("main.tf", format!("locals {{\n  a = {value}\n}}"));
        let said = scratch.run(1, &command("in")).stderr;
        assert_has(&said, &["main.tf:2:", "limit of"]);
    }
    refused(
        "main.tf",
        deep("a {\n", "", "}\n"),
        &["main.tf:", "limit of 127 levels"],
    );
    refused(
        "a.tf.json",
        deep("{\"a\":", "1", "}"),
        &["a.tf.json:1:", "limit of 127 levels"],
    );
    refused("a.yaml", deep("[", "1", "]"), &["a.yaml:1:"]);
}

#[test]
fn loops_too_deep_for_rustfmt_are_not_given_to_it() {
    let value = "[for x in [1] : ".repeat(40) + "x" + &"]".repeat(40);
    let scratch = with("main.tf", format!("locals {{ a = {value} }}"));
    convert(&scratch);
    assert_has(
        &scratch.read("out/src/main.rs"),
        &["#[rustfmt::skip]\nfn stack()"],
    );
}

#[test]
fn a_long_chain_of_references_is_no_nesting() {
    let locals: String = (0..3000)
        .map(|n| format!("a{n} = local.a{}\n", n + 1))
        .collect();
    let scratch = with("main.tf", format!("locals {{\n{locals}a3000 = 1\n}}"));
    assert_has(&convert(&scratch).stdout, &["3001 typed"]);
}

#[test]
fn a_folder_with_content_is_never_written_to() {
    let scratch = with("main.tf", MODULE);
    scratch.write("out/.notes", "mine");
    scratch.refuses(&command("in"), &["out: this is not an empty folder"]);
    scratch.refuses(
        "convert in --out demo.json",
        &["demo.json: this is not an empty folder"],
    );
    std::fs::remove_file(scratch.path("out/.notes")).unwrap();
    convert(&scratch);
    scratch.refuses(&command("in"), &["not an empty folder"]);
}

#[test]
fn the_inputs_are_one_module_or_manifests() {
    let scratch = with("main.tf", MODULE);
    scratch.write("other/main.tf", MODULE);
    scratch.write("web.yaml", MANIFEST);
    scratch.write("empty/notes.txt", "");
    scratch.refuses(&command("empty"), &["empty: there is nothing to convert"]);
    scratch.refuses(&command("missing"), &["missing: cannot read it"]);
    scratch.run(2, "convert in");
    refused(
        "main.tf",
        "# Only a comment.\n",
        &["main.tf: there is nothing to convert"],
    );
    refused(
        "main.tf",
        b"locals {\n  a = \"\xff\"\n}",
        &["main.tf:2:8", "not UTF-8"],
    );
}
