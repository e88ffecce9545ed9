//! The features of the runtime that a crate's rules need.

use std::collections::BTreeSet;

use crate::model::{Model, Test};
use crate::passes::name;

pub(crate) const PATTERNS: &str = "patterns";
pub(crate) const CEL: &str = "cel";

/// Which of the two features a runtime has, or a crate needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleFeatures {
    pub patterns: bool,
    pub cel: bool,
}

impl RuleFeatures {
    pub const ALL: Self = Self {
        patterns: true,
        cel: true,
    };

    pub fn needed_by(model: &Model) -> Self {
        let rules = || model.definitions.values().flat_map(|it| &it.rules);
        Self {
            patterns: rules().any(|it| matches!(it.test, Test::Pattern(_) | Test::NotPattern(_))),
            cel: rules().any(|it| matches!(it.test, Test::Cel(_))),
        }
    }

    pub fn covers(self, needed: Self) -> bool {
        (self.patterns || !needed.patterns) && (self.cel || !needed.cel)
    }
}

/// The crate's own feature that turns on the runtime's `cel`. It gives way to a service's name.
pub(crate) fn cel_feature(services: &BTreeSet<String>) -> String {
    name::unused(CEL, |name| services.contains(name))
}
