//! Finds where two modules differ, once both have the one spelling.

use std::collections::BTreeSet;

use super::bodies::Bodies;
use super::carried::{Moves, Paths};
use super::declarations::Module;
use super::difference;
use crate::convert::catalog::Catalog;
use crate::convert::files::takes_path;
use crate::error::{Error, counted};
use crate::input::extension;
use crate::input::hcl::{At, Block, Item, Kind, Node};

#[derive(Default)]
pub(super) struct Found {
    pub blocks: usize,
    pub values: usize,
    pub differences: Vec<Error>,
}

struct Comparison<'a> {
    original: &'a Module,
    written: &'a Module,
    paths: Paths<'a>,
    found: Found,
}

pub(super) fn modules(
    original: &Module,
    written: &Module,
    catalog: &Catalog,
    moves: Option<&Moves<'_>>,
) -> Found {
    let is_json = (written.own_blocks())
        .any(|block| extension(&written.files[block.body.at.file].path) == "json");
    // Only an app has types for its modules.
    let input_types = moves.map(|_| original.input_types()).unwrap_or_default();
    let [before, after] = [original, written].map(|module| {
        let mut bodies = Bodies {
            module,
            catalog,
            is_json,
            input_types: &input_types,
            speller: Default::default(),
        };
        let mut all = module.declarations();
        for block in all.values_mut().flatten() {
            *block = bodies.block(block, "");
        }
        all
    });
    let mut comparison = Comparison {
        original,
        written,
        paths: Paths::new(original, written, moves),
        found: Found::default(),
    };
    for address in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let sides = [&before, &after].map(|it| it.get(address).into_iter().flatten().collect());
        comparison.blocks(address, sides, [At::default(); 2], false);
    }
    comparison.found
}

/// What an expression is, in words that give no value away.
fn describe(node: &Node) -> String {
    match &node.kind {
        Kind::Null => "null".into(),
        Kind::Bool(_) => "a boolean".into(),
        Kind::Number(_) => "a number".into(),
        Kind::Text(_) => "a string".into(),
        Kind::Template(parts) => format!("a template of {}", counted(parts.len(), "part")),
        Kind::List(items) => format!("a list of {}", counted(items.len(), "item")),
        Kind::Object(entries) => format!("an object with {}", counted(entries.len(), "key")),
        Kind::Name(_) | Kind::Attribute(..) | Kind::Index(..) => "a reference".into(),
        Kind::Splat(..) => "a splat".into(),
        Kind::Call {
            name, arguments, ..
        } => format!(
            "a call of `{name}` with {}",
            counted(arguments.len(), "argument")
        ),
        Kind::Conditional(_) => "a conditional".into(),
        Kind::Unary(sign, _) | Kind::Binary(sign, _) => format!("a `{sign}`"),
        Kind::For(_) => "a `for` expression".into(),
    }
}

