//! Rust's own values in places that take any type, such as locals and outputs.

use std::collections::{BTreeMap, BTreeSet};

use ironform::prelude::*;
use ironform::terraform::{Module, Removal, declare, for_each};
use serde_json::json;

use super::{json, keeping};

#[test]
fn borrowed_collections_pairs_and_owned_addresses() {
    let mut stack = Stack::new();
    let zones = vec!["a".to_owned()];
    let sizes = BTreeMap::from([("a", 1)]);
    let all = [
        stack.add("vec", for_each(&zones, |zone, _| keeping(zone))),
        stack.add("slice", for_each(&zones[..], |zone, _| keeping(zone))),
        stack.add("set", for_each(BTreeSet::from(["a"]), |k, _| keeping(k))),
        stack.add("map", for_each(&sizes, |_, size| keeping(size))),
    ];
    let module = Module::new("./m").input("labels", [("team", "x")]);
    stack.add("m", declare(module).depends_on_all(&all[..2]));
    stack.removed(format!("module.{}", zones[0]), Removal::Forget);

    let json = json(&stack);
    let keys = |name| &json["resource"]["terraform_data"][name]["for_each"];
    assert_eq!(["vec", "slice", "set"].map(keys), ["${toset([\"a\"])}"; 3]);
    assert_eq!(keys("map"), &json!({"a": 1}));
    assert_eq!(json["module"]["m"]["labels"], json!({"team": "x"}));
    assert_eq!(
        json["module"]["m"]["depends_on"],
        json!(["terraform_data.vec", "terraform_data.slice"])
    );
    assert_eq!(json["removed"][0]["from"], "module.a");
}

#[test]
fn a_number_can_come_first_and_a_message_can_show_the_value() {
    let mut stack = Stack::new();
    let share = Variable::<Number>::new()
        .validation_with(|n| ((100 - &n).at_least(0.5 * &n), template!("Not {}.", n)));
    stack.variable("n", share);
    let data = declare(keeping(1))
        .postcondition_with(|this| (this.id().equals("a"), template!("Not {}.", this.id())));
    stack.add("a", data);

    let json = json(&stack);
    assert_eq!(
        json["variable"]["n"]["validation"],
        json!([{"condition": "${100 - var.n >= 0.5 * var.n}", "error_message": "Not ${var.n}."}])
    );
    let lifecycle = &json["resource"]["terraform_data"]["a"]["lifecycle"];
    assert_eq!(
        lifecycle["postcondition"][0]["error_message"],
        "Not ${self.id}."
    );
}

ironform::object! {
    struct Folder {
        name: String,
        folders: Option<List<Folder>>,
    }
}

#[test]
fn an_object_type_can_contain_itself() {
    let mut stack = Stack::new();
    let root = stack.variable("root", Variable::<Folder>::new());
    let kept = stack.add("kept", keeping(root));
    stack.output("root", kept.output().cast::<Folder>());
    assert_eq!(
        json(&stack)["variable"]["root"]["type"],
        "object({ name = string, folders = optional(any) })"
    );
}
