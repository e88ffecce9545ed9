//! What a program has said about warnings.

use crate::tree::{Error, Problem, Result, Severity};

#[derive(Clone, Default)]
pub(crate) struct WarningPolicy {
    /// Each warning's name, and its subject.
    pub allowed: Vec<(String, String)>,
    pub denies: bool,
}

impl WarningPolicy {
    /// The warnings that the program has not allowed.
    pub fn warnings(&self, mut problems: Vec<Problem>) -> Vec<Problem> {
        problems.retain(|it| it.severity() == Severity::Warning && !self.allows(it));
        problems
    }

    /// Fails unless the output may be written, and otherwise gives the warnings to show.
    pub fn judge(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        problems.retain(|it| it.severity() == Severity::Error || !self.allows(it));
        if self.denies {
            problems.iter_mut().for_each(Problem::deny);
        }
        Error::check(problems.clone())?;
        Ok(problems)
    }

    fn allows(&self, warning: &Problem) -> bool {
        (self.allowed.iter())
            .any(|(name, subject)| name == warning.name() && subject == warning.subject())
    }
}

/// The public methods about warnings, for a type with a `policy` field and a `problems` method.
/// They are the same for stacks, charts and templates.
macro_rules! warning_methods {
    () => {
        /// What is probably a mistake, although it does not stop writing.
        ///
        /// The calls that write files print these to standard error.
        pub fn warnings(&self) -> Vec<crate::tree::Problem> {
            self.policy.warnings(self.problems())
        }

        /// Accepts one warning for one subject, by the [`name`](crate::Problem::name) and the
        /// [`subject`](crate::Problem::subject) that it shows. An error cannot be allowed.
        pub fn allow(&mut self, name: &str, subject: &str) {
            (self.policy.allowed).push((name.to_owned(), subject.to_owned()));
        }

        /// Makes an error of every warning that is not [allowed](Self::allow).
        pub fn deny_warnings(&mut self) {
            self.policy.denies = true;
        }
    };
}
pub(crate) use warning_methods;
