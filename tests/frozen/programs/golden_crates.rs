//! Uses each of the golden crates.

use golden_arc_storage_class::kubernetes_runtime::v2024_03_01 as arc;
use golden_json_schema::{Pipeline, definitions::pipeline::Group};
use golden_provider::net_nesting::{Labelled, NetNesting};
use ironform::prelude::*;
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut stack = Stack::new();
    stack.provider(golden_provider::Provider::builder().region("eu"));
    let names = stack.variable("names", Variable::<Map<String>>::new());
    let labelled = names.iter().to_map(|(name, key)| (name, Labelled::builder().key(key)));
    let net = NetNesting::builder()
        .name("a")
        .first_with(|f| f.key("k"))
        .matrix([("row", [1, 2])])
        .peers_with("east", |p| p.host("h"))
        .size(Null)
        .only_with(|o| o.key("k"))
        .labelled(labelled);
    let net = stack.add("net", net);
    stack.output("key", net.only().key());
    stack.output("parsed", golden_provider::functions::parse("id", [1, 2]));
    let taint = golden_node_taint::node_taint::NodeTaint::builder()
        .metadata_with(|m| m.name("worker-1"))
        .taint_with(|t| t.key("gpu").value("present").effect("NoSchedule"));
    let taint = stack.add("gpu", taint);
    stack.output("effect", taint.taint().at(0).effect());

    let shared = arc::storage_classes::StorageClass::builder()
        .name("shared")
        .parent_id("/subscriptions/0/resourceGroups/edge/providers/Microsoft.Kubernetes/connectedClusters/a")
        .properties_with(|p| {
            let kind = arc::models::RwxStorageClassTypeProperties::builder();
            p.access_modes(["ReadWriteMany"]).type_properties(kind.backing_storage_class_name("default"))
        })
        .build();
    stack.add("shared", shared.clone());
    stack.write_hcl("out/hcl")?;
    stack.write_json("out/json")?;

    let mut template = ironform::arm::Template::new();
    let shared = template.add("shared", shared);
    template.output("state", shared.properties().provisioning_state());
    template.write("out/azuredeploy.json")?;

    let mut chart = Chart::new();
    chart.add(
        golden_storage_class::storage::v1::StorageClass::builder()
            .metadata_with(|m| m.name("fast"))
            .provisioner("example.com/disk")
            .reclaim_policy(golden_storage_class::storage::v1::storage_class::ReclaimPolicy::Retain),
    );
    chart.add(
        golden_crds::example_com::v1::Backup::builder()
            .metadata_with(|m| m.name("db"))
            .spec_with(|s| s.port("http").bucket("copies").size("2Gi").keep(Null)),
    );
    print!("{}", chart.to_yaml()?);

    let backup: golden_crds::Object = serde_json::from_value(json!({
        "apiVersion": "example.com/v1",
        "kind": "Backup",
        "metadata": {"name": "db"},
        "spec": {"port": 80, "volume": "data", "match": "=~", "values": [{"a": null}, 1.5]},
    }))?;
    println!("{}", serde_json::to_string(&backup)?);
    let built = Pipeline::builder().name("ci").needs(["lint"]).steps([Group::builder().steps(["make"])]);
    println!("{}", serde_json::to_string(&built.build())?);
    let read: Pipeline = serde_json::from_value(json!({
        "name": null,
        "retry": [3, "doubling"],
        "x-owner": "data",
        "steps": [{"type": "group", "steps": ["make"], "else": {"type": "exit", "code": 1}}],
    }))?;
    println!("{}", serde_json::to_string(&read)?);
    Ok(())
}
