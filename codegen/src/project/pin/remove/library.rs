//! Undoes `add k8s` and `add constructs`.

use super::{Removal, needs_k8s};
use crate::config::{Library, Source};
use crate::error::{Error, Result};
use crate::paths;
use crate::project::Project;
use crate::project::cargo::Manifest;
use crate::project::pin::library::{folder_of, without};

/// The library as a source with no schemas, which is all that a removal needs to know of it.
pub(super) fn as_source(project: &Project, library: Library) -> Source {
    Source {
        name: library.name().to_owned(),
        crate_name: library.crate_name(),
        out: folder_of(library, &project.runtime()).unwrap_or_default(),
        ..Source::default()
    }
}

impl Removal<'_> {
    pub(super) fn library(&mut self, library: Library) -> Result<()> {
        let project = self.project;
        let is_last = project.config.libraries.iter().all(|it| *it == library);
        let is_needed = library == Library::K8s
            && (!is_last || self.other_sources().any(|it| needs_k8s(it) == Some(true)));
        if is_needed {
            let message = "`ironform-k8s` stays, since the constructs or a source need it";
            self.warn(
                &project.file.path,
                message,
                "it will go with the last of those",
            );
        } else {
            let folder = folder_of(library, &project.runtime()).map(|it| paths::absolute(&it));
            if let Some(mut manifest) = Manifest::load(&project.folder())? {
                self.dependency_on(library, folder.as_deref(), &mut manifest)?;
                if library == Library::Constructs && is_last {
                    self.k8s(&mut manifest)?;
                }
                manifest.save(&mut self.output.plan)?;
            }
            // A checkout's crate is not the project's to remove, and another package may share a copy.
            let is_own = |it: &_| self.manifest_that_needs(it, &[]).is_none();
            if project.config.runtime.is_none() && folder.as_deref().is_some_and(is_own) {
                self.generated_crate(&self.source.out)?;
            }
        }
        let edited = without(project, library)?;
        self.output.plan.replace(&edited.path, edited.text)
    }

    /// Takes out the dependency on the library in `folder`, or from git if there is none.
    fn dependency_on(
        &mut self,
        library: Library,
        folder: Option<&std::path::Path>,
        manifest: &mut Manifest,
    ) -> Result<()> {
        let name = library.crate_name();
        let mut own = manifest.dependencies();
        own.retain(|it| it.name == name && it.folder.as_deref() == folder);
        // Members may inherit what `[workspace.dependencies]` offers.
        let is_offered = own.iter().any(|it| it.keys[0] == "workspace");
        let heir = folder
            .filter(|_| is_offered)
            .and_then(|it| self.manifest_that_needs(it, &[]));
        if let Some(place) = manifest
            .feature_that_needs(&name)
            .map(|_| manifest.place())
            .or(heir)
        {
            let message = format!("this needs `{name}`, and Cargo would fail without it");
            return Err(
                Error::at(place, message).help("take it out here first; nothing was changed")
            );
        }
        if let Some(file) = self.program_that_uses(&name) {
            let help = "it will not compile until you take that out";
            self.warn(&file, format!("this still uses `{name}`"), help);
        }
        own.iter().try_for_each(|it| manifest.remove(it))
    }
}
