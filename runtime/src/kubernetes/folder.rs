//! A folder with a file for each object.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::entry::{Identity, text_at};
use super::kinds::Stage;
use super::yaml;
use crate::output::{Changes, Owner, not_ours, owner};
use crate::tree::{Error, Result, Term};

/// The first line of each file, by which a later run knows that a chart wrote it.
const HEADER: &str = "# Written by Ironform, which replaces or removes this file.";
/// File systems allow 255 bytes in a name, which must leave room for an ending.
const LONGEST_STEM: usize = 200;

/// The file at `path`, or the files that `kubectl apply -f` reads in the folder there.
pub(super) fn manifests(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let found = manifests_in(path).map_err(|cause| Error::io("read", path, cause))?;
    if found.is_empty() {
        return Err(Error::io(
            "read",
            path,
            "it has no .yaml, .yml or .json file",
        ));
    }
    Ok(found)
}

fn manifests_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let extension = path.extension().and_then(|extension| extension.to_str());
        if matches!(extension, Some("yaml" | "yml" | "json")) && !path.is_dir() {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// Lists the files to write for these objects, and the files of an earlier run to remove.
pub(super) fn list_changes(
    folder: &Path,
    objects: &mut dyn Iterator<Item = &Term>,
    changes: &mut Changes,
) -> Result<()> {
    let mut wanted = BTreeMap::new();
    let mut uses = HashMap::new();
    for object in objects {
        let stem = stem(object);
        // Objects with a `generateName` can have the same stem, so the later ones get a number.
        let name = match *uses
            .entry(stem.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => format!("{stem}.yaml"),
            count => format!("{stem}+{count}.yaml"),
        };
        wanted.insert(folder.join(name), object);
    }

    let existing = match folder.is_dir() {
        true => manifests_in(folder).map_err(|cause| Error::io("write", folder, cause))?,
        false => Vec::new(),
    };
    let (ours, others): (Vec<_>, Vec<_>) = existing.into_iter().partition(|path| is_ours(path));
    let in_the_way = others.iter().filter(|path| wanted.contains_key(*path));
    Error::check(in_the_way.map(|path| not_ours(path)).collect())?;

    changes.make_folder(folder);
    for (path, object) in &wanted {
        let mut text = format!("{HEADER}\n");
        yaml::print(object, &mut text);
        changes.write(path, text);
    }
    for path in ours.into_iter().filter(|path| !wanted.contains_key(path)) {
        changes.remove(path);
    }
    Ok(())
}

/// Whether a chart wrote this file. Its name must fit as well as its first line, so that a copy
/// which someone keeps under another name is not removed.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(name, [b'0'..=b'9', b'0'..=b'9', b'_', ..])
        && owner(path, HEADER) == Ok(Owner::Ironform)
}

/// A file's name without its ending, such as `08_deployment.apps_shop_web`. It depends only on
/// this object, so adding another object renames no file.
fn stem(object: &Term) -> String {
    let identity = Identity::of(object);
    let name = match identity.name {
        "" => text_at(object, &["metadata", "generateName"]).unwrap_or_default(),
        name => name,
    };
    let kind = format!("{}.{}", identity.kind.to_lowercase(), identity.group);
    let mut stem = format!("{:02}", Stage::of(identity) as u8);
    for part in [kind.trim_end_matches('.'), identity.namespace, name] {
        if !part.is_empty() {
            stem.push('_');
        }
        // Capitals are escaped too, since some file systems ignore case.
        for byte in part.bytes() {
            match byte {
                b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' => stem.push(byte.into()),
                _ => _ = write!(stem, "%{byte:02X}"),
            }
        }
    }
    stem.truncate(LONGEST_STEM);
    stem
}
