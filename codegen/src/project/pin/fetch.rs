//! Asks the user's own tools for a schema, so that their mirrors and credentials apply.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::config::is_version;
use crate::error::{Error, Result};
use crate::input::{Input, SourceFile};
use crate::run::{Workspace, installed_terraform};

pub(super) struct Fetched {
    pub inputs: Vec<Input>,
    pub version: Option<String>,
    pub origin: Option<String>,
    /// Where the provider is installed, to be asked for its rules.
    pub workspace: Option<Workspace>,
}

const DUMPED_BY: &str = ", dumped by ";

const USE_FROM: &str = "or name a copy of the schema with `--from PATH`";

/// An origin without its claim about which program made the dump.
pub(super) fn without_program(origin: &str) -> String {
    (origin.split(DUMPED_BY).next().unwrap_or(origin)).to_owned()
}

/// The program that was named, or else the first of the two that is installed.
pub(super) fn terraform(program: Option<&Path>) -> Result<PathBuf> {
    (program.map(Path::to_owned))
        .or_else(|| Some(installed_terraform(None)?.0))
        .ok_or_else(|| {
            Error::new("neither `tofu` nor `terraform` is on PATH")
                .help(format!("install one of them, {USE_FROM}"))
        })
}

/// The schema of `source` at `version`, or at the newest one on offer.
pub(super) fn provider(
    source: &str,
    version: Option<&str>,
    program: Option<&Path>,
) -> Result<Fetched> {
    let is_part = |part: &str| is_version(&part.replace(':', ""));
    if !(source.split('/').all(is_part) && source.split('/').count() <= 3) {
        return Err(Error::new(format!("{source:?} is not a provider's source"))
            .help("write it as in `required_providers`, such as hashicorp/google"));
    }
    let program = terraform(program)?;

    let workspace = Workspace::new(&program, source, version)?;
    let tool = |arguments: &[&str]| run(&mut workspace.command(arguments), arguments);

    tool(&["init", "-backend=false", "-input=false", "-no-color"])?;
    let mut file = tool(&["providers", "schema", "-json"])?;
    file.path = format!("{}.json", source.replace(['/', ':'], "-")).into();
    let about: Value = tool(&["version", "-json"])?.json()?;
    let mut selections = about["provider_selections"]
        .as_object()
        .into_iter()
        .flatten();
    let selected = selections.find_map(|(_, version)| version.as_str());
    let banner = tool(&["version"])?.text;
    let banner = banner.lines().next().unwrap_or_default();
    Ok(Fetched {
        inputs: vec![Input {
            file,
            in_folder: false,
        }],
        version: selected.or(version).map(str::to_owned),
        origin: Some(format!("{source}{DUMPED_BY}{banner}")),
        workspace: Some(workspace),
    })
}

/// The OpenAPI document of each group-version that kubectl's current cluster serves.
pub(super) fn cluster(wanted: Option<&str>) -> Result<Fetched> {
    let get = |path: &str| {
        let arguments = ["get", "--raw", path];
        run(Command::new("kubectl").args(arguments), &arguments)
    };
    let about: Value = get("/version")?.json()?;
    // Vendors add to it: v1.34.3-gke.1, v1.34.3+k3s1.
    let running = about["gitVersion"].as_str().unwrap_or_default();
    let running = running.trim_start_matches('v');
    let release = running.split(['-', '+']).next().unwrap_or_default();
    let wanted = wanted.map_or(release, |wanted| wanted.trim_start_matches('v'));
    if wanted != release && wanted != running || !is_version(wanted) {
        let message = format!("kubectl's cluster runs Kubernetes {running}, not {wanted}");
        return Err(Error::new(message).help(format!(
            "point kubectl at a cluster of that version, {USE_FROM}"
        )));
    }

    let index: Value = get("/openapi/v3")?.json()?;
    let mut inputs = Vec::new();
    for (path, _) in index["paths"].as_object().into_iter().flatten() {
        let parts: Vec<&str> = path.split('/').collect();
        if matches!(parts[..], ["api", _] | ["apis", _, _]) && parts.iter().all(|p| is_version(p)) {
            let mut file = get(&format!("/openapi/v3/{path}"))?;
            file.path = format!("{}.json", parts.join("_")).into();
            let in_folder = true;
            inputs.push(Input { file, in_folder });
        }
    }
    Ok(Fetched {
        inputs,
        version: Some(wanted.to_owned()),
        origin: Some("kube-apiserver, /openapi/v3".to_owned()),
        workspace: None,
    })
}

/// Its standard output, as a file that is named after the command.
pub(super) fn run(command: &mut Command, shown: &[&str]) -> Result<SourceFile> {
    let program = command.get_program().to_string_lossy().into_owned();
    let name = format!("`{program} {}`", shown.join(" "));
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => SourceFile::decode(name.as_ref(), &output.stdout),
        Ok(output) => {
            let said = String::from_utf8_lossy(&output.stderr);
            let said = said.trim().replace('\n', "\n    ");
            Err(
                Error::new(format!("{name} failed ({}):\n    {said}", output.status))
                    .help(format!("correct that, {USE_FROM}")),
            )
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            Err(Error::new(format!("`{program}` was not found"))
                .help(format!("install it, {USE_FROM}")))
        }
        Err(cause) => Err(Error::new(format!("cannot run {name}: {cause}"))),
    }
}
