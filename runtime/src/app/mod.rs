//! A whole estate: named stacks, charts and templates that are checked and written together.

mod index;
mod order;
mod part;
mod places;

use std::fmt;
use std::panic::Location;
use std::path::Path;

use index::Index;
use part::Content;
pub use part::{IntoPart, Part};
use places::Placed;

use crate::check::{WarningPolicy, warning_methods};
use crate::output::{self, Author, Changes, Prepared};
use crate::policy::Policy;
use crate::terraform::stack::Upstream;
use crate::tree::{Cause, Error, Problem, Result};

/// Stacks, charts and templates, each with a name and a folder of its own.
///
/// A stack comes after those whose [`remote_state`](crate::Stack::remote_state) it reads. The
/// `ironform` command lists, checks, plans and applies the parts in that order.
///
/// ```
/// use ironform::App;
/// use ironform::prelude::*;
///
/// let mut network = Stack::new();
/// let range = network.output("range", "10.0.0.0/16");
///
/// let mut cluster = Stack::new();
/// let range = cluster.remote_state("network", &network).get(&range);
/// cluster.output("range", range);
///
/// let mut app = App::new();
/// app.add("prod/network", network);
/// app.add("prod/cluster", cluster);
/// app.add("prod/web", Chart::new().context("prod")).after("prod/cluster");
/// # let out = tempfile::tempdir().unwrap();
/// app.write(&out)?;
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Default)]
pub struct App {
    parts: Vec<Part>,
    policies: Vec<Policy>,
    policy: WarningPolicy,
    author: Author,
}

impl App {
    /// An app with no parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a stack, a chart or a template. Its name, such as `prod/network`, is also its folder.
    #[track_caller]
    pub fn add(&mut self, name: &str, part: impl IntoPart) -> &mut Part {
        let mut part = Part::new(name, part.into_content(), Location::caller());
        part.content.policies().extend_from_slice(&self.policies);
        let position = self.parts.len();
        self.parts.push(part);
        &mut self.parts[position]
    }

    /// Adds a policy to every part, whenever that is added. It runs after the part's own.
    pub fn policy(&mut self, policy: Policy) {
        for part in &mut self.parts {
            part.content.policies().push(policy.clone());
        }
        self.policies.push(policy);
    }

    /// Checks all that [`write`](Self::write) does, apart from what is on the disk.
    pub fn validate(&self) -> Result<()> {
        self.policy.judge(self.problems()).map(drop)
    }

    /// Writes each part into its folder below `root`. With an error in any of them, no file is
    /// touched. [Warnings](Self::warnings) go to standard error.
    ///
    /// A part that an earlier run wrote, and that the app no longer has, gets a warning. Its folder
    /// stays as it is, so that it can still be destroyed.
    #[track_caller]
    pub fn write(&self, root: impl AsRef<Path>) -> Result<()> {
        let (root, caller) = (root.as_ref(), Location::caller());
        let placed = Placed::all(&self.parts, root);
        let (after, mut problems) = order::resolve(&placed);
        let earlier = Index::read(root);
        problems.extend(
            earlier
                .iter()
                .flat_map(|it| it.check(&placed, root, caller)),
        );
        problems.extend(
            earlier
                .as_ref()
                .err()
                .into_iter()
                .flat_map(Error::problems)
                .cloned(),
        );
        let earlier = earlier.unwrap_or_default();

        let mut all = Self::prepare(&placed);
        for (name, part) in &mut all {
            part.check_overwriting(caller);
            let problems = part.problems.drain(..).map(|it| it.in_part(name));
            part.problems = self.policy.apply(problems.collect());
        }
        let mut all: Vec<_> = all.into_iter().map(|(_, part)| part).collect();
        let own = (&self.author, &self.policy);
        let list = &mut |changes: &mut Changes| earlier.update(&placed, &after, root, changes);
        // The index comes first, so that a run that is cut short leaves no folder that it lacks.
        all.insert(0, Prepared::new(own, problems, Changes::to(root), list));
        output::store(all, earlier.describe_vanished(&placed, root), caller)
    }

    warning_methods!();

    fn problems(&self) -> Vec<Problem> {
        let placed = Placed::all(&self.parts, Path::new("out"));
        let mut problems = order::resolve(&placed).1;
        for (name, part) in Self::prepare(&placed) {
            let found = part.problems.into_iter();
            let found = found.filter(|it| it.cause() != Cause::FileAccess);
            problems.extend(found.map(|it| it.in_part(name)));
        }
        problems
    }

    /// What to write, with the name of the part that each is for.
    fn prepare<'a>(placed: &'a [Placed<'a>]) -> Vec<(&'a str, Prepared<'a>)> {
        let stacks = placed.iter().filter_map(|it| match &it.part.content {
            Content::Stack(stack) => Some(Upstream {
                stack,
                site: it.site(),
            }),
            _ => None,
        });
        let stacks: Vec<_> = stacks.collect();
        let prepare = |it: &'a Placed<'a>| {
            let prepared = it.prepare(&stacks).into_iter();
            prepared.map(|part| (&*it.part.name, part))
        };
        placed.iter().flat_map(prepare).collect()
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("App").field(&self.parts).finish()
    }
}
