//! What kind of value a field holds, and which of its values the server leaves out.
//!
//! The OpenAPI schema does not tell a field that drops `false` from one that keeps it, and an
//! included object has no schema at all. So fields are known here by the end of their path. A path
//! starts with the kind and has no list indexes, as in `["Pod", "spec", "containers", "env"]`.

use crate::tree::{Number, Term};

/// What is at a path, as far as that changes how the server stores it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    /// Any JSON, which is stored as it is.
    Json,
    /// A map with keys of the user's choice. Its values are kept even when they are empty.
    Map,
    /// A map of quantities. In most of them the server rounds up to a thousandth.
    Quantities {
        are_rounded: bool,
    },
    Quantity,
    /// A struct whose fields are maps of quantities, such as a container's `resources`.
    Resources,
    /// A list that often has no items. Other lists are known only by their literal values.
    OptionalList,
    Other,
}

impl Holds {
    #[rustfmt::skip]
    pub fn at(path: &[&str]) -> Self {
        match path {
            ["CustomResourceDefinition", rest @ ..] if rest.contains(&"openAPIV3Schema") => match rest {
                [.., "default" | "enum" | "example"] => Self::Json,
                [.., "definitions" | "dependencies" | "patternProperties" | "properties"] => Self::Map,
                _ => Self::Other,
            },
            ["ControllerRevision", "data"] | [.., "opaque", "parameters"] => Self::Json,

            [.., "resources", "limits" | "requests"]
            | [.., "spec", "hard" | "overhead"]
            | ["PersistentVolume", "spec", "capacity"]
            | [.., "inlineVolumeSpec", "capacity"]
            | ["LimitRange", "spec", "limits", "default" | "defaultRequest" | "max"
                | "maxLimitRequestRatio" | "min"] => Self::Quantities { are_rounded: true },
            [.., "overhead", "podFixed"] | [.., "capacity", "requests"] => {
                Self::Quantities { are_rounded: false }
            }

            [.., "emptyDir", "sizeLimit"]
            | [.., "resourceFieldRef", "divisor"]
            | [.., "target", "averageValue" | "value"]
            | [.., "scaleDown" | "scaleUp", "tolerance"]
            | ["CSIStorageCapacity", "capacity" | "maximumVolumeSize"]
            | [.., "capacity" | "counters", _, "value"]
            | [.., "requestPolicy", "default" | "validValues"]
            | [.., "validRange", "max" | "min" | "step"] => Self::Quantity,

            [.., "containers" | "initContainers" | "spec", "resources"] => Self::Resources,

            [.., "metadata", "annotations" | "labels"]
            | [.., "matchLabels" | "volumeAttributes" | "deprecatedTopology" | "counters"]
            | ["ConfigMap" | "Secret", "binaryData" | "data" | "stringData"]
            | ["ReplicationController" | "Service", "spec", "selector"]
            | ["StorageClass" | "VolumeAttributesClass", "parameters"]
            | [.., "flexVolume", "options"]
            | [.., "devices", "attributes" | "capacity"]
            | [.., "spec", "extra"] => Self::Map,
            ["ResourceSlice", .., "nodeSelector"] => Self::Other,
            [.., "nodeSelector"] => Self::Map,

            [.., "args" | "command" | "egress" | "env" | "envFrom" | "except" | "externalIPs"
                | "finalizers" | "from" | "hostAliases" | "hosts" | "imagePullSecrets" | "ingress"
                | "initContainers" | "loadBalancerSourceRanges" | "matchExpressions" | "mountOptions"
                | "ports" | "resourceNames" | "rules" | "subjects" | "supplementalGroups" | "tls"
                | "to" | "tolerations" | "topologySpreadConstraints" | "volumeMounts" | "volumes"]
            | [.., "capabilities", "add" | "drop"] => Self::OptionalList,
            _ => Self::Other,
        }
    }
}

/// The `""`, `false` or `0` that the server takes to mean that this field is not set.
///
/// Most fields have none: `replicas: 0` and a claim's `storageClassName: ""` mean something.
pub(crate) fn omitted_value(path: &[&str]) -> Option<Term> {
    if omits_empty_text(path) {
        Some(Term::String(String::new()))
    } else if omits_false(path) {
        Some(Term::Bool(false))
    } else {
        omits_zero(path).then(|| Number::from(0).term())
    }
}

