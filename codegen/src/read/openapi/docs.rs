//! Descriptions, deprecations and defaults.

use serde_json::{Value, json};

use super::lower::Lowering;
use super::merged::MergedSchema;
use crate::model::{Docs, Family};

impl Lowering<'_> {
    pub(super) fn docs(&self, schema: &MergedSchema) -> Docs {
        let description = description(schema);
        let reason = schema.find(|node| node.data.extensions.get("x-deprecation")?.as_str());
        let deprecated = if schema.any(|node| node.data.deprecated) {
            Some(reason.unwrap_or_default().to_owned())
        } else if self.family == Family::Kubernetes {
            go_deprecation(description)
        } else {
            None
        };
        let default = schema.find(|node| node.data.default.clone());
        let default = default
            .filter(|default| !(is_zero(default) && self.names.lists_zero_values(&schema.place)))
            .map(|mut default| {
                default.sort_all_objects();
                default.to_string()
            });
        Docs {
            description: description.to_owned(),
            deprecated,
            default,
        }
    }
}

fn is_zero(value: &Value) -> bool {
    [json!(""), json!(0), json!(false), json!({})].contains(value)
}

fn description(schema: &MergedSchema) -> &str {
    let description = schema.find(|node| node.data.description.as_deref());
    description
        .or_else(|| schema.find(|node| node.data.title.as_deref()))
        .unwrap_or_default()
}

/// What `schema` says about one value of its enum.
pub(super) fn of_value(schema: &MergedSchema, value: &str) -> String {
    let constant = schema.find(|node| {
        let text = node.data.description.as_ref().or(node.data.title.as_ref());
        text.filter(|_| node.keywords.enumeration.len() == 1)
    });
    // Kubernetes ends the description with a line for each value.
    let bullet = format!(" - `\"{value}\"` ");
    let mut lines = description(schema).lines();
    let listed = lines.find_map(|line| line.strip_prefix(&bullet));
    let text = listed.or(constant.map(String::as_str));
    text.unwrap_or_default().trim().to_owned()
}

/// The reason in Go's `Deprecated: …` notice, which is all that Kubernetes has for a flag.
fn go_deprecation(description: &str) -> Option<String> {
    // A notice further down may be about one of the values.
    let (description, _) = description
        .split_once("Possible enum values:")
        .unwrap_or((description, ""));
    let markers = ["Deprecated:", "DEPRECATED:", "Deprecated.", "DEPRECATED."];
    markers.into_iter().find_map(|marker| {
        let (before, after) = description.split_once(marker)?;
        let before = before.trim_end_matches(' ');
        let starts_sentence = before.is_empty() || before.ends_with(['.', '\n']);
        let paragraph = after.split("\n\n").next().unwrap_or_default();
        starts_sentence.then(|| paragraph.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}
