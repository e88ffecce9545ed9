//! Builders and values, on the generated Kubernetes types.

use std::collections::HashMap;

use ironform::prelude::*;
use ironform::{IntOrString, Value};
use ironform_k8s::core::v1::container::ImagePullPolicy;
use ironform_k8s::core::v1::{
    Container, Pod, PodSpec, ResourceRequirements, Secret, ServicePort, Volume,
};
use serde_json::{from_value, json, to_value};

#[test]
fn unset_null_and_empty_stay_distinct() {
    let container = Container::builder()
        .name("web")
        .image(None::<&str>)
        .command(Empty)
        .working_dir(Null)
        .build();
    assert_eq!(
        to_value(container).unwrap(),
        json!({"name": "web", "command": [], "workingDir": null})
    );
    let volume = Volume::builder().name("cache").empty_dir(Empty).build();
    assert_eq!(
        to_value(volume).unwrap(),
        json!({"name": "cache", "emptyDir": {}})
    );
}

#[test]
fn a_setter_replaces_and_its_closure_appends() {
    let spec = PodSpec::builder()
        .containers_with(|c| c.name("dropped"))
        .containers([Container::builder().name("first")])
        .containers_with(|c| c.name("second"))
        .build();
    assert_eq!(
        to_value(spec).unwrap(),
        json!({"containers": [{"name": "first"}, {"name": "second"}]})
    );
}

#[test]
fn one_struct_fits_a_list_so_that_lifting_a_limit_of_one_breaks_no_caller() {
    let one = PodSpec::builder().containers(Container::builder().name("web"));
    assert_eq!(
        one.build(),
        PodSpec::builder()
            .containers_with(|c| c.name("web"))
            .build()
    );
}

#[test]
fn maps_do_not_depend_on_the_order_they_were_given_in() {
    let limits = |limits: Value<Map<_>>| ResourceRequirements::builder().limits(limits).build();
    let from_hash_map = limits(Value::new(HashMap::from([("memory", "1Gi"), ("cpu", "2")])));
    assert_eq!(
        from_hash_map,
        limits(Value::new([("cpu", "2"), ("memory", "1Gi")]))
    );
    assert_eq!(
        serde_json::to_string(&from_hash_map).unwrap(),
        r#"{"limits":{"cpu":"2","memory":"1Gi"}}"#
    );
}

#[test]
fn a_number_and_its_text_stay_distinct() {
    let port = |target: Value<IntOrString>| {
        to_value(
            ServicePort::builder()
                .port(80_u16)
                .target_port(target)
                .build(),
        )
        .unwrap()
    };
    assert_eq!(port(Value::new(80))["targetPort"], json!(80));
    assert_eq!(port(Value::new("80"))["targetPort"], json!("80"));
}

#[test]
fn bytes_are_encoded_once_and_constants_are_filled_in() {
    let secret = Secret::builder()
        .data(map! { "text" => "hi", "binary" => [0_u8, 255] })
        .build();
    let written =
        json!({"apiVersion": "v1", "kind": "Secret", "data": {"text": "aGk=", "binary": "AP8="}});
    assert_eq!(to_value(&secret).unwrap(), written);
    assert_eq!(from_value::<Secret>(written).unwrap(), secret);
}

#[test]
fn debug_hides_a_secret_however_it_got_there() {
    let built = Secret::builder().string_data([("key", "hunter2")]).build();
    let read: Secret = from_value(json!({"stringData": {"key": "hunter2"}})).unwrap();
    let mut edited = Secret::builder().build();
    edited.string_data.insert("key", "hunter2");
    for secret in [&built, &read, &edited] {
        let copy = Pod::builder()
            .metadata_with(|m| m.annotations(&secret.string_data))
            .build();
        let shown = format!(
            "{secret:?} {:?} {:?} {copy:?}",
            secret.string_data,
            secret.string_data.clone().into_expr()
        );
        assert!(
            !shown.contains("hunter2") && shown.contains("<sensitive>"),
            "{shown}"
        );
    }
    edited.string_data = Value::new([("key", "hunter2")]);
    assert!(!format!("{edited:?}").contains("hunter2"));
}

#[test]
fn debug_shows_just_the_fields_that_are_set() {
    let container = Container::builder().name("web").args(["-v"]).build();
    assert_eq!(
        format!("{container:?}"),
        r#"Container { args: ["-v"], name: "web" }"#
    );
}

#[test]
fn serde_keeps_what_the_schema_does_not_know() {
    let sent = json!({"name": "web", "imagePullPolicy": "Someday", "future": {"a": [1.5, null]}});
    let container: Container = from_value(sent.clone()).unwrap();
    assert_eq!(
        container.image_pull_policy.get(),
        Some(&ImagePullPolicy::Unlisted("Someday".into()))
    );
    assert_eq!(to_value(container).unwrap(), sent);
}

#[test]
fn serde_names_the_field_of_a_wrong_type() {
    let sent =
        json!({"containers": [{"name": "web", "ports": [{"containerPort": 4_000_000_000_u32}]}]});
    let message = from_value::<PodSpec>(sent).unwrap_err().to_string();
    assert!(
        message.starts_with("containers[0].ports[0].containerPort: expected an integer"),
        "{message}"
    );
}

#[test]
fn writing_reports_what_the_compiler_cannot_see() {
    let unknown = conditional(true, ["a"], ["b"]);
    let mut container = Container::builder().name("web").args(unknown).build();
    container.name.unset();
    container.args.push("c");
    let mut chart = Chart::new();
    chart.add(
        Pod::builder()
            .metadata_with(|m| m.name("web"))
            .spec_with(|s| s.containers([container])),
    );
    let message = chart.to_yaml().unwrap_err().to_string();
    assert!(
        message.contains("spec.containers[0].name: this field is required"),
        "{message}"
    );
    assert!(
        message.contains("spec.containers[0].args: cannot append to an expression"),
        "{message}"
    );
    assert!(message.contains(file!()), "{message}");
}

#[test]
fn values_and_handles_cross_threads() {
    let name = conditional(true, "a", "b");
    let builder = Container::builder().name(&name);
    let container = std::thread::spawn(move || builder.build()).join().unwrap();
    assert_eq!(container.name, Value::new(name));
}
