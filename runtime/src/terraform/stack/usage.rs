//! What each entry of a stack sets and reads.

use std::collections::HashMap;

use super::{Content, Entry, Stack};
use crate::kubernetes::schema_type;
use crate::output::usage::{Usage, trial};
use crate::terraform::document::Body;
use crate::terraform::language::block::to_object;
use crate::terraform::language::parts::{Parts, Subject};
use crate::tree::{Term, Wrapper};

impl Stack {
    /// One for each entry, or none unless this run is a trial.
    pub(super) fn usages(&self) -> Vec<serde_json::Value> {
        let Some(salt) = trial() else {
            return Vec::new();
        };
        let locals = self
            .entries
            .iter()
            .filter_map(|entry| match &entry.content {
                Content::Local(value) => Some((&*entry.address, value)),
                _ => None,
            });
        let locals: HashMap<&str, &Term> = locals.collect();
        let describe = |entry: &Entry| {
            let (address, named) = (entry.subject(), |address: &str| {
                locals.get(address).copied()
            });
            let mut usage = Usage::new(&salt, &address, &named);
            entry.note_usage(&mut usage);
            usage.into_json()
        };
        self.entries.iter().map(describe).collect()
    }
}

impl Entry {
    fn note_usage(&self, usage: &mut Usage<'_>) {
        let (value, body) = match &self.content {
            Content::Local(value) => {
                usage.set(value, &mut Vec::new());
                return usage.read(value);
            }
            Content::Resource(parts) => (typed_value(parts, usage), parts.body(parts.arguments())),
            Content::Provider(body, it) => (Some(it.value.clone()), body.clone()),
            Content::Body(body) | Content::Variable { body, .. } => {
                usage.is_raw = true;
                (None, body.clone())
            }
            Content::Output(settings) => (None, settings.body()),
        };
        if let (Some(mode), [name, _]) = (self.raw_mode(), &self.labels[..]) {
            usage.schema_type = mode.address(name, "").trim_end_matches('.').to_owned();
        } else if self.kind == "provider" {
            usage.schema_type = format!("provider {}", self.labels.concat());
        }
        usage.set(&value.unwrap_or_else(|| to_object(&body)), &mut Vec::new());
        read(&body, usage);
    }
}

/// Names the resource's type, and gives its value unless it has only a body.
fn typed_value(parts: &Parts, usage: &mut Usage<'_>) -> Option<Term> {
    let value = match &parts.subject {
        Subject::Typed { value, .. } => Some(value.to_term_or_null()),
        _ => None,
    };
    usage.is_raw = value.is_none() || parts.patches.iter().any(|it| !it.is_for_lifecycle());
    usage.schema_type = match (parts.wrapper(), parts.mode_and_type()) {
        (Some(Wrapper::Manifest), _) => value.as_ref().map(schema_type).unwrap_or_default(),
        (Some(Wrapper::Azapi(ty)), _) => format!("{}@{}", ty.name, ty.api_version),
        (None, Some((mode, name))) => mode.address(name, "").trim_end_matches('.').to_owned(),
        (None, None) => "module".to_owned(),
    };
    value
}

fn read(body: &Body, usage: &mut Usage<'_>) {
    let collection = body.attributes().find(|it| it.name == "for_each");
    if let Some((binding, collection)) = body.binding.as_ref().zip(collection) {
        (usage.collections).push((binding.binder.clone(), collection.value.clone()));
    }
    body.attributes().for_each(|it| usage.read(&it.value));
    body.blocks().for_each(|it| read(&it.body, usage));
}
