//! The project around the program, which is like one that `init` and `add` have made.

use super::{MANIFEST, MODULE, command, convert, flat, with};
use crate::scratch::{CRD, Scratch, assert_has};

const CHECK: &str = "generate --check --config out/ironform.toml";

fn count(scratch: &Scratch) -> usize {
    let files = scratch.files();
    files.keys().filter(|it| it.starts_with("out/")).count()
}

#[test]
fn a_pinned_provider_needs_no_schema_and_gets_only_what_is_used() {
    let module = r#"resource "google_pubsub_topic" "a" { name = "a" }"#;
    let scratch = with("main.tf", module);
    scratch.run(0, "convert in --out out");
    let settings = scratch.read("out/ironform.toml");
    assert_has(
        &settings,
        &[
            r#"include = ["google_pubsub_topic"]"#,
            "rules_checksum",
            "version",
        ],
    );
    assert_eq!(settings.matches("[[source]]").count(), 1);
    let dependencies = [
        r#"ironform = { path = "ironform/runtime""#,
        "generated/google",
    ];
    assert_has(&scratch.read("out/Cargo.toml"), &dependencies);
    // The lock file may be past the crate's own version.
    let requirement = r#"require_provider("google", "hashicorp/google", "")"#;
    assert_has(&scratch.read("out/src/main.rs"), &[requirement]);
    assert!(count(&scratch) < 100, "{}", count(&scratch));
    scratch.run(0, CHECK);
}

#[test]
fn a_given_schema_is_pinned_and_can_be_upgraded() {
    let scratch = with("main.tf", MODULE);
    convert(&scratch);
    assert_has(
        &scratch.read("out/ironform.toml"),
        &[r#"["demo_disk", "demo_server"]"#],
    );
    scratch.run(0, CHECK);
    scratch.run(
        0,
        "upgrade demo 1.1.0 --no-run --from demo.json --config out/ironform.toml",
    );
    assert_has(
        &scratch.read("out/ironform.toml"),
        &[r#"version = "1.1.0""#],
    );
}

#[test]
fn kinds_are_selected_too_and_custom_ones_bring_the_library() {
    let scratch = with("a.yaml", MANIFEST);
    scratch.write("crd.yaml", CRD);
    scratch.run(0, "convert in --out out --schema crd.yaml");
    let settings = scratch.read("out/ironform.toml");
    assert_has(
        &settings,
        &[r#"include = ["io.k8s.api.core.v1.Pod"]"#, "secret-data"],
    );
    assert!(
        !settings.contains("libraries") && !settings.contains("crds"),
        "{settings}"
    );
    assert!(count(&scratch) <= 400);
    scratch.run(0, CHECK);

    std::fs::remove_dir_all(scratch.path("out")).unwrap();
    scratch.write(
        "in/b.yaml",
        "apiVersion: shop.example/v1\nkind: Cart\nmetadata: {name: a}\nspec: {owner: b}",
    );
    scratch.run(0, "convert in --out out --schema crd.yaml");
    let parts = [
        r#"libraries = ["k8s"]"#,
        r#"include = ["shop.example/v1/Cart"]"#,
    ];
    assert_has(&scratch.read("out/ironform.toml"), &parts);
    assert!(count(&scratch) <= 400);
    scratch.run(0, CHECK);
}

#[test]
fn a_field_that_the_pin_lacks_stays_raw_if_the_module_asks_for_another_version() {
    let resources = r#"
        resource "kubernetes_namespace_v1" "a" {
          metadata { name = "a" }
          later = 1
        }
        resource "kubernetes_namespace_v1" "b" {
          metadata { later = kubernetes_namespace_v1.a.later }
        }"#;
    let scratch = with("main.tf", resources);
    scratch.refuses(
        &command("in"),
        &["main.tf:4:11", "unknown field `later`", "--fetch"],
    );
    let lock = "provider \"hashicorp/kubernetes\" { version = \"99.0.0\" }";
    scratch.write("in/.terraform.lock.hcl", lock);
    let said = convert(&scratch);
    assert_has(&said.stdout, &["1 typed, 1 untyped"]);
    assert_has(
        &said.stderr,
        &["main.tf:4:11: `kubernetes_namespace_v1` has no field `later`"],
    );
    let parts = [
        r#".add_block(&[], Block::new().attribute("later", 1))"#,
        r#"a.cast::<Dynamic>().attribute("later")"#,
    ];
    assert_has(&flat(&scratch.read("out/src/main.rs")), &parts);
}

#[test]
fn without_a_tool_nothing_is_fetched_or_written() {
    let scratch = with("main.tf", r#"resource "other_thing" "a" {}"#);
    let mut command = std::process::Command::new(crate::scratch::IRONFORM);
    command
        .args(["convert", "in", "--out", "out", "--fetch"])
        .env("PATH", "");
    assert_has(
        &scratch.finish(Some(1), &mut command).stderr,
        &["`tofu`", "--schema"],
    );
    assert!(!scratch.path("out").exists());
}
