//! The tree of modules, and the path of each definition in it.

use std::collections::{BTreeMap, HashMap};

use super::distinct::{Namespace, distinct, unused};
use super::members::Members;
use super::words::spell;
use crate::model::{Definition, Model};

pub(crate) struct Layout<'m> {
    pub root: Module<'m>,
    placed: HashMap<&'m str, Placed<'m>>,
}

/// A public module. Every definition has one, for its anonymous types.
pub(crate) struct Module<'m> {
    /// From the crate's root.
    pub path: Vec<String>,
    /// The schema's word for it.
    pub word: &'m str,
    pub owner: Option<Placed<'m>>,
    /// By name.
    pub children: Vec<Module<'m>>,
}

/// A definition, with its Rust name.
#[derive(Clone)]
pub(crate) struct Placed<'m> {
    pub id: &'m str,
    pub definition: &'m Definition,
    pub name: String,
    /// The module of its anonymous types.
    pub module: Vec<String>,
    /// Whether users find the type in that module, as `disk::Disk`, or beside it, as `v1::Pod` is
    /// beside `v1::pod`.
    pub is_inside: bool,
    /// The other types and modules in that module.
    neighbours: Vec<String>,
}

impl Placed<'_> {
    /// The module in which users find the type.
    pub fn home(&self) -> &[String] {
        match self.module.split_last() {
            Some((_, parent)) if !self.is_inside => parent,
            _ => &self.module,
        }
    }

    /// From the crate's root, as Rust source has it: `core::v1::Pod`.
    pub fn path(&self) -> String {
        let parts: Vec<String> = self
            .home()
            .iter()
            .chain([&self.name])
            .map(|part| spell(part))
            .collect();
        parts.join("::")
    }
}

impl Module<'_> {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// The definition that the parent module re-exports from this one.
    pub fn exported(&self) -> Option<&Placed<'_>> {
        self.owner.as_ref().filter(|owner| !owner.is_inside)
    }
}

impl<'m> Layout<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut tree = Namespaces::default();
        for (id, definition) in &model.definitions {
            let namespace = (definition.address.namespace.iter())
                .fold(&mut tree, |parent, word| {
                    parent.children.entry(word).or_default()
                });
            match &namespace.owner {
                None if definition.address.owns_namespace => {
                    namespace.owner = Some((id, definition))
                }
                _ => namespace.others.push((id, definition)),
            }
        }
        let mut placed = HashMap::new();
        let root = tree.into_module(Vec::new(), "", &mut placed);
        Self { root, placed }
    }

    pub fn get(&self, id: &str) -> Option<&Placed<'m>> {
        self.placed.get(id)
    }

    /// The names inside a definition. A broken one has none.
    pub fn members(&self, placed: &Placed<'m>) -> Members<'m> {
        let owner = placed.is_inside.then_some(placed.name.as_str());
        let members = placed.definition.body.as_ref().map(Members::of);
        members
            .unwrap_or_default()
            .avoiding(owner, placed.neighbours.clone())
    }
}

type Entry<'m> = (&'m str, &'m Definition);

/// Definitions by their addresses, before anything is named.
#[derive(Default)]
struct Namespaces<'m> {
    owner: Option<Entry<'m>>,
    others: Vec<Entry<'m>>,
    children: BTreeMap<&'m str, Namespaces<'m>>,
}

impl<'m> Namespaces<'m> {
    fn into_module(
        self,
        path: Vec<String>,
        word: &'m str,
        all: &mut HashMap<&'m str, Placed<'m>>,
    ) -> Module<'m> {
        let own_name = |(_, definition): &Entry<'m>| definition.address.name.as_str();
        let type_words: Vec<&str> = self.others.iter().map(own_name).collect();
        let types = distinct(Namespace::Types, &type_words);
        let module_words: Vec<&str> = self.children.keys().copied().chain(type_words).collect();
        let modules = distinct(Namespace::Files, &module_words);
        let mut paths = modules
            .iter()
            .map(|name| [&path[..], std::slice::from_ref(name)].concat());

        let mut children: Vec<Module<'m>> = (self.children.into_iter().zip(&mut paths))
            .map(|((word, child), path)| child.into_module(path, word, all))
            .collect();
        let mut place = |(id, definition): Entry<'m>, name, module, is_inside, neighbours| {
            let placed = Placed {
                id,
                definition,
                name,
                module,
                is_inside,
                neighbours,
            };
            all.insert(id, placed.clone());
            placed
        };
        for ((entry, name), path) in self.others.into_iter().zip(&types).zip(paths) {
            let owner = Some(place(entry, name.clone(), path.clone(), false, Vec::new()));
            children.push(Module {
                path,
                word: own_name(&entry),
                owner,
                children: Vec::new(),
            });
        }
        children.sort_by(|a, b| a.path.cmp(&b.path));

        let owner = self.owner.map(|entry| {
            let name = distinct(Namespace::Types, &[own_name(&entry)]).concat();
            let name = unused(name, |name| types.iter().any(|other| other == name));
            place(entry, name, path.clone(), true, [types, modules].concat())
        });
        Module {
            path,
            word,
            owner,
            children,
        }
    }
}
