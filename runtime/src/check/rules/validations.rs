//! The CEL rules at one place in a type.

use super::Failure;
use super::parse::{Branch, Rule, Test};
use crate::tree::Term;

/// Each rule of `branch` that is an expression and does not pass, with the reason.
#[cfg(feature = "cel")]
pub(super) fn judge<'b>(branch: &'b Branch, value: &Term) -> Vec<(&'b Rule, Failure)> {
    let subject = std::cell::LazyCell::new(|| super::cel::Subject::new(value, branch));
    let broken = expressions(branch).filter(|(_, expression)| subject.breaks(expression));
    let explained = broken.map(|(rule, expression)| {
        let message = rule.message.clone().unwrap_or_else(|| {
            let words: Vec<&str> = expression.split_whitespace().collect();
            format!("this must satisfy `{}`", words.join(" "))
        });
        (rule, Failure::Broken(message))
    });
    explained.collect()
}

#[cfg(not(feature = "cel"))]
pub(super) fn judge<'b>(branch: &'b Branch, _: &Term) -> Vec<(&'b Rule, Failure)> {
    let first = expressions(branch).next();
    Vec::from_iter(first.map(|(rule, _)| (rule, Failure::Unchecked("cel"))))
}

fn expressions(branch: &Branch) -> impl Iterator<Item = (&Rule, &str)> {
    branch.rules.iter().filter_map(|rule| match &rule.test {
        Test::Cel(expression) => Some((rule, expression.as_str())),
        _ => None,
    })
}
