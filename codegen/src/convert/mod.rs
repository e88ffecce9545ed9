//! Turns Terraform modules or Kubernetes manifests into a project that writes them again.

mod catalog;
mod comments;
mod files;
mod inputs;
mod iterators;
mod manifests;
mod program;
mod programs;
mod rust;
mod schemas;
mod terraform;
mod translate;
mod types;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};

use crate::config::{Library, Runtime};
use crate::emit::package;
use crate::error::{Error, Place, Result};
use crate::project::batch::Batch;
use crate::project::cargo::Placement;
use crate::project::pin::{self, OnLearning};
use crate::project::{Pending, pipeline, scaffold};
use crate::write::{Lock, OnWait};
use crate::{input, paths};
use program::{ASSETS, Files, MODULES};
use programs::Translated;
use schemas::Chosen;
pub(crate) use translate::Tally;
pub(crate) use verify::{Verdict, Verification, run_program};

pub(crate) struct Conversion {
    pub inputs: Vec<PathBuf>,
    pub schemas: Vec<PathBuf>,
    pub out: PathBuf,
    pub runtime: Option<Runtime>,
    pub fetches: bool,
}

pub(crate) struct Report {
    pub tally: Tally,
    /// From the project's folder.
    pub copies: Vec<String>,
    /// The snapshots of the providers that were fetched.
    pub fetched: Vec<PathBuf>,
    /// The manifest of the Cargo workspace that the project has joined.
    pub joined: Option<PathBuf>,
    pub warnings: Vec<Error>,
}

impl Conversion {
    /// Writes the whole project, or nothing.
    pub fn run(&self, on_wait: OnWait<'_>, on_learning: OnLearning<'_>) -> Result<Report> {
        self.refuse_unless_empty()?;
        // This runs rustfmt and other tools, so it comes before the lock.
        let fetch = self.fetches.then_some(on_learning);
        let Translated {
            program,
            chosen,
            tally,
        } = pipeline::run(|| programs::translate(&self.inputs, &self.schemas, fetch, &self.out))?;
        let lock = Lock::to_write(&self.out, on_wait)?;
        self.refuse_unless_empty()?;
        let snapshot = |name: &String| self.out.join(format!("schemas/{name}.json"));
        let fetched = chosen.fetched.iter().map(snapshot).collect();
        let (pending, joined) = pipeline::run(|| self.plan(program.files, chosen, on_wait))?;
        let written = (self.copy(&program.copies)).and_then(|()| pending.write(on_wait));
        for folder in [ASSETS, MODULES].iter().filter(|_| written.is_err()) {
            // The failure to write is the one to report.
            let _ = fs::remove_dir_all(self.out.join(folder));
        }
        drop(lock);
        Ok(Report {
            tally,
            copies: program.copies.into_iter().map(|(_, name)| name).collect(),
            fetched,
            joined,
            warnings: [program.warnings, written?.warnings].concat(),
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
            let target = self.out.join(name);
            (target.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::copy(source, &target).map(drop))
                .map_err(|cause| Error::io("copy", source, cause))
        })
    }

    /// The caller has the lock of the project's folder.
    fn plan(
        &self,
        mut files: Files,
        chosen: Chosen,
        on_wait: OnWait<'_>,
    ) -> Result<(Pending, Option<PathBuf>)> {
        let (out, sources) = (&self.out, || chosen.sources.iter().map(|it| &it.source));
        let own: Vec<&str> = sources().map(|it| &*it.crate_name).collect();
        let placement = Placement::new(out, self.runtime.clone(), &own, on_wait)?;
        let mut batch = Batch::new(placement.runtime.as_ref(), out)?;
        let location = package::dependency(&batch.runtime, ".", out);
        let mut settings =
            scaffold::settings(&placement, &location, Some(&placement.package_name))?;
        let mut dependencies = vec![("ironform".to_owned(), location)];
        if chosen.uses_library {
            let library = Library::K8s;
            batch.libraries.push(library);
            settings = settings.replacen(
                "\n\n",
                &format!("\nlibraries = [{:?}]\n\n", library.name()),
                1,
            );
            let location = package::dependency(&batch.runtime, library.path(), out);
            dependencies.push((library.crate_name(), location));
        }
        for source in sources() {
            let location = [("path", paths::relative(out, &source.out))];
            dependencies.push((source.crate_name.clone(), location.into_iter().collect()));
        }
        files.push((
            "Cargo.toml".to_owned(),
            placement.new_manifest(&dependencies)?,
        ));
        files.push((".gitignore".to_owned(), scaffold::IGNORED.to_owned()));
        let mut output = pin::found(out, settings, chosen.sources, batch)?;
        let path = |name: &str| paths::join(out, Path::new(name));
        scaffold::fold_in_reviews(&mut output.plan, &path(".gitattributes"))?;
        (files.into_iter()).try_for_each(|(name, text)| output.plan.create(&path(&name), text))?;
        let joined = placement.joined.clone();
        let workspace_lock = placement.finish(&mut output)?;
        Ok((Pending::new(output, workspace_lock), joined))
    }
}
