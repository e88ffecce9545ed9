//! A Helm release among a chart's objects.

use std::panic::Location;

use super::Chart;
use super::finish::{has_namespace, put_in_namespace};
use crate::kubernetes::Scope;
use crate::kubernetes::autoscaling::has_replicas;
use crate::kubernetes::entry::Entry;
use crate::kubernetes::helm::Release;
use crate::tree::Result;

impl Chart {
    /// Renders a release with the `helm` on `PATH`, and adds its objects as
    /// [`include`](Self::include) adds those in a file. With an error, nothing is added.
    ///
    /// It uses neither the network nor a cluster. The objects include the chart's CRDs, and none of
    /// its tests.
    #[track_caller]
    pub fn include_release(&mut self, release: Release) -> Result<()> {
        let caller = Location::caller();
        let namespace = release.own_namespace().or(self.namespace.as_deref());
        let namespace = namespace.map(str::to_owned);
        let (objects, warnings) = release.render(namespace.as_deref(), caller)?;
        self.problems.extend(warnings.into_iter().map(Into::into));
        let first = self.entries.len();
        self.entries.extend(objects.into_iter().map(|term| Entry {
            had_replicas: has_replicas(&term),
            term,
            scope: None,
            object_type: None,
            added_at: caller.into(),
        }));

        // Templates may leave the namespace to `helm install`. A kind that is not known gets it too,
        // since the server drops the namespace of an object that is cluster-scoped.
        if let Some(namespace) = namespace {
            let scopes = self.scopes_of_entries();
            for (entry, scope) in self.entries.iter_mut().zip(scopes).skip(first) {
                if scope != Some(Scope::Cluster) && !has_namespace(&entry.term) {
                    put_in_namespace(&mut entry.term, &namespace);
                }
            }
        }
        Ok(())
    }
}
