//! Bicep, which type-checks ARM templates against Azure's type definitions.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::tools::Prefix;
use super::{Result, process};

pub struct Bicep(Prefix);

impl Bicep {
    pub(super) fn new(tools: Prefix) -> Self {
        Self(tools)
    }

    pub fn command(&self) -> Command {
        let mut bicep = self.0.command("bicep");
        (bicep.env("CONDA_PREFIX", self.0.path()))
            .env("DOTNET_ROOT", self.0.path().join("lib/dotnet"))
            .env("DOTNET_ROLL_FORWARD", "Major");
        bicep
    }

    /// Every warning and error about `template`, the linter's too. It leaves a `.bicep` file beside it.
    pub fn findings(&self, template: &Path) -> Result<Vec<String>> {
        let output = (self.command().args(["decompile", "--force"]))
            .arg(template)
            .output()?;
        let said = process::said(&output);
        let findings: Vec<String> = (said.lines())
            .filter(|line| line.contains(" : Warning ") || line.contains(" : Error "))
            .map(str::to_owned)
            .collect();
        ensure!(output.status.success() || !findings.is_empty(), "{said}");
        Ok(findings)
    }

    /// Fails on any `BCP` code, since Bicep reports type errors as warnings and exits 0.
    pub fn check(&self, template: &Path) -> Result {
        let mut findings = self.findings(template)?;
        findings.retain(|line| line.contains(" BCP") || line.contains(" : Error "));
        ensure!(findings.is_empty(), "{}", findings.join("\n"));
        Ok(())
    }
}
