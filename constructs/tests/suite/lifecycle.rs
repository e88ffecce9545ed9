//! Hooks and updates.

use ironform::kubernetes::Chart;
use ironform_constructs::*;
use serde_json::json;

use crate::{app, refused, written};

#[test]
fn a_later_hook_replaces_an_earlier_one() {
    let container = (app()
        .named_port("http", 80)
        .post_start(hook::http("/warm", "http")))
    .pre_stop(hook::command(["stop"]))
    .pre_stop(hook::sleep(45));
    let web = Deployment::new("web", container).grace_seconds(60);
    let mut chart = Chart::new();
    chart.add_all(web.sidecar(Container::new("log", "log:1").pre_stop(hook::command(["flush"]))));
    chart.deny_warnings();
    let pod = &chart.to_values().unwrap()[0]["spec"]["template"]["spec"];
    let hooks = json!({"postStart": {"httpGet": {"path": "/warm", "port": "http"}}, "preStop": {"sleep": {"seconds": 45}}});
    assert_eq!(pod["containers"][0]["lifecycle"], hooks);
    assert_eq!(
        pod["initContainers"][0]["lifecycle"],
        json!({"preStop": {"exec": {"command": ["flush"]}}})
    );
    assert_eq!(pod["terminationGracePeriodSeconds"], 60);
}

#[test]
fn a_hook_that_cannot_run_is_refused() {
    let job = |container| Job::new("job", container);
    refused(
        job(app().pre_stop(hook::sleep(31))),
        &["31 seconds", "`grace_seconds`"],
    );
    refused(
        job(app().pre_stop(hook::http("/", "http"))),
        &["a hook uses the port `http`"],
    );
    let init = Container::new("init", "init:1").post_start(hook::sleep(1));
    refused(job(app()).init_container(init), &["`init`", "`sidecar`"]);
}

#[test]
fn the_last_strategy_counts() {
    let web = || Deployment::new("web", app());
    let strategy = |web| written("Deployment", web)["spec"]["strategy"].take();
    let rolling = json!({"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "200%", "maxUnavailable": 0}});
    assert_eq!(
        strategy(web().recreate().rolling_update("200%", 0)),
        rolling
    );
    assert_eq!(
        strategy(web().rolling_update(1, 1).recreate()),
        json!({"type": "Recreate"})
    );

    let db = written(
        "StatefulSet",
        StatefulSet::new("db", app())
            .update_on_delete()
            .update_from(2),
    );
    assert_eq!(
        db["spec"]["updateStrategy"],
        json!({"type": "RollingUpdate", "rollingUpdate": {"partition": 2}})
    );
    let agent = written(
        "DaemonSet",
        DaemonSet::new("a", app())
            .rolling_update(0, "10%")
            .update_on_delete(),
    );
    assert_eq!(agent["spec"]["updateStrategy"], json!({"type": "OnDelete"}));
}

#[test]
fn a_pace_that_the_server_would_refuse_is_reported() {
    let web = || Deployment::new("web", app());
    refused(web().rolling_update(0, "0%"), &["both 0"]);
    refused(
        web().rolling_update(1, "101%"),
        &["`max_unavailable`", "100%"],
    );
    refused(web().rolling_update(-1, 1), &["`max_surge`"]);
    for text in ["25", "2.5%", "+5%", ""] {
        refused(web().rolling_update(text, 1), &["`max_surge`"]);
    }
    refused(
        DaemonSet::new("a", app()).rolling_update(1, 1),
        &["must be 0"],
    );
    refused(
        DaemonSet::new("a", app()).rolling_update("101%", 0),
        &["100%"],
    );
    refused(StatefulSet::new("a", app()).update_from(-1), &["from 0"]);
}
