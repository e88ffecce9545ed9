//! Constructs that are linked and never added.

use ironform::kubernetes::{Bundle, Chart};
use ironform::terraform::Stack;
use ironform_constructs::{AccessMode::ReadWriteOnce, *};

use super::app;

/// The subject and the path of each warning, which must all be `never-added`.
fn missing(objects: impl Into<Bundle>) -> Vec<String> {
    let mut chart = Chart::new();
    chart.add_all(objects);
    chart.to_yaml().unwrap();
    let show = |it: &ironform::Problem| {
        assert_eq!(it.name(), "never-added");
        assert!(
            it.message().contains(file!()) && it.line().is_some(),
            "{it}"
        );
        format!("{}: {}", it.subject(), it.path())
    };
    chart.warnings().iter().map(show).collect()
}

fn using(secret: &Secret) -> Deployment {
    Deployment::new(
        "web",
        app().env("A", secret.key("a")).env("B", secret.key("a")),
    )
}

fn secret() -> Secret {
    Secret::new("web").entry("a", "b")
}

#[test]
fn each_kind_of_link_names_its_field() {
    let pod = "Deployment web: spec.template.spec";
    let expected = format!("{pod}.containers[0].env[0].valueFrom.secretKeyRef.name");
    assert_eq!(missing(using(&secret())), [expected]);

    let (config, account) = (ConfigMap::new("web"), ServiceAccount::new("web"));
    let claim = PersistentVolumeClaim::new("web", Size::gib(1), [ReadWriteOnce]);
    let web = Deployment::new(
        "web",
        app().port(80).mount("/a", &config).mount("/b", &claim),
    );
    let fields = [
        "volumes[0].configMap.name",
        "volumes[1].persistentVolumeClaim.claimName",
        "serviceAccountName",
    ];
    assert_eq!(
        missing(web.service_account(&account)),
        fields.map(|it| format!("{pod}.{it}"))
    );

    let web = Deployment::new("web", app().port(80));
    assert_eq!(
        missing(web.expose(80, 80)),
        [r#"Service web: spec.selector["ironform/deployment"]"#]
    );
    let binding = ClusterRole::new("web").grant_in("shop", Subject::user("a"));
    assert_eq!(missing(binding), ["RoleBinding shop/web: roleRef.name"]);
    let mut db = StatefulSet::new("db", app().port(80));
    let _forgotten = db.headless_service("db");
    assert_eq!(missing(db), ["StatefulSet db: spec.serviceName"]);
}

#[test]
fn a_bundle_that_is_dropped_adds_nothing() {
    let secret = secret();
    let mut stack = Stack::new();
    stack.add_all("web", using(&secret));
    drop(bundle![secret]);
    let warnings = stack.warnings();
    let warning = warnings
        .iter()
        .find(|it| it.name() == "never-added")
        .unwrap();
    assert_eq!(warning.subject(), "kubernetes_manifest.web_deployment");
    assert!(
        warning.message().contains("Secret web") && warning.message().contains("Secret::existing")
    );
}

#[test]
fn what_is_added_anywhere_or_exists_passes() {
    assert!(missing(using(&Secret::existing("web"))).is_empty());

    let own = secret();
    assert!(missing(bundle![using(&own), own]).is_empty());

    let elsewhere = secret();
    let web = using(&elsewhere);
    Stack::new().add_all("secrets", elsewhere.clone());
    assert!(missing(web).is_empty());

    let plain = secret();
    assert!(missing(bundle![using(&plain), vec![plain.object().clone()]]).is_empty());

    let claim = PersistentVolumeClaim::new("data", Size::gib(1), [ReadWriteOnce]).namespace("shop");
    let db = StatefulSet::new("db", app().mount("/data", claim.per_replica()));
    assert!(missing(db.namespace("shop")).is_empty());
}
