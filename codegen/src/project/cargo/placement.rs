//! Fits a new project into the Cargo workspace around it, so that Cargo works there as before.
//!
//! The generated crates and the copy of the runtime are path dependencies, which Cargo makes members
//! by itself. No two members may have one name, so a workspace's projects share one runtime.

use std::path::{Path, PathBuf};

use askama::Template;
use heck::ToKebabCase;
use toml_edit::InlineTable;

use super::manifest::Manifest;
use super::workspace::Workspace;
use crate::config::{Runtime, is_name};
use crate::emit::package;
use crate::error::{Error, Result};
use crate::paths;
use crate::project::batch::bundled_runtime;
use crate::write::{Lock, OnWait, Output};

/// The folders that Ironform makes in a project, none of which is a package.
const OWN_FOLDERS: [&str; 3] = ["generated", "ironform", "schemas"];

#[derive(Template)]
#[template(path = "package/Cargo.toml.txt", escape = "none")]
struct NewManifest<'a> {
    name: &'a str,
    dependencies: &'a [(String, InlineTable)],
    /// Only a workspace's root may have profiles.
    is_root: bool,
}

/// How a project fits in where it is. The workspace stays locked until this is finished.
pub(crate) struct Placement {
    /// The runtime that was asked for, or else the one that the workspace has. `None` for a new copy.
    pub runtime: Option<Runtime>,
    /// The root manifest of the workspace that the new package becomes a member of.
    pub joined: Option<PathBuf>,
    folder: PathBuf,
    pub package_name: String,
    workspace: Option<Workspace>,
    warnings: Vec<Error>,
    lock: Option<Lock>,
}

impl Placement {
    /// For a project in `folder`, which the caller has locked, that will generate `crates`.
    pub fn new(
        folder: &Path,
        runtime: Option<Runtime>,
        crates: &[&str],
        on_wait: OnWait<'_>,
    ) -> Result<Self> {
        let mut placement = Self {
            runtime,
            joined: None,
            folder: paths::absolute(folder),
            package_name: package_name(folder),
            workspace: None,
            warnings: Vec::new(),
            lock: None,
        };
        let is_new = Manifest::load(folder)?.is_none();
        let root = match Workspace::around(folder) {
            Ok(Some(workspace)) => workspace.root.folder,
            Ok(None) => return Ok(placement),
            Err(unreadable) => {
                let help =
                    "the project was not made a member of any workspace that this file starts";
                placement.warnings.push(unreadable.help(help));
                return Ok(placement);
            }
        };
        if root != placement.folder {
            placement.lock = Some(Lock::to_write(&root, on_wait)?);
        }
        // Read again under the lock, since another command may have added a member meanwhile.
        if let Some(mut workspace) = Workspace::around(folder)? {
            let packages = workspace.packages();
            match placement
                .obstacle(&workspace, &packages, crates)
                .filter(|_| is_new)
            {
                Some(reason) => placement.stand_apart(&mut workspace, &reason)?,
                None => placement.join(&mut workspace, &packages, is_new)?,
            }
            placement.workspace = Some(workspace);
        }
        Ok(placement)
    }

    /// Why Cargo would fail with the project as a member, if it would.
    fn obstacle(
        &self,
        workspace: &Workspace,
        packages: &[Manifest],
        crates: &[&str],
    ) -> Option<String> {
        if let (Some(Runtime::Path { folder, .. }), Some(present)) =
            (&self.runtime, runtime_among(packages))
            && paths::absolute(folder) != present
        {
            return Some(format!("it has another runtime, in {}", present.display()));
        }
        let mut names = packages.iter().filter_map(Manifest::package_name);
        if let Some(name) = names.find(|name| crates.contains(name)) {
            return Some(format!("it has a package `{name}` already"));
        }
        (workspace.lists(&self.folder.join("src")))
            .then(|| "its `members` would take each folder of the project for a package".to_owned())
    }

    fn stand_apart(&mut self, workspace: &mut Workspace, reason: &str) -> Result<()> {
        let message = format!("the project is not made a member of this workspace, since {reason}");
        let help = "it is a workspace of its own: run Cargo in its folder";
        self.warnings
            .push(Error::at(workspace.root.place(), message).help(help));
        self.exclude_folders_above(workspace)?;
        if workspace.lists(&self.folder) || workspace.lists(&self.folder.join("src")) {
            workspace
                .root
                .extend_workspace_list("exclude", &self.folder)?;
        }
        Ok(())
    }

