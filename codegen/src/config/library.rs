//! The crates that come with Ironform, and that a project can have beside its runtime.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Library {
    K8s,
    /// It needs `K8s`, and so brings it along.
    Constructs,
}

impl Library {
    /// As `ironform.toml`, `add` and `remove` call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::K8s => "k8s",
            Self::Constructs => "constructs",
        }
    }

    pub fn crate_name(self) -> String {
        format!("ironform-{}", self.name())
    }

    /// Where it is from the runtime's folder, in a checkout and in a project's copy alike.
    pub const fn path(self) -> &'static str {
        match self {
            Self::K8s => "../generated/k8s",
            Self::Constructs => "../constructs",
        }
    }

    pub fn folder(self, runtime: &Path) -> PathBuf {
        paths::join(runtime, Path::new(self.path()))
    }
}
