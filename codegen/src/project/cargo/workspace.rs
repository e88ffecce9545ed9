//! Which Cargo workspace a folder is in, and which packages that has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::manifest::Manifest;
use crate::error::Result;
use crate::paths;

/// A `[workspace]`, or a package that is in none and so is built by itself.
pub(crate) struct Workspace {
    pub root: Manifest,
    /// The folder that it was found from; absolute.
    start: PathBuf,
}

/// An entry of `workspace.members`, such as `crates/*`.
struct Members {
    glob: GlobMatcher,
    /// The folder before the first wildcard, and how many levels below it a match can be.
    base: PathBuf,
    depth: usize,
}

impl Workspace {
    /// The workspace of the package in `folder`, or the one that a new package there belongs in.
    pub fn around(folder: &Path) -> Result<Option<Self>> {
        let start = paths::absolute(folder);
        let has_manifest = start.join("Cargo.toml").is_file();
        let mut was_excluded = false;
        for ancestor in start.ancestors() {
            let stated = Manifest::load(ancestor)?.and_then(|it| it.stated_root());
            let Some(root) = stated.as_deref().map(Manifest::load).transpose()?.flatten() else {
                continue;
            };
            let workspace = Self {
                root,
                start: start.clone(),
            };
            if ancestor != start && workspace.excludes(&start) {
                was_excluded = true;
            } else if has_manifest || !was_excluded || workspace.lists(&start) {
                // Cargo goes on upwards past an `exclude`. A new package follows it only if it must.
                return Ok(Some(workspace));
            }
        }
        Ok(Manifest::load(&start)?.map(|root| Self { root, start }))
    }

    /// Whether `exclude` keeps `folder` out. An entry of `members` without wildcards overrules it.
    pub fn excludes(&self, folder: &Path) -> bool {
        let holds_it = |key| {
            let mut entries = self.root.workspace_list(key).into_iter();
            entries.any(|it| folder.starts_with(paths::join(&self.root.folder, Path::new(it))))
        };
        holds_it("exclude") && !holds_it("members")
    }

    /// Whether `members` names `folder`, or has a glob that matches it, and `exclude` lets it in.
    pub fn lists(&self, folder: &Path) -> bool {
        !self.excludes(folder) && self.members().iter().any(|it| it.glob.is_match(folder))
    }

    /// Whether `members` has exactly `folder`, so that Cargo fails without it.
    pub fn names(&self, folder: &Path) -> bool {
        (self.members().iter()).any(|it| it.depth == 0 && it.base == folder)
    }

    fn members(&self) -> Vec<Members> {
        let root = &self.root.folder;
        let parse = |entry: &str| {
            let parts: Vec<_> = Path::new(entry)
                .iter()
                .map(|it| it.to_string_lossy())
                .collect();
            let plain = parts
                .iter()
                .take_while(|part| !part.contains(['*', '?', '[']))
                .count();
            let base = paths::join(
                root,
                &parts[..plain].iter().map(|it| &**it).collect::<PathBuf>(),
            );
            let escaped = globset::escape(&base.to_string_lossy().replace('\\', "/"));
            let pattern = [&[escaped.into()], &parts[plain..]].concat().join("/");
            Some(Members {
                glob: GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .build()
                    .ok()?
                    .compile_matcher(),
                depth: if entry.contains("**") {
                    usize::MAX
                } else {
                    parts.len() - plain
                },
                base,
            })
        };
        self.root
            .workspace_list("members")
            .into_iter()
            .filter_map(parse)
            .collect()
    }

    /// The root, the members, and every package that those reach by a `path`. Cargo needs each name
    /// among them to be different. A manifest that cannot be read is left for Cargo to report.
    pub fn packages(&self) -> Vec<Manifest> {
        let mut pending = vec![self.start.clone(), self.root.folder.clone()];
        for Members { glob, base, depth } in self.members() {
            let below = WalkDir::new(base).max_depth(depth).into_iter().flatten();
            let folders = below.map(walkdir::DirEntry::into_path);
            pending.extend(folders.filter(|it| glob.is_match(it) && !self.excludes(it)));
        }
        let (mut seen, mut packages) = (BTreeSet::new(), Vec::new());
        while let Some(folder) = pending.pop() {
            if seen.insert(folder.clone())
                && let Ok(Some(manifest)) = Manifest::load(&folder)
            {
                pending.extend(
                    manifest
                        .dependencies()
                        .into_iter()
                        .filter_map(|it| it.folder),
                );
                packages.push(manifest);
            }
        }
        packages
    }
}
