//! A chart's objects.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use crate::input::{self, SourceFile};

/// How the files that a chart puts in a folder start. Any others there are not the chart's.
const HEADER: &str = "# Written by Ironform";

pub(super) fn read(path: &Path) -> Result<Vec<Value>> {
    if !path.is_dir() {
        return SourceFile::load(path)?.documents();
    }
    let mut objects = Vec::new();
    for path in input::entries(path)? {
        let is_numbered = (path.file_name().map(|name| name.as_encoded_bytes()))
            .is_some_and(|name| matches!(name, [b'0'..=b'9', b'0'..=b'9', b'_', ..]));
        if is_numbered && input::is_data(&path) && path.is_file() {
            let file = SourceFile::load(&path)?;
            if file.text.starts_with(HEADER) {
                objects.extend(file.documents()?);
            }
        }
    }
    Ok(objects)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) struct Identity<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Identity<'a> {
    pub fn of(object: &'a Value) -> Self {
        let text = |value: &'a Value| value.as_str().unwrap_or_default();
        Self {
            group: text(&object["apiVersion"])
                .split_once('/')
                .unzip()
                .0
                .unwrap_or_default(),
            kind: text(&object["kind"]),
            namespace: text(&object["metadata"]["namespace"]),
            name: text(&object["metadata"]["name"]),
        }
    }

    /// The server fills in a namespace that is left out, and drops one that a kind cannot have.
    pub fn may_be(self, other: Identity<'_>) -> bool {
        (self.group, self.kind, self.name) == (other.group, other.kind, other.name)
            && (self.namespace == other.namespace
                || self.namespace.is_empty()
                || other.namespace.is_empty())
    }

    pub fn is_namespace(self) -> bool {
        (self.group, self.kind) == ("", "Namespace")
    }

    pub fn is_definition(self) -> bool {
        (self.group, self.kind) == ("apiextensions.k8s.io", "CustomResourceDefinition")
    }

    /// Deleting it takes other objects or stored data with it.
    pub fn holds_data(self) -> bool {
        let is_storage = matches!(self.kind, "PersistentVolumeClaim" | "PersistentVolume");
        self.is_namespace() || self.is_definition() || self.group.is_empty() && is_storage
    }
}

/// As in `Deployment shop/web`, which is how the record names it.
impl fmt::Display for Identity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.namespace, self.name) {
            (_, "") => f.write_str(self.kind),
            ("", name) => write!(f, "{} {name}", self.kind),
            (namespace, name) => write!(f, "{} {namespace}/{name}", self.kind),
        }
    }
}
