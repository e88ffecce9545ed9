//! What the API server and a chart each say of custom resources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use crate::harness::{Context, Result, Run, files};

const PROGRAM: &str = include_str!("../../../programs/custom_resources.rs");

/// The ways in which an object gets into a chart, in the order of [`Verdict::chart`].
pub const WAYS: [&str; 3] = ["typed", "included", "patched"];

/// An object that is made from a valid one.
pub struct Case {
    /// The generated crate that has its kind.
    pub crate_name: String,
    pub original: Value,
    /// The JSON Patch that makes `object` of `original`.
    pub patch: Value,
    pub object: Value,
}

/// A problem's path and message, and whether it has a line.
pub type Problem = (String, String, bool);

pub struct Verdict {
    /// Why the server refuses the object, if it does.
    pub server: Option<String>,
    /// The errors and warnings for each of the [`WAYS`]. `None` if the types cannot hold the object.
    pub chart: [Option<Vec<Problem>>; 3],
}

/// Judges each case. `schemas` are the crates' names with their CRDs, which must be installed.
/// Fails if a chart has anything to say against an object that the server accepts.
pub fn judge(
    context: &Context,
    folder: &Path,
    schemas: &[(String, PathBuf)],
    cases: &[Case],
) -> Result<Vec<Verdict>> {
    let arm = |(name, _): &(String, PathBuf)| {
        let module = name.replace('-', "_");
        format!("{name:?} => verdicts::<{module}::Object>(&object, patch, &patched),\n")
    };
    let main = PROGRAM.replace("ARMS", &schemas.iter().map(arm).collect::<String>());
    let name = super::crate_name(folder);
    let program = super::build(context, &name, schemas, "cel", &main)?;
    let line = |it: &Case| {
        format!(
            "{}\n",
            json!([it.crate_name, it.original, it.patch, it.object])
        )
    };
    let said = Command::new(program).run_with(&cases.iter().map(line).collect::<String>())?;
    ensure!(said.lines().count() == cases.len(), "objects went missing");

    let mut objections = objections(context, &folder.join("objects"), cases)?;
    let (mut verdicts, mut faults) = (Vec::new(), Vec::new());
    for (index, (case, line)) in cases.iter().zip(said.lines()).enumerate() {
        let verdict = Verdict {
            server: objections.remove(&index),
            chart: serde_json::from_str(line)?,
        };
        let is_silent = verdict.chart.iter().flatten().all(Vec::is_empty);
        if verdict.server.is_none() && !is_silent {
            faults.push(format!("{index}.json, {}: {line}", case.patch));
        }
        verdicts.push(verdict);
    }
    // The server does not hold an `int32` to its range, but `i32` does.
    let is_untypable = |it: &&Verdict| it.server.is_none() && it.chart[0].is_none();
    let untypable = verdicts.iter().filter(is_untypable).count();
    println!("        valid objects that the types cannot hold: {untypable}");
    ensure!(untypable * 100 <= cases.len(), "that is over 1 in 100");
    let faults = faults.join("\n");
    ensure!(faults.is_empty(), "the server accepts these:\n{faults}");
    Ok(verdicts)
}

/// What the server says of each case that it refuses, by its index.
fn objections(context: &Context, folder: &Path, cases: &[Case]) -> Result<BTreeMap<usize, String>> {
    for (index, case) in cases.iter().enumerate() {
        files::write(
            folder.join(format!("{index}.json")),
            case.object.to_string(),
        )?;
    }
    let answer = (context.cluster()?.kubectl().arg("create"))
        .args(["--dry-run=server", "--validate=strict", "--output=name"])
        .arg("--filename")
        .arg(folder)
        .output()?;
    let prefix = format!("{}/", folder.display());
    let mut objections = BTreeMap::new();
    let errors = String::from_utf8_lossy(&answer.stderr);
    for error in errors.split(&prefix).skip(1) {
        let (index, said) = error.split_once(".json").context("kubectl names no file")?;
        let said = said.lines().next().unwrap_or_default();
        ensure!(
            !said.contains("ensure CRDs are installed") && !said.contains("127.0.0.1:"),
            "the server did not judge {index}.json{said}"
        );
        objections.insert(index.parse()?, said.to_owned());
    }
    let accepted = String::from_utf8_lossy(&answer.stdout).lines().count();
    ensure!(
        accepted + objections.len() == cases.len(),
        "objects went missing:\n{errors}"
    );
    Ok(objections)
}
