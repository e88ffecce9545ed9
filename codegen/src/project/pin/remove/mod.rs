//! `ironform remove`, which undoes `add`. Whatever `add` may not have written stays.

mod library;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::references::referenced;
use super::snapshot::default_folder;
use crate::config::{Runtime, Source};
use crate::emit::package::{K8S_CRATE, K8S_FOLDER};
use crate::error::{Error, Place, Result};
use crate::input::{self, SourceFile};
use crate::project::cargo::{Dependency, Manifest, Workspace};
use crate::project::edit::Document;
use crate::project::{Pending, Project, pipeline, rules_file};
use crate::read::learnt;
use crate::write::{OnWait, Output, is_generated};
use crate::{paths, read};

/// Takes the source `name` out of `ironform.toml`, with its crate, its snapshot and the dependency.
pub(crate) fn remove(config: &Path, name: &str, on_wait: OnWait<'_>) -> Result<Pending> {
    pipeline::run(|| {
        let (project, lock) = Project::open_to_write(config, on_wait)?;
        let library = (project.config.libraries.iter().copied()).find(|it| it.name() == name);
        let stand_in = library.map(|library| library::as_source(&project, library));
        let mut removal = Removal {
            source: stand_in.as_ref().map_or_else(|| project.source(name), Ok)?,
            project: &project,
            workspace: Workspace::around(&project.folder())?,
            programs: programs(&project.folder()),
            output: Output::default(),
        };
        if let Some(library) = library {
            removal.library(library)?;
        } else {
            removal.dependencies()?;
            removal.generated_crate(&removal.source.out)?;
            removal.snapshot();
            removal.entry()?;
        }
        removal.output.plan.keep_journal(config);
        Ok(Pending::new(removal.output, [lock]))
    })
}

struct Removal<'p> {
    project: &'p Project,
    source: &'p Source,
    workspace: Option<Workspace>,
    /// The user's own Rust files.
    programs: Vec<SourceFile>,
    output: Output,
}

