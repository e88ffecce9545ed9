//! The state of the function that builds the stack. Each kind of block adds its methods to it.

use std::collections::HashSet;

use crate::convert::rust::{Code, Statement, word};
use crate::convert::translate::Translator;
use crate::convert::types::Ty;
use crate::input::hcl::At;
use crate::input::hcl::requirements::Providers;
use crate::model::Presence;

/// The function that builds the stack, while it is written.
pub(super) struct Stack<'a> {
    pub translator: Translator<'a>,
    pub providers: &'a Providers,
    /// The identities of the blocks that an override file adds to, which may lack what is required.
    pub overridden: &'a HashSet<Vec<String>>,
    pub objects: Vec<Object>,
    /// The first place that can be written only as JSON again.
    pub needs_json: Option<At>,
}

/// A call of one of the stack's methods, and what references to its result then mean.
pub(super) struct Call {
    pub code: Code,
    pub handle: Option<Ty>,
}

pub(super) fn call(method: &str, arguments: Vec<Code>, handle: Option<Ty>) -> Call {
    Call {
        code: word("stack").method(method, arguments),
        handle,
    }
}

impl Stack<'_> {
    pub fn push(&mut self, code: Code) {
        self.translator.statements.push(Statement::effect(code));
    }
}

/// A struct in an `object!`.
pub(super) struct Object {
    pub name: String,
    /// Each field's name and type, as Rust source has them.
    pub spelled: Vec<(String, Code)>,
    pub fields: Vec<(String, Ty, Presence)>,
    pub ty: Ty,
}
