use ironform_constructs::*;
use serde_json::json;

use crate::{app, refused, written};

#[test]
fn resources_are_spelled_as_for_kubectl() {
    let role = Role::new("r")
        .allow(["get"], "pods/log")
        .allow(["get"], "ingresses.networking.k8s.io/status")
        .allow(["patch"], &Deployment::new("web", app()));
    let expected = json!([
        {"apiGroups": [""], "resources": ["pods/log"], "verbs": ["get"]},
        {"apiGroups": ["networking.k8s.io"], "resources": ["ingresses/status"], "verbs": ["get"]},
        {"apiGroups": ["apps"], "resources": ["deployments"], "resourceNames": ["web"], "verbs": ["patch"]},
    ]);
    assert_eq!(written("Role", role)["rules"], expected);
}

#[test]
fn a_grant_names_the_namespace_of_an_account_from_elsewhere() {
    let agent = ServiceAccount::new("agent").namespace("ops");
    let binding = ClusterRole::existing("view").grant_in("shop", &agent);
    let binding = written("RoleBinding", binding.subject(Subject::user("ada")));
    assert_eq!(
        binding["metadata"],
        json!({"name": "view", "namespace": "shop"})
    );
    assert_eq!(binding["roleRef"]["kind"], "ClusterRole");
    let expected = json!([
        {"kind": "ServiceAccount", "name": "agent", "namespace": "ops"},
        {"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": "ada"},
    ]);
    assert_eq!(binding["subjects"], expected);
}

#[test]
fn a_grant_is_refused_if_it_could_reach_the_wrong_account() {
    let agent = ServiceAccount::new("agent");
    let parts = [
        "ClusterRoleBinding all",
        "namespace of ServiceAccount agent",
    ];
    refused(ClusterRole::new("all").grant(&agent), &parts);
    let parts = ["RoleBinding shop/own", "ServiceAccount agent"];
    refused(Role::new("own").namespace("shop").grant(&agent), &parts);
}
