//! The order in which a chart writes its objects.

use anyhow::{Context as _, ensure};
use serde_json::json;

use super::pass;
use crate::harness::{Context, Result, Run};

/// Objects in the wrong order: the pod needs those after it, and the webhook would block the pod.
/// Each use replaces `ID` with a name of its own.
const BACKWARDS: &str = "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: ID}
webhooks:
- name: pods.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: ID, name: absent}}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ID}}
  rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: ID}
spec:
  runtimeClassName: ID
  containers: [{name: web, image: web}]
---
{apiVersion: v1, kind: LimitRange, metadata: {name: memory, namespace: ID},
 spec: {limits: [{type: Container, default: {memory: 64Mi}}]}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: ID}, handler: runc}
---
{apiVersion: v1, kind: Namespace, metadata: {name: ID}}
";

pub fn applies_cleanly(context: &Context) -> Result {
    let cluster = context.cluster()?;
    let objects = |id: &str| BACKWARDS.replace("ID", id);
    ensure!(
        cluster.apply(&objects("order-as-added")).is_err(),
        "these objects apply in any order, so they show nothing"
    );

    let yaml = pass(context, "add", &[objects("order-file")])?.remove(0)?;
    cluster.apply(yaml.as_str().context("no YAML")?)?;

    let folder = context.scratch("kubernetes-order")?;
    let request = json!([objects("order-folder"), folder]).to_string();
    pass(context, "write-dir", &[request])?.remove(0)?;
    (cluster.kubectl().args(["apply", "--filename"]).arg(folder)).run()?;

    for namespace in ["order-file", "order-folder"] {
        let admitted = (cluster.kubectl())
            .args(["get", "pod/web", "--namespace", namespace])
            .arg("--output=jsonpath={.spec.containers[0].resources.limits.memory}")
            .run()?;
        ensure!(
            admitted == "64Mi",
            "the pod in {namespace} came before its LimitRange"
        );
    }
    Ok(())
}
