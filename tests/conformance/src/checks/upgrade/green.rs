//! This repository's own upgrade pull requests pass its CI with no edit by hand.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::ensure;

use crate::harness::{Context, Result, Run, files, git, pins};

/// Each provider, with the version after the release's pin and the one that its pin had then.
const MOVES: [(&str, [&str; 2]); 2] = [
    ("google", ["6.14.0", "6.13.0"]),
    ("kubernetes", ["2.38.0", "2.37.1"]),
];

pub fn check(context: &Context) -> Result {
    let copy = copy_checkout(context)?;
    for (name, [next, earlier]) in MOVES {
        // A pin that is already there moves back, so that there is always an upgrade to judge.
        let version = if pins::version(name)? == next {
            earlier
        } else {
            next
        };
        let tofu = context.tofu()?.with_provider(context, name, version)?;
        let mut cargo = context.cargo();
        tofu.configure(inside(&copy, &mut cargo))
            .args(["xtask", "upgrade", name, version])
            .run()?;
        let pinned = files::read(copy.join("schemas/ironform.toml"))?;
        ensure!(
            pinned.contains(&format!("version = \"{version}\"")),
            "{name} has not moved"
        );
        println!("        {name} is at {version}");
    }

    share_tools(context, &copy)?;
    let log = copy.with_file_name("ci.log");
    println!("        running .ci/run, which writes to {}", log.display());
    let file = std::fs::File::create(&log)?;
    let status = inside(&copy, &mut Command::new(copy.join(".ci/run")))
        .stdin(Stdio::null())
        .stdout(file.try_clone()?)
        .stderr(file)
        .status()?;
    ensure!(status.success(), ".ci/run failed; see {}", log.display());
    Ok(())
}

/// The files as they are now, with the history that the `release` checks need, beside the corpus.
fn copy_checkout(context: &Context) -> Result<PathBuf> {
    let folder = context.scratch("upgrade-green")?;
    let copy = folder.join("main");
    git::copy_checkout(context.root(), &copy)?;
    if let Ok(shared) = context.corpus("") {
        std::os::unix::fs::symlink(shared, folder.join("shared"))?;
    }
    Ok(copy)
}

/// Links each installed package but the pinned tools, whose providers must follow the new pins.
/// micromamba makes those from its cache.
fn share_tools(context: &Context, copy: &Path) -> Result {
    const TOOLS: &str = "target/conformance/tools";
    let shared = files::fresh_folder(copy.join(TOOLS))?;
    for entry in std::fs::read_dir(context.root().join(TOOLS))? {
        let entry = entry?;
        if entry.file_name() != "pinned" && entry.path().join("installed.txt").exists() {
            std::os::unix::fs::symlink(entry.path(), shared.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn inside<'a>(copy: &Path, command: &'a mut Command) -> &'a mut Command {
    (command.current_dir(copy))
        .env_remove("IRONFORM_TOOLS")
        .env_remove("CARGO_TARGET_DIR")
        // As in `.ci/run`, which then need not build xtask again.
        .env("CARGO_INCREMENTAL", "0")
        .env("KUBECONFIG", copy.with_file_name("kubeconfig"))
}
