//! The list of an output folder's copies, by which a later run knows what it may replace and remove.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::is_inside;
use crate::tree::{Error, Result};

pub(super) const LIST: &str = ".ironform-assets.json";

/// Each copy's path from the folder, with the fingerprints of what it may hold. While a copy is
/// being replaced it has two, so a run that is cut short leaves nothing that looks edited.
#[derive(Clone, Default)]
pub(super) struct AssetList(pub BTreeMap<PathBuf, Vec<String>>);

impl AssetList {
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(LIST);
        let text = match fs::read(&file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(|cause| Error::io("read", &file, cause))?,
        };
        let mut copies = match serde_json::from_slice::<Vec<PathBuf>>(&text) {
            Ok(paths) => unfingerprinted(folder, paths),
            Err(_) => serde_json::from_slice(&text).map_err(|cause| {
                Error::io("read", &file, format!("{cause}; delete it and its copies"))
            })?,
        };
        copies.retain(|path: &PathBuf, _| is_inside(path));
        Ok(Self(copies))
    }

    pub fn to_text(&self, folder: &Path) -> Result<String> {
        let text = serde_json::to_string_pretty(&self.0);
        Ok(text.map_err(|cause| Error::io("write", &folder.join(LIST), cause))? + "\n")
    }

    /// Whether `content` is what was copied to `path`.
    pub fn has(&self, path: &Path, content: &[u8]) -> bool {
        (self.0.get(path)).is_some_and(|known| known.contains(&fingerprint(content)))
    }
}

/// The file may also be a plain list of paths. That was written right after its copies, so a copy
/// that is no newer than the list is as it was copied.
fn unfingerprinted(folder: &Path, paths: Vec<PathBuf>) -> BTreeMap<PathBuf, Vec<String>> {
    let modified = |path: &Path| fs::metadata(folder.join(path)).ok()?.modified().ok();
    let listed_at = modified(Path::new(LIST));
    let entry = |path: PathBuf| {
        let content = fs::read(folder.join(&path)).ok();
        let as_copied = content.filter(|_| modified(&path) <= listed_at);
        (path, as_copied.iter().map(|it| fingerprint(it)).collect())
    };
    paths.into_iter().map(entry).collect()
}

/// FNV-1a, which unlike the standard library's hash is the same in every version of Rust. It leaves
/// out carriage returns, since git may add them to a copy that is checked in.
pub(crate) fn fingerprint(content: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let bytes = content.iter().filter(|byte| **byte != b'\r');
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}
