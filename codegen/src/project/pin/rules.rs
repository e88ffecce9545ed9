//! A provider's rules as a part of its pin: learning them, and what becomes of their file.

use std::path::{Path, PathBuf};

use crate::config::Source;
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{Family, Model};
use crate::project::{pipeline, rules_file};
use crate::read::Schemas;
use crate::read::learnt::{self, Learnt};
use crate::run::{self, Progress, Workspace};
use crate::write::Plan;

/// A provider with more definitions than this is asked only about the selected ones. All of aws would take
/// far longer than anyone waits for `add`.
const MOST_LEARNT_WHOLE: usize = 1500;

pub(crate) enum Learning<'a> {
    Started { provider: &'a str },
    Advanced(Progress),
    Finished { rules: usize },
}

/// Hears how learning goes, and stops the command with an error.
pub(crate) type OnLearning<'a> = &'a (dyn Fn(Learning<'_>) -> Result<()> + Sync);

/// The text of the rules file. The inner error is the provider's failure to answer, which a source
/// can live with.
pub(super) fn learn(
    workspace: &Workspace,
    source: &Source,
    schemas: &Schemas,
    on_learning: OnLearning<'_>,
) -> Result<Result<String>> {
    let model = pipeline::read(source, schemas)?;
    let (Family::Terraform(provider), Some(version)) = (&model.family, &source.version) else {
        return Ok(Err(Error::new("the tool did not say which version it is")));
    };
    // A misspelt glob should not cost the wait.
    let unpinned = Source {
        checksum: None,
        patches: Vec::new(),
        ..source.clone()
    };
    let selected = pipeline::prepare(&unpinned, model.clone())?.model;
    // Otherwise all is learnt, since a selection can widen offline.
    let count = model.definitions.len();
    let is_partial = count > MOST_LEARNT_WHOLE && selected.definitions.len() < count;
    let asked = if is_partial { &selected } else { &model };

    let provider = &*provider.source;
    // A new source need not wait for what the command has with it. An upgrade always asks again.
    #[cfg(feature = "bundle")]
    if source.checksum.is_none()
        && let Some(known) = crate::project::bundle::rules(provider, version)
    {
        return Ok(Ok(known));
    }
    // Each round starts the huge provider anew, which its own settings alone are not worth.
    if is_partial && asked.definitions.keys().all(|id| id == "provider") {
        return Ok(Ok(learnt::print(provider, version, Some([].into()), &[])));
    }
    on_learning(Learning::Started { provider })?;
    let stop = std::sync::OnceLock::new();
    let learnt = run::learn(workspace, asked, &|progress| {
        on_learning(Learning::Advanced(progress)).map_err(|it| stop.get_or_init(|| it).clone())
    });
    match (stop.into_inner(), learnt) {
        (Some(stop), _) => Err(stop),
        (None, Err(failure)) => Ok(Err(failure)),
        (None, Ok(rules)) => {
            on_learning(Learning::Finished { rules: rules.len() })?;
            let only = is_partial.then(|| asked.definitions.keys().cloned().collect());
            Ok(Ok(learnt::print(provider, version, only, &rules)))
        }
    }
}

/// What becomes of the rules file beside a new snapshot.
#[derive(Default)]
pub(super) struct RulesChange {
    /// What will be there, and whether it is new.
    file: Option<(SourceFile, bool)>,
    /// The file that the old pin had.
    previous: Option<PathBuf>,
    pub warnings: Vec<Error>,
}

impl RulesChange {
    /// `dump` is where the new snapshot goes, and `old` is the one that it replaces. Sets the
    /// source's `rules_checksum`.
    pub fn new(
        source: &mut Source,
        dump: &Path,
        old: Option<&Schemas>,
        learnt: Option<Result<String>>,
    ) -> Result<Self> {
        let path = learnt::beside(dump);
        let pinned = source.rules_checksum.take();
        let mut change = Self::default();
        let stored = SourceFile::load(&path).ok();
        let heading = (stored.as_ref()).and_then(|file| Some(Learnt::parse(file).ok()?.heading));
        let was_here = old.is_some_and(|old| old.files.iter().any(|file| file.path == dump));
        if was_here && pinned.is_some() || heading.is_some() && matches!(learnt, Some(Ok(_))) {
            change.previous = Some(path.clone()).filter(|path| path.exists());
        }
        match learnt {
            Some(Ok(text)) => {
                let file = SourceFile { path, text };
                source.rules_checksum = Some(rules_file::checksum(&file));
                change.file = Some((file, true));
                return Ok(change);
            }
            Some(Err(failure)) => {
                let message = format!("no rules were learnt: {}", failure.message());
                let help = "to try again, run `ironform upgrade` to the same version";
                change.warnings.push(Error::new(message).help(help));
            }
            None => {}
        }

        let is_intact = stored.as_ref().map(rules_file::checksum) == pinned;
        let is_current = heading.is_some_and(|it| source.version == Some(it.version));
        if change.previous.is_none() || is_intact && is_current {
            source.rules_checksum = change.previous.take().and(pinned);
            // `generate` will read whatever stays there.
            let staying = path.exists().then(|| SourceFile::load(&path));
            change.file = staying.transpose()?.map(|file| (file, false));
        } else {
            let reason = if is_intact {
                "are those of another version"
            } else {
                "were changed"
            };
            let message = format!("these rules go, since they {reason}");
            let help = "`ironform upgrade` learns new ones, without `--from` and `--no-rules`";
            (change.warnings).push(Error::at(Place::file(path), message).help(help));
        }
        Ok(change)
    }

    pub fn add_rules_to(&self, model: &mut Model) -> Result<()> {
        (self.file.iter()).try_for_each(|(file, _)| rules_file::add(file, model))
    }

    pub fn add_to(self, plan: &mut Plan) -> Result<()> {
        match (self.file, self.previous) {
            (Some((file, true)), Some(_)) => plan.replace(&file.path, file.text)?,
            (Some((file, true)), None) => plan.create(&file.path, file.text)?,
            (None, Some(path)) => plan.remove(path.clone(), path.parent().unwrap_or(&path)),
            (Some((_, false)), _) | (None, None) => {}
        }
        Ok(())
    }
}
