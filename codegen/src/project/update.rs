//! Brings a project's crates up to date, with no more work than that takes.

use std::path::Path;

use super::batch::Progress;
use super::receipt::{self, Receipt};
use super::{Pending, Project};
use crate::error::Result;
use crate::write::{Lock, OnWait, Output};

impl Project {
    /// Generates and writes each source that has no valid receipt. `lock` is for writing.
    pub(crate) fn update(
        mut self,
        lock: Lock,
        on_wait: OnWait<'_>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Output> {
        let mut stale = Vec::new();
        for source in std::mem::take(&mut self.config.sources) {
            let inputs = receipt::inputs(&self, &source);
            match inputs.as_ref().and_then(|it| Receipt::confirm(&source, it)) {
                Some(summary) => progress(Progress::Generated(&summary)),
                None => stale.push((source, inputs)),
            }
        }
        self.config.sources = stale.iter().map(|(it, _)| it.clone()).collect();
        let mut output = Pending::new(self.generate_with(progress)?, []).write(on_wait)?;

        // A warning must come again the next time, so a run that has one leaves no receipt.
        for (source, inputs) in stale.into_iter().filter(|_| output.warnings.is_empty()) {
            let summary = (output.summaries.iter()).find(|it| it.crate_name == source.crate_name);
            // An editor or Git takes no lock, and may have changed a file meanwhile.
            let inputs = inputs.filter(|it| receipt::inputs(&self, &source).as_ref() == Some(it));
            // Other kinds of schema may lead to further files, which a receipt does not know of.
            let provider = output.providers.remove(&source.name);
            if let (Some(inputs), Some(summary), Some(used)) = (inputs, summary, provider) {
                Receipt::keep(&source, inputs, summary, used);
            }
        }
        drop(lock);
        Ok(output)
    }

    /// Updates the sources whose selection follows the code, before that code is built. Gives `None` if
    /// their receipts show that there is nothing to do.
    pub(crate) fn follow_code(config: &Path, on_wait: OnWait<'_>) -> Result<Option<Output>> {
        let (mut project, lock) = Self::open_to_write(config, on_wait)?;
        let mut sources = std::mem::take(&mut project.config.sources);
        sources.retain(|source| {
            let confirm = |inputs: String| Receipt::confirm(source, &inputs);
            source.by_use
                && receipt::inputs(&project, source)
                    .and_then(confirm)
                    .is_none()
        });
        if sources.is_empty() {
            return Ok(None);
        }
        project.config.sources = sources;
        project.update(lock, on_wait, &|_| {}).map(Some)
    }
}
