//! Facts about the built-in kinds, for objects that have no schema and for what no schema says.

use super::entry::Identity;
use crate::generated::kubernetes::Scope;

/// Whether Kubernetes itself serves the group. The ending `k8s.io` is not enough to tell, since
/// some such groups, like `gateway.networking.k8s.io`, come from CRDs.
pub(crate) fn is_built_in(group: &str) -> bool {
    const QUALIFIED: [&str; 16] = [
        "admissionregistration",
        "apiextensions",
        "apiregistration",
        "authentication",
        "authorization",
        "certificates",
        "coordination",
        "discovery",
        "events",
        "flowcontrol.apiserver",
        "networking",
        "node",
        "rbac.authorization",
        "resource",
        "scheduling",
        "storage",
    ];
    !group.contains('.')
        || group
            .strip_suffix(".k8s.io")
            .is_some_and(|name| QUALIFIED.contains(&name))
}

/// The scope of a built-in kind.
pub(crate) fn built_in_scope(object: Identity<'_>) -> Option<Scope> {
    let is_cluster_scoped = matches!(
        (object.group, object.kind),
        (
            "",
            "ComponentStatus" | "Namespace" | "Node" | "PersistentVolume"
        ) | (
            "admissionregistration.k8s.io"
                | "apiextensions.k8s.io"
                | "apiregistration.k8s.io"
                | "authentication.k8s.io"
                | "flowcontrol.apiserver.k8s.io"
                | "node.k8s.io",
            _
        ) | (
            "authorization.k8s.io",
            "SelfSubjectAccessReview" | "SelfSubjectRulesReview" | "SubjectAccessReview"
        ) | (
            "certificates.k8s.io",
            "CertificateSigningRequest" | "ClusterTrustBundle"
        ) | ("extensions" | "policy", "PodSecurityPolicy")
            | (
                "networking.k8s.io",
                "IPAddress" | "IngressClass" | "ServiceCIDR"
            )
            | (
                "rbac.authorization.k8s.io",
                "ClusterRole" | "ClusterRoleBinding"
            )
            | (
                "resource.k8s.io",
                "DeviceClass" | "DeviceTaintRule" | "ResourceSlice"
            )
            | ("scheduling.k8s.io", "PriorityClass")
            | (
                "storage.k8s.io",
                "CSIDriver"
                    | "CSINode"
                    | "StorageClass"
                    | "VolumeAttachment"
                    | "VolumeAttributesClass"
            )
    );
    is_built_in(object.group).then_some(if is_cluster_scoped {
        Scope::Cluster
    } else {
        Scope::Namespaced
    })
}

/// The path of the pod's `spec` in a built-in kind that has one.
pub(crate) fn pod_spec(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "Pod" => "spec",
        "PodTemplate" => "template.spec",
        "CronJob" => "spec.jobTemplate.spec.template.spec",
        "DaemonSet"
        | "Deployment"
        | "Job"
        | "ReplicaSet"
        | "ReplicationController"
        | "StatefulSet" => "spec.template.spec",
        _ => return None,
    })
}

/// Objects are applied in this order, so that each finds what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Namespaces,
    Definitions,
    /// What must be in force when a pod or a claim is admitted.
    Policies,
    /// These come before Secrets, since a token's Secret is deleted unless its account exists.
    Accounts,
    Configuration,
    Roles,
    Bindings,
    /// These come before workloads, since a pod gets variables only for the Services that exist.
    Services,
    Workloads,
    Others,
    /// Webhooks, admission policies and API services. They come last, since they can refuse
    /// requests until the workload behind them runs.
    Interceptors,
}

impl Stage {
    pub fn of(object: Identity<'_>) -> Self {
        if !is_built_in(object.group) {
            return Self::Others;
        }
        match object.kind {
            "Namespace" => Self::Namespaces,
            "CustomResourceDefinition" => Self::Definitions,
            "CSIDriver"
            | "DeviceClass"
            | "IngressClass"
            | "LimitRange"
            | "NetworkPolicy"
            | "PriorityClass"
            | "PriorityLevelConfiguration"
            | "ResourceQuota"
            | "RuntimeClass"
            | "StorageClass"
            | "VolumeAttributesClass" => Self::Policies,
            "ServiceAccount" => Self::Accounts,
            "ConfigMap" | "PersistentVolume" | "ResourceClaimTemplate" | "Secret" => {
                Self::Configuration
            }
            "ClusterRole" | "Role" => Self::Roles,
            "ClusterRoleBinding" | "PersistentVolumeClaim" | "ResourceClaim" | "RoleBinding" => {
                Self::Bindings
            }
            "Service" => Self::Services,
            "CronJob"
            | "DaemonSet"
            | "Deployment"
            | "Job"
            | "Pod"
            | "ReplicaSet"
            | "ReplicationController"
            | "StatefulSet" => Self::Workloads,
            "APIService" => Self::Interceptors,
            _ if object.group == "admissionregistration.k8s.io" => Self::Interceptors,
            _ => Self::Others,
        }
    }
}
