//! `ironform-constructs`, judged by an API server, its controllers and OpenTofu.

mod parity;

use std::collections::BTreeMap;

use anyhow::{Context as _, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::Check;
use crate::harness::cluster::Cluster;
use crate::harness::{Context, Result, Run, at_least};

pub const CHECKS: &[Check] = &[
    Check::new(
        "constructs-server",
        "an API server accepts every construct under strict validation",
        server,
    ),
    Check::new(
        "constructs-parity",
        "a server makes the same objects of the constructs as of cdk8s-plus's, but for the documented differences",
        parity::cases,
    )
    .needs_corpus(),
    Check::new(
        "constructs-controllers",
        "reserved volumes bind, pods pass the `restricted` standard, and selectors and grants fit",
        controllers,
    ),
    Check::new(
        "constructs-stack",
        "OpenTofu accepts the HCL and the JSON of `gce_disk`, and the disk's name reaches the volume",
        stack,
    ),
];

struct Case {
    objects: Vec<Value>,
    yaml: String,
}

fn cases(context: &Context) -> Result<BTreeMap<String, Case>> {
    const NAME: &str = "construct-cases";
    let mut workspace = context.workspace("constructs")?;
    let source = include_str!("../../../programs/constructs.rs");
    workspace.program(NAME, &["ironform-k8s", "ironform-constructs"], source)?;
    let printed: BTreeMap<String, Value> = serde_json::from_str(&workspace.build(NAME)?.run()?)?;
    let case = |(name, mut case): (String, Value)| {
        let objects = serde_json::from_value(case["objects"].take())?;
        let yaml = serde_json::from_value(case["yaml"].take())?;
        Ok((name, Case { objects, yaml }))
    };
    printed.into_iter().map(case).collect()
}

/// Makes the namespaces that `cases` use, each with `labels`.
fn add_namespaces(cluster: &Cluster, cases: &BTreeMap<String, Case>, labels: &Value) -> Result {
    let objects = cases.values().flat_map(|case| &case.objects);
    let names = objects.filter_map(|object| object["metadata"]["namespace"].as_str());
    let namespace = |name| {
        let metadata = json!({"name": name, "labels": labels});
        (
            name,
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}),
        )
    };
    let namespaces: BTreeMap<_, _> = names.map(namespace).collect();
    cluster
        .apply(&as_list(namespaces.into_values().collect()))
        .map(drop)
}

fn as_list(objects: Vec<Value>) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

fn server(context: &Context) -> Result {
    let (cases, cluster) = (cases(context)?, context.cluster()?);
    add_namespaces(cluster, &cases, &json!({}))?;
    let mut count = 0;
    for (name, case) in &cases {
        let accepted = cluster.dry_run(&case.yaml).with_context(|| name.clone())?;
        ensure!(
            accepted.len() == case.objects.len(),
            "{name}: the server saw {accepted:?}"
        );
        count += accepted.len();
    }
    at_least("cases", cases.len(), 13)?;
    at_least("objects", count, 69)?;
    as_kubectl_creates(context, &cases["placed"].objects)
}

