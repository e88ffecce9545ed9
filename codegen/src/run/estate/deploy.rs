//! `plan`, `apply` and `destroy`: one part after another, each planned when its turn has come.

use super::azure;
use super::diagnostic::{Attempt, Failure};
use super::kubectl::{self, ChartPlan, Kubectl};
use super::outcome::{Outcome, Status};
use super::parts::{Part, Upstream, listed};
use super::record::Kind;
use super::session::{Goal, Session, shown};
use super::terraform::{Terraform, holds_local_state};
use crate::error::{Error, Result};

struct Deployment<'a> {
    session: &'a Session<'a>,
    goal: Goal,
    chosen: &'a [&'a Part],
    terraform: Option<Terraform<'a>>,
}

/// What carries a part's plan out.
enum Action<'a> {
    Stack(&'a Terraform<'a>),
    Chart(Kubectl<'a>, ChartPlan),
    Nothing,
}

/// `chosen` are in the order to apply. The outcomes are in the order in which they were taken.
pub(crate) fn deploy(session: &Session<'_>, chosen: &[&Part], goal: Goal) -> Result<Vec<Outcome>> {
    kubectl::refuse_two_contexts(session, chosen)?;
    for chart in chosen.iter().filter(|it| it.entry.kind == Kind::Chart) {
        Kubectl::require(session, chart, chosen)?;
    }
    let is_concerned = |part: &&Part| {
        let is_chosen =
            |it: &&Part| it.name == part.name || goal == Goal::Destroy && part.comes_after(it);
        chosen.iter().any(is_chosen)
    };
    let concerned: Vec<_> = session.parts.iter().filter(is_concerned).collect();
    let terraform = Terraform::find(session, &concerned)?;
    terraform
        .iter()
        .try_for_each(Terraform::refuse_bad_arguments)?;
    let deployment = Deployment {
        session,
        goal,
        chosen,
        terraform,
    };
    let mut order = chosen.to_vec();
    match goal {
        Goal::Plan => {}
        Goal::Apply => deployment.refuse_lost_state()?,
        Goal::Destroy => {
            deployment.refuse_while_needed(&concerned)?;
            order.reverse();
        }
    }

    let mut done: Vec<(&Part, Outcome)> = Vec::new();
    for part in order {
        let outcome = (deployment.held_back(part, &done)).unwrap_or_else(|| {
            (deployment.take_turn(part, &done)).unwrap_or_else(|it| session.failed(part, it))
        });
        done.push((part, outcome));
    }
    Ok(done
        .into_iter()
        .map(|(_, it)| session.cleared(it))
        .collect())
}

