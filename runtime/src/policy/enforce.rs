//! The policies of one stack, chart or template, and the order in which they run.

use std::collections::BTreeSet;

use super::{Policy, Review};
use crate::check::nearest;
use crate::tree::{Caller, Cause, Problem};

#[derive(Clone, Default)]
pub(crate) struct Policies {
    pub list: Vec<Policy>,
    exemptions: Vec<Exemption>,
}

#[derive(Clone)]
struct Exemption {
    policy: String,
    subject: String,
    has_reason: bool,
    caller: Caller,
}

/// Whether what a policy changes is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    Change,
    /// The policy only judges what later ones have made of the resource.
    Confirm,
}

impl Policies {
    /// Whether there is nothing to run or to report.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty() && self.exemptions.is_empty()
    }

    pub fn exempt(&mut self, policy: &str, subject: &str, reason: &str, caller: Caller) {
        self.exemptions.push(Exemption {
            policy: policy.to_owned(),
            subject: subject.to_owned(),
            has_reason: !reason.trim().is_empty(),
            caller,
        });
    }

    /// Runs the policies on one resource, and gives their verdicts, which have no subject yet.
    ///
    /// `show` runs one policy, and says whether it changed the resource. A policy holds for what is
    /// written, so one that ran before a change runs again after it.
    pub fn enforce(
        &self,
        subject: &str,
        show: &mut dyn FnMut(&Policy, &mut Review<'_>, Round) -> bool,
    ) -> Vec<Problem> {
        let is_exempt = |policy: &Policy| {
            (self.exemptions.iter()).any(|it| it.subject == subject && *it.policy == *policy.name)
        };
        let policies: Vec<&Policy> = self.list.iter().filter(|it| !is_exempt(it)).collect();
        let mut reviews: Vec<_> = (policies.iter().map(|it| Review::new(it, subject))).collect();
        let mut last_change = 0;
        for (position, review) in reviews.iter_mut().enumerate() {
            if show(policies[position], review, Round::Change) {
                last_change = position;
            }
        }
        for (policy, review) in policies.iter().zip(&mut reviews).take(last_change) {
            show(policy, review, Round::Confirm);
        }

        let ran = policies.iter().zip(&reviews).filter(|(_, it)| it.has_run);
        let ran: BTreeSet<&str> = ran.map(|(policy, _)| &*policy.name).collect();
        let mut verdicts = Vec::new();
        for (policy, mut review) in policies.iter().zip(reviews) {
            // To pass what it cannot see would be a hole in the policy.
            if let Some(reason) = review
                .obstacle
                .take()
                .filter(|_| !ran.contains(&*policy.name))
            {
                review.reject(format!(
                    "the policy cannot judge this: {reason}, or `exempt` this"
                ));
            }
            for verdict in review.verdicts {
                if !verdicts.contains(&verdict) {
                    verdicts.push(verdict);
                }
            }
        }
        verdicts
    }

    /// What is wrong with the exemptions, given all the subjects that there are.
    pub fn check_exemptions(&self, subjects: &[String]) -> Vec<Problem> {
        let problem = |exemption: &Exemption| {
            let Exemption {
                policy, subject, ..
            } = exemption;
            let problem = if !exemption.has_reason {
                let message = format!("say why this is exempt from `{policy}`");
                Problem::new(Cause::MissingField, message)
            } else if subjects.contains(subject) {
                return None;
            } else {
                let near = nearest(subject, subjects.iter().map(String::as_str));
                let near = near.map_or(String::new(), |it| format!("; the nearest is `{it}`"));
                let message = format!("this is exempt from `{policy}`, but is not written{near}");
                Problem::new(Cause::UnusedExemption, message)
            };
            Some(problem.about(subject).called_at(exemption.caller))
        };
        self.exemptions.iter().filter_map(problem).collect()
    }
}

/// The public methods about policies, for a type with a `policies` field.
macro_rules! policy_methods {
    () => {
        /// Adds a policy, which holds for all that is written, whenever that is added.
        ///
        /// Policies run on writing, in the order in which they were added.
        pub fn policy(&mut self, policy: crate::policy::Policy) {
            self.policies.list.push(policy);
        }

        /// Keeps the policies of one name, an app's included, away from one
        /// [subject](crate::policy::Review::subject). The reason is for whoever reads the program.
        #[track_caller]
        pub fn exempt(&mut self, policy: &str, subject: &str, reason: &str) {
            let caller = std::panic::Location::caller();
            self.policies.exempt(policy, subject, reason, caller);
        }
    };
}
pub(crate) use policy_methods;
