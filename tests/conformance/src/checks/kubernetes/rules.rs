//! A chart's checks, against the server's own.

use anyhow::ensure;
use serde_json::{Value, json};

use super::{pass, served_kinds};
use crate::harness::{Context, Result, Run, at_least, files};

pub fn scopes(context: &Context) -> Result {
    let kinds = served_kinds(context)?;
    let texts: Vec<String> = (kinds.iter())
        .map(|kind| object(&kind.api_version, &kind.kind, json!({})).to_string())
        .collect();
    for (kind, outcome) in kinds
        .iter()
        .zip(pass(context, "include-in-namespace", &texts)?)
    {
        let got_namespace = outcome?[0]["metadata"]["namespace"] == "given";
        ensure!(
            got_namespace == kind.namespaced,
            "{} has the wrong scope",
            kind.kind
        );
    }
    Ok(())
}

pub fn agreement(context: &Context) -> Result {
    let typed = [names(), labels(), selectors(), schedules(), scalars()].concat();
    agree(context, "add", &typed, [342, 414])?;
    agree(context, "include", &quantities(), [9, 7])
}

/// A chart and the server must accept the same `cases`. `floors` are the least numbers that both
/// must accept and refuse.
fn agree(context: &Context, way: &str, cases: &[Value], floors: [usize; 2]) -> Result {
    let texts: Vec<String> = cases.iter().map(Value::to_string).collect();
    let (accepted, refused) = (
        context.scratch("rules-accepted")?,
        context.scratch("rules-refused")?,
    );
    for (index, (text, outcome)) in texts.iter().zip(pass(context, way, &texts)?).enumerate() {
        let folder = if outcome.is_ok() { &accepted } else { &refused };
        files::write(folder.join(format!("{index}.json")), text)?;
    }
    let create = |folder| -> Result<_> {
        let mut kubectl = context.cluster()?.kubectl();
        kubectl.args([
            "create",
            "--dry-run=server",
            "--validate=strict",
            "--output=name",
            "--filename",
        ]);
        kubectl.arg(folder);
        Ok(kubectl)
    };
    let answer = create(&refused)?.output()?;
    let created = String::from_utf8_lossy(&answer.stdout);
    ensure!(
        created.is_empty(),
        "a chart refuses what the server accepts:\n{created}"
    );
    // kubectl also creates nothing if it fails for another reason, so each refusal must be seen.
    let errors = String::from_utf8_lossy(&answer.stderr);
    let refused = files::below(&refused)?;
    for file in &refused {
        let name = file.display().to_string();
        ensure!(errors.contains(&name), "no error names {name}:\n{errors}");
    }
    let created = create(&accepted)?.run()?.lines().count();
    ensure!(
        created + refused.len() == cases.len(),
        "objects went missing"
    );
    at_least("objects that both accept", created, floors[0])?;
    at_least("objects that both refuse", refused.len(), floors[1])
}

fn object(api_version: &str, kind: &str, mut fields: Value) -> Value {
    fields["apiVersion"] = api_version.into();
    fields["kind"] = kind.into();
    fields["metadata"]["name"] = "sample".into();
    fields
}

/// Copies of `base`, with each of `values` at the end of `path`.
fn vary<V: Into<Value>>(
    base: &Value,
    path: &[&str],
    values: impl IntoIterator<Item = V>,
) -> Vec<Value> {
    let with = |value: V| {
        let mut copy = base.clone();
        *path.iter().fold(&mut copy, |parent, key| &mut parent[*key]) = value.into();
        copy
    };
    values.into_iter().map(with).collect()
}

fn template(restart: &str) -> Value {
    json!({
        "metadata": {"labels": {"app": "web", "tier": ""}},
        "spec": {"restartPolicy": restart, "containers": [{"name": "web", "image": "web"}]},
    })
}

fn workload(kind: &str) -> Value {
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "template": template("Always")});
    object("apps/v1", kind, json!({"spec": spec}))
}

fn job() -> Value {
    object(
        "batch/v1",
        "Job",
        json!({"spec": {"template": template("Never")}}),
    )
}

