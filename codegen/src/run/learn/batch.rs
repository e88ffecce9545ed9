//! Validating many trials in few runs of the tool.

use super::outline::{NodeId, Outline, ROOT};
use super::trial::{Content, Locals, PRELUDE, Trial};
use crate::error::{Error, Result};
use crate::run::workspace::Diagnostic;

/// Each run pays for starting the provider, and the tool's graph grows faster than its blocks.
const BLOCKS_IN_A_RUN: usize = 2500;

/// Each block of the provider itself is a process.
const PROVIDERS_IN_A_RUN: usize = 4;

/// The tool reads the whole of a file for each error in it.
const BYTES_IN_A_FILE: usize = 2000;

/// A provider that crashes more often than this is not worth the wait.
const MOST_CRASHES: usize = 200;

/// The errors in a module of these files, by name.
pub(super) type Validate<'a> = &'a dyn Fn(&[(String, String)]) -> Result<Vec<Diagnostic>>;

/// The errors in one trial, each with the field of its line. `None` if the provider crashed.
pub(super) type Errors = Option<Vec<(NodeId, String)>>;

pub(super) struct Batches<'a> {
    validate: Validate<'a>,
    /// The smallest resource. The tool validates a provider's block only if something uses it.
    user: Option<&'a Outline<'a>>,
    crashes: usize,
}

type Job<'a> = (&'a Outline<'a>, &'a Trial);

impl<'a> Batches<'a> {
    pub fn new(validate: Validate<'a>, outlines: &'a [Outline<'a>]) -> Self {
        let resources = outlines.iter().filter(|it| it.type_name().is_some());
        Self {
            validate,
            user: resources.min_by_key(|it| it.nodes.len()),
            crashes: 0,
        }
    }

    /// `advance` hears how many of the trials are done.
    pub fn run(
        &mut self,
        jobs: &[Job<'_>],
        advance: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Vec<Errors>> {
        let (providers, resources): (Vec<usize>, Vec<usize>) =
            (0..jobs.len()).partition(|&it| jobs[it].0.type_name().is_none());
        let mut providers = providers.chunks(PROVIDERS_IN_A_RUN);
        let mut resources = resources.chunks(BLOCKS_IN_A_RUN);
        let (mut errors, mut done) = (vec![None; jobs.len()], 0);
        loop {
            let batch = [providers.next(), resources.next()].map(Option::unwrap_or_default);
            let batch = batch.concat();
            if batch.is_empty() {
                return Ok(errors);
            }
            self.run_surviving(jobs, &batch, &mut errors)?;
            done += batch.len();
            advance(done)?;
        }
    }

    /// A crash takes other trials with it, so those are run again, by halves.
    fn run_surviving(
        &mut self,
        jobs: &[Job<'_>],
        batch: &[usize],
        errors: &mut [Errors],
    ) -> Result<()> {
        for (&job, found) in batch.iter().zip(self.run_once(jobs, batch)?) {
            errors[job] = found;
        }
        let mut lost = batch.to_vec();
        lost.retain(|&job| errors[job].is_none());
        if lost.is_empty() || batch.len() == 1 {
            return Ok(());
        }
        self.crashes += 1;
        if self.crashes > MOST_CRASHES {
            return Err(Error::new("the provider keeps crashing in `validate`"));
        }
        for half in lost.chunks(lost.len().div_ceil(2)) {
            self.run_surviving(jobs, half, errors)?;
        }
        Ok(())
    }

    fn run_once(&self, jobs: &[Job<'_>], batch: &[usize]) -> Result<Vec<Errors>> {
        let mut files: Vec<(String, String)> = Vec::new();
        // For each line of each file, the trial's place in the batch and the field.
        let mut owners: Vec<Vec<(usize, NodeId)>> = Vec::new();
        let (mut prelude, mut locals) = (PRELUDE.to_owned(), Locals::default());
        for (place, &job) in batch.iter().enumerate() {
            let ((outline, trial), label) = (jobs[job], format!("t{place}"));
            if (files.last()).is_none_or(|(_, text)| text.len() > BYTES_IN_A_FILE) {
                files.push((format!("{}.tf", files.len()), String::new()));
                owners.push(Vec::new());
            }
            let printed = trial.print(outline, &label, None, &mut locals);
            let file = files.len() - 1;
            files[file].1 += &printed.text;
            owners[file].extend(printed.lines.into_iter().map(|node| (place, node)));
            if let (None, Some(user)) = (outline.type_name(), self.user) {
                let mut bare = Trial::default();
                bare.set(user, &Default::default(), ROOT, Content::Set);
                let name = format!("u{place}");
                prelude += &bare.print(user, &name, Some(&label), &mut locals).text;
            }
        }
        files.push(("prelude.tf".to_owned(), prelude));
        files.push(("locals.tf".to_owned(), locals.print()));

        let mut errors = vec![Some(Vec::new()); batch.len()];
        for Diagnostic { text, place } in (self.validate)(&files)? {
            let owner = place.as_ref().and_then(|(file, line)| {
                let file: usize = file.strip_suffix(".tf")?.parse().ok()?;
                owners.get(file)?.get(line.checked_sub(1)?)
            });
            match (owner, is_crash(&text)) {
                (Some(&(trial, _)), true) => errors[trial] = None,
                (None, true) => return Ok(vec![None; batch.len()]),
                (Some(&(trial, node)), false) => {
                    if let Some(errors) = &mut errors[trial] {
                        errors.push((node, text));
                    }
                }
                (None, false) if place.is_none() && is_failure_to_start(&text) => {
                    return Err(Error::new(text.trim().replace('\n', ": ")));
                }
                (None, false) => {}
            }
        }
        Ok(errors)
    }
}

fn is_crash(text: &str) -> bool {
    [
        "Plugin did not respond",
        "Plugin error",
        "Request cancelled",
    ]
    .iter()
    .any(|summary| text.starts_with(summary))
}

fn is_failure_to_start(text: &str) -> bool {
    let text = text.to_lowercase();
    [
        "plugin schemas",
        "instantiate provider",
        "missing required provider",
    ]
    .iter()
    .any(|words| text.contains(words))
}
