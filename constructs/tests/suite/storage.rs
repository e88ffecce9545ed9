use ironform::prelude::*;
use ironform_constructs::{AccessMode::*, *};
use serde_json::json;

use crate::{app, refused, write, written};

fn volume(name: &str) -> PersistentVolume {
    let share = Nfs::builder().server("10.0.0.2").path("/exports");
    PersistentVolume::new(name, share, Size::mib(1536), [ReadWriteMany, ReadOnlyMany])
}

fn claim(namespace: &str, name: &str) -> PersistentVolumeClaim {
    PersistentVolumeClaim::new(name, Size::gib(1), [ReadWriteMany]).namespace(namespace)
}

#[test]
fn a_reserved_claim_copies_its_volume_and_is_named_in_full() {
    let mut data = volume("data").volume_mode(VolumeMode::Block);
    let claim = written("PersistentVolumeClaim", data.reserve("shop"));
    assert_eq!(
        claim["metadata"],
        json!({"name": "pvc-data", "namespace": "shop"})
    );
    let expected = json!({
        "accessModes": ["ReadWriteMany", "ReadOnlyMany"],
        "resources": {"requests": {"storage": "1536Mi"}},
        "storageClassName": "",
        "volumeMode": "Block",
        "volumeName": "data",
    });
    assert_eq!(claim["spec"], expected);
    let reference = &written("PersistentVolume", data)["spec"]["claimRef"];
    assert_eq!(*reference, claim["metadata"]);
}

#[test]
fn a_volume_is_reserved_once() {
    let mut data = volume("data");
    let (first, second) = (data.reserve("a"), data.reserve("b"));
    let parts = [
        "PersistentVolume data",
        "b/pvc-data",
        "reserved by PersistentVolumeClaim a/pvc-data",
    ];
    refused(bundle![data, first, second], &parts);
}

#[test]
fn a_volume_has_one_claim_and_a_namesake_elsewhere_is_another() {
    let (mut data, mut first, mut namesake) = (volume("data"), claim("a", "c"), claim("b", "c"));
    data.bind(&mut first);
    data.bind(&mut first);
    assert_eq!(write(bundle![data.clone(), first]).unwrap().len(), 2);
    data.bind(&mut namesake);
    let parts = [
        "bind PersistentVolume data to PersistentVolumeClaim b/c",
        "PersistentVolumeClaim a/c",
    ];
    refused(data, &parts);
    refused(namesake, &parts);
}

#[test]
fn a_claim_has_one_volume() {
    let mut claim = claim("a", "c");
    PersistentVolume::existing("first").bind(&mut claim);
    PersistentVolume::existing("second").bind(&mut claim);
    refused(
        claim,
        &[
            "PersistentVolume second",
            "a/c",
            "already bound to PersistentVolume first",
        ],
    );
}

#[test]
fn bindings_that_would_never_complete_are_refused() {
    let bound = |mut claim| {
        let mut data = volume("data");
        data.bind(&mut claim);
        data
    };
    refused(
        bound(PersistentVolumeClaim::existing("c")),
        &["call `namespace` on the claim"],
    );
    refused(
        bound(claim("a", "c").volume_mode(VolumeMode::Block)),
        &["volume modes differ"],
    );
    refused(
        PersistentVolume::existing("data").reserve("a"),
        &["size and access modes are not known"],
    );
}

#[test]
fn access_modes_cannot_be_empty() {
    let disk = GceDisk::builder().pd_name("data");
    refused(
        PersistentVolume::new("data", disk, "1Gi", Empty),
        &["needs an access mode"],
    );
    refused(
        PersistentVolumeClaim::new("data", "1Gi", Empty),
        &["needs an access mode"],
    );
}

#[test]
fn an_azure_disk_is_of_the_kind_that_its_uri_allows() {
    for (uri, kind) in [
        ("https://a.example/d.vhd", "Shared"),
        ("/subscriptions/0/d", "Managed"),
    ] {
        let disk = AzureDisk::builder().disk_name("d").disk_uri(uri);
        let volume = PersistentVolume::new("d", disk, "1Gi", [ReadWriteOnce]);
        assert_eq!(
            written("PersistentVolume", volume)["spec"]["azureDisk"]["kind"],
            kind
        );
    }
}

