//! Which of a cluster's objects are a chart's.

use std::collections::BTreeSet;

use serde_json::Value;

use super::super::diagnostic::{Attempt, Diagnostic};
use super::super::parts::{Part, Upstream};
use super::super::written::Identity;
use super::submit::has_unknown_kind;
use super::{Kubectl, MANAGER, context_of, objects_in};
use crate::input::checksum;
use crate::paths;

const LABEL: &str = "ironform/chart";

impl<'a> Kubectl<'a> {
    /// It follows from the folder, which a part that is renamed can keep, and from the program.
    fn label_of(&self, part: &Part) -> String {
        let folder = paths::relative(&self.session.project, &part.entry.path);
        let digest = checksum([&*self.session.identity, "\0", &folder].into_iter());
        let words = folder.split(|c: char| !c.is_ascii_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let readable = words.join("-") + "-";
        // A label's value has at most 63 characters.
        let readable = readable[readable.len().saturating_sub(50)..].trim_start_matches('-');
        format!("{readable}{}", &digest[digest.len() - 12..])
    }

    /// The charts of the program that have this object in the same context, in order.
    pub(super) fn charts_with(&self, object: &Value) -> Vec<&'a Part> {
        let has_it = |part: &&Part| {
            let mut objects = part.written.objects().iter();
            !part.entry.gone
                && context_of(self.session, part).is_none_or(|it| it == self.context)
                && objects.any(|it| Identity::of(it).may_be(Identity::of(object)))
        };
        self.session.parts.iter().filter(has_it).collect()
    }

    /// An object that several charts have is the first one's, so that its label stays the same.
    pub(super) fn labelled(&self, object: &Value) -> Value {
        let owner = self
            .charts_with(object)
            .first()
            .copied()
            .unwrap_or(self.part);
        let mut object = object.clone();
        if let Some(metadata) = object.get_mut("metadata").filter(|it| it.is_object())
            && (metadata["labels"].is_null() || metadata["labels"].is_object())
        {
            metadata["labels"][LABEL] = self.label_of(owner).into();
        }
        object
    }

    /// Those of `objects` that exist, as the server has them.
    pub(super) fn live(&self, objects: &[&Value]) -> Attempt<Vec<Value>> {
        let mut objects = objects.to_vec();
        objects.retain(|it| !Identity::of(it).name.is_empty());
        while !objects.is_empty() {
            let finished = self.call(&["get", "--ignore-not-found", "--output=json"], &objects)?;
            if finished.status.success() {
                return Ok(self.learnt(objects_in(&finished.stdout)));
            }
            let before = objects.len();
            objects.retain(|it| !has_unknown_kind(it, &finished.stderr));
            if objects.len() == before {
                return Err(self.failure("get", &finished).into());
            }
        }
        Ok(Vec::new())
    }

    fn learnt(&self, objects: Vec<Value>) -> Vec<Value> {
        (objects.iter()).for_each(|it| self.session.secrets().add_object(it));
        objects
    }

    /// What was applied as a part of this chart, and is in none of the program's charts any more.
    pub(super) fn left(&self) -> Attempt<Vec<Value>> {
        // This lists what it can, even if one of the cluster's API servers is down.
        let kinds = self.call(
            &["api-resources", "--verbs=list,delete", "--output=name"],
            &[],
        )?;
        let names: Vec<_> = kinds
            .stdout
            .lines()
            .filter(|it| !it.starts_with("events"))
            .collect();
        if names.is_empty() {
            return Err(self.failure("api-resources", &kinds).into());
        }
        let names = names.join(",");
        let selector = format!("--selector={LABEL}={}", self.label_of(self.part));
        let list = |scope: &str| {
            let options = ["--show-managed-fields", "--output=json"];
            self.call(
                &[&["get", &names, &selector, scope], &options[..]].concat(),
                &[],
            )
        };
        let everywhere = list("--all-namespaces")?;
        let mut found = objects_in(&everywhere.stdout);
        if !everywhere.status.success() {
            // Someone who may not look at the whole cluster can still look where the chart goes.
            let objects = self.part.written.objects().iter();
            for namespace in BTreeSet::from_iter(objects.map(|it| Identity::of(it).namespace)) {
                found.extend(objects_in(
                    &list(&format!("--namespace={namespace}"))?.stdout,
                ));
            }
            self.session.stop_if_interrupted()?;
            let first = everywhere
                .stderr
                .lines()
                .find(|it| !it.starts_with("Warning"));
            let message = "not every kind could be searched for objects that left the chart";
            let warning = Diagnostic::warning(message).note(first.unwrap_or_default());
            self.session.report(Some(self.part), warning);
        }
        let mut seen = BTreeSet::new();
        found.retain(|object| {
            // Controllers copy labels, as from a Service to its Endpoints.
            let mut managers = object["metadata"]["managedFields"]
                .as_array()
                .into_iter()
                .flatten();
            managers.any(|it| it["manager"] == MANAGER)
                && !is_being_deleted(object)
                && self.charts_with(object).is_empty()
                && seen.insert(object["metadata"]["uid"].to_string())
        });
        Ok(self.learnt(found))
    }

    /// All that destroying the chart removes. `going` are the parts that go with it.
    pub(super) fn deployed(&self, going: &[&Part]) -> Attempt<Vec<Value>> {
        let mut found = self.live(&Vec::from_iter(self.part.written.objects()))?;
        let labels: Vec<_> = going.iter().map(|part| self.label_of(part)).collect();
        found.retain(|object| {
            let goes = |chart: &&Part| going.iter().any(|it| it.name == chart.name);
            let label = object["metadata"]["labels"][LABEL].as_str();
            !is_being_deleted(object)
                && self.charts_with(object).iter().all(goes)
                && label.is_none_or(|label| labels.iter().any(|it| it == label))
        });
        for object in self.left()? {
            if !found
                .iter()
                .any(|it| Identity::of(it) == Identity::of(&object))
            {
                found.push(object);
            }
        }
        Ok(found)
    }

    /// Whether the cluster has more of the chart than `destroy` leaves by default.
    pub fn is_deployed(&self) -> Attempt<bool> {
        self.waits_for_cluster(&Upstream::default())?;
        let objects = self.deployed(&[self.part])?;
        Ok(objects.iter().any(|it| !Identity::of(it).holds_data()))
    }

    pub(super) fn context_is_missing(&self) -> Attempt<bool> {
        let listed = self.call(&["config", "get-contexts", "--output=name"], &[])?;
        Ok(listed.stdout.lines().all(|name| name != self.context))
    }
}

fn is_being_deleted(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}
