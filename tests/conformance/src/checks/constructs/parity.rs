//! The same cases as cdk8s-plus wrote them.
//!
//! Both go through the server, so a field that only repeats Kubernetes's default is no difference.
//! The intended differences, which `docs/constructs.md` lists, are applied to cdk8s-plus's objects
//! first. Any that is left fails the check.

use std::collections::BTreeMap;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::{add_namespaces, as_list};
use crate::harness::cluster::Cluster;
use crate::harness::{Context, Result, at_least, files};

const THEIR_LABEL: &str = "cdk8s.io/metadata.addr";

pub fn cases(context: &Context) -> Result {
    let (mut cases, cluster) = (super::cases(context)?, context.cluster()?);
    add_namespaces(cluster, &cases, &json!({}))?;
    // These have the remaining constructs, for which there is no output of cdk8s-plus.
    cases.retain(|name, _| name != "rest" && name != "placed");
    let (mut differences, mut objects) = (Vec::new(), 0);
    for (name, case) in &cases {
        let file = context.corpus(&format!("parity/{name}/expected.json"))?;
        let mut theirs: Vec<Value> = serde_json::from_str(&files::read(file)?)?;
        make_differences(&mut theirs);
        let theirs =
            as_served(cluster, theirs).with_context(|| format!("{name}, from cdk8s-plus"))?;
        let ours = as_served(cluster, case.objects.clone())?;
        objects += case.objects.len();
        compare(name, &ours, &theirs, &mut differences);
    }
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    at_least("cases", cases.len(), 11)?;
    at_least("objects", objects, 35)
}

/// Edits the objects of cdk8s-plus into what the constructs are meant to give.
fn make_differences(objects: &mut [Value]) {
    let label = (objects.iter())
        .find(|object| {
            object["spec"]
                .get("template")
                .or(object["spec"].get("jobTemplate"))
                .is_some()
        })
        .and_then(|workload| workload["kind"].as_str())
        .map(|kind| format!("ironform/{}", kind.to_lowercase()));
    let volume = (objects
        .iter()
        .find(|object| object["kind"] == "PersistentVolume"))
    .cloned();
    let claim = objects
        .iter()
        .find(|object| object["kind"] == "PersistentVolumeClaim");
    let namespace = claim.and_then(|claim| claim["metadata"].get("namespace").cloned());

    for object in objects {
        let kind = object["kind"].as_str().unwrap_or_default().to_owned();
        match (kind.as_str(), object.get_mut("spec"), &volume) {
            ("PersistentVolume", Some(spec), _) => {
                fill(spec, "capacity", json!({"storage": "1Gi"}));
                fill(spec, "accessModes", json!(["ReadWriteOnce"]));
                if let Some(reference) = spec.get_mut("claimRef") {
                    reference["namespace"] = namespace.clone().unwrap_or(json!("default"));
                }
            }
            ("PersistentVolumeClaim", Some(spec), Some(volume)) => {
                fill(spec, "accessModes", volume["spec"]["accessModes"].clone());
                fill(
                    spec,
                    "resources",
                    json!({"requests": volume["spec"]["capacity"]}),
                );
            }
            ("HorizontalPodAutoscaler", Some(spec), _) => drop(take(spec, "behavior")),
            _ => {}
        }
        each_map(object, &mut |map| {
            if let (Some(name), Some(label)) = (take(map, THEIR_LABEL), &label) {
                map[label] = name;
            }
            // False and absent mean the same, but the server keeps them apart.
            for flag in ["immutable", "setHostnameAsFQDN", "shareProcessNamespace"] {
                if map[flag] == false {
                    take(map, flag);
                }
            }
            if map.get("containers").is_some() {
                make_pod_differences(map);
            }
        });
    }
}

fn make_pod_differences(pod: &mut Value) {
    take(&mut pod["securityContext"], "fsGroupChangePolicy");
    pod["securityContext"]["seccompProfile"] = json!({"type": "RuntimeDefault"});
    let invented = json!({
        "limits": {"cpu": "1500m", "memory": "2048Mi"},
        "requests": {"cpu": "1000m", "memory": "512Mi"},
    });
    for container in pod["containers"].as_array_mut().into_iter().flatten() {
        container["securityContext"]["capabilities"] = json!({"drop": ["ALL"]});
        take(container, "imagePullPolicy");
        take(container, "startupProbe");
        if container["resources"] == invented {
            take(container, "resources");
        }
    }
}

/// The objects by kind and name, with the server's defaults and without what it makes up.
fn as_served(cluster: &Cluster, mut objects: Vec<Value>) -> Result<Value> {
    for object in &mut objects {
        each_map(object, &mut |map| {
            for key in ["storage", "memory", "sizeLimit"] {
                if let Some(bytes) = map[key].as_str().and_then(bytes) {
                    map[key] = json!(bytes.to_string());
                }
            }
        });
    }
    let mut served = BTreeMap::new();
    for mut object in cluster.dry_run(&as_list(objects))? {
        take(&mut object, "status");
        for key in ["uid", "creationTimestamp", "managedFields"] {
            take(&mut object["metadata"], key);
        }
        served.insert(
            format!("{} {}", object["kind"], object["metadata"]["name"]),
            object,
        );
    }
    Ok(json!(served))
}

/// A size such as `0.5Gi` in bytes. A float is exact for every fraction that cdk8s-plus writes.
fn bytes(size: &str) -> Option<f64> {
    let in_unit = |(suffix, power)| {
        Some(size.strip_suffix(suffix)?.parse::<f64>().ok()? * 1024_f64.powi(power))
    };
    ["Ki", "Mi", "Gi", "Ti"]
        .into_iter()
        .zip(1..)
        .find_map(in_unit)
}

fn compare(path: &str, ours: &Value, theirs: &Value, differences: &mut Vec<String>) {
    match (ours, theirs) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left
                .keys()
                .chain(right.keys().filter(|key| !left.contains_key(*key)))
            {
                compare(
                    &format!("{path}.{key}"),
                    &ours[key],
                    &theirs[key],
                    differences,
                );
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (ours, theirs)) in left.iter().zip(right).enumerate() {
                compare(&format!("{path}[{index}]"), ours, theirs, differences);
            }
        }
        _ if ours == theirs => {}
        _ => differences.push(format!("{path}: {ours} here, {theirs} from cdk8s-plus")),
    }
}

fn each_map(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    if value.is_object() {
        visit(value);
    }
    match value {
        Value::Object(map) => map.values_mut().for_each(|value| each_map(value, visit)),
        Value::Array(items) => items.iter_mut().for_each(|value| each_map(value, visit)),
        _ => {}
    }
}

fn take(map: &mut Value, key: &str) -> Option<Value> {
    map.as_object_mut()?.remove(key)
}

fn fill(map: &mut Value, key: &str, value: Value) {
    if map.get(key).is_none() {
        map[key] = value;
    }
}
