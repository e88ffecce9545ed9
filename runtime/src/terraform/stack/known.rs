//! What can be told about a value before Terraform runs, by following references.
//!
//! Nothing here may refuse what Terraform accepts, so whatever is not certain is left unsaid.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::{Content, Entry, Stack};
use crate::terraform::document::{Body, Reading};
use crate::terraform::language::parts::{Repeat, Subject};
use crate::tree::terraform::TerraformOp;
use crate::tree::{Kind, Mark, Mode, Node, NodeId, Op, Symbol, Term};

/// How many references one question may follow. There must be a limit, since a visitor can make
/// two resources refer to each other.
const MOST_REFERENCES: u32 = 200;

/// How far one question may recurse, through operations and references together.
const MOST_DEPTH: u32 = 600;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Whole,
    AnyPart,
}

pub(super) struct Known<'a> {
    stack: &'a Stack,
    positions: HashMap<&'a str, usize>,
    /// Each resource's value, once something has asked for it.
    values: Vec<OnceCell<Term>>,
    references_left: Cell<u32>,
    /// The large operations that one question has been through, and for which part of it.
    seen: RefCell<HashSet<(NodeId, Extent)>>,
    /// How many operations deep the question is.
    depth: Cell<u32>,
    has_ephemerals: bool,
}

/// A quality that passes from a value to what is computed from it.
#[derive(Clone, Copy)]
enum Quality {
    Sensitive,
    /// Sensitive whichever argument a function turns out to choose.
    SurelySensitive,
    Ephemeral,
}

fn is_ephemeral(entry: &Entry) -> bool {
    matches!(entry.content, Content::Variable { is_ephemeral, .. } if is_ephemeral)
        || entry.kind == Mode::Ephemeral.keyword()
}

