//! Prepares a chart's objects for writing: applies its namespace, labels, patches and policies,
//! checks the results, and sorts them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Chart, custom};
use crate::check::{Findings, earlier_place};
use crate::kubernetes::check::check_object;
use crate::kubernetes::entry::{Entry, Identity, at, entries_mut, text_at};
use crate::kubernetes::kinds::{Stage, built_in_scope};
use crate::kubernetes::write::PlainYaml;
use crate::kubernetes::{Autoscaling, Neighbours, Scope, Target};
use crate::policy::{Data, Round};
use crate::tree::{Cause, Key, Problem, Result, Term};

/// A chart's objects. Each is borrowed until something changes it, so that most are never copied.
pub(super) type Objects<'a> = Vec<Cow<'a, Entry>>;

impl Chart {
    /// The objects in the order in which they are written.
    pub(super) fn finish(&self) -> Result<Objects<'_>> {
        let (objects, problems) = self.sorted();
        self.policy.judge(problems).map(|_| objects)
    }

    /// Likewise, with all their problems.
    pub(super) fn sorted(&self) -> (Objects<'_>, Vec<Problem>) {
        let (mut objects, problems) = self.checked();
        objects.sort_by_cached_key(|object| Stage::of(Identity::of(&object.term)));
        (objects, problems)
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        self.checked().1
    }

    fn checked(&self) -> (Objects<'_>, Vec<Problem>) {
        let mut problems: Vec<_> = (self.problems.iter())
            .filter(|reported| reported.holds_in(self.namespace.as_deref()))
            .map(|reported| reported.problem.clone())
            .collect();
        let scopes = self.scopes_of_entries();
        let mut objects: Objects<'_> = self.entries.iter().map(Cow::Borrowed).collect();
        for (object, scope) in objects.iter_mut().zip(&scopes) {
            problems.extend(self.apply_namespace(object, *scope));
            self.apply_labels(object);
        }
        self.apply_patches(&mut objects, &mut problems);
        // A patch that deletes an object leaves null in its place.
        let is_kept = |position: &usize| objects[*position].term != Term::Null;
        let positions: Vec<usize> = (0..objects.len()).filter(is_kept).collect();
        let scopes: Vec<_> = positions.iter().map(|position| scopes[*position]).collect();
        objects.retain(|object| object.term != Term::Null);
        problems.extend(self.move_objects(&mut objects, &scopes));
        problems.extend(self.set_images(&mut objects));
        self.apply_policies(&mut objects, &mut problems);
        problems.extend(self.add_checksums(&mut objects, &positions));
        self.assign_types(&mut objects);

        let mut autoscaling = Autoscaling::default();
        let mut neighbours = Neighbours::new(&self.links);
        neighbours.note_all(objects.iter().map(|object| (&object.term, object)));
        let mut seen = HashMap::with_capacity(objects.len());
        for (object, scope) in objects.iter().zip(scopes) {
            autoscaling.note(&object.term, "", object.had_replicas, object);
            let mut found = Findings::default();
            found.walk().term(&object.term, &mut PlainYaml);
            found.extend(check_object(&object.term, scope));
            found.extend(custom::wrong_types(object));
            let mut identity = Identity::of(&object.term);
            if scope == Some(Scope::Cluster) {
                identity.namespace = "";
            }
            if !identity.name.is_empty()
                && let Some(other) = seen.insert(identity, &object.added_at)
            {
                let other = earlier_place(other, &object.added_at);
                found.add(Problem::new(
                    Cause::Duplicate,
                    format!("this object is already in the chart, from {other}"),
                ));
            }
            problems.extend(
                found
                    .finish()
                    .into_iter()
                    .map(|problem| object.own(problem)),
            );
        }
        let conflicts = autoscaling.conflicts().chain(neighbours.warnings());
        problems.extend(conflicts.map(|(object, problem)| object.own(problem)));
        (objects, problems)
    }

    /// The scope of each object, in order. An included object has no schema to say, so its scope
    /// comes from a type of the same kind, a CRD in the chart, or the list of built-in kinds.
    pub(super) fn scopes_of_entries(&self) -> Vec<Option<Scope>> {
        let mut known = HashMap::new();
        if self.entries.iter().any(|entry| entry.scope.is_none()) {
            for named in self.types.iter().copied().flatten() {
                let key = (custom::group(named), named.kind);
                known.extend(named.scope.map(|scope| (key, scope)));
            }
            for entry in &self.entries {
                let Identity { group, kind, .. } = Identity::of(&entry.term);
                known.extend(entry.scope.map(|scope| ((group, kind), scope)));
                if (group, kind) == ("apiextensions.k8s.io", "CustomResourceDefinition") {
                    known.extend(defined_scope(&entry.term));
                }
            }
            known.extend(
                self.scopes
                    .iter()
                    .map(|((group, kind), scope)| ((&**group, &**kind), *scope)),
            );
        }
        let look_up = |object: Identity<'_>| {
            known
                .get(&(object.group, object.kind))
                .copied()
                .or_else(|| built_in_scope(object))
        };
        (self.entries.iter())
            .map(|entry| entry.scope.or_else(|| look_up(Identity::of(&entry.term))))
            .collect()
    }

    fn apply_namespace(
        &self,
        object: &mut Cow<'_, Entry>,
        scope: Option<Scope>,
    ) -> Option<Problem> {
        let namespace = self.namespace.as_ref()?;
        if has_namespace(&object.term) {
            return None;
        }
        let Some(scope) = scope else {
            return Some(unknown_scope(object));
        };
        if scope == Scope::Namespaced {
            put_in_namespace(&mut object.to_mut().term, namespace);
        }
        None
    }

    fn apply_labels(&self, object: &mut Cow<'_, Entry>) {
        if !self.labels.is_empty()
            && let Some(fields) = entries_mut(&mut object.to_mut().term)
            && let Some(metadata) = child_map(fields, "metadata")
            && let Some(labels) = child_map(metadata, "labels")
        {
            for (key, value) in &self.labels {
                if !labels.iter().any(|(own, _)| own == key) {
                    labels.push((key.clone().into(), Term::String(value.clone())));
                }
            }
        }
    }

    fn apply_patches(&self, objects: &mut Objects<'_>, problems: &mut Vec<Problem>) {
        let mut names = None;
        for (target, patch, caller) in &self.patches {
            let indexes = match self.find(target, objects, &mut names) {
                Ok(indexes) => indexes,
                Err(message) => {
                    problems.push(Problem::new(Cause::FailedPatch, message).called_at(caller));
                    continue;
                }
            };
            for index in indexes {
                let object = objects[index].to_mut();
                let name = Identity::of(&object.term).name.to_owned();
                if let Err(message) = patch.apply(&mut object.term) {
                    problems.push(
                        object
                            .own(Problem::new(Cause::FailedPatch, message))
                            .called_at(caller),
                    );
                }
                if Identity::of(&object.term).name != name {
                    names = None;
                }
            }
        }
    }

    fn apply_policies(&self, objects: &mut Objects<'_>, problems: &mut Vec<Problem>) {
        if self.policies.is_empty() {
            return;
        }
        let subject = |object: &Cow<'_, Entry>| Identity::of(&object.term).to_string();
        let subjects: Vec<String> = objects.iter().map(subject).collect();
        for (object, subject) in objects.iter_mut().zip(&subjects) {
            let verdicts = self
                .policies
                .enforce(subject, &mut |policy, review, round| {
                    let changed = Data::Kubernetes(&object.term).show(policy, review);
                    let kept = changed.filter(|_| round == Round::Change);
                    kept.map(|term| object.to_mut().term = term).is_some()
                });
            let own = |verdict: Problem| object.own(verdict).about(subject);
            problems.extend(verdicts.into_iter().map(own));
        }
        problems.extend(self.policies.check_exemptions(&subjects));
    }

    /// The indexes of the objects that a patch is for. `names` caches the indexes by name, since a
    /// patch for each of many objects would otherwise take quadratic time.
    fn find(
        &self,
        target: &Target,
        objects: &Objects<'_>,
        names: &mut Option<HashMap<String, Vec<usize>>>,
    ) -> Result<Vec<usize>, String> {
        let identity = |index: usize| Identity::of(&objects[index].term);
        let mut indexes = match (&target.added, &target.name) {
            (Some((chart, index)), _) if *chart == self.origin => vec![*index],
            (Some(_), _) => return Err("this patch is for an object of another chart".to_owned()),
            (None, Some(name)) => {
                let names = names.get_or_insert_with(|| {
                    let mut names: HashMap<String, Vec<usize>> = HashMap::new();
                    for index in 0..objects.len() {
                        names
                            .entry(identity(index).name.to_owned())
                            .or_default()
                            .push(index);
                    }
                    names
                });
                names.get(name).cloned().unwrap_or_default()
            }
            (None, None) => (0..objects.len()).collect(),
        };
        indexes.retain(|it| objects[*it].term != Term::Null && target.describes(identity(*it)));
        if indexes.is_empty() {
            return Err(format!("this patch finds no {target} in the chart"));
        }
        Ok(indexes)
    }
}

