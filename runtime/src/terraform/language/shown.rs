//! A resource as a policy sees it: with what the escape hatches have done to it.

use super::parts::{Parts, Subject};
use crate::policy::{Action, AnyResource, Data, Policy, Review, Setting, Typed};
use crate::terraform::document::{Body, Change, Lowering, Patch, Reading};
use crate::tree::{AzureType, Cause, Family, Field, Key, Kind, Mode, Slot, Term, Wrapper};
use crate::typed::{self, Dynamic, List, Map, Set, Value, empty_slots};

impl Parts {
    /// Runs `policy` if it is for this resource, and gives the new parts if that changes them.
    pub fn show(&self, policy: &Policy, review: &mut Review<'_>) -> Option<Self> {
        if let Action::Typed(typed) = policy.action()
            && let Family::Terraform(ty) = typed.family
        {
            let is_for_this = self.mode_and_type() == Some((ty.mode, ty.name));
            return is_for_this.then(|| self.show_fields(typed, review))?;
        }
        match (self.wrapper(), policy.action()) {
            (_, Action::Typed(typed))
                if self.module_type().map(Family::Module) == Some(typed.family) =>
            {
                self.show_fields(typed, review)
            }
            (Some(Wrapper::Azapi(ty)), _) => self.show_azure(ty, policy, review),
            _ if self.mode_and_type() == Some((Mode::Managed, "kubernetes_manifest")) => {
                let arguments = as_data(&self.arguments());
                let changed = Data::Kubernetes(arguments.get("manifest")?).show(policy, review)?;
                Some(self.with(vec![(vec!["manifest".to_owned()], changed)]))
            }
            (_, Action::Typed(_)) => None,
            (_, Action::Any(_)) => {
                let resource = AnyResource {
                    resource_type: self.mode_and_type().map_or("module", |(_, ty)| ty),
                    is_managed: matches!(self.mode_and_type(), Some((Mode::Managed, _))),
                    is_kubernetes: false,
                    fields: self.fields(),
                    value: &as_data(&self.arguments()),
                    settings: Vec::new(),
                };
                let settings = resource.show(policy, review);
                (!settings.is_empty()).then(|| self.with(settings))
            }
        }
    }

    fn with(&self, settings: Vec<Setting>) -> Self {
        let mut parts = self.clone();
        for (path, value) in settings {
            let change = Change::Set(value);
            parts.patches.push(Patch {
                path,
                change,
                is_from_policy: true,
            });
        }
        parts
    }

    /// A provider's struct cannot be read from data. So the policy gets the struct that was added,
    /// and each field that was set in another way is filled in from the block.
    fn show_fields(&self, typed: &Typed, review: &mut Review<'_>) -> Option<Self> {
        let fields = Field::settable(typed.fields());
        let added = match &self.subject {
            Subject::Typed { value, .. } => (typed.take_apart)(value),
            _ => None,
        };
        let mut before = added.clone().unwrap_or_else(|| empty_slots(fields));
        if added.is_none() || !self.patches.is_empty() {
            let arguments = as_data(&self.arguments());
            for (field, slot) in fields.iter().zip(&mut before) {
                if added.is_none() || self.patches.iter().any(|it| it.is_in(field.name)) {
                    let given = arguments.get(field.name);
                    slot.assign(given.map_or_else(Slot::default, |it| plain(field, it)));
                }
            }
        }
        let mut resource = (typed.put_together)(before.clone());
        typed.run(&mut resource, review);
        let after = (typed.take_apart)(&resource).filter(|after| *after != before)?;

        let (mut parts, mut kept) = (self.clone(), added);
        for (position, (field, slot)) in fields.iter().zip(after).enumerate() {
            if slot == before[position] {
                continue;
            }
            parts.patches.retain(|patch| !patch.is_in(field.name));
            match &mut kept {
                Some(slots) => slots[position] = slot,
                None => parts.patches.push(replacement(field, &slot, fields)),
            }
        }
        if let (Subject::Typed { value, .. }, Some(slots)) = (&mut parts.subject, kept) {
            *value = (typed.put_together)(slots);
        }
        Some(parts)
    }

