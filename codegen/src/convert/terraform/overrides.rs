//! Override files. They are copied as they are, but the program must know what they make of a block.

use std::collections::HashSet;

use crate::input::hcl::{Block, Item};

/// What decides how a block can be referred to, and what the checks on writing make of it.
const LENT: [&str; 3] = ["count", "for_each", "sensitive"];

/// What tells which block an override is for.
pub(super) fn identity(block: &Block) -> Vec<String> {
    let alias = block.body.get("alias").filter(|_| block.kind == "provider");
    let words = [&*block.kind]
        .into_iter()
        .chain(block.labels.iter().map(String::as_str));
    (words
        .chain(alias.and_then(|it| it.text()))
        .map(str::to_owned))
    .collect()
}

/// Gives `blocks` those settings of their overrides, and returns the identities of all that have one.
pub(super) fn lend(overrides: &[Block], blocks: &mut [Block]) -> HashSet<Vec<String>> {
    for other in overrides.iter().filter(|it| it.kind != "locals") {
        let Some(block) = blocks.iter_mut().find(|it| identity(it) == identity(other)) else {
            continue;
        };
        for setting in other
            .body
            .attributes()
            .filter(|it| LENT.contains(&&*it.name))
        {
            block.body.items.retain(|it| it.name() != setting.name);
            block.body.items.insert(0, Item::Attribute(setting.clone()));
        }
    }
    overrides.iter().map(identity).collect()
}
