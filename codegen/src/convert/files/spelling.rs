//! What an expression may be as text, as far as that can be told without a plan.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::target;
use crate::input::hcl::{Block, Kind, Node};
use crate::paths;

// A spelling is text with these marks in it, so that they pass through templates as the text does.
/// Any text.
pub(super) const UNKNOWN: char = '\0';
/// What follows is from `path.module` or its like, and so is certainly a path.
pub(super) const ANCHORED: char = '\u{1}';
/// What follows is the folder of a called module, and moves with that.
pub(super) const CALLED: char = '\u{2}';
/// What follows is spelled from the root here, but is an absolute path to Terraform.
pub(super) const ABSOLUTE: char = '\u{3}';
/// What follows is from a variable, which may be given another value.
pub(super) const GIVEN: char = '\u{4}';
pub(super) const MARKS: [char; 4] = [ANCHORED, CALLED, ABSOLUTE, GIVEN];

const MOST_SPELLINGS: usize = 256;
/// Locals may refer to each other without end, or each twice to the next.
const MOST_STEPS: usize = 500;

/// What the names in one module stand for.
pub(in crate::convert) struct Scope {
    /// The folder that Terraform runs in.
    pub(super) root: PathBuf,
    pub(super) folder: PathBuf,
    /// By addresses such as `local.a`. An override or a file of values may add a further one.
    values: BTreeMap<String, Vec<Node>>,
    /// A loop's names and a called module's inputs, with the innermost last.
    pub(super) bound: Vec<(String, Vec<String>)>,
    steps_left: Cell<usize>,
}

fn unknown() -> Vec<String> {
    vec![UNKNOWN.to_string()]
}

/// Each spelling of the first part, followed by each of the second, and so on.
fn joined(parts: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    parts.into_iter().fold(vec![String::new()], |starts, ends| {
        let all = (starts.iter()).flat_map(|start| ends.iter().map(move |end| start.clone() + end));
        match starts.len() * ends.len() > MOST_SPELLINGS {
            true => starts.iter().map(|it| format!("{it}{UNKNOWN}")).collect(),
            false => all.collect(),
        }
    })
}

