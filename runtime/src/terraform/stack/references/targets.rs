//! Following an expression to the resources whose identifier it gives.

use super::resource;
use crate::terraform::stack::known::Known;
use crate::terraform::stack::{Content, Entry};
use crate::tree::terraform::{Binder, ItemPart, TerraformOp};
use crate::tree::{Op, Term};

/// The attributes that stand for a resource as a whole.
const IDENTIFIERS: [&str; 4] = ["arn", "id", "name", "self_link"];

/// The functions whose result is made of the items of their arguments.
const JOINING: [&str; 13] = [
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "flatten",
    "one",
    "setunion",
    "sort",
    "tolist",
    "toset",
    "try",
    "values",
];

/// How many operations of one expression are looked at. Written out, it may have billions.
const MOST_STEPS: u32 = 200;

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub entry: &'a Entry,
    /// One of [`IDENTIFIERS`].
    pub attribute: &'a str,
}

pub(super) struct Targets<'a> {
    known: &'a Known<'a>,
    /// The collection whose items each closure is given.
    bound: Vec<(&'a Binder, &'a Term)>,
    steps_left: u32,
    found: Vec<Target<'a>>,
}

impl<'a> Targets<'a> {
    pub fn new(known: &'a Known<'a>) -> Self {
        Self {
            known,
            bound: Vec::new(),
            steps_left: 0,
            found: Vec::new(),
        }
    }

    pub fn bind(&mut self, binder: &'a Binder, collection: &'a Term) {
        self.bound.push((binder, collection));
    }

    /// The identifiers that the value, or one of its items, may be.
    pub fn of(&mut self, value: &'a Term) -> Vec<Target<'a>> {
        let outer = self.bound.len();
        self.steps_left = MOST_STEPS;
        self.follow(value, None);
        self.bound.truncate(outer);
        std::mem::take(&mut self.found)
    }

    /// `attribute` is the identifier that is read of `term`, once the way has passed one.
    fn follow(&mut self, term: &'a Term, attribute: Option<&'a str>) {
        let Some(steps_left) = self.steps_left.checked_sub(1) else {
            return;
        };
        self.steps_left = steps_left;
        let op = match term.unmarked() {
            Term::List(items) => return items.iter().for_each(|it| self.follow(it, attribute)),
            Term::Op(op) => &**op,
            _ => return,
        };
        match op {
            Op::Attribute(base, name) if attribute.is_none() && IDENTIFIERS.contains(&&**name) => {
                self.follow(base, Some(name));
            }
            Op::Symbol(symbol) if self.known.owns(symbol) => {
                let Some(entry) = self.known.first(&symbol.address) else {
                    return;
                };
                match (&entry.content, attribute) {
                    (Content::Local(value), _) => self.follow(value, attribute),
                    (_, Some(attribute)) if resource(entry).is_some() => {
                        self.found.push(Target { entry, attribute });
                    }
                    _ => {}
                }
            }
            Op::Index(collection, _) if self.is_of_one_kind(collection) => {
                self.follow(collection, attribute);
            }
            Op::Conditional {
                then, otherwise, ..
            } => {
                self.follow(then, attribute);
                self.follow(otherwise, attribute);
            }
            Op::Call {
                name, arguments, ..
            } if JOINING.contains(&&**name) => {
                arguments.iter().for_each(|it| self.follow(it, attribute));
            }
            Op::Call {
                name, arguments, ..
            } if name == "element" => {
                if let Some(list) = arguments.first().filter(|it| self.is_of_one_kind(it)) {
                    self.follow(list, attribute);
                }
            }
            Op::Terraform(TerraformOp::For(each)) => {
                self.bind(&each.binder, &each.collection);
                self.follow(&each.value, attribute);
            }
            Op::Terraform(TerraformOp::Bound(binder, ItemPart::Value)) => {
                if let Some(&(_, collection)) = self.bound.iter().find(|(it, _)| *it == binder) {
                    self.follow(collection, attribute);
                }
            }
            _ => {}
        }
    }

    /// Whether it does not matter which item is taken: they are the instances of one resource, or
    /// what one loop makes.
    fn is_of_one_kind(&self, collection: &Term) -> bool {
        match collection.unmarked().op() {
            Some(Op::Symbol(symbol)) => self
                .known
                .first(&symbol.address)
                .and_then(resource)
                .is_some(),
            Some(Op::Terraform(TerraformOp::For(_))) => true,
            _ => false,
        }
    }
}
