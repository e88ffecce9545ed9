//! Resolves data, operators and calls.

use super::{Meaning, Resolver, unknown};
use crate::arm::scope;
use crate::arm::syntax::{self, call, join, text};
use crate::azure::Scope;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Key, Language, Mark, Op, Operator, Step, Term};
use crate::typed::Type;

impl Resolver<'_> {
    pub(super) fn term(&mut self, term: &Term) -> Term {
        match term {
            Term::List(items) => {
                let item = |(index, item)| self.below(Step::Index(index), |this| this.term(item));
                Term::List(items.iter().enumerate().map(item).collect())
            }
            Term::Object(entries) => {
                let entry = |(key, value): &(Key, Term)| {
                    let step = Step::Key(key.clone());
                    (key.clone(), self.below(step, |this| this.term(value)))
                };
                Term::Object(entries.iter().map(entry).collect())
            }
            Term::Op(_) if self.room.is_exhausted() => unknown(),
            Term::Op(op) => self.op(op, term),
            literal => literal.clone(),
        }
    }

    fn call<'t>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'t Term>) -> Term {
        call(
            name.to_owned(),
            arguments.into_iter().map(|it| self.term(it)),
        )
    }

    fn op(&mut self, op: &Op, whole: &Term) -> Term {
        match op {
            Op::Marked(Mark::InOwnGroup, id) if self.context.scope == Scope::Subscription => {
                let id = self.term(id);
                self.out_of_scope(scope::NO_OWN_GROUP, id)
            }
            // `access` needs to see that a handle's field is marked as a secret.
            Op::Marked(Mark::Sensitive, value) if matches!(value.op(), Some(Op::Attribute(..))) => {
                self.access(whole)
            }
            Op::Marked(_, value) => self.term(value),
            Op::Symbol(_) | Op::Attribute(..) | Op::Index(..) => self.access(whole),
            Op::Only(list) => self.call("first", [list]),
            Op::Template(parts) => {
                let mut pieces = Vec::new();
                self.pieces(parts, &mut pieces);
                join(pieces)
            }
            Op::Call {
                language: Language::Arm,
                name,
                arguments,
            } => match (&**name, &arguments[..]) {
                ("lambda", [variable, body]) => self.lambda(variable, body),
                (_, [id, ..]) if syntax::lists_secrets(op) && self.is_nested(id) => self.fail(
                    Cause::NotAllowed,
                    "ARM would ask for these keys before the nested deployment has made the \
                     resource; put both in a template for that resource group",
                ),
                (_, [condition, then, otherwise]) if syntax::is_call(op, "if") => {
                    self.conditional(condition, [then, otherwise])
                }
                _ => self.function(name, arguments),
            },
            Op::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional(condition, [then, otherwise]),
            Op::Not(operand) => self.call("not", [operand]),
            Op::Negate(operand) => self.call("sub", [&0.to_term(), operand]),
            Op::Binary(left, operator, right) => self.binary(left, *operator, right),
            Op::Terraform(TerraformOp::Entries(entries)) => {
                self.call("createObject", entries.iter().flat_map(|(k, v)| [k, v]))
            }
            // The walk has reported these.
            Op::Missing | Op::Call { .. } | Op::Terraform(_) => unknown(),
        }
    }

    /// Appends the resolved parts of a text, and those of the texts inside it.
    fn pieces(&mut self, parts: &[Term], pieces: &mut Vec<Term>) {
        for part in parts {
            if let Some(Op::Template(inner)) = part.unmarked().op() {
                self.pieces(inner, pieces);
                continue;
            }
            pieces.push(match self.term(part) {
                Term::Number(number) => text(number.to_string()),
                Term::Bool(value) => text(value.to_string()),
                other => other,
            });
        }
    }

    /// A call of a function that the program named.
    fn function(&mut self, name: &str, arguments: &[Term]) -> Term {
        if let Some(message) = scope::misplaced_function(self.place, name) {
            return self.fail(Cause::NotAllowed, message);
        }
        let resolved = self.call(name, arguments);
        match scope::missing_function(self.context.scope, name) {
            Some(message) => self.out_of_scope(message, resolved),
            None => resolved,
        }
    }

    fn conditional(&mut self, condition: &Term, branches: [&Term; 2]) -> Term {
        let condition = self.term(condition);
        let [then, otherwise] = self.skippable(|this| branches.map(|it| this.term(it)));
        call("if", [condition, then, otherwise])
    }

    fn binary(&mut self, left: &Term, operator: Operator, right: &Term) -> Term {
        let name = match operator {
            Operator::Add => "add",
            Operator::Subtract => "sub",
            Operator::Multiply => "mul",
            Operator::Divide => "div",
            Operator::Remainder => "mod",
            Operator::Equal => return self.call("equals", [left, right]),
            Operator::NotEqual => return call("not", [self.call("equals", [left, right])]),
            Operator::Less => "less",
            Operator::LessOrEqual => "lessOrEquals",
            Operator::Greater => "greater",
            Operator::GreaterOrEqual => "greaterOrEquals",
            Operator::And => "and",
            Operator::Or => "or",
        };
        let is_fraction =
            |it: &Term| matches!(it.unmarked(), Term::Number(n) if n.as_i64().is_none());
        if is_fraction(left) || is_fraction(right) {
            return self.fail(Cause::InvalidValue, "ARM calculates with integers only");
        }
        self.call(name, [left, right])
    }

    fn lambda(&mut self, variable: &Term, body: &Term) -> Term {
        let Some(Op::Symbol(variable)) = variable.op() else {
            return self.call("lambda", [variable, body]);
        };
        // The items are numbered across the template, since one lambda may end up inside another.
        self.context.lambdas += 1;
        let name = text(format!("item{}", self.context.lambdas));
        let value = call("lambdaVariables", [name.clone()]);
        self.locals.push((variable.clone(), value));
        // The list may be empty.
        let body = self.skippable(|this| this.term(body));
        self.locals.pop();
        let is_item = |op: &Op| syntax::is_call(op, "lambdaVariables");
        let reads_by_item = |op: &Op| {
            syntax::reads_resource(op) && op.operands().iter().any(|it| it.any_op(&is_item))
        };
        if body.any_op(&reads_by_item) {
            return self.fail(
                Cause::NotAllowed,
                "ARM cannot read a resource that the item of a `map` or `filter` picks",
            );
        }
        call("lambda", [name, body])
    }

    /// Whether `term` uses a resource that is in a nested deployment.
    fn is_nested(&self, term: &Term) -> bool {
        term.any_op(&|op| {
            let Op::Symbol(symbol) = op else { return false };
            let meaning = self.context.meanings.get(&symbol.address);
            matches!(meaning, Some(Meaning::Resource(it)) if it.deployment.is_some())
        })
    }
}
