//! What the Azure examples write. The conformance checks have Bicep and OpenTofu judge the same.

use ironform::arm::Template;
use ironform::prelude::*;
use ironform_azure::kubernetes_runtime::v2024_03_01::{
    models::RwxStorageClassTypeProperties, storage_classes::StorageClass,
};
use ironform_tests::assert_golden;

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/azure_aks.rs"]
mod aks;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/azure_storage_classes.rs"]
mod storage_classes;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/azure_subscription.rs"]
mod subscription;

fn assert_template(name: &str, template: &Template) {
    assert_eq!(template.warnings(), []);
    let json = template.to_json().unwrap();
    assert_golden(&format!("azure/{name}/azuredeploy.json"), &json);
}

fn assert_stack(name: &str, stack: &Stack) {
    assert_eq!(stack.warnings(), []);
    let folder = tempfile::tempdir().unwrap();
    stack.write_hcl(folder.path().join("hcl")).unwrap();
    stack.write_json(folder.path().join("json")).unwrap();
    for file in ["hcl/main.tf", "json/main.tf.json"] {
        let text = std::fs::read_to_string(folder.path().join(file)).unwrap();
        assert_golden(&format!("azure/{name}/{file}"), &text);
    }
}

#[test]
fn five_storage_classes_with_every_field() {
    assert_template("storage_classes", &storage_classes::template());
    assert_stack("storage_classes", &storage_classes::stack());
}

#[test]
fn a_cluster_with_its_network_and_vault() {
    assert_template("aks", &aks::template());
    assert_stack("aks", &aks::stack());
}

#[test]
fn a_subscription_with_loops_and_conditions() {
    assert_template("subscription", &subscription::template());
}

/// The example `arc_storage_class` has only a `main`. A conformance check holds it to these files.
#[test]
fn an_arc_storage_class() {
    let kind = RwxStorageClassTypeProperties::builder().backing_storage_class_name("default");
    let shared = StorageClass::builder()
        .name("shared")
        .parent_id(storage_classes::CLUSTER)
        .properties_with(|p| {
            p.priority(1)
                .access_modes(["ReadWriteMany"])
                .mount_options(["[noatime]"])
                .type_properties(kind)
        })
        .build();

    let mut template = Template::new();
    let class = template.add("shared", shared.clone());
    template.output("state", class.properties().provisioning_state());
    assert_template("arc_storage_class", &template);

    let mut stack = Stack::new();
    let class = stack.add("shared", shared);
    stack.output("state", class.properties().provisioning_state());
    assert_stack("arc_storage_class", &stack);
}
