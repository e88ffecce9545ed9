//! The files of a chart's folder that Helm would load.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use walkdir::{DirEntry, WalkDir};

use super::{Allowance, Files};
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::paths;

/// Helm's own rule, and one that keeps a repository's history out of the snapshot.
const ALWAYS_IGNORED: [&str; 2] = ["templates/.?*", ".git"];

pub(super) fn load(folder: &Path) -> Result<Files> {
    let rules = rules(folder)?;
    let is_kept = |entry: &DirEntry| {
        let name = paths::relative(folder, entry.path());
        let is_folder = entry.file_type().is_dir();
        entry.depth() == 0 || !rules.iter().any(|rule| rule.ignores(&name, is_folder))
    };
    let mut allowance = Allowance::default();
    let mut contents = BTreeMap::new();
    for entry in (WalkDir::new(folder).follow_links(true).into_iter()).filter_entry(is_kept) {
        let entry = entry.map_err(|cause| Error::io("read", folder, cause))?;
        if entry.file_type().is_file() {
            let bytes = (File::open(entry.path()).and_then(|file| allowance.read(file))).map_err(
                |cause| {
                    Error::io("read", entry.path(), cause)
                        .help("list what is no part of the chart in its .helmignore")
                },
            )?;
            contents.insert(paths::relative(folder, entry.path()), bytes.into());
        }
    }
    let path = folder.to_owned();
    Ok(Files { path, contents })
}

fn rules(folder: &Path) -> Result<Vec<Rule>> {
    let mut rules = Vec::from_iter(ALWAYS_IGNORED.into_iter().flat_map(Rule::parse));
    let path = folder.join(".helmignore");
    if !path.exists() {
        return Ok(rules);
    }
    let file = SourceFile::load(&path)?;
    for (index, line) in file.text.lines().map(str::trim).enumerate() {
        if !line.is_empty() && !line.starts_with('#') {
            rules.push(Rule::parse(line).map_err(|message| {
                Error::at(file.place().at(index + 1, 1), message).help("correct this pattern")
            })?);
        }
    }
    Ok(rules)
}

/// A line of `.helmignore`. It looks like one of `.gitignore`, but has no `**`, and `!` ignores
/// all that does not match.
struct Rule {
    glob: GlobMatcher,
    is_negated: bool,
    is_for_folders: bool,
    /// Otherwise it is about the last part of a path.
    is_from_root: bool,
}

impl Rule {
    fn parse(line: &str) -> Result<Self, String> {
        if line.contains("**") {
            return Err("Helm refuses `**` here".to_owned());
        }
        let positive = line.strip_prefix('!').unwrap_or(line);
        let pattern = positive.strip_suffix('/').unwrap_or(positive);
        // Go's globs have no alternatives.
        let text = (pattern.trim_start_matches('/').replace('{', "\\{")).replace('}', "\\}");
        let glob = (GlobBuilder::new(&text).literal_separator(true))
            .backslash_escape(true)
            .build();
        Ok(Self {
            glob: glob.map_err(|cause| cause.to_string())?.compile_matcher(),
            is_negated: positive != line,
            is_for_folders: pattern != positive,
            is_from_root: pattern.contains('/'),
        })
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let last = path.rsplit('/').next().filter(|_| !self.is_from_root);
        let matches = self.glob.is_match(last.unwrap_or(path));
        (matches && (is_folder || !self.is_for_folders)) != self.is_negated
    }
}

#[cfg(test)]
mod tests {
    use super::Rule;

    #[test]
    fn a_pattern_means_what_it_does_to_helm() {
        for (line, path, is_folder, is_ignored) in [
            ("*.bak", "templates/a.bak", false, true),
            ("/*.md", "README.md", false, true),
            ("/*.md", "docs/a.md", false, false),
            ("docs/*", "docs/a.md", false, true),
            ("docs/*", "files/docs/a.md", false, false),
            ("tests/", "templates/tests", true, true),
            ("tests/", "tests", false, false),
            ("{a,b}", "a", false, false),
            ("!*.yaml", "a.txt", false, true),
            ("!*.yaml", "a.yaml", false, false),
        ] {
            let rule = Rule::parse(line).unwrap();
            assert_eq!(rule.ignores(path, is_folder), is_ignored, "{line} {path}");
        }
    }
}
