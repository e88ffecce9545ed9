//! Warnings that take two objects.

use ironform::Value;
use ironform::prelude::*;
use ironform_k8s::core::v1::Service;

use super::{assert_warnings, deployment, including};

const WEB: &str = "{apiVersion: apps/v1, kind: Deployment, \
    metadata: {name: web, namespace: shop, labels: {team: sales}}, \
    spec: {selector: {matchLabels: {app: store}}, template: {metadata: {labels: {app: store, track: v1}}, \
    spec: {containers: [{name: main, ports: [{name: http, containerPort: 80}], resources: {limits: {memory: 1Gi}}}], \
    initContainers: [{name: setup}, {name: proxy, restartPolicy: Always, ports: [{name: admin, containerPort: 81}], \
    resources: {requests: {cpu: 1, memory: 1Gi}}}]}}}}";

fn object(kind: &str, name: &str, spec: &str) -> String {
    let version = match kind {
        "HorizontalPodAutoscaler" => "autoscaling/v2",
        "NetworkPolicy" => "networking.k8s.io/v1",
        "PodDisruptionBudget" => "policy/v1",
        _ => "v1",
    };
    format!(
        "{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}, namespace: shop}}, spec: {{{spec}}}}}"
    )
}

fn service(name: &str, selector: &str) -> String {
    object("Service", name, &format!("selector: {{{selector}}}"))
}

#[test]
fn a_selector_that_just_misses_says_how() {
    for (name, selector, words) in [
        ("a", "app: stoer", "Deployment shop/web have `app: store`"),
        ("a", "App: store, track: v1", "asks for `App: store`"),
        ("a", "app.kubernetes.io/name: store", "have `app: store`"),
        ("a", "team: sales", "itself, and not of its pods"),
        (
            "a",
            "app: store, track: v1, tier: front",
            "`tier: front`, which",
        ),
        ("web", "app: web", "have `app: store`"),
    ] {
        let expected = ("unmatched-selector", "spec.selector", words);
        assert_warnings(&[&service(name, selector), WEB], &[expected]);
    }
    let elsewhere = service("web", "app: store").replace("shop", "other");
    let expected = ("unmatched-selector", "spec.selector", "another namespace");
    assert_warnings(&[WEB, &elsewhere], &[expected]);
}

#[test]
fn a_selector_that_fits_or_is_for_other_pods_passes() {
    for (name, selector) in [
        ("web", "app: store"),
        ("web", ""),
        ("web", "app: store, pod-template-hash: abc"),
        ("next", "app: store, track: v2"),
        ("db", "app: postgres"),
        ("db", "track: v1, operator: postgres"),
    ] {
        assert_warnings(&[WEB, &service(name, selector)], &[]);
    }
    let other = WEB.replace("store", "stores").replace("web", "other");
    assert_warnings(&[WEB, &other, &service("a", "app: stores")], &[]);
    let custom = other.replace("apps/v1", "example.com/v1");
    let chart = including(&[WEB, &custom, &service("a", "app: stores")].join("\n---\n"));
    assert_eq!(chart.warnings(), []);
    assert_warnings(
        &[WEB, &service("a", "app: stores").replace("shop", "other")],
        &[],
    );
}

#[test]
fn budgets_and_policies_are_checked_too() {
    let budget = |values| {
        let spec = format!(
            "selector: {{matchExpressions: [{{key: app, operator: In, values: [{values}]}}]}}"
        );
        object("PodDisruptionBudget", "a", &spec)
    };
    assert_warnings(&[WEB, &budget("db, store")], &[]);
    assert_warnings(
        &[WEB, &budget("db, Store")],
        &[("unmatched-selector", "spec.selector", "`Store`")],
    );

    let policy = |app, port| {
        let pods = format!("podSelector: {{matchLabels: {{app: {app}}}}}");
        let ports = format!("ports: [{{port: {port}}}]");
        let spec = format!(
            "{pods}, ingress: [{{{ports}, from: [{{{pods}, namespaceSelector: {{}}}}]}}], egress: [{{{ports}, to: [{{{pods}}}]}}]"
        );
        object("NetworkPolicy", "a", &spec)
    };
    assert_warnings(&[WEB, &policy("store", "http")], &[]);
    let paths = ["spec.podSelector", "spec.egress[0].to[0].podSelector"];
    assert_warnings(
        &[WEB, &policy("stor", "http")],
        &paths.map(|it| ("unmatched-selector", it, "`app: stor`")),
    );
    let paths = [
        "spec.ingress[0].ports[0].port",
        "spec.egress[0].ports[0].port",
    ];
    assert_warnings(
        &[WEB, &policy("store", "https")],
        &paths.map(|it| ("unknown-port", it, "use `http`")),
    );
}

