//! The parts that a program wrote: their names, their order, and which of them a command covers.

use std::collections::BTreeSet;
use std::path::Path;

use globset::Glob;

use super::record::Entry;
use super::written::Written;
use crate::error::{Error, Result};
use crate::paths;

pub(crate) struct Part {
    pub name: String,
    pub entry: Entry,
    /// The parts that it comes directly after, in order.
    pub after: Vec<String>,
    /// Those, and all that they come after.
    earlier: BTreeSet<String>,
    pub(super) written: Written,
}

impl Part {
    pub(super) fn comes_after(&self, other: &Part) -> bool {
        self.earlier.contains(&other.name)
    }
}

/// In the order to apply, which is the program's wherever nothing says otherwise.
pub(super) fn in_order(entries: Vec<Entry>, project: &Path) -> Result<Vec<Part>> {
    let needs = |entry: &Entry, other: &Entry| {
        entry.path != other.path && entry.needs.iter().any(|it| other.provides.contains(it))
    };
    let name = |entry: &Entry| {
        (entry.name.clone()).unwrap_or_else(|| paths::relative(project, &entry.path))
    };
    let mut left = entries;
    left.sort_by_key(|entry| entry.gone);
    let mut parts: Vec<Part> = Vec::new();
    while !left.is_empty() {
        let is_ready = |entry: &Entry| !left.iter().any(|other| needs(entry, other));
        let Some(next) = left.iter().position(is_ready) else {
            let names = listed(left.iter().map(name));
            return Err(Error::new(format!("there is a cycle among {names}"))
                .help("move what they share into a part that comes before them"));
        };
        let entry = left.remove(next);
        let before: Vec<_> = parts.iter().filter(|it| needs(&entry, &it.entry)).collect();
        let after: Vec<_> = before.iter().map(|it| it.name.clone()).collect();
        let earlier = before.iter().flat_map(|it| &it.earlier).chain(&after);
        // Two apps of one program can use the same name, and so can a part and one that is gone.
        let name = match name(&entry) {
            taken if parts.iter().any(|it| it.name == taken) => {
                paths::relative(project, &entry.path)
            }
            free => free,
        };
        parts.push(Part {
            name,
            earlier: earlier.cloned().collect(),
            after,
            written: Written::read(&entry)?,
            entry,
        });
    }
    Ok(parts)
}

/// The parts that match any of `globs`, or all of them if there is no glob.
pub(super) fn select<'a>(parts: &'a [Part], globs: &[String]) -> Result<Vec<&'a Part>> {
    let mut chosen = vec![globs.is_empty(); parts.len()];
    for text in globs {
        let glob = Glob::new(text).map(|glob| glob.compile_matcher());
        let matches = |part: &Part| {
            part.name == text.trim_end_matches('/')
                || glob.as_ref().is_ok_and(|glob| glob.is_match(&part.name))
        };
        if !parts.iter().any(matches) {
            let names = || parts.iter().map(|part| &*part.name);
            let error = Error::new(format!("no part matches `{text}`"));
            let folder = format!("{}/", text.trim_end_matches('/'));
            return Err(match glob {
                Err(cause) => error.help(cause.to_string()),
                _ if names().any(|name| name.starts_with(&folder)) => {
                    error.help(format!("for all that are below it, write '{folder}*'"))
                }
                _ => (error.help(format!("the parts are {}", listed(names()))))
                    .suggest(text, names()),
            });
        }
        for (is_chosen, part) in chosen.iter_mut().zip(parts) {
            *is_chosen |= matches(part);
        }
    }
    let chosen = parts.iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen);
    Ok(chosen.map(|(part, _)| part).collect())
}

/// Names for a message.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = names.into_iter().map(|it| format!("`{}`", it.as_ref()));
    quoted.collect::<Vec<_>>().join(", ")
}

/// What is known of the parts that one comes after, other than that they are up to date.
#[derive(Default)]
pub(super) struct Upstream<'a> {
    /// They have changes that are still to be applied.
    pub pending: Vec<&'a Part>,
    /// This command has not planned them.
    pub unknown: Vec<&'a Part>,
}

impl<'a> Upstream<'a> {
    pub fn unsettled(&self) -> impl Iterator<Item = &'a Part> {
        self.pending.iter().chain(&self.unknown).copied()
    }
}
