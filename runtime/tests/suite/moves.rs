//! `moved` blocks whose target is not there.

use ironform::prelude::*;
use ironform::terraform::{Block, Module, Removal, TerraformData, count, for_each};

fn stack() -> Stack {
    let mut stack = Stack::new();
    let size = stack.variable("size", Variable::<Number>::new());
    stack.add("new", TerraformData::builder());
    stack.add("pair", count(2, |_| TerraformData::builder()));
    stack.add("some", count(size, |_| TerraformData::builder()));
    stack.add("keyed", for_each(["a"], |_, _| TerraformData::builder()));
    stack.add("net", Module::new("./net"));
    stack.block("resource", &["terraform_data", "plain"], Block::new());
    stack
}

#[test]
fn a_move_that_would_destroy_gets_a_warning() {
    for (to, reason) in [
        ("terraform_data.nwe", "the nearest is `terraform_data.new`"),
        ("module.ent.terraform_data.x", "has no `module.ent`"),
        ("terraform_data.new[0]", "has no `count` or `for_each`"),
        ("terraform_data.pair[2]", "no index 2"),
        (r#"terraform_data.pair["a"]"#, "whose keys are numbers"),
        ("terraform_data.keyed[0]", "whose keys are strings"),
        (r#"terraform_data.keyed["b"]"#, r#"no instance "b""#),
        ("terraform_data.keyed", "names none of its keys"),
    ] {
        let mut stack = stack();
        stack.moved("terraform_data.old[0]", to);
        let warnings = stack.warnings();
        assert_eq!(
            crate::summary(&warnings),
            ["moved-to-nowhere moved to"],
            "{to}"
        );
        assert!(warnings[0].message().contains(reason), "{warnings:?}");
        assert!(stack.to_hcl().is_ok());
    }
}

#[test]
fn a_move_that_may_be_right_gets_none() {
    let mut stack = stack();
    for to in [
        "terraform_data.new",
        "terraform_data.plain",
        "terraform_data.keyed",
        "terraform_data.pair[1]",
        "terraform_data.some[7]",
        r#"terraform_data.keyed["a"]"#,
        "module.net.anything.inside",
        "terraform_data.between",
        "terraform_data.forgotten",
    ] {
        stack.moved("terraform_data.old", to);
    }
    stack.moved("terraform_data.between[0]", "terraform_data.new");
    stack.removed("terraform_data.forgotten", Removal::Forget);
    assert_eq!(stack.warnings(), []);
}
