//! The `resources` section of a template.

use std::collections::BTreeSet;

use super::declaration::{Loop, Parts};
use super::dependencies::{self, Listed, Renames};
use super::handles::Deployed;
use super::id::ResourceId;
use super::placement::Placer;
use super::resolve::{Context, Meaning, Resolver};
use super::scope::{self, Place};
use super::syntax::{self, call, join, object, text, to_data};
use super::template::Entry;
use super::{layout, limits, nested};
use crate::azure::Scope;
use crate::check::Application;
use crate::tree::{Cause, FieldPath, Key, Mark, Op, Term};
use crate::typed::Type;

/// The resources so far, in the order in which they were added.
pub(super) struct Resources {
    placer: Placer,
    renames: Renames,
    added: Vec<Added>,
}

struct Added {
    name: String,
    address: String,
    id: ResourceId,
    copies: Option<Copies>,
    condition: Option<Term>,
    /// How `dependsOn` names it. For a loop, this is the loop's name.
    dependency: Term,
    /// The positions of the resources that it waits for.
    needs: BTreeSet<usize>,
}

/// A resource's loop, resolved.
struct Copies {
    count: Term,
    /// The count, if it is the same in every deployment.
    known_count: Option<usize>,
    batch_size: Option<u32>,
}

impl Resources {
    pub fn new(scope: Scope, renames: Renames) -> Self {
        Self {
            placer: Placer::new(scope),
            renames,
            added: Vec::new(),
        }
    }

    /// How many resources there are once the loops are expanded. A loop whose count only a
    /// deployment can tell is counted as one.
    pub fn count(&self) -> usize {
        let copies = |it: &Added| it.copies.as_ref()?.known_count;
        self.added.iter().map(|it| copies(it).unwrap_or(1)).sum()
    }

    pub fn add(&mut self, entry: &Entry, parts: &Parts, resolver: &mut Resolver<'_>) -> Meaning {
        let copies = (parts.repeat.as_ref()).map(|repeat| Copies::new(repeat, resolver));
        let conditions = (parts.conditions.iter()).map(|it| resolver.early_field("condition", it));
        let condition = conditions.reduce(|left, right| call("and", [left, right]));
        let (is_loop, is_conditional) = (copies.is_some(), condition.is_some());
        resolver.may_be_unused = is_loop || is_conditional;
        for other in &parts.after {
            resolver.wait_for(other);
        }
        let (name, parent_id, body) = split(parts, resolver);
        let id = match self.placer.place(&parts.ty, parent_id.as_ref(), name) {
            Ok(id) => id,
            Err(message) => {
                (resolver.findings).report(Cause::InvalidReference, "parent_id", message);
                return Meaning::Nothing;
            }
        };
        if parent_id.is_none() && scope::probably_extends(&parts.ty, resolver.context.scope) {
            let message = "this type extends another resource, but with no parent it is put on the \
                           template's own group or subscription; set this to the ID of what it extends";
            (resolver.findings).report(Cause::DoubtfulScope, "parent_id", message);
        }
        if !resolver.findings.has_errors()
            && let Some(message) = self.duplicate(&id, is_loop)
        {
            resolver.findings.report(Cause::Duplicate, "name", message);
        }
        let label = self.renames.get(&entry.name).unwrap_or(&entry.name);
        let deployment = Placer::is_elsewhere(&id.home).then(|| {
            check_deployment_name(&entry.name, resolver);
            let name = match is_loop {
                true => join([text(&entry.name), text("-"), call("copyIndex", [])]),
                false => text(label),
            };
            nested::deployment_id(&id, name)
        });
        let dependency = match is_loop || deployment.is_some() {
            true => text(label),
            false => id.to_dependency(),
        };
        self.added.push(Added {
            name: entry.name.clone(),
            address: entry.address(),
            id: id.clone(),
            copies,
            condition,
            dependency,
            needs: resolver.needs.clone(),
        });
        Meaning::Resource(Box::new(Deployed {
            position: self.added.len() - 1,
            ty: parts.ty,
            kind: parts.kind,
            id,
            given: parts.value.clone(),
            body,
            deployment,
            is_loop,
            is_conditional,
        }))
    }

    /// Why the template would deploy the resource at `id` more than once, if it would.
    fn duplicate(&self, id: &ResourceId, is_loop: bool) -> Option<String> {
        if is_loop {
            let is_index = |op: &Op| syntax::is_call(op, "copyIndex");
            let message = "every copy would be the same resource; use the loop's index or item";
            return (!syntax::contains(&id.to_term(), is_index)).then(|| message.to_owned());
        }
        let same = self.added.iter().find(|other| other.id == *id)?;
        Some(format!(
            "{} has the same type, parent and name",
            same.address
        ))
    }

    /// The loops and nested deployments whose names `dependsOn` could not tell from another's.
    pub fn ambiguous(&self, context: &Context) -> Renames {
        let needed: BTreeSet<_> = self.added.iter().flat_map(|it| &it.needs).collect();
        let listed = self.deployed(context).map(|(added, resource)| Listed {
            name: &added.name,
            resource,
            is_needed: needed.contains(&resource.position),
        });
        dependencies::renames(&listed.collect::<Vec<_>>(), &context.known)
    }

