//! The step after `add`, `upgrade` and `remove` that keeps modules in step with the providers.

use std::path::Path;

use super::Console;
use crate::error::Result;
use crate::project::pin::module;
use crate::project::{Pending, Project};
use crate::write::OnWait;

pub(super) fn modules(config: &Path, on_wait: OnWait<'_>, console: &Console) -> Result<()> {
    let (project, lock) = Project::open_to_write(config, on_wait)?;
    let commands = module::retyping_commands(&project);
    if let Some(output) = module::retype(&project)? {
        for summary in Pending::new(output, [lock]).write(on_wait)?.summaries() {
            console.status("Retyped", format!("the outputs of {}", summary.crate_name));
        }
    }
    for command in commands {
        let advice = "to type that module's outputs by the providers' present schemas";
        console.status("Next", format!("`{command}`, {advice}"));
    }
    Ok(())
}
