//! One block to validate: which fields it sets, to what, and its HCL.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::Value;

use super::outline::{Collection, Element, NodeId, Outline, ROOT};
use crate::model::Role;
use crate::run::workspace::LOCAL_NAME;

/// Declares what stands for a required argument that is not being asked about. `validate` does not
/// know a variable's value, so no validator minds it.
pub(super) const PRELUDE: &str = "variable \"unknown\" {}\n";

/// The start of each string that is there only because its field must be set. It is as long as
/// base64 needs with one more digit.
pub(super) const FILLER: &str = "a00";

/// A longer string goes in a local, since the tool reads the whole of a file for each error in it.
const LONGEST_IN_PLACE: usize = 100;

/// How many repeated blocks may be inside each other in one trial. Each multiplies all that it holds.
const MOST_NESTED_REPEATS: usize = 2;

/// What about a field a value is tried for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Aspect {
    /// The value itself, or the one item of a collection.
    Value,
    /// The one key of a map.
    Key,
    /// How many items there are.
    Count,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    /// It is there only because something else needs it.
    Filler,
    /// It is set, and the value does not matter.
    Set,
    Probe(Aspect, Value),
}

#[derive(Clone, Default)]
pub(super) struct Trial {
    pub present: BTreeMap<NodeId, Content>,
    pub absent: BTreeSet<NodeId>,
}

/// The long strings of one module.
#[derive(Default)]
pub(super) struct Locals(BTreeMap<String, usize>);

impl Locals {
    fn expression(&mut self, value: &Value) -> String {
        match value {
            Value::String(text) if text.len() > LONGEST_IN_PLACE => {
                let next = self.0.len();
                format!("(local.s{})", self.0.entry(text.clone()).or_insert(next))
            }
            Value::String(text) => quoted(text),
            other => other.to_string(),
        }
    }

    pub fn print(&self) -> String {
        let line = |(text, index): (&String, _)| format!("s{index} = {}\n", quoted(text));
        format!(
            "locals {{\n{}}}\n",
            String::from_iter(self.0.iter().map(line))
        )
    }
}

/// The text of a trial, and the field that each line belongs to.
#[derive(Default)]
pub(super) struct Printed {
    pub text: String,
    pub lines: Vec<NodeId>,
}

impl Trial {
    /// Sets a field, the blocks around it, and whatever the schema or `needs` requires with those.
    pub fn set(
        &mut self,
        outline: &Outline<'_>,
        needs: &BTreeMap<NodeId, BTreeSet<NodeId>>,
        node: NodeId,
        content: Content,
    ) {
        if let Some(present) = self.present.get_mut(&node) {
            if content != Content::Filler {
                *present = content;
            }
            return;
        }
        self.present.insert(node, content);
        let this = &outline.nodes[node];
        let required = (this.children.iter()).filter(|&&it| outline.nodes[it].is_required);
        let wanted = (needs.get(&node).into_iter().flatten())
            .filter(|&&it| !outline.lineage(it).any(|it| self.absent.contains(&it)));
        let others: Vec<_> = required.chain(wanted).chain([&this.parent]).collect();
        for &other in others {
            self.set(outline, needs, other, Content::Filler);
        }
    }

    pub fn is_possible(&self) -> bool {
        !self.absent.iter().any(|it| self.present.contains_key(it))
    }

    /// Whether both can be tried in one block, given the fields that `rivals` keeps apart.
    pub fn admits(&self, other: &Self, rivals: &BTreeMap<NodeId, BTreeSet<NodeId>>) -> bool {
        // From the innermost, which is the likeliest to be taken.
        let fits = (other.present.iter().rev()).all(|(node, content)| {
            match (self.present.get(node), content) {
                (Some(Content::Probe(..)), Content::Probe(..)) => false,
                (Some(_), _) => true,
                (None, _) => {
                    let mut rivals = rivals.get(node).into_iter().flatten();
                    !self.absent.contains(node) && !rivals.any(|it| self.present.contains_key(it))
                }
            }
        });
        fits && !other.absent.iter().any(|it| self.present.contains_key(it))
    }

    /// Whether both together would still be of a size that a provider can validate.
    pub fn has_room_for(&self, other: &Self, outline: &Outline<'_>) -> bool {
        if other.repeated().next().is_none() {
            return true;
        }
        let all: BTreeSet<NodeId> = self.repeated().chain(other.repeated()).collect();
        let depth = |node: &NodeId| outline.lineage(*node).filter(|it| all.contains(it)).count();
        all.iter().all(|node| depth(node) <= MOST_NESTED_REPEATS)
    }

