//! Writing the repeated parts of a large expression once, as locals.
//!
//! A local differs from the expression in its place in three ways, each of which limits this:
//!
//! - It cannot see `count.index`, `each`, `self` or a loop's item, and some blocks cannot see it.
//! - It is one value for all instances, where `uuid()` would give each its own.
//! - It is evaluated even if nothing needs it. So a part that may be passed over, as in the branch
//!   of a conditional, is written `try([part], [])` and used as `local.name[0]`. That fails when the
//!   part would have, and only then.

use std::collections::HashMap;
use std::panic::Location;

use super::known::Known;
use super::{Entry, Stack};
use crate::terraform::document::{Body, Item, Reading, Repeats, is_repetitive};
use crate::tree::terraform::{Binder, TerraformOp, call};
use crate::tree::{Cause, Node, NodeId, Op, Term};

/// The kinds of top-level block whose arguments can refer to a local.
const SEE_LOCALS: [&str; 9] = [
    "check",
    "data",
    "ephemeral",
    "import",
    "locals",
    "module",
    "output",
    "provider",
    "resource",
];
/// Those of them whose arguments Terraform may never need.
const MAY_BE_UNUSED: [&str; 3] = ["check", "import", "provider"];
/// The functions that give another result each time.
const IMPURE: [&str; 3] = ["bcrypt", "timestamp", "uuid"];

/// The locals that have been made for one stack.
pub(super) struct Sharing<'a> {
    stack: &'a Stack,
    known: &'a Known<'a>,
    /// Each name and value, in the order in which they were made.
    pub locals: Vec<(String, Term)>,
    /// What stands for each operation that has a local. The operation is kept for its identity.
    shared: HashMap<NodeId, (Node, Rewritten)>,
    /// The number of the last local that is named after each block.
    numbers: HashMap<&'a str, u32>,
}

/// What holds where an attribute stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    /// The name of the top-level block.
    owner: &'a str,
    sees_locals: bool,
    is_evaluated: bool,
}

/// A term with its repeated parts replaced, and what is known of it.
#[derive(Clone)]
struct Rewritten {
    term: Term,
    /// The closures whose arguments it uses from outside.
    free: Vec<Binder>,
    /// It has raw code, which may name anything, or an impure function.
    is_tied_to_place: bool,
    /// It reads something other than a variable, which a plan may not know yet.
    may_be_unknown: bool,
    /// It is a string, a number or a boolean.
    is_scalar: bool,
}

/// Whether [`Sharing::apply`] has anything to do.
pub(super) fn has_repeats(body: &Body) -> bool {
    (body.attributes()).any(|attribute| is_repetitive(&attribute.value))
        || body.blocks().any(|section| has_repeats(&section.body))
}

impl<'a> Sharing<'a> {
    pub fn new(stack: &'a Stack, known: &'a Known<'a>) -> Self {
        Self {
            stack,
            known,
            locals: Vec::new(),
            shared: HashMap::new(),
            numbers: HashMap::new(),
        }
    }

    /// Rewrites the repetitive expressions of an entry's body, and marks those that stay so.
    pub fn apply(&mut self, entry: &'a Entry, body: &mut Body) {
        let kind = &*entry.kind;
        let site = Site {
            owner: entry.labels.last().map_or(kind, String::as_str),
            sees_locals: SEE_LOCALS.contains(&kind),
            is_evaluated: !MAY_BE_UNUSED.contains(&kind),
        };
        let has_instances = kind == "locals" || !self.known.may_be_skipped(body);
        self.body(body, site, has_instances);
    }

    /// `has_instances` is whether the block is sure to be there at least once.
    fn body(&mut self, body: &mut Body, site: Site<'a>, has_instances: bool) {
        for item in &mut body.items {
            match item {
                Item::Attribute(it) if is_repetitive(&it.value) => {
                    let is_expression = matches!(it.reading, Reading::Expression | Reading::Stored);
                    let counts_instances = it.name == "count" || it.name == "for_each";
                    let is_needed =
                        (has_instances || counts_instances) && it.name != "error_message";
                    let site = Site {
                        sees_locals: site.sees_locals && is_expression,
                        is_evaluated: site.is_evaluated && is_needed,
                        ..site
                    };
                    it.value = self.expression(&it.value, site);
                }
                Item::Block(section) => {
                    // Those of a provisioner are evaluated on apply, and at a destroy may name no local.
                    let provisions = section.kind == "provisioner" || section.kind == "connection";
                    let site = Site {
                        sees_locals: site.sees_locals && !provisions,
                        is_evaluated: site.is_evaluated && has_instances,
                        ..site
                    };
                    self.body(&mut section.body, site, section.kind != "dynamic");
                }
                _ => {}
            }
        }
    }

