//! Learns a provider's rules from what `validate` says of wrong values.
//!
//! A message is only a claim. A rule is kept once values on both sides of it have been tried, and
//! the provider has accepted none that it refuses. A wrong rule stops a correct program, so
//! whatever is in doubt is left out.
//!
//! `survey` finds the fields that have validators. `values` and `together` confirm the rules about
//! one value and about combinations. `whole` finds the integers. All ask through `interview`.

mod batch;
mod combination;
mod evidence;
mod formats;
mod guess;
mod guess_number;
mod guess_text;
mod hypothesis;
mod interview;
mod message;
mod outline;
mod path;
mod samples;
mod survey;
#[cfg(test)]
mod tests;
mod together;
mod trial;
mod values;
mod whole;

use std::fmt;

use super::Workspace;
use crate::error::Result;
use crate::model::{DefinitionId, Model, Rule};
use interview::Interview;
use outline::Outline;

/// How far one round of questions is. How many rounds there will be depends on the answers.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub round: usize,
    /// Of blocks to validate.
    pub done: usize,
    pub total: usize,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, done, total } = self;
        write!(f, "round {round}, {done} of {total} blocks")
    }
}

/// An error from it stops the learning.
type OnProgress<'a> = &'a (dyn Fn(Progress) -> Result<()> + Sync);

/// The rules of the definitions in `model`, from the provider that is installed in `workspace`.
pub(crate) fn learn(
    workspace: &Workspace,
    model: &Model,
    progress: OnProgress<'_>,
) -> Result<Vec<(DefinitionId, Rule)>> {
    learn_through(&|files| workspace.validate(files), model, progress)
}

fn learn_through(
    validate: batch::Validate<'_>,
    model: &Model,
    progress: OnProgress<'_>,
) -> Result<Vec<(DefinitionId, Rule)>> {
    let outlines: Vec<Outline<'_>> = (model.definitions.iter())
        .filter_map(|(id, definition)| Outline::new(id, definition))
        .collect();
    let mut interview = Interview::new(&outlines, validate, progress);
    let found = survey::survey(&mut interview)?;
    let mut learnt = values::learn(&mut interview, found)?;
    learnt.extend(together::learn(&mut interview)?);
    learnt.extend(whole::learn(&mut interview)?);
    let named = |(outline, rule): (usize, Rule)| (outlines[outline].id.to_owned(), rule);
    Ok(learnt.into_iter().map(named).collect())
}

/// One of this module's own patterns.
fn regex(pattern: &'static str) -> regex_lite::Regex {
    regex_lite::Regex::new(pattern).expect("the tests compile each of these patterns")
}