pub(super) fn unknown_scope(object: &Entry) -> Problem {
    let Identity { group, kind, .. } = Identity::of(&object.term);
    let message = format!(
        "nothing says whether this kind takes the chart's namespace; add its CRD, or call \
         `.scope({group:?}, {kind:?}, …)` on the chart"
    );
    object.own(Problem::new(Cause::MissingField, message))
}

pub(super) fn has_namespace(object: &Term) -> bool {
    at(object, &["metadata", "namespace"]).is_some_and(|own| own.as_str() != Some(""))
}

pub(super) fn put_in_namespace(object: &mut Term, namespace: &str) {
    let Some(metadata) = entries_mut(object).and_then(|fields| child_map(fields, "metadata"))
    else {
        return;
    };
    metadata.retain(|(key, _)| key != "namespace");
    let name = metadata.iter().position(|(key, _)| key == "name");
    metadata.insert(
        name.map_or(0, |index| index + 1),
        ("namespace".into(), Term::String(namespace.to_owned())),
    );
}

/// The group and kind that a CRD defines, and their scope.
fn defined_scope(definition: &Term) -> Option<((&str, &str), Scope)> {
    let scope = match text_at(definition, &["spec", "scope"])? {
        "Cluster" => Scope::Cluster,
        _ => Scope::Namespaced,
    };
    let group = text_at(definition, &["spec", "group"])?;
    Some((
        (group, text_at(definition, &["spec", "names", "kind"])?),
        scope,
    ))
}

/// The map under `key`, which is made if it is absent or null.
fn child_map<'a>(
    entries: &'a mut Vec<(Key, Term)>,
    key: &'static str,
) -> Option<&'a mut Vec<(Key, Term)>> {
    let index = entries
        .iter()
        .position(|(name, _)| name == key)
        .unwrap_or_else(|| {
            entries.push((key.into(), Term::Null));
            entries.len() - 1
        });
    let child = &mut entries[index].1;
    if matches!(child, Term::Null) {
        *child = Term::Object(Vec::new());
    }
    entries_mut(child)
}
