//! Overlays, beside kubectl's and kustomize's.

use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::{pass, read_with_kubectl};
use crate::harness::{Context, Result, Run, at_least, files};

/// Each patch goes to this many objects, since starting kubectl takes longer than merging.
const OBJECTS_A_PATCH: usize = 10;

pub fn merges(context: &Context) -> Result {
    let mut random = fastrand::Rng::with_seed(16);
    let file = context.scratch("kubernetes-merges")?.join("objects.json");
    let (mut cases, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..30 {
        let patch = deployment(&mut random, true);
        let objects = (0..OBJECTS_A_PATCH).map(|_| deployment(&mut random, false));
        let objects: Vec<Value> = objects.collect();
        files::write(
            &file,
            String::from_iter(objects.iter().map(Value::to_string)),
        )?;
        let printed = (context.tools()?.command("kubectl"))
            .args([
                "patch",
                "--local",
                "--output=json",
                "--patch",
                &patch.to_string(),
                "--filename",
            ])
            .arg(&file)
            .run()?;
        for merged in serde_json::Deserializer::from_str(&printed).into_iter::<Value>() {
            expected.push(merged?);
        }
        cases.extend(
            objects
                .iter()
                .map(|object| json!([object, patch]).to_string()),
        );
    }
    ensure!(cases.len() == expected.len(), "kubectl left objects out");
    for ((case, found), expected) in cases
        .iter()
        .zip(pass(context, "merge", &cases)?)
        .zip(expected)
    {
        let found = found.with_context(|| case.clone())?;
        ensure!(
            found == expected,
            "{case}\ngives {found}\nand with kubectl {expected}"
        );
    }
    at_least("merges", cases.len(), 300)
}

/// An object, or a patch for one. The few names make the two meet often.
fn deployment(random: &mut fastrand::Rng, is_patch: bool) -> Value {
    let mut items = |key: &str, fill: &mut dyn FnMut(&mut fastrand::Rng) -> Value| {
        let mut names = ["a", "b", "c", "d", "e"];
        random.shuffle(&mut names);
        let mut items = Vec::new();
        for name in &names[..random.usize(1..5)] {
            let mut item = match is_patch && random.u8(..5) == 0 {
                true => json!({"$patch": "delete"}),
                false => fill(random),
            };
            item[key] = json!(name);
            items.push(item);
        }
        if is_patch && random.u8(..8) == 0 {
            items.push(json!({"$patch": "replace"}));
        }
        Value::from(items)
    };
    let word = |random: &mut fastrand::Rng| format!("w{}", random.u8(..4));
    let ports = |random: &mut fastrand::Rng| {
        let first = random.u16(80..83);
        json!([{"containerPort": first + 2}, {"containerPort": first, "hostIP": word(random)}])
    };
    let pod = json!({
        "containers": items("name", &mut |random| json!({
            "image": word(random),
            "args": [word(random)],
            "ports": ports(random),
            "env": [{"name": word(random), "value": word(random)}],
        })),
        "volumes": items("name", &mut |random| json!({"hostPath": {"path": word(random)}})),
        "hostAliases": items("ip", &mut |random| json!({"hostnames": [word(random)]})),
        "tolerations": [{"key": word(random)}],
        "nodeSelector": match random.u8(..4) {
            0 if is_patch => json!({"$patch": "replace", "only": "this"}),
            1 if is_patch => Value::Null,
            _ => json!({word(random): "set"}),
        },
    });
    let finalizers = [random.u8(..2), random.u8(2..4)].map(|it| format!("example.com/{it}"));
    let note = if is_patch && random.bool() {
        Value::Null
    } else {
        json!("set")
    };
    let labels = json!({"app": "web"});
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "finalizers": finalizers, "annotations": {word(random): note, "kept": "yes"}},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}},
    })
}

