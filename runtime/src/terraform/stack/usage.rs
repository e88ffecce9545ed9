//! What each entry of a stack sets and reads.

use std::collections::HashMap;

use super::{Content, Entry, Stack};
use crate::kubernetes::schema_type;
use crate::output::usage::{Usage, trial};
use crate::terraform::document::{Body, Change, Patch};
use crate::terraform::language::block::to_object;
use crate::terraform::language::parts::{Parts, Subject};
use crate::tree::{Family, ModuleSource, Term, Wrapper};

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
        if let Content::Output(_) = self.content {
            let values = body.attributes().filter(|it| it.name == "value");
            values.for_each(|it| usage.pass_on(&it.value));
        }
    }
}

/// Names the resource's type, and gives its value unless it has only a body.
fn typed_value(parts: &Parts, usage: &mut Usage<'_>) -> Option<Term> {
    let value = match &parts.subject {
        Subject::Typed { value, .. } => Some(value.to_term_or_null()),
        _ => None,
    };
    usage.is_raw = value.is_none();
    for patch in parts.patches.iter().filter(|it| !it.is_for_lifecycle()) {
        note_patch(patch, parts.wrapper(), usage);
    }
    usage.schema_type = match (parts.wrapper(), parts.mode_and_type()) {
        (Some(Wrapper::Manifest), _) => value.as_ref().map(schema_type).unwrap_or_default(),
        (Some(Wrapper::Azapi(ty)), _) => format!("{}@{}", ty.name, ty.api_version),
        (None, Some((mode, name))) => mode.address(name, "").trim_end_matches('.').to_owned(),
        (None, None) => module_type(&parts.subject),
    };
    value
}

fn note_patch(patch: &Patch, wrapper: Option<Wrapper>, usage: &mut Usage<'_>) {
    let path = Vec::from_iter(patch.path.iter().map(String::as_str));
    let field = wrapper.map_or(Some(&*path), |it| it.field_path(&path));
    match (&patch.change, field) {
        (Change::Set(value), Some(field)) if patch.is_from_policy => {
            let step = |it: &&str| it.parse::<u64>().map_or((*it).into(), Into::into);
            usage.set(value, &mut field.iter().map(step).collect());
        }
        _ => usage.is_raw = true,
    }
}

/// A typed call has its module's address, or the name of its crate if the module is a local one.
fn module_type(subject: &Subject) -> String {
    let Subject::Typed {
        family: Family::Module(module),
        ..
    } = subject
    else {
        return "module".to_owned();
    };
    let (ModuleSource::Folder(_, name, _)
    | ModuleSource::Registry(name, _)
    | ModuleSource::Url(name)) = module.source;
    format!("module {name}")
}

fn read(body: &Body, usage: &mut Usage<'_>) {
    let collection = body.attributes().find(|it| it.name == "for_each");
    if let Some((binding, collection)) = body.binding.as_ref().zip(collection) {
        (usage.collections).push((binding.binder.clone(), collection.value.clone()));
    }
    body.attributes().for_each(|it| usage.read(&it.value));
    body.blocks().for_each(|it| read(&it.body, usage));
}
