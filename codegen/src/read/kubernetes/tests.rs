use serde_json::json;

use super::*;
use crate::model::Role;
use crate::read::openapi::testing::{
    address, file, object, rules, sketch, survives_mutation, warnings,
};

fn pinned() -> Model {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas/kubernetes");
    let paths = std::fs::read_dir(folder).unwrap();
    let paths = paths.map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| SourceFile::load(&path).unwrap()).collect();
    read(&files).unwrap()
}

fn is_namespaced(model: &Model, id: &str) -> Option<bool> {
    match &model.definitions[id].role {
        Some(Role::KubernetesKind(kind)) => Some(kind.namespaced),
        _ => None,
    }
}

#[test]
fn the_pinned_documents_lower_in_full() {
    let mut model = pinned();
    assert!(model.definitions.values().all(|it| it.body.is_ok()));
    assert_eq!(warnings(&model), [""; 0]);
    for (id, part) in [
        (
            "core.v1.Secret",
            "{apiVersion = v1, kind = Secret, metadata: @ObjectMeta, data: Map<Bytes>",
        ),
        ("core.v1.PodList", "metadata: @ListMeta, items!: [@Pod]"),
        ("core.v1.ResourceRequirements", "limits: Map<Quantity>"),
        (
            "core.v1.ServicePort",
            "port!: Int32, protocol: <SCTP TCP UDP>, targetPort: IntOrString",
        ),
        ("core.v1.Taint", "timeAdded: Time"),
        ("apps.v1.ControllerRevision", "data: Dynamic"),
    ] {
        let sketch = sketch(&model, &format!("io.k8s.api.{id}"));
        assert!(sketch.contains(part), "{sketch}");
    }
    for (id, namespaced) in [
        ("io.k8s.api.core.v1.Pod", Some(true)),
        ("io.k8s.api.core.v1.Namespace", Some(false)),
        ("io.k8s.api.policy.v1.Eviction", Some(true)),
        ("io.k8s.api.autoscaling.v1.Scale", Some(true)),
        ("io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions", None),
    ] {
        assert_eq!(is_namespaced(&model, id), namespaced, "{id}");
    }
    let port = &object(&model, "io.k8s.api.core.v1.ServicePort").fields;
    let defaults: Vec<_> = port.iter().flat_map(|it| &it.docs.default).collect();
    assert_eq!(defaults, ["\"TCP\""]);

    with_object_union(&mut model);
    let union = sketch(&model, "Object");
    assert!(union.contains("apps v1 Deployment: @Deployment"));
    assert!(!union.contains("@PodList") && !union.contains("@Status"));
}

#[test]
fn a_namespace_follows_from_the_package() {
    for (package, expected) in [
        ("io.k8s.api.core.v1", "core v1"),
        ("io.k8s.apimachinery.pkg.apis.meta.v1", "meta v1"),
        ("io.k8s.apimachinery.pkg.version", "version"),
        (
            "io.k8s.kube-aggregator.pkg.apis.apiregistration.v1",
            "apiregistration v1",
        ),
        ("io.k8s.metrics.pkg.apis.metrics.v1beta1", "metrics v1beta1"),
        ("com.github.openshift.api.apps.v1", "openshift apps v1"),
        ("io.cert-manager.acme.v1", "acme.cert-manager.io v1"),
        (
            "io.k8s.networking.gateway.v1",
            "gateway.networking.k8s.io v1",
        ),
        ("com.github.actions.v1alpha1", "actions.github.com v1alpha1"),
        ("v1", "v1"),
    ] {
        assert_eq!(names::namespace(package).join(" "), expected);
    }
}

fn swagger() -> Value {
    let kind = json!({"group": "example.com", "version": "v1", "kind": "Widget"});
    json!({
        "swagger": "2.0",
        "paths": {"/apis/example.com/v1/namespaces/{namespace}/widgets": {
            "parameters": [],
            "post": {GROUP_VERSION_KIND: kind},
        }},
        "definitions": {
            "com.example.v1.Widget": {GROUP_VERSION_KIND: [kind], "properties": {
                "metadata": {"$ref": format!("#/definitions/{}", names::OBJECT_META)},
                "size": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"},
                "template": {"x-kubernetes-embedded-resource": true},
            }},
            "io.k8s.apimachinery.pkg.api.resource.Quantity": {"type": "string"},
            names::OBJECT_META: {"properties": {"name": {"type": "string"}}},
        },
    })
}

#[test]
fn swagger_with_a_custom_resource() {
    let model = read(&[file("swagger.json", swagger())]).unwrap();
    let id = "com.example.v1.Widget";
    assert_eq!(address(&model, id), "example.com::v1::Widget");
    assert_eq!(is_namespaced(&model, id), Some(true));
    assert_eq!(
        sketch(&model, id),
        "{apiVersion = example.com/v1, kind = Widget, metadata: @ObjectMeta, size: Quantity, \
         template: {apiVersion!: String, kind!: String, metadata: @ObjectMeta}}"
    );
}

#[test]
fn the_fullest_copy_of_a_shared_type_wins() {
    let mut newer = swagger();
    newer["definitions"][names::OBJECT_META]["properties"]["uid"] = json!({"type": "string"});
    let mut files = [file("a.json", swagger()), file("b.json", newer)];
    for _ in 0..2 {
        let meta = sketch(&read(&files).unwrap(), names::OBJECT_META);
        assert_eq!(meta, "{name: String, uid: String}");
        files.reverse();
    }
}

#[test]
fn other_openapi_documents_are_not_recognised() {
    let info = json!({"title": "KubernetesRuntime"});
    let other = json!({"swagger": "2.0", "info": info, "definitions": {"A": {}}});
    assert!(!recognises(&other));
}

#[test]
fn damaged_documents_never_panic() {
    survives_mutation(&swagger(), read);
}

#[test]
fn of_a_clusters_kinds_only_the_custom_ones_have_rules() {
    let schema = |group: &str| {
        json!({
            "type": "object",
            "properties": {"size": {"type": "integer", "minimum": 1}},
            "x-kubernetes-group-version-kind": [{"group": group, "version": "v1", "kind": "Disk"}],
        })
    };
    let (custom, built_in) = ("com.example.v1.Disk", "io.k8s.api.apps.v1.Disk");
    let schemas = json!({custom: schema("example.com"), built_in: schema("apps")});
    let document = json!({"openapi": "3.0.0", "components": {"schemas": schemas}});
    let model = read(&[file("cluster.json", document)]).unwrap();
    assert_eq!(rules(&model, custom), [r#"{"at":"/size","min":1}"#]);
    assert_eq!(rules(&model, built_in), [""; 0]);
}
