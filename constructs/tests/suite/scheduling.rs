use ironform::prelude::*;
use ironform_constructs::*;
use serde_json::{Value, json};

use crate::{app, refused, written};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

fn web() -> Deployment {
    Deployment::new("web", app())
}

fn pod(workload: Deployment) -> Value {
    written("Deployment", workload)["spec"]["template"]["spec"].take()
}

#[test]
fn each_requirement_narrows_every_choice_of_nodes() {
    let either = Nodes::with("disk", ["ssd"])
        .and(Nodes::above("cores", 8))
        .or(Nodes::named("big"));
    let pod = pod(web()
        .node_label("os", "linux")
        .require_nodes(either)
        .require_nodes(Nodes::lacking("spot")));
    let steady = json!({"key": "spot", "operator": "DoesNotExist"});
    let terms = json!([
        {"matchExpressions": [
            {"key": "disk", "operator": "In", "values": ["ssd"]},
            {"key": "cores", "operator": "Gt", "values": ["8"]},
            steady,
        ]},
        {
            "matchExpressions": [steady],
            "matchFields": [{"key": "metadata.name", "operator": "In", "values": ["big"]}],
        },
    ]);
    assert_eq!(
        pod["affinity"],
        json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}})
    );
    assert_eq!(pod["nodeSelector"], json!({"os": "linux"}));
}

#[test]
fn preferences_and_tolerations_add_up() {
    let nodes = Nodes::having("gpu").or(Nodes::without("pool", ["a"]));
    let pod = pod(web()
        .prefer_nodes(7, nodes)
        .tolerate(taint::equal("a", "b"))
        .tolerate(taint::any()));
    let preferred = |label| json!({"weight": 7, "preference": {"matchExpressions": [label]}});
    let expected = [
        json!({"key": "gpu", "operator": "Exists"}),
        json!({"key": "pool", "operator": "NotIn", "values": ["a"]}),
    ];
    assert_eq!(
        pod["affinity"]["nodeAffinity"][PREFERRED],
        json!(expected.map(preferred))
    );
    let tolerations =
        json!([{"key": "a", "operator": "Equal", "value": "b"}, {"operator": "Exists"}]);
    assert_eq!(pod["tolerations"], tolerations);
}

#[test]
fn another_workload_is_found_in_its_own_namespace() {
    let cache = StatefulSet::new("cache", app()).namespace("data");
    let heavy = PodSet::labeled([("load", "heavy")]).in_any_namespace();
    let pod = pod(web()
        .require_near(&cache, topology::ZONE)
        .prefer_apart(9, heavy, "rack"));
    let near = json!({
        "labelSelector": {"matchLabels": {"ironform/statefulset": "cache"}},
        "namespaces": ["data"],
        "topologyKey": "topology.kubernetes.io/zone",
    });
    let apart = json!({"labelSelector": {"matchLabels": {"load": "heavy"}}, "namespaceSelector": {}, "topologyKey": "rack"});
    let expected = json!({
        "podAffinity": {REQUIRED: [near]},
        "podAntiAffinity": {PREFERRED: [{"weight": 9, "podAffinityTerm": apart}]},
    });
    assert_eq!(pod["affinity"], expected);
}

#[test]
fn spreading_follows_a_later_selector_and_replaces_its_twin() {
    let spread = web()
        .require_spread("rack", 1)
        .require_spread("rack", 2)
        .prefer_spread("rack");
    let pod = pod(spread.one_per(topology::HOST).selector([("app", "web")]));
    let own = json!({"matchLabels": {"app": "web"}});
    let constraint = |(skew, when)| json!({"labelSelector": own, "maxSkew": skew, "topologyKey": "rack", "whenUnsatisfiable": when});
    let expected = [(2, "DoNotSchedule"), (1, "ScheduleAnyway")].map(constraint);
    assert_eq!(pod["topologySpreadConstraints"], json!(expected));
    let apart = json!([{"labelSelector": own, "topologyKey": "kubernetes.io/hostname"}]);
    assert_eq!(pod["affinity"]["podAntiAffinity"][REQUIRED], apart);
}

#[test]
fn what_the_server_would_refuse_is_reported() {
    refused(
        web().prefer_nodes(0, Nodes::having("a")),
        &["from 1 to 100"],
    );
    refused(
        web().prefer_near(101, PodSet::labeled([("a", "b")]), "rack"),
        &["not 101"],
    );
    refused(web().require_nodes(Nodes::with("a", Empty)), &["`having`"]);
    refused(web().require_spread("rack", 0), &["`max_skew`"]);
    refused(
        web().tolerate(taint::exists("a").toleration_seconds(5)),
        &["`NoExecute`"],
    );
    let elsewhere = web()
        .namespace("shop")
        .require_near(&Job::new("job", app()), "rack");
    refused(elsewhere, &["only one of the two has a namespace"]);
}

#[test]
fn a_number_may_be_an_expression() {
    let mut stack = Stack::new();
    let cores = stack.variable("cores", Variable::<i64>::new());
    stack.add_all("web", web().require_nodes(Nodes::below("cores", cores)));
    assert!(stack.to_hcl().unwrap().contains("[tostring(var.cores)]"));
}
