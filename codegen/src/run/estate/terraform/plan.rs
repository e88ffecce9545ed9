//! Plans a stack into a private file, and applies that file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use super::super::diagnostic::{Attempt, Diagnostic, Severity};
use super::super::outcome::{Counts, Outcome, Status};
use super::super::parts::{Part, Upstream, listed};
use super::super::process::{Event, Finished, Process};
use super::super::record::Kind;
use super::super::session::Goal;
use super::messages::Message;
use super::{Terraform, moves};
use crate::input::checksum;

/// What providers say when a cluster, or something in one, is not there.
const ABSENT: [&str; 7] = [
    "connection refused",
    "no such host",
    "Failed to construct REST client",
    "CRD may not be installed",
    "no matches for kind",
    "namespaces \"",
    "context \"",
];

/// The part of `show -json` that matters here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Plan {
    resource_changes: Vec<ResourceChange>,
    output_changes: BTreeMap<String, Change>,
}

#[derive(Deserialize)]
pub(super) struct ResourceChange {
    pub address: String,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub change: Change,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Change {
    pub actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    before_sensitive: Value,
    after_sensitive: Value,
    importing: Option<Value>,
}

/// A line of `plan -json` or `apply -json`.
#[derive(Deserialize)]
struct Line {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "@message")]
    text: String,
    diagnostic: Option<Message>,
}

impl Terraform<'_> {
    /// If the outcome is [`Status::Planned`], [`apply`](Self::apply) carries that plan out.
    pub fn plan(&self, part: &Part, goal: Goal, upstream: &Upstream<'_>) -> Attempt<Outcome> {
        let session = self.session;
        self.init(part)?;
        if goal == Goal::Destroy && !self.has_state(part)? {
            return Ok(Outcome::new(part, Status::Unchanged).because("it has no state"));
        }
        let file = self.plan_file(part);
        let mut command = self.command(part, "plan -input=false -json -detailed-exitcode");
        (command.args((goal == Goal::Destroy).then_some("-destroy")))
            .arg("-out")
            .arg(&file)
            .args(self.arguments.for_plan(part, &session.parts));
        self.learn_upstream(part);
        let (finished, messages) = self.follow(command)?;
        let has_failed = !matches!(finished.status.code(), Some(0 | 2));
        if let Some(reason) = waits(&messages, upstream).filter(|_| has_failed) {
            return Ok(Outcome::new(part, Status::Waiting).because(reason));
        }
        let found: Vec<_> = messages.into_iter().map(|it| it.placed(part)).collect();
        if has_failed {
            self.learn_state(part);
            return Err(self.failure(part, "plan", &finished, found));
        }

        let plan: Plan = self.read_json(part, "show -no-color -json", Some(&file))?;
        self.learn_plan(part, &plan);
        found
            .into_iter()
            .for_each(|it| session.report(Some(part), it));
        let mut outcome = Outcome::new(part, Status::Unchanged);
        outcome.changes = Some(plan.counts());
        // A wrapper around the tool may not pass the exit code on.
        if finished.status.code() == Some(2) || plan.does_anything() {
            outcome.status = Status::Planned;
            let text = self.read(part, "show -no-color", Some(&file))?;
            outcome.plan = Some(text.trim_matches('\n').to_owned());
            outcome.moves = moves::suggest(&plan.resource_changes);
            outcome.note = plan.remark();
        }
        Ok(outcome)
    }

    pub fn apply(&self, part: &Part) -> Attempt {
        let mut command = self.command(part, "apply -input=false -json");
        (command.args(self.arguments.for_apply(part, &self.session.parts)))
            .arg(self.plan_file(part));
        let (finished, messages) = self.follow(command)?;
        if !messages.is_empty() {
            self.learn_state(part);
        }
        let found: Vec<Diagnostic> = messages.into_iter().map(|it| it.placed(part)).collect();
        if !finished.status.success() {
            return Err(self.failure(part, "apply", &finished, found));
        }
        found
            .into_iter()
            .for_each(|it| self.session.report(Some(part), it));
        Ok(())
    }

    fn plan_file(&self, part: &Part) -> PathBuf {
        let name = checksum([&*part.name].into_iter()).replace(':', "-");
        self.session.private_folder().join(name + ".tfplan")
    }

    /// Shows each step as it happens, and keeps the diagnostics for the end.
    fn follow(&self, command: Command) -> Attempt<(Finished, Vec<Message>)> {
        let mut messages = Vec::new();
        let finished = self.session.watch(Process::new(command), &mut |event| {
            let Event::Stdout(line) = event else { return };
            let Ok(line) = serde_json::from_str::<Line>(line) else {
                return;
            };
            match &*line.kind {
                "diagnostic" => messages.extend(line.diagnostic),
                // A new resource's ID can be a secret that nothing has told of yet.
                "apply_start" | "apply_progress" | "apply_complete" | "apply_errored" => {
                    let text = line.text.split(" [id=").next().unwrap_or_default();
                    self.session.progress("", text);
                }
                "provision_progress" | "state_lock_acquire" => {
                    self.session.progress("", &line.text)
                }
                _ => {}
            }
        })?;
        Ok((finished, messages))
    }

    /// A sensitive output loses its mark on the way through `terraform_remote_state`.
    pub fn learn_upstream(&self, part: &Part) {
        let is_read = |it: &&Part| it.entry.kind == Kind::Stack && part.after.contains(&it.name);
        for earlier in self.session.parts.iter().filter(is_read) {
            // What cannot be read here cannot be read by the plan either, which will say so.
            let _ = self.outputs(earlier, false);
        }
    }

    fn learn_plan(&self, part: &Part, plan: &Plan) {
        let mut secrets = self.session.secrets();
        for change in plan.output_changes.values() {
            secrets.add_masked(&change.before, &change.before_sensitive);
            secrets.add_masked(&change.after, &change.after_sensitive);
        }
        for ResourceChange {
            address,
            ty,
            change,
            ..
        } in &plan.resource_changes
        {
            secrets.add_resource(ty, &change.before, &change.before_sensitive);
            secrets.add_resource(ty, &change.after, &change.after_sensitive);
            let address = address.split('[').next().unwrap_or_default();
            secrets.add_replaced(part, address, &change.before, &change.after);
        }
    }
}

