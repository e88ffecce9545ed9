use ironform_constructs::{AccessMode::ReadWriteOnce, *};
use serde_json::{Value, json};

use crate::{app, refused, write, written};

fn names(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn a_volumes_name_is_a_dns_label() {
    for name in ["v".repeat(64), "a.b".to_owned()] {
        let claim = PersistentVolumeClaim::new(&name, Size::gib(1), [ReadWriteOnce]);
        let db = StatefulSet::new("db", app().mount("/data", claim.per_replica()));
        let problem = refused(db, &["not a valid volume name"]);
        assert_eq!(problem.path(), "spec.volumeClaimTemplates[0].metadata.name");

        let job = CronJob::new(
            "job",
            "@daily",
            app().mount("/tmp", Volume::empty_dir(&name)),
        );
        refused(job, &["volumes[0].name", "not a valid volume name"]);
    }
    let web = Deployment::new("web", Container::new("Web", "example.com/web:1"));
    refused(web, &["not a valid container name"]);
}

#[test]
fn derived_names_that_collide_get_a_hash_and_no_others_change() {
    let long = "a".repeat(55);
    let [blue, green] = ["blue", "green"].map(|end| ConfigMap::existing(format!("{long}-{end}")));
    let web = Deployment::new("web", app().mount("/blue", &blue).mount("/green", &green))
        .init_container(Container::new("init", "example.com/init:1").mount("/green", &green));
    let pod = &written("Deployment", web)["spec"]["template"]["spec"];

    let first = format!("configmap-{}", &long[..53]);
    let second = format!("configmap-{}-a43713ef", &long[..44]);
    assert_eq!(names(&pod["volumes"]), [&first, &second]);
    assert_eq!(
        names(&pod["containers"][0]["volumeMounts"]),
        [&first, &second]
    );
    assert_eq!(names(&pod["initContainers"][0]["volumeMounts"]), [&second]);
    assert_eq!(
        pod["volumes"][1]["configMap"]["name"],
        format!("{long}-green")
    );
}

#[test]
fn dots_keys_and_devices_collide_too() {
    let [dotted, dashed] = ["a.b", "a-b"].map(PersistentVolumeClaim::existing);
    let keys = Secret::existing("keys");
    let container = (app().device("/dev/a", &dotted).device("/dev/b", &dashed))
        .mount("/one", keys.files(["a-b"]))
        .mount("/two", keys.files(["a", "b"]));
    let pod = &written("Job", Job::new("job", container))["spec"]["template"]["spec"];
    let (volumes, container) = (names(&pod["volumes"]), &pod["containers"][0]);
    assert_eq!([volumes[0], volumes[2]], ["pvc-a-b", "secret-a-b-keys"]);
    assert_eq!(names(&container["volumeDevices"]), volumes[..2]);
    assert_eq!(names(&container["volumeMounts"]), volumes[2..]);
}

#[test]
fn a_reference_needs_a_name_that_its_object_can_have() {
    let backend = || Service::existing("3scale").backend(80);
    let words = &["`3scale` is not a valid Service name"];
    refused(Ingress::new("web").route("", "/", backend()), words);
    refused(Ingress::new("web").default_backend(backend()), words);

    let words = &["cannot exist"];
    let config = ConfigMap::existing("App_Config");
    refused(Job::new("job", app().env_from(&config)), words);
    refused(
        Role::existing("a/b").grant(Subject::user("ada")).named("b"),
        words,
    );
    let binding = ClusterRole::existing("system:auth-delegator").grant(Subject::user("ada"));
    assert_eq!(
        write(binding).unwrap()[0]["roleRef"]["name"],
        json!("system:auth-delegator")
    );
}