impl<'a> Known<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        let mut positions = HashMap::with_capacity(stack.entries.len());
        for (position, entry) in stack.entries.iter().enumerate() {
            positions.entry(entry.address.as_str()).or_insert(position);
        }
        Self {
            stack,
            positions,
            values: vec![OnceCell::new(); stack.entries.len()],
            references_left: Cell::new(0),
            seen: RefCell::default(),
            depth: Cell::new(0),
            has_ephemerals: stack.entries.iter().any(is_ephemeral),
        }
    }

    /// The first entry that has this address.
    pub fn first(&self, address: &str) -> Option<&'a Entry> {
        Some(&self.stack.entries[*self.positions.get(address)?])
    }

    pub fn owns(&self, symbol: &Symbol) -> bool {
        symbol.origin == self.stack.origin
    }

    fn entry(&self, term: &Term) -> Option<(usize, &'a Entry)> {
        match term.unmarked().op()? {
            Op::Symbol(symbol) if self.owns(symbol) => {
                let position = *self.positions.get(symbol.address.as_str())?;
                Some((position, &self.stack.entries[position]))
            }
            _ => None,
        }
    }

    /// Whether Terraform may never look up what a top-level block refers to: the block may have no
    /// instances, or it is a `moved`, which names instances that are gone.
    pub fn may_be_skipped(&self, body: &Body) -> bool {
        let has_switch = |body: &Body| body.attributes().any(|it| it.name == "enabled");
        let is_skipped = body
            .attributes()
            .next()
            .is_some_and(|first| match &*first.name {
                "count" | "for_each" => self.may_be_empty(&first.value),
                "from" => first.reading == Reading::Bare,
                _ => false,
            });
        is_skipped || (body.blocks()).any(|it| it.kind == "lifecycle" && has_switch(&it.body))
    }

    /// Whether a count may be 0, or a collection may have no items.
    pub fn may_be_empty(&self, term: &Term) -> bool {
        self.start_question();
        let items = term.arguments_of("toset").and_then(<[Term]>::first);
        match self.literal(items.unwrap_or(term)) {
            Term::Number(count) => count.as_i64() == Some(0),
            Term::List(items) => items.is_empty(),
            Term::Object(entries) => entries.is_empty(),
            _ => true,
        }
    }

    /// Why a resource with `count` or `for_each` is sure to have no instance of this key, if it is.
    pub fn missing_instance(&self, resource: &Entry, key: &Term) -> Option<String> {
        let symbol = (self.stack).symbol(resource.address.clone(), resource.caller);
        self.missing_item(&Op::Symbol(symbol).into(), key)
    }

    /// Why `collection[index]` is sure to fail, if it is.
    pub fn missing_item(&self, collection: &Term, index: &Term) -> Option<String> {
        self.start_question();
        let repeat = self
            .entry(collection)
            .and_then(|(_, entry)| match &entry.content {
                Content::Resource(parts) => parts.repeat.as_ref(),
                _ => None,
            });
        let length = match (repeat, index.unmarked()) {
            (Some(Repeat::ForEach(_, keys)), Term::String(key)) => {
                let keys = keys
                    .arguments_of("toset")
                    .and_then(<[Term]>::first)
                    .unwrap_or(keys);
                let is_other = |item: &Term| item.as_str().is_some_and(|item| item != key);
                let is_missing = match self.literal(keys) {
                    Term::List(items) => items.iter().all(is_other),
                    object @ Term::Object(_) => object.get(key).is_none(),
                    _ => false,
                };
                return is_missing.then(|| format!("{collection:?} has no instance {key:?}"));
            }
            (Some(Repeat::Count(_, count)), Term::Number(_)) => match self.literal(count) {
                Term::Number(count) => count.as_i64()?,
                _ => return None,
            },
            (None, Term::Number(_)) => match self.literal(collection) {
                Term::List(items) => i64::try_from(items.len()).ok()?,
                _ => return None,
            },
            _ => return None,
        };
        let Term::Number(index) = index.unmarked() else {
            return None;
        };
        let plural = if length == 1 { "" } else { "s" };
        (!index
            .as_i64()
            .is_some_and(|index| (0..length).contains(&index)))
        .then(|| format!("there is no index {index} in a list of {length} item{plural}"))
    }

    pub fn holds_secret(&self, term: &Term, kind: Kind) -> bool {
        self.holds_secret_as(Quality::Sensitive, term, kind)
    }

    /// Whether Terraform is sure to find a secret in it.
    pub fn surely_holds_secret(&self, term: &Term, kind: Kind) -> bool {
        self.holds_secret_as(Quality::SurelySensitive, term, kind)
    }

    fn holds_secret_as(&self, quality: Quality, term: &Term, kind: Kind) -> bool {
        self.start_question();
        self.holds(term, quality)
            || (self.is_in_resource(term) && kind.any_field(|field| field.sensitive))
    }

    pub fn holds_ephemeral(&self, term: &Term) -> bool {
        self.start_question();
        self.has_ephemerals && self.holds(term, Quality::Ephemeral)
    }

    fn start_question(&self) {
        self.references_left.set(MOST_REFERENCES);
        self.seen.borrow_mut().clear();
    }

    /// Asks about an operation, unless this question has asked before or has gone too deep.
    /// An earlier yes would have ended the question, so the answer is no then.
    fn ask_once(&self, term: &Term, extent: Extent, ask: impl FnOnce() -> bool) -> bool {
        let is_new = |node: &Node| self.seen.borrow_mut().insert((node.id(), extent));
        let depth = self.depth.get();
        if depth > MOST_DEPTH || matches!(term, Term::Op(node) if node.is_heavy() && !is_new(node))
        {
            return false;
        }
        self.depth.set(depth + 1);
        let answer = ask();
        self.depth.set(depth);
        answer
    }

    fn is_in_resource(&self, term: &Term) -> bool {
        match term.op() {
            Some(Op::Attribute(base, _) | Op::Index(base, _) | Op::Only(base)) => {
                self.is_in_resource(base)
            }
            // A module's struct has its inputs, and a reference to it holds none of those.
            _ => self.entry(term).is_some_and(|(_, entry)| {
                matches!(&entry.content, Content::Resource(parts) if parts.module_type().is_none())
            }),
        }
    }

    /// What a reference leads to, without its marks.
    fn literal<'t>(&'t self, mut term: &'t Term) -> &'t Term {
        while let Some(next) = self.follow(term.unmarked()) {
            term = next;
        }
        term.unmarked()
    }

    /// The term that a reference was given, if there is one.
    fn follow<'t>(&'t self, term: &'t Term) -> Option<&'t Term> {
        let op = term.op()?;
        self.references_left
            .set(self.references_left.get().checked_sub(1)?);
        match op {
            Op::Symbol(_) => self.value(term),
            Op::Attribute(base, name) => self.literal(base).get(name),
            Op::Index(base, index) => match (self.literal(base), index.unmarked()) {
                (Term::List(items), Term::Number(index)) => {
                    items.get(usize::try_from(index.as_i64()?).ok()?)
                }
                // A one-item block is given as the block, and referred to as a list.
                (block @ Term::Object(_), Term::Number(_)) => Some(block),
                (map, Term::String(key)) => map.get(key),
                _ => None,
            },
            _ => None,
        }
    }

    fn value(&self, symbol: &Term) -> Option<&Term> {
        let (position, entry) = self.entry(symbol)?;
        match &entry.content {
            Content::Local(value) => Some(value),
            // An argument reads back as it was given only in a plain managed resource. A data
            // source, a patch or `ignore_changes` can each give it another value.
            Content::Resource(parts) if entry.kind == Mode::Managed.keyword() => {
                let Subject::Typed { value, .. } = &parts.subject else {
                    return None;
                };
                let is_as_given = parts.wrapper().is_none()
                    && parts.repeat.is_none()
                    && parts.patches.is_empty()
                    && parts
                        .lifecycle
                        .attributes()
                        .all(|a| a.name != "ignore_changes");
                is_as_given.then(|| self.values[position].get_or_init(|| value.to_term_or_null()))
            }
            _ => None,
        }
    }

    /// Whether the value as a whole has the quality.
    fn has(&self, term: &Term, quality: Quality) -> bool {
        self.ask_once(term, Extent::Whole, || self.whole_has(term, quality))
    }

    fn whole_has(&self, term: &Term, quality: Quality) -> bool {
        let Some(op) = term.op() else {
            return false;
        };
        let any = |terms: Vec<&Term>| terms.into_iter().any(|term| self.has(term, quality));
        let is_own = match (op, quality) {
            (Op::Marked(Mark::Sensitive, _), Quality::Sensitive | Quality::SurelySensitive) => true,
            (Op::Symbol(_), Quality::Ephemeral) => {
                self.entry(term).is_some_and(|(_, e)| is_ephemeral(e))
            }
            (Op::Call { name, .. }, _) if clears(name, quality) => false,
            _ if choices(op, quality).is_some() => {
                (choices(op, quality).into_iter().flatten()).all(|choice| self.has(choice, quality))
            }
            (Op::Terraform(TerraformOp::For(each)), _) => self.has(&each.collection, quality),
            (Op::Terraform(TerraformOp::Raw { .. } | TerraformOp::Entries(_)), _) => false,
            _ => any(op.operands()),
        };
        is_own
            || self
                .follow(term)
                .is_some_and(|next| self.has(next, quality))
    }

    /// Whether the value, or any part of it, has the quality.
    fn holds(&self, term: &Term, quality: Quality) -> bool {
        self.ask_once(term, Extent::AnyPart, || self.part_has(term, quality))
    }

    fn part_has(&self, term: &Term, quality: Quality) -> bool {
        let holds = |term: &Term| self.holds(term, quality);
        match term {
            Term::List(items) => items.iter().any(holds),
            Term::Object(entries) => entries.iter().any(|(_, value)| holds(value)),
            Term::Op(_) if self.has(term, quality) => true,
            Term::Op(op) => match &**op {
                Op::Call { name, .. } if clears(name, quality) || PICKING.contains(&&**name) => {
                    false
                }
                op if choices(op, quality).is_some() => {
                    choices(op, quality).into_iter().flatten().all(holds)
                }
                Op::Terraform(TerraformOp::For(each)) => holds(&each.value),
                Op::Call { .. }
                | Op::Marked(..)
                | Op::Template(_)
                | Op::Conditional { .. }
                | Op::Terraform(TerraformOp::Entries(_)) => op.operands().into_iter().any(holds),
                _ => self.follow(term).is_some_and(holds),
            },
            _ => false,
        }
    }
}

