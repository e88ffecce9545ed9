//! Plans a chart, and carries the plan out.

use serde_json::{Value, json};

use super::super::diagnostic::{Attempt, Failure};
use super::super::outcome::{Counts, Kept, Outcome, Status};
use super::super::parts::{Part, Upstream};
use super::super::written::Identity;
use super::submit::Mode;
use super::{Kubectl, MANAGER};

#[derive(Default)]
pub(in super::super) struct ChartPlan {
    /// Only those that are new or change, in the order to apply.
    apply: Vec<Value>,
    delete: Vec<Value>,
}

impl Kubectl<'_> {
    pub fn plan(&self, upstream: &Upstream<'_>) -> Attempt<(Outcome, ChartPlan)> {
        let mut plan = ChartPlan::default();
        if let Some(waiting) = self.waits_for_cluster(upstream)? {
            return Ok((waiting, plan));
        }
        let survey = self.survey(upstream)?;
        let early = survey.early.iter().map(|(object, _)| object);
        let sent = survey.accepted.iter().map(|(object, _)| object);
        let live = self.live(&Vec::from_iter(sent.chain(early.clone())))?;
        let live_as = |object| {
            live.iter()
                .find(|it| Identity::of(it).may_be(Identity::of(object)))
        };
        (survey.warnings.iter()).for_each(|it| self.session.report(Some(self.part), it.clone()));

        let mut counts = Counts::default();
        let mut changing = Vec::new();
        for (object, stored) in &survey.accepted {
            match live_as(stored) {
                Some(old) if comparable(old) == comparable(stored) => continue,
                Some(old) => {
                    counts.change += 1;
                    let address = Identity::of(object).to_string();
                    (self.session.secrets()).add_replaced(self.part, &address, old, stored);
                }
                None => counts.add += 1,
            }
            changing.push(object);
        }
        let mut text = self.diff(&changing)?;
        for (object, reason) in &survey.early {
            let (count, sign) = match live_as(object) {
                Some(_) => (&mut counts.change, '~'),
                None => (&mut counts.add, '+'),
            };
            *count += 1;
            text += &format!("{sign} {} (waiting for {reason})\n", Identity::of(object));
        }
        changing.extend(early);
        let objects = self.part.written.objects().iter().map(Identity::of);
        let in_order = objects.filter_map(|own| changing.iter().find(|it| Identity::of(it) == own));
        plan.apply = in_order.map(|it| (*it).clone()).collect();

        let mut outcome = Outcome::new(self.part, Status::Unchanged);
        (outcome.changes, outcome.plan, outcome.note) = (Some(counts), Some(text), survey.remark());
        self.plan_deletions(
            self.left()?,
            self.session.options.prune,
            &mut outcome,
            &mut plan,
        );
        if survey.waits_for_others {
            outcome.status = Status::Waiting;
        }
        Ok((outcome, plan))
    }

    /// `going` are all the parts that the command destroys.
    pub fn plan_destroy(&self, going: &[&Part]) -> Attempt<(Outcome, ChartPlan)> {
        // An estate that failed halfway may have a cluster for which no context was ever made.
        let pending = going
            .iter()
            .copied()
            .filter(|it| self.part.comes_after(it))
            .collect();
        if self
            .waits_for_cluster(&Upstream {
                pending,
                unknown: Vec::new(),
            })?
            .is_some()
        {
            let reason = format!(
                "kubectl has no context `{}`, so nothing was deleted",
                self.context
            );
            return Ok((
                Outcome::new(self.part, Status::Manual).because(reason),
                ChartPlan::default(),
            ));
        }
        let (mut outcome, mut plan) = (
            Outcome::new(self.part, Status::Unchanged),
            ChartPlan::default(),
        );
        self.plan_deletions(self.deployed(going)?, true, &mut outcome, &mut plan);
        Ok((outcome, plan))
    }

    fn plan_deletions(
        &self,
        unwanted: Vec<Value>,
        may_delete: bool,
        outcome: &mut Outcome,
        plan: &mut ChartPlan,
    ) {
        let mut text = outcome.plan.take().unwrap_or_default();
        for object in unwanted.into_iter().rev() {
            let it = Identity::of(&object);
            let address = it.to_string();
            let needs = match (
                may_delete,
                !it.holds_data() || self.session.options.delete_data,
            ) {
                (false, false) => "--prune --delete-data",
                (false, true) => "--prune",
                (true, false) => "--delete-data",
                (true, true) => {
                    text += &format!("- {address}\n");
                    let metadata = json!({"name": it.name, "namespace": it.namespace});
                    let (version, kind) = (&object["apiVersion"], it.kind);
                    (plan.delete)
                        .push(json!({"apiVersion": version, "kind": kind, "metadata": metadata}));
                    continue;
                }
            };
            outcome.kept.push(Kept { address, needs });
        }
        outcome.changes.get_or_insert_default().destroy = plan.delete.len();
        if !plan.apply.is_empty() || !plan.delete.is_empty() {
            outcome.status = Status::Planned;
            outcome.plan = Some(text.trim_end().to_owned());
        }
    }

    /// What `kubectl diff` prints, with the objects' names in place of its temporary files'.
    fn diff(&self, objects: &[&Value]) -> Attempt<String> {
        if objects.is_empty() {
            return Ok(String::new());
        }
        let manager = format!("--field-manager={MANAGER}");
        let mut arguments = vec!["diff", "--server-side", &manager];
        let given = self.arguments.iter().map(String::as_str);
        arguments.extend(
            given.filter(|it| it.starts_with("--force-conflicts") || it.starts_with("--as")),
        );
        let finished = self.call(&arguments, objects)?;
        // It exits with 1 if there is a difference.
        if !matches!(finished.status.code(), Some(0 | 1)) {
            return Err(self.failure("diff", &finished).into());
        }
        let mut lines = finished.stdout.lines();
        let mut text = String::new();
        while let Some(line) = lines.next() {
            if line.starts_with("diff ") {
                text += &format!(
                    "# {}\n",
                    line.rsplit(['/', '\\']).next().unwrap_or_default()
                );
                lines.nth(1);
            } else {
                text += &format!("{line}\n");
            }
        }
        Ok(text)
    }

    pub fn apply(&self, plan: &ChartPlan) -> Attempt {
        let is_foundation = |object: &&Value| {
            let it = Identity::of(object);
            it.is_namespace() || it.is_definition()
        };
        let (mut first, rest): (Vec<_>, Vec<_>) = plan.apply.iter().partition(is_foundation);
        self.store(&first)?;
        first.retain(|it| Identity::of(it).is_definition());
        if !first.is_empty() {
            self.wait_until_established(&first)?;
        }
        self.store(&rest)?;

        // A custom object may need its operator to let go of it, so those are deleted first.
        let turn = |object: &Value| match Identity::of(object) {
            it if it.holds_data() => 2,
            it if it.group.contains('.') && !it.group.ends_with(".k8s.io") => 0,
            _ => 1,
        };
        // Emptying a namespace or releasing a claim can take the cluster as long as it likes.
        for (now, patience) in ["--timeout=10m", "--timeout=10m", "--wait=false"]
            .into_iter()
            .enumerate()
        {
            let objects: Vec<_> = plan.delete.iter().filter(|it| turn(it) == now).collect();
            if !objects.is_empty() {
                self.read(&["delete", "--ignore-not-found", patience], &objects)?;
                objects.iter().for_each(|it| self.tell(it, "deleted"));
            }
        }
        Ok(())
    }

    fn wait_until_established(&self, definitions: &[&Value]) -> Attempt {
        let wait = || {
            self.read(
                &["wait", "--for=condition=Established", "--timeout=2m"],
                definitions,
            )
        };
        // kubectl fails at once on a definition that is so new that it has no conditions yet.
        let is_too_new = |failure: &Failure| {
            failure
                .0
                .iter()
                .any(|it| it.notes.concat().contains("accessor error"))
        };
        let mut attempts = std::iter::repeat_with(wait).take(20);
        (attempts.find(|result| !result.as_ref().is_err_and(is_too_new))).unwrap_or_else(wait)?;
        Ok(())
    }

    fn store(&self, objects: &[&Value]) -> Attempt {
        let mut errors = Vec::new();
        for answer in self.submit(objects, Mode::Store)? {
            match answer.result {
                Ok(_) => self.tell(answer.object, "applied"),
                Err(said) => errors.extend(self.refusals(answer.object, &said)),
            }
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Failure(errors))
        }
    }

    fn tell(&self, object: &Value, what: &str) {
        (self.session).progress("", &format!("{}: {what}", Identity::of(object)));
    }
}

/// Without what the server changes by itself.
fn comparable(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
    }
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata
            .retain(|key, _| !["generation", "managedFields", "resourceVersion"].contains(&&**key));
    }
    object
}
