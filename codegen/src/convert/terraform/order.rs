//! What a module declares, in an order in which each part follows what it refers to.

use std::collections::HashMap;

use super::schedule::Schedule;
use crate::convert::comments::Comments;
use crate::convert::translate::Names;
use crate::input::hcl::requirements::{Providers, configuration_of};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};

/// A top-level block, one local value, or one provider configuration that a caller passes.
pub(super) struct Entry {
    /// `var.x`, `google_x.y`, `provider.google.eu`; empty if nothing can refer to it.
    pub address: String,
    pub block: Block,
    /// Those under one heading of a file have the same number. It grows along the files.
    pub section: usize,
    /// The first words of that heading.
    pub heading: Option<String>,
}

/// A longer heading is more likely a sentence, or a block that was put out of use.
const MOST_WORDS: usize = 6;

impl Entry {
    fn new(address: String, block: Block) -> Self {
        Self {
            address,
            block,
            section: 0,
            heading: None,
        }
    }

    /// What usually comes first has a lower one.
    fn rank(&self) -> u8 {
        match &*self.block.kind {
            "terraform" | "configuration_aliases" => 0,
            "variable" => 1,
            "provider" => 2,
            "output" => 4,
            _ => 3,
        }
    }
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
    Ok(Entry::new(address, block))
}

pub(super) fn entries(
    blocks: Vec<Block>,
    providers: &Providers,
    comments: &Comments,
) -> Outcome<Vec<Entry>> {
    let mut entries = Vec::new();
    for block in blocks {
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
            entries.push(entry(Block::new("locals", labels, body))?);
        }
    }
    for block in providers.expected() {
        let mut address = format!("provider.{}", block.labels.join("."));
        // Where the module has a block of its own for it, references lead to that.
        if entries.iter().any(|it| it.address == address) {
            address.clear();
        }
        entries.push(Entry::new(address, block));
    }
    entries.sort_by_key(|entry| entry.block.body.at);
    let (mut section, mut heading, mut file) = (0, None, 0);
    for entry in &mut entries {
        let at = entry.block.body.at;
        let own = comments.heading(at);
        if own.is_some() || at.file != file {
            let ascii = |it: String| it.replace(|c: char| !c.is_ascii(), "");
            let is_name = |it: &String| {
                (1..=MOST_WORDS).contains(&it.split_whitespace().count())
                    && !it.contains(['=', '{'])
            };
            (section, heading, file) = (section + 1, own.map(ascii).filter(is_name), at.file);
        }
        (entry.section, entry.heading) = (section, heading.clone());
    }
    entries.sort_by_key(Entry::rank);
    sorted(entries)
}

fn sorted(entries: Vec<Entry>) -> Outcome<Vec<Entry>> {
    let (mut positions, mut ranks) = (HashMap::new(), HashMap::new());
    for (position, entry @ Entry { address, block, .. }) in entries.iter().enumerate() {
        if !address.is_empty() && positions.insert(&**address, position).is_some() {
            return Err((block.body.at).mistake(format!("`{address}` is declared twice")));
        }
        ranks.entry(block.body.at.file).or_insert(entry.rank());
    }
    let needs = |entry: &Entry| {
        let needed = references(&entry.block).into_iter();
        needed
            .filter_map(|it| positions.get(&*it).copied())
            .collect()
    };
    let schedule = Schedule::new(entries.iter().map(needs).collect());
    let file = |position: usize| entries[position].block.body.at.file;
    let runs = schedule.grouped((0..entries.len()).collect(), |it| {
        (ranks[&file(it)], file(it))
    });
    let sections =
        (runs.into_iter()).flat_map(|run| schedule.grouped(run, |it| entries[it].section));
    let order: Vec<usize> = sections.flat_map(|it| schedule.depth_first(it)).collect();
    let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
    Ok(order
        .into_iter()
        .flat_map(|it| entries[it].take())
        .collect())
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
fn hints(Entry { address, block, .. }: &Entry) -> Vec<String> {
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