    /// The patches of the resource's own fields become part of its value.
    fn show_azure(&self, ty: AzureType, policy: &Policy, review: &mut Review<'_>) -> Option<Self> {
        let mut parts = self.clone();
        let Subject::Typed { value, kind, .. } = &mut parts.subject else {
            return None;
        };
        let mut term = value.to_term_or_null();
        parts.patches.retain(|patch| {
            let path: Vec<&str> = patch.path.iter().map(String::as_str).collect();
            let inner = Wrapper::Azapi(ty).field_path(&path);
            !inner.is_some_and(|inner| patch.apply_to_value(&mut term, inner.len()))
        });
        let data = Data::Azure(&term, ty, *kind);
        let hides_fields = |it: &&&str| parts.patches.iter().any(|patch| patch.is_in(it));
        if let Some(argument) = ["body", "sensitive_body", "identity"]
            .iter()
            .find(hides_fields)
            && data.concerns(policy)
        {
            review.cannot_see(format!("`{argument}` is patched; set its fields instead"));
            return None;
        }
        *value = Value::literal(Dynamic(data.show(policy, review)?)).slot;
        Some(parts)
    }
}

/// A body as an object. Blocks of one name are a list, unless the schema allows only one.
fn as_data(body: &Body) -> Term {
    let attributes = body.attributes().filter(|it| !it.name.is_empty());
    let mut entries: Vec<(Key, Term)> =
        (attributes.map(|it| (it.name.clone(), it.value.clone()))).collect();
    for block in body.blocks() {
        let (name, value) = match (&*block.kind, block.labels.first()) {
            ("dynamic", Some(name)) => (name.clone().into(), opaque()),
            (_, Some(_)) => (block.kind.clone(), opaque()),
            _ => (block.kind.clone(), as_data(&block.body)),
        };
        match (entries.iter_mut().find(|(key, _)| *key == name), &value) {
            (None, Term::Object(_)) if block.repeats => {
                entries.push((name, Term::List(vec![value])))
            }
            (None, _) => entries.push((name, value)),
            (Some((_, Term::List(items))), Term::Object(_)) => items.push(value),
            (Some((_, first @ Term::Object(_))), Term::Object(_)) => {
                *first = Term::List(vec![first.clone(), value]);
            }
            (Some((_, earlier)), _) => *earlier = opaque(),
        }
    }
    Term::Object(entries)
}

/// Looks like an expression to a policy, and is a mistake if the policy has it written.
fn opaque() -> Term {
    let message = "a policy can only replace this field whole, since it was set without its type";
    Term::mistake(Cause::FailedPatch, message, None)
}

/// A literal if the field's kind says which Rust type it has, and otherwise an expression.
fn plain(field: &Field, value: &Term) -> Slot {
    let read = match field.kind {
        Kind::String => Slot::read_literal::<String>,
        Kind::Bool => Slot::read_literal::<bool>,
        Kind::Number => Slot::read_literal::<crate::tree::Number>,
        Kind::Dynamic => Slot::read_literal::<Dynamic>,
        Kind::List(Kind::String) => Slot::read_literal::<List<String>>,
        Kind::Set(Kind::String) => Slot::read_literal::<Set<String>>,
        Kind::Map(Kind::String) => Slot::read_literal::<Map<String>>,
        _ => return Value::<Dynamic>::from_term(opaque()).slot,
    };
    (Slot::read(value, typed::Mode::Lenient, read))
        .unwrap_or_else(|_| Value::<Dynamic>::from_term(value.clone()).slot)
}

fn replacement(field: &Field, slot: &Slot, fields: &'static [Field]) -> Patch {
    let entries = slot.to_term().map(|value| (field.name.into(), value));
    let value = Term::Object(entries.into_iter().collect());
    let items = Lowering::new(Reading::Expression).body(value, fields);
    Patch::new(&[field.name], Change::Replace(items))
}
