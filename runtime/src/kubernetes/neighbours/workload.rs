//! What other objects rely on in the objects that run pods.

use std::collections::HashMap;

use super::field::{Field, Home};
use crate::kubernetes::entry::Identity;
use crate::kubernetes::kinds::{is_built_in, pod_spec};
use crate::tree::Term;

/// The resources whose utilization an autoscaler can aim at.
pub(super) const RESOURCES: [&str; 2] = ["cpu", "memory"];

pub(super) struct Workload {
    pub home: Home,
    pub kind: String,
    pub name: String,
    /// As in `Deployment shop/web`.
    pub title: String,
    pub pod_labels: Labels,
    pub own_labels: Labels,
    /// Those that run for as long as the pod does.
    pub containers: Vec<Container>,
    /// Whether the pod as a whole may request each of [`RESOURCES`].
    pub may_request: [bool; 2],
}

/// `None` stands for what is hidden: all of the labels, or the value of one.
pub(super) struct Labels(pub Option<Vec<(String, Option<String>)>>);

pub(super) struct Container {
    pub name: Option<String>,
    /// `None` stands for a name that is hidden.
    pub port_names: Vec<Option<String>>,
    pub may_request: [bool; 2],
}

impl Labels {
    fn of(labels: Field<'_>) -> Self {
        let label = |(key, value): (&str, Field<'_>)| (key.into(), value.text().map(Into::into));
        Self((!labels.is_hidden()).then(|| labels.entries().map(label).collect()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        (self.0.iter().flatten()).map(|(key, value)| (&**key, value.as_deref()))
    }

    pub fn get(&self, key: &str) -> Option<Option<&str>> {
        (self.iter().find(|(own, _)| *own == key)).map(|(_, value)| value)
    }
}

impl Container {
    fn of(container: Field<'_>) -> Self {
        let names = container.key("ports").items().map(|port| port.key("name"));
        Self {
            name: container.key("name").text().map(Into::into),
            port_names: (names.filter(|name| !name.is_absent()))
                .map(|name| name.text().map(Into::into))
                .collect(),
            may_request: may_request(container),
        }
    }
}

/// The server takes a limit for the request, where there is none.
fn may_request(holder: Field<'_>) -> [bool; 2] {
    let amounts = ["resources.requests", "resources.limits"].map(|path| holder.at(path));
    RESOURCES.map(|resource| amounts.iter().any(|it| !it.key(resource).is_absent()))
}

/// The workloads, with indexes that keep a chart of thousands from taking quadratic time.
#[derive(Default)]
pub(super) struct Workloads {
    pub all: Vec<Workload>,
    by_name: HashMap<String, Vec<usize>>,
    /// By `key=value`, or by the key alone where the value is hidden.
    by_label: HashMap<String, Vec<usize>>,
    with_hidden_labels: Vec<usize>,
}

impl Workloads {
    pub fn note(&mut self, object: &Term, identity: Identity<'_>, home: &dyn Fn() -> Home) {
        let object = Field::of(object);
        let path = match is_built_in(identity.group) {
            true => pod_spec(identity.kind).filter(|_| identity.kind != "PodTemplate"),
            // A custom kind with a pod template, such as a Rollout, runs pods too.
            false => Some("spec.template.spec")
                .filter(|path| matches!(object.at(path).key("containers"), Field::Literal(_))),
        };
        let Some(path) = path else { return };
        let template = object.at(path.trim_end_matches("spec"));
        let pod = template.key("spec");
        let sidecars =
            (pod.key("initContainers").items()).filter(|it| !it.key("restartPolicy").is_absent());
        let containers = pod.key("containers").items().chain(sidecars);
        self.add(Workload {
            home: home(),
            kind: identity.kind.to_owned(),
            name: identity.name.to_owned(),
            title: identity.to_string(),
            pod_labels: Labels::of(template.at("metadata.labels")),
            own_labels: Labels::of(object.at("metadata.labels")),
            containers: containers.map(Container::of).collect(),
            may_request: may_request(pod),
        });
    }

    fn add(&mut self, workload: Workload) {
        let index = self.all.len();
        if workload.pod_labels.0.is_none() {
            self.with_hidden_labels.push(index);
        }
        for (key, value) in workload.pod_labels.iter() {
            let label = value.map_or_else(|| key.to_owned(), |value| format!("{key}={value}"));
            self.by_label.entry(label).or_default().push(index);
        }
        (self.by_name.entry(workload.name.clone()).or_default()).push(index);
        self.all.push(workload);
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Workload> {
        let indexes = self.by_name.get(name).into_iter().flatten();
        indexes.map(|index| &self.all[*index])
    }

    /// Lists that together have each workload whose pods may have one of these values for `key`.
    pub fn labelled(&self, key: &str, values: &[String]) -> Vec<&[usize]> {
        let labels = values.iter().map(|value| format!("{key}={value}"));
        (labels.chain([key.to_owned()]))
            .filter_map(|label| self.by_label.get(&label))
            .chain([&self.with_hidden_labels])
            .map(Vec::as_slice)
            .collect()
    }
}
