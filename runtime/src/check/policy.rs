//! What a program has said about warnings.

use crate::tree::{Cause, Error, Problem, Result, Severity};

#[derive(Clone, Default)]
pub(crate) struct WarningPolicy {
    /// Each warning's name, and its subject.
    pub allowed: Vec<(String, String)>,
    /// Each rule that does not hold, and for which subject.
    pub waived: Vec<(String, String)>,
    pub denies: bool,
}

impl WarningPolicy {
    /// The warnings that the program has not allowed.
    pub fn warnings(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let mut problems = self.remaining(problems);
        problems.retain(|it| it.severity() == Severity::Warning);
        problems
    }

    /// Fails unless the output may be written, and otherwise gives the warnings to show.
    pub fn judge(&self, problems: Vec<Problem>) -> Result<Vec<Problem>> {
        let problems = self.apply(problems);
        Error::check(problems.clone())?;
        Ok(problems)
    }

    /// The problems that count, with the warnings as errors if the program denies them.
    pub fn apply(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let mut problems = self.remaining(problems);
        if self.denies {
            problems.iter_mut().for_each(Problem::deny);
        }
        problems
    }

    fn remaining(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let mut remaining: Vec<Problem> = Vec::new();
        let lacks_cel = problems.iter().any(|it| it.rule() == Some("cel"));
        for problem in problems {
            // That a feature is off is said once, and not of each subject that needs it.
            let problem = match (problem.cause(), problem.rule()) {
                // The one feature turns on the other.
                (Cause::UncheckedRules, Some("patterns")) if lacks_cel => continue,
                (Cause::UncheckedRules, Some(feature)) => {
                    let once =
                        Problem::new(Cause::UncheckedRules, problem.message()).about(feature);
                    if remaining.contains(&once) {
                        continue;
                    }
                    once
                }
                _ => problem,
            };
            if !self.excuses(&problem) {
                remaining.push(problem);
            }
        }
        remaining
    }

    fn excuses(&self, problem: &Problem) -> bool {
        let lists = |list: &[(String, String)], name: &str| {
            (list.iter()).any(|(listed, subject)| listed == name && subject == problem.subject())
        };
        problem.rule().is_some_and(|rule| lists(&self.waived, rule))
            || (problem.severity() == Severity::Warning && lists(&self.allowed, problem.name()))
    }
}

/// The public methods about warnings, for a type with a `policy` field and a `problems` method.
/// They are the same for stacks, charts, templates and apps.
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

        /// Sets one rule of a schema aside for one subject, as where a webhook mends the value.
        ///
        /// The problem that the rule gives shows this call, with both of its arguments.
        pub fn waive(&mut self, rule: &str, subject: &str) {
            (self.policy.waived).push((rule.to_owned(), subject.to_owned()));
        }

        /// Makes an error of every warning that is not [allowed](Self::allow).
        pub fn deny_warnings(&mut self) {
            self.policy.denies = true;
        }
    };
}
pub(crate) use warning_methods;
