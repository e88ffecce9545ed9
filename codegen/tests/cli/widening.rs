//! A second `add` of the same schema.

use crate::scratch::{CRD, PROVIDER, Scratch, assert_has, provider_with};

const ADD: &str = "add provider acme/demo 1.0.0 --from dump.json";

fn with_selection(options: &str) -> Scratch {
    let project = Scratch::started();
    project.write("dump.json", PROVIDER);
    project.run(0, format!("{ADD} {options}").trim_end());
    project
}

#[test]
fn another_include_selects_more_and_leaves_the_snapshot() {
    // Without `--from`, the pinned schema serves: there is no program to ask.
    for add in [
        ADD,
        "add provider acme/demo v1.0.0 --terraform none",
        "add provider demo --terraform none",
    ] {
        let project = with_selection("--include demo_disk");
        project.edit(
            "ironform.toml",
            "[\"demo_disk\"]",
            "[\n  'demo_disk' # For the data.\n]",
        );
        let before = project.files();
        project.run(
            0,
            &format!("{add} --include demo_server --include demo_disk"),
        );
        assert_eq!(
            project.read("ironform.toml"),
            before["ironform.toml"].replace(
                "' # For the data.\n",
                "', # For the data.\n  \"demo_server\",\n"
            )
        );
        for same in [
            "schemas/demo.json",
            "Cargo.toml",
            "generated/demo/src/disk.rs",
        ] {
            assert_eq!(project.read(same), before[same]);
        }
        assert!(project.path("generated/demo/src/server.rs").exists());
        project.run(0, "generate --check");
    }
}

#[test]
fn a_selection_never_narrows() {
    let project = with_selection("");
    let before = project.files();
    project.run(0, &format!("{ADD} --include demo_disk"));
    assert_eq!(project.files(), before);
    project.refuses(
        &format!("{ADD} --include demo_disk --exclude demo_server"),
        &["would lose `demo_server`"],
    );
    project.refuses(
        &format!("{ADD} --include demo_dsik"),
        &["would select nothing"],
    );

    let project = with_selection("--exclude demo_s*");
    project.refuses(
        &format!("{ADD} --include demo_server"),
        &["change the `exclude`"],
    );
}

#[test]
fn another_schema_is_not_taken_for_the_same() {
    let project = with_selection("--include demo_disk");
    project.write(
        "other.json",
        provider_with(|all| all["demo_server"] = all["demo_disk"].clone()),
    );
    project.write("cart.yaml", CRD);
    project.refuses(ADD, &["`demo` already", "`--include`"]);
    for (addition, reason) in [
        ("provider acme/demo 2.0.0", "at 1.0.0"),
        ("provider rival/demo 1.0.0", "for acme/demo"),
        ("provider acme/demo 1.0.0 --crate other", "whose crate is"),
        (
            "provider acme/demo 1.0.0 --from other.json",
            "with another schema",
        ),
        (
            "crds cart.yaml --name demo",
            "which is a Terraform provider's",
        ),
    ] {
        project.refuses(
            &format!("add {addition} --include demo_server"),
            &["`demo` already", reason],
        );
    }
    project.refuses(
        &format!("{ADD} --include demo_sevrer"),
        &["did you mean `demo_server`?"],
    );
}

#[test]
fn other_kinds_of_schema_widen_too() {
    let project = Scratch::started();
    project.write("crds/cart.yaml", CRD);
    project.write(
        "crds/order.yaml",
        CRD.replace("Cart", "Order").replace("carts", "orders"),
    );
    project.run(0, "add crds crds --include */Cart");
    assert_eq!(project.below("schemas/crds"), ["cart.yaml", "order.yaml"]);
    let said = project.run(0, "add crds crds --include */Order").stderr;
    assert_has(&said, &["2 resources"]);
    project.run(0, "generate --check");
}
