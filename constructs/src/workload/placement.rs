//! A workload's methods that say where its pods run.

use ironform::{IntoValue, Value};
use ironform_k8s::core::v1::topology_spread_constraint::WhenUnsatisfiable;
use ironform_k8s::core::v1::{
    NodeAffinity, PodAffinityTerm, PodSpec, TopologySpreadConstraint, WeightedPodAffinityTerm,
};
use ironform_k8s::meta::v1::LabelSelector;

use super::pods::RunsPods;
use crate::construct::Core;
use crate::link::Notes;
use crate::values::items_mut;

/// Gives a struct with `core` and `pods` fields those methods.
macro_rules! placement_methods {
    ($name:ident) => {
        impl $name {
            /// Runs the pods only on nodes that have this label.
            pub fn node_label(
                self,
                key: impl Into<String>,
                value: impl ironform::IntoValue<String>,
            ) -> Self {
                self.edit_pod(|pod| pod.node_selector.insert(key, value))
            }

            /// Runs the pods only on these nodes. A further call narrows them further.
            #[track_caller]
            pub fn require_nodes(mut self, nodes: $crate::Nodes) -> Self {
                let at = std::panic::Location::caller();
                super::placement::edit_nodes(&mut self.core, |affinity| {
                    nodes.require_in(affinity, at)
                });
                self
            }

            /// Favours these nodes, with a weight from 1 to 100 among the other preferences.
            #[track_caller]
            pub fn prefer_nodes(
                mut self,
                weight: impl ironform::IntoValue<i32>,
                nodes: $crate::Nodes,
            ) -> Self {
                let weight = super::placement::weight(weight, &mut self.core.notes);
                super::placement::edit_nodes(&mut self.core, |affinity| {
                    nodes.prefer_in(affinity, &weight)
                });
                self
            }

            /// Lets the pods run on nodes that have this [taint](crate::taint).
            pub fn tolerate(
                self,
                taint: impl ironform::IntoValue<ironform_k8s::core::v1::Toleration>,
            ) -> Self {
                self.edit_pod(|pod| pod.tolerations.push(taint))
            }

            /// Runs each pod only in a zone, on a node or in another [topology](crate::topology)
            /// that has one of `pods`.
            #[track_caller]
            pub fn require_near(
                mut self,
                pods: impl Into<$crate::PodSet>,
                topology: impl ironform::IntoValue<String>,
            ) -> Self {
                let term = pods.into().within(topology, &mut self.core.notes);
                self.edit_pod(|pod| super::placement::near(pod, term, None))
            }

            /// Like [`require_near`](Self::require_near), as a preference with a weight from 1 to 100.
            #[track_caller]
            pub fn prefer_near(
                mut self,
                weight: impl ironform::IntoValue<i32>,
                pods: impl Into<$crate::PodSet>,
                topology: impl ironform::IntoValue<String>,
            ) -> Self {
                let weight = super::placement::weight(weight, &mut self.core.notes);
                let term = pods.into().within(topology, &mut self.core.notes);
                self.edit_pod(|pod| super::placement::near(pod, term, Some(weight)))
            }

            /// Runs each pod only in a zone, on a node or in another [topology](crate::topology)
            /// that has none of `pods`.
            #[track_caller]
            pub fn require_apart(
                mut self,
                pods: impl Into<$crate::PodSet>,
                topology: impl ironform::IntoValue<String>,
            ) -> Self {
                let term = pods.into().within(topology, &mut self.core.notes);
                self.edit_pod(|pod| super::placement::apart(pod, term, None))
            }

            /// Like [`require_apart`](Self::require_apart), as a preference with a weight from 1 to 100.
            #[track_caller]
            pub fn prefer_apart(
                mut self,
                weight: impl ironform::IntoValue<i32>,
                pods: impl Into<$crate::PodSet>,
                topology: impl ironform::IntoValue<String>,
            ) -> Self {
                let weight = super::placement::weight(weight, &mut self.core.notes);
                let term = pods.into().within(topology, &mut self.core.notes);
                self.edit_pod(|pod| super::placement::apart(pod, term, Some(weight)))
            }

            /// Runs at most one of its pods in each zone, on each node or in each other
            /// [topology](crate::topology). An update that adds a pod first needs a free one.
            pub fn one_per(self, topology: impl ironform::IntoValue<String>) -> Self {
                let own = self.pods.label_selector();
                let own = $crate::PodSet::selecting(Default::default(), own, Default::default());
                self.require_apart(own, topology)
            }

            /// Keeps the numbers of its pods in any two zones, nodes or other
            /// [topologies](crate::topology) within `max_skew` of each other. A pod that cannot do
            /// so waits.
            #[track_caller]
            pub fn require_spread(
                mut self,
                topology: impl ironform::IntoValue<String>,
                max_skew: impl ironform::IntoValue<i32>,
            ) -> Self {
                let constraint = super::placement::constraint(topology, max_skew, true);
                super::placement::spread(&mut self.core, constraint, self.pods.label_selector());
                self
            }

            /// Favours the zone, the node or the other [topology](crate::topology) that has the
            /// fewest of its pods.
            #[track_caller]
            pub fn prefer_spread(mut self, topology: impl ironform::IntoValue<String>) -> Self {
                let constraint = super::placement::constraint(topology, 1, false);
                super::placement::spread(&mut self.core, constraint, self.pods.label_selector());
                self
            }
        }

        /// Its pods, in whichever namespace they are.
        impl From<&$name> for $crate::PodSet {
            #[track_caller]
            fn from(workload: &$name) -> Self {
                let namespace = workload.core.identity().namespace;
                let notes = workload.core.link().across_namespaces();
                Self::selecting(namespace, workload.pods.label_selector(), notes)
            }
        }
    };
}
pub(super) use placement_methods;

