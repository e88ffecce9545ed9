//! What is on the disk where a path leads.

use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use walkdir::WalkDir;

use super::spelling::{MARKS, UNKNOWN};
use crate::paths;

/// What tools keep for themselves.
pub(super) fn is_private(path: &Path) -> bool {
    (path.file_name()).is_some_and(|name| name == ".git" || name == ".terraform")
}

/// A state may have any name, but starts with its version and its lineage.
pub(in crate::convert) fn is_state(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut start = Vec::new();
    if path.is_file() {
        // What cannot be read is reported when it is copied.
        let _ = std::fs::File::open(path).and_then(|it| it.take(512).read_to_end(&mut start));
    }
    let start = String::from_utf8_lossy(&start);
    let has = |key: &str| start.contains(&format!("\"{key}\":"));
    name.contains(".tfstate") || (has("serial") && has("lineage"))
}

/// The file itself, or the files at any depth of a folder.
pub(in crate::convert) fn files_in(target: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(target).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in entries
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !is_private(it.path()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link to nothing, or to a folder that it is in, adds no file.
            Err(cause) if cause.loop_ancestor().is_some() => {}
            Err(cause)
                if cause
                    .path()
                    .is_some_and(|it| it.is_symlink() && !it.exists()) => {}
            // What cannot be read may be left behind, and is an error only if it is copied.
            Err(cause) => files.extend(cause.path().map(Path::to_owned)),
        }
    }
    files
}

fn plain(spelling: &str) -> String {
    spelling.replace(MARKS, "")
}

/// Whether not even the start of the path is known.
pub(super) fn is_blind(spelling: &str) -> bool {
    plain(spelling).starts_with(UNKNOWN)
}

/// Whether it leads to the same place from every folder.
pub(super) fn is_elsewhere(spelling: &str) -> bool {
    let path = plain(spelling);
    path.starts_with(['/', '~']) || path.contains("://") || Path::new(&path).is_absolute()
}

pub(super) fn place(base: &Path, spelling: &str) -> PathBuf {
    paths::join(base, Path::new(&plain(spelling)))
}

/// What a relative path leads to from `base`. With unknown parts, that is all that fits the rest.
pub(super) fn existing(base: &Path, spelling: &str) -> Vec<PathBuf> {
    let path = plain(spelling);
    if path.is_empty() || is_blind(spelling) || is_elsewhere(spelling) {
        return Vec::new();
    }
    let Some(first_unknown) = path.find(UNKNOWN) else {
        return Vec::from_iter(Some(place(base, &path)).filter(|it| it.exists()));
    };
    let (folder, rest) = path.split_at(path[..first_unknown].rfind('/').map_or(0, |it| it + 1));
    let folder = place(base, folder);
    // The folders that the module is in hold much that is not the module's.
    let is_around = base.starts_with(&folder);
    if is_around && rest.chars().all(|it| it == UNKNOWN || it == '/') {
        return Vec::new();
    }
    let pieces = rest.split(UNKNOWN).map(globset::escape);
    let glob = pieces.collect::<Vec<_>>().join("*").replace("**", "*");
    let depth = match is_around {
        true => rest.split('/').count(),
        false => usize::MAX,
    };
    let mut found = walk(&folder, &glob, depth, is_around);
    let hidden = |it: &str| it.matches("/.").count() + usize::from(it.starts_with('.'));
    found.retain(|it| hidden(&paths::relative(&folder, it)) <= hidden(rest));
    found
}

/// The files that `fileset(folder, pattern)` gives.
pub(super) fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = plain(pattern);
    if pattern.chars().all(|it| it == UNKNOWN) {
        return Vec::new();
    }
    let pattern = pattern.replace(UNKNOWN, "*");
    let fixed = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    let (start, glob) = pattern.split_at(fixed.rfind('/').map_or(0, |it| it + 1));
    let depth = match glob.contains("**") {
        true => usize::MAX,
        false => glob.split('/').count(),
    };
    let mut found = walk(&place(folder, start), glob, depth, true);
    found.retain(|path| path.is_file());
    found
}

fn walk(folder: &Path, glob: &str, depth: usize, stops_at_slash: bool) -> Vec<PathBuf> {
    let Ok(glob) = GlobBuilder::new(glob)
        .literal_separator(stops_at_slash)
        .build()
    else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    (entries.min_depth(1).max_depth(depth).into_iter())
        .filter_entry(|entry| !is_private(entry.path()))
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.strip_prefix(folder).is_ok_and(|it| glob.is_match(it)))
        .collect()
}
