//! The `[run]` table.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::paths;

/// The program that `check`, `plan` and their like run. Cargo chooses what is left out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only commands run it")
)]
pub(crate) struct Run {
    pub package: Option<String>,
    pub bin: Option<String>,
    pub example: Option<String>,
    pub args: Vec<String>,
    /// The program for stacks: a name to look for on `PATH`, or a path.
    pub terraform: Option<PathBuf>,
}

impl Run {
    pub(super) fn resolve(&mut self, folder: &Path) {
        if let Some(path) = self
            .terraform
            .as_mut()
            .filter(|it| it.components().count() > 1)
        {
            *path = paths::absolute(&folder.join(&path));
        }
    }
}
