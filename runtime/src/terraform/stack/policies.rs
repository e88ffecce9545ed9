//! Runs the policies on a stack's resources.

use super::{Content, Stack};
use crate::policy::{Policies, Round};
use crate::terraform::language::parts::{Parts, Subject};
use crate::tree::Problem;

impl Stack {
    /// Changes the resources as the policies say, and keeps their verdicts for writing to report.
    pub(super) fn enforce_policies(&mut self) {
        let policies = std::mem::take(&mut self.policies);
        let mut subjects = Vec::new();
        for entry in &mut self.entries {
            let subject = entry.subject();
            let own = |it: Problem| it.about(&subject).called_at(entry.caller);
            let verdicts = match (entry.raw_mode(), &mut entry.content) {
                (_, Content::Resource(parts)) => enforce(&policies, &subject, parts),
                (Some(mode), Content::Body(body)) => {
                    let mut parts = Parts::new(Subject::Untyped {
                        mode,
                        resource_type: entry.labels[0].clone(),
                        body: std::mem::take(body),
                    });
                    let verdicts = enforce(&policies, &subject, &mut parts);
                    *body = parts.arguments();
                    verdicts
                }
                _ => Vec::new(),
            };
            self.problems.extend(verdicts.into_iter().map(own));
            subjects.push(subject);
        }
        self.problems.extend(policies.check_exemptions(&subjects));
    }
}

fn enforce(policies: &Policies, subject: &str, parts: &mut Parts) -> Vec<Problem> {
    policies.enforce(subject, &mut |policy, review, round| {
        let changed = parts
            .show(policy, review)
            .filter(|_| round == Round::Change);
        changed.map(|changed| *parts = changed).is_some()
    })
}
