//! Files and folders that are copied beside a configuration.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::Changes;
use super::asset_list::{AssetList, LIST, fingerprint};
use crate::tree::{Caller, Cause, Error, Problem, Result};

/// What tools keep for themselves inside a module's folder.
const SKIPPED: [&str; 2] = [".git", ".terraform"];

pub(crate) struct Asset {
    pub source: AssetSource,
    pub destination: String,
    pub caller: Caller,
}

#[derive(Clone, PartialEq)]
pub(crate) enum AssetSource {
    Path(PathBuf),
    /// What the program itself holds.
    Bytes(Vec<u8>),
}

/// Whether a path certainly leads to something inside the folder that it starts from.
pub(crate) fn is_inside(path: &Path) -> bool {
    let mut parts = path.components().peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// Adds the changes that bring the copies in `folder` up to date. `taken` are the names of the
/// files that the stack itself writes.
pub(crate) fn copy_assets(
    assets: &[Asset],
    folder: &Path,
    taken: &[&str],
    changes: &mut Changes,
) -> Result<()> {
    let mut copies = Copies {
        folder,
        taken,
        wanted: BTreeMap::new(),
        recorded: AssetList::read(folder)?,
        sources: (assets.iter())
            .filter_map(|asset| match &asset.source {
                AssetSource::Path(path) => fs::canonicalize(path).ok(),
                AssetSource::Bytes(_) => None,
            })
            .collect(),
    };
    let problems = assets.iter().filter_map(|asset| {
        let destination = asset.destination.as_ref();
        let added = match &asset.source {
            AssetSource::Path(path) => copies.add(path, destination),
            AssetSource::Bytes(bytes) => {
                copies.add_file(asset.source.clone(), "its source", bytes, destination)
            }
        };
        let message = added.err()?;
        let problem = Problem::new(Cause::FileAccess, message).called_at(asset.caller);
        Some(problem.about(format!("asset {}", asset.destination)))
    });
    Error::check(problems.collect())?;
    copies.plan(changes)
}

/// Paths of copies are relative to the folder.
struct Copies<'a> {
    folder: &'a Path,
    taken: &'a [&'a str],
    /// The source of each copy, and its fingerprint.
    wanted: BTreeMap<PathBuf, (AssetSource, String)>,
    recorded: AssetList,
    /// Each source's real path. What was a copy once may be the only original by now.
    sources: Vec<PathBuf>,
}

impl Copies<'_> {
    fn add(&mut self, source: &Path, destination: &Path) -> Result<(), String> {
        let unreadable = |cause: io::Error| format!("cannot read {}: {cause}", source.display());
        let real = fs::canonicalize(source).map_err(unreadable)?;
        let target = self.folder.join(destination);
        // It is in its place already, or it is the output, inside a folder that is copied.
        let is_source = |own: &&Path| fs::canonicalize(own).is_ok_and(|own| own == real);
        if [self.folder, &target].iter().any(is_source) {
            return Ok(());
        }
        if real.is_dir() {
            for entry in fs::read_dir(source).map_err(unreadable)? {
                let name = entry.map_err(unreadable)?.file_name();
                if !SKIPPED.iter().any(|skipped| name == *skipped) {
                    self.add(&source.join(&name), &destination.join(&name))?;
                }
            }
            return Ok(());
        }
        let content = fs::read(source).map_err(unreadable)?;
        let name = source.display().to_string();
        self.add_file(AssetSource::Path(real), &name, &content, destination)
    }

    /// `name` is what messages call the source.
    fn add_file(
        &mut self,
        source: AssetSource,
        name: &str,
        content: &[u8],
        destination: &Path,
    ) -> Result<(), String> {
        let target = self.folder.join(destination);
        let existing = fs::read(&target).ok();
        let is_right = existing.as_deref() == Some(content);
        let is_recorded = self.recorded.0.contains_key(destination);
        // A file that is right already serves as the copy, and stays its owner's.
        if is_right && !is_recorded {
            return Ok(());
        }
        let is_taken = |name: &&str| destination == Path::new(name);
        let is_edited = |existing: Vec<u8>| !is_right && !self.recorded.has(destination, &existing);
        let shown = target.display();
        if (target.is_file() && !is_recorded) || self.taken.iter().chain(&[LIST]).any(is_taken) {
            return Err(format!(
                "the copy would replace {shown}, which is not an asset"
            ));
        }
        if existing.is_some_and(is_edited) {
            return Err(format!(
                "{shown} was changed after it was copied; make that change in {name}, or delete the copy"
            ));
        }
        let copy = (source.clone(), fingerprint(content));
        match self.wanted.insert(destination.to_owned(), copy) {
            Some((earlier, _)) if earlier != source => {
                Err(format!("another asset is copied to {shown} too"))
            }
            _ => Ok(()),
        }
    }

    /// Whether a file in the folder is an asset's source, or is in one that lies there too.
    fn is_original(&self, path: &Path) -> bool {
        let real = [self.folder, &self.folder.join(path)].map(fs::canonicalize);
        let [Ok(folder), Ok(file)] = real else {
            return false;
        };
        (self.sources.iter()).any(|source| file.starts_with(source) && !folder.starts_with(source))
    }

    /// Whether a copy is no longer asked for. One that somebody has changed is theirs, and stays.
    fn is_stale(&self, path: &Path) -> bool {
        !self.wanted.contains_key(path)
            && !self.is_original(path)
            && fs::read(self.folder.join(path)).is_ok_and(|it| self.recorded.has(path, &it))
    }

    fn plan(self, changes: &mut Changes) -> Result<()> {
        if self.wanted.is_empty() && self.recorded.0.is_empty() {
            return Ok(());
        }
        let list = self.folder.join(LIST);
        let (mut during, mut after) = (self.recorded.clone(), AssetList::default());
        for (path, (_, fingerprint)) in &self.wanted {
            let known = during.0.entry(path.clone()).or_default();
            known.extend((!known.contains(fingerprint)).then(|| fingerprint.clone()));
            after.0.insert(path.clone(), vec![fingerprint.clone()]);
        }
        // Recorded first, so that a run that is cut short leaves nothing that the next one forgets.
        changes.write(&list, during.to_text(self.folder)?);
        for path in self.recorded.0.keys().filter(|path| self.is_stale(path)) {
            changes.remove(self.folder.join(path));
        }
        for (destination, (source, _)) in self.wanted {
            let file = self.folder.join(destination);
            match source {
                AssetSource::Path(path) => changes.copy(path, file),
                AssetSource::Bytes(bytes) => changes.write_bytes(file, bytes),
            }
        }
        if after.0.is_empty() {
            changes.remove(list);
        } else if after.0 != during.0 {
            changes.write(list, after.to_text(self.folder)?);
        }
        Ok(())
    }
}
