//! What a policy says of one resource.

use std::fmt;

use super::Policy;
use crate::tree::{Cause, Problem};

/// Takes a policy's verdicts on one resource. Each is reported with the policy's name, at the line
/// that added the resource.
pub struct Review<'a> {
    policy: &'a Policy,
    subject: &'a str,
    pub(super) verdicts: Vec<Problem>,
    /// Whether the policy has seen the resource.
    pub(super) has_run: bool,
    /// Why the policy cannot see a resource that it is meant for.
    pub(super) obstacle: Option<String>,
}

impl<'a> Review<'a> {
    pub(super) fn new(policy: &'a Policy, subject: &'a str) -> Self {
        Self {
            policy,
            subject,
            verdicts: Vec::new(),
            has_run: false,
            obstacle: None,
        }
    }

    /// Such as `google_storage_bucket.logs`, `Deployment shop/web` or `resources.vault`.
    pub fn subject(&self) -> &str {
        self.subject
    }

    /// Makes writing fail.
    pub fn reject(&mut self, message: impl fmt::Display) {
        self.report(Cause::Rejected, &message);
    }

    /// Gives a warning, whose name is `policy`.
    pub fn warn(&mut self, message: impl fmt::Display) {
        self.report(Cause::Policy, &message);
    }

    pub(super) fn report(&mut self, cause: Cause, message: &dyn fmt::Display) {
        let Policy {
            name, defined_at, ..
        } = self.policy;
        let message = format!("{message} (policy `{name}`, at {defined_at})");
        self.verdicts.push(Problem::new(cause, message));
    }

    /// Says that the policy is for this resource, but cannot be shown it.
    pub(crate) fn cannot_see(&mut self, reason: String) {
        self.obstacle = Some(reason);
    }
}

impl fmt::Debug for Review<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Review").field(&self.subject).finish()
    }
}
