//! Writing a stack to its folder.

use std::path::Path;

use super::render::{Dialect, NOTICE};
use super::{Site, Stack, Upstream};
use crate::output::{Changes, Owner, Prepared, copy_assets, not_ours, owner, record};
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
        (self.prepare(Site::alone(folder.as_ref()), &[], Dialect::Hcl)).store()
    }

    /// Writes `main.tf.json`, as [`write_hcl`](Self::write_hcl) writes `main.tf`.
    #[track_caller]
    pub fn write_json(&self, folder: impl AsRef<Path>) -> Result<()> {
        (self.prepare(Site::alone(folder.as_ref()), &[], Dialect::Json)).store()
    }

    pub(crate) fn prepare_in_app(&self, site: Site<'_>, app: &[Upstream<'_>]) -> Prepared<'_> {
        self.prepare(site, app, Dialect::Hcl)
    }

    fn prepare(&self, site: Site<'_>, app: &[Upstream<'_>], dialect: Dialect) -> Prepared<'_> {
        let finished = self.finished(self.linked(site.folder, app));
        let finished = finished.as_ref().unwrap_or(self);
        let (mut text, problems) = finished.render(dialect, site.folder);
        let names = match dialect {
            Dialect::Hcl => [HCL, JSON],
            Dialect::Json => [JSON, HCL],
        };
        let list = &mut |changes: &mut Changes| {
            let [file, other_format] = names.map(|name| site.folder.join(name));
            if owner(&file, NOTICE)? == Owner::User {
                return Err(not_ours(&file).into());
            }
            copy_assets(&self.assets, site.folder, &names, changes)?;
            changes.write(file, std::mem::take(&mut text));
            if owner(&other_format, NOTICE)? == Owner::Ironform {
                changes.remove(other_format);
            }
            Ok(())
        };
        let own = (&self.author, &self.policy);
        Prepared {
            record: record::is_wanted().then(|| self.describe(finished, site, names[0])),
            ..Prepared::new(own, problems, Changes::to(site.folder), list)
        }
    }
}
