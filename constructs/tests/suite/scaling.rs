use ironform::kubernetes::{Bundle, Patch, Target};
use ironform::prelude::*;
use ironform_constructs::*;
use ironform_k8s::apps::v1 as apps;

use crate::app;

fn autoscaled() -> Bundle {
    let mut web = Deployment::new("web", app().cpu_request(1)).namespace("shop");
    bundle![web.autoscale(2, 10), web]
}

#[track_caller]
fn assert_warned(warnings: &[ironform::Problem], subject: &str) {
    let [warning] = warnings else {
        panic!("{warnings:?}");
    };
    assert_eq!(
        (warning.name(), warning.subject()),
        ("autoscaled-replicas", subject)
    );
    assert!(warning.path().ends_with("spec.replicas"));
    assert_eq!(
        warning.message(),
        "it has fixed replicas, which each apply would force on its HorizontalPodAutoscaler web; \
         leave `replicas` out"
    );
}

#[test]
fn replicas_from_a_visitor_or_a_patch_get_a_warning() {
    let fix = |web: &mut apps::Deployment| web.spec.edit(|spec| spec.replicas.set(2));
    let [mut visited, mut patched] = [Chart::new(), Chart::new()];
    visited.add_all(autoscaled());
    assert_eq!(visited.warnings(), []);
    visited.visit(fix);
    assert_warned(&visited.warnings(), "Deployment shop/web");
    patched.add_all(autoscaled());
    patched.patch(Target::kind("Deployment"), Patch::add("/spec/replicas", 3));
    assert_warned(&patched.warnings(), "Deployment shop/web");

    let address = "kubernetes_manifest.web_deployment";
    let [mut visited, mut patched] = [Stack::new(), Stack::new()];
    visited.add_all("web", autoscaled());
    assert_eq!(visited.warnings(), []);
    visited.visit(|_, web| fix(web));
    assert_warned(&visited.warnings(), address);
    patched.add_all("web", autoscaled());
    patched.visit_all(|resource| {
        if resource.address() == address {
            resource.set_attribute(&["manifest", "spec", "replicas"], 3);
        }
    });
    assert_warned(&patched.warnings(), address);
    patched.visit_all(|resource| resource.set_attribute(&["computed_fields"], ["spec.replicas"]));
    assert_eq!(patched.warnings(), []);
}

#[test]
fn a_manifest_may_start_at_its_autoscalers_minimum() {
    let warnings = |namespace: &str, replicas: i32| {
        let mut scaled = Deployment::new("web", app().cpu_request(1)).namespace("shop");
        let fixed = Deployment::new("web", app().cpu_request(1)).namespace(namespace);
        let mut chart = Chart::new();
        chart.add_all(bundle![scaled.autoscale(2, 10), fixed.replicas(replicas)]);
        chart.warnings()
    };
    assert_eq!(warnings("shop", 2), []);
    assert_eq!(warnings("other", 3), []);
    assert_warned(&warnings("shop", 3), "Deployment shop/web");
}
