//! Which of the features that rules need a project's runtime has.

use crate::config::{Runtime, Source};
use crate::emit::rule_features::{CEL, PATTERNS, RuleFeatures};
use crate::error::Error;
use crate::model::Model;

/// For a runtime that is not the generator's own copy, which has them all.
pub(super) fn offered_by(runtime: &Runtime) -> RuleFeatures {
    match runtime {
        Runtime::Git(git) if git.rules => RuleFeatures::ALL,
        Runtime::Git(_) => RuleFeatures::default(),
        Runtime::Path { folder, .. } => {
            let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
            let manifest = toml_edit::Document::parse(manifest).ok();
            let features = manifest.as_ref().and_then(|file| file.get("features"));
            let has = |name: &str| features.is_some_and(|features| features.get(name).is_some());
            RuleFeatures {
                patterns: has(PATTERNS),
                cel: has(CEL),
            }
        }
    }
}

/// The warning, if some rules of `source` go unchecked for want of a feature.
pub(super) fn shortfall(
    source: &Source,
    model: &Model,
    runtime: &Runtime,
    offered: RuleFeatures,
) -> Option<Error> {
    if offered.covers(RuleFeatures::needed_by(model)) {
        return None;
    }
    let (reason, help) = match runtime {
        Runtime::Path { .. } => (
            "the runtime is older than they are",
            "update the checkout that `runtime` names",
        ),
        Runtime::Git(_) => (
            "the runtime's commit may be older than they are",
            "once its Cargo.toml has the features `patterns` and `cel`, add `rules = true` to \
             `runtime` in ironform.toml",
        ),
    };
    let message = format!("rules that are patterns or CEL expressions are left out: {reason}");
    Some(source.error("name", message).help(help))
}
