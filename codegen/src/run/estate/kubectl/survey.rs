//! The dry run of a chart, which tells what is wrong from what is only early.

use serde_json::Value;

use super::super::diagnostic::{Attempt, Diagnostic, Failure};
use super::super::outcome::{Outcome, Status};
use super::super::parts::{Part, Upstream, listed};
use super::super::record::Kind;
use super::super::written::Identity;
use super::Kubectl;
use super::submit::{Answer, Mode, has_unknown_kind, lacks_namespace};
use crate::error::counted;

#[derive(Default)]
pub(super) struct Survey {
    /// Each object that the server accepts, as it is sent and as it would be stored.
    pub accepted: Vec<(Value, Value)>,
    /// Each object that cannot be judged yet, and what it waits for.
    pub early: Vec<(Value, String)>,
    /// Some of them wait for another part, so applying this chart would not be enough.
    pub waits_for_others: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Survey {
    pub fn remark(&self) -> Option<String> {
        let mut reasons: Vec<_> = self.early.iter().map(|(_, reason)| &**reason).collect();
        reasons.sort_unstable();
        reasons.dedup();
        let count = counted(self.early.len(), "object");
        (!reasons.is_empty()).then(|| format!("{count} waiting for {}", reasons.join(", ")))
    }
}

/// What an object that the server refused needs first.
enum Need {
    /// An object of its own chart.
    Own(String),
    Other(String),
}

impl Kubectl<'_> {
    pub fn check(&self, upstream: &Upstream<'_>) -> Attempt<(Outcome, Vec<Diagnostic>)> {
        self.session.announce("Validating", self.part);
        if let Some(waiting) = self.waits_for_cluster(upstream)? {
            return Ok((waiting, Vec::new()));
        }
        let survey = self.survey(upstream)?;
        let outcome = match survey.remark() {
            Some(remark) => Outcome::new(self.part, Status::Waiting).because(remark),
            None => Outcome::new(self.part, Status::Valid),
        };
        Ok((outcome, survey.warnings))
    }

    /// Makes sure that the server answers. Before a stack has made the cluster, it has no context.
    pub(super) fn waits_for_cluster(&self, upstream: &Upstream<'_>) -> Attempt<Option<Outcome>> {
        let finished = self.call(&["get", "--raw=/version", "--request-timeout=30s"], &[])?;
        if finished.status.success() {
            return Ok(None);
        }
        let context = self.context;
        if !self.context_is_missing()? {
            let message = format!("the cluster of the context `{context}` does not answer");
            return Err(Diagnostic::error(message).note(&finished.stderr).into());
        }
        if upstream
            .unsettled()
            .any(|part| part.entry.kind != Kind::Chart)
        {
            let reason = format!("for the context `{context}`, which kubectl does not have yet");
            return Ok(Some(
                Outcome::new(self.part, Status::Waiting).because(reason),
            ));
        }
        Err((Diagnostic::error(format!("kubectl has no context `{context}`")))
            .help("get the cluster's credentials; `kubectl config get-contexts` lists what there is")
            .at(self.part.entry.at.as_deref())
            .into())
    }

    pub(super) fn survey(&self, upstream: &Upstream<'_>) -> Attempt<Survey> {
        let objects = self.part.written.objects().iter();
        let objects: Vec<_> = objects.map(|it| self.labelled(it)).collect();
        let mut survey = Survey::default();
        let mut errors = Vec::new();
        for answer in self.submit(&Vec::from_iter(&objects), Mode::DryRun)? {
            let Answer {
                object,
                result,
                warnings,
            } = answer;
            let warnings = warnings.into_iter().map(Diagnostic::warning);
            survey
                .warnings
                .extend(warnings.map(|it| self.about(object, it)));
            match result {
                Ok(stored) => survey.accepted.push((object.clone(), stored)),
                Err(said) => match self.need(object, &said, upstream)? {
                    Some(Need::Own(reason)) => survey.early.push((object.clone(), reason)),
                    Some(Need::Other(reason)) => {
                        survey.waits_for_others = true;
                        survey.early.push((object.clone(), reason));
                    }
                    None => errors.extend(self.refusals(object, &said)),
                },
            }
        }
        if errors.is_empty() {
            return Ok(survey);
        }
        // The server can quote the value that a field has now.
        let _ = self.live(&Vec::from_iter(&objects));
        Err(Failure(survey.warnings.into_iter().chain(errors).collect()))
    }

    fn need(&self, object: &Value, said: &str, upstream: &Upstream<'_>) -> Attempt<Option<Need>> {
        let own = Identity::of(object);
        let is_absent = lacks_namespace(object, said) || has_unknown_kind(object, said);
        for part in [self.part].into_iter().chain(upstream.unsettled()) {
            for other in part.written.objects() {
                let it = Identity::of(other);
                let is_needed = if it.is_namespace() {
                    it.name == own.namespace && lacks_namespace(object, said)
                } else if it.is_definition() {
                    defines(other, object)
                        && (has_unknown_kind(object, said) || self.changes(other)?)
                } else {
                    // Such as a pod's service account, or its priority class.
                    let said = said.to_lowercase();
                    let (kind, name) = (it.kind.to_lowercase(), it.name);
                    it != own
                        && (said.contains(&format!("{kind} {name:?} not found"))
                            || said.contains(&format!("{kind} with name {name} was found")))
                };
                if is_needed {
                    return Ok(Some(match part.name == self.part.name {
                        true => Need::Own(it.to_string()),
                        false => Need::Other(format!("{it} of `{}`", part.name)),
                    }));
                }
            }
        }
        // What a stack will put in the cluster cannot be told from here.
        let stacks: Vec<&Part> = (upstream
            .unsettled()
            .filter(|it| it.entry.kind != Kind::Chart))
        .collect();
        Ok((is_absent && !stacks.is_empty())
            .then(|| Need::Other(listed(stacks.iter().map(|it| &it.name)))))
    }

    /// Whether applying this definition would change what the server judges its objects by.
    fn changes(&self, definition: &Value) -> Attempt<bool> {
        let live = self.live(&[definition])?;
        let labelled = self.labelled(definition);
        let answers = self.submit(&[&labelled], Mode::DryRun)?;
        let mut stored = answers.iter().filter_map(|it| it.result.as_ref().ok());
        Ok(stored.any(|new| live.iter().any(|old| old["spec"] != new["spec"])))
    }
}

fn defines(definition: &Value, object: &Value) -> bool {
    let (spec, own) = (&definition["spec"], Identity::of(object));
    let version = object["apiVersion"]
        .as_str()
        .unwrap_or_default()
        .rsplit('/')
        .next();
    let mut versions = spec["versions"].as_array().into_iter().flatten();
    spec["group"] == own.group
        && spec["names"]["kind"] == own.kind
        && versions.any(|it| it["name"].as_str() == version)
}