/// Entries from a folder, and a registry's login, must be those that `kubectl create` makes.
fn as_kubectl_creates(context: &Context, objects: &[Value]) -> Result {
    let sources = context
        .workspace("constructs")?
        .folder()
        .join("construct-cases/src");
    let folder = format!("--from-file={}", sources.display());
    let create = |arguments: &[&str]| -> Result<Value> {
        let mut kubectl = context.tools()?.command("kubectl");
        kubectl
            .arg("create")
            .args(arguments)
            .args(["--dry-run=client", "--output=json"]);
        Ok(kubectl.run()?.parse()?)
    };
    let own = |theirs: &Value| {
        let is_same = |it: &&Value| {
            it["kind"] == theirs["kind"] && it["metadata"]["name"] == theirs["metadata"]["name"]
        };
        objects
            .iter()
            .find(is_same)
            .context("the case lacks an object")
    };
    for arguments in [
        &["configmap", "sources", &folder][..],
        &["secret", "generic", "sources", &folder],
    ] {
        let theirs = create(arguments)?;
        ensure!(
            theirs["data"].is_object() && own(&theirs)?["data"] == theirs["data"],
            "{arguments:?} differs"
        );
    }
    let login = [
        "--docker-server=example.com:5000",
        "--docker-username=deploy",
        "--docker-password=p\"w",
    ];
    let theirs = create(&[&["secret", "docker-registry", "pull"], &login[..]].concat())?;
    let text = |object: &Value, field| {
        object[field][".dockerconfigjson"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    let expected: Value = serde_json::from_slice(&BASE64_STANDARD.decode(text(&theirs, "data"))?)?;
    let found: Value = text(own(&theirs)?, "stringData").parse()?;
    ensure!(
        found == expected,
        "the login is {found}, and kubectl's {expected}"
    );
    Ok(())
}

fn controllers(context: &Context) -> Result {
    let cases = cases(context)?;
    // A server of its own, because the controllers would act on what other checks store.
    let cluster = context.own_cluster("constructs-controllers", context.tools()?)?;
    let restricted = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    add_namespaces(&cluster, &cases, &restricted)?;
    for name in ["pv-reserve", "web-app", "stateful", "rest"] {
        cluster.apply(&cases[name].yaml)?;
    }
    cluster.start_controllers()?;

    let kubectl = |arguments: &str| cluster.kubectl().args(arguments.split(' ')).run();
    for (namespace, objects, field, value) in [
        ("default", "pv/data pvc/pvc-data", "phase", "Bound"),
        (
            "rest",
            "pv/share pvc/pvc-share pv/raw pvc/pvc-raw",
            "phase",
            "Bound",
        ),
        ("shop", "deployment/web", "replicas", "2"),
        ("data", "statefulset/postgres", "replicas", "3"),
        ("rest", "deployment/dns", "replicas", "2"),
        ("rest", "job/dns", "active", "1"),
        ("rest", "poddisruptionbudget/dns", "expectedPods", "2"),
    ] {
        kubectl(&format!(
            "wait --timeout=120s -n {namespace} {objects} --for=jsonpath={{.status.{field}}}={value}"
        ))?;
    }
    let claims = kubectl("get pvc -n data -o name")?;
    ensure!(
        claims.lines().count() == 6,
        "three replicas have these claims:\n{claims}"
    );

    let selector: Value =
        kubectl("get service/dns -n rest -o jsonpath={.spec.selector}")?.parse()?;
    let (key, value) =
        (selector.as_object().and_then(|labels| labels.iter().next())).context("no selector")?;
    let owners = kubectl(&format!(
        "get pods -n rest -l {key}={} -o jsonpath={{..ownerReferences[0].kind}}",
        value.as_str().unwrap_or_default()
    ))?;
    ensure!(
        owners == "ReplicaSet ReplicaSet",
        "the Service selects pods of: {owners}"
    );

    for (account, request, is_allowed) in [
        ("shop:web", "list pods -n shop", true),
        ("shop:web", "get configmap/web-config -n shop", true),
        ("shop:web", "get configmap/other -n shop", false),
        ("shop:web", "list pods -n rest", false),
        ("rest:agent", "watch nodes -A", true),
        (
            "rest:agent",
            "patch deployments --subresource=scale -n rest",
            true,
        ),
        ("rest:agent", "patch deployments -n rest", false),
    ] {
        let question = format!("auth can-i {request} --as=system:serviceaccount:{account}");
        let answer = cluster.kubectl().args(question.split(' ')).output()?.stdout;
        let wanted: &[u8] = if is_allowed { b"yes\n" } else { b"no\n" };
        ensure!(
            answer == wanted,
            "{question}: {}",
            String::from_utf8_lossy(&answer)
        );
    }
    Ok(())
}

fn stack(context: &Context) -> Result {
    let out = context.scratch("constructs-stack")?;
    context.example("gce_disk")?.arg(&out).run()?;
    let tofu = context.tofu()?;
    tofu.fmt_check(&out.join("hcl"))?;
    for format in ["hcl", "json"] {
        let folder = out.join(format);
        tofu.init(&folder)?;
        tofu.validate(&folder)?;
        let plan = tofu.mocked_plan(&folder, &["google", "kubernetes"])?;
        let planned = plan["resource_changes"].as_array().context("no changes")?;
        let manifests: Vec<_> = (planned
            .iter()
            .map(|change| &change["change"]["after"]["manifest"]))
        .filter(|manifest| manifest.is_object())
        .cloned()
        .collect();
        let disks: Vec<_> = (manifests.iter())
            .filter_map(|manifest| manifest["spec"]["gcePersistentDisk"]["pdName"].as_str())
            .collect();
        ensure!(
            disks == ["wiki-pages"],
            "{format}: the volumes are on {disks:?}"
        );
        // `validate` does not look into a manifest.
        let accepted = context.cluster()?.dry_run(&as_list(manifests))?;
        ensure!(accepted.len() == 4, "{format}: the server saw {accepted:?}");
    }
    Ok(())
}
