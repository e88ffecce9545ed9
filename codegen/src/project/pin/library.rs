//! `ironform add k8s` and `ironform add constructs`, which take a library from where the project's
//! runtime is, since a program can have only one runtime.

use std::path::Path;

use toml_edit::{Array, Item};

use crate::config::{Library, Runtime};
use crate::emit::package;
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::paths;
use crate::project::cargo::Manifest;
use crate::project::edit::{self, Document};
use crate::project::{Pending, Project, pipeline};
use crate::write::{OnWait, Output};

const KEY: &str = "libraries";

/// Lists the library in `ironform.toml`, copies it if the runtime is a copy, and depends on it.
pub(crate) fn add_library(config: &Path, library: Library, on_wait: OnWait<'_>) -> Result<Pending> {
    pipeline::run(|| {
        let (project, lock) = Project::open_to_write(config, on_wait)?;
        let mut document = Document::parse(&project.file)?;
        let list = document.toml.entry(KEY).or_insert(Array::new().into());
        if let Some(list) = list.as_array_mut()
            && !project.config.libraries.contains(&library)
        {
            edit::push(list, library.name());
        }
        let project = Project::parse(document.finish())?;
        let mut output = project.batch()?.finish()?;
        if let Some(mut manifest) = Manifest::load(&project.folder())? {
            // The constructs hand out the types of `ironform-k8s`, so a program soon names both.
            for needed in [Library::K8s, Library::Constructs] {
                if needed == library || needed == Library::K8s {
                    depend(&project, needed, &mut manifest, &mut output)?;
                }
            }
            manifest.save(&mut output.plan)?;
        }
        output.plan.replace(config, project.file.text)?;
        output.plan.keep_journal(config);
        Ok(Pending::new(output, [lock]))
    })
}

fn depend(
    project: &Project,
    library: Library,
    manifest: &mut Manifest,
    output: &mut Output,
) -> Result<()> {
    let (name, runtime) = (library.crate_name(), project.runtime());
    let location = package::dependency(&runtime, library.path(), &project.folder());
    manifest.depend(&name, location.clone())?;
    let folder = folder_of(library, &runtime).map(|it| paths::absolute(&it));
    if !(manifest.dependencies().iter())
        .any(|it| it.name == name && (it.folder == folder || it.is_inherited))
    {
        let message = format!("this has a dependency `{name}` already, which stays as it is");
        let help = format!("it may bring a second runtime, so make it `{name} = {location}`");
        output
            .warnings
            .push(Error::at(manifest.place(), message).help(help));
    }
    Ok(())
}

/// `None` for a runtime that comes from git.
pub(super) fn folder_of(library: Library, runtime: &Runtime) -> Option<std::path::PathBuf> {
    match runtime {
        Runtime::Path { folder, .. } => Some(library.folder(folder)),
        Runtime::Git(_) => None,
    }
}

/// The project's file without the library.
pub(super) fn without(project: &Project, library: Library) -> Result<SourceFile> {
    let mut document = Document::parse(&project.file)?;
    if project.config.libraries.iter().all(|it| *it == library) {
        document.remove(&[KEY], None)?;
    } else if let Some(list) = document.toml.get_mut(KEY).and_then(Item::as_array_mut) {
        list.retain(|it| it.as_str() != Some(library.name()));
        list.fmt();
    }
    Ok(document.finish())
}
