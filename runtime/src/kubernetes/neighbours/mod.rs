//! Mistakes between objects, which the API server accepts and which show only once they run.
//!
//! What an object points at may be written elsewhere, so its absence alone is never a mistake. These
//! warn only where the objects at hand show what was meant. An expression or a secret passes.

mod field;
mod links;
mod requests;
mod selection;
mod workload;

pub(crate) use links::{Link, Links};

use super::entry::Identity;
use crate::tree::{Problem, Term};
use field::Home;
use links::Unmet;
use requests::Requests;
use selection::Selection;
use workload::Workloads;

/// `S` says where an object came from, so that the caller can report the warning there.
pub(crate) struct Neighbours<'a, S> {
    workloads: Workloads,
    selections: Vec<(S, Selection)>,
    requests: Requests<S>,
    unmet: Unmet<'a, S>,
}

impl<'a, S: Copy> Neighbours<'a, S> {
    pub fn new(links: &'a Links) -> Self {
        Self {
            workloads: Workloads::default(),
            selections: Vec::new(),
            requests: Requests::default(),
            unmet: links.unmet(),
        }
    }

    /// Notes an object as it will be written.
    pub fn note(&mut self, object: &Term, cluster: &str, source: S) {
        self.note_wishes(object, cluster, source);
        self.note_pods(object, cluster);
    }

    /// The same for objects of one cluster that are all at hand. Their pods are looked at only if
    /// something selects or scales pods.
    pub fn note_all<'t>(&mut self, objects: impl Iterator<Item = (&'t Term, S)> + Clone) {
        (objects.clone()).for_each(|(object, source)| self.note_wishes(object, "", source));
        if !self.selections.is_empty() || self.requests.has_aims() {
            objects.for_each(|(object, _)| self.note_pods(object, ""));
        }
    }

    /// What an object expects of others.
    fn note_wishes(&mut self, object: &Term, cluster: &str, source: S) {
        let identity = Identity::of(object);
        let home = || Home::of(object, cluster);
        self.unmet.note(object, identity.kind, source);
        self.requests.note(object, identity, &home, source);
        let selections = Selection::all_in(object, identity, &home);
        (self.selections).extend(selections.into_iter().map(|it| (source, it)));
    }

    fn note_pods(&mut self, object: &Term, cluster: &str) {
        let home = || Home::of(object, cluster);
        self.workloads.note(object, Identity::of(object), &home);
    }

    pub fn warnings(self) -> Vec<(S, Problem)> {
        let mut warnings = self.unmet.warnings();
        for (source, selection) in &self.selections {
            let found = selection.warnings(&self.workloads);
            warnings.extend(found.into_iter().map(|warning| (*source, warning)));
        }
        warnings.extend(self.requests.warnings(&self.workloads));
        warnings
    }
}
