//! Quantities that no generated type has seen: those of included objects and of patches.

use super::{Checker, each_at, pod_spec};
use crate::tree::{Problem, Term};
use crate::typed::{Quantity, Type};

const IN_POD: &[&str] = &[
    "containers.*.resources.*.*",
    "initContainers.*.resources.*.*",
    "resources.*.*",
    "overhead.*",
    "volumes.*.emptyDir.sizeLimit",
    "volumes.*.ephemeral.volumeClaimTemplate.spec.resources.*.*",
];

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

impl Checker<'_> {
    pub(super) fn quantities(&mut self, kind: &str) {
        let in_pod = (pod_spec(kind).into_iter())
            .flat_map(|spec| IN_POD.iter().map(move |path| [spec, path]));
        for pattern in in_pod.chain(outside_pod(kind).map(|path| [path, ""])) {
            each_at(self.object, pattern, &mut |term, path| {
                // A marked value is a secret, or a mistake that is reported anyway.
                if let Term::String(text) = term
                    && let Some(mistake) = Quantity::from(&**text).to_term().as_mistake()
                {
                    let problem = Problem::new(mistake.cause, &mistake.message);
                    self.problems.push(problem.in_field(path));
                }
            });
        }
    }
}
