//! `add` and the generated crate's feature `cel`.

use crate::scratch::{CRD, Scratch, assert_has};

const POOLS: &str = include_str!("../../../tests/goldens/schemas/crd-rules.yaml");
const ON: &str = r#"ironform-crds = { path = "generated/crds", features = ["cel"] }"#;
const OFF: &str = r#"ironform-crds = { path = "generated/crds" }"#;

fn with_crds() -> Scratch {
    let project = Scratch::started();
    project.write("in/pools.yaml", POOLS);
    project.write("in/carts.yaml", CRD);
    project
}

#[test]
fn adding_cel_rules_turns_the_feature_on_and_says_so() {
    let project = with_crds();
    let said = project.run(0, "add crds in").stderr;
    assert_has(&said, &["Enabled the feature `cel` of ironform-crds"]);
    assert_has(&project.read("Cargo.toml"), &[ON]);
    let manifest = project.read("generated/crds/Cargo.toml");
    assert_has(&manifest, &[r#"cel = ["ironform/cel"]"#, r#"["patterns"]"#]);
    project.run(0, "remove crds");
    assert!(!project.read("Cargo.toml").contains("ironform-crds"));
}

#[test]
fn a_wider_selection_turns_it_on_only_with_the_first_such_rules() {
    let project = with_crds();
    let said = project.run(0, "add crds in --include */Cart").stderr;
    assert!(!said.contains("Enabled"), "{said}");
    assert_has(&project.read("Cargo.toml"), &[OFF]);
    let said = project.run(0, "add crds in --include */Pool").stderr;
    assert_has(&said, &["Enabled"]);
    project.edit("Cargo.toml", ON, OFF);
    project.run(0, "add crds in --include example.com/*");
    assert_has(&project.read("Cargo.toml"), &[OFF]);
}

#[test]
fn the_feature_outlives_the_last_rule_that_needs_it() {
    let project = with_crds();
    project.run(0, "add crds in --include */Cart --include */Pool");
    project.edit("ironform.toml", "*/Pool", "*/v1/Cart");
    project.run(0, "generate");
    assert_has(&project.read("generated/crds/Cargo.toml"), &["cel = []"]);
}
