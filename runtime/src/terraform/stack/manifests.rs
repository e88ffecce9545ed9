//! What the API server would refuse in a stack's Kubernetes objects.

use super::Entry;
use crate::check::earlier_place;
use crate::kubernetes::{Identity, check_object};
use crate::terraform::document::Body;
use crate::terraform::language::parts::Parts;
use crate::tree::{Cause, Problem, Term, Wrapper};

/// The objects whose identity is certain, with the provider that says which cluster each is in.
#[derive(Default)]
pub(super) struct Manifests<'a>(Vec<([String; 5], &'a Entry)>);

impl<'a> Manifests<'a> {
    pub fn check(&mut self, entry: &'a Entry, parts: &Parts, body: &Body) -> Vec<Problem> {
        let manifest = body
            .attributes()
            .find(|argument| argument.name == "manifest");
        let Some(manifest) = manifest.filter(|_| parts.wrapper() == Some(Wrapper::Manifest)) else {
            return Vec::new();
        };
        let object = &manifest.value;
        let id = Identity::of(object);
        let namespace = object.get("metadata").and_then(|m| m.get("namespace"));
        let is_certain = !id.name.is_empty()
            && !matches!(namespace.map(Term::unmarked), Some(Term::Op(_)))
            && parts.repeat.is_none()
            && parts
                .lifecycle
                .attributes()
                .all(|setting| setting.name != "enabled");
        if is_certain {
            let provider = parts.provider.as_ref().map(|given| &*given.symbol.address);
            let key = [
                provider.unwrap_or("kubernetes"),
                id.group,
                id.kind,
                id.namespace,
                id.name,
            ];
            self.0.push((key.map(str::to_owned), entry));
        }
        let in_manifest = |problem: Problem| {
            let path = ["manifest", problem.path()].join(".");
            problem.in_field(path.trim_end_matches('.'))
        };
        check_object(object, None)
            .into_iter()
            .map(in_manifest)
            .collect()
    }

    pub fn duplicates(mut self) -> Vec<(&'a Entry, Problem)> {
        (self.0).sort_by(|(a, first), (b, second)| (a, first.order()).cmp(&(b, second.order())));
        let pairs = self.0.iter().zip(self.0.iter().skip(1));
        // Two of one address are reported as such already.
        (pairs.filter(|(a, b)| a.0 == b.0 && a.1.address != b.1.address))
            .map(|((_, first), (_, second))| {
                let Entry {
                    address, caller, ..
                } = first;
                let caller = earlier_place(&(*caller).into(), &second.caller.into());
                let message = format!("`{address}`, added at {caller}, is the same object");
                (*second, Problem::new(Cause::Duplicate, message))
            })
            .collect()
    }
}