/// Whether two expressions are the same but for their parts.
fn is_alike(before: &Node, after: &Node) -> bool {
    let is_same_kind = match (&before.kind, &after.kind) {
        (Kind::Bool(a), Kind::Bool(b)) => a == b,
        (Kind::Number(a), Kind::Number(b)) => a == b,
        (Kind::Text(a), Kind::Text(b))
        | (Kind::Name(a), Kind::Name(b))
        | (Kind::Attribute(_, a), Kind::Attribute(_, b)) => a == b,
        (Kind::Unary(a, _), Kind::Unary(b, _)) | (Kind::Binary(a, _), Kind::Binary(b, _)) => a == b,
        (
            Kind::Call { name, expands, .. },
            Kind::Call {
                name: other,
                expands: too,
                ..
            },
        ) => (name, expands) == (other, too),
        (Kind::For(a), Kind::For(b)) => (a.key.is_some(), a.groups) == (b.key.is_some(), b.groups),
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    is_same_kind && before.children().len() == after.children().len()
}

/// The first parts that differ. A path that `may_move` need only lead to the same.
pub(super) fn first_difference<'n>(
    [before, after]: [&'n Node; 2],
    may_move: bool,
    paths: &Paths<'_>,
) -> Option<[&'n Node; 2]> {
    let is_data = matches!(before.kind, Kind::List(_) | Kind::Object(_));
    let reads_first = matches!(&before.kind, Kind::Call { name, .. } if takes_path(name));
    let found = match is_alike(before, after) {
        false => Some([before, after]),
        true => (before
            .children()
            .into_iter()
            .zip(after.children())
            .enumerate())
        .find_map(|(index, parts)| {
            let may_move = (may_move && is_data) || (reads_first && index == 0);
            first_difference(parts.into(), may_move, paths)
        }),
    };
    found.filter(|_| !may_move || is_data || !paths.lead_to_the_same(before, after))
}

impl Comparison<'_> {
    fn report(&mut self, [before, after]: [At; 2], message: String) {
        let places = (self.original.place(before), self.written.place(after));
        (self.found.differences).push(difference(places.0, &places.1, message));
    }

    /// `around` is where the blocks would be, if they are missing.
    fn blocks(
        &mut self,
        name: &str,
        [before, after]: [Vec<&Block>; 2],
        around: [At; 2],
        is_read: bool,
    ) {
        for index in 0..before.len().max(after.len()) {
            self.found.blocks += 1;
            match (before.get(index), after.get(index)) {
                (Some(a), Some(b)) if (&a.kind, &a.labels) == (&b.kind, &b.labels) => {
                    let is_read = is_read || ["data", "ephemeral", "provider"].contains(&&*a.kind);
                    self.block(name, [a, b], is_read);
                }
                (Some(a), Some(b)) => {
                    self.report(
                        [a.body.at, b.body.at],
                        format!("`{name}` became another kind of block"),
                    );
                }
                (Some(a), None) => self.report([a.body.at, around[1]], format!("`{name}` is lost")),
                (None, Some(b)) => {
                    self.report([around[0], b.body.at], format!("`{name}` is added"))
                }
                (None, None) => {}
            }
        }
    }

    /// If the block `is_read`, its arguments are not kept in the state.
    fn block(&mut self, address: &str, blocks: [&Block; 2], is_read: bool) {
        let around = blocks.map(|it| it.body.at);
        let names = blocks
            .iter()
            .flat_map(|it| &it.body.items)
            .map(Item::field_name);
        for name in names.collect::<BTreeSet<_>>() {
            let path = match &*blocks[0].kind {
                "locals" | "terraform" if address.ends_with(&format!(".{name}")) => {
                    address.to_owned()
                }
                _ => format!("{address}.{name}"),
            };
            let nested = blocks.map(|it| {
                let inner = it.body.items.iter().filter_map(|item| match item {
                    Item::Block(block) if item.field_name() == name => Some(block),
                    _ => None,
                });
                inner.collect()
            });
            self.blocks(&path, nested, around, is_read);
            let may_move = is_read
                || matches!(
                    (&*blocks[0].kind, name),
                    ("module", "source") | ("provisioner", "source" | "script" | "scripts")
                );
            match blocks.map(|it| it.body.get(name)) {
                [Some(before), Some(after)] => {
                    self.value(&path, blocks[0], name, [before, after], may_move)
                }
                [Some(before), None] => {
                    self.report([before.at, around[1]], format!("`{path}` is lost"))
                }
                [None, Some(after)] => {
                    self.report([around[0], after.at], format!("`{path}` is added"))
                }
                [None, None] => {}
            }
        }
    }

    fn value(&mut self, path: &str, block: &Block, name: &str, values: [&Node; 2], may_move: bool) {
        self.found.values += 1;
        let is_local = block.body.get("backend").and_then(Node::text) == Some("local");
        let (states, is_own) = match (&*block.kind, block.labels.first().map(String::as_str), name)
        {
            ("backend", Some("local"), "path" | "workspace_dir") => (vec![values.map(Some)], true),
            ("data", Some("terraform_remote_state"), "config") if is_local => {
                let keys = ["path", "workspace_dir"].iter();
                (
                    keys.map(|key| values.map(|it| it.get(key))).collect(),
                    false,
                )
            }
            _ => (Vec::new(), false),
        };
        for state in states {
            if let [Some(before), Some(after)] = state
                && !self.paths.lead_to_the_same_state(before, after, is_own)
            {
                return self.report(
                    [before.at, after.at],
                    format!("`{path}` leads to another state"),
                );
            }
        }
        if let Some(parts) = first_difference(values, may_move || is_own, &self.paths) {
            let message = match parts.map(describe) {
                [before, after] if before == after => {
                    format!("in `{path}`, {before} became another")
                }
                [before, after] => format!("in `{path}`, {before} became {after}"),
            };
            self.report(parts.map(|it| it.at), message);
        }
    }
}
