//! Compares what a converted program wrote with what it was converted from.
//!
//! Both sides are brought to one spelling, by the few rewrites that `docs/migration.md` lists, and
//! must then be equal. Nothing here asks the translation what it meant to do. A difference names
//! blocks, arguments and places, and never a value, which may be a secret.

mod as_value;
mod bodies;
mod carried;
mod compare;
mod declarations;
mod expressions;
mod literals;
mod objects;
#[cfg(test)]
mod tests;
mod witness;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::catalog::Catalog;
use super::crates;
use super::inputs::{self, Inputs};
use crate::error::{Error, Place, Result, counted};
use crate::paths;
use crate::project::pipeline;
use declarations::Module;
use witness::Witness;

/// The comparison of these inputs with what a program writes.
pub(crate) struct Verification {
    inputs: Inputs,
    schemas: Vec<PathBuf>,
    witness: Option<Witness>,
}

pub(crate) struct Verdict {
    /// What was compared, such as `12 blocks and 40 values`.
    pub extent: String,
    pub differences: Vec<Error>,
}

/// One difference, with its place on each side.
fn difference(original: Place, written: &Place, message: String) -> Error {
    Error::at(original, format!("{message}\n  written: {written}"))
}

impl Verification {
    /// Fails if a tool that it needs is missing, so that this is known before anything is written.
    pub fn new(inputs: &[PathBuf], schemas: &[PathBuf]) -> Result<Self> {
        let inputs = inputs::find(inputs)?;
        let is_module = matches!(inputs, Inputs::Terraform(_));
        Ok(Self {
            witness: is_module.then(Witness::find).transpose()?,
            schemas: schemas.to_vec(),
            inputs,
        })
    }

    pub fn compare(&self, folder: &Path) -> Result<Verdict> {
        pipeline::run(|| match &self.inputs {
            Inputs::Manifests(files) => objects::compare(files, folder),
            Inputs::Terraform(files) => self.modules(files, folder),
        })
    }

    fn modules(&self, files: &[PathBuf], folder: &Path) -> Result<Verdict> {
        let Inputs::Terraform(written) = inputs::find(&[folder.to_owned()])? else {
            return Err(Error::at(Place::file(folder), "there is no module here")
                .help("name the folder that the program writes"));
        };
        let (original, written) = (Module::read(files)?, Module::read(&written)?);
        let mut catalog = Catalog::new();
        crates::load(
            &self.schemas,
            &original.types(),
            folder,
            &mut catalog,
            &mut Vec::new(),
        )?;
        let mut found = compare::modules(&original, &written, &catalog);
        let files = carried::compare(&original, &written, &mut found.differences)?;
        let mut extent = format!(
            "{}, {} and {}",
            counted(found.blocks, "block"),
            counted(found.values, "value"),
            counted(files, "file")
        );
        if let Some(witness) = &self.witness {
            extent += "; ";
            extent += &witness.confirm(&original, &written, &mut found.differences)?;
        }
        let differences = found.differences;
        Ok(Verdict {
            extent,
            differences,
        })
    }
}

/// Builds and runs the program of a converted project. Gives the folder that it wrote, and its warnings.
pub(crate) fn run_program(project: &Path) -> Result<(PathBuf, String)> {
    let folder = project.join("target").join("verified");
    let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        // The short format quotes no line of the program, where a secret may stand.
        .args(["run", "--quiet", "--message-format=short", "--"])
        .arg(paths::absolute(&folder))
        .current_dir(project)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| Error::new(format!("cannot run `cargo`: {cause}")))?;
    let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    if !output.status.success() {
        let message = format!("the converted program does not build or run:\n{said}");
        return Err(Error::at(Place::file(project), message)
            .help("mend it, run it, and give what it writes to `ironform convert --compare`"));
    }
    Ok((folder, said))
}
