//! The maps and lists to which the server, or its default admission, adds entries.

use crate::kubernetes::entry::{at, text_at};
use crate::tree::Term;

/// The paths of the fields that will hold more than `object` gives them, such as `spec.tolerations`.
pub(crate) fn extended_fields(kind: &str, object: &Term) -> Vec<String> {
    let if_set = |paths: &[&str]| -> Vec<String> {
        let is_set = |path: &&&str| at(object, &Vec::from_iter(path.split('.'))).is_some();
        paths.iter().filter(is_set).map(|&it| it.into()).collect()
    };
    match kind {
        // The Job's name and ID become labels of its pods, for the selector that the server makes.
        "Job" if at(object, &["spec", "manualSelector"]) != Some(&Term::Bool(true)) => {
            vec!["spec.template.metadata.labels".to_owned()]
        }
        "LimitRange" => limit_range(object),
        "Namespace" => if_set(&["spec.finalizers"]),
        "Node" => if_set(&["spec.taints"]),
        "PersistentVolume" | "PersistentVolumeClaim" | "Service" => {
            if_set(&["metadata.finalizers"])
        }
        "Pod" => [if_set(&["spec.tolerations"]), pod(object)].concat(),
        "Secret" if text_at(object, &["type"]) == Some("kubernetes.io/service-account-token") => {
            if_set(&["data"])
        }
        _ => Vec::new(),
    }
}

/// A pod gets a volume with its account's token, and a request for each limit that has none.
fn pod(object: &Term) -> Vec<String> {
    let mut paths = Vec::new();
    let gets_token =
        at(object, &["spec", "automountServiceAccountToken"]) != Some(&Term::Bool(false));
    if gets_token && at(object, &["spec", "volumes"]).is_some() {
        paths.push("spec.volumes".to_owned());
    }
    for list in ["initContainers", "containers"] {
        for (index, container) in items(object, list).iter().enumerate() {
            if gets_token && at(container, &["volumeMounts"]).is_some() {
                paths.push(format!("spec.{list}[{index}].volumeMounts"));
            }
            if at(container, &["resources"]).is_some_and(|it| inherits(it, "requests", &["limits"]))
            {
                paths.push(format!("spec.{list}[{index}].resources.requests"));
            }
        }
    }
    paths
}

/// The defaults for containers are completed from the other bounds.
fn limit_range(object: &Term) -> Vec<String> {
    let mut paths = Vec::new();
    for (index, limit) in items(object, "limits").iter().enumerate() {
        for (field, sources) in [
            ("default", &["max"][..]),
            ("defaultRequest", &["default", "max", "min"]),
        ] {
            if inherits(limit, field, sources) {
                paths.push(format!("spec.limits[{index}].{field}"));
            }
        }
    }
    paths
}

/// Whether `owner` has the map `field`, and one of the maps `sources` may have a key that it lacks.
fn inherits(owner: &Term, field: &str, sources: &[&str]) -> bool {
    let Some(own) = at(owner, &[field]) else {
        return false;
    };
    let mut sources = sources.iter().filter_map(|source| at(owner, &[source]));
    sources.any(|source| match source {
        Term::Object(entries) => entries.iter().any(|(key, _)| own.get(key).is_none()),
        _ => true,
    })
}

/// The items of a literal list in `spec`.
fn items<'a>(object: &'a Term, list: &str) -> &'a [Term] {
    match at(object, &["spec", list]) {
        Some(Term::List(items)) => items,
        _ => &[],
    }
}
