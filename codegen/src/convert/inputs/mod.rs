//! Which files the command's arguments stand for.

mod kustomize;
mod roots;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::input::hcl::{is_configuration, unshadowed};
use crate::{input, paths};

pub(super) enum Inputs {
    /// The files of one module; at least one.
    Terraform(Vec<PathBuf>),
    Manifests(Vec<Manifest>),
    Estate(Estate),
}

/// Several root modules, or one with manifests beside it. Each has the name of its part in the app.
pub(super) struct Estate {
    pub roots: Vec<(String, Vec<PathBuf>)>,
    pub manifests: Vec<(String, Manifest)>,
    /// The local states that are in the folders of their roots, and so will move to those of the parts.
    pub states: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

pub(super) struct Manifest {
    pub path: PathBuf,
    /// From the folder that has all the arguments.
    pub name: String,
    /// It was found in a folder, where it may be something other than a manifest.
    pub in_folder: bool,
    /// If `path` is a kustomization: what it gives, and the files that this is made of.
    pub built: Option<(String, Vec<PathBuf>)>,
}

impl Manifest {
    pub fn load(&self) -> Result<SourceFile> {
        match &self.built {
            None => SourceFile::load(&self.path),
            Some((text, _)) => Ok(SourceFile {
                path: self.path.with_file_name("(what kustomize builds).yaml"),
                text: text.clone(),
            }),
        }
    }
}

pub(super) fn parent(path: &Path) -> PathBuf {
    paths::join(&paths::absolute(path), Path::new(".."))
}

/// The innermost folder that has all of these.
pub(super) fn common_folder(folders: &[PathBuf]) -> PathBuf {
    let holds_all = |folder: &&Path| folders.iter().all(|it| it.starts_with(folder));
    let common = folders
        .first()
        .and_then(|it| it.ancestors().find(holds_all));
    common.map(Path::to_owned).unwrap_or_default()
}

pub(super) fn find(arguments: &[PathBuf]) -> Result<Inputs> {
    let (mut named, mut nested, mut data) = (Vec::<PathBuf>::new(), Vec::new(), Vec::new());
    // The names of files and parts start in the folder that has all of these.
    let mut bases = Vec::new();
    for path in arguments {
        let metadata = path.metadata();
        let in_folder = metadata
            .map_err(|cause| Error::io("read", path, cause))?
            .is_dir();
        let mut own = match in_folder {
            true => input::entries(path)?,
            false => vec![path.clone()],
        };
        own.retain(|file| is_configuration(file));
        if let Some(first) = own.first() {
            bases.push(parent(&parent(first)));
            named.extend(own);
            continue;
        }
        let (modules, mut found) = match in_folder {
            true => (roots::below(path)?, input::below(path)?),
            false => (Vec::new(), vec![path.clone()]),
        };
        // What is in a module's folder is that module's.
        found.retain(|file| {
            let holds_it = |it: &PathBuf| it.parent().is_some_and(|it| file.starts_with(it));
            (input::is_data(file) || kustomize::is_named(file)) && !modules.iter().any(holds_it)
        });
        found.extend(kustomize::find(path).filter(|it| in_folder && !found.contains(it)));
        if found.is_empty() && modules.is_empty() {
            return Err(Error::at(Place::file(path), "there is nothing to convert here")
                .help("name a Terraform module's folder, its .tf or .tf.json files, or YAML or JSON manifests"));
        }
        bases.push(if in_folder {
            paths::absolute(path)
        } else {
            parent(path)
        });
        nested.extend(modules);
        data.extend(found.into_iter().map(|path| (path, in_folder)));
    }
    let (base, mut seen) = (common_folder(&bases), HashSet::new());
    let mut modules: IndexMap<PathBuf, Vec<PathBuf>> = IndexMap::new();
    for path in named
        .iter()
        .chain(&nested)
        .filter(|it| seen.insert(paths::absolute(it)))
    {
        modules.entry(parent(path)).or_default().push(path.clone());
    }
    modules
        .values_mut()
        .for_each(|files| *files = unshadowed(files));
    data.retain(|(path, _)| seen.insert(paths::absolute(path)));
    let manifests = kustomize::manifests(data, &base)?;
    Ok(match modules.len() {
        0 => Inputs::Manifests(manifests),
        1 if nested.is_empty() && manifests.is_empty() => {
            Inputs::Terraform(unshadowed(&modules[0]))
        }
        _ => Inputs::Estate(roots::estate(modules, &named, manifests, &base)?),
    })
}
