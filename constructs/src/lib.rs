//! Kubernetes workloads and storage for Ironform: say what you want, and link objects by handle.
//!
//! ```
//! use ironform::prelude::*;
//! use ironform_constructs::*;
//!
//! let secret = Secret::new("web").entry("token", "example-only");
//! let web = Deployment::new(
//!     "web",
//!     Container::new("web", "example.com/web:1.4")
//!         .port(8080)
//!         .env("TOKEN", secret.key("token"))
//!         .readiness(probe::http("/ready", 8080).period_seconds(5)),
//! )
//! .replicas(2)
//! .edit_spec(|spec| spec.min_ready_seconds.set(10));
//! let service = web.expose(80, 8080);
//!
//! let mut chart = Chart::new().namespace("shop");
//! chart.add_all(bundle![secret, web, service]);
//! assert!(chart.to_yaml()?.contains("secretKeyRef"));
//! # Ok::<(), ironform::Error>(())
//! ```
//!
//! - A construct holds one object of [`ironform_k8s`]. `object` shows it, and `edit` reaches
//!   every field.
//! - `add_all` on a chart or a stack takes a construct, or a [`bundle!`] of them.
//! - Wherever a construct takes a value, it takes a Terraform expression too.
//! - No call fails. Writing reports every mistake, with the objects and the line that made it.

mod access;
mod config;
mod construct;
mod container;
mod env;
pub mod hook;
mod link;
mod names;
mod network;
pub mod probe;
mod scaling;
mod scheduling;
mod size;
mod storage;
mod values;
mod volume;
mod workload;

pub use access::{
    ClusterRole, ClusterRoleBinding, READ, Resource, Role, RoleBinding, ServiceAccount, Subject,
    WRITE,
};
pub use config::{ConfigMap, Secret};
pub use container::Container;
pub use env::{Env, EnvSource};
pub use network::{Backend, Ingress, NetworkPolicy, Peer, Service, tcp, udp};
pub use scaling::{Autoscaler, DisruptionBudget};
pub use scheduling::{Nodes, PodSet, taint, topology};
pub use size::{ParseSizeError, Size};
pub use storage::{
    AccessMode, AwsEbs, AzureDisk, Csi, GceDisk, Nfs, PersistentVolume, PersistentVolumeClaim,
    ReclaimPolicy, VolumeMode, VolumeSource,
};
pub use volume::Volume;
pub use workload::{CronJob, DaemonSet, Deployment, Job, StatefulSet};

#[doc(hidden)]
pub use ironform::kubernetes::Bundle as __Bundle;

/// Joins constructs, and other bundles, into one [`Bundle`](ironform::kubernetes::Bundle).
///
/// ```
/// use ironform::kubernetes::Bundle;
/// use ironform_constructs::*;
///
/// fn cache(name: &str) -> Bundle {
///     let cache = Deployment::new(name, Container::new("cache", "memcached:1.6").port(11211));
///     bundle![cache.expose(11211, 11211), cache]
/// }
/// ```
#[macro_export]
macro_rules! bundle {
    ($($construct:expr),+ $(,)?) => {{
        let mut bundle = $crate::__Bundle::new();
        $(bundle.add_all($construct);)+
        bundle
    }};
}
