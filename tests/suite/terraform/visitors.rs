//! Visitors, and what a stack takes besides a provider's resources.

use ironform::prelude::*;
use ironform::terraform::for_each;
use ironform_k8s::core::v1::{ConfigMap, Service};
use ironform_provider_google::{compute_disk::ComputeDisk, compute_network::ComputeNetwork};
use serde_json::json;

use super::{assert_problems, json};

fn config_map(name: impl IntoValue<String>) -> ConfigMap {
    ConfigMap::builder().metadata_with(|m| m.name(name)).build()
}

#[test]
fn a_typed_visitor_changes_each_resource_of_its_type() {
    let mut stack = Stack::new();
    stack.add("one", ComputeDisk::builder().name("a"));
    stack.add(
        "many",
        for_each(["a"], |name, _| ComputeDisk::builder().name(name)),
    );
    stack.add_all("app", vec![config_map("app"), config_map("a.b")]);
    stack.add_all(
        "app",
        vec![Service::builder().metadata_with(|m| m.name("app")).build()],
    );
    stack.visit(|name, disk: &mut ComputeDisk| disk.labels.insert("name", name));
    stack.visit(|_, map: &mut ConfigMap| map.immutable.set(true));

    let resources = &json(&stack)["resource"];
    for name in ["one", "many"] {
        assert_eq!(
            resources["google_compute_disk"][name]["labels"],
            json!({"name": name})
        );
    }
    let immutable = |name| &resources["kubernetes_manifest"][name]["manifest"]["immutable"];
    assert_eq!(
        ["app_configmap", "app_configmap_a_b", "app_service"].map(immutable),
        [&json!(true), &json!(true), &json!(null)]
    );
}

#[test]
fn any_resource_can_be_labelled_or_rejected() {
    let mut stack = Stack::new();
    let labels = stack.local("labels", [("a", "b")]);
    stack.add("plain", ComputeDisk::builder().name("a").size(500));
    stack.add("merged", ComputeDisk::builder().name("a").labels(labels));
    stack.add("network", ComputeNetwork::builder().name("a"));
    stack.visit_all(|resource| {
        if resource.has_field(&["labels"]) {
            resource.set_attribute(&["labels", "team"], "x");
        }
    });
    let resources = &json(&stack)["resource"];
    let disks = &resources["google_compute_disk"];
    assert_eq!(disks["plain"]["labels"], json!({"team": "x"}));
    assert_eq!(
        disks["merged"]["labels"],
        "${merge(local.labels, { team = \"x\" })}"
    );
    assert_eq!(
        resources["google_compute_network"]["network"],
        json!({"name": "a"})
    );

    stack.visit_all(|resource| {
        if resource.to_terraform().unwrap()["size"].as_i64() > Some(100) {
            resource.reject("this disk is too large");
        }
    });
    assert_problems(&stack, &[("google_compute_disk.plain", "", "too large")]);
}

#[test]
fn the_instances_of_a_manifest_have_the_fields_of_their_object() {
    let mut stack = Stack::new();
    let maps = for_each(["a"], |name, _| config_map(name)).ignore_changes(|map| map.data());
    let maps = stack.add("maps", maps);
    stack.add(
        "copies",
        for_each(&maps, |_, map| config_map(map.metadata().uid())).depends_on(&maps),
    );
    stack.output("one", maps.get("a").metadata().uid());
    stack.output("all", maps.iter().map(|(_, map)| map.metadata().uid()));

    let json = json(&stack);
    let manifests = &json["resource"]["kubernetes_manifest"];
    assert_eq!(
        manifests["maps"]["lifecycle"]["ignore_changes"],
        json!(["manifest.data"])
    );
    assert_eq!(
        manifests["copies"]["for_each"],
        "${kubernetes_manifest.maps}"
    );
    assert_eq!(
        manifests["copies"]["depends_on"],
        json!(["kubernetes_manifest.maps"])
    );
    assert_eq!(
        manifests["copies"]["manifest"]["metadata"]["name"],
        "${each.value.object.metadata.uid}"
    );
    assert_eq!(
        json["output"]["one"]["value"],
        "${kubernetes_manifest.maps[\"a\"].object.metadata.uid}"
    );
    assert_eq!(
        json["output"]["all"]["value"],
        "${[for v in kubernetes_manifest.maps : v.object.metadata.uid]}"
    );
    assert_eq!(
        json["terraform"]["required_providers"],
        json!({"kubernetes": {"source": "hashicorp/kubernetes"}})
    );
}
