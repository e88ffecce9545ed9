//! A policy for one type, with that type erased.

use super::{Action, AnyResource, Policy, Review};
use crate::generated::Resource;
use crate::generated::kubernetes::ObjectType;
use crate::tree::{AzureType, Cause, Family, Field, Kind, ReadLiteral, Slot, Term};
use crate::typed::{Mode, Value};

type Judge = Box<dyn Fn(&mut Slot, &mut Review<'_>) + Send + Sync>;

/// Each slot here holds a whole resource of the policy's type.
pub(crate) struct Typed {
    pub family: Family,
    kinds: &'static [ObjectType],
    kind: Kind,
    read: ReadLiteral,
    /// The resource's fields, if it has the policy's type.
    pub take_apart: fn(&Slot) -> Option<Vec<Slot>>,
    pub put_together: fn(Vec<Slot>) -> Slot,
    judge: Judge,
}

impl Typed {
    pub(super) fn of<R: Resource>(judge: Judge) -> Self {
        Self {
            family: R::FAMILY,
            kinds: R::KINDS,
            kind: R::KIND,
            read: Slot::read_literal::<R>,
            take_apart: |value| value.literal().map(R::take_apart),
            put_together: |slots| {
                R::put_together(slots)
                    .map(Value::literal)
                    .unwrap_or_default()
                    .slot
            },
            judge,
        }
    }

    pub fn fields(&self) -> &'static [Field] {
        self.kind.struct_fields().unwrap_or_default()
    }

    pub fn run(&self, resource: &mut Slot, review: &mut Review<'_>) {
        review.has_run = true;
        (self.judge)(resource, review);
    }
}

/// A resource that is plain data, so that a type can be read from it.
#[derive(Clone, Copy)]
pub(crate) enum Data<'a> {
    Kubernetes(&'a Term),
    Azure(&'a Term, AzureType, Kind),
}

impl<'a> Data<'a> {
    /// Runs `policy` if it is for this resource, and gives the new value if that changes it.
    pub fn show(self, policy: &Policy, review: &mut Review<'_>) -> Option<Term> {
        let (Self::Kubernetes(value) | Self::Azure(value, ..)) = self;
        let Action::Typed(typed) = policy.action() else {
            let settings = self.as_any().show(policy, review);
            let mut changed = (!settings.is_empty()).then(|| value.clone())?;
            for (path, new) in settings {
                if let Err(cause) = changed.set_at(&path, new) {
                    review.report(Cause::FailedPatch, &format!("cannot set {path:?}: {cause}"));
                }
            }
            return (changed != *value).then_some(changed);
        };
        let (own, versions) = self.versions(typed);
        if !versions.contains(&own) {
            let other = versions.first()?;
            review.cannot_see(format!(
                "it is for `{other}`, and this is `{own}`; add a policy of the same name for that version"
            ));
            return None;
        }
        let mut resource = (typed.read)(value, Mode::Lenient)
            .map_err(|error| review.cannot_see(format!("this does not fit its type ({error})")))
            .ok()?;
        let before = resource.clone();
        typed.run(&mut resource, review);
        (resource != before).then(|| resource.to_term_or_null())
    }

    /// Whether a policy is for this type of resource, in any API version.
    pub fn concerns(self, policy: &Policy) -> bool {
        match policy.action() {
            Action::Typed(typed) => !self.versions(typed).1.is_empty(),
            Action::Any(_) => true,
        }
    }

    /// This resource's API version, and those in which a policy is for its type.
    fn versions(self, typed: &Typed) -> (&'a str, Vec<&'a str>) {
        match (self, typed.family) {
            (Self::Azure(_, own, _), Family::Azure(ty))
                if own.name.eq_ignore_ascii_case(ty.name) =>
            {
                (own.api_version, vec![ty.api_version])
            }
            (Self::Azure(_, own, _), _) => (own.api_version, Vec::new()),
            (Self::Kubernetes(object), _) => {
                let (version, kind) = (text(object, "apiVersion"), text(object, "kind"));
                let same = (typed.kinds.iter())
                    .filter(|it| it.kind == kind && group(it.api_version) == group(version));
                (version, same.map(|it| it.api_version).collect())
            }
        }
    }

    fn as_any(self) -> AnyResource<'a> {
        let (value, resource_type, fields) = match self {
            Self::Kubernetes(object) => (object, text(object, "kind"), None),
            Self::Azure(value, ty, kind) => (value, ty.name, kind.struct_fields()),
        };
        AnyResource {
            resource_type,
            is_managed: true,
            is_kubernetes: matches!(self, Self::Kubernetes(_)),
            fields: fields.unwrap_or_default(),
            value,
            settings: Vec::new(),
        }
    }
}

fn text<'a>(object: &'a Term, key: &str) -> &'a str {
    object.get(key).and_then(Term::as_str).unwrap_or_default()
}

fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
