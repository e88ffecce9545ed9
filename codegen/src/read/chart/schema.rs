//! What `values.schema.json` says, as one struct with every other type inside it.

use std::sync::Arc;

use serde_json::Value;

use super::{ID, partial};
use crate::error::{Error, Place, Result};
use crate::input::chart::Files;
use crate::model::{Composite, Family, Object, Rule, Test};
use crate::read::openapi::{Documents, Lowering, Name, Names};

#[derive(Default)]
pub(super) struct Stated {
    pub values: Object,
    pub rules: Vec<Rule>,
    /// The warning, if the schema refers to the network.
    pub remote: Option<Error>,
}

/// Types take their names from the keys that lead to them, as they do in a chart with no schema. So
/// they stay when a chart gains one, or arranges its `$defs` anew.
struct Unnamed;

impl Names for Unnamed {
    fn name(&self, _: &Place) -> Option<Name> {
        None
    }
}

pub(super) fn read(files: &Files) -> Result<Stated> {
    let mut stated = Stated::default();
    let file = files.text("values.schema.json")?;
    if let Some(file) = file.filter(|file| !file.text.trim().is_empty()) {
        let document: Value = file.json()?;
        let mut references = Vec::new();
        urls(&document, &file.place(), &mut references);
        let mut documents = Documents::default();
        let root = documents.add(&file.path, document);
        let is_remote = |(place, url): &(Place, String)| {
            (documents.resolve(place, url)).is_ok_and(|target| target.is_none())
        };
        stated.remote = references.into_iter().find(is_remote).map(warning);

        let mut lowering = Lowering::new(Family::JsonSchema, documents, &Unnamed);
        lowering.define(&root, Name::new(ID, Vec::new(), ID));
        // Its warnings, of what is left untyped, are dropped: Helm checks those parts.
        if let Some(definition) = lowering.finish().remove(ID)
            && let Composite::Object(object) = definition.body?
        {
            stated.values = Arc::unwrap_or_clone(object);
            stated.rules = definition.rules;
        }
    }
    // The chart's defaults may bring the keys that a map lacks. A list's field has its own limit.
    (stated.rules).retain(|rule| !matches!(rule.test, Test::MinItems(_)));
    partial::open(&mut stated.values, false);
    Ok(stated)
}

/// Adds each `$ref` that is a web address, with the place of the schema that has it.
fn urls(value: &Value, place: &Place, found: &mut Vec<(Place, String)>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        urls(item, &place.child(index), found);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        match member {
            Value::String(url) if key == "$ref" && url.starts_with("http") => {
                found.push((place.clone(), url.clone()));
            }
            Value::Array(_) | Value::Object(_) => urls(member, &place.child(key), found),
            _ => {}
        }
    }
}

fn warning((place, url): (Place, String)) -> Error {
    let message = format!(
        "`{url}` is on the network, so that part is typed from the defaults, and releases are \
         rendered without Helm's check of the schema"
    );
    Error::at(place.child("$ref"), message).help("to have that check, copy the part into the file")
}
