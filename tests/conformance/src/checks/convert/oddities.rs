//! Spellings that are easy to convert into something else, and what `--verify` says if they are.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::{comparison, for_all, ironform};
use crate::harness::{Context, Result, Run, at_least, files};

/// What a careless conversion might write.
enum Fault {
    /// Other text in `main.tf`.
    Text(&'static str, &'static str),
    Without(&'static str),
    /// A file of this name, with the content of that one of the original's.
    With(&'static str, &'static str),
}

/// The module, the fault, and what must be said about it. `@` stands for the folder of the originals.
const FAULTS: &[(&str, Fault, &str)] = &[
    (
        "oddities",
        Fault::Text(
            "\"terraform_data\" \"script\"",
            "\"terraform_data\" \"other\"",
        ),
        "named \"script\" is lost, as `tofu` reads it",
    ),
    (
        "oddities",
        Fault::Text("\"TEXT goes on\\n\"", "\"\""),
        "in `local.after`",
    ),
    (
        "oddities",
        Fault::Text(
            "var.missing[*].rows[local.first]",
            "[for v in var.missing : v.rows[local.first]]",
        ),
        "a splat became a `for`",
    ),
    (
        "oddities",
        Fault::Text("coalescelist(coalescelist([], []),", "coalescelist([], [],"),
        "`coalescelist` with 3 arguments",
    ),
    (
        "oddities",
        Fault::Text("\"null\" = 1", "(null) = 1"),
        "in `output.syntax.value`",
    ),
    (
        "oddities",
        Fault::Text("\"../shared\"", "\"./external/shared\""),
        "in `terraform_data.keyed.input`",
    ),
    (
        "oddities",
        Fault::Text("@/oddities.tfstate", "../oddities.tfstate"),
        "leads to another state",
    ),
    (
        "oddities",
        Fault::Text("@/network/", "./external/network/"),
        "leads to another state",
    ),
    (
        "oddities",
        Fault::Text("\"hidden\"", "\"hidden too\""),
        "in `var.tokens.default`",
    ),
    (
        "oddities",
        Fault::Without("tpl/inner.txt"),
        "inner.txt: the module needs this file",
    ),
    (
        "oddities",
        Fault::Without("scripts/ready.sh"),
        "ready.sh: the module needs this file",
    ),
    (
        "oddities",
        Fault::Without("env/large.tfvars"),
        "large.tfvars: the module needs this file",
    ),
    (
        "oddities",
        Fault::With("external/shared/prefix.txt", "tpl/inner.txt"),
        "copy differs",
    ),
    (
        "oddities",
        Fault::With("external/.env", "tpl/unread.txt"),
        "added that nothing reads",
    ),
    (
        "connections",
        Fault::Text(
            "host = \"${self.id}.invalid\"",
            "type = \"ssh\"\nhost = \"${self.id}.invalid\"",
        ),
        "connection.type` is added",
    ),
];

pub fn check(context: &Context) -> Result {
    let scratch = context.scratch("convert-oddities")?;
    let (originals, tofu) = (scratch.join("original"), context.tofu()?);
    files::copy_folder(
        context.root().join("tests/conformance/programs/convert"),
        &originals,
    )?;
    let written = |name: &str| scratch.join(name).join("target/verified");
    let original = originals.join("oddities");
    tofu.run(&original, "init", &[])?;
    let outputs = tofu.apply(&original)?;
    for name in ["oddities", "connections"] {
        let mut ironform = context.ironform()?;
        (context.share_builds(tofu.configure(&mut ironform)))
            .args(["convert", "--verify"])
            .arg(originals.join(name))
            .args([Path::new("--out"), &scratch.join(name)])
            .args([Path::new("--runtime"), &context.root().join("runtime")]);
        let said = ironform.run_for_log()?;
        ensure!(said.contains("`tofu` confirms"), "{said}");
    }
    tofu.validate(&written("connections"))?;

    let ironform = ironform(context)?;
    let numbered: Vec<_> = FAULTS.iter().enumerate().collect();
    let found = for_all(&numbered, |(number, (name, fault, expected))| {
        let spoiled = scratch.join(format!("spoiled-{number}"));
        files::copy_folder(written(name), &spoiled)?;
        spoil(&spoiled, fault, &originals)?;
        let outcome = comparison(&ironform, &tofu, &[originals.join(name)], &spoiled).output()?;
        let said = String::from_utf8(outcome.stderr)?;
        let is_found = outcome.status.code() == Some(1) && said.contains(expected);
        ensure!(
            is_found && !said.contains("hidden"),
            "expected {expected:?}, and no secret: {said}"
        );
        Ok(())
    })?;
    at_least("faults that are found", found.len(), 15)?;

    // The states stay where they are, and nothing else of the original may be needed.
    let written: PathBuf = written("oddities");
    for folder in ["oddities", "shared"] {
        std::fs::remove_dir_all(originals.join(folder))?;
    }
    tofu.run(&written, "init", &[])?;
    tofu.run(&written, "plan", &["-detailed-exitcode"])?;
    ensure!(tofu.apply(&written)? == outputs, "the outputs changed");
    let tested = tofu.run(&written, "test", &[])?;
    ensure!(tested.contains("1 passed"), "{tested}");
    at_least("outputs", outputs.as_object().map_or(0, |all| all.len()), 5)
}

fn spoil(folder: &Path, fault: &Fault, originals: &Path) -> Result {
    match fault {
        Fault::Text(right, wrong) => {
            let right = right.replace('@', originals.to_str().context("the path is text")?);
            let text = files::read(folder.join("main.tf"))?;
            ensure!(text.contains(&right), "{right} was not written:\n{text}");
            files::write(folder.join("main.tf"), text.replacen(&right, wrong, 1))
        }
        Fault::Without(name) => Ok(std::fs::remove_file(folder.join(name))?),
        Fault::With(name, source) => files::write(
            folder.join(name),
            files::read(originals.join("oddities").join(source))?,
        ),
    }
}
