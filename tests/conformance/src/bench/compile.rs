//! What the generated crates cost to check, and a program to rebuild.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::measure::{Targets, Usage, best_of, measure, show};
use super::peers;
use crate::harness::{Context, Result, Run, files, pins};

pub fn kubernetes_provider(context: &Context) -> Result {
    let theirs = best_of(3, || terrars(context, "kubernetes"))?;
    let ours = best_of(3, || ours(context, "ironform-provider-kubernetes"))?;
    let (theirs, ours) = (show("terrars", theirs), show("ironform", ours));
    let mut targets = Targets::default();
    targets.at_least("times less CPU", theirs.cpu / ours.cpu, 8.0);
    targets.finish()
}

pub fn google_provider(context: &Context) -> Result {
    let theirs = show("terrars", terrars(context, "google")?);
    let ours = show("ironform", ours(context, "ironform-provider-google")?);
    let mut targets = Targets::default();
    targets.at_least("times less CPU", theirs.cpu / ours.cpu, 3.5);
    targets.at_most("GiB", ours.mib / 1024.0, 2.5);
    targets.finish()
}

pub fn k8s(context: &Context) -> Result {
    let peer = peers::k8s_openapi(context)?;
    let theirs = show(
        "k8s-openapi",
        best_of(3, || {
            check(context, &peer, &target(context), "k8s-openapi", &[])
        })?,
    );
    let ours = show("ironform", best_of(3, || ours(context, "ironform-k8s"))?);
    let mut targets = Targets::default();
    targets.at_least("times less CPU", theirs.cpu / ours.cpu, 1.5);
    targets.finish()
}

fn terrars(context: &Context, provider: &str) -> Result<Usage> {
    let folder = peers::terrars(context, provider, pins::version(provider)?)?;
    check(
        context,
        &folder,
        &target(context),
        "bindings",
        &["terrars", "serde", "serde_json"],
    )
}

fn ours(context: &Context, package: &str) -> Result<Usage> {
    let folder = context
        .root()
        .join("generated")
        .join(package.trim_start_matches("ironform-"));
    check(context, &folder, &target(context), package, &[])
}

fn target(context: &Context) -> PathBuf {
    context.root().join("target/peers/target")
}

/// Times `cargo check` of `package` alone, after its dependencies have been checked.
///
/// With no `dependencies` named, a first check of the package itself, with its default features, does
/// that. Name them if that would take minutes.
pub fn check(
    context: &Context,
    folder: &Path,
    target: &Path,
    package: &str,
    dependencies: &[&str],
) -> Result<Usage> {
    let cargo = |subcommand: &str| {
        let mut cargo = context.cargo();
        (cargo.current_dir(folder).args([subcommand, "--quiet"]))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", target);
        cargo
    };
    cargo("check")
        .args(dependencies.iter().flat_map(|name| ["--package", name]))
        .run()?;
    cargo("clean").args(["--package", package]).run()?;
    measure(cargo("check").arg("--all-features"))
}

pub fn edit_and_run(context: &Context) -> Result {
    let source = files::read(context.root().join("tests/examples/gke.rs"))?;
    anyhow::ensure!(
        source.contains(".size(10)"),
        "the example has no `.size(10)` to edit"
    );
    let dependencies = [
        "ironform-k8s",
        "ironform-provider-google:client,compute,container",
        "ironform-provider-kubernetes",
    ];
    let mut workspace = context.workspace("bench-edit")?;
    let main = workspace
        .program("gke", &dependencies, &source)?
        .join("src/main.rs");
    let out = context.scratch("bench-edit")?;
    let mut size = 10;
    let mut edit = |debug: &str| {
        let run = || -> Result<Command> {
            let mut cargo = workspace.cargo("run")?;
            cargo
                .env("CARGO_PROFILE_DEV_DEBUG", debug)
                .env("CARGO_INCREMENTAL", "1");
            cargo.args(["--quiet", "--"]).arg(&out);
            Ok(cargo)
        };
        run()?.run()?;
        best_of(9, || {
            size += 1;
            files::write(
                &main,
                source.replace(".size(10)", &format!(".size({size})")),
            )?;
            measure(&mut run()?)
        })
    };
    show("ironform, with debug information", edit("true")?);
    // The profile of this repository, and of the projects that `init` and `convert` make.
    let ours = edit("false")?;
    let mut node = peers::node(context, include_str!("programs/gke.js"))?;
    node.arg(&out);
    let theirs = show("cdktf", best_of(9, || measure(&mut node))?);
    let mut targets = Targets::default();
    targets.at_least(
        "times faster",
        theirs.wall / show("ironform", ours).wall,
        1.2,
    );
    targets.finish()
}
