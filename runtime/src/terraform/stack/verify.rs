//! Finds the mistakes in a block, each with the path of its field.

use std::borrow::Cow;

use super::known::Known;
use crate::terraform::document::{Attribute, Body, Item, Reading};
use crate::terraform::print::has_template_sequence;
use crate::tree::terraform::{Binder, TerraformOp};
use crate::tree::{FieldPath, Language, Op, Operator, Problem, REDACTED, Requirement, Step, Term};

#[derive(Default)]
pub(in crate::terraform) struct Verifier<'k> {
    /// `None` for a value on its own, which may refer to any stack.
    pub(super) known: Option<&'k Known<'k>>,
    pub is_json: bool,
    /// They have no subject or location yet.
    pub problems: Vec<Problem>,
    /// The providers whose functions are called.
    pub(super) called: Vec<Requirement>,
}

/// Where a term stands.
#[derive(Default)]
struct Position<'t> {
    path: FieldPath<'t>,
    scope: Vec<&'t Binder>,
    /// Inside `try`, `can` or a branch, where an error may never count.
    may_fail: bool,
    is_secret: bool,
}

impl Verifier<'_> {
    pub fn check_body(&mut self, body: &Body) {
        let mut at = Position {
            may_fail: self.known.is_some_and(|known| known.may_be_skipped(body)),
            ..Position::default()
        };
        self.body(body, &mut at);
    }

    pub fn check_term(&mut self, term: &Term) {
        self.term(term, &mut Position::default());
    }

    fn report(&mut self, at: &Position<'_>, message: impl Into<String>) {
        let problem = Problem::new(message).in_field(&at.path);
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn body<'t>(&mut self, body: &'t Body, at: &mut Position<'t>) {
        let (depth, outer_scope) = (at.path.0.len(), at.scope.len());
        at.scope
            .extend(body.binding.as_ref().map(|bound| &bound.binder));
        let (mut previous, mut index) = ("", 0);
        for item in &body.items {
            match item {
                Item::Attribute(attribute) => {
                    if !attribute.name.is_empty() {
                        at.path.0.push(Step::Key(Cow::Borrowed(&attribute.name)));
                    }
                    self.attribute(attribute, at);
                }
                Item::Block(section) => {
                    index = if previous == section.kind {
                        index + 1
                    } else {
                        0
                    };
                    previous = &section.kind;
                    let is_dynamic = section.kind == "dynamic";
                    let kind = (!is_dynamic).then_some(&*section.kind);
                    let names = kind
                        .into_iter()
                        .chain(section.labels.iter().map(String::as_str));
                    at.path.0.extend(names.map(|name| Step::Key(name.into())));
                    if section.repeats && !is_dynamic {
                        at.path.0.push(Step::Index(index));
                    }
                    let outer = at.may_fail;
                    at.may_fail |= is_dynamic;
                    self.body(&section.body, at);
                    at.may_fail = outer;
                }
                Item::Gap => {}
            }
            at.path.0.truncate(depth);
        }
        at.scope.truncate(outer_scope);
    }

    fn attribute<'t>(&mut self, attribute: &'t Attribute, at: &mut Position<'t>) {
        let value = &attribute.value;
        let is_computed = |op: &Op| !matches!(op, Op::Sensitive(_) | Op::Flawed { .. });
        match attribute.reading {
            Reading::Literal if value.any_op(&is_computed) => {
                return self.report(at, "this must be a literal, not an expression");
            }
            Reading::Disputed if self.is_json && has_sequence(value) => self.report(
                at,
                "Terraform and OpenTofu disagree on what `${` and `%{` mean here in JSON; write HCL",
            ),
            Reading::Stored if self.known.is_some_and(|known| known.holds_ephemeral(value)) => {
                self.report(
                    at,
                    "an ephemeral value cannot go into the state; give it to a write-only argument",
                );
            }
            _ => {}
        }
        self.term(value, at);
    }

    fn term<'t>(&mut self, term: &'t Term, at: &mut Position<'t>) {
        match term {
            Term::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    at.path.0.push(Step::Index(index));
                    self.term(item, at);
                    at.path.0.pop();
                }
            }
            Term::Object(entries) => {
                for (key, value) in entries {
                    at.path.0.push(Step::Key(Cow::Borrowed(key)));
                    self.term(value, at);
                    at.path.0.pop();
                }
            }
            Term::Op(op) => {
                if let Some(message) = self.fault(op, at) {
                    self.report(at, message);
                }
                let outer = (at.may_fail, at.is_secret, at.scope.len());
                self.enter(op, at);
                (op.operands().into_iter()).for_each(|operand| self.term(operand, at));
                (at.may_fail, at.is_secret) = (outer.0, outer.1);
                at.scope.truncate(outer.2);
            }
            _ => {}
        }
    }

    fn enter<'t>(&mut self, op: &'t Op, at: &mut Position<'t>) {
        match op {
            Op::Sensitive(_) => at.is_secret = true,
            Op::Conditional { .. } | Op::Terraform(TerraformOp::Raw { .. }) => at.may_fail = true,
            Op::Call { name, .. } => at.may_fail |= name == "try" || name == "can",
            Op::Binary(_, Operator::And | Operator::Or, _) => at.may_fail = true,
            Op::Terraform(TerraformOp::For(each)) => {
                at.may_fail |= each.condition.is_some()
                    || (self.known).is_some_and(|known| known.may_be_empty(&each.collection));
                at.scope.push(&each.binder);
            }
            Op::Terraform(TerraformOp::Provided(provider, _))
                if !self.called.contains(provider) =>
            {
                self.called.push(*provider);
            }
            _ => {}
        }
    }

    fn fault(&self, op: &Op, at: &Position<'_>) -> Option<String> {
        match op {
            Op::Flawed { message, value } => {
                let secret = value
                    .as_ref()
                    .and_then(Term::as_str)
                    .filter(|_| at.is_secret);
                Some(secret.map_or_else(
                    || message.clone(),
                    |secret| message.replace(&format!("`{secret}`"), REDACTED),
                ))
            }
            Op::Symbol(symbol) if !self.known?.owns(symbol) => Some(format!(
                "`{}`, declared at {}, belongs to another stack or template; \
                 make it an output there, and read that with `remote_state`",
                symbol.address, symbol.declared_at
            )),
            Op::Call {
                language: Language::Arm,
                name,
                ..
            } => Some(format!(
                "`{name}` is a function of ARM templates, which Terraform lacks"
            )),
            Op::Terraform(TerraformOp::Bound(binder, _)) if !at.scope.contains(&binder) => Some(
                "this uses the argument of a closure, such as an index or an item, outside of \
                 what that closure made"
                    .to_owned(),
            ),
            Op::Index(collection, index) if !at.may_fail => {
                let collection = match collection.terraform_op() {
                    Some(TerraformOp::Wrapped { resource, .. }) => resource,
                    _ => collection,
                };
                self.known?.missing_item(collection, index)
            }
            _ => None,
        }
    }
}

fn has_sequence(term: &Term) -> bool {
    match term.unmarked() {
        Term::String(text) => has_template_sequence(text),
        Term::List(items) => items.iter().any(has_sequence),
        Term::Object(entries) => {
            (entries.iter()).any(|(key, value)| has_template_sequence(key) || has_sequence(value))
        }
        _ => false,
    }
}
