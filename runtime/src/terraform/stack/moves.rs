//! `moved` blocks that lead nowhere. Terraform follows them without a word, finds no configuration
//! at the new address, and plans to destroy what was moved.

use super::known::Known;
use super::{Content, Entry};
use crate::check::nearest;
use crate::terraform::language::parts::Repeat;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Op, Problem, Term};

/// An address such as `module.net["a"].google_x.y[0]`, as its names and its keys.
#[derive(Default, PartialEq)]
struct Address(Vec<Piece>);

#[derive(PartialEq)]
enum Piece {
    Name(String),
    Key(Term),
}

impl Address {
    /// `None` unless the entry has that argument, and it is an address.
    fn in_argument(entry: &Entry, name: &str) -> Option<Self> {
        let Content::Body(body) = &entry.content else {
            return None;
        };
        Self::of(&body.attributes().find(|it| it.name == name)?.value)
    }

    fn of(term: &Term) -> Option<Self> {
        let names = |text: &str| text.split('.').map(|it| Piece::Name(it.into())).collect();
        let (mut address, last) = match term.unmarked().op()? {
            Op::Symbol(symbol) => return Some(Self(names(&symbol.address))),
            Op::Terraform(TerraformOp::Builtin(text)) => return Some(Self(names(text))),
            Op::Attribute(base, name) => (Self::of(base)?, Piece::Name(name.to_string())),
            Op::Index(base, key) => (Self::of(base)?, Piece::Key(key.clone())),
            _ => return None,
        };
        address.0.push(last);
        Some(address)
    }

    /// Whether one of the two is the other, or a part of it.
    fn overlaps(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0) || other.0.starts_with(&self.0)
    }
}

/// The address of a resource or a module call, however it was added.
fn declared(entry: &Entry) -> Option<String> {
    match &*entry.kind {
        "resource" => Some(entry.labels.join(".")),
        "module" => Some(format!("module.{}", entry.labels.concat())),
        _ => None,
    }
}

/// A warning for each `moved` whose target is neither declared nor moved or removed in its turn.
pub(super) fn check<'a>(entries: &'a [Entry], known: &Known<'a>) -> Vec<(&'a Entry, Problem)> {
    let moves = |entry: &&Entry| entry.kind == "moved" || entry.kind == "removed";
    let sources: Vec<(&Entry, Address)> = (entries.iter().filter(moves))
        .filter_map(|entry| Some((entry, Address::in_argument(entry, "from")?)))
        .collect();
    let warning = |(entry, from): &(&'a Entry, Address)| {
        let to = Address::in_argument(entry, "to")?;
        let goes_on =
            |(other, from): &(&Entry, Address)| !std::ptr::eq(*other, *entry) && from.overlaps(&to);
        let reason =
            undeclared(from, &to, entries, known).filter(|_| !sources.iter().any(goes_on))?;
        let message = format!("{reason}, so a plan would destroy what is moved there");
        Some((
            *entry,
            Problem::new(Cause::MovedToNowhere, message).in_field("to"),
        ))
    };
    sources.iter().filter_map(warning).collect()
}

/// Why the stack has nothing at `to`, if that is certain. The inside of a module is not known.
fn undeclared(
    from: &Address,
    to: &Address,
    entries: &[Entry],
    known: &Known<'_>,
) -> Option<String> {
    let [Piece::Name(ty), Piece::Name(name), rest @ ..] = &to.0[..] else {
        return None;
    };
    let address = format!("{ty}.{name}");
    let Some(target) = known.first(&address).filter(|_| ty != "data") else {
        let all: Vec<String> = entries.iter().filter_map(declared).collect();
        if ty == "data" || all.contains(&address) {
            return None;
        }
        return Some(match nearest(&address, all.iter().map(String::as_str)) {
            Some(other) => format!("the stack has no `{address}` (the nearest is `{other}`)"),
            None => format!("the stack has no `{address}`"),
        });
    };
    let Content::Resource(parts) = &target.content else {
        return None;
    };
    // It can be given instances by other means, such as `set_attribute`.
    let arguments = parts.arguments();
    if (arguments.attributes()).any(|it| it.name == "count" || it.name == "for_each") {
        return None;
    }
    let is_one_instance = !rest.is_empty() || matches!(from.0.last(), Some(Piece::Key(_)));
    match (&parts.repeat, rest.first()) {
        (None, Some(Piece::Key(_))) => Some(format!("`{address}` has no `count` or `for_each`")),
        (Some(Repeat::Count(..)), Some(Piece::Key(Term::String(_)))) => {
            Some(format!("`{address}` has `count`, whose keys are numbers"))
        }
        (Some(Repeat::ForEach(..)), Some(Piece::Key(Term::Number(_)))) => Some(format!(
            "`{address}` has `for_each`, whose keys are strings"
        )),
        (Some(_), Some(Piece::Key(key))) => known.missing_instance(target, key),
        (Some(Repeat::ForEach(..)), _) if is_one_instance => Some(format!(
            "`{address}` has `for_each`, but this names none of its keys"
        )),
        _ => None,
    }
}
