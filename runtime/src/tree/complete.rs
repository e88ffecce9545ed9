//! A provider's structs as Terraform values.
//!
//! A struct writes only what was set, and a one-item block as the block itself. As a value, it
//! needs every key, with such blocks in lists: the shape that a reference to it has.

use std::sync::Arc;

use super::terraform::TerraformOp;
use super::{Field, Key, Kind, Op, Syntax, Term};

/// Gives each literal struct in `term` that shape. Doing so twice changes nothing.
pub(crate) fn complete(term: Term, kind: Kind) -> Term {
    if !holds_struct(kind) {
        return term;
    }
    results(term, &|term| match (term, kind) {
        (Term::Object(entries), Kind::Struct(fields)) => object(entries, fields()),
        (Term::List(values), Kind::Tuple(kinds)) if values.len() == kinds.len() => {
            let values = values.into_iter().zip(kinds);
            Term::List(values.map(|(value, kind)| complete(value, *kind)).collect())
        }
        (term, Kind::List(item) | Kind::Set(item) | Kind::Map(item)) => items(term, *item),
        (term, _) => match term.op() {
            Some(Op::Index(base, index)) => {
                results(base.clone(), &|base| items(base, kind)).index(index.clone())
            }
            _ => term,
        },
    })
}

fn holds_struct(kind: Kind) -> bool {
    match kind {
        Kind::Struct(fields) => Field::are_terraforms(fields()),
        Kind::List(item) | Kind::Set(item) | Kind::Map(item) => holds_struct(*item),
        Kind::Tuple(kinds) => kinds.iter().copied().any(holds_struct),
        _ => false,
    }
}

/// Changes each value that `term` can turn out to be, keeping its marks and its conditions.
fn results(mut term: Term, change: &dyn Fn(Term) -> Term) -> Term {
    let passes_on = |op: &Op| matches!(op, Op::Marked(..) | Op::Conditional { .. });
    let op = match &mut term {
        Term::Op(op) if passes_on(op) => Arc::make_mut(op),
        _ => return change(term),
    };
    let inside = |inner: &mut Term| *inner = results(std::mem::replace(inner, Term::Null), change);
    match op {
        Op::Marked(_, inner) => inside(inner),
        Op::Conditional {
            then, otherwise, ..
        } => [then, otherwise].into_iter().for_each(inside),
        _ => {}
    }
    term
}

fn items(collection: Term, kind: Kind) -> Term {
    match collection {
        Term::List(items) => Term::List(items.into_iter().map(|v| complete(v, kind)).collect()),
        Term::Object(entries) => {
            let entries = entries.into_iter();
            Term::Object(entries.map(|(key, v)| (key, complete(v, kind))).collect())
        }
        other => match other.terraform_op() {
            Some(TerraformOp::For(each)) => {
                let mut each = each.clone();
                each.value = complete(each.value, kind);
                TerraformOp::For(each).into()
            }
            _ => other,
        },
    }
}

fn object(mut given: Vec<(Key, Term)>, table: &'static [Field]) -> Term {
    let entry = |field: &Field| {
        let position = given.iter().position(|(key, _)| key == field.name);
        let value = position.map_or(Term::Null, |position| given.swap_remove(position).1);
        let value = results(value, &|value| match (value, field.syntax, field.kind) {
            (Term::Null, Syntax::Block, Kind::Map(_)) => Term::Object(Vec::new()),
            (Term::Null, Syntax::Block, Kind::List(_) | Kind::Set(_)) => Term::List(Vec::new()),
            (value, Syntax::Attribute | Syntax::Block, kind) => complete(value, kind),
            (Term::Null, ..) => Term::List(Vec::new()),
            (value @ Term::List(_), ..) => value,
            (value, _, kind) => Term::List(vec![complete(value, kind)]),
        });
        (Key::Borrowed(field.name), value)
    };
    Term::Object(Field::settable(table).iter().map(entry).collect())
}
