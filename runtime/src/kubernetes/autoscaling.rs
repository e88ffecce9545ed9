//! Finds the workloads that have both a fixed number of replicas and an autoscaler.

use std::collections::HashMap;

use super::entry::{Identity, at, text_at};
use crate::tree::{Cause, Number, Problem, Term};

/// `S` says where a workload came from, so that the caller can report the warning there.
pub(crate) struct Autoscaling<S> {
    /// By the name of their target, which is empty if it is an expression.
    autoscalers: HashMap<String, Vec<Autoscaler>>,
    workloads: Vec<Workload<S>>,
}

/// What an autoscaler points at. Two expressions are the same name if they are the same expression.
#[derive(PartialEq)]
struct Target {
    cluster: String,
    group: String,
    kind: String,
    namespace: Option<Term>,
    name: Term,
}

struct Autoscaler {
    target: Target,
    name: String,
    minimum: Term,
}

struct Workload<S> {
    target: Target,
    /// Its replicas, if it had some when it was added.
    own_replicas: Option<Term>,
    source: S,
}

pub(crate) fn has_replicas(object: &Term) -> bool {
    at(object, &["spec", "replicas"]).is_some()
}

impl<S> Default for Autoscaling<S> {
    fn default() -> Self {
        Self {
            autoscalers: HashMap::new(),
            workloads: Vec::new(),
        }
    }
}

impl<S> Autoscaling<S> {
    /// Notes an object as it will be written. `had_replicas` is about the time when it was added.
    pub fn note(&mut self, object: &Term, cluster: &str, had_replicas: bool, source: S) {
        let identity = Identity::of(object);
        let target = |typed: Identity<'_>, name: Option<&Term>| {
            Some(Target {
                cluster: cluster.to_owned(),
                group: typed.group.to_owned(),
                kind: typed.kind.to_owned(),
                namespace: at(object, &["metadata", "namespace"]).cloned(),
                name: name?.clone(),
            })
        };
        if (identity.group, identity.kind) == ("autoscaling", "HorizontalPodAutoscaler") {
            if let Some(reference) = at(object, &["spec", "scaleTargetRef"])
                && let Some(target) = target(Identity::of(reference), at(reference, &["name"]))
            {
                let key = text_at(reference, &["name"]).unwrap_or_default();
                let minimum = at(object, &["spec", "minReplicas"]).cloned();
                let autoscalers = self.autoscalers.entry(key.to_owned()).or_default();
                autoscalers.push(Autoscaler {
                    target,
                    name: identity.name.to_owned(),
                    minimum: minimum.unwrap_or_else(|| Number::from(1).term()),
                });
            }
        } else if let Some(replicas) = at(object, &["spec", "replicas"])
            && let Some(target) = target(identity, at(object, &["metadata", "name"]))
        {
            self.workloads.push(Workload {
                target,
                own_replicas: had_replicas.then(|| replicas.clone()),
                source,
            });
        }
    }

    /// A warning for each workload whose replicas would undo its autoscaler's work.
    ///
    /// Published manifests often start a workload at its autoscaler's minimum, so that passes,
    /// unless a visitor or a patch gave the workload its replicas.
    pub fn conflicts(self) -> impl Iterator<Item = (S, Problem)> {
        self.workloads.into_iter().filter_map(move |workload| {
            let name = workload.target.name.as_str().unwrap_or_default();
            let autoscaler = self.autoscalers.get(name)?.iter().find(|autoscaler| {
                autoscaler.target == workload.target
                    && workload.own_replicas.as_ref() != Some(&autoscaler.minimum)
            })?;
            let autoscaler = ["HorizontalPodAutoscaler", &autoscaler.name].join(" ");
            let message = format!(
                "it has fixed replicas, which each apply would force on its {}; leave `replicas` out",
                autoscaler.trim_end()
            );
            let warning = Problem::new(Cause::AutoscaledReplicas, message);
            Some((workload.source, warning.in_field("spec.replicas")))
        })
    }
}
