//! Selectors that just miss a workload, and names of ports that the selected pods lack.

use super::field::{Field, Home};
use super::workload::{Labels, Workload, Workloads};
use crate::check::nearest;
use crate::kubernetes::entry::Identity;
use crate::kubernetes::slip::is_slip;
use crate::tree::{Cause, Problem, Term};

/// The labels that controllers give to pods, which no template shows.
const ADDED_LABELS: [&str; 11] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-completion-index",
    "batch.kubernetes.io/job-name",
    "controller-revision-hash",
    "controller-uid",
    "job-name",
    "pod-template-generation",
    "pod-template-hash",
    "rollouts-pod-template-hash",
    "statefulset.kubernetes.io/pod-name",
];

/// One selector of an object, with the ports that the object expects of those pods.
pub(super) struct Selection {
    home: Home,
    /// The object's name, unless the selector is for other pods than those that it is named after.
    name: Option<String>,
    path: String,
    requirements: Vec<Requirement>,
    /// Each port's name, and the path of its field.
    ports: Vec<(String, String)>,
}

/// A label that must have one of these values. Other operators only narrow a selection further.
struct Requirement {
    key: String,
    values: Vec<String>,
}

impl Requirement {
    fn is_met(&self, labels: &Labels) -> bool {
        matches!(labels.get(&self.key), Some(Some(value)) if self.takes(value))
    }

    fn may_be_met(&self, labels: &Labels) -> bool {
        labels.0.is_none() || labels.get(&self.key) == Some(None) || self.is_met(labels)
    }

    fn takes(&self, value: &str) -> bool {
        self.values.iter().any(|own| own == value)
    }

    /// The label that this is a slip for: in its value, or in its key.
    fn meant<'a>(&self, labels: &'a Labels) -> Option<(&'a str, &'a str)> {
        let is_alike = |key: &str| {
            // `app` is the older spelling of `app.kubernetes.io/name`.
            let short = |key| match key {
                "app.kubernetes.io/name" => "app",
                _ => str::rsplit(key, '/').next().unwrap_or(key),
            };
            short(key) == short(&self.key) || is_slip(&self.key, key)
        };
        let mut known = labels.iter().filter_map(|(key, value)| Some((key, value?)));
        match labels.get(&self.key) {
            Some(_) => known.find(|(key, value)| {
                *key == self.key && self.values.iter().any(|own| is_slip(own, value))
            }),
            None => known.find(|(key, value)| self.takes(value) && is_alike(key)),
        }
    }

    fn show(&self) -> String {
        format!("`{}: {}`", self.key, self.values.join("` or `"))
    }
}