#[test]
fn two_containers_mount_one_volume_whose_claim_follows_the_workload() {
    let data = Volume::from(volume("data"));
    let backup = Container::new("backup", "example.com/backup:1").mount_read_only("/in", &data);
    let web = Deployment::new("web", app().mount("/data", &data)).container(backup);
    refused(
        web.clone(),
        &[
            "PersistentVolume data",
            "call `namespace` on the Deployment",
        ],
    );

    let web = web.namespace("shop");
    assert_eq!(
        written("PersistentVolumeClaim", web.clone())["metadata"]["namespace"],
        "shop"
    );
    assert_eq!(
        written("PersistentVolume", web.clone())["spec"]["claimRef"]["namespace"],
        "shop"
    );
    let pod = &written("Deployment", web)["spec"]["template"]["spec"];
    let name = "pvc-pvc-data";
    assert_eq!(
        pod["volumes"],
        json!([{"name": name, "persistentVolumeClaim": {"claimName": "pvc-data"}}])
    );
    assert_eq!(
        pod["containers"][0]["volumeMounts"],
        json!([{"name": name, "mountPath": "/data"}])
    );
    let read_only = json!([{"name": name, "mountPath": "/in", "readOnly": true}]);
    assert_eq!(pod["containers"][1]["volumeMounts"], read_only);
}

#[test]
fn mounting_a_volume_that_is_reserved_is_reserving_it_twice() {
    let mut data = volume("data");
    let claim = data.reserve("shop");
    let job = Job::new("job", app().mount("/data", data)).namespace("shop");
    refused(
        job,
        &["already reserved by PersistentVolumeClaim shop/pvc-data"],
    );
    assert_eq!(claim.name(), ironform::Value::new("pvc-data"));
}

#[test]
fn two_workloads_cannot_both_reserve_a_volume() {
    let data = Volume::from(volume("data"));
    let job = |name| Job::new(name, app().mount("/data", &data)).namespace("shop");
    refused(
        bundle![job("a"), job("b")],
        &["Job shop/b", "PersistentVolume data, which Job shop/a has"],
    );
}

#[test]
fn volumes_get_valid_names_and_never_share_one() {
    let (config, secret) = (
        ConfigMap::new("a.b").entry("K_1.txt", ""),
        Secret::new("a.b"),
    );
    let long = ConfigMap::new(format!("{}.b", "a".repeat(52)));
    let container = app().mount("/1", &config).mount("/2", &secret);
    let container = container
        .mount("/3", config.files(["K_1.txt"]))
        .mount("/4", &long);
    let job = written("Job", Job::new("job", container));
    let volumes = job["spec"]["template"]["spec"]["volumes"]
        .as_array()
        .unwrap();
    let names: Vec<_> = volumes.iter().map(|volume| &volume["name"]).collect();
    let cut = format!("configmap-{}", "a".repeat(52));
    assert_eq!(
        names,
        ["configmap-a-b", "secret-a-b", "configmap-k-1-txt-a-b", &cut]
    );

    let clash = app()
        .mount("/1", &config)
        .mount("/2", Volume::empty_dir("configmap-a-b"));
    refused(
        Job::new("job", clash),
        &["different volume called `configmap-a-b`"],
    );
}

#[test]
fn a_block_volume_is_a_device_and_no_other_is() {
    let (files, raw) = (
        claim("a", "files"),
        claim("a", "raw").volume_mode(VolumeMode::Block),
    );
    let job = |container| Job::new("job", container).namespace("a");
    refused(
        job(app().mount("/a", &raw)),
        &["`pvc-raw` is a block device"],
    );
    refused(
        job(app().device("/a", &files)),
        &["`pvc-files` is a file system"],
    );
    let job = written("Job", job(app().device("/dev/a", &raw)));
    let devices = &job["spec"]["template"]["spec"]["containers"][0]["volumeDevices"];
    assert_eq!(
        *devices,
        json!([{"name": "pvc-raw", "devicePath": "/dev/a"}])
    );
}

#[test]
fn a_claim_template_is_for_a_stateful_set_alone() {
    let data = claim("a", "data").per_replica().named("db");
    let container = app().mount("/1", &data).mount("/2", &data);
    let parts = ["`db` is `per_replica`, which only a StatefulSet"];
    refused(
        Deployment::new("db", app().mount("/1", &data)).namespace("a"),
        &parts,
    );
    let spec = &written(
        "StatefulSet",
        StatefulSet::new("db", container).namespace("a"),
    )["spec"];
    assert_eq!(
        spec["volumeClaimTemplates"][0]["metadata"],
        json!({"name": "db"})
    );
    assert_eq!(spec["volumeClaimTemplates"].get(1), None);
    assert_eq!(spec["template"]["spec"].get("volumes"), None);

    let bound = volume("data").reserve("a").per_replica();
    refused(
        StatefulSet::new("db", app().mount("/1", bound)).namespace("a"),
        &["stands for one volume"],
    );
}
