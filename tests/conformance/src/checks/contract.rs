//! The four example programs that fix the core API, judged by the tools that they write for.

use std::path::Path;

use anyhow::ensure;

use super::Check;
use crate::harness::{Context, Result, Run, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "contract-node-taint",
        "OpenTofu accepts the HCL and the JSON of `node_taint`",
        node_taint,
    ),
    Check::new(
        "contract-gke",
        "OpenTofu accepts the HCL and the JSON of both `gke` stacks",
        gke,
    ),
    Check::new(
        "contract-manifests",
        "an API server accepts the YAML of `manifests` and keeps its strings",
        manifests,
    ),
    Check::new(
        "contract-arc-storage-class",
        "Bicep reports nothing on the template of `arc_storage_class`",
        arc_storage_class,
    ),
];

fn node_taint(context: &Context) -> Result {
    let out = context.scratch("contract-node-taint")?;
    context.example("node_taint")?.arg(&out).run()?;
    accepts_stack(context, &out)
}

fn gke(context: &Context) -> Result {
    let out = context.scratch("contract-gke")?;
    context.example("gke")?.arg(&out).run()?;
    accepts_stack(context, &out.join("cluster"))?;
    accepts_stack(context, &out.join("storage"))
}

fn accepts_stack(context: &Context, stack: &Path) -> Result {
    let tofu = context.tofu()?;
    for (format, file) in [("hcl", "main.tf"), ("json", "main.tf.json")] {
        let folder = stack.join(format);
        // An empty folder would validate.
        ensure!(folder.join(file).is_file(), "{file} was not written");
        tofu.init(&folder)?;
        tofu.validate(&folder)?;
    }
    tofu.fmt_check(&stack.join("hcl"))
}

fn manifests(context: &Context) -> Result {
    let yaml = context.example("manifests")?.run()?;
    let objects = context.cluster()?.dry_run(&yaml)?;
    let kinds: Vec<_> = objects.iter().map(|object| &object["kind"]).collect();
    ensure!(
        kinds == ["StorageClass", "ConfigMap", "Service", "Deployment"],
        "the server saw {kinds:?}"
    );
    let data = serde_json::json!({"country": "no", "start": "12:30", "command": "cd ${HOME}"});
    let stored = &objects[1]["data"];
    ensure!(*stored == data, "the ConfigMap holds {stored}");
    Ok(())
}

fn arc_storage_class(context: &Context) -> Result {
    let out = context.scratch("contract-arc-storage-class")?;
    context.example("arc_storage_class")?.arg(&out).run()?;
    let goldens = context
        .root()
        .join("tests/goldens/output/azure/arc_storage_class");
    for file in ["azuredeploy.json", "hcl/main.tf", "json/main.tf.json"] {
        let is_same = files::read(out.join(file))? == files::read(goldens.join(file))?;
        ensure!(
            is_same,
            "{file} differs from the one in {}",
            goldens.display()
        );
    }
    let findings = context.bicep()?.findings(&out.join("azuredeploy.json"))?;
    ensure!(findings.is_empty(), "{}", findings.join("\n"));
    // There is no azapi provider to validate with, so only the syntax is judged.
    context.tofu()?.fmt_check(&out.join("hcl"))
}
