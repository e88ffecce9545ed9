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

#[test]
fn a_built_in_resource_gets_its_group_as_with_kubectl() {
    for (given, group, resource) in [
        ("deployments", "apps", "deployments"),
        ("deploy/scale", "apps", "deployments/scale"),
        ("Deployment", "apps", "deployments"),
        ("cronjobs.v1.batch", "batch", "cronjobs"),
        ("ingresses.networking", "networking.k8s.io", "ingresses"),
        ("pod/log", "", "pods/log"),
        ("events", "", "events"),
        ("events.events.k8s.io", "events.k8s.io", "events"),
        ("pods.metrics.k8s.io", "metrics.k8s.io", "pods"),
        ("jobs.v1.example.com", "v1.example.com", "jobs"),
        ("users", "", "users"),
        ("*", "", "*"),
        ("*.apps", "apps", "*"),
    ] {
        let mut chart = ironform::kubernetes::Chart::new();
        chart.add_all(Role::new("a").allow(READ, given));
        chart.add_all(ClusterRole::new("a").allow(READ, given));
        assert_eq!(chart.warnings(), [], "{given}");
        for role in chart.to_values().unwrap() {
            assert_eq!(role["rules"][0]["apiGroups"], json!([group]), "{given}");
            assert_eq!(role["rules"][0]["resources"], json!([resource]), "{given}");
        }
    }
}

#[test]
fn another_resource_without_its_group_gets_a_warning() {
    let mut chart = ironform::kubernetes::Chart::new();
    chart.add_all(
        Role::new("a")
            .allow(READ, "pods")
            .allow(READ, "certificates"),
    );
    let warnings = chart.warnings();
    let found: Vec<_> = warnings.iter().map(|it| (it.name(), it.path())).collect();
    assert_eq!(found, [("unknown-resource", "rules[1]")]);
}