#[rustfmt::skip]
fn omits_empty_text(path: &[&str]) -> bool {
    match path {
        ["CustomResourceDefinition", .., field] => matches!(
            *field,
            "caBundle" | "description" | "fieldPath" | "format" | "id" | "listKind" | "message"
                | "messageExpression" | "pattern" | "singular" | "title" | "type"
        ),
        [.., "volumes", "csi", "fsType"] | [.., "azureDisk" | "local", "fsType"]
        | ["ResourceSlice", ..] => false,
        _ => matches!(
            path,
            [.., "allocationMode" | "caBundle" | "certificateChainPath" | "clusterIP"
                | "concurrencyPolicy" | "controller" | "credentialBundlePath" | "datasetName"
                | "datasetUUID" | "description" | "directory" | "dnsPolicy" | "externalID"
                | "externalName" | "externalTrafficPolicy" | "fsType" | "generateName" | "host"
                | "hostIP" | "imagePullPolicy" | "iscsiInterface" | "keyPath" | "keyring"
                | "loadBalancerIP" | "medium" | "message" | "messageExpression"
                | "persistentVolumeReclaimPolicy" | "podCIDR" | "podManagementPolicy" | "prefix"
                | "priorityClassName" | "protectionDomain" | "providerID" | "pullPolicy"
                | "resourceVersion" | "revision" | "schedulerName" | "scheme" | "secretFile"
                | "serviceAccount" | "serviceAccountName" | "sessionAffinity" | "storageMode"
                | "storagePolicyID" | "storagePolicyName" | "storagePool" | "subPath" | "subPathExpr"
                | "subdomain" | "targetContainerName" | "tenant" | "terminationMessagePath"
                | "terminationMessagePolicy" | "user" | "volumeNamespace" | "whenDeleted"
                | "whenScaled" | "workingDir"]
            // No field of a reference to another object is kept when it is empty.
            | [.., "claimRef" | "configMapRef" | "controllerExpandSecretRef"
                | "controllerPublishSecretRef" | "imagePullSecrets" | "nodeExpandSecretRef"
                | "nodePublishSecretRef" | "nodeStageSecretRef" | "paramRef" | "secretRef" | "secrets"
                | "targetRef", "apiVersion" | "fieldPath" | "kind" | "name" | "namespace" | "uid"]
            | [.., "metadata", "name" | "namespace"]
            | [.., "env" | "taints", "value"]
            | [.., "tolerations", "effect" | "key" | "operator" | "value"]
            | [.., "containers" | "ephemeralContainers" | "initContainers", "image"]
            | [.., "roleRef" | "subjects", "apiGroup"]
            | [.., "subjects", "namespace"]
            | [.., "describedObject" | "fieldRef" | "scaleTargetRef" | "volumeClaimTemplates", "apiVersion"]
            | [.., "volumeClaimTemplates", "kind"]
            | [.., "serviceAccountToken", "audience"]
            | [.., "resourceFieldRef", "containerName"]
            | [.., "addresses" | "notReadyAddresses" | "spec", "hostname"]
            | [.., "configMap" | "configMapKeyRef" | "port" | "secret" | "secretKeyRef", "name"]
            | [.., "containers" | "initContainers" | "spec" | "subsets", "ports", "name" | "protocol"]
            | [.., "cephfs" | "httpGet" | "paths", "path"]
            | [.., "claims", "request"]
            | [.., "quobyte", "group"]
            | [.., "rbd", "pool"]
            | [.., "secret" | "tls", "secretName"]
            | [.., "seLinuxOptions", "level" | "role" | "type"]
            | [.., "strategy" | "updateStrategy", "type"]
            | [.., "scaleIO" | "spec" | "storageos", "volumeName"]
            | [.., "spec", "nodeName" | "restartPolicy"]
            | ["PersistentVolume", "spec", "storageClassName"]
            | ["APIService", "spec", "group"]
            | ["Secret", "type"]
            | ["Service", "spec", "type"]
        ),
    }
}

#[rustfmt::skip]
fn omits_false(path: &[&str]) -> bool {
    match path {
        ["CustomResourceDefinition", .., field] => matches!(
            *field,
            "deprecated" | "exclusiveMaximum" | "exclusiveMinimum" | "nullable"
                | "preserveUnknownFields" | "uniqueItems" | "x-kubernetes-embedded-resource"
                | "x-kubernetes-int-or-string"
        ),
        [.., "volumes", "csi", "readOnly"] | [.., "azureDisk", "readOnly"] => false,
        _ => matches!(
            path,
            [.., "chapAuthDiscovery" | "chapAuthSession" | "clusterScope" | "globalDefault" | "hostIPC"
                | "hostNetwork" | "hostPID" | "insecureSkipTLSVerify" | "paused"
                | "publishNotReadyAddresses" | "readOnly" | "sslEnabled" | "stdin" | "stdinOnce"
                | "tty" | "unschedulable"]
        ),
    }
}

#[rustfmt::skip]
fn omits_zero(path: &[&str]) -> bool {
    matches!(
        path,
        [.., "handSize" | "healthCheckNodePort" | "hostPort" | "matchingPrecedence"
            | "minReadySeconds" | "nodePort" | "queueLengthLimit" | "queues"]
        | [.., "livenessProbe" | "readinessProbe" | "startupProbe", "failureThreshold"
            | "initialDelaySeconds" | "periodSeconds" | "successThreshold" | "timeoutSeconds"]
        | [.., "awsElasticBlockStore" | "gcePersistentDisk", "partition"]
        | [.., "port", "number"]
        | ["Service", "spec", "ports", "targetPort"]
        | [.., "exactly" | "firstAvailable", "count"]
        | [.., "additionalPrinterColumns", "priority"]
    )
}
