//! YAML input: its limits, and what to say when it cannot be read.

use serde_saphyr::Error as YamlError;
use serde_saphyr::budget::BudgetBreach;

use super::source::SourceFile;
use crate::error::{Error, Result};

/// As for JSON.
const MAX_DEPTH: usize = 127;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_MILLION_NODES: usize = 20;
/// Of anchors, of aliases, and of merge keys.
const MAX_ANCHORS: usize = 50_000;
/// What aliases may add to the most that a file of its size could spell out.
const MAX_ALIAS_NODES: usize = 250_000;
const MAX_ALIAS_MIB: usize = 64;

/// Every document that is not empty.
pub(super) fn documents(file: &SourceFile) -> Result<Vec<serde_json::Value>> {
    documents_with(file, options(&file.text))
}

pub(super) fn documents_with(
    file: &SourceFile,
    options: serde_saphyr::Options,
) -> Result<Vec<serde_json::Value>> {
    serde_saphyr::from_multiple_with_options(&file.text, options).map_err(|cause| {
        let mut place = file.place();
        if let Some(at) = cause.location() {
            place = place.at(at.line() as usize, at.column() as usize);
        }
        let (message, help) = explain(&cause, &file.text);
        Error::at(place, message).help(help)
    })
}

/// The default limits suit configuration files. All of a large cluster's CRDs are far past them.
pub(super) fn options(text: &str) -> serde_saphyr::Options {
    let nodes = (text.len() / 2 + MAX_ALIAS_NODES).min(MAX_MILLION_NODES * 1_000_000);
    serde_saphyr::options! {
        // In `required: [x, y]` and `enum: [on, off]`, these are names.
        strict_booleans: true,
        null_as_string: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_documents: MAX_DOCUMENTS,
            max_anchors: MAX_ANCHORS,
            max_aliases: MAX_ANCHORS,
            max_merge_keys: MAX_ANCHORS,
            max_nodes: nodes,
            // The other limits bound these.
            max_events: usize::MAX,
            // Escapes and tags can be longer than their spelling. Only aliases add more than that.
            max_total_scalar_bytes: 2 * text.len() + (MAX_ALIAS_MIB << 20),
            enforce_alias_anchor_ratio: false,
        },
    }
}

/// The library's own words for these speak of its options.
fn explain(cause: &YamlError, text: &str) -> (String, &'static str) {
    const SPLIT: &str = "split the file, or write repeated parts out";
    let too_deep = || {
        let message = format!("this is nested deeper than the limit of {MAX_DEPTH} levels");
        (
            message,
            "name the inner schemas and refer to them with `$ref`",
        )
    };
    let past = |limit: String| (format!("the file passes the limit of {limit} here"), SPLIT);
    match cause {
        YamlError::AliasError { error, .. } => explain(error, text),
        YamlError::Budget { breach, .. } => match breach {
            BudgetBreach::Depth { .. } => too_deep(),
            BudgetBreach::Documents { .. } => past(format!("{MAX_DOCUMENTS} documents")),
            BudgetBreach::Nodes { nodes } if *nodes > MAX_MILLION_NODES * 1_000_000 => {
                past(format!("{MAX_MILLION_NODES} million keys and values"))
            }
            BudgetBreach::Anchors { .. }
            | BudgetBreach::Aliases { .. }
            | BudgetBreach::MergeKeys { .. } => past(format!("{MAX_ANCHORS} anchors or aliases")),
            _ => past(format!(
                "{MAX_ALIAS_NODES} values or {MAX_ALIAS_MIB} MiB from anchors and aliases"
            )),
        },
        YamlError::DuplicateMappingKey { key: Some(key), .. } => (
            format!("the key `{key}` is repeated"),
            "remove one of the two",
        ),
        _ => {
            let said = cause.to_string();
            let said = said.rsplit_once(" at line ").map_or(&*said, |(it, _)| it);
            if said == "recursion limit exceeded" {
                return too_deep();
            }
            let line = (cause.location())
                .and_then(|at| text.lines().nth((at.line() as usize).saturating_sub(1)));
            let help = if line.is_some_and(|line| line.contains("{{")) {
                "if `{{ … }}` is a template, render it first, as with `helm template`"
            } else {
                "correct the YAML at this place"
            };
            (format!("this YAML cannot be read: {said}"), help)
        }
    }
}
