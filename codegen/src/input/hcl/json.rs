//! Reads JSON: as plain data, or as Terraform's JSON syntax.

use std::fmt;

use serde::de::{self, Deserializer};
use serde_json::value::RawValue;

use super::tree::{
    At, Attribute, Block, Comment, File, Item, JSON_COMMENT, Kind, MAX_DEPTH, Node, Outcome,
};
use super::{expression, template};

/// `text` must be valid JSON. Keys keep their order, and numbers their digits.
pub(crate) fn data(text: &str, file: usize) -> Outcome<Node> {
    value(text.trim(), text, file, 0)
}

fn value(json: &str, whole: &str, file: usize, depth: usize) -> Outcome<Node> {
    let offset = json.as_ptr().addr() - whole.as_ptr().addr();
    let at = At { file, offset };
    if depth > MAX_DEPTH {
        return Err(at.too_deep());
    }
    let invalid = |cause| at.mistake(format!("this is not valid JSON: {cause}"));
    let inner = |raw: &RawValue| value(raw.get(), whole, file, depth + 1);
    Ok(at.node(match json.as_bytes().first() {
        Some(b'{') => {
            let entries = serde_json::Deserializer::from_str(json).deserialize_map(Entries);
            let entry = |(key, value)| Ok((inner(key)?, inner(value)?));
            let entries = entries.map_err(invalid)?.into_iter().map(entry);
            Kind::Object(entries.collect::<Outcome<_>>()?)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(invalid)?;
            Kind::List(items.into_iter().map(inner).collect::<Outcome<_>>()?)
        }
        Some(b'"') => Kind::Text(serde_json::from_str(json).map_err(invalid)?),
        Some(b'n') => Kind::Null,
        Some(b't' | b'f') => Kind::Bool(json == "true"),
        _ => expression::number(json, at)?,
    }))
}

/// A map would lose repeated keys, which are repeated blocks.
struct Entries;

impl<'de> de::Visitor<'de> for Entries {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// A `.tf.json` file.
pub(super) fn file(text: &str, file: usize) -> Outcome<File> {
    let root = data(text, file)?;
    let mut read = File::default();
    comments(&root, &mut read.comments);
    // The whole file may be a list of objects too.
    let parts = (root.json_blocks("", 0)).ok_or_else(|| root.at.mistake("expected an object"))?;
    for attribute in parts.iter().flat_map(|part| part.body.attributes()) {
        let labels = match &*attribute.name {
            "resource" | "data" | "ephemeral" | "action" => 2,
            "provider" | "variable" | "output" | "module" | "check" => 1,
            _ => 0,
        };
        read.blocks.extend(blocks(attribute, labels, "")?);
    }
    Ok(read)
}

/// CDKTF keeps its own records under the same key, but in objects.
fn comments(node: &Node, found: &mut Vec<Comment>) {
    let text = node.get(JSON_COMMENT).and_then(Node::text);
    found.extend(text.map(|text| Comment {
        subject: node.at,
        lines: text.lines().map(str::to_owned).collect(),
        stands_apart: false,
    }));
    (node.children().into_iter()).for_each(|child| comments(child, found));
}

/// How Terraform reads a key of a block that the language itself defines.
enum Reading {
    /// With this many labels.
    Blocks(usize),
    Literal,
    /// Strings are expressions, without `${}`.
    Bare,
    Template,
}

fn reading(parent: &str, block: &str, key: &str) -> Reading {
    let is_resource = ["resource", "data", "ephemeral"].contains(&block);
    match (block, key) {
        ("locals", _) => Reading::Template,
        ("terraform", "backend" | "provider_meta") | ("resource" | "removed", "provisioner") => {
            Reading::Blocks(1)
        }
        ("check", "data") => Reading::Blocks(2),
        ("terraform", "required_providers" | "cloud")
        | ("backend" | "cloud", "workspaces")
        | ("variable", "validation")
        | ("check", "assert")
        | ("output" | "lifecycle", "precondition" | "postcondition")
        | ("lifecycle", "action_trigger")
        | ("resource" | "removed" | "provisioner", "connection")
        | ("removed", "lifecycle") => Reading::Blocks(0),
        (_, "lifecycle" | "_") if is_resource => Reading::Blocks(0),
        (_, "provider" | "depends_on") if is_resource => Reading::Bare,
        ("module" | "output", "depends_on")
        | ("module", "providers")
        | ("variable", "type")
        | ("lifecycle", "ignore_changes" | "replace_triggered_by")
        | ("provisioner", "when" | "on_failure")
        | ("moved" | "removed" | "import", "from" | "to" | "provider") => Reading::Bare,
        ("variable" | "terraform" | "workspaces", _)
        | ("output", "description")
        | ("module", "source" | "version")
        | ("provider", "alias" | "version") => Reading::Literal,
        _ if parent == "terraform" => Reading::Literal,
        _ => Reading::Template,
    }
}

fn blocks(attribute: &Attribute, labels: usize, parent: &str) -> Outcome<Vec<Block>> {
    let Attribute { name, value, .. } = attribute;
    let malformed = || (value.at).mistake(format!("this is not laid out as `{name}` blocks are"));
    let mut found = value.json_blocks(name, labels).ok_or_else(malformed)?;
    for block in &mut found {
        for mut item in std::mem::take(&mut block.body.items) {
            match &mut item {
                Item::Block(dynamic) => in_dynamic(dynamic)?,
                Item::Attribute(inner) => match reading(parent, name, &inner.name) {
                    Reading::Blocks(labels) => {
                        let nested = blocks(inner, labels, name)?;
                        block.body.items.extend(nested.into_iter().map(Item::Block));
                        continue;
                    }
                    Reading::Literal => {}
                    Reading::Bare => {
                        inner.source = inner.value.text().unwrap_or_default().to_owned();
                        bare(&mut inner.value)?;
                    }
                    Reading::Template => templates(&mut inner.value)?,
                },
            }
            block.body.items.push(item);
        }
    }
    Ok(found)
}

fn in_dynamic(block: &mut Block) -> Outcome<()> {
    block.body.items.iter_mut().try_for_each(|item| match item {
        Item::Attribute(attribute) => templates(&mut attribute.value),
        Item::Block(inner) => in_dynamic(inner),
    })
}

fn bare(node: &mut Node) -> Outcome<()> {
    match &mut node.kind {
        Kind::Text(text) => {
            *node = expression::in_string(text, node.at)?;
            Ok(())
        }
        Kind::Object(entries) => entries.iter_mut().try_for_each(|(_, value)| bare(value)),
        _ => node.children_mut().into_iter().try_for_each(bare),
    }
}

fn templates(node: &mut Node) -> Outcome<()> {
    let Kind::Text(text) = &node.kind else {
        return node.children_mut().into_iter().try_for_each(templates);
    };
    if text.contains("${") || text.contains("%{") {
        *node = template::in_string(text, node.at)?;
    }
    Ok(())
}