fn cron_job() -> Value {
    let spec = json!({"schedule": "@daily", "jobTemplate": {"spec": job()["spec"]}});
    object("batch/v1", "CronJob", json!({"spec": spec}))
}

fn config_map() -> Value {
    object("v1", "ConfigMap", json!({}))
}

fn names() -> Vec<Value> {
    let long = [47, 48, 52, 53, 63, 64, 253, 254].map(|length| "a".repeat(length));
    let short = [
        "", "a", "1a", "a.b", "a..b", "a-", "a.", "a_-", "-a", "A", "a_b", "a:b", "é", "a b",
        "a%b", "..",
    ];
    let names = || short.into_iter().chain(long.iter().map(String::as_str));
    let mut cases = Vec::new();
    for base in [
        config_map(),
        object("v1", "Namespace", json!({})),
        object("v1", "Service", json!({"spec": {"ports": [{"port": 80}]}})),
        object("rbac.authorization.k8s.io/v1", "ClusterRole", json!({})),
        object("policy/v1", "PodDisruptionBudget", json!({})),
        object(
            "storage.k8s.io/v1",
            "StorageClass",
            json!({"provisioner": "a"}),
        ),
        workload("Deployment"),
        workload("StatefulSet"),
        job(),
        cron_job(),
    ] {
        cases.extend(vary(&base, &["metadata", "name"], names()));
        cases.extend(vary(
            &base,
            &["metadata"],
            names().map(|name| json!({"generateName": name})),
        ));
    }
    let role = object("rbac.authorization.k8s.io/v1", "ClusterRole", json!({}));
    cases.extend(vary(&role, &["metadata", "namespace"], ["Not.Valid"]));
    cases.extend(vary(
        &config_map(),
        &["metadata", "namespace"],
        ["", "default", "Not.Valid"],
    ));
    let keys = [
        "A_b-c.d", ".a", ".", "..a", "a..", "a/b", "", &long[6], &long[7],
    ];
    cases.extend(vary(
        &config_map(),
        &["data"],
        keys.map(|key| json!({key: "a"})),
    ));
    cases
}

fn labels() -> Vec<Value> {
    let (longest, too_long) = ("a".repeat(63), "a".repeat(64));
    let words = [
        "", "A_b-c.d", "a b", "-a", "a.", "a/b", "A.com/b", "a/b/c", "/a", "é", &longest, &too_long,
    ];
    let maps = || {
        let pairs = words.into_iter().flat_map(|word| {
            [
                json!({"app": "web", word: "a"}),
                json!({"app": "web", "a": word}),
            ]
        });
        pairs.chain([json!({"app": "web", "a": null})])
    };
    let sizes = [(256 << 10) - 1, 256 << 10].map(|size| json!({"a": "b".repeat(size)}));
    [
        vary(&config_map(), &["metadata", "labels"], maps()),
        vary(
            &config_map(),
            &["metadata", "annotations"],
            maps().chain(sizes),
        ),
        vary(
            &workload("StatefulSet"),
            &["spec", "template", "metadata", "labels"],
            maps(),
        ),
        vary(
            &cron_job(),
            &[
                "spec",
                "jobTemplate",
                "spec",
                "template",
                "metadata",
                "labels",
            ],
            maps(),
        ),
    ]
    .concat()
}

fn selectors() -> Vec<Value> {
    let mut selectors = vec![json!({})];
    for labels in [
        json!({}),
        json!({"app": "api"}),
        json!({"tier": ""}),
        json!({"other": ""}),
    ] {
        selectors.push(json!({"matchLabels": labels}));
    }
    for key in ["app", "other"] {
        for (operator, values) in [
            ("In", json!(["api", "web"])),
            ("In", json!(["api"])),
            ("NotIn", json!(["web"])),
            ("NotIn", json!(["api"])),
            ("Exists", json!([])),
            ("DoesNotExist", json!([])),
        ] {
            selectors.push(
                json!({"matchExpressions": [{"key": key, "operator": operator, "values": values}]}),
            );
        }
    }
    let manual_job = vary(&job(), &["spec", "manualSelector"], [true]).remove(0);
    let controller = object(
        "v1",
        "ReplicationController",
        json!({"spec": {"template": template("Always")}}),
    );
    let mut cases = vary(
        &controller,
        &["spec", "selector"],
        [json!({}), json!({"app": "api"})],
    );
    for base in ["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"]
        .map(workload)
        .iter()
        .chain([&manual_job])
    {
        cases.extend(vary(base, &["spec", "selector"], selectors.clone()));
    }
    cases
}

