//! A project's own copy of a schema, stored so that the diff between two versions can be read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::config::Source;
use crate::error::Result;
use crate::input::{self, SourceFile, with_lf};
use crate::paths;
use crate::project::Project;
use crate::read::{Kind, Schemas};
use crate::write::Plan;

/// GitHub warns about a larger file, and refuses one of twice the size. The AWS provider's dump
/// would be such a file, four fifths of it indentation.
const MAX_INDENTED_BYTES: usize = 50 << 20;

pub(super) struct Snapshot {
    /// The source's `files`.
    pub entries: Vec<PathBuf>,
    /// The schemas that were asked for, by where they go.
    roots: BTreeMap<PathBuf, String>,
    /// The files that those refer to.
    referenced: BTreeMap<PathBuf, String>,
    /// The files of the snapshot that this one replaces.
    previous: BTreeSet<PathBuf>,
}

pub(super) fn default_folder(project: &Project, name: &str) -> PathBuf {
    paths::join(&project.folder(), &Path::new("schemas").join(name))
}

impl Snapshot {
    pub fn new(
        project: &Project,
        source: &Source,
        schemas: &Schemas,
        old: Option<&Schemas>,
    ) -> Result<Self> {
        let referenced = referenced(schemas)?;
        let is_one_file = schemas.files.len() == 1 && referenced.is_empty();
        let home = home(project, source, schemas, is_one_file)?;

        let all = || schemas.files.iter().chain(&referenced);
        let base = common_folder(all().map(|file| paths::absolute(&file.path)));
        let stored = |file: &SourceFile| -> Result<(PathBuf, String)> {
            let path = match &home {
                Home::File(path) => path.clone(),
                Home::Folder(folder) => folder.join(paths::relative(&base, &file.path)),
            };
            Ok((path, readable(file, schemas.kind)?))
        };
        let roots: BTreeMap<_, _> = schemas.files.iter().map(stored).collect::<Result<_>>()?;
        let (Home::File(home) | Home::Folder(home)) = &home;

        let mut previous = BTreeSet::new();
        if let Some(old) = old {
            let files = old.files.iter().map(|file| file.path.clone());
            previous.extend(files.chain(self::referenced(old)?.into_iter().map(|file| file.path)));
            previous.retain(|path| path.starts_with(home));
        }
        // Naming the folder would turn everything else that is in it into a root as well.
        let is_listed = |path: &PathBuf| previous.contains(path) || roots.contains_key(path);
        let is_all = referenced.is_empty()
            && (source.files == [home.clone()] && old.is_some()
                || !home.is_dir()
                || input::below(home)?.iter().all(is_listed));
        let has_data_names = (schemas.files.iter()).all(|file| input::is_data(&file.path));
        Ok(Self {
            entries: if is_all && has_data_names {
                vec![home.clone()]
            } else {
                roots.keys().cloned().collect()
            },
            referenced: referenced.iter().map(stored).collect::<Result<_>>()?,
            roots,
            previous,
        })
    }

    /// Where the schema goes, if it is one file.
    pub fn sole_file(&self) -> Option<&Path> {
        let mut paths = self.roots.keys();
        paths
            .next()
            .filter(|_| paths.len() == 0)
            .map(|path| &**path)
    }

    pub fn checksum(&self) -> String {
        input::checksum(self.roots.values().map(String::as_str))
    }

    pub fn add_to(mut self, plan: &mut Plan) -> Result<()> {
        for (path, text) in self.roots.into_iter().chain(self.referenced) {
            if self.previous.remove(&path) {
                plan.replace(&path, text)?;
            } else {
                plan.create(&path, text)?;
            }
        }
        let root = common_folder(self.previous.iter().cloned());
        (self.previous.into_iter()).for_each(|path| plan.remove(path, &root));
        Ok(())
    }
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
        Kind::Provider => Home::File(folder.with_extension("json")),
        _ => Home::Folder(folder),
    };
    let (Home::File(path) | Home::Folder(path)) = &home;
    if is_own(path) {
        return Ok(home);
    }
    let message = format!("another source reads {} too", path.display());
    Err((source.error("files", message)).help("give each source a copy of its own"))
}

/// JSON with sorted keys and one value a line. YAML keeps its comments, and Azure's files, if they
/// are indented as published, keep the order of their fields.
fn readable(file: &SourceFile, kind: Kind) -> Result<String> {
    if !file.is_json() || kind == Kind::Azure && file.text.trim().contains('\n') {
        return Ok(with_lf(&file.text).into_owned());
    }
    let mut value: Value = file.json()?;
    value.sort_all_objects();
    let indented = format!("{value:#}\n");
    if indented.len() <= MAX_INDENTED_BYTES {
        return Ok(indented);
    }
    Ok((indented.split_inclusive('\n').map(str::trim_start)).collect())
}

/// The other local files that `$ref`s lead to, directly or not.
fn referenced(schemas: &Schemas) -> Result<Vec<SourceFile>> {
    if matches!(schemas.kind, Kind::Provider | Kind::Kubernetes) {
        return Ok(Vec::new());
    }
    let roots = &schemas.files;
    let mut seen: BTreeSet<_> = roots.iter().map(|f| paths::absolute(&f.path)).collect();
    let mut found: Vec<SourceFile> = Vec::new();
    let mut next = 0;
    while let Some(file) = roots.iter().chain(&found).nth(next) {
        next += 1;
        let folder = paths::join(&file.path, Path::new(".."));
        let mut targets = BTreeSet::new();
        for document in &file.documents()? {
            collect_targets(document, &mut targets);
        }
        for target in targets {
            // A URL below the file's `$id` names a file beside it.
            let beside = (target.contains("://")).then(|| target.rsplit('/').next());
            let path = paths::join(&folder, beside.flatten().unwrap_or(&target).as_ref());
            if path.is_file() && seen.insert(paths::absolute(&path)) {
                // A `$ref` may name any file, and only schemas belong in the repository.
                let file = SourceFile::load(&path)?;
                if input::is_data(&path) || file.is_json() {
                    found.push(file);
                }
            }
        }
    }
    Ok(found)
}

fn collect_targets(value: &Value, targets: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_targets(item, targets)),
        Value::Object(members) => {
            for (key, member) in members {
                match (key.as_str(), member) {
                    ("$ref", Value::String(reference)) => {
                        let file = reference.split('#').next().unwrap_or_default();
                        if !file.is_empty() && !file.starts_with('/') {
                            targets.insert(percent_decode_str(file).decode_utf8_lossy().into());
                        }
                    }
                    ("x-ms-examples", _) => {}
                    _ => collect_targets(member, targets),
                }
            }
        }
        _ => {}
    }
}

fn common_folder(files: impl Iterator<Item = PathBuf>) -> PathBuf {
    let folders = files.map(|file| paths::join(&file, Path::new("..")));
    let common = folders.reduce(|mut common, folder| {
        while !folder.starts_with(&common) && common.pop() {}
        common
    });
    common.unwrap_or_default()
}
