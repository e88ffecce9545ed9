//! The kinds that make or select pods.

use super::{Checker, cron, join};
use crate::kubernetes::entry::at;
use crate::tree::Term;

const SELECTOR: &[&str] = &["spec", "selector"];
const MATCH_LABELS: &[&str] = &["spec", "selector", "matchLabels"];
const MATCH_EXPRESSIONS: &[&str] = &["spec", "selector", "matchExpressions"];
const POD_METADATA: &[&str] = &["spec", "template", "metadata"];
const POD_LABELS: &[&str] = &["spec", "template", "metadata", "labels"];

impl Checker<'_> {
    pub(super) fn workload(&mut self, kind: &str) {
        match kind {
            "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet" => {
                self.labels_and_annotations(POD_METADATA);
                self.selector();
                self.selects_something();
            }
            "Job" => {
                self.labels_and_annotations(POD_METADATA);
                // Without `manualSelector` the server adds labels to the pods, so nothing is certain.
                if at(self.object, &["spec", "manualSelector"]) == Some(&Term::Bool(true)) {
                    self.selector();
                }
            }
            "CronJob" => {
                self.labels_and_annotations(&join(&["spec", "jobTemplate"], POD_METADATA));
                let path = &["spec", "schedule"];
                if let Some(schedule) = at(self.object, path).and_then(Term::as_str)
                    && let Err(cause) = cron::check(schedule)
                {
                    self.report(
                        path,
                        format!("`{schedule}` is not a valid schedule: {cause}"),
                    );
                }
            }
            "ReplicationController" => {
                self.labels_and_annotations(POD_METADATA);
                self.match_labels(SELECTOR, POD_LABELS);
            }
            "Service" => self.labels(SELECTOR),
            _ => {}
        }
    }

    fn selector(&mut self) {
        self.match_labels(MATCH_LABELS, POD_LABELS);
        self.match_expressions(MATCH_EXPRESSIONS, POD_LABELS);
    }

    fn selects_something(&mut self) {
        let is_empty = |path| match at(self.object, path) {
            Some(Term::Object(entries)) => entries.is_empty(),
            Some(Term::List(items)) => items.is_empty(),
            other => other.is_none(),
        };
        if matches!(at(self.object, SELECTOR), Some(Term::Object(_)))
            && is_empty(MATCH_LABELS)
            && is_empty(MATCH_EXPRESSIONS)
        {
            self.report(
                SELECTOR,
                "the selector is empty; give it the pod template's labels",
            );
        }
    }
}