impl Removal<'_> {
    fn warn(&mut self, path: &Path, message: impl Into<String>, help: &str) {
        self.output
            .warnings
            .push(Error::at(Place::file(path), message).help(help));
    }

    fn other_sources(&self) -> impl Iterator<Item = &Source> {
        (self.project.config.sources.iter()).filter(|other| other.name != self.source.name)
    }

    /// The first of the user's Rust files that names the crate which `Cargo.toml` calls `name`.
    fn program_that_uses(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('-', "_");
        let uses = |file: &&SourceFile| {
            let mut words = file.text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word == name)
        };
        self.programs
            .iter()
            .find(uses)
            .map(|file| file.path.clone())
    }

    /// A manifest that Cargo would refuse without the crate in `folder`, once the project's own
    /// dependencies on it, and the source's crate, are gone.
    fn manifest_that_needs(&self, folder: &Path, names: &[&str]) -> Option<Place> {
        let workspace = self.workspace.as_ref()?;
        if workspace.names(folder) {
            return Some(workspace.root.place());
        }
        let (own, out) = (
            paths::absolute(&self.project.folder()),
            paths::absolute(&self.source.out),
        );
        let mut offered = workspace.root.dependencies();
        offered.retain(|it| it.keys[0] == "workspace" && it.folder.as_deref() == Some(folder));
        let needs = |package: &Manifest| {
            let needs = |it: &Dependency| match it.is_inherited {
                true => offered.iter().any(|offered| offered.name == it.name),
                false => package.folder != own && it.folder.as_deref() == Some(folder),
            };
            package.dependencies().iter().any(needs)
                || (package.folder == own
                    && names
                        .iter()
                        .any(|it| package.feature_that_needs(it).is_some()))
        };
        let mut packages = workspace.packages().into_iter();
        packages
            .find(|it| it.folder != out && needs(it))
            .map(|it| it.place())
    }

    fn dependencies(&mut self) -> Result<()> {
        let out = paths::absolute(&self.source.out);
        let manifest = Manifest::load(&self.project.folder())?;
        let mut own: Vec<_> = manifest.iter().flat_map(Manifest::dependencies).collect();
        own.retain(|it| it.folder.as_ref() == Some(&out));
        let names: Vec<&str> = own.iter().map(|it| &*it.name).collect();
        if let Some(place) = self.manifest_that_needs(&out, &names) {
            let message = format!(
                "this needs `{}`, and Cargo would fail without it",
                self.source.crate_name
            );
            return Err(
                Error::at(place, message).help("take it out here first; nothing was changed")
            );
        }
        let Some(mut manifest) = manifest else {
            return Ok(());
        };
        for dependency in &own {
            manifest.remove(dependency)?;
            if let Some(file) = self.program_that_uses(&dependency.name) {
                let message = format!("this still uses `{}`", dependency.name);
                self.warn(
                    &file,
                    message,
                    "it will not compile until you take that out",
                );
            }
        }
        if needs_k8s(self.source) == Some(true) && self.project.config.libraries.is_empty() {
            self.k8s(&mut manifest)?;
        }
        manifest.save(&mut self.output.plan)
    }

    /// `add crds` also brings in `ironform-k8s`. That goes with the last source that needs it, unless
    /// the user has come to use it.
    fn k8s(&mut self, manifest: &mut Manifest) -> Result<()> {
        let mut dependencies = manifest.dependencies();
        dependencies.retain(|it| it.name == K8S_CRATE);
        let runtime = self.project.runtime();
        let beside_runtime = match &runtime {
            Runtime::Path { folder, .. } => Some(paths::join(folder, Path::new(K8S_FOLDER))),
            Runtime::Git(_) => None,
        };
        let folder = beside_runtime.as_deref().map(paths::absolute);
        let [dependency] = &dependencies[..] else {
            return Ok(());
        };
        let is_in_use = self.other_sources().any(|it| needs_k8s(it) != Some(false))
            || !dependency.is_plain
            || dependency.folder != folder
            || manifest.feature_that_needs(K8S_CRATE).is_some()
            || self.program_that_uses(K8S_CRATE).is_some();
        let is_needed_elsewhere =
            folder.is_none_or(|it| self.manifest_that_needs(&it, &[]).is_some());
        // Members may inherit what `[workspace.dependencies]` offers.
        if is_in_use || (is_needed_elsewhere && dependency.keys[0] == "workspace") {
            return Ok(());
        }
        manifest.remove(dependency)?;
        match beside_runtime {
            Some(copy) if self.project.config.runtime.is_none() && !is_needed_elsewhere => {
                self.generated_crate(&copy)
            }
            _ => Ok(()),
        }
    }

    fn generated_crate(&mut self, folder: &Path) -> Result<()> {
        self.output
            .plan
            .remove_generated(folder, &self.project.folder())?;
        let removed: BTreeSet<&Path> = self
            .output
            .stale_files()
            .iter()
            .map(|it| it.path())
            .collect();
        let mut entries = WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        if let Some(left) =
            entries.find(|it| !it.file_type().is_dir() && !removed.contains(it.path()))
        {
            let message = "Ironform did not write this file, so it stays, and its folder too";
            self.warn(
                left.path(),
                message,
                "delete the folder if you need nothing in it",
            );
        }
        Ok(())
    }

    fn snapshot(&mut self) {
        let (checksum, files) = files_of(self.source);
        let is_changed = self.source.checksum.is_some() && checksum != self.source.checksum;
        let rules = files.first().map(|dump| learnt::beside(dump));
        let rules = rules.and_then(|path| SourceFile::load(&path).ok());
        let folder = self.project.folder();
        let home = default_folder(self.project, &self.source.name);
        let mut theirs: BTreeSet<PathBuf> = BTreeSet::new();
        for other in self.other_sources() {
            let read = files_of(other)
                .1
                .into_iter()
                .chain(other.files.iter().cloned());
            theirs.extend(read.filter_map(|path| path.canonicalize().ok()));
        }
        let (mut kept, has_one_file) = (None, files.len() == 1);
        for path in files {
            let name = paths::relative(&folder, &path);
            let real = path.canonicalize().unwrap_or_default();
            // Through a link, the file is somewhere else than where `add` puts one.
            let is_at_home = (path.starts_with(&home) || path == home.with_extension("json"))
                && folder
                    .canonicalize()
                    .is_ok_and(|folder| folder.join(&name) == real);
            let reason = if self.source.checksum.is_none() || !is_at_home {
                "it is not a copy that `add` stored"
            } else if is_changed {
                "the snapshot was changed after it was stored"
            } else if real.ancestors().any(|it| theirs.contains(it)) {
                "another source reads it"
            } else if self.programs.iter().any(|file| file.text.contains(&name)) {
                "your code names it"
            } else {
                self.output.plan.remove(path, &folder.join("schemas"));
                continue;
            };
            kept = kept.or(Some((path, reason)));
        }
        // The rules stay with a dump that stays.
        if let Some(rules) = rules.filter(|_| kept.is_none() && has_one_file) {
            match self.source.rules_checksum == Some(rules_file::checksum(&rules)) {
                true => self.output.plan.remove(rules.path, &folder.join("schemas")),
                false => kept = Some((rules.path, "it is not what was learnt for this source")),
            }
        }
        if let Some((path, reason)) = kept {
            self.warn(
                &path,
                format!("this stays, since {reason}"),
                "delete it if nothing needs it",
            );
        }
    }

    fn entry(&mut self) -> Result<()> {
        let sources = &self.project.config.sources;
        let index = sources
            .iter()
            .take_while(|it| it.name != self.source.name)
            .count();
        let mut document = Document::parse(&self.project.file)?;
        document.remove(&["source", &index.to_string()], Some("patch"))?;
        let edited = document.finish();
        Project::parse(edited.clone())?;
        if !self.source.patches.is_empty() {
            let message = format!(
                "the patches of `{}` stay here as comments",
                self.source.name
            );
            self.warn(
                &edited.path,
                message,
                "delete them if you will not need them again",
            );
        }
        self.output.plan.replace(&edited.path, edited.text)
    }
}

