//! Rules in the Common Expression Language, as the Kubernetes API server evaluates them.
//!
//! The library that parses and evaluates them is not the server's, and differs from it in places.
//! So an expression is rewritten to fail wherever its answer might differ, and only one that is
//! plainly false breaks its rule.

mod data;
mod functions;
mod rewrite;
mod worker;

use super::parse::Branch;
use crate::tree::Term;

/// A value as the server's rules see it.
pub(super) struct Subject(kube_cel::cel::Value);

impl Subject {
    /// `branch` has the defaults and the types of the value's parts.
    pub fn new(value: &Term, branch: &Branch) -> Self {
        Self(data::convert(value, Some(branch), 0))
    }

    pub fn breaks(&self, expression: &str) -> bool {
        worker::evaluate(expression, self.0.clone()) == Some(false)
    }
}

#[cfg(test)]
mod tests;
