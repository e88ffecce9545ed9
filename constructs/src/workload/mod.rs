//! The kinds that run pods.

mod apps;
mod batch;
mod checks;
mod placement;
mod pods;
mod updates;

pub use apps::{DaemonSet, Deployment, StatefulSet};
pub use batch::{CronJob, Job};

/// Gives a struct with `core` and `pods` fields the methods that concern its pods.
macro_rules! workload {
    ($name:ident) => {
        super::placement::placement_methods!($name);

        impl $name {
            /// Adds a container.
            pub fn container(mut self, container: $crate::Container) -> Self {
                let container = self.pods.take_container(&mut self.core, container);
                self.edit_pod(|pod| pod.containers.push(container))
            }

            /// Adds a container that runs to its end before the others start.
            pub fn init_container(mut self, container: $crate::Container) -> Self {
                let container = self.pods.take_container(&mut self.core, container);
                self.edit_pod(|pod| pod.init_containers.push(container))
            }

            /// Adds a container that starts before the others and stops after them.
            pub fn sidecar(self, container: $crate::Container) -> Self {
                self.init_container(container.edit(|sidecar| sidecar.restart_policy.set("Always")))
            }

            /// The account that the pods act as. To call the API they also need
            /// [`mount_token`](Self::mount_token).
            #[track_caller]
            pub fn service_account(mut self, account: &$crate::ServiceAccount) -> Self {
                self.core.notes.absorb(account.core.link());
                self.edit_pod(|pod| pod.service_account_name.set(account.core.name()))
            }

            /// Gives the pods their account's token for the Kubernetes API.
            pub fn mount_token(self) -> Self {
                self.edit_pod(|pod| pod.automount_service_account_token.set(true))
            }

            /// Adds credentials for a private registry.
            #[track_caller]
            pub fn image_pull_secret(mut self, secret: &$crate::Secret) -> Self {
                self.core.notes.absorb(secret.core.link());
                let reference = ironform_k8s::core::v1::LocalObjectReference::builder();
                self.edit_pod(|pod| {
                    pod.image_pull_secrets
                        .push(reference.name(secret.core.name()))
                })
            }

            /// The group that owns the pods' volumes, so that a user other than root can write to them.
            pub fn fs_group(self, id: impl ironform::IntoValue<i64>) -> Self {
                self.edit_pod(|pod| {
                    pod.security_context
                        .edit(|security| security.fs_group.set(id))
                })
            }

            /// How long a pod has to stop, its `pre_stop` hooks included, before it is killed.
            /// Kubernetes gives it 30 seconds.
            pub fn grace_seconds(self, seconds: impl ironform::IntoValue<i64>) -> Self {
                self.edit_pod(|pod| pod.termination_grace_period_seconds.set(seconds))
            }

            /// Sets a label on the pods. Selectors stay as they are.
            pub fn pod_label(
                mut self,
                key: impl Into<String>,
                value: impl ironform::IntoValue<String>,
            ) -> Self {
                self.core
                    .object
                    .edit_pod_metadata(|meta| meta.labels.insert(key, value));
                self
            }

            /// Sets an annotation on the pods.
            pub fn pod_annotation(
                mut self,
                key: impl Into<String>,
                value: impl ironform::IntoValue<String>,
            ) -> Self {
                self.core
                    .object
                    .edit_pod_metadata(|meta| meta.annotations.insert(key, value));
                self
            }

            /// Identifies the pods by these labels rather than by the derived one: for a workload
            /// that is running already, since a selector cannot change.
            #[track_caller]
            pub fn selector<K: Into<String>, V: ironform::IntoValue<String>>(
                mut self,
                labels: impl IntoIterator<Item = (K, V)>,
            ) -> Self {
                self.pods
                    .select_by(&mut self.core, labels.into_iter().collect());
                self
            }

            /// Changes any field of the pods' generated `spec`.
            pub fn edit_pod(
                mut self,
                change: impl FnOnce(&mut ironform_k8s::core::v1::PodSpec),
            ) -> Self {
                self.core.object.edit_pod(change);
                self
            }

            /// A Service of the same name, whose `port` leads to `target`: the number or the name
            /// of a port that a container has.
            #[track_caller]
            pub fn expose(
                &self,
                port: impl ironform::IntoValue<i32>,
                target: impl ironform::IntoValue<ironform::IntOrString>,
            ) -> $crate::Service {
                self.pods.service(&self.core).port(port, target)
            }

            /// A NetworkPolicy of the same name for these pods.
            #[track_caller]
            pub fn network_policy(&self) -> $crate::NetworkPolicy {
                $crate::NetworkPolicy::selecting(self.core.companion(), self.pods.label_selector())
            }

            /// A PodDisruptionBudget of the same name for these pods.
            #[track_caller]
            pub fn disruption_budget(&self) -> $crate::DisruptionBudget {
                $crate::DisruptionBudget::selecting(
                    self.core.companion(),
                    self.pods.label_selector(),
                )
            }

            fn finish(self) -> ironform::kubernetes::Bundle {
                self.pods.finish(self.core)
            }
        }

        /// Its pods, in whichever namespace they are.
        impl From<&$name> for $crate::Peer {
            #[track_caller]
            fn from(workload: &$name) -> Self {
                let namespace = workload.core.identity().namespace;
                let notes = workload.core.link().across_namespaces();
                Self::selecting(namespace, workload.pods.label_selector(), notes)
            }
        }
    };
}
use workload;
