//! Quantities that no generated type has seen: those of included objects and of patches.

use super::Checker;
use crate::tree::{FieldPath, Problem, Step, Term};
use crate::typed::{Quantity, Type};

// In these paths, `*` is every item of a list and every value of a map.
const IN_POD: &[&str] = &[
    "containers.*.resources.*.*",
    "initContainers.*.resources.*.*",
    "resources.*.*",
    "overhead.*",
    "volumes.*.emptyDir.sizeLimit",
    "volumes.*.ephemeral.volumeClaimTemplate.spec.resources.*.*",
];

fn pod_spec(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "Pod" => "spec",
        "PodTemplate" => "template.spec",
        "CronJob" => "spec.jobTemplate.spec.template.spec",
        "DaemonSet"
        | "Deployment"
        | "Job"
        | "ReplicaSet"
        | "ReplicationController"
        | "StatefulSet" => "spec.template.spec",
        _ => return None,
    })
}

fn outside_pod(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "LimitRange" => "spec.limits.*.*.*",
        "PersistentVolume" => "spec.capacity.*",
        "PersistentVolumeClaim" => "spec.resources.*.*",
        "ResourceQuota" => "spec.hard.*",
        "RuntimeClass" => "overhead.podFixed.*",
        "StatefulSet" => "spec.volumeClaimTemplates.*.spec.resources.*.*",
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub(super) fn quantities(&mut self, kind: &str) {
        let in_pod = (pod_spec(kind).into_iter())
            .flat_map(|spec| IN_POD.iter().map(move |path| [spec, path]));
        let mut path = FieldPath::default();
        for parts in in_pod.chain(outside_pod(kind).map(|path| [path, ""])) {
            let steps = parts.into_iter().flat_map(|it| it.split_terminator('.'));
            self.quantities_at(self.object, steps, &mut path);
        }
    }

    fn quantities_at(
        &mut self,
        term: &'a Term,
        mut steps: impl Iterator<Item = &'static str> + Clone,
        path: &mut FieldPath<'a>,
    ) {
        let Some(wanted) = steps.next() else {
            // A marked value is a secret, or a mistake that is reported anyway.
            if let Term::String(text) = term
                && let Some(mistake) = Quantity::from(&**text).to_term().as_mistake()
            {
                self.problems
                    .push(Problem::new(mistake.cause, &mistake.message).in_field(path));
            }
            return;
        };
        let mut descend = |step, child| {
            path.0.push(step);
            self.quantities_at(child, steps.clone(), path);
            path.0.pop();
        };
        match term.unmarked() {
            Term::Object(entries) => (entries.iter())
                .filter(|(key, _)| wanted == "*" || key == wanted)
                .for_each(|(key, value)| descend(Step::Key((&**key).into()), value)),
            Term::List(items) if wanted == "*" => {
                (items.iter().enumerate()).for_each(|(at, item)| descend(Step::Index(at), item));
            }
            _ => {}
        }
    }
}