    fn expression(&mut self, value: &Term, site: Site<'a>) -> Term {
        let made = self.locals.len();
        let mut value = value.clone();
        if site.sees_locals {
            let mut rewrite = Rewrite {
                repeats: Repeats::of(&value, site.is_evaluated),
                sharing: self,
                owner: site.owner,
                done: HashMap::new(),
            };
            value = rewrite.term(&value).term;
        }
        if !is_repetitive(&value) && !self.locals[made..].iter().any(|it| is_repetitive(&it.1)) {
            return value;
        }
        let reason = match site.sees_locals {
            true => {
                "the repeated part uses a closure's argument, raw code or a function such as \
                 `uuid`, or is a collection that may never be needed"
            }
            false => "Terraform allows no local here",
        };
        let message = format!(
            "this uses the same part again and again, and each use is written out in full, since \
             {reason}; build it so that each step uses the one before only once"
        );
        Term::mistake(Cause::RepeatedExpression, message, Some(value))
    }

    /// Makes a local such as `size_part_3`, and gives the reference to it.
    fn declare(&mut self, owner: &'a str, value: Term) -> Term {
        let number = self.numbers.entry(owner).or_default();
        let name = loop {
            *number += 1;
            let name = format!("{owner}_part_{number}");
            if self.known.first(&format!("local.{name}")).is_none() {
                break name;
            }
        };
        let symbol = (self.stack).symbol(format!("local.{name}"), Location::caller());
        self.locals.push((name, value));
        Op::Symbol(symbol).into()
    }
}

/// The work on one attribute.
struct Rewrite<'s, 'a> {
    sharing: &'s mut Sharing<'a>,
    owner: &'a str,
    repeats: Repeats,
    /// What became of each repeated operation that got no local.
    done: HashMap<NodeId, Rewritten>,
}

impl Rewrite<'_, '_> {
    fn term(&mut self, term: &Term) -> Rewritten {
        let Term::Op(node) = term else {
            return self.parts(term);
        };
        let shared = self.sharing.shared.get(&node.id()).map(|(_, it)| it);
        if let Some(done) = shared.or(self.done.get(&node.id())) {
            return done.clone();
        }
        let mut rewritten = self.parts(term);
        if !self.repeats.is_repeated(node) {
            return rewritten;
        }
        let is_certain = self.repeats.is_certain(node);
        // `try` makes all of a collection unknown if any of it is, and a plan could then replace
        // a resource for a value that has not changed.
        let survives_try = rewritten.is_scalar || !rewritten.may_be_unknown;
        if !rewritten.free.is_empty() || rewritten.is_tied_to_place || !(is_certain || survives_try)
        {
            self.done.insert(node.id(), rewritten.clone());
            return rewritten;
        }
        rewritten.term = if is_certain {
            self.sharing.declare(self.owner, rewritten.term)
        } else {
            let outcomes = vec![Term::List(vec![rewritten.term]), Term::List(Vec::new())];
            let local = self.sharing.declare(self.owner, call("try", outcomes));
            local.index(Term::Number(0.into()))
        };
        (self.sharing.shared).insert(node.id(), (node.clone(), rewritten.clone()));
        rewritten
    }

    /// Rewrites what is inside a term.
    fn parts(&mut self, term: &Term) -> Rewritten {
        let mut whole = Rewritten {
            term: term.clone(),
            free: Vec::new(),
            is_tied_to_place: false,
            may_be_unknown: false,
            is_scalar: false,
        };
        let mut op = term.op().cloned();
        let parts = match (&mut op, &mut whole.term) {
            (Some(op), _) => op.operands_mut(),
            (_, Term::List(items)) => items.iter_mut().collect(),
            (_, Term::Object(entries)) => entries.iter_mut().map(|(_, it)| it).collect(),
            (_, literal) => {
                whole.is_scalar = !matches!(literal, Term::Null);
                return whole;
            }
        };
        let mut scalars = Vec::new();
        for part in parts {
            let rewritten = self.term(part);
            *part = rewritten.term;
            for binder in rewritten.free {
                if !whole.free.contains(&binder) {
                    whole.free.push(binder);
                }
            }
            whole.is_tied_to_place |= rewritten.is_tied_to_place;
            whole.may_be_unknown |= rewritten.may_be_unknown;
            scalars.push(rewritten.is_scalar);
        }
        let Some(op) = op else { return whole };
        match &op {
            Op::Terraform(TerraformOp::Bound(binder, _)) => whole.free.push(binder.clone()),
            Op::Terraform(TerraformOp::For(each)) => whole.free.retain(|it| *it != each.binder),
            Op::Terraform(TerraformOp::Raw { .. }) => whole.is_tied_to_place = true,
            Op::Call { name, .. } => whole.is_tied_to_place |= IMPURE.contains(&&**name),
            Op::Symbol(symbol) => whole.may_be_unknown = !symbol.address.starts_with("var."),
            Op::Binary(..) | Op::Not(_) | Op::Negate(_) | Op::Template(_) => whole.is_scalar = true,
            // Its branches have one type, and a mark has that of its value.
            Op::Conditional { .. } => whole.is_scalar = scalars[1] || scalars[2],
            Op::Marked(..) => whole.is_scalar = scalars[0],
            _ => {}
        }
        whole.term = op.into();
        whole
    }
}
