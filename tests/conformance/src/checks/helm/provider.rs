//! A chart's values in a `helm_release`.

use anyhow::ensure;
use serde_json::{Value, json};

use super::shop;
use crate::harness::{Context, Result, Run, files};

pub fn installs(context: &Context) -> Result {
    let (tofu, scratch) = (context.tofu()?, context.scratch("helm-provider")?);
    let (cluster, out) = (context.cluster()?, scratch.join("out"));
    let mut workspace = context.workspace("helm")?;
    workspace.generate("ironform-chart-shop", [shop(context)])?;
    workspace.generate(
        "provider-helm",
        [tofu.dump_schema(&scratch, "helm", "3.1.2")?],
    )?;
    let main = include_str!("../../../programs/helm/provider.rs");
    workspace.program(
        "helm-provider",
        &["ironform-chart-shop", "provider-helm"],
        main,
    )?;
    let mut program = workspace.build_without_warnings("helm-provider")?;
    program.arg(&out).arg(cluster.kubeconfig()).run()?;

    files::write(out.join("key.auto.tfvars"), "key = \"planted-secret\"\n")?;
    tofu.init(&out)?;
    let run = |arguments: &[&str]| {
        (tofu.command(&out).env("KUBECONFIG", cluster.kubeconfig()))
            .args(arguments)
            .run()
    };
    let shown = run(&["apply", "-no-color", "-auto-approve"])?;
    ensure!(!shown.contains("planted-secret"), "the plan shows a secret");
    run(&["plan", "-no-color", "-detailed-exitcode"])?;

    for (object, pointer, expected) in [
        ("deployment/web", "/spec/replicas", json!(3)),
        ("deployment/web", "/metadata/labels/team", json!("EDGE")),
        ("deployment/web", "/metadata/labels/country", json!("no")),
        (
            "configmap/web",
            "/data/settings",
            json!(r#"{"motto":"${literal}"}"#),
        ),
        ("secret/web", "/data/key", json!("cGxhbnRlZC1zZWNyZXQ=")),
        ("configmap/web-migrate", "/kind", json!("ConfigMap")),
    ] {
        let stored: Value = (cluster.kubectl().args(["get", object]))
            .args(["--namespace=helm-provider", "--output=json"])
            .run()?
            .parse()?;
        let found = stored.pointer(pointer);
        ensure!(
            found == Some(&expected),
            "{object} has {found:?} at {pointer}"
        );
    }
    Ok(())
}