#[test]
fn a_port_name_must_be_one_of_the_selected_pods() {
    let to = |app, port| {
        let spec = format!("selector: {{app: {app}}}, ports: [{{port: 1, targetPort: {port}}}]");
        object("Service", "a", &spec)
    };
    for (app, port) in [
        ("store", "http"),
        ("store", "admin"),
        ("store", "9"),
        ("db", "sql"),
    ] {
        assert_warnings(&[WEB, &to(app, port)], &[]);
    }
    let expected = (
        "unknown-port",
        "spec.ports[0].targetPort",
        "no port named `htp`; use `http`",
    );
    assert_warnings(&[WEB, &to("store", "htp")], &[expected]);
    let newer = WEB.replace("http", "htp").replace("web", "newer");
    assert_warnings(&[WEB, &newer, &to("store", "htp")], &[]);
}

#[test]
fn expressions_and_secrets_pass() {
    let count = |label: fn(&mut Stack) -> Value<String>| {
        let mut stack = Stack::new();
        let label = label(&mut stack);
        stack.add("pods", deployment("web"));
        let service = Service::builder().metadata_with(|m| m.name("web"));
        stack.add(
            "service",
            service.spec_with(|s| s.selector([("app", label)])),
        );
        let warnings = stack.warnings();
        warnings
            .iter()
            .filter(|it| it.name() == "unmatched-selector")
            .count()
    };
    assert_eq!(count(|_| Value::new("wbe")), 1);
    assert_eq!(count(|_| Value::new("wbe").sensitive()), 0);
    assert_eq!(
        count(|stack| Value::new(stack.variable("app", Variable::<String>::new()))),
        0
    );
}

#[test]
fn utilization_needs_requests() {
    let autoscaler = |metric: &str| {
        let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
        object(
            "HorizontalPodAutoscaler",
            "a",
            &format!("{target}, maxReplicas: 3, metrics: [{metric}]"),
        )
    };
    let of = |resource, ty| {
        format!("{{type: Resource, resource: {{name: {resource}, target: {{type: {ty}}}}}}}")
    };
    let in_container = |name| {
        format!(
            "{{type: ContainerResource, containerResource: {{name: cpu, container: {name}, target: {{type: Utilization}}}}}}"
        )
    };
    let cpu = autoscaler(&of("cpu", "Utilization"));
    for (autoscaler, path) in [
        (&cpu, "spec.metrics[0].resource"),
        (&autoscaler(""), "spec.metrics"),
        (
            &autoscaler(&in_container("main")),
            "spec.metrics[0].containerResource",
        ),
    ] {
        let expected = (
            "missing-requests",
            path,
            "the container `main` of Deployment shop/web",
        );
        assert_warnings(&[WEB, autoscaler], &[expected]);
    }
    for metric in [
        of("memory", "Utilization"),
        of("cpu", "AverageValue"),
        in_container("proxy"),
    ] {
        assert_warnings(&[WEB, &autoscaler(&metric)], &[]);
    }
    assert_warnings(&[&cpu], &[]);
    assert_warnings(&[WEB, &cpu, &object("LimitRange", "a", "limits: []")], &[]);
    let whole_pod = WEB.replace(
        "{containers:",
        "{resources: {requests: {cpu: 2}}, containers:",
    );
    assert_warnings(&[&whole_pod, &cpu], &[]);
}