    /// The section as it is written.
    pub fn to_data(&self, context: &Context) -> Term {
        let written = self.deployed(context).map(|(added, resource)| {
            let mut keys: Vec<(Key, Term)> = Vec::new();
            let copy = (added.copies.as_ref()).map(|it| it.to_term(added.dependency.clone()));
            keys.extend(copy.map(|it| ("copy".into(), it)));
            keys.extend((added.condition.clone()).map(|it| ("condition".into(), it)));
            keys.extend(match &resource.deployment {
                Some(deployment) => {
                    nested::wrap(deployment, resource, context.reads.get(&resource.position))
                }
                None => layout::resource(&resource.ty, &resource.id, &resource.body),
            });
            if !added.needs.is_empty() {
                let others = (added.needs.iter()).map(|&at| self.added[at].dependency.clone());
                keys.push(("dependsOn".into(), Term::List(others.collect())));
            }
            let keys = keys.into_iter().map(|(key, value)| (key, to_data(&value)));
            Term::Object(keys.collect())
        });
        Term::List(written.collect())
    }

    fn deployed<'a>(
        &'a self,
        context: &'a Context,
    ) -> impl Iterator<Item = (&'a Added, &'a Deployed)> {
        // An address means something else only if its name is used twice, which is an error.
        (self.added.iter()).filter_map(|added| match context.meanings.get(&added.address)? {
            Meaning::Resource(resource) => Some((added, &**resource)),
            _ => None,
        })
    }
}

impl Copies {
    /// Resolves the loop, and gives its index a meaning for the rest of the resource.
    fn new(repeat: &Loop, resolver: &mut Resolver<'_>) -> Self {
        let count = resolver.early_field("count", &repeat.count);
        let mut known_count = None;
        if let Term::Number(number) = resolver.context.known.value(&count) {
            let whole = number.as_i64().and_then(|it| usize::try_from(it).ok());
            known_count = whole.filter(|it| *it <= limits::RESOURCES);
            if known_count.is_none() {
                let message = format!("a loop makes from 0 to {} copies", limits::RESOURCES);
                resolver.findings.report(Cause::OverLimit, "count", message);
            }
        }
        if repeat.batch_size == Some(0) {
            resolver.report(Cause::InvalidValue, "a batch holds at least one copy");
        }
        resolver.place = Place::Loop;
        (resolver.locals).push((repeat.index.clone(), call("copyIndex", [])));
        Self {
            count,
            known_count,
            batch_size: repeat.batch_size,
        }
    }

    fn to_term(&self, name: Term) -> Term {
        let mut keys = vec![("name", name), ("count", self.count.clone())];
        if let Some(size) = self.batch_size {
            let size = i64::from(size).to_term();
            keys.extend([("mode", text("serial")), ("batchSize", size)]);
        }
        object(keys)
    }
}

/// A deployment's name has up to 64 characters, and in a loop it ends in `-0` to `-799`.
fn check_deployment_name(name: &str, resolver: &mut Resolver<'_>) {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.()".contains(c);
    if name.len() > 60 || !name.chars().all(is_plain) {
        resolver.report(
            Cause::InvalidName,
            "this names a deployment: use up to 60 letters, digits and `_-.()`",
        );
    }
}

/// The resource's name, its `parent_id` and the rest, resolved.
fn split(parts: &Parts, resolver: &mut Resolver<'_>) -> (Term, Option<Term>, Term) {
    let (entries, problems) = crate::azure::fields(&parts.ty, &parts.value);
    for (path, mistake) in problems {
        (resolver.findings).report(mistake.cause, path, mistake.message);
    }
    // The fields are walked one by one, which passes over the rules of the resource itself.
    for mark in crate::azure::marks(&parts.value) {
        if let Mark::Rules(rules) = mark {
            let path = &mut FieldPath::default();
            Application::stated(*rules).apply(&parts.value, path, &mut resolver.findings);
        }
    }
    let (mut name, mut parent_id, mut body) = (Term::Null, None, Vec::new());
    for (key, value) in &entries {
        match &**key {
            "name" => name = resolver.early_field("name", value),
            "parent_id" => {
                // An ID in a variable says as much about the parent as one that is given directly.
                resolver.inline_variables = true;
                parent_id = Some(resolver.early_field("parent_id", value));
                resolver.inline_variables = false;
            }
            "properties" => body.push((key.clone(), resolver.field("properties", value))),
            _ => body.push((key.clone(), resolver.early_field(key.clone(), value))),
        }
    }
    for (key, _) in &body {
        let own = [
            "name",
            "type",
            "scope",
            "copy",
            "condition",
            "dependsOn",
            "resources",
        ];
        if own.iter().any(|own| key.eq_ignore_ascii_case(own)) {
            let message = "ARM gives this key a meaning of its own, so a template cannot set it";
            resolver.findings.report(Cause::NotAllowed, key, message);
        }
    }
    (name, parent_id, Term::Object(body))
}
