//! Turns a Terraform module or Kubernetes manifests into a Cargo project that writes them again.

mod catalog;
mod crates;
mod files;
mod inputs;
mod manifests;
mod program;
mod rust;
mod terraform;
mod translate;
mod types;
mod verify;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::config::Runtime;
use crate::error::{Error, Place, Result};
use crate::project::batch::Batch;
use crate::project::cargo::Placement;
use crate::project::{Pending, pipeline, scaffold};
use crate::write::{Lock, OnWait};
use crate::{input, paths};
use catalog::{Catalog, Key};
use inputs::Inputs;
use program::{ASSETS, Copies};
pub(crate) use translate::Tally;
pub(crate) use verify::{Verdict, Verification, run_program};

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
    /// The manifest of the Cargo workspace that the project has joined.
    pub joined: Option<PathBuf>,
    pub warnings: Vec<Error>,
}

/// The converted program, before it is decided where its dependencies are.
struct Translated {
    /// The Rust files, by their paths in the project.
    files: Vec<(String, String)>,
    crates: Vec<crates::Used>,
    copies: Copies,
    tally: Tally,
    warnings: Vec<Error>,
}

impl Conversion {
    /// Writes the whole project, or nothing.
    pub fn run(&self, on_wait: OnWait<'_>) -> Result<Report> {
        self.refuse_unless_empty()?;
        // This runs rustfmt, so it comes before the lock.
        let translated = pipeline::run(|| self.translate())?;
        let lock = Lock::to_write(&self.out, on_wait)?;
        self.refuse_unless_empty()?;
        let Translated {
            files,
            crates,
            copies,
            tally,
            warnings,
        } = translated;
        let (pending, joined) = pipeline::run(|| self.plan(files, crates, on_wait))?;
        let written = self.copy(&copies).and_then(|()| pending.write(on_wait));
        if written.is_err() {
            // The failure to write is the one to report.
            let _ = fs::remove_dir_all(self.out.join(ASSETS));
        }
        drop(lock);
        Ok(Report {
            tally,
            copies: (copies.iter().map(|(_, name)| format!("{ASSETS}/{name}"))).collect(),
            joined,
            warnings: [warnings, written?.warnings].concat(),
        })
    }

    fn refuse_unless_empty(&self) -> Result<()> {
        if self.out.exists() && !(self.out.is_dir() && input::entries(&self.out)?.is_empty()) {
            return Err(
                Error::at(Place::file(&self.out), "this is not an empty folder")
                    .help("name a new one with `--out`; nothing was written"),
            );
        }
        Ok(())
    }

    fn copy(&self, copies: &[(PathBuf, String)]) -> Result<()> {
        copies.iter().try_for_each(|(source, name)| {
            let target = self.out.join(ASSETS).join(name);
            (target.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::copy(source, &target).map(drop))
                .map_err(|cause| Error::io("copy", source, cause))
        })
    }

    fn translate(&self) -> Result<Translated> {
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

        Ok(Translated {
            files,
            crates: crates::used(crates, &used, &catalog),
            copies: program.copies,
            tally,
            warnings: program.warnings,
        })
    }

    /// The caller has the lock of the project's folder.
    fn plan(
        &self,
        mut files: Vec<(String, String)>,
        crates: Vec<crates::Used>,
        on_wait: OnWait<'_>,
    ) -> Result<(Pending, Option<PathBuf>)> {
        let own: Vec<&str> = crates.iter().filter_map(crates::Used::own_name).collect();
        let placement = Placement::new(&self.out, self.runtime.clone(), &own, on_wait)?;
        let mut batch = Batch::new(placement.runtime.as_ref(), &self.out)?;
        let dependencies = crates::dependencies(crates, &self.out, &mut batch)?;
        files.push((
            "Cargo.toml".to_owned(),
            placement.new_manifest(&dependencies)?,
        ));
        files.push((".gitignore".to_owned(), scaffold::IGNORED.to_owned()));
        let mut output = batch.finish()?;
        for (name, text) in files {
            output.plan.create(&self.out.join(name), text)?;
        }
        let joined = placement.joined.clone();
        let workspace_lock = placement.finish(&mut output)?;
        Ok((Pending::new(output, workspace_lock), joined))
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