    fn join(
        &mut self,
        workspace: &mut Workspace,
        packages: &[Manifest],
        is_new: bool,
    ) -> Result<()> {
        let is_own_copy = |folder: &PathBuf| matches!(bundled_runtime(&self.folder), Runtime::Path { folder: own, .. } if own == *folder);
        let present = runtime_among(packages).filter(|it| !is_own_copy(it));
        self.runtime = self
            .runtime
            .take()
            .or(present.as_deref().map(Runtime::relative));
        if workspace.root.stated_root().is_none() {
            return Ok(());
        }
        self.exclude_checkout(workspace)?;
        for folder in OWN_FOLDERS.map(|name| self.folder.join(name)) {
            exclude_unless_package(workspace, &folder)?;
        }
        if !is_new {
            return Ok(());
        }
        self.exclude_folders_above(workspace)?;
        if !workspace.lists(&self.folder) {
            workspace
                .root
                .extend_workspace_list("members", &self.folder)?;
        }
        self.joined = Some(workspace.root.place().file);
        let (stem, mut number) = (self.package_name.clone(), 1);
        while packages
            .iter()
            .any(|it| it.package_name() == Some(&self.package_name))
        {
            number += 1;
            self.package_name = format!("{stem}-{number}");
        }
        Ok(())
    }

    /// With `members = ["crates/*"]`, a project in `crates/cloud/prod` makes a match of `crates/cloud`.
    fn exclude_folders_above(&self, workspace: &mut Workspace) -> Result<()> {
        let root = workspace.root.folder.clone();
        let mut above =
            (self.folder.ancestors().skip(1)).take_while(|it| it.starts_with(&root) && *it != root);
        above.try_for_each(|folder| exclude_unless_package(workspace, folder))
    }

    /// A checkout of Ironform is a workspace itself, and inside another would be claimed by both.
    fn exclude_checkout(&self, workspace: &mut Workspace) -> Result<()> {
        let Some(Runtime::Path { folder, .. }) = &self.runtime else {
            return Ok(());
        };
        let own_root = Workspace::around(folder).ok().flatten().map(|it| it.root);
        if let Some(checkout) = own_root.and_then(|root| root.stated_root())
            && checkout.starts_with(&workspace.root.folder)
            && checkout != workspace.root.folder
            && !workspace.excludes(&checkout)
        {
            workspace.root.extend_workspace_list("exclude", &checkout)?;
        }
        Ok(())
    }

    /// The `Cargo.toml` of a new package.
    pub fn new_manifest(&self, dependencies: &[(String, InlineTable)]) -> Result<String> {
        package::render(&NewManifest {
            name: &self.package_name,
            dependencies,
            is_root: self.joined.is_none(),
        })
    }

    /// The `Cargo.toml` that the folder has already, with any edits that were made to it as a root.
    pub fn take_existing_manifest(&mut self) -> Result<Option<Manifest>> {
        match self.workspace.take_if(|it| it.root.folder == self.folder) {
            Some(workspace) => Ok(Some(workspace.root)),
            None => Manifest::load(&self.folder),
        }
    }

    /// Adds the edits of the workspace to `output`, and returns the lock to keep until it is written.
    pub fn finish(self, output: &mut Output) -> Result<Option<Lock>> {
        if let Some(workspace) = &self.workspace {
            workspace.root.save(&mut output.plan)?;
        }
        output.warnings.extend(self.warnings);
        Ok(self.lock)
    }
}

/// Cargo fails for a folder that `members` matches and that has no manifest.
fn exclude_unless_package(workspace: &mut Workspace, folder: &Path) -> Result<()> {
    if workspace.lists(folder) && !folder.join("Cargo.toml").exists() {
        workspace.root.extend_workspace_list("exclude", folder)?;
    }
    Ok(())
}

fn runtime_among(packages: &[Manifest]) -> Option<PathBuf> {
    let runtime = packages
        .iter()
        .find(|it| it.package_name() == Some("ironform"));
    runtime.map(|it| it.folder.clone())
}

/// The folder's name, where Cargo takes it and no crate of ours or folder of its own has it.
fn package_name(folder: &Path) -> String {
    let folder = paths::absolute(folder);
    let name = (folder.file_name().unwrap_or_default().to_string_lossy()).to_kebab_case();
    let reserved = ["build", "deps", "examples", "incremental"].contains(&name.as_str());
    if is_name(&name) && !reserved && !name.starts_with("ironform") {
        name
    } else {
        "infrastructure".to_owned()
    }
}
