//! `check`: has the tools judge each part, without a backend and without changing anything.

use rayon::prelude::*;

use super::azure;
use super::diagnostic::{Attempt, Diagnostic, Failure};
use super::kubectl::{self, Kubectl};
use super::outcome::{Outcome, Status};
use super::parts::{Part, Upstream};
use super::record::Kind;
use super::session::Session;
use super::terraform::{Terraform, Validator};
use crate::error::Result;

type Verdict = Attempt<(Outcome, Vec<Diagnostic>)>;

pub(crate) fn check(session: &Session<'_>, parts: &[&Part]) -> Result<Vec<Outcome>> {
    kubectl::refuse_two_contexts(session, parts)?;
    let terraform = Terraform::find(session, parts)?;
    let validator = terraform.as_ref().map(Validator::new).transpose()?;
    let validator_of = |part: &Part| {
        validator
            .as_ref()
            .filter(|_| part.entry.kind == Kind::Stack)
    };
    let valid = |part, warnings| (Outcome::new(part, Status::Valid), warnings);

    let prepared: Vec<_> = (parts.iter())
        .map(|part| validator_of(part).map(|it| (it, it.prepare(part))))
        .collect();
    let verdicts: Vec<_> = (parts.par_iter().zip(prepared))
        .map(|(&part, prepared)| match prepared {
            Some((validator, Ok(prepared))) => {
                let verdict = validator.validate(part, &prepared);
                (
                    verdict.map(|it| valid(part, it)),
                    Some((validator, prepared)),
                )
            }
            Some((_, Err(failure))) => (Err(failure), None),
            None if part.entry.kind == Kind::Template => (azure::check(session, part), None),
            None => (chart(session, part), None),
        })
        .collect();

    let outcomes = parts
        .iter()
        .zip(verdicts)
        .map(|(&part, (mut verdict, stack))| {
            // Something that no fingerprint covers has changed, such as the cache of providers.
            if let Some((validator, mut prepared)) = stack
                && prepared.skipped_init
                && verdict.as_ref().is_err_and(asks_for_init)
            {
                verdict = (validator.install(part, &mut prepared))
                    .and_then(|()| validator.validate(part, &prepared))
                    .map(|it| valid(part, it));
            }
            match verdict {
                Ok((outcome, warnings)) => {
                    warnings
                        .into_iter()
                        .for_each(|it| session.report(Some(part), it));
                    session.cleared(outcome)
                }
                Err(failure) => session.failed(part, failure),
            }
        });
    Ok(outcomes.collect())
}

fn chart(session: &Session<'_>, part: &Part) -> Verdict {
    let Some(kubectl) = Kubectl::new(session, part, &[]) else {
        let reason = "no context is named for a dry run";
        return Ok((
            Outcome::new(part, Status::Unchecked).because(reason),
            Vec::new(),
        ));
    };
    kubectl.check(&Upstream {
        pending: Vec::new(),
        unknown: session
            .parts
            .iter()
            .filter(|it| part.comes_after(it))
            .collect(),
    })
}

fn asks_for_init(Failure(diagnostics): &Failure) -> bool {
    let mut texts = diagnostics
        .iter()
        .flat_map(|it| it.notes.iter().chain([&it.message]));
    texts.any(|text| {
        [" init", "plugin", "cached in"]
            .iter()
            .any(|it| text.contains(it))
    })
}
