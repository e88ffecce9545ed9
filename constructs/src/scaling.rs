//! How many pods there are.

use ironform::kubernetes::Bundle;
use ironform::{IntOrString, IntoValue};
use ironform_k8s::autoscaling::v2::{
    CrossVersionObjectReference, HorizontalPodAutoscaler, HorizontalPodAutoscalerSpec, MetricSpec,
    MetricTarget,
};
use ironform_k8s::meta::v1::LabelSelector;
use ironform_k8s::policy::v1::{PodDisruptionBudget, PodDisruptionBudgetSpec};

use crate::construct::{Core, construct};
use crate::link::Identity;
use crate::values::is_absent;

/// A HorizontalPodAutoscaler, from [`Deployment::autoscale`](crate::Deployment::autoscale) or
/// [`StatefulSet::autoscale`](crate::StatefulSet::autoscale).
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Autoscaler {
    core: Core<HorizontalPodAutoscaler>,
}
construct!(
    Autoscaler(autoscaling::v2::HorizontalPodAutoscaler),
    companion,
    spec(HorizontalPodAutoscalerSpec)
);

impl Autoscaler {
    pub(crate) fn scaling(
        core: Core<HorizontalPodAutoscaler>,
        workload: Identity,
        min: impl IntoValue<i32>,
        max: impl IntoValue<i32>,
    ) -> Self {
        let target = CrossVersionObjectReference::builder().api_version("apps/v1");
        Self { core }.edit_spec(|spec| {
            (spec.scale_target_ref).set(target.kind(workload.kind).name(workload.name));
            spec.min_replicas.set(min);
            spec.max_replicas.set(max);
        })
    }

    /// Aims at this share of the CPU that the pods request. Every container needs a request.
    pub fn cpu_utilization(self, percent: impl IntoValue<i32>) -> Self {
        self.utilization("cpu", percent)
    }

    /// Aims at this share of the memory that the pods request. Every container needs a request.
    pub fn memory_utilization(self, percent: impl IntoValue<i32>) -> Self {
        self.utilization("memory", percent)
    }

    fn utilization(self, resource: &str, percent: impl IntoValue<i32>) -> Self {
        let target = MetricTarget::builder().r#type("Utilization");
        let metric = (MetricSpec::builder().r#type("Resource")).resource_with(|source| {
            source
                .name(resource)
                .target(target.average_utilization(percent))
        });
        self.edit_spec(|spec| spec.metrics.push(metric))
    }

    fn finish(mut self) -> Bundle {
        if let Some(spec) = self.core.object.spec.get()
            && let Some((&min, &max)) = spec.min_replicas.get().zip(spec.max_replicas.get())
            && min > max
        {
            (self.core).reject(format!(
                "its minimum of {min} pods is above its maximum of {max}"
            ));
        }
        self.core.into_bundle()
    }
}

/// A PodDisruptionBudget, from a workload's `disruption_budget`. It needs one of the two bounds.
///
/// ```
/// use ironform_constructs::*;
///
/// let web = Deployment::new("web", Container::new("web", "example.com/web:1.4")).replicas(4);
/// let budget = web.disruption_budget().max_unavailable("25%");
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct DisruptionBudget {
    core: Core<PodDisruptionBudget>,
}
construct!(
    DisruptionBudget(policy::v1::PodDisruptionBudget),
    companion,
    spec(PodDisruptionBudgetSpec)
);

impl DisruptionBudget {
    pub(crate) fn selecting(core: Core<PodDisruptionBudget>, pods: LabelSelector) -> Self {
        Self { core }.edit_spec(|spec| spec.selector.set(pods))
    }

    /// Evictions leave at least so many pods: a number, or a share such as `"50%"`.
    pub fn min_available(self, pods: impl IntoValue<IntOrString>) -> Self {
        self.edit_spec(|spec| spec.min_available.set(pods))
    }

    /// Evictions take at most so many pods at a time: a number, or a share such as `"25%"`.
    pub fn max_unavailable(self, pods: impl IntoValue<IntOrString>) -> Self {
        self.edit_spec(|spec| spec.max_unavailable.set(pods))
    }

    fn finish(mut self) -> Bundle {
        if let Some(spec) = self.core.object.spec.get()
            && is_absent(&spec.min_available) == is_absent(&spec.max_unavailable)
        {
            (self.core)
                .reject("it needs either `min_available` or `max_unavailable`, and not both");
        }
        self.core.into_bundle()
    }
}
