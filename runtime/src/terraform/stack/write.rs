//! Writing a stack to its folder.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::Stack;
use super::render::NOTICE;
use crate::output;
use crate::output::Copies;
use crate::tree::{Error, Result};

const HCL: &str = "main.tf";
const JSON: &str = "main.tf.json";

impl Stack {
    /// Writes `main.tf` into a folder, which is made if need be.
    ///
    /// Terraform would load a `main.tf.json` beside it too, so one that a stack wrote is removed.
    /// A file that no stack wrote is never replaced or removed. With a problem, nothing is written.
    pub fn write_hcl(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write(folder.as_ref(), &self.to_hcl()?, HCL, JSON)
    }

    /// Writes `main.tf.json`, as [`write_hcl`](Self::write_hcl) writes `main.tf`.
    pub fn write_json(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write(folder.as_ref(), &self.to_json()?, JSON, HCL)
    }

    fn write(&self, folder: &Path, text: &str, name: &str, other_format: &str) -> Result<()> {
        let (file, stale) = (folder.join(name), folder.join(other_format));
        if is_generated(&file)? == Some(false) {
            let cause =
                "Ironform did not write the file that is there; move it, or write elsewhere";
            return Err(Error::io("write", &file, cause));
        }
        let is_stale = is_generated(&stale)? == Some(true);
        Copies::plan(&self.assets, folder, &[HCL, JSON])?.make()?;
        output::write(&file, text)?;
        if is_stale {
            fs::remove_file(&stale).map_err(|cause| Error::io("remove", &stale, cause))?;
        }
        Ok(())
    }
}

/// `None` if there is no such file, or it is empty.
fn is_generated(file: &Path) -> Result<Option<bool>> {
    // Enough for the notice, however the JSON has been indented since.
    const HEAD: u64 = 128;
    let mut head = Vec::new();
    match fs::File::open(file).and_then(|file| file.take(HEAD).read_to_end(&mut head)) {
        Ok(0) => Ok(None),
        Ok(_) => Ok(Some(String::from_utf8_lossy(&head).contains(NOTICE))),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", file, cause)),
    }
}
