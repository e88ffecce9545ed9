//! Files and folders that are copied beside a configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::panic::Location;
use std::path::{Component, Path, PathBuf};

use super::write;
use crate::tree::{Error, Problem, Result};

/// Lists the copies, so that a later run knows which files it may replace and remove.
const RECORD: &str = ".ironform-assets.json";

/// What tools keep for themselves inside a module's folder.
const SKIPPED: [&str; 2] = [".git", ".terraform"];

pub(crate) struct Asset {
    pub source: PathBuf,
    pub destination: String,
    pub caller: &'static Location<'static>,
}

pub(crate) fn is_inside(path: &Path) -> bool {
    let mut parts = path.components().peekable();
    parts.peek().is_some() && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// What a write is about to do. Paths are relative to the stack's folder.
pub(crate) struct Copies<'a> {
    folder: &'a Path,
    /// The source of each copy.
    wanted: BTreeMap<PathBuf, PathBuf>,
    recorded: BTreeSet<PathBuf>,
    /// Each source's real path. What was a copy once may be the only original by now.
    sources: Vec<PathBuf>,
}

impl<'a> Copies<'a> {
    /// `taken` are the names that the stack itself writes.
    pub fn plan(assets: &[Asset], folder: &'a Path, taken: &[&str]) -> Result<Self> {
        let mut copies = Self {
            folder,
            wanted: BTreeMap::new(),
            recorded: recorded(&folder.join(RECORD))?,
            sources: (assets.iter())
                .filter_map(|asset| fs::canonicalize(&asset.source).ok())
                .collect(),
        };
        let problems = assets.iter().filter_map(|asset| {
            let added = copies.add(&asset.source, asset.destination.as_ref(), taken);
            let problem = Problem::new(added.err()?).about(format!("asset {}", asset.destination));
            Some(problem.called_at(asset.caller))
        });
        Error::check(problems.collect())?;
        Ok(copies)
    }

    fn add(&mut self, source: &Path, destination: &Path, taken: &[&str]) -> Result<(), String> {
        let unreadable = |cause: io::Error| format!("cannot read {}: {cause}", source.display());
        let real = fs::canonicalize(source).map_err(unreadable)?;
        let target = self.folder.join(destination);
        // It is in its place already, or it is the output, inside a folder that is copied.
        if [self.folder, &target]
            .iter()
            .any(|own| fs::canonicalize(own).is_ok_and(|own| own == real))
        {
            return Ok(());
        }
        if real.is_dir() {
            for entry in fs::read_dir(source).map_err(unreadable)? {
                let name = entry.map_err(unreadable)?.file_name();
                if !SKIPPED.iter().any(|skipped| name == *skipped) {
                    self.add(&source.join(&name), &destination.join(&name), taken)?;
                }
            }
            return Ok(());
        }
        let content = fs::read(source).map_err(unreadable)?;
        let is_foreign = !self.recorded.contains(destination) && target.is_file();
        // A file that is right already serves as the copy, and stays its owner's.
        if is_foreign && fs::read(&target).is_ok_and(|existing| existing == content) {
            return Ok(());
        }
        let earlier = self.wanted.insert(destination.to_owned(), real.clone());
        if is_foreign
            || taken
                .iter()
                .chain(&[RECORD])
                .any(|name| destination == Path::new(name))
        {
            Err(format!(
                "the copy would replace {}, which is not an asset",
                target.display()
            ))
        } else if earlier.is_some_and(|earlier| earlier != real) {
            Err(format!(
                "another asset is copied to {} too",
                target.display()
            ))
        } else {
            Ok(())
        }
    }

    /// Whether a file in the stack's folder is an asset's source, or is in one that lies there too.
    fn is_original(&self, path: &Path) -> bool {
        let real = [self.folder, &self.folder.join(path)].map(fs::canonicalize);
        let [Ok(folder), Ok(file)] = real else {
            return false;
        };
        (self.sources.iter()).any(|source| file.starts_with(source) && !folder.starts_with(source))
    }

    pub fn make(self) -> Result<()> {
        let record = self.folder.join(RECORD);
        let write_record = |paths: Vec<&PathBuf>| {
            let text = serde_json::to_string_pretty(&paths);
            write(
                &record,
                text.map_err(|cause| Error::io("write", &record, cause))? + "\n",
            )
        };
        let stale: Vec<_> = (self.recorded.iter())
            .filter(|path| !self.wanted.contains_key(*path) && !self.is_original(path))
            .collect();
        if self.wanted.is_empty() && self.recorded.is_empty() {
            return Ok(());
        }
        // Recorded first, so that a run that is cut short leaves nothing that the next one forgets.
        write_record(self.wanted.keys().chain(stale.iter().copied()).collect())?;
        for path in stale {
            remove(&self.folder.join(path))?;
            // Only a folder that is empty by now can be removed. It would be in a file's way.
            let mut parents = path.ancestors().skip(1).filter(|parent| is_inside(parent));
            let _ = parents.try_for_each(|parent| fs::remove_dir(self.folder.join(parent)));
        }
        for (destination, source) in &self.wanted {
            let target = self.folder.join(destination);
            let content = fs::read(source).map_err(|cause| Error::io("read", source, cause))?;
            write(&target, content)?;
            (fs::metadata(source)
                .and_then(|source| fs::set_permissions(&target, source.permissions())))
            .map_err(|cause| Error::io("write", &target, cause))?;
        }
        match self.wanted.is_empty() {
            true => remove(&record),
            false => write_record(self.wanted.keys().collect()),
        }
    }
}

fn recorded(record: &Path) -> Result<BTreeSet<PathBuf>> {
    let paths: BTreeSet<PathBuf> = match fs::read(record) {
        Ok(text) => serde_json::from_slice(&text).map_err(|cause| {
            Error::io("read", record, format!("{cause}; delete it and its copies"))
        })?,
        Err(cause) if cause.kind() == ErrorKind::NotFound => BTreeSet::new(),
        Err(cause) => return Err(Error::io("read", record, cause)),
    };
    Ok(paths.into_iter().filter(|path| is_inside(path)).collect())
}

fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", file, cause)),
        _ => Ok(()),
    }
}