/// Every kind of reference to a namespace, to what is in the set and to what is not.
const REFERENCES: &str = "
{apiVersion: v1, kind: Namespace, metadata: {name: old}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: agent, namespace: old}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: bare}}
---
{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: old}, spec: {ports: [{port: 443}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: agent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: ServiceAccount, name: agent, namespace: old}
- {kind: ServiceAccount, name: agent, namespace: elsewhere}
- {kind: ServiceAccount, name: bare, namespace: default}
- {kind: ServiceAccount, name: default, namespace: old}
- {kind: ServiceAccount, name: stranger, namespace: monitoring}
- {kind: User, name: someone, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook}
webhooks:
- {name: own.example.com, clientConfig: {service: {name: hook, namespace: old}}}
- {name: other.example.com, clientConfig: {service: {name: other, namespace: elsewhere}}}
---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com},
 spec: {service: {name: hook, namespace: old}}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: runners.example.com},
 spec: {conversion: {webhook: {clientConfig: {service: {name: hook, namespace: old}}}}}}
---
apiVersion: example.com/v1
kind: Runner
metadata: {name: runner, namespace: old}
spec:
  pod:
    initContainers: [{name: a, image: redis}, {name: b, image: 'host:5000/redis:6'}]
    containers: [{name: c, image: 'redis:6@sha256:00'}, {name: d, image: redis-exporter}]
";

pub fn kustomize(context: &Context) -> Result {
    let scratch = context.scratch("kubernetes-overlays")?;
    files::copy_folder(context.corpus("corpus/kustomize")?, scratch.join("corpus"))?;
    files::write(scratch.join("references/all.yaml"), REFERENCES)?;
    files::write(
        scratch.join("references/kustomization.yaml"),
        "resources: [all.yaml]",
    )?;
    let mut found = files::below(&scratch)?;
    found.retain(|file| file.ends_with("kustomization.yaml"));

    let (mut requests, mut expected) = (Vec::new(), Vec::new());
    for (index, file) in found.iter().enumerate() {
        let base = scratch.join(file).with_file_name("");
        let plain = build(context, &base)?;
        // One image moves to another registry, and the others get a tag.
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (position, name) in image_names(&Value::from(plain.clone()))
            .into_iter()
            .enumerate()
        {
            let (image, mut setting) = match (index + position) % 2 {
                0 => (format!("{name}:9"), json!({"newTag": "9"})),
                _ => (
                    format!("mirror/{name}"),
                    json!({"newName": format!("mirror/{name}")}),
                ),
            };
            setting["name"] = json!(name);
            ours.push([name, image]);
            theirs.push(setting);
        }
        let overlay = scratch.join(format!("overlay-{index}"));
        let from_overlay = Path::new("..").join(base.strip_prefix(&scratch)?);
        let kustomization =
            json!({"resources": [from_overlay], "namespace": "moved", "images": theirs});
        files::write(
            overlay.join("kustomization.yaml"),
            kustomization.to_string(),
        )?;
        requests.extend(
            [json!([base, null, []]), json!([base, "moved", ours])].map(|it| it.to_string()),
        );
        expected.extend([plain, build(context, &overlay)?]);
    }
    let sorted = |objects: &[Value]| {
        let mut objects = objects.to_vec();
        objects.sort_by_key(|it| json!([it["kind"], it["metadata"]["name"]]).to_string());
        objects
    };
    for ((request, found), expected) in requests
        .iter()
        .zip(pass(context, "overlay", &requests)?)
        .zip(expected)
    {
        let found = found.with_context(|| request.clone())?;
        let found = found.as_array().context("no objects")?;
        ensure!(
            found.len() == expected.len(),
            "{request} gives other objects"
        );
        for (found, expected) in sorted(found).iter().zip(sorted(&expected)) {
            ensure!(
                *found == expected,
                "{request}\ngives {found}\nand with kustomize {expected}"
            );
        }
    }
    at_least("kustomizations", found.len(), 8)
}

fn build(context: &Context, folder: &Path) -> Result<Vec<Value>> {
    let text = context
        .tools()?
        .command("kubectl")
        .arg("kustomize")
        .arg(folder)
        .run()?;
    read_with_kubectl(context, &[text])
}

fn image_names(value: &Value) -> std::collections::BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(image_names).collect(),
        Value::Object(fields) => {
            let own = fields.get("image").and_then(Value::as_str).map(|image| {
                let image = image.split('@').next().unwrap_or(image);
                let tagged = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
                tagged.map_or(image, |(name, _)| name).to_owned()
            });
            fields.values().flat_map(image_names).chain(own).collect()
        }
        _ => Default::default(),
    }
}
