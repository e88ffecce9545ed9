use ironform::prelude::*;
use ironform_k8s::apps::v1::DeploymentSpec;
use ironform_k8s::core::v1::{Container, Secret};
use ironform_k8s::storage::v1::StorageClass;
use ironform_provider_google::compute_disk::ComputeDisk;
use ironform_provider_kubernetes::node_taint::{NodeTaint, Taint};

pub fn missing_required_fields() {
    ComputeDisk::builder().size(10).build(); // error: name` is not set
    Taint::builder().effect("NoSchedule").value("ml").build(); // error: key` is not set
    let _ = NodeTaint::builder().taint_with(|t| t.key("a").value("b")); // error: effect` is not set
    let _ = NodeTaint::builder().taint([Taint::builder().effect("a").key("b")]); // error: Provided, Provided, value>
}

pub fn absent_values_in_required_fields() {
    let _ = ComputeDisk::builder().name(Some("data")); // error: only optional fields take
    let _ = ComputeDisk::builder().name(Null); // error: only optional fields take
}

pub fn wrong_types() {
    let _ = NodeTaint::builder().force("yes"); // error: a field of type `bool` cannot take
    let _ = ComputeDisk::builder().size("ten"); // error: Number` cannot take
    let _ = DeploymentSpec::builder().replicas(1.5_f64); // error: a field of type `i32` cannot take
    let _ = Container::builder().args("--verbose"); // error: String>` cannot take
    let _ = StorageClass::builder().reclaim_policy("Retian"); // error: ReclaimPolicy` cannot take
}

pub fn references_of_the_wrong_type(disk: Ref<ComputeDisk>) {
    let _ = NodeTaint::builder().force(disk.name()); // error: a field of type `bool` cannot take
    let _ = ComputeDisk::builder().zone(disk.users()); // error: String` cannot take
    let _ = ComputeDisk::builder().zone(&disk); // error: String` cannot take
    let _ = Secret::builder().data([("unencoded", disk.name())]); // error: Bytes>` cannot take
}

pub fn computed_attributes(mut disk: ComputeDisk) {
    let _ = ComputeDisk::builder().self_link("x"); // error: no method named `self_link`
    disk.self_link.set("x"); // error: no field `self_link`
}

pub fn expressions_are_not_text(disk: Ref<ComputeDisk>) {
    let _ = format!("disk-{}", disk.name()); // error: doesn't implement `std::fmt::Display`
    let _ = disk.name().to_string(); // error: doesn't implement `std::fmt::Display`
    let _ = disk.name() == "data"; // error: cannot be applied
    let _ = template!("{}", disk.users()); // error: cannot be part of a string
}
