//! Turns a Terraform module or Kubernetes manifests into a Cargo project that writes them again.

mod catalog;
mod crates;
mod inputs;
mod manifests;
mod program;
mod rust;
mod terraform;
mod translate;
mod types;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use askama::Template;
use toml_edit::InlineTable;

use crate::config::Runtime;
use crate::emit::package;
use crate::error::{Error, Place, Result};
use crate::project::batch::Batch;
use crate::project::{pipeline, scaffold};
use crate::write::Output;
use crate::{input, paths};
use catalog::{Catalog, Key};
use inputs::Inputs;
use program::{ASSETS, Copies};
pub(crate) use translate::Tally;

#[derive(Template)]
#[template(path = "convert/Cargo.toml.txt", escape = "none")]
struct Manifest {
    name: String,
    dependencies: Vec<(String, InlineTable)>,
}

pub(crate) struct Conversion {
    pub inputs: Vec<PathBuf>,
    pub schemas: Vec<PathBuf>,
    pub out: PathBuf,
    pub runtime: Option<Runtime>,
}

pub(crate) struct Report {
    pub tally: Tally,
    /// From the project's folder.
    pub copies: Vec<String>,
    pub warnings: Vec<Error>,
}

impl Conversion {
    /// Writes the whole project, or nothing.
    pub fn run(&self) -> Result<Report> {
        let existed = self.out.exists();
        if existed && !(self.out.is_dir() && input::entries(&self.out)?.is_empty()) {
            return Err(
                Error::at(Place::file(&self.out), "this is not an empty folder")
                    .help("name a new one with `--out`; nothing was written"),
            );
        }
        let (output, copies, tally) = pipeline::run(|| self.plan())?;
        let written = self.copy(&copies).and_then(|()| output.write());
        if written.is_err() {
            // The failure to write is the one to report.
            let _ = fs::remove_dir_all(self.out.join(ASSETS));
            let _ = existed || fs::remove_dir(&self.out).is_ok();
        }
        written.map(|()| Report {
            tally,
            copies: (copies.iter().map(|(_, name)| format!("{ASSETS}/{name}"))).collect(),
            warnings: output.warnings,
        })
    }

    fn copy(&self, copies: &[(PathBuf, String)]) -> Result<()> {
        copies.iter().try_for_each(|(source, name)| {
            let target = self.out.join(ASSETS).join(name);
            (target.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::copy(source, &target).map(drop))
                .map_err(|cause| Error::io("copy", source, cause))
        })
    }

    fn plan(&self) -> Result<(Output, Copies, Tally)> {
        let mut batch = Batch::new(self.runtime.as_ref(), &self.out)?;
        let (mut catalog, mut tally) = (Catalog::new(), Tally::default());
        let mut warnings = Vec::new();
        let mut load = |wanted: &[Key]| {
            crates::load(
                &self.schemas,
                wanted,
                &self.out,
                &mut catalog,
                &mut warnings,
            )
        };
        let (crates, mut program) = match inputs::find(&self.inputs)? {
            Inputs::Terraform(files) => {
                let module = terraform::Module::read(&files)?;
                (
                    load(&module.wanted())?,
                    module.program(&mut catalog, &mut tally)?,
                )
            }
            Inputs::Manifests(files) => {
                let manifests = manifests::Manifests::read(&files)?;
                (
                    load(&manifests.wanted())?,
                    manifests.program(&mut catalog, &mut tally)?,
                )
            }
        };
        program.warnings.splice(..0, warnings);
        if tally.uses_deprecated {
            let line =
                "// Remove this to see what the schema has deprecated.\n#![allow(deprecated)]\n";
            program.main.preamble.insert(0, line.to_owned());
        }
        let mut used = BTreeSet::new();
        let sources = program
            .modules
            .into_iter()
            .chain([("main".to_owned(), program.main)]);
        let mut files: Vec<(String, String)> = (sources
            .map(|(name, file)| (format!("src/{name}.rs"), file.print(&mut used))))
        .collect();
        program.warnings.extend(self.format(&mut files).err());

        let runtime = self.runtime.as_ref();
        let manifest = Manifest {
            name: scaffold::package_name(&self.out),
            dependencies: crates::dependencies(
                crates, &used, &catalog, runtime, &self.out, &mut batch,
            )?,
        };
        files.push(("Cargo.toml".to_owned(), package::render(&manifest)?));
        files.push((".gitignore".to_owned(), scaffold::IGNORED.to_owned()));
        let mut output = batch.finish()?;
        for (name, text) in files {
            output.plan.create(&self.out.join(name), text)?;
        }
        output.warnings.splice(..0, program.warnings);
        Ok((output, program.copies, tally))
    }

    fn format(&self, files: &mut [(String, String)]) -> Result<()> {
        use rayon::prelude::*;
        let out = paths::absolute(&self.out);
        let folder = out
            .ancestors()
            .find(|it| it.is_dir())
            .unwrap_or(Path::new("."));
        files.par_iter_mut().try_for_each(|(name, text)| {
            *text = rust::format(text, folder).map_err(|cause| {
                Error::io("format", &self.out.join(name), format!("rustfmt: {cause}"))
                    .help("run `cargo fmt` in the project")
            })?;
            Ok(())
        })
    }
}
