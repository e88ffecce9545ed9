//! The files that go along with a module, and the paths that lead to them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::compare::first_difference;
use super::declarations::Module;
use super::difference;
use crate::convert::files::{self, Scope, Sources, files_in, is_state};
use crate::error::{Error, Place, Result};
use crate::input::hcl::{self, Block, Kind, Node};
use crate::paths;

/// Where the parts of an app are written.
pub(super) struct Moves<'a> {
    /// The local states that are moved from the folders of the roots into those of their parts.
    pub states: &'a [PathBuf],
    /// The folder of each root, and that of its part.
    pub roots: Vec<(PathBuf, PathBuf)>,
    /// The folders of all parts, charts too.
    pub parts: Vec<PathBuf>,
}

impl Moves<'_> {
    /// Where this will be, if it is a state that moves.
    fn of(&self, path: &Path) -> Option<PathBuf> {
        self.states.iter().find(|it| path.starts_with(it))?;
        let around = self.roots.iter().filter(|(root, _)| path.starts_with(root));
        let (root, part) = around.max_by_key(|(root, _)| root.as_os_str().len())?;
        Some(part.join(path.strip_prefix(root).ok()?))
    }
}

/// What the paths on each side lead to.
pub(super) struct Paths<'a> {
    moves: Option<&'a Moves<'a>>,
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

impl<'a> Paths<'a> {
    pub fn new(original: &Module, written: &Module, moves: Option<&'a Moves<'a>>) -> Self {
        Self {
            moves,
            root: original.root.clone(),
            scopes: [original.scope(), written.scope()],
        }
    }

    /// What a path of the original leads to, once the states have moved.
    fn originals(&self, path: &Node) -> Vec<PathBuf> {
        let moved = |it: PathBuf| self.moves.and_then(|moves| moves.of(&it)).unwrap_or(it);
        self.scopes[0].places(path).into_iter().map(moved).collect()
    }

    /// Whether `after` leads to what `before` does, or to copies of that, whatever the variables are.
    pub fn lead_to_the_same(&self, before: &Node, after: &Node) -> bool {
        let (originals, copies) = (self.originals(before), self.scopes[1].places(after));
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
            || self.originals(before) == self.scopes[1].places(after)
    }
}

/// What the original reads must be beside what was written, and nothing else. Gives how many files that is.
pub(super) fn compare(
    original: &Module,
    written: &Module,
    moves: Option<&Moves<'_>>,
    found: &mut Vec<Error>,
) -> Result<usize> {
    let gather = |module: &Module| {
        files::gather(Sources {
            root: &module.root,
            files: &module.files,
            blocks: &mut module.blocks.clone(),
            states: moves.map(|it| it.states),
            part: None,
        })
    };
    let (needed, outputs) = (gather(original)?, gather(written)?.outputs);
    let own = needed.copies.iter();
    let own = own.map(|(source, name)| (source.clone(), written.root.join(name)));
    let copies = Vec::from_iter(own.chain(shared_copies(original, written, &needed.shared)));
    let mut expected = BTreeSet::new();
    for (source, copy) in &copies {
        if !have_same_content(source, copy) {
            let message = match copy.exists() {
                true => "this file's copy differs from it",
                false => "the module needs this file, but it is not copied",
            };
            found.push(difference(
                Place::file(source),
                &Place::file(copy),
                message.into(),
            ));
        }
        expected.insert(copy);
    }
    let parts = moves.iter().flat_map(|it| &it.parts);
    let inner = parts.filter(|it| it.starts_with(&written.root) && **it != written.root);
    for copy in files_in(&written.root) {
        if outputs.contains(&copy) || inner.clone().any(|it| copy.starts_with(it)) {
            continue;
        }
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
    Ok(copies.len())
}

/// Each file of the shared modules, and where its copy must be. They lie as they did, so the
/// `source` of any one call tells where all are.
fn shared_copies(
    original: &Module,
    written: &Module,
    shared: &BTreeSet<PathBuf>,
) -> Vec<(PathBuf, PathBuf)> {
    let callee = |module: &Module, block: &Block| {
        let source = block.body.get("source").filter(|_| block.kind == "module");
        Some(paths::join(&module.root, Path::new(source?.text()?)))
    };
    let folders = original.own_blocks().find_map(|call| {
        let from = callee(original, call).filter(|it| shared.contains(it))?;
        let mut others = written.own_blocks().filter(|it| it.labels == call.labels);
        Some((from, others.find_map(|it| callee(written, it))?))
    });
    let Some((from, to)) = folders else {
        return Vec::new();
    };
    let with_copy = |file: PathBuf| {
        let copy = paths::join(&to, Path::new(&paths::relative(&from, &file)));
        (file, copy)
    };
    files::shared_files(shared)
        .into_iter()
        .map(with_copy)
        .collect()
}
