//! Builds kustomizations with the user's own tool. What one is made of is not converted by itself.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{Manifest, parent};
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::paths;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(super) fn is_named(file: &Path) -> bool {
    NAMES.iter().any(|name| file.ends_with(name))
}

pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    (NAMES.iter().map(|name| folder.join(name))).find(|it| it.is_file())
}

/// Adds the files that a kustomization names, and those of the kustomizations that it names.
fn add_parts(file: &Path, parts: &mut BTreeSet<PathBuf>) -> Result<()> {
    let mut pending = SourceFile::load(file)?.documents()?;
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(entries) => pending.extend(entries.into_values()),
            // A generator takes `key=path` too.
            Value::String(text) => {
                let name = text.rsplit('=').next().unwrap_or_default();
                let path = paths::join(&parent(file), Path::new(name));
                let path = find(&path).unwrap_or(path);
                let is_part = path.is_file() && path != paths::absolute(file);
                if is_part && parts.insert(path.clone()) && is_named(&path) {
                    add_parts(&path, parts)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn build(file: &Path) -> Result<String> {
    let failure =
        |message: String, help: &str| Err(Error::at(Place::file(file), message).help(help));
    for (program, command) in [("kustomize", "build"), ("kubectl", "kustomize")] {
        let output = (Command::new(program).arg(command).arg(parent(file)))
            .stdin(Stdio::null())
            .output();
        return match output {
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            Err(cause) => Err(Error::io("run", Path::new(program), cause)),
            Ok(it) if it.status.success() => Ok(SourceFile::decode(file, &it.stdout)?.text),
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                let message = format!("`{program} {command}` failed: {}", said.trim());
                failure(
                    message,
                    "correct that, or name only the manifests to convert",
                )
            }
        };
    }
    let message = "building a kustomization takes `kustomize` or `kubectl`".to_owned();
    failure(
        message,
        "put one of them on PATH, or name only the manifests to convert",
    )
}

/// Each file comes with whether it was found in a folder. Their names start in `base`.
pub(super) fn manifests(files: Vec<(PathBuf, bool)>, base: &Path) -> Result<Vec<Manifest>> {
    let mut all = vec![BTreeSet::new(); files.len()];
    for ((path, _), parts) in files.iter().zip(&mut all).filter(|it| is_named(&it.0.0)) {
        add_parts(path, parts)?;
    }
    let is_part = |path: &Path| all.iter().any(|it| it.contains(&paths::absolute(path)));
    // The kustomization of a folder that was named is wanted, even if another builds on it.
    let is_wanted = |path: &Path, in_folder: bool| !in_folder || !is_part(path);
    let names = Vec::from_iter(files.iter().map(|(path, _)| paths::relative(base, path)));
    let mut manifests = Vec::new();
    for (((path, in_folder), parts), name) in files.iter().zip(&all).zip(&names) {
        if !is_wanted(path, *in_folder) {
            continue;
        }
        let (mut name, mut built) = (name.clone(), None);
        if is_named(path) {
            let folder = parent(path);
            let start = if folder == base {
                parent(base)
            } else {
                base.to_owned()
            };
            let own = format!("{}.yaml", paths::relative(&start, &folder));
            if !names.contains(&own) {
                name = own;
            }
            let parts = [paths::absolute(path)]
                .into_iter()
                .chain(parts.iter().cloned());
            built = Some((build(path)?, parts.collect()));
        }
        manifests.push(Manifest {
            path: path.clone(),
            name,
            in_folder: *in_folder,
            built,
        });
    }
    Ok(manifests)
}