impl Scope {
    pub fn new<'b>(root: &Path, folder: &Path, blocks: impl Iterator<Item = &'b Block>) -> Self {
        let mut scope = Self {
            root: root.to_owned(),
            folder: folder.to_owned(),
            values: BTreeMap::new(),
            bound: Vec::new(),
            steps_left: Cell::new(0),
        };
        for block in blocks {
            for it in block.body.attributes() {
                match (&*block.kind, &block.labels[..], &*it.name) {
                    ("locals", _, name) => scope.add(format!("local.{name}"), &it.value),
                    ("variable", [name], "default") => scope.add(format!("var.{name}"), &it.value),
                    _ => {}
                }
            }
        }
        scope
    }

    pub(super) fn add(&mut self, address: String, value: &Node) {
        self.values.entry(address).or_default().push(value.clone());
    }

    /// What `node` may be. For a collection, what any text in it may be.
    pub(super) fn spellings(&self, node: &Node) -> Vec<String> {
        self.steps_left.set(MOST_STEPS);
        let mut all = self.of(node);
        all.sort();
        all.dedup();
        all
    }

    /// What the key or the item of a loop over `collection` may be.
    pub(super) fn items(&self, collection: &Node) -> Vec<String> {
        let mut items = self.spellings(collection);
        self.steps_left.set(MOST_STEPS);
        if let Some(Kind::Object(entries)) = self.written_out(collection).map(|it| &it.kind) {
            items.extend(entries.iter().flat_map(|(key, _)| self.of(key)));
        }
        items
    }

    /// The expression that a local, or a part of one, was given.
    fn written_out<'n>(&'n self, node: &'n Node) -> Option<&'n Node> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        if let Some(address) = node.declaration().filter(|it| it.starts_with("local.")) {
            return match &self.values.get(&address)?[..] {
                [only] => self.written_out(only),
                _ => None,
            };
        }
        match &node.kind {
            Kind::Attribute(base, name) => self.written_out(self.written_out(base)?.get(name)?),
            Kind::Index(base, key) => self.written_out(self.written_out(base)?.get(key.text()?)?),
            _ => Some(node),
        }
    }

    fn any_of<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<String> {
        nodes.into_iter().flat_map(|node| self.of(node)).collect()
    }

    fn of(&self, node: &Node) -> Vec<String> {
        let Some(left) = self.steps_left.get().checked_sub(1) else {
            return unknown();
        };
        self.steps_left.set(left);
        if let Some(found) = self.reference(node) {
            return found;
        }
        match &node.kind {
            Kind::Null => Vec::new(),
            Kind::Text(text) => vec![text.clone()],
            Kind::Number(number) => vec![number.to_string()],
            Kind::Template(parts) => joined(parts.iter().map(|part| self.of(part))),
            Kind::List(items) => self.any_of(items),
            Kind::Object(entries) => self.any_of(entries.iter().map(|(_, value)| value)),
            Kind::Conditional(parts) => self.any_of(&parts[1..]),
            Kind::Attribute(base, _) | Kind::Index(base, _) => {
                self.of(self.written_out(node).unwrap_or(base))
            }
            Kind::For(each) => self.of(&each.value),
            Kind::Call {
                name, arguments, ..
            } => self.call(name, arguments).unwrap_or_else(unknown),
            _ => unknown(),
        }
    }

    fn reference(&self, node: &Node) -> Option<Vec<String>> {
        let address = node.words()?.join(".");
        if let Some((_, spellings)) = self.bound.iter().rfind(|(name, _)| *name == address) {
            return Some(spellings.clone());
        }
        let is_root = self.folder == self.root;
        let values = || self.any_of(self.values.get(&address).into_iter().flatten());
        Some(match address.split('.').collect::<Vec<_>>()[..] {
            ["path", "module"] if !is_root => {
                let folder = paths::relative(&self.root, &self.folder);
                vec![format!("{ANCHORED}{CALLED}{folder}")]
            }
            ["path", "module" | "root"] => vec![format!("{ANCHORED}.")],
            ["path", "cwd"] => vec![format!("{ANCHORED}{ABSOLUTE}.")],
            ["var", _] if is_root => joined([vec![GIVEN.into()], [values(), unknown()].concat()]),
            ["local" | "var", _] if self.values.contains_key(&address) => values(),
            _ => return None,
        })
    }

    fn call(&self, name: &str, arguments: &[Node]) -> Option<Vec<String>> {
        Some(match (name, arguments) {
            ("abspath", [path]) => joined([vec![format!("{ANCHORED}{ABSOLUTE}")], self.of(path)]),
            ("dirname", [path]) => (self.of(path).iter())
                .map(|path| match path.rsplit_once('/') {
                    _ if path.contains(ABSOLUTE) => format!("{path}/.."),
                    Some((folder, _)) => folder.to_owned(),
                    None => ".".to_owned(),
                })
                .collect(),
            ("format", [format, values @ ..]) => {
                let (mut values, mut pieces) = (values.iter(), format.text()?.split('%'));
                let mut parts = vec![vec![pieces.next()?.to_owned()]];
                for piece in pieces {
                    parts.push(self.of(values.next()?));
                    parts.push(vec![piece.strip_prefix(['s', 'd', 'v'])?.to_owned()]);
                }
                joined(parts)
            }
            ("join", [separator, list]) => {
                let Kind::List(items) = &self.written_out(list)?.kind else {
                    return None;
                };
                let parts = items.iter().flat_map(|item| [separator, item]).skip(1);
                joined(parts.map(|part| self.of(part)))
            }
            ("fileset", [folder, pattern]) => {
                let found = self.sets(self.of(folder), &self.of(pattern))?;
                let name = |(folder, file): (PathBuf, PathBuf)| paths::relative(&folder, &file);
                found.into_iter().map(name).collect()
            }
            ("lookup", [map, _, default @ ..]) => self.any_of([map].into_iter().chain(default)),
            ("element", [list, _]) => self.of(list),
            (
                "coalesce" | "concat" | "flatten" | "merge" | "pathexpand" | "tolist" | "tomap"
                | "toset" | "tostring" | "trimspace" | "try" | "values",
                _,
            ) => self.any_of(arguments),
            _ => return None,
        })
    }

    /// What `fileset` finds: each file, after the folder that it was asked for in. `None` if no
    /// folder is known.
    pub(super) fn sets(
        &self,
        mut folders: Vec<String>,
        patterns: &[String],
    ) -> Option<Vec<(PathBuf, PathBuf)>> {
        folders.retain(|folder| !target::is_blind(folder));
        let mut found = Vec::new();
        for folder in folders.iter().filter(|it| !target::is_elsewhere(it)) {
            for folder in target::existing(&self.root, folder) {
                for pattern in patterns {
                    let files = target::matching(&folder, pattern);
                    found.extend(files.into_iter().map(|file| (folder.clone(), file)));
                }
            }
        }
        (!folders.is_empty()).then_some(found)
    }

    /// The paths that `node` may be, from the top of the disk. What is unknown in them is `*`.
    pub fn places(&self, node: &Node) -> Vec<PathBuf> {
        let place = |it: &String| target::place(&self.root, &it.replace(UNKNOWN, "*"));
        let spellings = self.spellings(node);
        let known = spellings.iter().filter(|it| !target::is_blind(it));
        let mut places: Vec<_> = known.map(place).collect();
        places.sort();
        places.dedup();
        places
    }
}
