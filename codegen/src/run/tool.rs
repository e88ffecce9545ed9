//! Finds OpenTofu or Terraform.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The `named` program, or else the first of the two that is installed, with its name and version.
pub(crate) fn installed_terraform(named: Option<&Path>) -> Option<(PathBuf, String)> {
    let usual = ["tofu", "terraform"].map(Path::new);
    let candidates = named.as_ref().map_or(&usual[..], std::slice::from_ref);
    candidates.iter().find_map(|&program| {
        let mut command = Command::new(program);
        let output = command
            .arg("version")
            .env("CHECKPOINT_DISABLE", "1")
            .output()
            .ok()?;
        let banner = String::from_utf8_lossy(&output.stdout);
        Some((
            program.to_owned(),
            banner.lines().next().unwrap_or_default().to_owned(),
        ))
    })
}
