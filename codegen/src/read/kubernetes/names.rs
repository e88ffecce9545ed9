//! Where a cluster's definitions belong, from their dotted names.

use crate::error::Place;
use crate::model::Type;
use crate::read::openapi::{Name, Names, segments};

pub(super) const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

pub(super) struct ClusterNames {
    has_object_meta: bool,
}

impl ClusterNames {
    pub fn new<'a>(mut ids: impl Iterator<Item = &'a String>) -> Self {
        Self {
            has_object_meta: ids.any(|id| id == OBJECT_META),
        }
    }
}

impl Names for ClusterNames {
    fn name(&self, target: &Place) -> Option<Name> {
        let id = id(target)?;
        let (package, name) = id.rsplit_once('.').unwrap_or(("", &id));
        Some(Name::new(&id, namespace(package), name))
    }

    /// Types whose JSON is written by hand in Go, which their schemas describe badly or not at all.
    fn known_type(&self, target: &Place) -> Option<Type> {
        let id = id(target)?;
        let (package, name) = id.strip_prefix("io.k8s.")?.rsplit_once('.')?;
        // A merged Swagger document numbers the copies that differ: `Time_v2`.
        let name = name.split('_').next()?;
        match (package, name) {
            ("apimachinery.pkg.api.resource", "Quantity") => Some(Type::Quantity),
            ("apimachinery.pkg.util.intstr", "IntOrString") => Some(Type::IntOrString),
            ("apimachinery.pkg.runtime", "RawExtension")
            | ("apimachinery.pkg.apis.meta.v1", "FieldsV1" | "Patch") => Some(Type::Dynamic),
            _ => None,
        }
    }

    fn lists_zero_values(&self, place: &Place) -> bool {
        let keys = segments(place);
        let id = keys.iter().find(|key| key.contains('.'));
        id.is_some_and(|id| id.split('.').any(is_go_filler))
    }

    fn object_meta(&self) -> Type {
        if self.has_object_meta {
            Type::Named(OBJECT_META.to_owned())
        } else {
            Type::ObjectMeta
        }
    }
}

fn id(target: &Place) -> Option<String> {
    match segments(target).as_slice() {
        [section, id] if section == "definitions" => Some(id.clone()),
        [_, section, id] if section == "schemas" => Some(id.clone()),
        _ => None,
    }
}

/// A package is a Go import path or a custom resource's group, with its domain reversed.
pub(super) fn namespace(package: &str) -> Vec<String> {
    let parts: Vec<&str> = package.split('.').filter(|it| !it.is_empty()).collect();
    let kept = match parts.as_slice() {
        ["io", "k8s", "api", rest @ ..]
        | ["io", "k8s", _, "pkg", "apis", rest @ ..]
        | ["io", "k8s", "apimachinery", "pkg", rest @ ..] => rest.to_vec(),
        ["com", "github", rest @ ..] if rest.iter().any(|it| is_go_filler(it)) => {
            let rest = rest.iter().copied();
            rest.filter(|part| !is_go_filler(part)).collect()
        }
        [group @ .., version] if !group.is_empty() => {
            let group: Vec<&str> = group.iter().rev().copied().collect();
            return vec![group.join("."), (*version).to_owned()];
        }
        _ => parts,
    };
    kept.into_iter().map(str::to_owned).collect()
}

fn is_go_filler(part: &str) -> bool {
    matches!(part, "pkg" | "api" | "apis")
}
