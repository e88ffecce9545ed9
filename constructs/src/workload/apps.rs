//! Workloads that keep running.

use std::panic::Location;

use ironform::IntoValue;
use ironform_k8s::apps::v1::{self as k8s, DaemonSetSpec, DeploymentSpec, StatefulSetSpec};
use ironform_k8s::core::v1::{PersistentVolumeClaim, PodTemplateSpec};
use ironform_k8s::meta::v1::LabelSelector;

use super::pods::{Pods, RunsPods};
use super::workload;
use crate::construct::{Core, construct};
use crate::values::is_absent;
use crate::{Autoscaler, Container, Service};

/// Interchangeable pods.
///
/// ```
/// use ironform_constructs::*;
///
/// let container = Container::new("web", "example.com/web:1.4").port(8080).cpu_request("250m");
/// let mut web = Deployment::new("web", container).namespace("shop");
/// let autoscaler = web.autoscale(2, 10).cpu_utilization(70);
/// let objects = bundle![web.expose(80, 8080), autoscaler, web];
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Deployment {
    pub(crate) core: Core<k8s::Deployment>,
    pods: Pods,
}
construct!(
    Deployment(apps::v1::Deployment),
    namespaced,
    spec(DeploymentSpec)
);

/// Pods that each keep their name and their storage.
///
/// ```
/// use ironform_constructs::{AccessMode::ReadWriteOnce, *};
///
/// let data = PersistentVolumeClaim::new("data", Size::gib(100), [ReadWriteOnce]).per_replica();
/// let container = Container::new("db", "example.com/db:16").port(5432).mount("/data", data);
/// let mut db = StatefulSet::new("db", container).replicas(3);
/// let objects = bundle![db.headless_service("db"), db];
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct StatefulSet {
    pub(crate) core: Core<k8s::StatefulSet>,
    pods: Pods,
}
construct!(
    StatefulSet(apps::v1::StatefulSet),
    namespaced,
    spec(StatefulSetSpec)
);

/// A pod on every node.
///
/// ```
/// use ironform_constructs::*;
///
/// let agent = DaemonSet::new("agent", Container::new("agent", "example.com/agent:3"))
///     .node_label("kubernetes.io/os", "linux")
///     .tolerate(taint::any());
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct DaemonSet {
    pub(crate) core: Core<k8s::DaemonSet>,
    pods: Pods,
}
construct!(
    DaemonSet(apps::v1::DaemonSet),
    namespaced,
    spec(DaemonSetSpec)
);

macro_rules! selecting {
    ($name:ident { $($methods:tt)* }) => {
        impl $name {
            /// One whose pods run `container`.
            #[track_caller]
            pub fn new(name: impl IntoValue<String>, container: Container) -> Self {
                let mut core = Core::new(name);
                let pods = Pods::new(&mut core);
                Self { core, pods }.container(container)
            }
        }

        workload!($name);

        impl RunsPods for k8s::$name {
            fn template(&self) -> Option<&PodTemplateSpec> {
                self.spec.get()?.template.get()
            }

            fn edit_template(&mut self, change: impl FnOnce(&mut PodTemplateSpec)) {
                self.spec.edit(|spec| spec.template.edit(change));
            }

            fn set_selector(&mut self, selector: LabelSelector) {
                self.spec.edit(|spec| spec.selector.set(selector));
            }

            $($methods)*
        }
    };
}

selecting!(DaemonSet {});

selecting!(Deployment {
    fn has_fixed_replicas(&self) -> bool {
        self.spec.get().is_some_and(|spec| !is_absent(&spec.replicas))
    }
});

selecting!(StatefulSet {
    fn has_fixed_replicas(&self) -> bool {
        self.spec.get().is_some_and(|spec| !is_absent(&spec.replicas))
    }

    fn add_claim_template(&mut self, claim: PersistentVolumeClaim) -> bool {
        self.spec.edit(|spec| spec.volume_claim_templates.push(claim));
        true
    }
});

macro_rules! scalable {
    ($($name:ident),*) => {$(
        impl $name {
            /// A fixed number of pods, which rules out [`autoscale`](Self::autoscale).
            pub fn replicas(self, count: impl IntoValue<i32>) -> Self {
                self.edit_spec(|spec| spec.replicas.set(count))
            }

            /// A HorizontalPodAutoscaler of the same name, which keeps from `min` to `max` pods.
            #[track_caller]
            pub fn autoscale(&mut self, min: impl IntoValue<i32>, max: impl IntoValue<i32>) -> Autoscaler {
                self.pods.autoscaled_at.push(Location::caller());
                Autoscaler::scaling(self.core.companion(), self.core.identity(), min, max)
            }
        }
    )*};
}
scalable!(Deployment, StatefulSet);

impl StatefulSet {
    /// The Service that gives each pod a DNS name, with every port that the containers have.
    #[track_caller]
    pub fn headless_service(&mut self, name: impl IntoValue<String>) -> Service {
        let service = self.pods.service(&self.core).named(name).headless();
        let name = service.name();
        self.core.notes.needed.extend(service.core.link().needed);
        (self.core.object.spec).edit(|spec| spec.service_name.set(name));
        service
    }
}
