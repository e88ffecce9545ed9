//! The ports that a Service can lead to.

use ironform::{IntOrString, Value};
use ironform_k8s::core::v1::{Container, ContainerPort, PodSpec};

use crate::link::Identity;
use crate::values::{hides_items, is_expression, items, show};

#[derive(Clone, Debug)]
pub(crate) struct ContainerPorts {
    workload: Identity,
    pub(super) known: Vec<ContainerPort>,
    /// Whether an expression stands for containers or ports, so that `known` may be incomplete.
    may_have_others: bool,
}

impl ContainerPorts {
    pub fn of(workload: Identity, pod: Option<&PodSpec>) -> Self {
        let mut ports = Self {
            workload,
            known: Vec::new(),
            may_have_others: pod.is_none_or(|pod| {
                hides_items(&pod.containers) || hides_items(&pod.init_containers)
            }),
        };
        let is_sidecar = |container: &&Container| !container.restart_policy.is_unset();
        let running = (pod.into_iter()).flat_map(|pod| {
            items(&pod.containers).chain(items(&pod.init_containers).filter(is_sidecar))
        });
        for container in running {
            ports.may_have_others |= hides_items(&container.ports);
            ports.known.extend(items(&container.ports).cloned());
        }
        ports
    }

    /// The ports that have `target` as their number or name, of which there is one for each
    /// protocol. It is an error if there is none, unless an expression could turn out to be one.
    pub(super) fn find(&self, target: &Value<IntOrString>) -> Result<Vec<ContainerPort>, String> {
        let is_meant = |port: &&ContainerPort| {
            as_target(&port.container_port) == *target || name_as_target(&port.name) == *target
        };
        let found: Vec<_> = self.known.iter().filter(is_meant).cloned().collect();
        let may_be_meant = |port: &ContainerPort| match target.get() {
            Some(IntOrString::String(_)) => is_expression(&port.name),
            Some(_) => is_expression(&port.container_port),
            None => true,
        };
        if !found.is_empty() || self.may_have_others || self.known.iter().any(may_be_meant) {
            return Ok(found);
        }
        let describe = |port: &ContainerPort| match port.name.get() {
            Some(name) => format!("{} (`{name}`)", show(&port.container_port)),
            None => show(&port.container_port),
        };
        let remedy = match self.known.iter().map(describe).collect::<Vec<_>>() {
            known if known.is_empty() => "declare it with `Container::port`".to_owned(),
            known => format!("they have {}", known.join(", ")),
        };
        let (workload, target) = (&self.workload, show(target));
        Err(format!(
            "no container of {workload} has the port `{target}`; {remedy}"
        ))
    }
}

pub(super) fn as_target(number: &Value<i32>) -> Value<IntOrString> {
    match number.get() {
        Some(number) => Value::new(*number),
        None => Value::new(number.expr()),
    }
}

fn name_as_target(name: &Value<String>) -> Value<IntOrString> {
    match name.get() {
        Some(name) => Value::new(name),
        None => Value::new(name.expr()),
    }
}
