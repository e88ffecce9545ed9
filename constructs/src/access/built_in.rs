//! The resources that Kubernetes 1.34 serves, as `kubectl api-resources` lists them.

/// Each group with its resources. A resource is its plural, then the other names that it has.
const GROUPS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "bindings binding",
            "componentstatuses componentstatus cs",
            "configmaps configmap cm",
            "endpoints endpoints ep",
            "events event ev",
            "limitranges limitrange limits",
            "namespaces namespace ns",
            "nodes node no",
            "persistentvolumeclaims persistentvolumeclaim pvc",
            "persistentvolumes persistentvolume pv",
            "pods pod po",
            "podtemplates podtemplate",
            "replicationcontrollers replicationcontroller rc",
            "resourcequotas resourcequota quota",
            "secrets secret",
            "serviceaccounts serviceaccount sa",
            "services service svc",
        ],
    ),
    (
        "admissionregistration.k8s.io",
        &[
            "mutatingwebhookconfigurations mutatingwebhookconfiguration",
            "validatingadmissionpolicies validatingadmissionpolicy",
            "validatingadmissionpolicybindings validatingadmissionpolicybinding",
            "validatingwebhookconfigurations validatingwebhookconfiguration",
        ],
    ),
    (
        "apiextensions.k8s.io",
        &["customresourcedefinitions customresourcedefinition crd crds"],
    ),
    ("apiregistration.k8s.io", &["apiservices apiservice"]),
    (
        "apps",
        &[
            "controllerrevisions controllerrevision",
            "daemonsets daemonset ds",
            "deployments deployment deploy",
            "replicasets replicaset rs",
            "statefulsets statefulset sts",
        ],
    ),
    (
        "authentication.k8s.io",
        &[
            "selfsubjectreviews selfsubjectreview",
            "tokenreviews tokenreview",
        ],
    ),
    (
        "authorization.k8s.io",
        &[
            "localsubjectaccessreviews localsubjectaccessreview",
            "selfsubjectaccessreviews selfsubjectaccessreview",
            "selfsubjectrulesreviews selfsubjectrulesreview",
            "subjectaccessreviews subjectaccessreview",
        ],
    ),
    (
        "autoscaling",
        &["horizontalpodautoscalers horizontalpodautoscaler hpa"],
    ),
    ("batch", &["cronjobs cronjob cj", "jobs job"]),
    (
        "certificates.k8s.io",
        &["certificatesigningrequests certificatesigningrequest csr"],
    ),
    ("coordination.k8s.io", &["leases lease"]),
    ("discovery.k8s.io", &["endpointslices endpointslice"]),
    ("events.k8s.io", &["events event ev"]),
    (
        "flowcontrol.apiserver.k8s.io",
        &[
            "flowschemas flowschema",
            "prioritylevelconfigurations prioritylevelconfiguration",
        ],
    ),
    (
        "networking.k8s.io",
        &[
            "ingressclasses ingressclass",
            "ingresses ingress ing",
            "ipaddresses ipaddress ip",
            "networkpolicies networkpolicy netpol",
            "servicecidrs servicecidr",
        ],
    ),
    ("node.k8s.io", &["runtimeclasses runtimeclass"]),
    ("policy", &["poddisruptionbudgets poddisruptionbudget pdb"]),
    (
        "rbac.authorization.k8s.io",
        &[
            "clusterrolebindings clusterrolebinding",
            "clusterroles clusterrole",
            "rolebindings rolebinding",
            "roles role",
        ],
    ),
    (
        "resource.k8s.io",
        &[
            "deviceclasses deviceclass",
            "resourceclaims resourceclaim",
            "resourceclaimtemplates resourceclaimtemplate",
            "resourceslices resourceslice",
        ],
    ),
    ("scheduling.k8s.io", &["priorityclasses priorityclass pc"]),
    (
        "storage.k8s.io",
        &[
            "csidrivers csidriver",
            "csinodes csinode",
            "csistoragecapacities csistoragecapacity",
            "storageclasses storageclass sc",
            "volumeattachments volumeattachment",
            "volumeattributesclasses volumeattributesclass vac",
        ],
    ),
];

/// The plural and the group that `kubectl` takes `name.group` to mean. An empty `group` is any.
///
/// What is not built in stays as it is, since a CRD's group may look like a version and a group.
pub(super) fn resolve<'a>(name: &'a str, given: &'a str) -> (&'a str, &'a str) {
    let group = match given.split_once('.') {
        Some((version, group)) if is_version(version) => group,
        _ => given,
    };
    // `networking` is short for `networking.k8s.io`, and `v1` and `core` stand for no group.
    let is_meant = |full: &str| match full {
        "" => matches!(group, "" | "core" | "v1"),
        _ => group.is_empty() || group == full || full.split('.').next() == Some(group),
    };
    let has_name = |names: &&&str| names.split(' ').any(|it| it.eq_ignore_ascii_case(name));
    let mut groups = GROUPS.iter().filter(|(full, _)| is_meant(full));
    let found = groups.find_map(|(full, resources)| {
        Some((resources.iter().find(has_name)?.split(' ').next()?, *full))
    });
    found.unwrap_or((name, given))
}

/// Whether it is the like of `v1` or `v2beta1`.
fn is_version(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    text.strip_prefix('v').is_some_and(|rest| {
        let stage = rest.split_once("alpha").or_else(|| rest.split_once("beta"));
        stage.map_or(is_number(rest), |(major, minor)| {
            is_number(major) && is_number(minor)
        })
    })
}
