//! What changes in a Terraform module besides its inputs and outputs.

use super::change::{Breaks, Class, Finding};
use crate::model::{NeededProvider, TerraformModule};

pub(super) fn changes(old: &TerraformModule, new: &TerraformModule) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut report = |detail, is_breaking| {
        found.push((
            Class::ProviderChanged,
            detail,
            Breaks::new(is_breaking, false),
        ));
    };
    let words = |it: &NeededProvider| {
        format!("{} {}", it.source, it.version)
            .trim_end()
            .to_owned()
    };
    for (name, provider) in &new.providers {
        match old.providers.get(name).map(words) {
            Some(before) if before == words(provider) => {}
            // Whether the project's pin still fits is for `upgrade` to say.
            Some(before) => report(format!("{before} → {}", words(provider)), false),
            None => report(format!("now needs {}", words(provider)), false),
        }
    }
    for (_, gone) in (old.providers.iter()).filter(|(name, _)| !new.providers.contains_key(*name)) {
        report(format!("no longer needs {}", gone.source), false);
    }
    for alias in new
        .aliases()
        .filter(|it| old.aliases().all(|old| old != *it))
    {
        report(format!("a call must now pass {alias}"), true);
    }
    if new.configures_providers && !old.configures_providers {
        let detail = "now configured inside, so a call can have no count, for_each or depends_on";
        report(detail.to_owned(), true);
    }
    found
}
