//! The files that go along with a module, and the paths that lead to them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::compare::first_difference;
use super::declarations::Module;
use super::difference;
use crate::convert::files::{self, Scope, Sources, files_in, is_state};
use crate::error::{Error, Place, Result};
use crate::input::hcl::{self, Kind, Node};
use crate::paths;

/// What the paths on each side lead to.
pub(super) struct Paths {
    root: PathBuf,
    scopes: [Scope; 2],
}

fn have_same_content(original: &Path, copy: &Path) -> bool {
    matches!((fs::read(original), fs::read(copy)), (Ok(a), Ok(b)) if a == b)
}

/// A path up to its first unknown part, and the rest of it.
fn split_at_unknown(path: &Path) -> (PathBuf, PathBuf) {
    let known = path
        .iter()
        .take_while(|it| !it.to_string_lossy().contains('*'));
    let known: PathBuf = known.collect();
    let rest = path.iter().skip(known.iter().count()).collect();
    (known, rest)
}

/// The parts of a path that are neither text nor the folder that it starts from.
fn computed_parts(path: &Node) -> Vec<&Node> {
    let mut parts = match path.kind {
        Kind::Template(_) => path.children(),
        _ => vec![path],
    };
    parts.retain(|it| it.text().is_none() && it.words().is_none_or(|words| words[0] != "path"));
    parts
}

impl Paths {
    pub fn new(original: &Module, written: &Module) -> Self {
        Self {
            root: original.root.clone(),
            scopes: [original.scope(), written.scope()],
        }
    }

    /// Whether `after` leads to what `before` does, or to copies of that, whatever the variables are.
    pub fn lead_to_the_same(&self, before: &Node, after: &Node) -> bool {
        let (originals, copies) = (self.scopes[0].places(before), self.scopes[1].places(after));
        let [parts, others] = [before, after].map(computed_parts);
        let is_fixed = matches!(&originals[..], [only] if !only.to_string_lossy().contains('*'));
        let is_same = |(a, b): (&&Node, &&Node)| first_difference([a, b], false, self).is_none();
        let has_same_parts = (is_fixed && others.is_empty())
            || (parts.len() == others.len() && parts.iter().zip(&others).all(is_same));
        let is_copy = |(original, copy): (&PathBuf, &PathBuf)| {
            let [(original, rest), (copy, other)] = [original, copy].map(|it| split_at_unknown(it));
            let has_original = |file: &PathBuf| {
                let name = paths::relative(&copy, file);
                have_same_content(&paths::join(&original, Path::new(&name)), file)
            };
            rest == other && files_in(&copy).iter().all(has_original)
        };
        let is_there = |copy: &PathBuf| split_at_unknown(copy).0.exists();
        has_same_parts
            && !originals.is_empty()
            && (originals == copies
                || (originals.len() == copies.len()
                    && copies.iter().any(is_there)
                    && originals.iter().zip(&copies).all(is_copy)))
    }

    /// A module's own state may be in its folder, and is then moved by hand.
    pub fn lead_to_the_same_state(&self, before: &Node, after: &Node, is_own: bool) -> bool {
        let originals = self.scopes[0].places(before);
        (is_own && originals.iter().all(|it| it.starts_with(&self.root)))
            || originals == self.scopes[1].places(after)
    }
}

/// What the original reads must be beside what was written, and nothing else. Gives how many files that is.
pub(super) fn compare(
    original: &Module,
    written: &Module,
    found: &mut Vec<Error>,
) -> Result<usize> {
    let needed = files::gather(Sources {
        root: &original.root,
        files: &original.files,
        blocks: &mut original.blocks.clone(),
    })?;
    let mut expected = BTreeSet::new();
    for (source, name) in &needed.copies {
        let copy = written.root.join(name);
        if !have_same_content(source, &copy) {
            let message = match copy.exists() {
                true => "this file's copy differs from it",
                false => "the module needs this file, but it is not copied",
            };
            found.push(difference(
                Place::file(source),
                &Place::file(&copy),
                message.into(),
            ));
        }
        expected.insert(copy);
    }
    for copy in files_in(&written.root) {
        let name = paths::relative(&written.root, &copy);
        // The program keeps a record there, and Terraform its lock file.
        let is_tools = name.starts_with(".ironform") || name.starts_with(".terraform");
        let is_configuration = !name.contains('/') && hcl::is_configuration(&copy);
        let is_own = is_tools || (is_configuration && !hcl::is_override(&copy));
        let source = original.root.join(&name);
        let message = match is_state(&copy) {
            true if have_same_content(&source, &copy) => "the state is copied, not moved",
            false if !is_own && !expected.contains(&copy) => "a file is added that nothing reads",
            _ => continue,
        };
        let source = if source.exists() {
            &source
        } else {
            &original.root
        };
        found.push(difference(
            Place::file(source),
            &Place::file(&copy),
            message.into(),
        ));
    }
    Ok(needed.copies.len())
}