    fn repeated(&self) -> impl Iterator<Item = NodeId> {
        let is_count = |content: &Content| matches!(content, Content::Probe(Aspect::Count, _));
        (self.present.iter()).filter_map(move |(node, content)| is_count(content).then_some(*node))
    }

    pub fn merge(&mut self, other: Self) {
        self.absent.extend(other.absent);
        for (node, content) in other.present {
            let held = self.present.entry(node).or_insert(Content::Filler);
            if *held == Content::Filler || matches!(content, Content::Probe(..)) {
                *held = content;
            }
        }
    }

    /// A block with the name or alias `label`. A resource belongs to the provider of `alias`.
    pub fn print(
        &self,
        outline: &Outline<'_>,
        label: &str,
        alias: Option<&str>,
        locals: &mut Locals,
    ) -> Printed {
        let mut printer = Printer {
            trial: self,
            outline,
            locals,
            out: Printed::default(),
        };
        let keyword = match outline.role {
            Role::DataSource(_) => "data",
            Role::EphemeralResource(_) => "ephemeral",
            _ => "resource",
        };
        let alias = alias.map(|it| format!(".{it}")).unwrap_or_default();
        let (header, meta) = match outline.type_name() {
            Some(name) => (
                format!("{keyword} {name} {label} {{"),
                format!("provider = {LOCAL_NAME}{alias}"),
            ),
            None => (
                format!("provider {LOCAL_NAME} {{"),
                format!("alias = \"{label}\""),
            ),
        };
        printer.line(ROOT, &header);
        printer.line(ROOT, &meta);
        printer.fields(ROOT);
        printer.line(ROOT, "}");
        printer.out
    }
}

struct Printer<'a> {
    trial: &'a Trial,
    outline: &'a Outline<'a>,
    locals: &'a mut Locals,
    out: Printed,
}

impl Printer<'_> {
    fn line(&mut self, node: NodeId, text: &str) {
        self.out.text.extend([text, "\n"]);
        self.out.lines.push(node);
    }

    fn fields(&mut self, parent: NodeId) {
        for &id in &self.outline.nodes[parent].children {
            let node = &self.outline.nodes[id];
            match self.trial.present.get(&id) {
                Some(content) => self.field(id, content),
                None if node.needs_key => self.line(id, &format!("\"{}\" = null", node.name)),
                None => {}
            }
        }
    }

    fn field(&mut self, id: NodeId, content: &Content) {
        let node = &self.outline.nodes[id];
        // In an object, a first key `for` would start a loop.
        let name = match self.outline.nodes[node.parent].is_block {
            true => node.name.to_owned(),
            false => format!("\"{}\"", node.name),
        };
        let count = match content {
            Content::Probe(Aspect::Count, count) => count.as_u64().unwrap_or(1) as usize,
            _ => node.least,
        };
        let is_map = node.collection == Some(Collection::Map);
        if node.is_block {
            for index in 0..count {
                let label = if is_map {
                    format!(" k{index}")
                } else {
                    String::new()
                };
                self.line(id, &format!("{name}{label} {{"));
                self.fields(id);
                self.line(id, "}");
            }
            return;
        }
        // The SDK does not look into a block that has anything unknown, so this is only for the top.
        if node.parent == ROOT && *content == Content::Filler && node.element != Element::Struct {
            return self.line(id, &format!("{name} = var.unknown"));
        }
        let (open, close, comma) = match node.collection {
            None => ("", "", ""),
            Some(Collection::Map) => ("{", "}", ","),
            Some(_) => ("[", "]", ","),
        };
        let mut line = format!("{name} = {open}");
        for index in 0..count {
            match content {
                Content::Probe(Aspect::Key, key) => {
                    line += &format!("{} = ", self.locals.expression(key))
                }
                _ if is_map => line += &format!("k{index} = "),
                _ => {}
            }
            match (content, node.element) {
                (Content::Probe(Aspect::Value, value), _) => line += &self.locals.expression(value),
                (_, Element::Text) => line += &format!("\"{FILLER}{index}\""),
                (_, Element::Number) => line += &(index + 1).to_string(),
                (_, Element::Bool) => line += "true",
                (_, Element::Other) => line += "var.unknown",
                (_, Element::Struct) => {
                    self.line(id, &(std::mem::take(&mut line) + "{"));
                    self.fields(id);
                    line += "}";
                }
            }
            line += comma;
        }
        self.line(id, &(line + close));
    }
}

/// Some values are a provider's own words, which must not become a template.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\' | '$' | '%') || character.is_control() {
            let _ = write!(quoted, "\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}
