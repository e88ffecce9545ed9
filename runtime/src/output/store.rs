//! The last step of every call that writes: judge the problems, change the disk, and tell the user.

use std::panic::Location;

use super::{Author, Changes, record, usage};
use crate::check::WarningPolicy;
use crate::tree::{Caller, Cause, Error, Problem, Result, Severity};

/// A stack, a chart or a template that has been checked and printed, but has touched no file.
pub(crate) struct Prepared<'a> {
    pub author: &'a Author,
    pub policy: &'a WarningPolicy,
    /// Those that the policy has left. With an error among them, `changes` mean nothing.
    pub problems: Vec<Problem>,
    pub changes: Changes,
    pub record: Option<record::Part>,
}

impl<'a> Prepared<'a> {
    /// `list` is called only if none of the problems is an error.
    pub fn new(
        (author, policy): (&'a Author, &'a WarningPolicy),
        problems: Vec<Problem>,
        mut changes: Changes,
        list: &mut dyn FnMut(&mut Changes) -> Result<()>,
    ) -> Self {
        let mut problems = policy.apply(problems);
        if problems.iter().all(|it| it.severity() == Severity::Warning)
            && let Err(error) = list(&mut changes)
        {
            problems.extend_from_slice(error.problems());
        }
        Self {
            author,
            policy,
            problems,
            changes,
            record: None,
        }
    }

    /// Adds a warning if the changes would undo another author's.
    pub fn check_overwriting(&mut self, caller: Caller) {
        let warnings = self.changes.overwritten(self.author, caller);
        self.problems.extend(self.policy.apply(warnings));
    }

    /// Stores this alone.
    #[track_caller]
    pub fn store(mut self) -> Result<()> {
        self.check_overwriting(Location::caller());
        store(vec![self], Vec::new(), Location::caller())
    }
}

/// Writes all of them, or with any error none. The `vanished` parts only go into the record.
pub(crate) fn store(
    all: Vec<Prepared<'_>>,
    vanished: Vec<record::Part>,
    caller: Caller,
) -> Result<()> {
    let problems: Vec<Problem> = all.iter().flat_map(|it| it.problems.clone()).collect();
    record::problems(&problems)?;
    if usage::trial().is_some() {
        // What has an error is recorded too, since the upgrade is to say what caused it.
        record::parts(all.into_iter().filter_map(|it| it.record), caller)?;
        return Error::check(problems);
    }
    Error::check(problems.clone())?;
    let changes: Vec<_> = all.iter().map(|it| (&it.changes, it.author)).collect();
    Changes::make(&changes, caller).or_else(|error| {
        record::problems(error.problems())?;
        Err(error)
    })?;
    // A command that asks for a record shows the warnings itself, in the format that it was asked for.
    if record::is_wanted() {
        let written = all.into_iter().filter_map(|it| it.record);
        return record::parts(written.chain(vanished), caller);
    }
    for warning in problems {
        let (name, subject) = (warning.name(), warning.subject());
        if warning.rule().is_some() || warning.cause() == Cause::VanishedPart {
            eprintln!("{warning}\n");
        } else {
            eprintln!("{warning}\n   = to accept it, call `.allow({name:?}, {subject:?})`\n");
        }
    }
    Ok(())
}
