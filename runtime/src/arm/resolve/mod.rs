//! Turns the terms that a program gave into ARM's own functions, and notes what each depends on.
//!
//! For example, `&size * 2` is resolved to `mul(parameters('size'), 2)`. A resolved term has no
//! marks and no symbols: besides data it holds only calls, templates, attributes and indices.

mod operations;
mod symbols;

use std::collections::{BTreeSet, HashMap};

use super::check::{ArmFunctions, BeforeDeployment};
use super::handles::Deployed;
use super::known::Known;
use super::limits::{self, ExpressionLengths, Room};
use super::reads::Reads;
use super::scope::Place;
use super::syntax::{self, call};
use crate::azure::{ResourceType, Scope};
use crate::check::{Findings, Format};
use crate::tree::{Cause, FieldPath, Key, Op, Origin, Step, Symbol, Term};

/// What an entry of the template means to those after it.
pub(super) enum Meaning {
    Parameter(Term),
    Variable {
        /// What a use of it is written as: `variables('name')`, or its value if that reads a resource.
        term: Term,
        /// Its value with no other variable in it. `None` if that is too large to write.
        inlined: Option<Term>,
        needs: BTreeSet<usize>,
    },
    Resource(Box<Deployed>),
    Existing {
        ty: ResourceType,
        id: Term,
        needs: BTreeSet<usize>,
    },
    /// An output, which nothing can refer to, or an entry whose problem has been reported.
    Nothing,
}

/// What is known across the entries of one template.
pub(super) struct Context {
    origin: Origin,
    pub scope: Scope,
    /// By address, such as `parameters.size`.
    pub meanings: HashMap<String, Meaning>,
    pub known: Known,
    /// What is read from each resource in a nested deployment, by the resource's position.
    pub reads: HashMap<usize, Reads>,
    lambdas: usize,
}

impl Context {
    pub fn new(origin: Origin, scope: Scope) -> Self {
        Self {
            origin,
            scope,
            meanings: HashMap::new(),
            known: Known::default(),
            reads: HashMap::new(),
            lambdas: 0,
        }
    }
}

/// Resolves the terms of one entry.
pub(super) struct Resolver<'a> {
    pub context: &'a mut Context,
    /// What loop indices and lambda variables stand for.
    pub locals: Vec<(Symbol, Term)>,
    pub place: Place,
    /// Whether a variable is replaced by its value.
    pub inline_variables: bool,
    /// Whether a deployment may never use this entry, as when a resource has a condition.
    pub may_be_unused: bool,
    /// The positions of the resources that must be deployed first.
    pub needs: BTreeSet<usize>,
    pub findings: Findings,
    /// Inside a branch of `if` or a lambda, which ARM may never evaluate.
    may_be_skipped: bool,
    path: FieldPath<'static>,
    room: Room,
}

impl<'a> Resolver<'a> {
    pub fn new(context: &'a mut Context) -> Self {
        Self {
            context,
            locals: Vec::new(),
            place: Place::Other,
            inline_variables: false,
            may_be_unused: false,
            needs: BTreeSet::new(),
            findings: Findings::default(),
            may_be_skipped: false,
            path: FieldPath::default(),
            room: Room::new(),
        }
    }

    /// Checks and resolves the entry's own value.
    pub fn value(&mut self, term: &Term) -> Term {
        let resolved = self.unwritten_value(term);
        self.check_lengths(&resolved);
        resolved
    }

    /// Likewise, for a value that may not be written where it is given.
    pub fn unwritten_value(&mut self, term: &Term) -> Term {
        (self.within_room(term))
            .unwrap_or_else(|| self.fail(Cause::OverLimit, limits::out_of_room()))
    }

    /// The value with every variable in it replaced. `None` if that is too large to write.
    pub fn inlined(&mut self, term: &Term) -> Option<Term> {
        let outer = std::mem::replace(&mut self.inline_variables, true);
        let resolved = self.within_room(term);
        self.inline_variables = outer;
        resolved
    }

    /// Checks and resolves one of the entry's fields.
    pub fn field(&mut self, name: impl Into<Key>, term: &Term) -> Term {
        self.below(Step::Key(name.into()), |this| this.value(term))
    }

    /// Likewise, for the fields that ARM works out before it deploys anything.
    pub fn early_field(&mut self, name: impl Into<Key>, term: &Term) -> Term {
        self.below(Step::Key(name.into()), |this| {
            let resolved = this.value(term);
            this.check(&resolved, &mut BeforeDeployment);
            resolved
        })
    }

    pub fn check_lengths(&mut self, resolved: &Term) {
        self.check(resolved, &mut ExpressionLengths);
    }

    /// Reports a problem in the field that is being resolved.
    pub fn report(&mut self, cause: Cause, message: impl Into<String>) {
        self.findings.report(cause, &self.path, message);
    }

    /// Reports an error, and gives a stand-in for the value that has it.
    pub fn fail(&mut self, cause: Cause, message: impl Into<String>) -> Term {
        self.report(cause, message);
        unknown()
    }

    /// Notes the resources in `term` as needed, without reading anything from them.
    pub fn wait_for(&mut self, term: &Term) {
        self.below(Step::Key("dependsOn".into()), |this| {
            term.each_op(&mut |op| {
                if let Op::Symbol(symbol) = op
                    && this.locals.iter().all(|(local, _)| local != symbol)
                {
                    let _ = this.look_up(symbol);
                }
            });
        });
    }

    fn within_room(&mut self, term: &Term) -> Option<Term> {
        self.room = Room::new();
        if !self.room.take_expressions(term) {
            return None;
        }
        self.check(term, &mut ArmFunctions);
        let resolved = self.term(term);
        self.room.held(&resolved).then_some(resolved)
    }

    fn check<'t>(&mut self, term: &'t Term, format: &mut impl Format<'t>) {
        let mut walk = self.findings.walk();
        walk.path = self.path.clone();
        walk.term(term, format);
    }

    fn below<T>(&mut self, step: Step<'static>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.0.push(step);
        let result = work(self);
        self.path.0.pop();
        result
    }

    fn skippable<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.may_be_skipped, true);
        let result = work(self);
        self.may_be_skipped = outer;
        result
    }

    /// Reports that `resolved` means nothing at this template's scope, and gives what to go on with.
    /// That is no error in a branch, which the program may have guarded.
    fn out_of_scope(&mut self, message: &str, resolved: Term) -> Term {
        if !self.may_be_skipped {
            return self.fail(Cause::NotAllowed, message);
        }
        self.report(Cause::DoubtfulScope, message);
        resolved
    }
}

/// Stands in for what has a problem. It is an expression, so that no later check judges it.
fn unknown() -> Term {
    call("null", [])
}

/// Whether `resolved` only stands in for a value whose problem has been reported.
pub(super) fn is_unknown(resolved: &Term) -> bool {
    resolved.op().is_some_and(|op| syntax::is_call(op, "null"))
}
