//! Workloads that run to an end.

use ironform::IntoValue;
use ironform_k8s::batch::v1::{self as k8s, CronJobSpec, JobSpec};
use ironform_k8s::core::v1::PodTemplateSpec;
use ironform_k8s::core::v1::pod_spec::RestartPolicy;

use super::pods::{Pods, RunsPods};
use super::workload;
use crate::Container;
use crate::construct::{Core, construct};

/// Pods that run once. One that fails is replaced rather than restarted, so its logs stay.
///
/// ```
/// use ironform_constructs::*;
///
/// let migrate = Job::new("migrate", Container::new("migrate", "example.com/web:1.4").args(["migrate"]))
///     .edit_spec(|job| job.backoff_limit.set(2));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct Job {
    pub(crate) core: Core<k8s::Job>,
    pods: Pods,
}

impl Job {
    /// One whose pods run `container`.
    #[track_caller]
    pub fn new(name: impl IntoValue<String>, container: Container) -> Self {
        let mut core = Core::new(name);
        let pods = Pods::new(&mut core);
        (Self { core, pods }.container(container))
            .edit_pod(|pod| pod.restart_policy.set(RestartPolicy::Never))
    }
}

construct!(Job(batch::v1::Job), namespaced, spec(JobSpec));
workload!(Job);

impl RunsPods for k8s::Job {
    fn template(&self) -> Option<&PodTemplateSpec> {
        self.spec.get()?.template.get()
    }

    fn edit_template(&mut self, change: impl FnOnce(&mut PodTemplateSpec)) {
        self.spec.edit(|spec| spec.template.edit(change));
    }
}

/// A [`Job`] on a schedule.
///
/// ```
/// use ironform_constructs::*;
///
/// let report = CronJob::new("report", "30 2 * * 1-5", Container::new("report", "example.com/report:2"))
///     .time_zone("Europe/Berlin")
///     .edit_job(|job| job.active_deadline_seconds.set(3600));
/// ```
#[derive(Clone, Debug)]
#[must_use = "add it to a chart or a stack"]
pub struct CronJob {
    pub(crate) core: Core<k8s::CronJob>,
    pods: Pods,
}

impl CronJob {
    /// One whose pods run `container`. `schedule` is cron's five fields, or the like of `@daily`.
    #[track_caller]
    pub fn new(
        name: impl IntoValue<String>,
        schedule: impl IntoValue<String>,
        container: Container,
    ) -> Self {
        let mut core = Core::new(name);
        let pods = Pods::new(&mut core);
        (Self { core, pods }.container(container))
            .edit_spec(|spec| spec.schedule.set(schedule))
            .edit_pod(|pod| pod.restart_policy.set(RestartPolicy::Never))
    }

    /// The zone of the schedule, such as `Europe/Berlin`.
    pub fn time_zone(self, zone: impl IntoValue<String>) -> Self {
        self.edit_spec(|spec| spec.time_zone.set(zone))
    }

    /// Changes any field of each job's generated `spec`.
    pub fn edit_job(self, change: impl FnOnce(&mut JobSpec)) -> Self {
        self.edit(|object| edit_job(object, change))
    }
}

construct!(CronJob(batch::v1::CronJob), namespaced, spec(CronJobSpec));
workload!(CronJob);

fn edit_job(object: &mut k8s::CronJob, change: impl FnOnce(&mut JobSpec)) {
    (object.spec).edit(|spec| spec.job_template.edit(|job| job.spec.edit(change)));
}

impl RunsPods for k8s::CronJob {
    fn template(&self) -> Option<&PodTemplateSpec> {
        self.spec
            .get()?
            .job_template
            .get()?
            .spec
            .get()?
            .template
            .get()
    }

    fn edit_template(&mut self, change: impl FnOnce(&mut PodTemplateSpec)) {
        edit_job(self, |job| job.template.edit(change));
    }
}
