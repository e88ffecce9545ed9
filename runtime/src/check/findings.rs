//! The problems of one subject, with its secrets kept out of their messages.

use std::fmt;

use super::Walk;
use crate::tree::{Cause, Problem, REDACTED, Severity};

/// What is wrong with one resource or object. The problems have no subject or location yet.
///
/// A message may quote a value between backticks. If a walk has met that value as a secret,
/// [`finish`](Self::finish) takes it out again, whichever check wrote the message.
#[derive(Default)]
pub(crate) struct Findings {
    problems: Vec<Problem>,
    pub(super) secrets: Vec<String>,
}

impl Findings {
    /// Starts a walk at the subject itself.
    pub fn walk<'t>(&mut self) -> Walk<'t, '_> {
        Walk::new(self)
    }

    /// Notes a problem, unless it has been noted already.
    pub fn report(&mut self, cause: Cause, path: impl fmt::Display, message: impl Into<String>) {
        self.add(Problem::new(cause, message).in_field(path));
    }

    pub fn add(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Whether nothing can be written. A broken rule does not count, since it may be waived.
    pub fn has_errors(&self) -> bool {
        let is_error = |it: &Problem| it.severity() == Severity::Error && it.rule().is_none();
        self.problems.iter().any(is_error)
    }

    /// The texts that walks have met as secrets.
    pub fn secrets(&self) -> &[String] {
        &self.secrets
    }

    pub fn finish(mut self) -> Vec<Problem> {
        for problem in &mut self.problems {
            for secret in &self.secrets {
                problem.replace_in_message(&format!("`{secret}`"), REDACTED);
            }
        }
        self.problems
    }
}

impl Extend<Problem> for Findings {
    fn extend<I: IntoIterator<Item = Problem>>(&mut self, problems: I) {
        problems.into_iter().for_each(|problem| self.add(problem));
    }
}
