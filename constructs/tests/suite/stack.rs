use ironform::prelude::*;
use ironform_constructs::*;
use serde_json::{Value, json};

use crate::app;

/// The manifests of a stack, by kind.
fn manifests(stack: &Stack) -> Value {
    let document: Value = stack.to_json().unwrap().parse().unwrap();
    let resources = document["resource"]["kubernetes_manifest"]
        .as_object()
        .unwrap();
    (resources.values().map(|resource| &resource["manifest"]))
        .map(|manifest| (manifest["kind"].as_str().unwrap(), manifest.clone()))
        .collect()
}

#[test]
fn expressions_travel_along_links() {
    let mut stack = Stack::new();
    let [name, namespace, size, mode] = ["name", "namespace", "size", "mode"]
        .map(|name| stack.variable(name, Variable::<String>::new()));
    let port = stack.variable("port", Variable::<Number>::new());

    let disk = Csi::builder()
        .driver("disk.example.com")
        .volume_handle(&name);
    let volume = PersistentVolume::new(&name, disk, &size, [&mode]);
    let secret = Secret::new(&name).namespace(&namespace).entry("k", &size);
    let container = app().port(&port).port(9090).env("K", secret.key(&mode));
    let mut web = Deployment::new(&name, container.mount("/data", volume)).namespace(&namespace);
    let service = web.expose(&port, &port).port(90, 9090);
    let ingress =
        Ingress::new("web")
            .namespace(&namespace)
            .route(&name, "/", service.backend(&port));
    stack.add_all(
        "web",
        bundle![web.autoscale(1, &port), secret, service, ingress, web],
    );

    let all = manifests(&stack);
    let claim = json!({"name": "pvc-${var.name}", "namespace": "${var.namespace}"});
    assert_eq!(all["PersistentVolume"]["spec"]["claimRef"], claim);
    assert_eq!(all["PersistentVolumeClaim"]["metadata"], claim);
    let claim = &all["PersistentVolumeClaim"]["spec"];
    assert_eq!(claim["accessModes"], json!(["${var.mode}"]));
    assert_eq!(claim["resources"]["requests"]["storage"], "${var.size}");
    let service = &all["Service"]["spec"];
    assert_eq!(
        service["selector"],
        json!({"ironform/deployment": "${var.name}"})
    );
    assert_eq!(service["ports"][0]["name"], "tcp-${var.port}");
    let scaler = &all["HorizontalPodAutoscaler"]["spec"];
    assert_eq!(scaler["scaleTargetRef"]["name"], "${var.name}");
}

#[test]
fn a_stack_reports_the_same_mistakes_as_a_chart() {
    let mut stack = Stack::new();
    let port = stack.variable("port", Variable::<Number>::new());
    let web = Deployment::new("web", app().port(&port)).namespace("shop");
    // The number may turn out to be 8080, but it cannot turn out to have a name.
    stack.add_all("web", web.expose(80, 8080).port(81, "http"));
    stack.add_all(
        "job",
        CronJob::new("job", "61 * * * *", app()).namespace("shop"),
    );

    let error = stack.to_hcl().unwrap_err();
    assert_eq!(error.problems().len(), 2, "{error}");
    for part in [
        "Deployment shop/web has the port `http`",
        "not a valid schedule",
        file!(),
    ] {
        assert!(error.to_string().contains(part), "{error}");
    }
}
