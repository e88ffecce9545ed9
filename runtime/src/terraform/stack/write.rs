//! Writing a stack to its folder.

use std::path::Path;

use super::Stack;
use super::render::{Dialect, NOTICE};
use crate::output::{Changes, Owner, copy_assets, not_ours, owner};
use crate::tree::Result;

const HCL: &str = "main.tf";
const JSON: &str = "main.tf.json";

impl Stack {
    /// Writes `main.tf` into a folder, which is made if need be.
    ///
    /// Terraform would load a `main.tf.json` beside it too, so one that a stack wrote is removed.
    /// A file that no stack wrote is never replaced or removed. With an error, nothing is written.
    /// [Warnings](Self::warnings) go to standard error.
    #[track_caller]
    pub fn write_hcl(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write(folder.as_ref(), Dialect::Hcl)
    }

    /// Writes `main.tf.json`, as [`write_hcl`](Self::write_hcl) writes `main.tf`.
    #[track_caller]
    pub fn write_json(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write(folder.as_ref(), Dialect::Json)
    }

    #[track_caller]
    fn write(&self, folder: &Path, dialect: Dialect) -> Result<()> {
        let (text, problems) = self.render(dialect);
        let warnings = self.policy.judge(problems)?;
        let [file, other_format] = match dialect {
            Dialect::Hcl => [HCL, JSON],
            Dialect::Json => [JSON, HCL],
        }
        .map(|name| folder.join(name));
        if owner(&file, NOTICE)? == Owner::User {
            return Err(not_ours(&file).into());
        }
        let mut changes = Changes::to(folder);
        copy_assets(&self.assets, folder, &[HCL, JSON], &mut changes)?;
        changes.write(file, text);
        if owner(&other_format, NOTICE)? == Owner::Ironform {
            changes.remove(other_format);
        }
        changes.store(&self.author, &self.policy, warnings)
    }
}
