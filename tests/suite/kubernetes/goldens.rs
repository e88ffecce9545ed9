//! What is written, byte for byte.

use ironform::kubernetes::{from_yaml, to_yaml};
use ironform::prelude::*;
use ironform_k8s::core::v1::azure_disk_volume_source::{CachingMode, Kind};
use ironform_k8s::core::v1::persistent_volume_spec::{
    AccessModes, PersistentVolumeReclaimPolicy, VolumeMode,
};
use ironform_k8s::core::v1::{PersistentVolume, PersistentVolumeSpec};
use ironform_k8s::storage::v1::StorageClass;
use ironform_k8s::storage::v1::storage_class::{ReclaimPolicy, VolumeBindingMode};
use ironform_tests::{assert_golden, run_example};
use serde_json::json;

/// Compares with the golden, and checks that reading the YAML gives the same objects again.
#[track_caller]
fn assert_chart(golden: &str, chart: &Chart) {
    let yaml = chart.to_yaml().unwrap();
    assert_golden(&format!("kubernetes/{golden}.yaml"), &yaml);
    let mut again = Chart::new();
    again.add_all(from_yaml::<ironform_k8s::Object>(&yaml).unwrap());
    assert_eq!(again.to_yaml().unwrap(), yaml);
}

#[test]
fn the_manifests_example() {
    assert_golden("kubernetes/manifests.yaml", &run_example("manifests"));
}

#[test]
fn a_storage_class_with_every_field() {
    let mut chart = Chart::new().namespace("shop");
    chart.add(
        StorageClass::builder()
            .metadata_with(|m| {
                m.name("fast")
                    .annotations([("storageclass.kubernetes.io/is-default-class", "true")])
            })
            .provisioner("pd.csi.storage.gke.io")
            .parameters([("type", "pd-ssd"), ("provisioned-iops-on-create", "3000")])
            .reclaim_policy(ReclaimPolicy::Retain)
            .allow_volume_expansion(true)
            .mount_options(["discard", "noatime"])
            .volume_binding_mode(VolumeBindingMode::WaitForFirstConsumer)
            .allowed_topologies_with(|t| {
                t.match_label_expressions_with(|e| {
                    e.key("topology.kubernetes.io/zone")
                        .values(["europe-west1-b", "europe-west1-c"])
                })
            }),
    );
    assert_chart("storage-class", &chart);
}

#[test]
#[allow(
    deprecated,
    reason = "the three clouds' own disks are, but still served"
)]
fn a_persistent_volume_on_each_clouds_disk() {
    let spec = |claim: &str| {
        PersistentVolumeSpec::builder()
            .capacity([("storage", "50Gi")])
            .access_modes([AccessModes::ReadWriteOnce, AccessModes::ReadOnlyMany])
            .claim_ref_with(|c| c.name(claim).namespace("shop"))
            .mount_options(["ro", "soft"])
            .persistent_volume_reclaim_policy(PersistentVolumeReclaimPolicy::Retain)
            .storage_class_name("fast")
            .volume_mode(VolumeMode::Filesystem)
    };
    let aws = spec("aws").aws_elastic_block_store_with(|d| {
        d.volume_id("vol-0123")
            .fs_type("ext4")
            .partition(1)
            .read_only(true)
    });
    let azure = spec("azure").azure_disk_with(|d| {
        d.disk_name("data")
            .disk_uri("https://example.com/vhds/data.vhd")
            .caching_mode(CachingMode::None)
            .fs_type("ext4")
            .kind(Kind::Shared)
            .read_only(false)
    });
    let gce = spec("gce").gce_persistent_disk_with(|d| {
        d.pd_name("data")
            .fs_type("xfs")
            .partition(0)
            .read_only(true)
    });

    let mut chart = Chart::new().namespace("shop");
    for (name, spec) in [("aws", aws), ("azure", azure), ("gce", gce)] {
        chart.add(
            PersistentVolume::builder()
                .metadata_with(|m| m.name(name))
                .spec(spec),
        );
    }
    assert_chart("persistent-volumes", &chart);
}

#[test]
fn text_that_a_reader_could_mistake_is_quoted() {
    let written = |value| to_yaml(&Dynamic::from(value)).unwrap();
    for text in [
        "no",
        "on",
        "y",
        "Off",
        "~",
        "null",
        "",
        "=",
        "<<",
        "12:30",
        "1e3",
        "0777",
        "0891",
        "0x1F",
        "1_000",
        "2024-01-31",
        "- a",
        "a: b",
        "a #b",
        "*a",
        " a",
    ] {
        assert_eq!(
            written(json!({text: text})),
            format!("{text:?}: {text:?}\n")
        );
    }
    assert_eq!(written(json!([0o644, 1e100])), "- 420\n- 1.0e+100\n");
    assert_eq!(written(json!({"a": [], "b": {}})), "a: []\nb: {}\n");
    assert_eq!(written(json!({"a": " b\nc\n"})), "a: |2\n   b\n  c\n");
}

#[test]
fn a_document_of_any_shape_reads_back() {
    for value in [
        json!(" a\nb"),
        json!("a\n---\nb\n"),
        json!([["a\nb"]]),
        json!(1.5),
    ] {
        let value = Dynamic::from(value);
        let yaml = to_yaml(&value).unwrap();
        assert_eq!(from_yaml::<Dynamic>(&yaml).unwrap(), [value], "{yaml}");
    }
}