pub(super) fn edit_nodes<K: RunsPods>(
    core: &mut Core<K>,
    change: impl FnOnce(&mut NodeAffinity) -> Notes,
) {
    core.object.edit_pod(|pod| {
        (pod.affinity).edit(|all| {
            all.node_affinity
                .edit(|nodes| core.notes.absorb(change(nodes)))
        });
    });
}

#[track_caller]
pub(super) fn weight(weight: impl IntoValue<i32>, notes: &mut Notes) -> Value<i32> {
    let weight = Value::new(weight);
    if let Some(weight) = weight.get().filter(|weight| !(1..=100).contains(*weight)) {
        notes.report(format!(
            "a preference's weight must be from 1 to 100, and not {weight}"
        ));
    }
    weight
}

/// Affinity and anti-affinity are two types with the same fields. With a weight, a term is preferred.
macro_rules! pod_terms {
    ($($name:ident: $field:ident),*) => {$(
        pub(super) fn $name(pod: &mut PodSpec, term: PodAffinityTerm, weight: Option<Value<i32>>) {
            pod.affinity.edit(|all| all.$field.edit(|terms| match weight {
                None => terms.required_during_scheduling_ignored_during_execution.push(term),
                Some(weight) => (terms.preferred_during_scheduling_ignored_during_execution)
                    .push(WeightedPodAffinityTerm::builder().weight(weight).pod_affinity_term(term)),
            }));
        }
    )*};
}
pod_terms!(near: pod_affinity, apart: pod_anti_affinity);

pub(super) fn constraint(
    topology: impl IntoValue<String>,
    max_skew: impl IntoValue<i32>,
    is_required: bool,
) -> TopologySpreadConstraint {
    (TopologySpreadConstraint::builder()
        .topology_key(topology)
        .max_skew(max_skew))
    .when_unsatisfiable(match is_required {
        true => WhenUnsatisfiable::DoNotSchedule,
        false => WhenUnsatisfiable::ScheduleAnyway,
    })
    .build()
}

/// Adds the constraint for `pods`, in the place of an earlier one that the server would take for its twin.
#[track_caller]
pub(super) fn spread<K: RunsPods>(
    core: &mut Core<K>,
    mut new: TopologySpreadConstraint,
    pods: LabelSelector,
) {
    if let Some(skew) = new.max_skew.get().filter(|skew| **skew < 1) {
        core.notes
            .report(format!("`max_skew` must be at least 1, and not {skew}"));
    }
    new.label_selector.set(pods);
    core.object.edit_pod(|pod| {
        let earlier = items_mut(&mut pod.topology_spread_constraints).find(|it| {
            it.topology_key == new.topology_key && it.when_unsatisfiable == new.when_unsatisfiable
        });
        match earlier {
            Some(earlier) => *earlier = new,
            None => pod.topology_spread_constraints.push(new),
        }
    });
}

/// Makes what is about the workload's own pods follow a change of its selector.
pub(super) fn reselect(pod: &mut PodSpec, old: &LabelSelector, new: &LabelSelector) {
    let spread = items_mut(&mut pod.topology_spread_constraints).map(|it| &mut it.label_selector);
    let apart = (pod
        .affinity
        .get_mut()
        .and_then(|all| all.pod_anti_affinity.get_mut())
        .into_iter())
    .flat_map(|it| items_mut(&mut it.required_during_scheduling_ignored_during_execution))
    .filter(|term| term.namespaces.is_unset())
    .map(|term| &mut term.label_selector);
    for selector in spread.chain(apart).filter(|it| it.get() == Some(old)) {
        selector.set(new.clone());
    }
}