/// The functions whose result may leave out those parts of their arguments that have the quality.
const PICKING: &[&str] = &["element", "keys", "length", "lookup", "matchkeys", "slice"];

/// For a call that passes on the quality of only the argument that it chooses: the arguments that
/// must all have it for the result to be sure to.
fn choices(op: &Op, quality: Quality) -> Option<&[Term]> {
    let Op::Call {
        name, arguments, ..
    } = op
    else {
        return None;
    };
    let is_declared = |term: &Term| matches!(term.op(), Some(Op::Symbol(_)));
    let cannot_fail = |term: &Term| match term.unmarked().op() {
        Some(Op::Attribute(resource, _)) => term != term.unmarked() && is_declared(resource),
        _ => is_declared(term.unmarked()),
    };
    match (&**name, quality) {
        (_, Quality::Sensitive) => None,
        ("try", _) => {
            let last = arguments.iter().position(cannot_fail);
            Some(last.map_or(arguments, |last| &arguments[..=last]))
        }
        ("lookup", _) => arguments.get(..1),
        _ => None,
    }
}

fn clears(function: &str, quality: Quality) -> bool {
    match quality {
        Quality::Sensitive | Quality::SurelySensitive => {
            ["nonsensitive", "issensitive", "can"].contains(&function)
        }
        Quality::Ephemeral => ["ephemeralasnull", "can"].contains(&function),
    }
}
