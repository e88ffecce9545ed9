//! Terraform's part of the check stage: what it would refuse in a block, by the path of the field.

use std::borrow::Cow;
use std::collections::HashMap;

use super::known::Known;
use crate::check::{Findings, Format, Walk};
use crate::terraform::document::{Attribute, Body, Item, Reading};
use crate::terraform::print::has_template_sequence;
use crate::tree::terraform::{Binder, TerraformOp};
use crate::tree::{Cause, Language, Op, Operator, Requirement, Step, Term};

#[derive(Default)]
pub(in crate::terraform) struct Verifier<'k> {
    /// `None` for a value on its own, which may refer to any stack.
    pub(super) known: Option<&'k Known<'k>>,
    pub is_json: bool,
    /// The providers whose functions are called.
    pub(super) called: Vec<Requirement>,
}

impl<'k> Verifier<'k> {
    /// `parts` are the locals that were made of the body's repeated parts. Each is checked where it
    /// is first used, so that a mistake in it has the path of that field.
    pub fn check_body(&mut self, body: &Body, parts: &[(String, Term)], findings: &mut Findings) {
        let may_be_skipped = self.known.is_some_and(|known| known.may_be_skipped(body));
        (self.start(parts, may_be_skipped)).body(body, &mut findings.walk());
    }

    pub fn check_term(&mut self, term: &Term, parts: &[(String, Term)], findings: &mut Findings) {
        findings.walk().term(term, &mut self.start(parts, false));
    }

    fn start<'t>(
        &mut self,
        parts: &'t [(String, Term)],
        may_be_skipped: bool,
    ) -> Position<'t, '_, 'k> {
        Position {
            verifier: self,
            scope: Vec::new(),
            unchecked: parts.iter().map(|(name, part)| (&**name, part)).collect(),
            may_be_skipped,
        }
    }
}

/// What holds at the place that a walk has come to.
struct Position<'t, 'v, 'k> {
    verifier: &'v mut Verifier<'k>,
    /// The closures whose arguments can be used here.
    scope: Vec<&'t Binder>,
    /// The repeated parts that are still to be checked, by the name of their local.
    unchecked: HashMap<&'t str, &'t Term>,
    /// Inside `try`, `can` or a branch, where an error may never count.
    may_be_skipped: bool,
}

impl<'t> Position<'t, '_, '_> {
    fn body(&mut self, body: &'t Body, walk: &mut Walk<'t, '_>) {
        let (depth, outer_scope) = (walk.path.0.len(), self.scope.len());
        (self.scope).extend(body.binding.as_ref().map(|bound| &bound.binder));
        let (mut previous, mut index) = ("", 0);
        let field = |name: &'t str| (!name.is_empty()).then_some(Step::Key(Cow::Borrowed(name)));
        for item in &body.items {
            match item {
                Item::Attribute(attribute) => {
                    walk.path.0.extend(field(&attribute.name));
                    self.attribute(attribute, walk);
                }
                Item::Warning(name, warning) => {
                    walk.path.0.extend(field(name));
                    walk.report(warning.cause, &warning.message);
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
                    walk.path.0.extend(names.map(|name| Step::Key(name.into())));
                    if section.repeats && !is_dynamic {
                        walk.path.0.push(Step::Index(index));
                    }
                    let outer = self.may_be_skipped;
                    self.may_be_skipped |= is_dynamic;
                    self.body(&section.body, walk);
                    self.may_be_skipped = outer;
                }
                Item::Gap => {}
            }
            walk.path.0.truncate(depth);
        }
        self.scope.truncate(outer_scope);
    }

    fn attribute(&mut self, attribute: &'t Attribute, walk: &mut Walk<'t, '_>) {
        let (value, known) = (&attribute.value, self.verifier.known);
        let is_computed = |op: &Op| !matches!(op, Op::Marked(..) | Op::Missing);
        match attribute.reading {
            Reading::Literal if value.any_op(&is_computed) => {
                return walk.report(Cause::NotAllowed, "this must be a literal, not an expression");
            }
            Reading::Disputed if self.verifier.is_json && has_sequence(value) => walk.report(
                Cause::NotAllowed,
                "Terraform and OpenTofu disagree on what `${` and `%{` mean here in JSON; write HCL",
            ),
            Reading::Stored if known.is_some_and(|known| known.holds_ephemeral(value)) => {
                walk.report(
                    Cause::ExposedSecret,
                    "an ephemeral value cannot go into the state; give it to a write-only argument",
                );
            }
            _ => {}
        }
        walk.term(value, self);
    }

    /// Notes what holds inside an operation.
    fn enter(&mut self, op: &'t Op) {
        let Verifier { known, called, .. } = self.verifier;
        match op {
            Op::Conditional { .. }
            | Op::Terraform(TerraformOp::Raw { .. })
            | Op::Binary(_, Operator::And | Operator::Or, _) => self.may_be_skipped = true,
            Op::Call { name, .. } => self.may_be_skipped |= name == "try" || name == "can",
            Op::Terraform(TerraformOp::For(each)) => {
                self.may_be_skipped |= each.condition.is_some()
                    || known.is_some_and(|known| known.may_be_empty(&each.collection));
                self.scope.push(&each.binder);
            }
            Op::Terraform(TerraformOp::Provided(provider, _)) if !called.contains(provider) => {
                called.push(*provider);
            }
            _ => {}
        }
    }

    /// Why the operation refers to something that is not there, if it does.
    fn broken_reference(&self, op: &Op) -> Option<String> {
        let known = self.verifier.known;
        match op {
            Op::Symbol(symbol) if !known?.owns(symbol) => Some(format!(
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
            Op::Terraform(TerraformOp::Bound(binder, _)) if !self.scope.contains(&binder) => Some(
                "this uses the argument of a closure, such as an index or an item, outside of \
                 what that closure made"
                    .to_owned(),
            ),
            Op::Index(collection, index) if !self.may_be_skipped => {
                let collection = match collection.terraform_op() {
                    Some(TerraformOp::Wrapped { resource, .. }) => resource,
                    _ => collection,
                };
                known?.missing_item(collection, index)
            }
            _ => None,
        }
    }
}

impl<'t> Format<'t> for Position<'t, '_, '_> {
    fn operation(&mut self, op: &'t Op, walk: &mut Walk<'t, '_>) {
        if let Some(message) = self.broken_reference(op) {
            walk.report(Cause::InvalidReference, message);
        }
        if let Op::Symbol(symbol) = op
            && let Some(name) = symbol.address.strip_prefix("local.")
            && let Some(part) = self.unchecked.remove(name)
        {
            walk.term(part, self);
        }
        let (may_be_skipped, scope) = (self.may_be_skipped, self.scope.len());
        self.enter(op);
        walk.operands(op, self);
        self.may_be_skipped = may_be_skipped;
        self.scope.truncate(scope);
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
