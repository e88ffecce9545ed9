use ironform::prelude::*;
use ironform_constructs::{AccessMode::ReadWriteOnce, *};
use serde_json::json;

use crate::{app, refused, write, written};

#[test]
fn a_missing_key_is_reported_at_the_line_that_asks_for_it() {
    let secret = Secret::new("db").entry("password", "hunter2");
    let (key, line) = (secret.key("pasword"), line!());
    let web = Deployment::new("web", app().env("PASSWORD", key));
    assert!(!format!("{secret:?}").contains("hunter2"));
    let problem = refused(
        web,
        &[
            "Deployment web",
            "Secret db has no key `pasword`",
            "`password`",
        ],
    );
    assert!(problem.location().unwrap().contains(&format!(":{line}:")));
}

#[test]
fn keys_are_checked_wherever_they_are_used() {
    let config = ConfigMap::new("web").binary_entry("logo.png", [0_u8, 255]);
    let job = |container| Job::new("job", container);
    refused(
        job(app().env("A", config.key("a"))),
        &["ConfigMap web has no key `a`"],
    );
    refused(job(app().env("A", config.key("logo.png"))), &["is binary"]);
    refused(
        job(app().mount("/a", config.files(["logo.png", "b"]))),
        &["no key `b`"],
    );
    refused(
        job(app().mount("/a", config.files([""; 0]))),
        &["needs a key"],
    );
    let certificate = Secret::new("tls").entry("tls.crt", "…");
    refused(
        Ingress::new("web").tls(["a.example"], &certificate),
        &["no key `tls.key`"],
    );
}

#[test]
fn keys_that_were_edited_in_count_and_an_existing_secret_has_any() {
    let edited = Secret::new("own").edit(|secret| secret.data.insert("a", "b"));
    let container = app()
        .env("A", "replaced")
        .env("B", Secret::existing("theirs").key("b"))
        .env("A", edited.key("a"))
        .env_from(&edited);
    let job = written("Job", Job::new("job", container));
    let container = &job["spec"]["template"]["spec"]["containers"][0];
    let expected = json!([
        {"name": "A", "valueFrom": {"secretKeyRef": {"name": "own", "key": "a"}}},
        {"name": "B", "valueFrom": {"secretKeyRef": {"name": "theirs", "key": "b"}}},
    ]);
    assert_eq!(container["env"], expected);
    assert_eq!(
        container["envFrom"],
        json!([{"secretRef": {"name": "own"}}])
    );
}

#[test]
fn no_reference_crosses_namespaces() {
    let secret = Secret::new("x").namespace("other").entry("k", "v");
    let config = ConfigMap::new("x").namespace("other");
    let account = ServiceAccount::new("x").namespace("other");
    let claim = PersistentVolumeClaim::new("x", Size::gib(1), [ReadWriteOnce]).namespace("other");
    let service = Service::existing("x").namespace("other");
    let web = |container| Deployment::new("web", container).namespace("shop");
    let parts = [
        "shop/web: it refers to",
        " other/x, which is in another namespace",
    ];

    refused(web(app().env("K", secret.key("k"))), &parts);
    refused(web(app().env_from(&config)), &parts);
    refused(web(app().mount("/a", &config)), &parts);
    refused(web(app().mount("/a", &claim)), &parts);
    refused(web(app()).service_account(&account), &parts);
    refused(web(app()).image_pull_secret(&secret), &parts);
    refused(
        Role::new("web").namespace("shop").allow(READ, &secret),
        &parts,
    );
    refused(
        Ingress::new("web")
            .namespace("shop")
            .default_backend(service.backend(80)),
        &parts,
    );
    let template = claim.per_replica();
    refused(
        StatefulSet::new("web", app().mount("/a", template)).namespace("shop"),
        &parts,
    );
}

#[test]
fn a_namespace_on_one_side_alone_is_refused_unless_the_object_exists() {
    let web = |config: &ConfigMap| Deployment::new("web", app().env_from(config));
    let parts = ["ConfigMap", "only one of the two has a namespace"];
    refused(web(&ConfigMap::new("a")).namespace("shop"), &parts);
    refused(web(&ConfigMap::new("a").namespace("shop")), &parts);
    let existing = ConfigMap::existing("a");
    assert_eq!(
        write(bundle![web(&existing).namespace("shop"), existing])
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_chart_gives_its_namespace_to_linked_objects() {
    let config = ConfigMap::new("web");
    let web = Deployment::new("web", app().port(80).env_from(&config));
    let mut chart = Chart::new().namespace("shop");
    chart.add_all(bundle![web.expose(80, 80), web, config]);
    let objects = chart.to_values().unwrap();
    let namespaces: Vec<_> = objects
        .iter()
        .map(|o| &o["metadata"]["namespace"])
        .collect();
    assert_eq!(namespaces, ["shop"; 3]);
}

#[test]
fn an_object_cannot_move_away_from_what_refers_to_it_but_a_copy_can() {
    let web = Deployment::new("web", app().port(80));
    let service = web.expose(80, 80);
    assert_eq!(
        written("Deployment", web.clone().namespace("b"))["metadata"]["namespace"],
        "b"
    );
    refused(
        bundle![service, web.namespace("shop")],
        &["shop/web", "was still Deployment web"],
    );
}

#[test]
fn changing_an_existing_object_is_reported_by_its_user() {
    let secret = Secret::existing("db").entry("password", "lost");
    refused(
        Job::new("job", app().env_from(&secret)),
        &["Secret db is `existing`"],
    );
}

#[test]
fn a_charts_namespace_brings_the_two_ends_of_a_link_together() {
    let reserved = || {
        let disk = GceDisk::builder().pd_name("uploads");
        let mut volume =
            PersistentVolume::new("uploads", disk, Size::gib(1), [AccessMode::ReadWriteOnce]);
        let claim = volume.reserve("shop");
        bundle![
            Deployment::new("web", app().mount("/uploads", &claim)),
            volume,
            claim
        ]
    };
    let the_other_way = || {
        let config = ConfigMap::new("web");
        bundle![
            Job::new("web", app().env_from(&config)).namespace("shop"),
            config
        ]
    };
    for objects in [reserved, the_other_way] {
        let write_in = |namespace: &str| {
            let mut chart = ironform::kubernetes::Chart::new().namespace(namespace);
            chart.add_all(objects());
            chart.to_yaml()
        };
        assert!(write_in("shop").is_ok());
        let error = write_in("other").unwrap_err();
        assert!(error.to_string().contains("may end up apart"), "{error}");
        refused(objects(), &["may end up apart"]);
    }
}
