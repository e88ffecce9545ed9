//! Builds a kustomization with the user's own tool.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::tree::{Cause, Place, Problem, Result};

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The kustomization that `path` is, or that the folder there has.
pub(in crate::kubernetes) fn find(path: &Path) -> Option<PathBuf> {
    let is_named = path
        .file_name()
        .is_some_and(|name| NAMES.iter().any(|it| name == *it));
    let inside = NAMES.iter().map(|name| path.join(name));
    inside
        .chain(is_named.then(|| path.to_owned()))
        .find(|file| file.is_file())
}

/// The YAML that the kustomization in this file gives.
pub(in crate::kubernetes) fn build(file: &Path) -> Result<String> {
    let failure = |message: String| {
        let place = Place::in_text(Some(file), 1, None);
        Problem::new(Cause::InvalidInput, message)
            .located(place)
            .into()
    };
    // With `./` in front, no folder's name is taken for an option or for a repository.
    let folder = Path::new(".").join(file.with_file_name(""));
    for (program, command) in [("kustomize", "build"), ("kubectl", "kustomize")] {
        let output = Command::new(program)
            .arg(command)
            .arg(&folder)
            .stdin(Stdio::null())
            .output();
        return match output {
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            Err(cause) => Err(failure(format!("cannot run `{program}`: {cause}"))),
            Ok(output) if output.status.success() => String::from_utf8(output.stdout)
                .map_err(|_| failure(format!("`{program} {command}` gave text that is not UTF-8"))),
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                Err(failure(format!(
                    "`{program} {command}` failed: {}",
                    said.trim()
                )))
            }
        };
    }
    let message =
        "building a kustomization takes `kustomize` or `kubectl`; put one of them on PATH";
    Err(failure(message.to_owned()))
}
