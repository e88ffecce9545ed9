//! Autoscalers that aim at a share of what their pods do not request.

use super::field::{Field, Home};
use super::workload::{RESOURCES, Workloads};
use crate::kubernetes::entry::Identity;
use crate::tree::{Cause, Problem, Term};

pub(super) struct Requests<S> {
    aims: Vec<(S, Aim)>,
    /// The namespaces in which a LimitRange may give containers their requests.
    defaulted: Vec<Home>,
}

/// One metric of an autoscaler that is a utilization.
struct Aim {
    home: Home,
    kind: String,
    name: String,
    path: String,
    /// An index of [`RESOURCES`].
    resource: usize,
    /// The one container that counts, if not all do.
    container: Option<String>,
}

impl<S> Default for Requests<S> {
    fn default() -> Self {
        Self {
            aims: Vec::new(),
            defaulted: Vec::new(),
        }
    }
}

impl<S: Copy> Requests<S> {
    pub fn note(
        &mut self,
        object: &Term,
        identity: Identity<'_>,
        home: &dyn Fn() -> Home,
        source: S,
    ) {
        match (identity.group, identity.kind) {
            ("", "LimitRange") => self.defaulted.push(home()),
            ("autoscaling", "HorizontalPodAutoscaler") => {
                let spec = Field::of(object).key("spec");
                let aims =
                    utilizations(spec)
                        .into_iter()
                        .filter_map(|(path, resource, container)| {
                            Some(Aim {
                                home: home(),
                                kind: spec.at("scaleTargetRef.kind").text()?.to_owned(),
                                name: spec.at("scaleTargetRef.name").text()?.to_owned(),
                                path,
                                resource: RESOURCES.iter().position(|it| *it == resource)?,
                                container: container.map(Into::into),
                            })
                        });
                self.aims.extend(aims.map(|aim| (source, aim)));
            }
            _ => {}
        }
    }

    pub fn has_aims(&self) -> bool {
        !self.aims.is_empty()
    }

    pub fn warnings(&self, workloads: &Workloads) -> Vec<(S, Problem)> {
        (self.aims.iter())
            .filter(|(_, aim)| !self.defaulted.iter().any(|home| home.may_be(&aim.home)))
            .filter_map(|(source, aim)| Some((*source, aim.warning(workloads)?)))
            .collect()
    }
}

impl Aim {
    fn warning(&self, workloads: &Workloads) -> Option<Problem> {
        let workload = (workloads.named(&self.name))
            .find(|it| it.kind == self.kind && it.home == self.home)
            .filter(|it| self.container.is_some() || !it.may_request[self.resource])?;
        let container = (workload.containers.iter())
            .filter(|it| self.container.is_none() || it.name == self.container)
            .find(|it| !it.may_request[self.resource])?;
        let container = match &container.name {
            Some(name) => format!("the container `{name}`"),
            None => "a container".to_owned(),
        };
        let (resource, workload) = (RESOURCES[self.resource], &workload.title);
        let message = format!(
            "it aims at a share of the {resource} that is requested, but {container} of {workload} \
             requests none, so it cannot scale by that; set `resources.requests.{resource}` there"
        );
        Some(Problem::new(Cause::MissingRequests, message).in_field(&self.path))
    }
}

/// The path, the resource and the container of each metric that is a utilization.
fn utilizations<'a>(spec: Field<'a>) -> Vec<(String, &'a str, Option<&'a str>)> {
    let metrics = spec.key("metrics");
    if metrics.items().next().is_none() {
        // Version 1 has only this metric, and it is the default of version 2.
        let path = match spec.key("targetCPUUtilizationPercentage") {
            Field::Absent => "spec.metrics",
            _ => "spec.targetCPUUtilizationPercentage",
        };
        return vec![(path.to_owned(), "cpu", None)];
    }
    let utilization = |(index, metric): (usize, Field<'a>)| {
        let (field, container) = match metric.key("type").text()? {
            "Resource" => ("resource", None),
            "ContainerResource" => {
                let container = metric.at("containerResource.container").text()?;
                ("containerResource", Some(container))
            }
            _ => return None,
        };
        let (source, path) = (metric.key(field), format!("spec.metrics[{index}].{field}"));
        let resource = source.key("name").text()?;
        (source.at("target.type").text()? == "Utilization").then_some((path, resource, container))
    };
    metrics
        .items()
        .enumerate()
        .filter_map(utilization)
        .collect()
}
