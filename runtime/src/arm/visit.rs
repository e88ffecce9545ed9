//! Looking at, and changing, the resources of a template: with a visitor, or with policies.

use std::borrow::Cow;

use super::template::{Item, Template};
use crate::azure::Resource;
use crate::policy::{Data, Round};
use crate::tree::{Cause, Problem, with_room};
use crate::typed::Mode;

impl Template {
    /// Lets `visitor` look at or change each resource of type `R` that was added so far. It gets
    /// the resource's name too. For what is added later as well, use a [`policy`](Self::policy).
    pub fn visit<R: Resource>(&mut self, mut visitor: impl FnMut(&str, &mut R)) {
        for entry in &mut self.entries {
            let address = entry.address();
            let Item::Resource(parts) = &mut entry.item else {
                continue;
            };
            if parts.ty != R::TYPE {
                continue;
            }
            match R::read(&parts.value, Mode::Lenient) {
                Ok(mut resource) => {
                    let before = resource.clone();
                    visitor(&entry.name, &mut resource);
                    if resource != before {
                        parts.value = resource.to_term();
                    }
                }
                Err(error) => {
                    let problem = Problem::new(Cause::InvalidValue, error.message);
                    let problem = problem.in_field(error.path).about(address);
                    self.problems.push(problem.called_at(entry.caller));
                }
            }
        }
    }

    /// The template as its policies leave it, with their verdicts among its problems.
    pub(super) fn finished(&self) -> Cow<'_, Self> {
        if self.policies.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut template = self.clone();
        let failure = with_room(|| template.enforce_policies()).err();
        template.problems.extend(failure);
        Cow::Owned(template)
    }

    fn enforce_policies(&mut self) {
        let subjects: Vec<String> = self.entries.iter().map(|it| it.address()).collect();
        for (entry, subject) in self.entries.iter_mut().zip(&subjects) {
            let Item::Resource(parts) = &mut entry.item else {
                continue;
            };
            let verdicts = self
                .policies
                .enforce(subject, &mut |policy, review, round| {
                    let changed =
                        Data::Azure(&parts.value, parts.ty, parts.kind).show(policy, review);
                    let kept = changed.filter(|_| round == Round::Change);
                    kept.map(|value| parts.value = value).is_some()
                });
            let own = |it: Problem| it.about(subject).called_at(entry.caller);
            self.problems.extend(verdicts.into_iter().map(own));
        }
        self.problems
            .extend(self.policies.check_exemptions(&subjects));
    }
}
