//! The names inside an object: of a pod's volumes and containers, and of an Ingress's Services.

use super::names::Rule;
use super::{Checker, each_at, pod_spec};
use crate::tree::{Cause, Problem};

impl Checker<'_> {
    pub(super) fn inner_names(&mut self, kind: &str) {
        if let Some(pod) = pod_spec(kind) {
            self.names_at([pod, "volumes.*.name"], Rule::Label, "volume name");
            for names in ["containers.*.name", "initContainers.*.name"] {
                self.names_at([pod, names], Rule::Label, "container name");
            }
        }
        match kind {
            // Each template's name becomes the name of a volume of the pods.
            "StatefulSet" => {
                let names = ["spec.volumeClaimTemplates.*", "metadata.name"];
                self.names_at(names, Rule::Label, "volume name");
            }
            "Ingress" => {
                for backend in ["spec.defaultBackend", "spec.rules.*.http.paths.*.backend"] {
                    self.names_at([backend, "service.name"], Rule::LetterLabel, "Service name");
                }
            }
            _ => {}
        }
    }

    fn names_at(&mut self, pattern: [&str; 2], rule: Rule, what: &str) {
        each_at(self.object, pattern, &mut |name, path| {
            if let Some(name) = name.as_str().filter(|name| !rule.allows(name)) {
                let problem = Problem::new(Cause::InvalidName, rule.refusal(name, what));
                self.problems.push(problem.in_field(path));
            }
        });
    }
}
