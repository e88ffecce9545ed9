use ironform_constructs::*;
use serde_json::json;

use crate::{app, refused, write, written};

#[test]
fn a_workload_gets_a_selector_and_security_and_nothing_else() {
    let labels = json!({"ironform/daemonset": "agent"});
    let expected = json!({
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {
            "automountServiceAccountToken": false,
            "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [{"name": "app", "image": "example.com/app:1", "securityContext": {
                "allowPrivilegeEscalation": false,
                "capabilities": {"drop": ["ALL"]},
                "privileged": false,
                "readOnlyRootFilesystem": true,
                "runAsNonRoot": true,
            }}],
        }},
    });
    assert_eq!(
        written("DaemonSet", DaemonSet::new("agent", app()))["spec"],
        expected
    );
}

#[test]
fn a_service_does_not_select_a_job_of_the_same_name() {
    let service = written(
        "Service",
        Deployment::new("web", app().port(80)).expose(80, 80),
    );
    let job = written("Job", Job::new("web", app()));
    assert_eq!(
        service["spec"]["selector"],
        json!({"ironform/deployment": "web"})
    );
    assert_eq!(
        job["spec"]["template"]["metadata"]["labels"],
        json!({"ironform/job": "web"})
    );
    assert_eq!(job["spec"].get("selector"), None);
}

#[test]
fn a_given_selector_replaces_the_derived_one_everywhere() {
    let web = Deployment::new("web", app().port(80)).pod_label("version", "2");
    let web = web.selector([("app", "web")]);
    let selector = json!({"app": "web"});
    assert_eq!(
        written("Service", web.expose(80, 80))["spec"]["selector"],
        selector
    );
    let budget = written(
        "PodDisruptionBudget",
        web.disruption_budget().min_available(1),
    );
    assert_eq!(
        budget["spec"],
        json!({"minAvailable": 1, "selector": {"matchLabels": selector}})
    );
    let spec = &written("Deployment", web.clone())["spec"];
    assert_eq!(spec["selector"]["matchLabels"], selector);
    assert_eq!(
        spec["template"]["metadata"]["labels"],
        json!({"app": "web", "version": "2"})
    );

    refused(web.selector([("app", "late")]), &["call `selector` first"]);
    refused(
        Job::new("job", app()).pod_label("ironform/job", "x"),
        &["selectors rely on it"],
    );
}

#[test]
fn fixed_replicas_rule_out_an_autoscaler_in_either_order() {
    let parts = ["shop/web", "fixed replicas", "HorizontalPodAutoscaler web"];
    let mut before = Deployment::new("web", app()).namespace("shop").replicas(3);
    refused(bundle![before.autoscale(1, 2), before], &parts);
    let mut after = StatefulSet::new("web", app()).namespace("shop");
    refused(
        bundle![
            after.autoscale(1, 2),
            after.edit_spec(|spec| spec.replicas.set(3))
        ],
        &parts,
    );
}

#[test]
fn scaling_bounds_must_make_sense() {
    let mut web = Deployment::new("web", app());
    refused(
        web.autoscale(5, 2),
        &["HorizontalPodAutoscaler web", "minimum of 5"],
    );
    refused(
        bundle![web.autoscale(1, 2), web.clone()],
        &["already has a HorizontalPodAutoscaler"],
    );
    refused(
        web.disruption_budget(),
        &["PodDisruptionBudget web", "either"],
    );
    refused(
        web.disruption_budget().min_available(1).max_unavailable(1),
        &["not both"],
    );
}

#[test]
fn an_invalid_schedule_is_refused() {
    let job = |schedule| CronJob::new("report", schedule, app()).namespace("batch");
    refused(
        job("99 2 * * *"),
        &[
            "CronJob batch/report",
            "`99 2 * * *` is not a valid schedule",
        ],
    );
    assert_eq!(
        written("CronJob", job("@daily"))["spec"]["schedule"],
        "@daily"
    );
}

#[test]
fn a_pod_that_could_never_start_or_be_ready_is_refused() {
    let job = |container| Job::new("job", container);
    refused(job(app().user(0)), &["`app` would not start as user 0"]);
    let as_root =
        |job: Job| job.edit_pod(|pod| pod.security_context.edit(|s| s.run_as_user.set(0)));
    refused(as_root(job(app())), &["user 0"]);
    assert!(write(as_root(job(app().user(1)))).is_ok());
    assert!(write(job(app().user(0).allow_root())).is_ok());

    let probed = |port| {
        job(app()
            .named_port("http", 80)
            .liveness(probe::http("/", port)))
    };
    refused(probed("htpp"), &["port `htpp`", "container `app`"]);
    assert!(write(probed("http")).is_ok());
}
