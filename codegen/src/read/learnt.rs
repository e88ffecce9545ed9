//! The rules that were learnt from a provider, in the file beside its dump.
//!
//! Each line is JSON: first a heading, then one rule a line. A line names its definition, so that it
//! can be read by itself in a diff or a search.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::model::{DefinitionId, Model, Provider, Rule, short_source};

const FORMAT: u32 = 1;

pub(crate) const LEARN_AGAIN: &str =
    "restore the file, or learn it again with `ironform upgrade` to the same version";

/// Whose rules these are. They are exact for one version only.
#[derive(Deserialize, Serialize)]
pub(crate) struct Heading {
    format: u32,
    pub provider: String,
    pub version: String,
    /// The definitions that the provider was asked about, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    only: Option<BTreeSet<DefinitionId>>,
}

#[derive(Serialize)]
#[cfg(feature = "cli")]
struct Line<'a> {
    #[serde(rename = "in")]
    definition: &'a str,
    #[serde(flatten)]
    rule: &'a Rule,
}

pub(crate) struct Learnt {
    pub heading: Heading,
    file: Place,
    rules: Vec<(Place, DefinitionId, Rule)>,
}

/// `google.rules.jsonl` for `google.json`. A folder that is a source's `files` does not give it.
pub(crate) fn beside(dump: &Path) -> PathBuf {
    dump.with_extension("rules.jsonl")
}

/// The text of the file, which does not depend on the order of `rules`.
#[cfg(feature = "cli")]
pub(crate) fn print(
    provider: &str,
    version: &str,
    only: Option<BTreeSet<DefinitionId>>,
    rules: &[(DefinitionId, Rule)],
) -> String {
    fn json(value: &impl Serialize) -> String {
        serde_json::to_string(value).expect("a rule holds only what JSON can") + "\n"
    }
    let heading = json(&Heading {
        format: FORMAT,
        provider: short_source(provider).to_owned(),
        version: version.to_owned(),
        only,
    });
    let lines: BTreeSet<String> = (rules.iter())
        .map(|(definition, rule)| json(&Line { definition, rule }))
        .collect();
    [heading].into_iter().chain(lines).collect()
}

impl Learnt {
    pub fn parse(file: &SourceFile) -> Result<Self> {
        let damaged = |place, message: String| Error::at(place, message).help(LEARN_AGAIN);
        let filled = (file.text.lines().zip(1..)).filter(|(text, _)| !text.trim().is_empty());
        let mut objects = filled.map(|(text, line)| {
            let keys = serde_json::from_str::<Map<String, Value>>(text).map_err(|cause| {
                let message = match cause.is_eof() {
                    true => "this line ends in the middle of its JSON",
                    false => "this line is not one JSON object",
                };
                damaged(file.place().at(line, cause.column().max(1)), message.into())
            })?;
            Ok((file.place().at(line, 1), keys))
        });

        let empty = || Err(damaged(file.place(), "the file is empty".into()));
        let (place, keys) = objects.next().unwrap_or_else(empty)?;
        if let Some(other) = keys.get("format").and_then(Value::as_u64)
            && other != u64::from(FORMAT)
        {
            let message = format!("this is format {other}, and Ironform reads format {FORMAT}");
            return Err(Error::at(place, message)
                .help("install the version of Ironform that this project uses"));
        }
        let heading = Heading::deserialize(Value::Object(keys)).map_err(|cause| {
            damaged(
                place,
                format!("this is not a rules file's heading: {cause}"),
            )
        })?;

        let rules = objects.map(|object| {
            let (place, mut keys) = object?;
            let Some(Value::String(definition)) = keys.remove("in") else {
                return Err(damaged(
                    place,
                    "this rule lacks `in`, its definition".into(),
                ));
            };
            match Rule::from_keys(keys) {
                Ok(rule) => Ok((place, definition, rule)),
                Err(message) => Err(damaged(place, message)),
            }
        });
        Ok(Self {
            heading,
            file: file.place(),
            rules: rules.collect::<Result<_>>()?,
        })
    }

    pub fn is_of(&self, provider: &Provider) -> bool {
        short_source(&provider.source).eq_ignore_ascii_case(&self.heading.provider)
    }

    /// A dump may have been cut down by hand, so a rule without its definition is only a warning.
    pub fn add_to(self, model: &mut Model) {
        if let Some(only) = &self.heading.only {
            let message = "the selection has grown since these rules were learnt, so some resources have none";
            let help = format!(
                "learn them with `ironform upgrade SOURCE {}`",
                self.heading.version
            );
            let warning = Error::at(self.file, message).help(help);
            for (id, definition) in model
                .definitions
                .iter_mut()
                .filter(|(id, _)| !only.contains(*id))
            {
                (definition.warnings).extend((id != "provider").then(|| warning.clone()));
                model.unlearnt.insert(id.clone());
            }
        }
        let mut stray = None;
        for (place, id, rule) in self.rules {
            match model.definitions.get_mut(&id) {
                Some(definition) => definition.rules.push(rule),
                None => stray = stray.or(Some((place, id))),
            }
        }
        model.warnings.extend(stray.map(|(place, id)| {
            let message = format!("the schema has no `{id}`, so its rules are left out");
            Error::at(place, message).help(LEARN_AGAIN)
        }));
    }
}