/// `None` for a crate that is not generated yet, which may need it too.
fn needs_k8s(source: &Source) -> Option<bool> {
    let generated = Manifest::load(&source.out).ok().flatten()?;
    Some(
        generated
            .dependencies()
            .iter()
            .any(|it| it.name == K8S_CRATE),
    )
}

/// The checksum of a source's schemas, and every file that it reads. A source can be removed although
/// it is broken, so this gives what is left of its `files` then.
fn files_of(source: &Source) -> (Option<String>, Vec<PathBuf>) {
    let read = || -> Result<_> {
        let schemas = read::load(&source.files)?;
        let checksum = schemas.checksum();
        if schemas.archive.is_some() {
            return Ok((Some(checksum), source.files.clone()));
        }
        let others = referenced(&schemas)?;
        let files = schemas
            .files
            .into_iter()
            .chain(others)
            .map(|file| file.path);
        Ok((Some(checksum), files.collect()))
    };
    read().unwrap_or_else(|_| {
        (
            None,
            source
                .files
                .iter()
                .filter(|it| it.exists())
                .cloned()
                .collect(),
        )
    })
}

/// The Rust files below `folder` that neither Ironform nor Cargo wrote.
fn programs(folder: &Path) -> Vec<SourceFile> {
    let is_own = |entry: &walkdir::DirEntry| {
        let path = entry.path();
        entry.depth() == 0
            || !(input::is_hidden(entry.file_name())
                || path.join("CACHEDIR.TAG").exists()
                || is_generated(&path.join("Cargo.toml")))
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own);
    (entries
        .flatten()
        .map(|entry| paths::join(entry.path(), Path::new("."))))
    .filter(|path| input::extension(path) == "rs")
    .filter_map(|path| SourceFile::load(&path).ok())
    .collect()
}
