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
use super::inputs::{self, Estate, Inputs};
use super::schemas::Request;
use crate::error::{Error, Place, Result, counted};
use crate::paths;
use crate::project::pipeline;
use carried::Moves;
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
        let is_module = !matches!(inputs, Inputs::Manifests(_));
        Ok(Self {
            witness: is_module.then(Witness::find).transpose()?,
            schemas: schemas.to_vec(),
            inputs,
        })
    }

    /// Adds the dumps of providers that were fetched for the conversion.
    pub fn add_schemas(&mut self, paths: Vec<PathBuf>) {
        self.schemas.extend(paths);
    }

    pub fn compare(&self, folder: &Path) -> Result<Verdict> {
        pipeline::run(|| match &self.inputs {
            Inputs::Manifests(files) => objects::compare(files, folder),
            Inputs::Terraform(files) => self.modules(&[(files, folder.to_owned())], None),
            Inputs::Estate(estate) => self.estate(estate, folder),
        })
    }

    fn estate(&self, estate: &Estate, folder: &Path) -> Result<Verdict> {
        let place = |name: &String| paths::absolute(&folder.join(name));
        let stacks = estate
            .roots
            .iter()
            .map(|(name, files)| (&files[..], place(name)));
        let stacks: Vec<_> = stacks.collect();
        let roots = stacks
            .iter()
            .map(|(files, to)| (inputs::parent(&files[0]), to.clone()));
        let charts = estate.manifests.iter().map(|(name, _)| place(name));
        let moves = Moves {
            states: &estate.states,
            roots: roots.collect(),
            parts: stacks.iter().map(|it| it.1.clone()).chain(charts).collect(),
        };
        let mut verdict = self.modules(&stacks, Some(&moves))?;
        let mut count = 0;
        for (name, manifest) in &estate.manifests {
            count += objects::compare_part(manifest, &place(name), &mut verdict.differences)?;
        }
        let stacks = counted(stacks.len(), "stack");
        verdict.extent = format!(
            "{} and {stacks}: {}",
            counted(count, "object"),
            verdict.extent
        );
        Ok(verdict)
    }

    /// Each pair is the files of an original, and the folder that was written for it.
    fn modules(
        &self,
        pairs: &[(&[PathBuf], PathBuf)],
        moves: Option<&Moves<'_>>,
    ) -> Result<Verdict> {
        let mut modules = Vec::new();
        for (files, folder) in pairs {
            let Inputs::Terraform(written) = inputs::find(std::slice::from_ref(folder))? else {
                return Err(Error::at(Place::file(folder), "there is no module here")
                    .help("name the folder that the program writes"));
            };
            modules.push((Module::read(files)?, Module::read(&written)?));
        }
        let request = Request {
            paths: &self.schemas,
            wanted: modules.iter().flat_map(|it| it.0.types()).collect(),
            ..Request::default()
        };
        let mut catalog = Catalog::new();
        request.choose(Path::new(""), &mut catalog)?;
        let (mut counts, mut differences) = ([0; 5], Vec::new());
        for (original, written) in &modules {
            let found = compare::modules(original, written, &catalog, moves);
            differences.extend(found.differences);
            let files = carried::compare(original, written, moves, &mut differences)?;
            let confirm = |it: &Witness| it.confirm(original, written, &mut differences);
            let confirmed = self.witness.as_ref().map(confirm).transpose()?;
            let own = [found.blocks, found.values, files].into_iter();
            let own = own.chain(confirmed.unwrap_or_default());
            counts
                .iter_mut()
                .zip(own)
                .for_each(|(all, own)| *all += own);
        }
        let nouns = ["block", "value", "file", "declaration", "literal"];
        let [blocks, values, files, declarations, literals] =
            std::array::from_fn(|it| counted(counts[it], nouns[it]));
        let mut extent = format!("{blocks}, {values} and {files}");
        if let Some(Witness(tool)) = &self.witness {
            extent += &format!("; `{tool}` confirms {declarations} and {literals}");
        }
        Ok(Verdict {
            extent,
            differences,
        })
    }
}

/// Builds and runs the program of a converted project. Gives the folder that it wrote, and its warnings.
pub(crate) fn run_program(project: &Path) -> Result<(PathBuf, String)> {
    let folder = project.join("target").join("verified");
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    crate::run::Folders::of(project).keep_apart(&mut cargo);
    let output = cargo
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
