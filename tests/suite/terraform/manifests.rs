//! Kubernetes objects as the provider needs them. `kubernetes-provider` applies the same spellings.

use ironform::kubernetes::from_yaml;
use ironform::prelude::*;
use ironform::terraform::{count, declare, for_each};
use ironform_k8s::Object;
use ironform_k8s::core::v1::{ConfigMap, Namespace, Pod, Secret};
use serde_json::{Value, json};

use super::{assert_problems, json};

const DEFAULTS: [&str; 2] = ["metadata.annotations", "metadata.labels"];

fn resource(stack: &Stack, name: &str) -> Value {
    json(stack)["resource"]["kubernetes_manifest"][name].take()
}

/// A stack with one object, named `a` in `shop`, that has these other fields.
#[track_caller]
fn stack_of(api_version: &str, kind: &str, fields: &str) -> Stack {
    let text = format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a, namespace: shop}}, {fields}}}"
    );
    let mut stack = Stack::new();
    stack.add("a", from_yaml::<Object>(&text).unwrap().remove(0));
    stack
}

fn written(api_version: &str, kind: &str, fields: &str) -> Value {
    resource(&stack_of(api_version, kind, fields), "a")
}

/// What `computed_fields` lists after the provider's defaults.
#[track_caller]
fn added_fields(resource: &Value) -> Vec<&str> {
    let listed = resource["computed_fields"].as_array().unwrap();
    assert_eq!(listed[..2], DEFAULTS);
    listed[2..].iter().filter_map(Value::as_str).collect()
}

fn secret(name: impl IntoValue<String>) -> Secret {
    let secret = Secret::builder().metadata_with(|m| m.name(name).namespace("shop"));
    secret.build()
}

fn warnings(stack: &Stack) -> Vec<(&'static str, String)> {
    let warnings = stack.warnings();
    let name_and_path = |it: &ironform::Problem| (it.name(), it.path().to_owned());
    warnings.iter().map(name_and_path).collect()
}

#[test]
fn values_are_spelled_as_the_server_stores_them() {
    let pod = "spec: {hostNetwork: false, nodeSelector: {}, volumes: [], overhead: null, \
        automountServiceAccountToken: false, securityContext: {}, containers: [{name: a, args: [''], \
        env: [{name: A, value: ''}], resources: {limits: {cpu: 1000m, memory: 0.5Gi, gpu: 2}}}]}";
    let pod = written("v1", "Pod", pod);
    let limits = json!({"cpu": "1", "memory": "512Mi", "gpu": 2});
    let container =
        json!({"name": "a", "args": [""], "env": [{"name": "A"}], "resources": {"limits": limits}});
    assert_eq!(
        pod["manifest"]["spec"],
        json!({"automountServiceAccountToken": false, "securityContext": {}, "containers": [container]})
    );
    assert_eq!(pod.as_object().unwrap().len(), 1);

    let policy = "spec: {podSelector: {matchLabels: {}}, ingress: [{from: []}], egress: []}";
    assert_eq!(
        written("networking.k8s.io/v1", "NetworkPolicy", policy)["manifest"]["spec"],
        json!({"podSelector": {}, "ingress": [{}]})
    );
}

#[test]
fn an_account_is_given_under_both_of_its_names() {
    let pod = written(
        "v1",
        "Pod",
        "spec: {serviceAccountName: web, containers: [{name: a}]}",
    );
    assert_eq!(pod["manifest"]["spec"]["serviceAccount"], "web");
}

#[test]
fn empty_values_that_mean_something_stay() {
    let claim = "spec: {storageClassName: '', volumeName: ''}";
    let claim = written("v1", "PersistentVolumeClaim", claim);
    assert_eq!(claim["manifest"]["spec"], json!({"storageClassName": ""}));
    let map = written("v1", "ConfigMap", "data: {host: '', cpu: 1000m}");
    assert_eq!(map["manifest"]["data"], json!({"host": "", "cpu": "1000m"}));
}

