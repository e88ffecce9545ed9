//! What a module declares, in an order in which each part follows what it refers to.

use std::collections::{HashMap, HashSet};

use crate::convert::translate::Names;
use crate::input::hcl::requirements::{Providers, configuration_of};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};

/// A top-level block, one local value, or one provider configuration that a caller passes.
pub(super) struct Entry {
    /// `var.x`, `google_x.y`, `provider.google.eu`; empty if nothing can refer to it.
    pub address: String,
    pub block: Block,
}

/// Labels that say nothing about what they name.
const GENERIC: [&str; 6] = ["current", "default", "example", "main", "test", "this"];

fn entry(block: Block) -> Outcome<Entry> {
    let (kind, at) = (&*block.kind, block.body.at);
    let labels = match kind {
        "resource" | "data" | "ephemeral" | "action" => 2,
        "variable" | "output" | "module" | "provider" | "check" | "locals" => 1,
        "terraform" | "import" | "moved" | "removed" => 0,
        _ => {
            let known = [
                "resource", "data", "variable", "output", "module", "provider", "locals",
            ];
            return Err(
                (at.mistake(format!("`{kind}` is not a kind of block"))).suggest(kind, known)
            );
        }
    };
    if block.labels.len() != labels {
        let labels = crate::error::counted(labels, "label");
        return Err(at.mistake(format!("a `{kind}` block takes {labels}")));
    }
    let name = block.labels.join(".");
    let address = match (kind, block.body.get("alias").and_then(Node::text)) {
        ("resource", _) => name,
        ("variable", _) => format!("var.{name}"),
        ("locals", _) => format!("local.{name}"),
        ("provider", Some(alias)) => format!("provider.{name}.{alias}"),
        _ if labels == 0 => String::new(),
        _ => format!("{kind}.{name}"),
    };
    Ok(Entry { address, block })
}

pub(super) fn entries(blocks: Vec<Block>, providers: &Providers) -> Outcome<Vec<Entry>> {
    let mut entries = Vec::new();
    for mut block in blocks {
        if block.kind != "locals" {
            entries.push(entry(block)?);
            continue;
        }
        for item in block.body.items {
            let (at, labels) = (item.at(), vec![item.name().to_owned()]);
            if let Item::Block(_) = item {
                return Err(at.mistake("`locals` can hold no blocks"));
            }
            let body = Body {
                items: vec![item],
                at,
                is_json: false,
            };
            entries.push(entry(Block {
                comment: std::mem::take(&mut block.comment),
                ..Block::new("locals", labels, body)
            })?);
        }
    }
    for block in providers.expected() {
        let mut address = format!("provider.{}", block.labels.join("."));
        // Where the module has a block of its own for it, references lead to that.
        if entries.iter().any(|it| it.address == address) {
            address.clear();
        }
        entries.push(Entry { address, block });
    }
    entries.sort_by_key(|entry| match &*entry.block.kind {
        "terraform" | "configuration_aliases" => 0,
        "variable" => 1,
        "provider" => 2,
        "output" => 4,
        _ => 3,
    });
    sorted(entries)
}

/// Depth first, with a stack of its own, since a chain of references can be of any length.
fn sorted(entries: Vec<Entry>) -> Outcome<Vec<Entry>> {
    let mut positions = HashMap::new();
    for (position, Entry { address, block }) in entries.iter().enumerate() {
        if !address.is_empty() && positions.insert(&**address, position).is_some() {
            return Err(block
                .body
                .at
                .mistake(format!("`{address}` is declared twice")));
        }
    }
    let (mut order, mut seen) = (vec![0; entries.len()], HashSet::new());
    let mut pending: Vec<_> = (0..entries.len()).rev().map(|it| (it, false)).collect();
    let mut placed = 0;
    while let Some((position, is_ready)) = pending.pop() {
        if is_ready {
            order[position] = placed;
            placed += 1;
        } else if seen.insert(position) {
            pending.push((position, true));
            let needed = references(&entries[position].block);
            let needed = needed.iter().rev().filter_map(|it| positions.get(&**it));
            pending.extend(needed.map(|&needed| (needed, false)));
        }
    }
    let mut numbered: Vec<_> = order.into_iter().zip(entries).collect();
    numbered.sort_by_key(|(order, _)| *order);
    Ok(numbered.into_iter().map(|(_, entry)| entry).collect())
}

fn references(block: &Block) -> Vec<String> {
    fn add(node: &Node, found: &mut Vec<String>) {
        found.extend(node.declaration());
        node.children().into_iter().for_each(|it| add(it, found));
    }
    let mut found = Vec::new();
    let passed = match block.body.get("providers").map(|node| &node.kind) {
        Some(Kind::Object(entries)) => entries.iter().filter_map(|it| it.1.address()).collect(),
        _ => Vec::new(),
    };
    let own = block
        .body
        .blocks()
        .chain([block])
        .filter_map(configuration_of);
    found.extend(own.chain(passed).map(|name| format!("provider.{name}")));
    (block.body.values().into_iter()).for_each(|value| add(value, &mut found));
    found
}

/// A Rust variable for each entry: `web`, or `web_instance` and `web_firewall` if two share the label.
pub(super) fn names(entries: &[Entry], names: &mut Names) -> Vec<String> {
    let hints: Vec<_> = entries.iter().map(hints).collect();
    let mut claims: HashMap<&str, usize> = HashMap::new();
    for hint in hints.iter().flatten() {
        *claims.entry(hint).or_default() += 1;
    }
    let name = |(entry, hints): (&Entry, &Vec<String>)| {
        let is_own = |hint: &str| entry.block.kind == "variable" || claims[hint] == 1;
        let best = hints
            .iter()
            .find(|hint| is_own(hint) && names.is_free(hint));
        (best.or(hints.last())).map_or_else(String::new, |hint| names.variable(hint))
    };
    entries.iter().zip(&hints).map(name).collect()
}

/// The names that an entry's variable could have, from the shortest to the most exact.
fn hints(Entry { address, block }: &Entry) -> Vec<String> {
    let hints = match (&*block.kind, &block.labels[..]) {
        ("provider" | "configuration_aliases", _) => {
            vec![format!(
                "{} provider",
                address.trim_start_matches("provider.")
            )]
        }
        ("variable", [name]) => vec![name.clone(), format!("{name} variable")],
        ("locals", [name]) => vec![name.clone(), format!("local {name}")],
        ("module", [name]) => vec![name.clone(), format!("{name} module")],
        ("resource" | "data" | "ephemeral", [ty, name]) => {
            let ty = ty.split_once('_').map_or(&**ty, |(_, rest)| rest);
            let ty = ty.trim_end_matches("_v1").trim_end_matches("_v2");
            let noun = ty.rsplit('_').next().unwrap_or(ty);
            match GENERIC.contains(&&**name) {
                true => vec![ty.to_owned(), format!("{name} {ty}")],
                false => vec![
                    name.clone(),
                    format!("{name} {noun}"),
                    format!("{name} {ty}"),
                ],
            }
        }
        _ => Vec::new(),
    };
    let mut hints: Vec<String> = hints
        .iter()
        .map(|hint| crate::passes::name::snake(hint))
        .collect();
    hints.dedup();
    hints
}
