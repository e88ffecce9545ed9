//! How the fields of the built-in kinds take a strategic merge.
//!
//! An included object has no schema, so this repeats what `x-kubernetes-patch-strategy` says there.
//! A test holds it to the pinned schema.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    /// An object is merged, and a list is replaced.
    Plain,
    /// Even an object is replaced.
    Replace,
    /// A list of objects, which are told apart by this key.
    ByKey(&'static str),
    /// A list of plain values, each of which is there once.
    Union,
}

/// The strategy of the field at this path of keys, which leaves out the positions in lists.
pub(super) fn strategy(kind: &str, path: &[&str]) -> Strategy {
    let in_container = matches!(
        path,
        [
            ..,
            "containers" | "initContainers" | "ephemeralContainers",
            _
        ]
    );
    let in_pod = matches!(path, [.., "template", "spec", _]) || (kind, path.len()) == ("Pod", 2);
    Strategy::ByKey(match (kind, path) {
        (_, [.., "metadata", "finalizers"]) | ("Node", ["spec", "podCIDRs"]) => {
            return Strategy::Union;
        }
        ("PodDisruptionBudget", ["spec", "selector"]) => return Strategy::Replace,
        (_, [.., "metadata", "ownerReferences"]) => "uid",
        (_, [.., "env"]) if in_container => "name",
        (_, [.., "ports"]) if in_container => "containerPort",
        (_, [.., "volumeMounts"]) if in_container => "mountPath",
        (_, [.., "volumeDevices"]) if in_container => "devicePath",
        (_, [.., "spec", list]) if in_pod => match *list {
            "containers"
            | "initContainers"
            | "ephemeralContainers"
            | "imagePullSecrets"
            | "resourceClaims"
            | "schedulingGates"
            | "volumes" => "name",
            "hostAliases" => "ip",
            "topologySpreadConstraints" => "topologyKey",
            _ => return Strategy::Plain,
        },
        ("ComponentStatus", ["conditions"]) => "type",
        ("Service", ["spec", "ports"]) => "port",
        ("ServiceAccount", ["secrets"])
        | ("CSINode", ["spec", "drivers"])
        | ("ValidatingAdmissionPolicy", ["spec", "matchConditions" | "variables"])
        | (_, ["webhooks"] | ["webhooks", "matchConditions"]) => "name",
        _ => return Strategy::Plain,
    })
}
