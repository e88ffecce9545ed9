//! The state of the function that builds the stack. Each kind of block adds its methods to it.

use std::collections::HashSet;

use super::draft::Unit;
use super::{Guesses, Module, Site};
use crate::convert::rust::{Code, Passed, Statement, word};
use crate::convert::translate::Translator;
use crate::convert::types::Ty;
use crate::input::hcl::At;
use crate::input::hcl::requirements::Providers;
use crate::model::Presence;

/// The function that builds the stack, while it is written.
pub(super) struct Stack<'a> {
    pub translator: Translator<'a>,
    pub module: &'a Module,
    pub providers: &'a Providers,
    /// The identities of the blocks that an override file adds to, which may lack what is required.
    pub overridden: &'a HashSet<Vec<String>>,
    pub guesses: &'a Guesses,
    pub site: &'a Site<'a>,
    /// One for each file, by its position.
    pub units: Vec<Unit>,
    pub objects: Vec<Object>,
    /// The stacks that it has links to, by their positions.
    pub given: Vec<(usize, Passed)>,
    pub has_requirements: bool,
    /// The first place that can be written only as JSON again.
    pub needs_json: Option<At>,
}

/// A call of one of the stack's methods, and what references to its result then mean.
pub(super) struct Call {
    pub code: Code,
    pub handle: Option<Ty>,
    /// The Rust type of the result, unless that is an `Expr`.
    pub handle_type: Option<Code>,
}

pub(super) fn call(method: &str, arguments: Vec<Code>, handle: Option<Ty>) -> Call {
    Call {
        code: word("stack").method(method, arguments),
        handle,
        handle_type: None,
    }
}

impl Stack<'_> {
    pub fn push(&mut self, code: Code) {
        self.translator.statements.push(Statement::effect(code));
    }
}

pub(super) type ObjectField = (String, Ty, Presence);

/// A struct in an `object!`.
pub(super) struct Object {
    pub name: String,
    pub fields: Vec<ObjectField>,
    pub ty: Ty,
}
