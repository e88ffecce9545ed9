//! An operation inside a term, shared by every expression that uses it.
//!
//! Expressions are graphs, not trees: after `x = &x + &x` both sides are one node. Sixty such steps
//! make sixty nodes that stand for 2^60 when written out, and a loop can chain a hundred thousand.
//! So each node knows its size, and nothing here visits a large one twice or recurses through it.

use std::collections::HashSet;
use std::mem;
use std::ops::Deref;
use std::sync::Arc;

use super::depth::{self, MOST_LEVELS};
use super::{Cause, Op, Term};

/// Up to this weight, plain recursion is quick and shallow.
const LIGHT: u64 = 64;

#[derive(Clone)]
pub struct Node(Arc<Measured>);

#[derive(Clone)]
struct Measured {
    op: Op,
    size: Size,
}

#[derive(Clone, Copy)]
struct Size {
    depth: u32,
    weight: u64,
}

impl Size {
    /// The size of something that holds these terms.
    fn around<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Self {
        let add = |sum: Self, inner: Self| Self {
            depth: sum.depth.max(inner.depth + 1),
            weight: sum.weight.saturating_add(inner.weight),
        };
        (terms.into_iter().map(Self::of)).fold(
            Self {
                depth: 1,
                weight: 1,
            },
            add,
        )
    }

    fn of(term: &Term) -> Self {
        match term {
            Term::Op(node) => node.0.size,
            Term::List(items) => Self::around(items),
            Term::Object(entries) => Self::around(entries.iter().map(|(_, value)| value)),
            _ => Self {
                depth: 1,
                weight: 1,
            },
        }
    }
}

/// The identity of a node, for as long as the node lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(usize);

impl Node {
    pub(crate) fn id(&self) -> NodeId {
        NodeId(Arc::as_ptr(&self.0).addr())
    }

    /// As [`Term::weight`].
    pub(crate) fn weight(&self) -> u64 {
        self.0.size.weight
    }

    /// Whether a walk should remember it, so as not to go through it again.
    pub(crate) fn is_heavy(&self) -> bool {
        self.weight() > LIGHT
    }

    /// For changing the value inside a mark. The mark keeps the size that it had, which is harmless
    /// since the operations inside have their own.
    pub(super) fn mark_mut(&mut self) -> &mut Op {
        &mut Arc::make_mut(&mut self.0).op
    }
}

impl Deref for Node {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0.op
    }
}

impl From<Op> for Term {
    fn from(op: Op) -> Self {
        let size = Size::around(op.operands());
        if size.depth > MOST_LEVELS {
            let message = format!(
                "this expression is more than {MOST_LEVELS} operations deep, which is the limit; \
                 work on a list instead, or give its parts names with `local`"
            );
            return Term::mistake(Cause::OverLimit, message, None);
        }
        depth::note(size.depth);
        Term::Op(Node(Arc::new(Measured { op, size })))
    }
}

impl Term {
    /// How many values and operations it has when it is written out in full.
    pub(crate) fn weight(&self) -> u64 {
        Size::of(self).weight
    }

    /// How many levels of collections and operations it has.
    pub(crate) fn depth(&self) -> u32 {
        Size::of(self).depth
    }

    /// Whether any operation at any depth passes a test.
    pub(crate) fn any_op(&self, test: &impl Fn(&Op) -> bool) -> bool {
        self.find_op(&mut |op| test(op))
    }

    /// Shows `visit` every operation at any depth, at least once.
    pub(crate) fn each_op(&self, visit: &mut impl FnMut(&Op)) {
        self.find_op(&mut |op| {
            visit(op);
            false
        });
    }

    fn find_op(&self, test: &mut dyn FnMut(&Op) -> bool) -> bool {
        let mut seen = HashSet::new();
        let mut pending = Vec::new();
        let mut next = Some(self);
        while let Some(term) = next {
            match term {
                Term::List(items) => pending.extend(items.iter().rev()),
                Term::Object(entries) => pending.extend(entries.iter().rev().map(|(_, it)| it)),
                Term::Op(node) if node.is_heavy() && !seen.insert(node.id()) => {}
                Term::Op(node) if test(node) => return true,
                Term::Op(node) => pending.extend(node.operands().into_iter().rev()),
                _ => {}
            }
            next = pending.pop();
        }
        false
    }
}

/// Takes the terms out of an operation, and leaves nulls in their place.
fn take_operands(op: &mut Op) -> Vec<Term> {
    let take = |operand| mem::replace(operand, Term::Null);
    op.operands_mut().into_iter().map(take).collect()
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        if !self.is_heavy() {
            return **self == **other;
        }
        let mut seen = HashSet::new();
        let mut pending = vec![(Term::Op(self.clone()), Term::Op(other.clone()))];
        while let Some(pair) = pending.pop() {
            match pair {
                (Term::Op(left), Term::Op(right)) if left.is_heavy() => {
                    if left.id() == right.id() || !seen.insert((left.id(), right.id())) {
                        continue;
                    }
                    let [mut left, mut right] = [left, right].map(|node| Op::clone(&node));
                    let operands = take_operands(&mut left).into_iter();
                    pending.extend(operands.zip(take_operands(&mut right)));
                    if left != right {
                        return false;
                    }
                }
                (Term::List(left), Term::List(right)) if left.len() == right.len() => {
                    pending.extend(left.into_iter().zip(right));
                }
                (Term::Object(left), Term::Object(right))
                    if (left.iter().map(|it| &it.0)).eq(right.iter().map(|it| &it.0)) =>
                {
                    pending.extend(left.into_iter().zip(right).map(|(a, b)| (a.1, b.1)));
                }
                (Term::Object(_), _) => return false,
                (left, right) if left != right => return false,
                _ => {}
            }
        }
        true
    }
}

impl Drop for Measured {
    fn drop(&mut self) {
        if u64::from(self.size.depth) <= LIGHT {
            return;
        }
        let mut pending = take_operands(&mut self.op);
        while let Some(term) = pending.pop() {
            match term {
                Term::List(items) => pending.extend(items),
                Term::Object(entries) => pending.extend(entries.into_iter().map(|(_, it)| it)),
                Term::Op(node) => {
                    if let Some(mut last) = Arc::into_inner(node.0) {
                        pending.extend(take_operands(&mut last.op));
                    }
                }
                _ => {}
            }
        }
    }
}