#[test]
fn a_chart_and_a_custom_kind_are_not_respelled() {
    let spec = json!({"resources": {"limits": {"cpu": "0.5"}}, "host": "", "from": []});
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": spec});
    let mut stack = Stack::new();
    stack.add(
        "a",
        serde_json::from_value::<Object>(widget.clone()).unwrap(),
    );
    assert_eq!(resource(&stack, "a"), json!({"manifest": widget}));

    let pod = Pod::builder()
        .metadata_with(|m| m.name("a"))
        .spec_with(|s| {
            s.containers_with(|c| c.name("a").resources_with(|r| r.limits([("cpu", "0.5")])))
        });
    let mut chart = Chart::new();
    chart.add(pod);
    assert!(chart.to_yaml().unwrap().contains("cpu: \"0.5\""));
}

#[test]
fn what_the_server_adds_to_is_computed() {
    let pod = "template: {spec: {containers: [{name: a}]}}";
    let job = written("batch/v1", "Job", &format!("spec: {{{pod}}}"));
    assert_eq!(added_fields(&job), ["spec.template.metadata.labels"]);
    let cron = format!("spec: {{schedule: '@daily', jobTemplate: {{spec: {{{pod}}}}}}}");
    assert!(written("batch/v1", "CronJob", &cron)["computed_fields"].is_null());

    let pod = "spec: {volumes: [{name: a}], containers: [{name: a, \
        volumeMounts: [{name: a, mountPath: /a}], resources: {requests: {cpu: 1}, limits: {memory: 1}}}]}";
    assert_eq!(
        added_fields(&written("v1", "Pod", pod)),
        [
            "spec.volumes",
            "spec.containers[0].volumeMounts",
            "spec.containers[0].resources.requests"
        ]
    );
}

#[test]
fn expressions_are_computed_only_for_values_that_the_server_changes() {
    let mut stack = Stack::new();
    let text = stack.variable("text", Variable::<String>::new());
    let unset = stack.variable("unset", Variable::<String>::new().default(Null));
    let pod = Pod::builder().metadata_with(|m| m.name(&text).namespace("shop"));
    let pod = pod.spec_with(|s| {
        s.containers_with(|c| {
            c.name("a")
                .image(&text)
                .working_dir(template!("/srv/{}", text))
                .env_with(|e| e.name("A").value(&text))
                .resources_with(|r| r.limits([("cpu", &text)]))
        })
        .security_context_with(|s| s.se_linux_change_policy(&unset))
    });
    stack.add("a", pod);
    let pod = resource(&stack, "a");
    assert_eq!(
        added_fields(&pod),
        [
            r#"${var.text == "" ? "spec.containers[0].env[0].value" : "metadata.uid"}"#,
            "spec.containers[0].resources.limits"
        ]
    );
    assert_eq!(
        pod["manifest"]["spec"]["securityContext"],
        "${merge({}, var.unset != null ? { seLinuxChangePolicy = var.unset } : {})}"
    );
}

