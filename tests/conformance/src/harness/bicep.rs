//! Bicep, which type-checks ARM templates against Azure's type definitions.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::tools::Prefix;
use super::{Result, files, process};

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
        let findings = self.report(&["decompile", "--force"], template)?;
        let file = template.with_extension("bicep");
        match files::read(&file).ok().as_deref().and_then(declare_scopes) {
            Some(source) => {
                files::write(&file, source).and_then(|()| self.report(&["lint"], &file))
            }
            None => Ok(findings),
        }
    }

    fn report(&self, arguments: &[&str], file: &Path) -> Result<Vec<String>> {
        let output = self.command().args(arguments).arg(file).output()?;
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

/// ARM takes the ID of any resource as a `scope`. Bicep's language takes only a resource that the
/// file declares, and its decompiler does not declare one, so that is done here. `None` if there is
/// no such scope.
fn declare_scopes(source: &str) -> Option<String> {
    const OUTSIDE: &str = "  scope: '/subscriptions/";
    const STAND_IN: &str = "\nresource extended 'Microsoft.Kubernetes/connectedClusters@2024-01-01' \
                            existing = {\n  name: 'extended'\n}\n";
    let is_outside = |line: &str| line.starts_with(OUTSIDE);
    source.lines().any(is_outside).then(|| {
        let lines = source.lines();
        let lines = lines.map(|line| {
            if is_outside(line) {
                "  scope: extended"
            } else {
                line
            }
        });
        lines.collect::<Vec<_>>().join("\n") + STAND_IN
    })
}
