//! Near misses in a role's rules.

use super::assert_warnings;

fn role(groups: &str, resources: &str, verbs: &str) -> String {
    format!(
        "{{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: a}}, \
         rules: [{{apiGroups: [{groups}], resources: [{resources}], verbs: [{verbs}]}}]}}"
    )
}

#[test]
fn a_near_miss_of_a_group_gets_the_right_one() {
    for (group, resource, meant) in [
        ("app", "deployments", "`apps`"),
        ("Apps", "'*'", "`apps`"),
        ("apps/v1", "deployments/scale", "`apps`"),
        ("core", "pods", "the core group"),
        ("v1", "secrets", "the core group"),
        ("networking", "ingresses", "`networking.k8s.io`"),
        ("rbac.k8s.io", "roles", "`rbac.authorization.k8s.io`"),
        ("batch.k8s.io", "jobs", "`batch`"),
    ] {
        let expected = ("unknown-resource", "rules[0].apiGroups[0]", meant);
        assert_warnings(&[&role(group, resource, "get")], &[expected]);
    }
}

#[test]
fn a_near_miss_of_a_resource_gets_the_right_one() {
    for (group, resource, meant) in [
        ("''", "pod", "write `pods`"),
        ("''", "ConfigMap", "write `configmaps`"),
        ("''", "pods/logs", "write `pods/log`"),
        ("''", "deployments", "a rule for `apps`"),
        ("apps", "deploymnets/scale", "write `deployments/scale`"),
        ("apps", "deployments.apps", "write `deployments`"),
        ("networking.k8s.io", "ingress", "write `ingresses`"),
        ("networking.k8s.io", "networkpolicy", "`networkpolicies`"),
    ] {
        let expected = ("unknown-resource", "rules[0].resources[0]", meant);
        assert_warnings(&[&role(group, resource, "get")], &[expected]);
    }
}

#[test]
fn a_near_miss_of_a_verb_gets_the_right_one() {
    for (verb, meant) in [
        ("GET", "`get`"),
        ("gte", "`get`"),
        ("wach", "`watch`"),
        ("read", "`list`"),
    ] {
        let expected = ("unknown-verb", "rules[0].verbs[1]", meant);
        assert_warnings(
            &[&role("''", "pods", &format!("list, {verb}"))],
            &[expected],
        );
    }
}

#[test]
fn what_an_extension_or_another_version_may_serve_passes() {
    for (groups, resources, verbs) in [
        ("'', apps", "pods, pods/log, deployments, '*/scale'", "'*'"),
        ("'*'", "pod", "get"),
        ("extensions, apps", "ingresses, deployments", "get"),
        ("policy", "podsecuritypolicies", "use"),
        ("autoscaling.k8s.io", "verticalpodautoscalers", "get"),
        ("networking.x-k8s.io", "'*'", "get"),
        ("metrics.k8s.io", "pods, nodes", "get"),
        ("example.com", "pod, widgets", "read, sync, set"),
        ("''", "users, nodes/spec, nodes/stats", "impersonate"),
        ("core, ''", "pods", "get"),
    ] {
        assert_warnings(&[&role(groups, resources, verbs)], &[]);
    }
}
