//! Writing a template and its parameter files.

use std::path::Path;

use super::template::{Entry, Item};
use super::{ParameterFile, Template};
use crate::azure::Scope;
use crate::output::usage::{Usage, trial};
use crate::output::{Changes, Prepared, record};
use crate::tree::{Problem, Result, with_room};

impl Template {
    /// Writes the template to a file, making its folder if need be. With an error, nothing is
    /// written. [Warnings](Self::warnings) go to standard error.
    #[track_caller]
    pub fn write(&self, file: impl AsRef<Path>) -> Result<()> {
        self.prepare(file.as_ref()).store()
    }

    /// A parameter file for this template, as JSON text.
    pub fn parameters_to_json(&self, values: &ParameterFile) -> Result<String> {
        let (text, problems) = values.render(self);
        self.policy.judge(problems).map(|_| text)
    }

    /// Writes a parameter file for this template, as [`write`](Self::write) writes the template.
    #[track_caller]
    pub fn write_parameters(&self, values: &ParameterFile, file: impl AsRef<Path>) -> Result<()> {
        self.prepare_parameters(values, file.as_ref()).store()
    }

    pub(crate) fn prepare(&self, file: &Path) -> Prepared<'_> {
        let finished = self.finished();
        Prepared {
            record: record::is_wanted().then(|| finished.describe(file)),
            ..self.prepare_text(finished.render(), file)
        }
    }

    pub(crate) fn prepare_parameters(&self, values: &ParameterFile, file: &Path) -> Prepared<'_> {
        self.prepare_text(values.render(self), file)
    }

    fn prepare_text(&self, rendered: (String, Vec<Problem>), file: &Path) -> Prepared<'_> {
        let (mut text, problems) = rendered;
        let own = (&self.author, &self.policy);
        Prepared::new(own, problems, Changes::to(file), &mut |changes| {
            changes.write(file, std::mem::take(&mut text));
            Ok(())
        })
    }

    fn describe(&self, file: &Path) -> record::Part {
        let mut part = record::Part::new("template", file);
        let is_subscription = self.scope == Scope::Subscription;
        part.set(
            "scope",
            Some(if is_subscription {
                "subscription"
            } else {
                "group"
            }),
        );
        part.subjects = self.entries.iter().map(Entry::describe).collect();
        if let Some(salt) = trial() {
            let usages = with_room(|| self.usages(&salt)).unwrap_or_default();
            (part.subjects.iter_mut().zip(usages)).for_each(|(it, usage)| it.usage = Some(usage));
        }
        part
    }

    fn usages(&self, salt: &str) -> Vec<serde_json::Value> {
        let variable = |address: &str| {
            self.entries.iter().find_map(|entry| match &entry.item {
                Item::Variable(value) if entry.address() == address => Some(value),
                _ => None,
            })
        };
        let describe = |entry: &Entry| {
            let (address, named) = (entry.address(), |address: &str| variable(address));
            let mut usage = Usage::new(salt, &address, &named);
            let (ty, value) = match &entry.item {
                Item::Resource(parts) => {
                    parts.conditions.iter().for_each(|it| usage.read(it));
                    (Some(parts.ty), Some(&parts.value))
                }
                Item::Existing { ty, .. } => (Some(*ty), None),
                Item::Variable(value) | Item::Output(_, value) => (None, Some(value)),
                Item::Parameter(settings) => (None, settings.default.as_ref()),
            };
            usage.schema_type = ty.map_or(String::new(), |it| {
                format!("{}@{}", it.name, it.api_version)
            });
            if let Some(value) = value {
                usage.set(value, &mut Vec::new());
                usage.read(value);
            }
            usage.into_json()
        };
        self.entries.iter().map(describe).collect()
    }
}

impl Entry {
    fn describe(&self) -> record::Subject {
        let mut secrets = record::Secrets::default();
        match &self.item {
            Item::Resource(parts) => secrets.search(&parts.value),
            Item::Variable(value) => secrets.search(value),
            Item::Output(_, value) => secrets.search_below("value", value),
            Item::Parameter(settings) => {
                if let Some(default) = settings.default.clone().filter(|_| settings.secure) {
                    secrets.search_below("defaultValue", &default.sensitive());
                }
            }
            Item::Existing { .. } => {}
        }
        record::Subject {
            address: self.address(),
            at: self.caller.into(),
            block: match self.item {
                Item::Resource(_) => vec!["resource".to_owned()],
                _ => Vec::new(),
            },
            secrets,
            usage: None,
        }
    }
}
