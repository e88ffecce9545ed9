//! A project's own copy of a schema, stored so that the diff between two versions can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::references::referenced;
use super::rules::RulesChange;
use super::schema_only::{self, Stored};
use crate::config::Source;
use crate::error::{Error, Result};
use crate::input::chart::Archive;
use crate::input::{self, SourceFile, with_lf};
use crate::paths;
use crate::project::Project;
use crate::read::{Kind, Schemas};
use crate::write::Plan;

#[derive(Default)]
pub(super) struct Snapshot {
    /// The source's `files`.
    entries: Vec<PathBuf>,
    /// The schemas that were asked for, by where they go.
    roots: BTreeMap<PathBuf, String>,
    /// The files that those refer to.
    referenced: BTreeMap<PathBuf, String>,
    /// A chart, which is stored as the one entry.
    archive: Option<Archive>,
    /// The files of the snapshot that this one replaces.
    previous: BTreeSet<PathBuf>,
    /// The user's own files, which were given where the snapshot goes, and stay as they are.
    in_place: BTreeSet<PathBuf>,
    /// The schemas with their stored texts, if reading those could give another model.
    pub to_read_again: Option<Schemas>,
    pub rules: RulesChange,
    pub warnings: Vec<Error>,
}

pub(super) fn default_folder(project: &Project, name: &str) -> PathBuf {
    paths::join(&project.folder(), &Path::new("schemas").join(name))
}

impl Snapshot {
    /// `schemas` may be only some of the files that were `given`. They go where they would among all
    /// of those, so that a wider selection later moves nothing.
    pub fn new(
        project: &Project,
        source: &Source,
        schemas: &Schemas,
        given: &[PathBuf],
        old: Option<&Schemas>,
    ) -> Result<Self> {
        if let Some(archive) = &schemas.archive {
            return Ok(Self::of_chart(project, source, archive, old));
        }
        let others = referenced(schemas)?;
        let is_one_file = schemas.files.len() == 1 && others.is_empty();
        let home = home(project, source, schemas, is_one_file)?;
        let all = schemas.files.iter().chain(&others).map(|file| &file.path);
        let base = common_folder(all.chain(given).map(|path| paths::absolute(path)));
        let target = |file: &SourceFile| match &home {
            Home::File(path) => path.clone(),
            Home::Folder(folder) => folder.join(paths::relative(&base, &file.path)),
        };

        let mut snapshot = Self::default();
        let mut as_stored = Vec::new();
        for file in &schemas.files {
            let stored = schema_only::of_schema(file, schemas.kind)?;
            let text = snapshot.text_at(&target(file), file, stored);
            // The reader of providers sorts everything itself, and their dumps are large.
            if schemas.kind != Kind::Provider {
                as_stored.push(SourceFile {
                    path: file.path.clone(),
                    text: text.clone(),
                });
            }
            snapshot.roots.insert(target(file), text);
        }
        for file in &others {
            let stored = schema_only::of_referenced(file, schemas.kind)?;
            let text = snapshot.text_at(&target(file), file, stored);
            snapshot.referenced.insert(target(file), text);
        }
        let is_changed =
            |(stored, file): (&SourceFile, &SourceFile)| stored.text != with_lf(&file.text);
        if schemas.kind == Kind::Azure || as_stored.iter().zip(&schemas.files).any(is_changed) {
            snapshot.to_read_again = Some(Schemas::new(schemas.kind, as_stored));
        }

        let (Home::File(home) | Home::Folder(home)) = &home;
        if let Some(old) = old {
            let files = old.files.iter().cloned().chain(referenced(old)?);
            snapshot.previous = (files.map(|file| file.path))
                .filter(|it| it.starts_with(home))
                .collect();
        }
        let is_all_there = source.files == [home.clone()] && old.is_some();
        snapshot.entries = match snapshot.is_what_home_gives(home, is_all_there)? {
            true => vec![home.clone()],
            false => snapshot.roots.keys().cloned().collect(),
        };
        Ok(snapshot)
    }

    /// Its name has no version in it, so that a path to it outlasts an upgrade.
    fn of_chart(
        project: &Project,
        source: &Source,
        archive: &Archive,
        old: Option<&Schemas>,
    ) -> Self {
        let path = default_folder(project, &source.name).join("chart.tgz");
        let is_replaced = old.is_some() && source.files.contains(&path);
        Self {
            previous: is_replaced.then(|| path.clone()).into_iter().collect(),
            entries: vec![path],
            archive: Some(archive.clone()),
            ..Self::default()
        }
    }

    /// What `target` will hold for `file`.
    fn text_at(&mut self, target: &Path, file: &SourceFile, stored: Stored) -> String {
        let real = |path: &Path| path.canonicalize().ok();
        if real(target).is_none_or(|target| Some(target) != real(&file.path)) {
            return stored.text;
        }
        if stored.is_partial {
            let message = "this file is the snapshot itself, so it keeps what is no schema";
            let help = "look at the rest of it before you commit it";
            self.warnings
                .push(Error::at(file.place(), message).help(help));
        }
        self.in_place.insert(target.to_owned());
        file.text.clone()
    }

