//! How quickly configurations are written.

use std::process::Command;

use super::measure::{Targets, Usage, best_of, measure, show};
use super::peers;
use crate::harness::{Context, Result, Run};

pub fn terraform(context: &Context) -> Result {
    let theirs = show(
        "cdktf",
        peer(context, include_str!("programs/deployments-cdktf.js"), 1)?,
    );
    let json = show("JSON", ours(context, "json", 10_000)?);
    let hcl = show("HCL", ours(context, "hcl", 10_000)?);
    let mut targets = Targets::default();
    targets.at_least("times faster", theirs.wall / json.wall, 110.0);
    targets.at_most("MiB", json.mib, 200.0);
    targets.at_most("HCL against JSON", hcl.wall / json.wall, 2.0);
    targets.finish()
}

pub fn yaml(context: &Context) -> Result {
    let theirs = show(
        "cdk8s",
        peer(context, include_str!("programs/deployments-cdk8s.js"), 3)?,
    );
    let ours = show("ironform", ours(context, "yaml", 10_000)?);
    let mut targets = Targets::default();
    targets.at_least("times faster", theirs.wall / ours.wall, 10.0);
    targets.finish()
}

pub fn growth(context: &Context) -> Result {
    let mut targets = Targets::default();
    for format in ["json", "hcl", "yaml"] {
        let small = show(&format!("{format}, 10,000"), ours(context, format, 10_000)?);
        let large = show(
            &format!("{format}, 100,000"),
            ours(context, format, 100_000)?,
        );
        targets.at_most("times the time", large.wall / small.wall, 12.0);
        targets.at_most("times the memory", large.mib / small.mib, 12.0);
    }
    targets.finish()
}

fn peer(context: &Context, script: &str, runs: usize) -> Result<Usage> {
    let mut node = peers::node(context, script)?;
    node.arg(context.scratch("bench-write")?).arg("10000");
    best_of(runs, || measure(&mut node))
}

fn ours(context: &Context, format: &str, count: u32) -> Result<Usage> {
    let mut workspace = context.workspace("bench-write")?;
    let dependencies = ["ironform-k8s", "ironform-provider-kubernetes"];
    workspace.program(
        "deployments",
        &dependencies,
        include_str!("programs/deployments.rs"),
    )?;
    workspace.cargo("build")?.arg("--release").run()?;
    best_of(5, || {
        let mut program = Command::new(workspace.target().join("release/deployments"));
        measure(
            program
                .arg(context.scratch("bench-write")?)
                .arg(count.to_string())
                .arg(format),
        )
    })
}