#[test]
fn a_secret_is_hidden_and_can_change() {
    let stack = stack_of(
        "v1",
        "Secret",
        "data: {a: YQ==, b: YQ==}, stringData: {b: x}",
    );
    let secret = resource(&stack, "a");
    assert_eq!(
        secret["manifest"]["data"],
        json!({"a": r#"${sensitive("YQ==")}"#, "b": r#"${sensitive(base64encode("x"))}"#})
    );
    assert_eq!(
        secret["manifest"]["stringData"]["b"],
        r#"${sensitive("x")}"#
    );
    assert_eq!(secret["object"], "${sensitive(null)}");
    assert_eq!(added_fields(&secret), ["stringData"]);
    assert_eq!(warnings(&stack), []);
}

#[test]
fn a_secret_is_found_however_it_gets_into_an_object() {
    let mut stack = Stack::new();
    let password = stack.variable("password", Variable::<String>::new().sensitive());
    let local = stack.local("url", template!("db://{}", password));
    let map = |name: &str| ConfigMap::builder().metadata_with(|m| m.name(name).namespace("shop"));
    stack.add("local", map("local").data([("a", &local)]));
    let each = for_each(map! { "a" => &password }, |_, it: Expr<String>| {
        map("each").data([("a", it)])
    });
    stack.add("each", each);
    let patch = declare(map("patched")).set_attribute(&["manifest", "data", "a"], &password);
    stack.add("patched", patch);
    stack.add("visited", map("visited"));
    stack.add("plain", map("plain"));
    stack.visit(|name, map: &mut ConfigMap| {
        if name == "visited" {
            map.data.insert("a", &password);
        }
    });
    for name in ["local", "each", "patched", "visited"] {
        assert_eq!(
            resource(&stack, name)["object"],
            "${sensitive(null)}",
            "{name}"
        );
    }
    assert!(resource(&stack, "plain")["object"].is_null());
}

#[test]
fn only_the_secret_parts_of_a_hidden_object_read_as_sensitive() {
    let mut stack = Stack::new();
    let one = stack.add("one", secret("one"));
    let many = stack.add("many", count(2, |index| secret(template!("s-{}", index))));
    stack.output("metadata", one.metadata());
    stack.output("name", many.at(1).metadata().name());
    stack.local("data", one.data());
    stack.add(
        "next",
        declare(secret("next")).replace_triggered_by(one.r#type()),
    );

    let json = json(&stack);
    assert_eq!(
        json["output"]["metadata"]["value"],
        "${nonsensitive(kubernetes_manifest.one.object).metadata}"
    );
    assert_eq!(
        json["output"]["name"]["value"],
        "${nonsensitive(kubernetes_manifest.many[1].object).metadata.name}"
    );
    assert_eq!(
        json["locals"]["data"],
        "${kubernetes_manifest.one.object.data}"
    );
    assert_eq!(
        resource(&stack, "next")["lifecycle"]["replace_triggered_by"],
        json!(["kubernetes_manifest.one.object.type"])
    );
}

#[test]
fn the_users_own_arguments_are_kept() {
    let mut stack = Stack::new();
    let fields = stack.variable("fields", Variable::<List<String>>::new());
    let with_text = |name| {
        let mut secret = secret(name);
        secret.string_data.insert("a", "b");
        declare(secret)
    };
    let path = &["computed_fields"];
    stack.add(
        "list",
        with_text("list").set_attribute(path, ["type", "stringData"]),
    );
    stack.add(
        "expression",
        with_text("expression").set_attribute(path, &fields),
    );
    stack.add(
        "ignored",
        with_text("ignored").ignore_changes(|it| it.string_data()),
    );
    assert_eq!(
        resource(&stack, "list")["computed_fields"],
        json!(["type", "stringData"])
    );
    assert_eq!(
        resource(&stack, "expression")["computed_fields"],
        r#"${concat(var.fields, ["stringData"])}"#
    );
    // A copy in `data` would carry the change that is to be ignored.
    assert!(resource(&stack, "ignored")["manifest"]["data"].is_null());
    assert_eq!(warnings(&stack), []);

    stack.add(
        "object",
        with_text("object").set_attribute(&["object"], &fields),
    );
    assert_eq!(
        warnings(&stack),
        [("visible-secret", "manifest".to_owned())]
    );
    assert!(
        stack.warnings()[0]
            .message()
            .contains("kubernetes_secret_v1")
    );
}

#[test]
fn what_the_provider_refuses_is_left_out_if_the_server_ignores_it() {
    let namespace = written("v1", "Namespace", "status: {phase: Active}");
    assert_eq!(
        namespace["manifest"],
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}})
    );
}

#[test]
fn what_the_provider_refuses_is_otherwise_reported() {
    let mut stack = Stack::new();
    let unnamed = ConfigMap::builder().metadata_with(|m| m.generate_name("a-").namespace("shop"));
    stack.add("unnamed", unnamed);
    let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "status": {"size": 1}});
    stack.add("widget", serde_json::from_value::<Object>(widget).unwrap());
    for name in ["one", "two"] {
        stack.add(
            name,
            Namespace::builder().metadata_with(|m| m.name("a").namespace(name)),
        );
    }
    assert_problems(
        &stack,
        &[
            (
                "kubernetes_manifest.unnamed",
                "manifest.metadata.generateName",
                "set `name`",
            ),
            (
                "kubernetes_manifest.widget",
                "manifest.status",
                "leave it out",
            ),
            ("kubernetes_manifest.two", "", "the same object"),
        ],
    );

    let mut stack = Stack::new();
    stack.add("a", ConfigMap::builder().metadata_with(|m| m.name("a")));
    let path = "manifest.metadata.namespace".to_owned();
    assert_eq!(warnings(&stack), [("missing-namespace", path)]);
}