    /// Whether `files = [home]` would read the roots and nothing else. A folder gives neither hidden
    /// files nor those with other extensions, and makes a root of every other file in it.
    fn is_what_home_gives(&self, home: &Path, is_all_there: bool) -> Result<bool> {
        let is_found = |path: &PathBuf| {
            let below = path.strip_prefix(home).unwrap_or(path);
            input::is_data(path) && !below.iter().any(input::is_hidden)
        };
        let is_listed =
            |path: &PathBuf| self.previous.contains(path) || self.roots.contains_key(path);
        Ok(self.referenced.is_empty()
            && self.roots.keys().all(is_found)
            && (is_all_there || !home.is_dir() || input::below(home)?.iter().all(is_listed)))
    }

    /// Where the schema goes, if it is one file.
    pub fn sole_file(&self) -> Option<&Path> {
        let mut paths = self.roots.keys();
        paths
            .next()
            .filter(|_| paths.len() == 0)
            .map(|path| &**path)
    }

    /// Sets the `files` and the `checksum` of `source`. Files that are the user's own get no checksum:
    /// they are there to be edited, and `remove` deletes only what has one.
    pub fn describe_in(&self, source: &mut Source, had_checksum: bool) {
        source.files.clone_from(&self.entries);
        if let Some(archive) = &self.archive {
            source.checksum = Some(archive.checksum());
        } else if self.in_place.is_empty() || had_checksum {
            source.checksum = Some(input::checksum(self.roots.values().map(String::as_str)));
        }
    }

    pub fn add_to(mut self, plan: &mut Plan) -> Result<()> {
        let archive = (self.entries.into_iter()).zip(self.archive.map(|it| it.bytes.to_vec()));
        let texts = self.roots.into_iter().chain(self.referenced);
        for (path, text) in archive.chain(texts.map(|(path, text)| (path, text.into_bytes()))) {
            match (self.previous.remove(&path), self.in_place.contains(&path)) {
                (_, true) => {}
                (true, _) => plan.replace(&path, text)?,
                (false, _) => plan.create(&path, text)?,
            }
        }
        let root = common_folder(self.previous.iter().cloned());
        (self.previous.into_iter()).for_each(|path| plan.remove(path, &root));
        self.rules.add_to(plan)
    }
}

/// The folder in which a snapshot of one JSON file would be.
pub(super) fn folder_of_file(project: &Project, source: &Source, kind: Kind) -> Result<PathBuf> {
    Ok(
        match home(project, source, &Schemas::new(kind, Vec::new()), true)? {
            Home::File(file) => paths::join(&file, Path::new("..")),
            Home::Folder(folder) => folder,
        },
    )
}

enum Home {
    File(PathBuf),
    Folder(PathBuf),
}

/// The old snapshot's place, unless that is outside the project or another source reads it too.
fn home(project: &Project, source: &Source, new: &Schemas, is_one_file: bool) -> Result<Home> {
    let root = paths::absolute(&project.folder());
    let is_own = |path: &Path| {
        let path = paths::absolute(path);
        let others = (project.config.sources.iter()).filter(|other| other.name != source.name);
        let mut theirs = others
            .flat_map(|other| &other.files)
            .map(|p| paths::absolute(p));
        path.starts_with(&root)
            && path != root
            && !theirs.any(|other| other.starts_with(&path) || path.starts_with(&other))
    };
    if let [old] = &source.files[..]
        && is_own(old)
    {
        let would_be = |file: &SourceFile| SourceFile {
            path: old.clone(),
            text: file.text.chars().take(4096).collect(),
        };
        let keeps_format =
            (new.files.iter()).all(|file| would_be(file).is_json() == file.is_json());
        if old.is_dir() {
            return Ok(Home::Folder(old.clone()));
        } else if old.is_file() && is_one_file && keeps_format {
            return Ok(Home::File(old.clone()));
        }
    }
    let folder = default_folder(project, &source.name);
    let home = match new.kind {
        Kind::Provider | Kind::Module => Home::File(folder.with_extension("json")),
        _ => Home::Folder(folder),
    };
    let (Home::File(path) | Home::Folder(path)) = &home;
    if is_own(path) {
        return Ok(home);
    }
    let message = format!("another source reads {} too", path.display());
    Err((source.error("files", message)).help("give each source a copy of its own"))
}

fn common_folder(files: impl Iterator<Item = PathBuf>) -> PathBuf {
    let folders = files.map(|file| paths::join(&file, Path::new("..")));
    let common = folders.reduce(|mut common, folder| {
        while !folder.starts_with(&common) && common.pop() {}
        common
    });
    common.unwrap_or_default()
}