fn schedules() -> Vec<Value> {
    let minutes = [
        "59", "60", "+5", "-5", "*/15", "*/0", "5/10", "1-5/2", "5-1", "1,,2", "?", "*-5", "1-2-3",
        "1/2/3", "x",
    ];
    let others = [
        "",
        " 0\t0  1 1 0 ",
        "* * * *",
        "* * * * * *",
        "0 24 * * *",
        "0 0 0 * *",
        "0 0 31 2 *",
        "0 0 L * *",
        "0 0 * JAN-dec Mon",
        "0 0 * 13 *",
        "0 0 * * 7",
        "@midnight",
        "@reboot",
        "@every 1h30m",
        "@every -1.5s",
        "@every 0",
        "@every 5",
        "@every 1d",
        "TZ=UTC 0 0 * * *",
    ];
    let schedules = minutes
        .map(|minute| format!("{minute} * * * *"))
        .into_iter()
        .chain(others.map(str::to_owned));
    vary(&cron_job(), &["spec", "schedule"], schedules)
}

fn scalars() -> Vec<Value> {
    let quantities = [
        "1", "250m", "1.5Gi", "+.5", "1.", ".", "+", "Gi", "1e3", "1E+3", "5E", " 1Mi ", "",
        "10GB", "1gi", "1K", "1 Gi", "1.2.3", "1e", "1e3Gi", "1e1.5", "0x10", "1_000",
    ];
    let times = [
        "2025-01-31T09:30:00Z",
        "2025-01-31T09:30:00.5+02:00",
        "2025-01-31T09:30:00,5Z",
        "2025-01-31T9:30:00Z",
        "2025-01-31T09:30:00",
        "2025-01-31 09:30:00Z",
        "2025-01-31",
        "",
    ];
    let base64 = ["", "aGk=", "aGk", "aG\r\nk=\n", "aGl=", "aG k=", "a-_b"];
    let quota = object("v1", "ResourceQuota", json!({}));
    [
        vary(&quota, &["spec", "hard", "cpu"], quantities),
        vary(&quota, &["spec", "hard", "cpu"], [0.5, 2.0]),
        vary(&config_map(), &["metadata", "creationTimestamp"], times),
        vary(&config_map(), &["binaryData", "a"], base64),
    ]
    .concat()
}

/// A good and a bad quantity in each field that a chart checks in untyped YAML, and in a ConfigMap,
/// where it is only text.
fn quantities() -> Vec<Value> {
    let with = |amount: &str| {
        let resources = json!({"requests": {"memory": amount}});
        let containers = json!([{"name": "web", "image": "web", "resources": resources}]);
        let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": amount}}});
        let volumes = json!([{"name": "a", "emptyDir": {"sizeLimit": amount}}]);
        let limits = json!([{"type": "Container", "max": {"memory": amount}}]);
        let pod = |field| ["spec", "template", "spec", field];
        let in_job = [&["spec", "jobTemplate"][..], &pod("containers")].concat();
        let core = |kind| object("v1", kind, json!({}));
        [
            vary(
                &workload("Deployment"),
                &pod("containers"),
                [containers.clone()],
            ),
            vary(&workload("DaemonSet"), &pod("volumes"), [volumes]),
            vary(&cron_job(), &in_job, [containers.clone()]),
            vary(&core("Pod"), &["spec", "containers"], [containers]),
            vary(&core("PersistentVolumeClaim"), &["spec"], [claim]),
            vary(&core("LimitRange"), &["spec", "limits"], [limits]),
            vary(
                &core("ResourceQuota"),
                &["spec", "hard", "memory"],
                [amount],
            ),
            vary(&config_map(), &["data", "memory"], [amount]),
        ]
        .concat()
    };
    ["1Gi", "1GB"].map(with).concat()
}