/// Why a plan that failed is only early, if every error can be put down to that.
fn waits(messages: &[Message], upstream: &Upstream<'_>) -> Option<String> {
    let errors: Vec<_> = messages
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .collect();
    let is_about_absence = |error: &Message| {
        let is_lookup = error
            .address
            .as_ref()
            .is_some_and(|it| it.starts_with("data."));
        let says = |words: &str| error.summary.contains(words) || error.detail.contains(words);
        is_lookup
            && ["not found", "Not Found", "404", "no such", "does not exist"]
                .into_iter()
                .any(says)
            || ABSENT.into_iter().any(says)
    };
    let is_early = |error: &&Message| {
        error.is_about_missing_state() || !upstream.pending.is_empty() && is_about_absence(error)
    };
    let awaited = match upstream.pending.is_empty() {
        true => &upstream.unknown,
        false => &upstream.pending,
    };
    (!errors.is_empty() && !awaited.is_empty() && errors.iter().all(is_early))
        .then(|| format!("for {}", listed(awaited.iter().map(|it| &it.name))))
}

impl Plan {
    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        for resource in &self.resource_changes {
            let does = |action| resource.change.actions.iter().any(|it| it == action);
            match (does("create"), does("delete")) {
                (true, true) => counts.replace += 1,
                (true, false) => counts.add += 1,
                (false, true) => counts.destroy += 1,
                (false, false) => counts.change += usize::from(does("update")),
            }
        }
        counts
    }

    fn does_anything(&self) -> bool {
        self.counts() != Counts::default() || self.remark().is_some()
    }

    /// What the counts leave out.
    fn remark(&self) -> Option<String> {
        let resources = |is_meant: fn(&ResourceChange) -> bool| {
            self.resource_changes
                .iter()
                .filter(|it| is_meant(it))
                .count()
        };
        let outputs = self
            .output_changes
            .values()
            .filter(|it| it.actions != ["no-op"]);
        let is_all = self.counts() == Counts::default();
        let remarks: Vec<_> = [
            (resources(|it| it.previous_address.is_some()), "to move"),
            (resources(|it| it.change.importing.is_some()), "to import"),
            (
                resources(|it| it.change.actions.iter().any(|it| it == "forget")),
                "to forget",
            ),
            (
                if is_all { outputs.count() } else { 0 },
                "of its outputs to change",
            ),
        ]
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
        (!remarks.is_empty()).then(|| remarks.join(", "))
    }
}
