//! A module of our own, with providers that need no cloud, so that it can be applied.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::{adopt, build_all, comparison, convert, ironform};
use crate::harness::{Context, Result, Run, at_least, files};

pub fn state(context: &Context) -> Result {
    let scratch = context.scratch("convert-state")?;
    let sources = context.root().join("tests/conformance/programs/convert");
    files::copy_folder(sources, scratch.join("original"))?;
    let [original, project, written] =
        ["original/tour", "converted-tour", "written"].map(|it| scratch.join(it));
    let tofu = context.tofu()?;
    tofu.init(&original)?;
    let dump = (tofu
        .command(&original)
        .args(["providers", "schema", "-json"]))
    .run()?;
    let mut dump: serde_json::Value = dump.parse()?;
    // With no schema for `tls`, its resources test how untyped ones are converted.
    if let Some(providers) = dump["provider_schemas"].as_object_mut() {
        providers.retain(|address, _| !address.ends_with("/tls"));
    }
    let schema = scratch.join("schema.json");
    files::write(&schema, dump.to_string())?;
    let outputs = tofu.apply(&original)?;
    at_least(
        "outputs",
        outputs.as_object().map_or(0, |all| all.len()),
        11,
    )?;

    let arguments = [&original, Path::new("--schema"), &schema];
    let runtime = context.root().join("runtime");
    let counts = convert(context.ironform()?, &arguments, &runtime, &project)?;
    counts.report();
    // A converter that left everything as raw HCL would keep the state too.
    at_least("typed values", counts.values[0], 54)?;
    let mut workspace = context.workspace("convert-state")?;
    let name = adopt(&mut workspace, &project)?;
    (Command::new(build_all(&workspace)?.join(name)).arg(&written)).run()?;
    comparison(&ironform(context)?, &tofu, &arguments, &written).run()?;

    // Nothing may go on working only because the original is still there.
    std::fs::rename(
        original.join("terraform.tfstate"),
        written.join("terraform.tfstate"),
    )?;
    std::fs::remove_dir_all(scratch.join("original"))?;
    tofu.init(&written)?;
    tofu.run(&written, "plan", &["-detailed-exitcode"])?;
    ensure!(tofu.apply(&written)? == outputs, "the outputs changed");
    Ok(())
}

pub fn installed(context: &Context) -> Result {
    let scratch = context.scratch("convert-installed")?;
    let module = r#"
        resource "google_pubsub_topic" "events" {
          name = "events"
        }
        resource "kubernetes_manifest" "events" {
          manifest = {
            apiVersion = "v1"
            kind       = "ConfigMap"
            metadata   = { name = "events", namespace = "default" }
            data       = { topic = google_pubsub_topic.events.id }
          }
        }"#;
    files::write(scratch.join("module/main.tf"), module)?;
    let (tofu, mut ironform) = (context.tofu()?, context.ironform()?);
    let target = context.workspace("convert-installed")?.target();
    (tofu
        .configure(&mut ironform)
        .env("CARGO_TARGET_DIR", &target))
    .args(["convert", "module", "--out", "project", "--verify"])
    .current_dir(&scratch)
    .run()?;
    let project = scratch.join("project");
    let count = files::below(&project)?.len();
    ensure!(count <= 400, "the project has {count} files");
    (context.ironform()?.args(["generate", "--check"]))
        .current_dir(&project)
        .run()?;
    for arguments in [
        &["fmt", "--all", "--check"][..],
        &["run", "--", "../written"],
    ] {
        let mut cargo = context.cargo();
        cargo.current_dir(&project).env("CARGO_TARGET_DIR", &target);
        cargo.args(arguments).run()?;
    }
    let written = scratch.join("written");
    tofu.init(&written)?;
    tofu.validate(&written)
}