impl Deployment<'_> {
    fn terraform_for(&self, part: &Part) -> Option<&Terraform<'_>> {
        self.terraform
            .as_ref()
            .filter(|_| part.entry.kind == Kind::Stack)
    }

    /// A part that was renamed would be made a second time, beside what its old state holds.
    fn refuse_lost_state(&self) -> Result<()> {
        let mut parts = self.session.parts.iter();
        let Some(gone) = parts.find(|it| it.entry.gone && holds_local_state(it)) else {
            return Ok(());
        };
        for part in self.chosen {
            // One whose state cannot be read fails in its turn.
            if let Some(Ok(false)) = self.terraform_for(part).map(|it| it.has_state(part)) {
                let (new, old, folder) = (&part.name, &gone.name, shown(&gone.entry.path));
                return Err(Error::new(format!(
                    "`{new}` has no state, while `{old}` is gone from the program and its state \
                     is still in {folder}; nothing was applied"
                ))
                .help(format!(
                    "if it was renamed, give `{new}` its old folder with `.folder(…)`; \
                     otherwise run `ironform destroy {old}` first"
                )));
            }
        }
        Ok(())
    }

    /// A part that was never applied, or is destroyed already, needs nothing.
    fn refuse_while_needed(&self, concerned: &[&Part]) -> Result<()> {
        for &part in concerned {
            if self.chosen.iter().any(|it| it.name == part.name) {
                continue;
            }
            let is_deployed = match self.terraform_for(part) {
                Some(terraform) => Some(terraform.has_state(part)),
                None => (Kubectl::new(self.session, part, &[]))
                    .filter(|_| part.entry.kind == Kind::Chart)
                    .map(|it| it.is_deployed()),
            };
            let how = match is_deployed {
                Some(Ok(false)) => continue,
                Some(Ok(true)) => "stays",
                Some(Err(Failure(causes))) => {
                    causes
                        .into_iter()
                        .for_each(|it| self.session.report(Some(part), it));
                    "may be deployed"
                }
                None => "may be deployed",
            };
            let needed = self.chosen.iter().filter(|it| part.comes_after(it));
            let (name, needed) = (&part.name, listed(needed.map(|it| &it.name)));
            return Err(Error::new(format!(
                "`{name}` {how}, and depends on {needed}; nothing was destroyed"
            ))
            .help(format!("name `{name}` too, or destroy it first")));
        }
        Ok(())
    }

    fn held_back(&self, part: &Part, done: &[(&Part, Outcome)]) -> Option<Outcome> {
        let skipped = Outcome::new(part, Status::Skipped);
        if self.session.is_interrupted() {
            return Some(skipped.because("the command was interrupted"));
        }
        let (other, outcome) = done.iter().find(|(other, outcome)| match self.goal {
            Goal::Plan => part.comes_after(other) && outcome.status == Status::Failed,
            Goal::Apply => part.comes_after(other) && !outcome.status.is_settled(),
            // Naming a template says that the user sees to it. Nothing else could ever tell.
            Goal::Destroy => {
                other.comes_after(part)
                    && !outcome.status.is_settled()
                    && outcome.status != Status::Manual
            }
        })?;
        let name = &other.name;
        Some(skipped.because(match outcome.status {
            Status::Failed => format!("`{name}` failed"),
            Status::Manual => format!("`{name}` is yours to do first; then name this part"),
            status => format!("`{name}` was {status}"),
        }))
    }

    fn upstream<'p>(&'p self, part: &Part, done: &[(&Part, Outcome)]) -> Upstream<'p> {
        let mut upstream = Upstream::default();
        for earlier in self.session.parts.iter().filter(|it| part.comes_after(it)) {
            match done.iter().find(|(it, _)| it.name == earlier.name) {
                Some((_, outcome)) if outcome.status.is_settled() => {}
                Some(_) => upstream.pending.push(earlier),
                None => upstream.unknown.push(earlier),
            }
        }
        upstream
    }

    fn take_turn(&self, part: &Part, done: &[(&Part, Outcome)]) -> Attempt<Outcome> {
        let Self { session, goal, .. } = *self;
        session.announce("Planning", part);
        let upstream = self.upstream(part, done);
        let (mut outcome, action) = match self.terraform_for(part) {
            Some(terraform) => (
                terraform.plan(part, goal, &upstream)?,
                Action::Stack(terraform),
            ),
            None if part.entry.kind == Kind::Template => {
                (azure::instructions(part, goal), Action::Nothing)
            }
            None => {
                let kubectl = Kubectl::require(session, part, self.chosen)?;
                let (outcome, plan) = match goal {
                    Goal::Destroy => kubectl.plan_destroy(self.chosen)?,
                    _ => kubectl.plan(&upstream)?,
                };
                (outcome, Action::Chart(kubectl, plan))
            }
        };
        session.show_plan(&outcome);
        if goal == Goal::Plan || outcome.status != Status::Planned {
            return Ok(outcome);
        }

        let (question, doing, status) = match goal {
            Goal::Destroy => ("Destroy", "Destroying", Status::Destroyed),
            _ => ("Apply this plan to", "Applying", Status::Applied),
        };
        if !session.confirm(&format!("{question} `{}`?", part.name), &outcome) {
            outcome.status = Status::Declined;
            return Ok(outcome);
        }
        session.announce(doing, part);
        let result = match action {
            Action::Stack(terraform) => terraform.apply(part),
            Action::Chart(kubectl, plan) => kubectl.apply(&plan),
            Action::Nothing => Ok(()),
        };
        (outcome.status, outcome.note) = match result {
            Ok(()) => (status, None),
            Err(failure) => (
                session.failed(part, failure).status,
                Some("some of its plan may have been carried out".to_owned()),
            ),
        };
        Ok(outcome)
    }
}
