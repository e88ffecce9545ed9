//! Finds the definitions that a project's Rust names, for a source that has `by_use`.
//!
//! No scope is followed: a name that one file imports counts in every file. That can select a
//! definition too many, but never one too few.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::name::{Layout, Module, Namespace, distinct, snake};
use crate::error::{Error, Result};
use crate::input::rust::{self, Code, Import, Mention};
use crate::model::{Model, function_id};

/// What a crate of the whole schema would offer, by path from its root: `s3_bucket`, `apps::v1::Deployment`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Index(BTreeMap<String, Item>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Item {
    /// What naming it selects.
    ids: Vec<String>,
    is_module: bool,
    /// It holds a definition's own types, which the index does not list.
    is_open: bool,
}

/// A selection, with what it takes to make it again for other code without reading the schema.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Used {
    pub index: Index,
    pub ids: BTreeSet<String>,
}

/// The paths in the crate that each name of the code may stand for.
type Bindings<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn join(parent: &str, name: &str) -> String {
    match parent {
        "" => name.to_owned(),
        _ => format!("{parent}::{name}"),
    }
}

fn ids_below(module: &Module<'_>) -> Vec<String> {
    let own = module.owner.iter().map(|it| it.id.to_owned());
    own.chain(module.children.iter().flat_map(ids_below))
        .collect()
}

/// Neighbours that are spelled alike get their names from each other, so they come together.
fn likeness(word: &str) -> String {
    snake(word).replace('_', "")
}

impl Index {
    pub fn of(model: &Model) -> Self {
        let (mut index, layout) = (Self::default(), Layout::new(model));
        index.add(&layout.root, Vec::new());
        let names = Vec::from_iter(model.functions.keys());
        for (wire, name) in names.iter().zip(distinct(Namespace::Functions, &names)) {
            let alike = names.iter().filter(|it| likeness(it) == likeness(wire));
            index.item("functions".to_owned()).is_module = true;
            index.item(join("functions", &name)).ids = alike.map(|it| function_id(it)).collect();
        }
        index
    }

    fn item(&mut self, path: String) -> &mut Item {
        self.0.entry(path).or_default()
    }

    fn add(&mut self, module: &Module<'_>, mut ids: Vec<String>) {
        ids.extend(module.owner.iter().map(|it| it.id.to_owned()));
        if let Some(owner) = &module.owner {
            self.item(join(&owner.home().join("::"), &owner.name)).ids = ids.clone();
        }
        *self.item(module.path.join("::")) = Item {
            ids,
            is_module: true,
            is_open: module.owner.is_some(),
        };
        let mut alike: BTreeMap<String, Vec<&Module<'_>>> = BTreeMap::new();
        for child in &module.children {
            alike.entry(likeness(child.word)).or_default().push(child);
        }
        for group in alike.values() {
            let rivals = group.iter().filter(|_| group.len() > 1);
            let rivals: Vec<String> = rivals.flat_map(|it| ids_below(it)).collect();
            group.iter().for_each(|it| self.add(it, rivals.clone()));
        }
    }

    /// The names directly inside a module, each with its path.
    fn children<'a>(&'a self, module: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let prefix = join(module, "");
        (self.0.range(prefix.clone()..))
            .map_while(move |(path, _)| Some((path.strip_prefix(&prefix)?, &**path)))
            .filter(|(name, _)| !name.is_empty() && !name.contains("::"))
    }

    /// The paths that `segments` lead through from `start`, which comes first.
    fn follow<'a>(&'a self, start: &'a str, segments: &[String]) -> Vec<&'a str> {
        let mut passed = vec![start];
        for segment in segments {
            match self
                .0
                .get_key_value(&join(passed[passed.len() - 1], segment))
            {
                Some((path, _)) => passed.push(path),
                None => break,
            }
        }
        passed
    }

    /// What `code` names of the crate `package`, and a warning for each name that the crate lacks.
    pub fn select(&self, code: &Code, package: &str) -> Result<(BTreeSet<String>, Vec<Error>)> {
        let roots = code.names_of(package);
        let mut bindings: Bindings<'_> = roots.iter().map(|it| (&**it, [""].into())).collect();
        let mut reached = BTreeSet::new();
        loop {
            let before = bindings.clone();
            for mention in code.mentions.keys() {
                self.resolve(mention, &before, &mut bindings, &mut reached);
            }
            if bindings == before {
                break;
            }
        }
        let may_use = |text: &str| bindings.keys().any(|name| text.contains(name));
        if let Some(file) = code.unreadable.iter().find(|it| may_use(&it.text)) {
            return Err(rust::unreadable(file));
        }
        let items = reached.into_iter().filter_map(|path| self.0.get(path));
        let ids = items.flat_map(|item| item.ids.iter().cloned()).collect();
        Ok((ids, self.unknown(code, &roots)))
    }

    fn resolve<'a>(
        &'a self,
        Mention { segments, import }: &'a Mention,
        known: &Bindings<'a>,
        bindings: &mut Bindings<'a>,
        reached: &mut BTreeSet<&'a str>,
    ) {
        // A name can be reached through the project's own modules, as in `crate::prelude::aws`.
        let is_ironforms = segments
            .first()
            .is_some_and(|it| it.starts_with("ironform"));
        let starts = if is_ironforms { 1 } else { segments.len() };
        for (at, name) in segments.iter().enumerate().take(starts) {
            let rest = &segments[at + 1..];
            for start in known.get(&**name).into_iter().flatten() {
                let is_module = self.0.get(*start).is_some_and(|it| it.is_module);
                // A variable may have the name of a module.
                if is_module && rest.is_empty() && import.is_none() {
                    continue;
                }
                let passed = self.follow(start, rest);
                let names = match (import, passed.get(rest.len())) {
                    (Some(Import::As(name)), Some(end)) => vec![(&**name, *end)],
                    (Some(Import::Glob), Some(end)) => self.children(end).collect(),
                    _ => Vec::new(),
                };
                for (name, path) in names {
                    bindings.entry(name).or_default().insert(path);
                }
                reached.extend(passed);
            }
        }
    }

    /// The compiler cannot suggest a module that was not generated, so this does.
    fn unknown(&self, code: &Code, roots: &[String]) -> Vec<Error> {
        let (mut warnings, mut seen) = (Vec::new(), BTreeSet::new());
        for (mention, file) in &code.mentions {
            let Some((root, rest)) = mention.segments.split_first() else {
                continue;
            };
            let passed = self.follow("", rest);
            let (module, word) = (passed[passed.len() - 1], rest.get(passed.len() - 1));
            let is_listed = self
                .0
                .get(module)
                .is_some_and(|it| it.is_module && !it.is_open);
            // The union of a Kubernetes crate's kinds is made from the selection.
            let is_made_later =
                |word: &str| module.is_empty() && word.eq_ignore_ascii_case("object");
            if let Some(word) =
                word.filter(|it| roots.contains(root) && is_listed && !is_made_later(it))
                && seen.insert((module, word))
            {
                let message = format!("`{root}` has no `{}`", join(module, word));
                warnings.push(
                    Error::at(rust::place_of(word, file), message)
                        .help("find its name with `ironform search`")
                        .suggest(word, self.children(module).map(|(name, _)| name)),
                );
            }
        }
        warnings
    }
}
