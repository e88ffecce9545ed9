//! One `Cargo.toml`.

use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable, Item, TableLike};

use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::paths;
use crate::project::edit::{self, Document};
use crate::write::Plan;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub(crate) struct Manifest {
    /// Absolute.
    pub folder: PathBuf,
    document: Document,
    is_edited: bool,
}

pub(crate) struct Dependency {
    /// The keys that lead to it: `["target", "cfg(unix)", "dependencies", "libc"]`.
    pub keys: Vec<String>,
    /// What the package calls it.
    pub name: String,
    /// Where its `path` leads; absolute.
    pub folder: Option<PathBuf>,
    /// It says `workspace = true`.
    pub is_inherited: bool,
    /// It has only keys that say where the crate is, and no `features` or the like.
    pub is_plain: bool,
}

impl Manifest {
    /// `None` if `folder` has none.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = paths::relative(Path::new("."), &folder.join("Cargo.toml"));
        if !Path::new(&path).is_file() {
            return Ok(None);
        }
        Ok(Some(Self {
            folder: paths::absolute(folder),
            document: Document::parse(&SourceFile::load(Path::new(&path))?)?,
            is_edited: false,
        }))
    }

    pub fn place(&self) -> Place {
        Place::file(&self.document.path)
    }

    fn get(&self, keys: &[&str]) -> Option<&Item> {
        (keys.iter()).try_fold(self.document.toml.as_item(), |item, key| item.get(key))
    }

    pub fn package_name(&self) -> Option<&str> {
        self.get(&["package", "name"])?.as_str()
    }

    /// The folder of the workspace that this starts, or that its `package.workspace` names.
    pub fn stated_root(&self) -> Option<PathBuf> {
        let named = || self.get(&["package", "workspace"])?.as_str();
        let root = self.get(&["workspace"]).map(|_| ".").or_else(named)?;
        Some(paths::join(&self.folder, Path::new(root)))
    }

    /// The strings of `workspace.members` or `workspace.exclude`.
    pub fn workspace_list(&self, key: &str) -> Vec<&str> {
        strings(self.get(&["workspace", key])).collect()
    }

    /// Adds `folder` to `workspace.members` or `workspace.exclude`.
    pub fn extend_workspace_list(&mut self, key: &str, folder: &Path) -> Result<()> {
        let (place, entry) = (self.place(), paths::relative(&self.folder, folder));
        let workspace = self
            .document
            .toml
            .get_mut("workspace")
            .and_then(Item::as_table_like_mut);
        let list =
            workspace.and_then(|it| it.entry(key).or_insert(Array::new().into()).as_array_mut());
        let list = list.ok_or_else(|| {
            Error::at(place, format!("`workspace.{key}` is not a list")).help("correct it")
        })?;
        edit::push(list, &entry);
        self.is_edited = true;
        Ok(())
    }

    /// Of every kind, for every platform, and those of `[workspace.dependencies]`.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let platforms = entries(self.get(&["target"])).map(|(name, _)| vec!["target", name]);
        let mut all = Vec::new();
        for owner in [vec![], vec!["workspace"]].into_iter().chain(platforms) {
            for table in DEPENDENCY_TABLES {
                let keys = [&owner[..], &[table]].concat();
                all.extend(entries(self.get(&keys)).map(|(name, item)| {
                    Dependency {
                        keys: keys
                            .iter()
                            .chain([&name])
                            .map(|it| (*it).to_owned())
                            .collect(),
                        name: name.to_owned(),
                        folder: (item.get("path").and_then(Item::as_str))
                            .map(|path| paths::join(&self.folder, Path::new(path))),
                        is_inherited: item.get("workspace").is_some(),
                        is_plain: entries(Some(item)).all(|(key, _)| {
                            ["path", "git", "rev", "tag", "branch", "version"].contains(&key)
                        }),
                    }
                }));
            }
        }
        all
    }

    /// The first of the package's features that turns on the dependency `name`, or a feature of it.
    pub fn feature_that_needs(&self, name: &str) -> Option<&str> {
        let names_it =
            |value: &str| value.trim_start_matches("dep:").split(['?', '/']).next() == Some(name);
        let mut features = entries(self.get(&["features"]));
        features
            .find(|(_, values)| strings(Some(values)).any(names_it))
            .map(|(feature, _)| feature)
    }

    /// Adds a dependency: to `[workspace.dependencies]` if there is no package. Returns `false`, and
    /// changes nothing, if there is one of that name.
    pub fn depend(&mut self, name: &str, location: InlineTable) -> Result<bool> {
        let (place, toml) = (self.place(), &mut self.document.toml);
        let owner = match toml.contains_key("package") {
            true => Some(toml.as_table_mut() as &mut dyn TableLike),
            false => toml.get_mut("workspace").and_then(Item::as_table_like_mut),
        };
        let table = owner.map(|it| it.entry("dependencies").or_insert(toml_edit::table()));
        let table = table.and_then(Item::as_table_like_mut).ok_or_else(|| {
            Error::at(
                place,
                format!("there is no place for the dependency `{name}` in this file"),
            )
            .help("it needs a `[package]` or a `[workspace]`, and `dependencies` must be a table")
        })?;
        let is_new = !table.contains_key(name);
        table.entry(name).or_insert(location.into());
        self.is_edited |= is_new;
        Ok(is_new)
    }

    /// Turns on a feature of the crate in `folder`. Returns `false`, and changes nothing, if it is on
    /// already or there is no such dependency.
    pub fn turn_on(&mut self, folder: &Path, feature: &str) -> bool {
        let mut dependencies = self.dependencies().into_iter();
        let dependency = dependencies.find(|it| it.folder.as_deref() == Some(folder));
        let mut add = |keys: &[String]| {
            let root = self.document.toml.as_item_mut();
            let item = keys.iter().try_fold(root, |item, key| item.get_mut(key))?;
            if strings(item.get("features")).any(|it| it == feature) {
                return None;
            }
            let entry = item.as_table_like_mut()?.entry("features");
            let list = entry.or_insert(Array::new().into()).as_array_mut()?;
            edit::push(list, feature);
            if let Some(table) = item.as_inline_table_mut() {
                table.fmt();
            }
            Some(())
        };
        let is_new = dependency.is_some_and(|it| add(&it.keys).is_some());
        self.is_edited |= is_new;
        is_new
    }

    pub fn remove(&mut self, dependency: &Dependency) -> Result<()> {
        self.is_edited = true;
        let keys: Vec<&str> = dependency.keys.iter().map(String::as_str).collect();
        self.document.remove(&keys, None)
    }

    /// Adds the file to `plan`, if it was edited.
    pub fn save(&self, plan: &mut Plan) -> Result<()> {
        match self.is_edited {
            true => plan.replace(&self.document.path, self.document.finish().text),
            false => Ok(()),
        }
    }
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(TableLike::iter)
}

fn strings(list: Option<&Item>) -> impl Iterator<Item = &str> {
    let items = list.and_then(Item::as_array).into_iter().flatten();
    items.filter_map(toml_edit::Value::as_str)
}
