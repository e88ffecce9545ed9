//! The files that a program wrote, read back: the record itself holds no values and no lines.

mod objects;
mod stack;

use std::path::Path;

use serde_json::Value;

use super::record::{Entry, Kind};
use crate::error::Result;
use crate::input::SourceFile;

pub(super) use objects::Identity;
pub(super) use stack::Configuration;

pub(super) enum Written {
    Stack(Configuration),
    Chart(Vec<Value>),
    Template { body: Value, parameters: Value },
}

impl Written {
    pub fn read(entry: &Entry) -> Result<Self> {
        // Some of what a part left behind may have been deleted since.
        let json = |path: &Path| match entry.gone && !path.is_file() {
            true => Ok(Value::Null),
            false => SourceFile::load(path)?.json(),
        };
        Ok(match entry.kind {
            Kind::Stack => Self::Stack(Configuration::read(entry)?),
            Kind::Chart => Self::Chart(objects::read(&entry.path)?),
            Kind::Template => Self::Template {
                body: json(&entry.path)?,
                parameters: entry.parameters.as_deref().map_or(Ok(Value::Null), json)?,
            },
        })
    }

    /// A chart's objects, in the order to apply.
    pub fn objects(&self) -> &[Value] {
        match self {
            Self::Chart(objects) => objects,
            _ => &[],
        }
    }

    pub fn configuration(&self) -> Option<&Configuration> {
        match self {
            Self::Stack(configuration) => Some(configuration),
            _ => None,
        }
    }
}