impl Selection {
    pub fn all_in(object: &Term, identity: Identity<'_>, home: &dyn Fn() -> Home) -> Vec<Self> {
        let spec = Field::of(object).key("spec");
        let new = |path: &str, name: Option<&str>, requirements, ports| Self {
            home: home(),
            name: name.filter(|name| !name.is_empty()).map(Into::into),
            path: path.to_owned(),
            requirements,
            ports,
        };
        let of_selector = |path: &str, name, selector: Field<'_>, ports| {
            let required = requirements(
                selector.key("matchLabels"),
                selector.key("matchExpressions"),
            );
            new(path, name, required, ports)
        };
        let name = Some(identity.name);
        let mut all = Vec::new();
        match (identity.group, identity.kind) {
            ("", "Service") if spec.key("type").text() != Some("ExternalName") => {
                let ports = port_names(spec, "spec", "targetPort");
                let required = requirements(spec.key("selector"), Field::Absent);
                all.push(new("spec.selector", name, required, ports));
            }
            ("policy", "PodDisruptionBudget") => {
                let selector = spec.key("selector");
                all.push(of_selector("spec.selector", name, selector, Vec::new()));
            }
            ("networking.k8s.io", "NetworkPolicy") => {
                let mut own_ports = Vec::new();
                for (direction, side) in [("ingress", "from"), ("egress", "to")] {
                    for (index, rule) in spec.key(direction).items().enumerate() {
                        let path = format!("spec.{direction}[{index}]");
                        // A name is of a port of the pods that take the connection.
                        let mut ports = port_names(rule, &path, "port");
                        if direction == "ingress" {
                            own_ports.append(&mut ports);
                        } else if rule.key(side).items().count() > 1 {
                            ports.clear();
                        }
                        for (index, peer) in rule.key(side).items().enumerate() {
                            if peer.key("namespaceSelector").is_absent() {
                                let path = format!("{path}.{side}[{index}].podSelector");
                                let selector = peer.key("podSelector");
                                all.push(of_selector(&path, None, selector, ports.clone()));
                            }
                        }
                    }
                }
                let selector = spec.key("podSelector");
                all.insert(
                    0,
                    of_selector("spec.podSelector", name, selector, own_ports),
                );
            }
            _ => {}
        }
        all.retain(|selection| !selection.requirements.is_empty());
        all
    }

    pub fn warnings(&self, workloads: &Workloads) -> Vec<Problem> {
        let lists = (self.requirements.iter()).map(|it| workloads.labelled(&it.key, &it.values));
        let shortest = lists.min_by_key(|lists| lists.iter().map(|it| it.len()).sum::<usize>());
        let selected = (shortest.iter().flatten().copied().flatten())
            .map(|index| &workloads.all[*index])
            .filter(|it| self.home.may_be(&it.home))
            .filter(|it| (self.requirements.iter()).all(|own| own.may_be_met(&it.pod_labels)));
        if selected.clone().next().is_some() {
            let ports = self.ports.iter();
            return (ports.filter_map(|port| self.unknown_port(port, selected.clone()))).collect();
        }
        // Its namesake is the likeliest to be meant.
        let namesakes = self.name.iter().flat_map(|name| workloads.named(name));
        let miss = (namesakes.chain(&workloads.all)).find_map(|it| self.near_miss(it));
        let warning = |miss| {
            let message = format!("this selects none of the pods that are written with it: {miss}");
            Problem::new(Cause::UnmatchedSelector, message).in_field(&self.path)
        };
        miss.map(warning).into_iter().collect()
    }

    fn unknown_port<'a>(
        &self,
        (port, path): &(String, String),
        selected: impl Iterator<Item = &'a Workload> + Clone,
    ) -> Option<Problem> {
        let names = (selected.clone().flat_map(|it| &it.containers)).flat_map(|it| &it.port_names);
        if (names.clone()).any(|name| name.as_ref().is_none_or(|name| name == port)) {
            return None;
        }
        let is_certain =
            |it: &&Workload| (self.requirements.iter()).all(|own| own.is_met(&it.pod_labels));
        let workload = &selected.clone().find(is_certain)?.title;
        let remedy = match nearest(port, names.flatten().map(String::as_str)) {
            Some(other) => format!("use `{other}`, or give a container's port this name"),
            None => "use the port's number, or give a container's port this name".to_owned(),
        };
        let message = format!("the pods of {workload} have no port named `{port}`; {remedy}");
        Some(Problem::new(Cause::UnknownPort, message).in_field(path))
    }

    /// How the selector misses the workload, with the remedy, if it was probably meant for it.
    fn near_miss(&self, workload: &Workload) -> Option<String> {
        let (labels, title) = (&workload.pod_labels, &workload.title);
        let is_namesake = self.name.as_ref() == Some(&workload.name);
        let mut unmet = self.requirements.iter().filter(|it| !it.may_be_met(labels));
        if self.home != workload.home {
            let fits = || self.requirements.iter().all(|it| it.is_met(labels));
            return (is_namesake && self.home.cluster == workload.home.cluster && fits()).then(
                || {
                    format!(
                        "it fits {title}, which is in another namespace; put both in the same one"
                    )
                },
            );
        }
        let first = unmet.next()?;
        let is_only = unmet.clone().next().is_none();
        if let Some((key, value)) = first.meant(labels)
            && unmet.all(|it| it.meant(labels).is_some())
        {
            return Some(format!(
                "it asks for {}, but those of {title} have `{key}: {value}`; make the two the same",
                first.show()
            ));
        }
        if self.name.is_some()
            && (self.requirements.iter()).all(|it| it.is_met(&workload.own_labels))
        {
            return Some(format!(
                "{} is a label of {title} itself, and not of its pods; select by the labels of its \
                 pod template",
                first.show()
            ));
        }
        // A selector that has all of the pods' labels, and one more, is for them too.
        let asks_for = |(key, _): (&str, _)| self.requirements.iter().any(|it| it.key == key);
        let has_one_too_many = self.requirements.len() > 1
            && labels.get(&first.key).is_none()
            && labels.iter().all(asks_for);
        (is_only && (is_namesake || has_one_too_many)).then(|| match labels.get(&first.key) {
            Some(Some(value)) => format!(
                "it asks for {}, but those of {title} have `{}: {value}`; make the two the same",
                first.show(),
                first.key
            ),
            _ => format!(
                "it asks for {}, which those of {title} lack; add the label to the pod template, or \
                 select by one that they have",
                first.show()
            ),
        })
    }
}

/// There are none if any part is hidden, since nothing is then known about what is selected.
fn requirements(labels: Field<'_>, expressions: Field<'_>) -> Vec<Requirement> {
    let requirement = |key: Option<&str>, values: &mut dyn Iterator<Item = Field<'_>>| {
        Some(Requirement {
            key: key?.to_owned(),
            values: (values.map(|it| it.text().map(Into::into))).collect::<Option<_>>()?,
        })
    };
    let exact = (labels.entries()).map(|(key, it)| requirement(Some(key), &mut [it].into_iter()));
    let listed = (expressions.items())
        .filter(|it| it.key("operator").text().is_none_or(|name| name == "In"))
        .map(|it| requirement(it.key("key").text(), &mut it.key("values").items()));
    let all: Option<Vec<_>> = exact.chain(listed).collect();
    let mut all = all.filter(|_| !labels.is_hidden()).unwrap_or_default();
    all.retain(|it| !ADDED_LABELS.contains(&&*it.key));
    all
}

/// The ports that `holder`, which is at `path`, gives by name in a `field` of its `ports`.
fn port_names(holder: Field<'_>, path: &str, field: &str) -> Vec<(String, String)> {
    let named = |(index, port): (usize, Field<'_>)| {
        let name = port.key(field).text().filter(|name| !name.is_empty())?;
        Some((name.to_owned(), format!("{path}.ports[{index}].{field}")))
    };
    (holder.key("ports").items().enumerate().filter_map(named)).collect()
}
