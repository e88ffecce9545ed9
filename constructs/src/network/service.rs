//! A stable address for a workload's pods.

use ironform::{IntOrString, IntoValue, Map, Value};
use ironform_k8s::core::v1::service_port::Protocol;
use ironform_k8s::core::v1::service_spec::Type;
use ironform_k8s::core::v1::{
    self as k8s, ContainerPort, ServicePort, ServiceSpec, container_port,
};
use ironform_k8s::networking::v1::IngressBackend;

use super::ContainerPorts;
use super::ports::as_target;
use crate::construct::{Core, construct};
use crate::link::Notes;
use crate::values::{hides_items, is_expression, items, items_mut, prefixed, show};

/// A Service, from a workload's `expose` or from
/// [`StatefulSet::headless_service`](crate::StatefulSet::headless_service).
///
/// Each port takes its protocol and its name from the container's. Where Kubernetes needs a name
/// and there is none, it is the like of `tcp-80`.
///
/// ```
/// use ironform_constructs::*;
///
/// let container = Container::new("web", "example.com/web:1.4").port(8080).named_port("metrics", 9090);
/// let web = Deployment::new("web", container);
/// let service = web.expose(80, 8080).port(9090, "metrics").load_balancer();
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Service {
    pub(crate) core: Core<k8s::Service>,
    /// The ports of its workload's containers, or `None` for an `existing` Service.
    targets: Option<ContainerPorts>,
}
construct!(
    Service(core::v1::Service),
    plain,
    companion,
    namespaced,
    spec(ServiceSpec)
);

impl Service {
    pub(crate) fn selecting(
        core: Core<k8s::Service>,
        pods: Map<String>,
        ports: ContainerPorts,
    ) -> Self {
        let targets = Some(ports);
        Self { core, targets }.edit_spec(|spec| spec.selector.set(pods))
    }

    /// Refers to one that is in the cluster already. Nothing is written for it.
    #[track_caller]
    pub fn existing(name: impl IntoValue<String>) -> Self {
        Self {
            core: Core::existing(name),
            targets: None,
        }
    }

    /// Adds a `port` that leads to `target`: the number or the name of a port that a container has.
    #[track_caller]
    pub fn port(mut self, port: impl IntoValue<i32>, target: impl IntoValue<IntOrString>) -> Self {
        let (port, target) = (Value::new(port), Value::new(target));
        let found = match self.targets.as_ref().map(|targets| targets.find(&target)) {
            Some(Ok(found)) => found,
            Some(Err(message)) => {
                self.core.notes.report(message);
                Vec::new()
            }
            None => Vec::new(),
        };
        self.edit_spec(|spec| {
            if found.is_empty() {
                add_port(spec, &port, &target, None);
            }
            for container_port in &found {
                add_port(spec, &port, &target, Some(container_port));
            }
        })
    }

    /// Asks the cloud for an address outside the cluster.
    pub fn load_balancer(self) -> Self {
        self.edit_spec(|spec| spec.r#type.set(Type::LoadBalancer))
    }

    /// Opens its ports on every node.
    pub fn node_port(self) -> Self {
        self.edit_spec(|spec| spec.r#type.set(Type::NodePort))
    }

    pub(crate) fn headless(self) -> Self {
        let ports = self.targets.clone().map(|targets| targets.known);
        self.edit_spec(|spec| {
            spec.cluster_ip.set("None");
            for port in ports.iter().flatten() {
                let number = &port.container_port;
                add_port(spec, number, &as_target(number), Some(port));
            }
        })
    }

    /// One of its ports, for [`Ingress::route`](crate::Ingress::route).
    #[track_caller]
    pub fn backend(&self, port: impl IntoValue<i32>) -> Backend {
        let port = Value::new(port);
        let mut notes = self.core.link();
        if let Some(spec) = self.core.object.spec.get()
            && port.get().is_some()
            && !hides_items(&spec.ports)
            && !items(&spec.ports).any(|own| own.port == port || is_expression(&own.port))
        {
            let (service, port) = (self.core.identity(), show(&port));
            let known: Vec<_> = items(&spec.ports).map(|own| show(&own.port)).collect();
            let known = known.join(", ");
            notes.report(format!("{service} has no port {port}; it has {known}"));
        }
        let backend = IngressBackend::builder()
            .service_with(|service| service.name(self.core.name()).port_with(|p| p.number(port)));
        Backend {
            object: backend.build(),
            notes,
        }
    }
}

fn add_port(
    spec: &mut ServiceSpec,
    number: &Value<i32>,
    target: &Value<IntOrString>,
    container_port: Option<&ContainerPort>,
) {
    let mut port = ServicePort::builder()
        .port(number)
        .target_port(target)
        .build();
    if let Some(container_port) = container_port {
        if !items(&spec.ports).any(|other| other.name == container_port.name) {
            port.name.set(&container_port.name);
        }
        match container_port.protocol.get() {
            Some(container_port::Protocol::Udp) => port.protocol.set(Protocol::Udp),
            Some(container_port::Protocol::Sctp) => port.protocol.set(Protocol::Sctp),
            Some(_) => {}
            None => {
                (port.protocol).set(container_port.protocol.expr().map(|e| e.cast::<Protocol>()))
            }
        }
    }
    spec.ports.push(port);
    if items(&spec.ports).count() > 1 {
        for port in items_mut(&mut spec.ports).filter(|port| port.name.is_unset()) {
            let protocol = port.protocol.get().map_or("TCP", Protocol::as_str);
            let number = match port.port.get() {
                Some(number) => Value::new(number.to_string()),
                None => Value::new(ironform::template!("{}", port.port)),
            };
            port.name = prefixed(&protocol.to_ascii_lowercase(), &number);
        }
    }
}

/// Where an [`Ingress`](crate::Ingress) sends requests: a `&Service` that has one port, or a
/// [`Service::backend`].
#[derive(Clone, Debug)]
pub struct Backend {
    pub(super) object: IngressBackend,
    pub(super) notes: Notes,
}

impl From<&Service> for Backend {
    #[track_caller]
    fn from(service: &Service) -> Self {
        let spec = service.core.object.spec.get();
        let mut ports: Vec<_> = (spec.into_iter())
            .flat_map(|spec| items(&spec.ports).map(|port| &port.port))
            .collect();
        ports.dedup();
        if let [port] = ports[..] {
            return service.backend(port);
        }
        let mut backend = service.backend(Value::<i32>::default());
        let service = service.core.identity();
        (backend.notes).report(format!(
            "say which port of {service} is meant, with `backend`"
        ));
        backend
    }
}
