//! How one stack finds the state of another.

use ironform::prelude::*;
use ironform::terraform::Block;
use serde_json::json;

use super::{assert_problems, json};

fn in_cloud(workspaces: Block) -> Stack {
    let mut stack = Stack::new();
    let settings = Block::new().attribute("organization", "acme");
    stack.cloud(settings.block("workspaces", workspaces));
    stack
}

fn on_disk(path: Option<&str>) -> Stack {
    let mut stack = Stack::new();
    stack.backend("local", Block::new().attribute("path", path));
    stack
}

#[test]
fn a_cloud_workspace_is_read_by_its_name_alone() {
    let named = in_cloud(
        Block::new()
            .attribute("name", "a")
            .attribute("project", "p"),
    );
    let tagged = in_cloud(Block::new().attribute("tags", ["network"]));
    let mut stack = Stack::new();
    stack.remote_state("a", &named);
    stack.remote_workspace("b", &tagged, "b");
    for name in ["a", "b"] {
        let config = json!({"organization": "acme", "workspaces": {"name": name}});
        assert_eq!(
            json(&stack)["data"]["terraform_remote_state"][name],
            json!({"backend": "remote", "config": config})
        );
    }
    stack.remote_state("c", &tagged);
    let subject = "data.terraform_remote_state.c";
    assert_problems(&stack, &[(subject, "", "`remote_workspace`")]);
}

#[test]
fn a_local_state_is_not_looked_for_in_the_readers_folder() {
    for path in ["../a.tfstate", "./../a/b", "/a.tfstate", "C:\\a.tfstate"] {
        let mut stack = Stack::new();
        stack.remote_state("a", &on_disk(Some(path)));
        let state = &json(&stack)["data"]["terraform_remote_state"]["a"];
        assert_eq!(state["config"], json!({"path": path}));
    }
    for path in [None, Some("terraform.tfstate"), Some("./states/a")] {
        let mut stack = Stack::new();
        stack.remote_state("a", &on_disk(path));
        let subject = "data.terraform_remote_state.a";
        assert_problems(&stack, &[(subject, "", "this stack's folder")]);
    }
}
