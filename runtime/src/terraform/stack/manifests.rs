//! A stack's Kubernetes objects: what is wrong with them, and what the provider needs beside them.

use super::known::Known;
use super::{Content, Entry, Stack};
use crate::check::earlier_place;
use crate::kubernetes::{Autoscaling, Identity, Neighbours, Scope, built_in_scope, check_object};
use crate::terraform::document::Body;
use crate::terraform::language::parts::{Parts, Repeat};
use crate::terraform::wrapped::manifest::{self, HiddenObjects, Surroundings};
use crate::tree::terraform::ItemPart;
use crate::tree::{Cause, Kind, Mark, Op, Problem, Term, Wrapper};

pub(super) struct Manifests<'a> {
    known: &'a Known<'a>,
    pub hidden: HiddenObjects,
    /// The objects whose identity is certain, with the provider that says which cluster each is in.
    identities: Vec<([String; 5], &'a Entry)>,
    autoscaling: Autoscaling<&'a Entry>,
    neighbours: Neighbours<'a, &'a Entry>,
}

impl<'a> Manifests<'a> {
    /// Finds the secrets first, since a block may read an object that is printed after it.
    pub fn new(stack: &'a Stack, known: &'a Known<'a>) -> Self {
        let mut hidden = HiddenObjects::default();
        for entry in &stack.entries {
            if let Content::Resource(parts) = &entry.content
                && parts.wrapper() == Some(Wrapper::Manifest)
                && let Some(object) = manifest::object(&parts.arguments())
            {
                let paths = manifest::secret_paths(object, &|term| is_secret(term, parts, known));
                if !paths.is_empty() {
                    hidden.0.insert(entry.address.clone(), paths);
                }
            }
        }
        Self {
            known,
            hidden,
            identities: Vec::new(),
            autoscaling: Autoscaling::default(),
            neighbours: Neighbours::new(&stack.links),
        }
    }

    /// Checks the object as the program gave it, and then rewrites `body` for the provider.
    pub fn finish(&mut self, entry: &'a Entry, parts: &Parts, body: &mut Body) -> Vec<Problem> {
        let is_manifest = parts.wrapper() == Some(Wrapper::Manifest);
        let Some(object) = manifest::object(body).filter(|_| is_manifest) else {
            return Vec::new();
        };
        let identity = Identity::of(object);
        let built_in = built_in_scope(identity).filter(|_| !identity.kind.is_empty());
        let scope = built_in.or(parts.scope);
        let provider = parts.provider.as_ref().map(|given| &*given.symbol.address);
        let cluster = provider.unwrap_or("kubernetes");
        if let Some(key) = certain_identity(object, parts, cluster, scope) {
            self.identities.push((key, entry));
        }
        if !manifest::leaves_replicas_to_others(body) {
            (self.autoscaling).note(object, cluster, parts.had_replicas, entry);
        }
        self.neighbours.note(object, cluster, entry);
        let mut problems = check_object(object, None);
        let surroundings = Surroundings {
            scope,
            holds_secret: self.hidden.contains(&entry.address),
            defaults_to_null: &|term| defaults_to_null(term, self.known),
        };
        problems.extend(manifest::adapt(body, &surroundings));
        problems.into_iter().map(in_manifest).collect()
    }

    /// The problems that take two objects.
    pub fn conflicts(self) -> Vec<(&'a Entry, Problem)> {
        let mut all = self.identities;
        all.sort_by(|(a, first), (b, second)| (a, first.order()).cmp(&(b, second.order())));
        let pairs = all.iter().zip(all.iter().skip(1));
        // Two of one address are reported as such already.
        let duplicates = (pairs.filter(|(a, b)| a.0 == b.0 && a.1.address != b.1.address)).map(
            |((_, first), (_, second))| {
                let Entry {
                    address, caller, ..
                } = first;
                let caller = earlier_place(&(*caller).into(), &second.caller.into());
                let message = format!("`{address}`, added at {caller}, is the same object");
                (*second, Problem::new(Cause::Duplicate, message))
            },
        );
        let warnings = self
            .autoscaling
            .conflicts()
            .chain(self.neighbours.warnings());
        let warnings = warnings.map(|(entry, problem)| (entry, in_manifest(problem)));
        duplicates.chain(warnings).collect()
    }
}

fn in_manifest(problem: Problem) -> Problem {
    let path = ["manifest", problem.path()].join(".");
    problem.in_field(path.trim_end_matches('.'))
}

/// What tells the object from all others, if that is literal and there is exactly one instance.
fn certain_identity(
    object: &Term,
    parts: &Parts,
    cluster: &str,
    scope: Option<Scope>,
) -> Option<[String; 5]> {
    let id = Identity::of(object);
    let namespace = match object.get("metadata")?.get("namespace").map(Term::unmarked) {
        _ if scope == Some(Scope::Cluster) => "",
        Some(Term::Op(_)) => return None,
        _ => id.namespace,
    };
    let has_switch = (parts.lifecycle.attributes()).any(|setting| setting.name == "enabled");
    (!id.name.is_empty() && parts.repeat.is_none() && !has_switch)
        .then(|| [cluster, id.group, id.kind, namespace, id.name].map(str::to_owned))
}

/// Whether an expression in an object may give a secret. To hide too much does little harm, so
/// this also counts a secret that only might reach the result.
fn is_secret(term: &Term, parts: &Parts, known: &Known<'_>) -> bool {
    let mentions_secret = |term: &Term| {
        let is_declassified =
            |op: &Op| matches!(op, Op::Call { name, .. } if name == "nonsensitive");
        let is_source = |op: &Op| match op {
            Op::Marked(Mark::Sensitive, _) => true,
            Op::Symbol(symbol) if symbol.address.starts_with("local.") => {
                known.holds_secret(&op.clone().into(), Kind::Dynamic)
            }
            _ => false,
        };
        known.holds_secret(term, Kind::Dynamic)
            || (term.any_op(&is_source) && !term.any_op(&is_declassified))
    };
    mentions_secret(term)
        || matches!(&parts.repeat, Some(Repeat::ForEach(binder, collection))
            if term.uses(binder, ItemPart::Value) && mentions_secret(collection))
}

fn defaults_to_null(term: &Term, known: &Known<'_>) -> bool {
    let Some(Op::Symbol(symbol)) = term.unmarked().op() else {
        return false;
    };
    let Some(Content::Variable { body, .. }) = known.first(&symbol.address).map(|it| &it.content)
    else {
        return false;
    };
    (body.attributes()).any(|it| it.name == "default" && matches!(it.value.unmarked(), Term::Null))
}
