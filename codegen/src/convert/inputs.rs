//! Which files the command's arguments stand for.

use std::path::{Path, PathBuf};

use crate::error::{Error, Place, Result};
use crate::input::hcl::{is_configuration, unshadowed};
use crate::{input, paths};

pub(super) enum Inputs {
    /// The files of one module; at least one.
    Terraform(Vec<PathBuf>),
    Manifests(Vec<Manifest>),
}

pub(super) struct Manifest {
    pub path: PathBuf,
    /// From the folder that has all the arguments.
    pub name: String,
    /// It was found in a folder, where it may be something other than a manifest.
    pub in_folder: bool,
}

fn parent(path: &Path) -> PathBuf {
    paths::join(&paths::absolute(path), Path::new(".."))
}

pub(super) fn find(arguments: &[PathBuf]) -> Result<Inputs> {
    let (mut module, mut manifests) = (Vec::<PathBuf>::new(), Vec::new());
    let mut folders = Vec::new();
    for path in arguments {
        let in_folder = path
            .metadata()
            .map_err(|cause| Error::io("read", path, cause))?
            .is_dir();
        let mut own = if in_folder {
            input::entries(path)?
        } else {
            vec![path.clone()]
        };
        own.retain(|file| is_configuration(file));
        if !own.is_empty() {
            module.extend(own);
            continue;
        }
        let mut found = if in_folder {
            input::below(path)?
        } else {
            vec![path.clone()]
        };
        found.retain(|file| input::is_data(file) && !is_configuration(file));
        if found.is_empty() {
            return Err(Error::at(Place::file(path), "there is nothing to convert here")
                .help("name a Terraform module's folder, its .tf or .tf.json files, or YAML or JSON manifests"));
        }
        folders.push(if in_folder {
            paths::absolute(path)
        } else {
            parent(path)
        });
        manifests.extend(found.into_iter().map(|path| (path, in_folder)));
    }
    let mut seen = std::collections::HashSet::new();
    module.retain(|path| seen.insert(paths::absolute(path)));
    manifests.retain(|(path, _)| seen.insert(paths::absolute(path)));
    let Some(first) = module.first() else {
        let holds_all = |folder: &&Path| folders.iter().all(|it| it.starts_with(folder));
        let common = folders
            .first()
            .and_then(|it| it.ancestors().find(holds_all));
        let manifest = |(path, in_folder): (PathBuf, bool)| Manifest {
            name: paths::relative(common.unwrap_or(Path::new("")), &path),
            path,
            in_folder,
        };
        return Ok(Inputs::Manifests(
            manifests.into_iter().map(manifest).collect(),
        ));
    };
    let stranger = module.iter().find(|path| parent(path) != parent(first));
    if let Some(other) = stranger.or(manifests.first().map(|(path, _)| path)) {
        let message = format!(
            "this is not part of the module that {} is in",
            first.display()
        );
        return Err(
            Error::at(Place::file(other), message).help("convert each into a project of its own")
        );
    }
    Ok(Inputs::Terraform(unshadowed(&module)))
}
