//! The words that a role's rules can have for what Kubernetes 1.34 itself serves.

/// Each group, with its resources. Some exist only in rules, such as the `users` to impersonate.
pub(super) const GROUPS: [(&str, &str); 21] = [
    (
        "",
        "bindings componentstatuses configmaps endpoints events groups limitranges namespaces nodes \
         persistentvolumeclaims persistentvolumes pods podtemplates replicationcontrollers \
         resourcequotas secrets serviceaccounts services users",
    ),
    (
        "admissionregistration.k8s.io",
        "mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations \
         validatingadmissionpolicies validatingadmissionpolicybindings \
         validatingwebhookconfigurations",
    ),
    ("apiextensions.k8s.io", "customresourcedefinitions"),
    ("apiregistration.k8s.io", "apiservices"),
    (
        "apps",
        "controllerrevisions daemonsets deployments replicasets statefulsets",
    ),
    (
        "authentication.k8s.io",
        "selfsubjectreviews tokenreviews uids userextras",
    ),
    (
        "authorization.k8s.io",
        "localsubjectaccessreviews selfsubjectaccessreviews selfsubjectrulesreviews \
         subjectaccessreviews",
    ),
    ("autoscaling", "horizontalpodautoscalers"),
    ("batch", "cronjobs jobs"),
    (
        "certificates.k8s.io",
        "certificatesigningrequests clustertrustbundles podcertificaterequests signers",
    ),
    ("coordination.k8s.io", "leasecandidates leases"),
    ("discovery.k8s.io", "endpointslices"),
    ("events.k8s.io", "events"),
    (
        "flowcontrol.apiserver.k8s.io",
        "flowschemas prioritylevelconfigurations",
    ),
    (
        "networking.k8s.io",
        "ingressclasses ingresses ipaddresses networkpolicies servicecidrs",
    ),
    ("node.k8s.io", "runtimeclasses"),
    ("policy", "poddisruptionbudgets"),
    (
        "rbac.authorization.k8s.io",
        "clusterrolebindings clusterroles rolebindings roles",
    ),
    (
        "resource.k8s.io",
        "deviceclasses devicetaintrules resourceclaims resourceclaimtemplates resourceslices",
    ),
    ("scheduling.k8s.io", "priorityclasses"),
    (
        "storage.k8s.io",
        "csidrivers csinodes csistoragecapacities storageclasses volumeattachments \
         volumeattributesclasses",
    ),
];

pub(super) const SUBRESOURCES: &str = "approval attach binding ephemeralcontainers eviction exec \
    finalize finalizers log metrics portforward proxy resize scale stats status token";

pub(super) const VERBS: &str = "approve attest bind create delete deletecollection escalate get \
    impersonate list patch proxy sign update use watch";

/// Words that people expect to be verbs, each with those that do what it says.
pub(super) const MISTAKEN_VERBS: [(&str, &str); 9] = [
    ("apply", "`create` and `patch`"),
    ("describe", "`get`"),
    ("edit", "`update` and `patch`"),
    ("exec", "`create` on `pods/exec`"),
    ("modify", "`update` and `patch`"),
    ("read", "`get`, `list` and `watch`"),
    ("remove", "`delete`"),
    ("view", "`get`, `list` and `watch`"),
    ("write", "`create`, `update` and `patch`"),
];

/// The resources of a group, if it is built in.
pub(super) fn resources_of(group: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let (_, resources) = GROUPS.iter().find(|(name, _)| *name == group)?;
    Some(resources.split(' '))
}
