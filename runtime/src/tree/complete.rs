//! A provider's structs as Terraform values.
//!
//! A struct writes only what was set, and a one-item block as the block itself. As a value, it needs
//! every key, with such blocks in lists, because that is how a reference to it looks. So
//! `{ name = "a", rule = { port = 80 } }` becomes `{ name = "a", size = null, rule = [{ port = 80 }] }`.

use std::collections::HashMap;
use std::mem::{self, Discriminant};

use super::depth::with_room_for;
use super::terraform::TerraformOp;
use super::{Cause, Field, Key, Kind, Node, NodeId, Op, Syntax, Term};

/// Completes each literal struct in `term`. Doing so twice changes nothing.
pub(crate) fn complete(term: Term, kind: Kind) -> Term {
    start(term, kind, false)
}

/// Likewise for a value that goes straight into an argument, which can do without the keys that its
/// schema calls optional.
pub(crate) fn complete_argument(term: Term, kind: Kind) -> Term {
    start(term, kind, true)
}

fn start(term: Term, kind: Kind, is_argument: bool) -> Term {
    if !holds_struct(kind) {
        return term;
    }
    let depth = term.depth();
    let complete = || {
        let done = HashMap::new();
        Completion { is_argument, done }.term(term, Relation::Value, kind)
    };
    with_room_for(depth, complete)
        .unwrap_or_else(|problem| Term::mistake(Cause::OverLimit, problem.message(), None))
}

fn holds_struct(kind: Kind) -> bool {
    match kind {
        Kind::Struct(fields) => Field::are_terraforms(fields()),
        Kind::List(item) | Kind::Set(item) | Kind::Map(item) => holds_struct(*item),
        Kind::Tuple(kinds) => kinds.iter().copied().any(holds_struct),
        _ => false,
    }
}

/// How a term relates to the kind that goes with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    /// It is of that kind.
    Value,
    /// Each of its items is.
    Collection,
    /// It is, and it is the value of a field that is written as blocks.
    Blocks,
    /// It is, and it is the one block that its field can have.
    OnlyBlock,
}

/// An operation, and what it is completed as. A kind is told by its variant and its field table.
type Task = (NodeId, Relation, Discriminant<Kind>, Option<*const Field>);

struct Completion {
    /// Until it goes into an operation. The branches of a conditional need the same keys.
    is_argument: bool,
    /// What became of each large operation, which is kept so that its identity is not used again.
    done: HashMap<Task, (Node, Term)>,
}

impl Completion {
    fn term(&mut self, term: Term, relation: Relation, kind: Kind) -> Term {
        let node = match term {
            term if matches!(relation, Relation::Value | Relation::Collection)
                && !holds_struct(kind) =>
            {
                return term;
            }
            Term::Op(node) => node,
            data => return self.data(data, relation, kind),
        };
        if !node.is_heavy() {
            return self.operation(&node, relation, kind);
        }
        let table = kind.struct_fields().map(<[Field]>::as_ptr);
        let key = (node.id(), relation, mem::discriminant(&kind), table);
        if let Some((_, done)) = self.done.get(&key) {
            return done.clone();
        }
        let done = self.operation(&node, relation, kind);
        self.done.insert(key, (node, done.clone()));
        done
    }

    fn data(&mut self, data: Term, relation: Relation, kind: Kind) -> Term {
        match (relation, data, kind) {
            (Relation::Blocks, Term::Null, Kind::Map(_)) => Term::Object(Vec::new()),
            (Relation::Blocks, Term::Null, Kind::List(_) | Kind::Set(_))
            | (Relation::OnlyBlock, Term::Null, _) => Term::List(Vec::new()),
            (Relation::OnlyBlock, list @ Term::List(_), _) => list,
            (Relation::OnlyBlock, block, _) => {
                Term::List(vec![self.term(block, Relation::Value, kind)])
            }
            (Relation::Collection, Term::List(items), _) => {
                let item = |item| self.term(item, Relation::Value, kind);
                Term::List(items.into_iter().map(item).collect())
            }
            (Relation::Collection, Term::Object(entries), _) => {
                let entry = |(key, value)| (key, self.term(value, Relation::Value, kind));
                Term::Object(entries.into_iter().map(entry).collect())
            }
            (Relation::Collection, other, _) => other,
            (_, Term::Object(entries), Kind::Struct(fields)) => self.object(entries, fields()),
            (_, Term::List(items), Kind::Tuple(kinds)) if items.len() == kinds.len() => {
                let item = |(item, kind): (_, &Kind)| self.term(item, Relation::Value, *kind);
                Term::List(items.into_iter().zip(kinds).map(item).collect())
            }
            (_, data, Kind::List(item) | Kind::Set(item) | Kind::Map(item)) => {
                self.data(data, Relation::Collection, *item)
            }
            (_, other, _) => other,
        }
    }

    /// Completes each value that the operation can turn out to give.
    fn operation(&mut self, node: &Node, relation: Relation, kind: Kind) -> Term {
        let was_argument = self.is_argument;
        self.is_argument &= matches!(**node, Op::Marked(..));
        let completed = match (&**node, relation, kind) {
            (Op::Marked(mark, value), ..) => self
                .term(value.clone(), relation, kind)
                .marked(mark.clone()),
            (
                Op::Conditional {
                    condition,
                    then,
                    otherwise,
                },
                ..,
            ) => Op::Conditional {
                condition: condition.clone(),
                then: self.term(then.clone(), relation, kind),
                otherwise: self.term(otherwise.clone(), relation, kind),
            }
            .into(),
            (Op::Missing, ..) => Term::Op(node.clone()),
            (_, Relation::OnlyBlock, _) => {
                Term::List(vec![self.operation(node, Relation::Value, kind)])
            }
            (Op::Terraform(TerraformOp::For(each)), Relation::Collection, _) => {
                let mut each = each.clone();
                each.value = self.term(each.value, Relation::Value, kind);
                TerraformOp::For(each).into()
            }
            (_, Relation::Collection, _) => Term::Op(node.clone()),
            (_, _, Kind::List(item) | Kind::Set(item) | Kind::Map(item)) => {
                self.operation(node, Relation::Collection, *item)
            }
            (Op::Index(base, index), ..) => {
                (self.term(base.clone(), Relation::Collection, kind)).index(index.clone())
            }
            _ => Term::Op(node.clone()),
        };
        self.is_argument = was_argument;
        completed
    }

    fn object(&mut self, mut given: Vec<(Key, Term)>, table: &'static [Field]) -> Term {
        let entry = |field: &Field| {
            let value = match given.iter().position(|(key, _)| key == field.name) {
                Some(position) => given.swap_remove(position).1,
                None if self.is_argument && field.nullable => return None,
                None => Term::Null,
            };
            let relation = match field.syntax {
                Syntax::Attribute => Relation::Value,
                Syntax::Block => Relation::Blocks,
                Syntax::OneItemListBlock | Syntax::OneItemSetBlock => Relation::OnlyBlock,
            };
            Some((
                Key::Borrowed(field.name),
                self.term(value, relation, field.kind),
            ))
        };
        Term::Object(Field::settable(table).iter().filter_map(entry).collect())
    }
}
