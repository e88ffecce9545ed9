//! The changes that concern a chart as a whole: its namespace, its images, and restarts.

use std::collections::BTreeSet;
use std::panic::Location;

use super::Chart;
use super::finish::{Objects, unknown_scope};
use crate::check::nearest;
use crate::kubernetes::entry::Identity;
use crate::kubernetes::overlay::{image, namespace, restart};
use crate::kubernetes::{Scope, Target};
use crate::tree::{Caller, Cause, Problem};

#[derive(Default)]
pub(super) struct Overlays {
    namespace: Option<String>,
    /// The name of an image, and what takes its place.
    images: Vec<(String, String, Caller)>,
    restarts: Vec<(Target, Caller)>,
}

impl Chart {
    /// Moves every object to this namespace, whichever it names itself, as a kustomization's
    /// `namespace` does. It happens on writing, after the patches.
    ///
    /// A Namespace is renamed. The subjects of role bindings and the Services of webhooks, API
    /// services and CRDs follow what they refer to.
    pub fn move_to_namespace(&mut self, namespace: impl Into<String>) {
        self.overlays.namespace = Some(namespace.into());
    }

    /// Gives `image` to every container whose image has this name, whatever its tag or digest. It
    /// happens on writing, after the patches.
    ///
    /// If `image` has no tag and no digest, each container keeps its own. Writing reports a name
    /// that no container has.
    #[track_caller]
    pub fn set_image(&mut self, name: impl Into<String>, image: impl Into<String>) {
        (self.overlays.images).push((name.into(), image.into(), Location::caller()));
    }

    /// Has each Deployment, StatefulSet and DaemonSet that `target` fits roll out when a ConfigMap
    /// or a Secret changes that it uses and that is in this chart.
    ///
    /// The pods get the annotation `ironform/config-checksum`. Writing reports a target in which no
    /// workload uses any.
    #[track_caller]
    pub fn restart_on_change(&mut self, target: impl Into<Target>) {
        (self.overlays.restarts).push((target.into(), Location::caller()));
    }

    pub(super) fn move_objects(
        &self,
        objects: &mut Objects<'_>,
        scopes: &[Option<Scope>],
    ) -> Vec<Problem> {
        let Some(to) = &self.overlays.namespace else {
            return Vec::new();
        };
        let mut problems = Vec::new();
        let mut are_namespaced = Vec::new();
        for (object, scope) in objects.iter().zip(scopes) {
            let has_one = !Identity::of(&object.term).namespace.is_empty();
            // With a namespace of the chart's own, this has been reported.
            if scope.is_none() && !has_one && self.namespace.is_none() {
                problems.push(unknown_scope(object));
            }
            are_namespaced.push(scope.map_or(has_one, |it| it == Scope::Namespaced));
        }
        let moving = objects.iter().zip(&are_namespaced).filter(|(_, it)| **it);
        let change = namespace::Move::new(to, &mut moving.map(|(object, _)| &object.term));
        for (object, is_namespaced) in objects.iter_mut().zip(are_namespaced) {
            change.apply(&mut object.to_mut().term, is_namespaced);
        }
        problems
    }

    pub(super) fn set_images(&self, objects: &mut Objects<'_>) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (wanted, new, caller) in &self.overlays.images {
            let mut seen = BTreeSet::new();
            for object in objects.iter_mut() {
                image::each_image(&mut object.to_mut().term, &mut |old| {
                    let (name, version) = image::split(old);
                    seen.insert(name.to_owned());
                    if name == wanted {
                        let kept = if image::split(new).1.is_empty() {
                            version
                        } else {
                            ""
                        };
                        *old = [new, kept].concat();
                    }
                });
            }
            if !seen.contains(wanted) {
                let near = nearest(wanted, seen.iter().map(String::as_str));
                let near = near.map_or(String::new(), |it| format!("; the nearest is `{it}`"));
                let message = format!("no container's image has the name `{wanted}`{near}");
                problems.push(Problem::new(Cause::FailedPatch, message).called_at(caller));
            }
        }
        problems
    }

    /// `positions` are those at which the objects were added.
    pub(super) fn add_checksums(
        &self,
        objects: &mut Objects<'_>,
        positions: &[usize],
    ) -> Vec<Problem> {
        if self.overlays.restarts.is_empty() {
            return Vec::new();
        }
        let configuration = restart::Configuration::of(&mut objects.iter().map(|it| &it.term));
        let mut problems = Vec::new();
        for (target, caller) in &self.overlays.restarts {
            let mut has_effect = false;
            for (object, position) in objects.iter_mut().zip(positions) {
                let is_added = |(chart, index): &(_, _)| *chart == self.origin && index == position;
                if target.added.as_ref().is_none_or(is_added)
                    && target.describes(Identity::of(&object.term))
                    && let Some(checksum) = configuration.checksum(&object.term)
                {
                    restart::annotate(&mut object.to_mut().term, &checksum);
                    has_effect = true;
                }
            }
            if !has_effect {
                let message = format!(
                    "nothing can restart: no {target} is a Deployment, StatefulSet or DaemonSet \
                     that uses a ConfigMap or a Secret of this chart"
                );
                problems.push(Problem::new(Cause::FailedPatch, message).called_at(caller));
            }
        }
        problems
    }
}
