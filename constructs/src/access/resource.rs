//! What a rule is about.

use ironform::{IntoValue, List, Value};
use ironform_k8s::rbac::v1::PolicyRule;

use super::built_in;
use crate::link::Notes;
use crate::{
    ConfigMap, CronJob, DaemonSet, Deployment, Job, PersistentVolumeClaim, Secret, Service,
    ServiceAccount, StatefulSet,
};

/// What a role gives access to: one construct, by reference, or every object of a resource.
///
/// A resource is spelled as for `kubectl`: `"pods"`, `"pods/log"`, `"deployments/scale"`, `"deploy"`.
/// One that is not built in needs its plural and its group: `"certificates.cert-manager.io"`.
#[derive(Clone, Debug)]
pub struct Resource {
    group: String,
    plural: String,
    name: Option<Value<String>>,
    pub(super) notes: Notes,
}

impl Resource {
    pub(super) fn rule(&self, verbs: impl IntoValue<List<String>>) -> PolicyRule {
        (PolicyRule::builder().verbs(verbs))
            .api_groups([&self.group])
            .resources([&self.plural])
            .resource_names(self.name.as_ref().map(|name| [name]))
            .build()
    }
}

impl From<&str> for Resource {
    fn from(text: &str) -> Self {
        let (resource, subresource) = text.split_at(text.find('/').unwrap_or(text.len()));
        let (name, group) = resource.split_once('.').unwrap_or((resource, ""));
        let (plural, group) = built_in::resolve(name, group);
        Self {
            group: group.to_owned(),
            plural: format!("{plural}{subresource}"),
            name: None,
            notes: Notes::default(),
        }
    }
}

macro_rules! resources {
    ($($construct:ident: $resource:literal,)*) => {$(
        impl From<&$construct> for Resource {
            #[track_caller]
            fn from(construct: &$construct) -> Self {
                Self {
                    name: Some(construct.core.name()),
                    notes: construct.core.link(),
                    ..$resource.into()
                }
            }
        }
    )*};
}

resources! {
    ConfigMap: "configmaps",
    CronJob: "cronjobs.batch",
    DaemonSet: "daemonsets.apps",
    Deployment: "deployments.apps",
    Job: "jobs.batch",
    PersistentVolumeClaim: "persistentvolumeclaims",
    Secret: "secrets",
    Service: "services",
    ServiceAccount: "serviceaccounts",
    StatefulSet: "statefulsets.apps",
}
