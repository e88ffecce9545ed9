//! One spelling for blocks that mean the same.

use std::collections::BTreeMap;

use super::as_value::{as_value, only_item};
use super::declarations::{Module, attribute};
use super::expressions::{Meaning, Speller};
use super::literals::{Wanted, constraint};
use crate::convert::catalog::Catalog;
use crate::convert::types::{Field, Ty, TypeDefId};
use crate::input::hcl::{self, Attribute, Block, Body, Item, Kind, Node};
use crate::model::Syntax;

/// What Terraform itself reads in a resource or a provider's configuration.
const META_ARGUMENTS: [&str; 11] = [
    "alias",
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "locals",
    "provider",
    "provisioner",
    "source",
    "version",
];

/// The settings that name things, which old configurations put in quotes.
const ADDRESSES: [&str; 9] = [
    "depends_on",
    "from",
    "ignore_changes",
    "on_failure",
    "provider",
    "providers",
    "replace_triggered_by",
    "to",
    "when",
];

pub(super) struct Bodies<'a> {
    pub module: &'a Module,
    pub catalog: &'a Catalog,
    /// The program wrote JSON, in which only a schema can tell a block from an object.
    pub is_json: bool,
    /// See [`Module::input_types`].
    pub input_types: &'a BTreeMap<[String; 2], Node>,
    pub speller: Speller,
}

fn is_meta(kind: &str, name: &str) -> bool {
    let is_providers = ["alias", "source", "version"].contains(&name);
    META_ARGUMENTS.contains(&name) && (kind == "provider" || !is_providers)
}

fn unquoted(node: &mut Node) {
    match &node.kind {
        Kind::Text(text) => *node = hcl::parse_expression(text, node.at).unwrap_or(node.clone()),
        Kind::List(_) | Kind::Object(_) => node.children_mut().into_iter().for_each(unquoted),
        _ => {}
    }
}

/// Whether leaving the setting out says the same.
fn is_default(kind: &str, name: &str, value: &Node) -> bool {
    let word = value.address().unwrap_or_default();
    match (kind, name) {
        ("variable" | "output", "description") => value.is_null(),
        ("variable" | "output", "sensitive" | "ephemeral")
        | ("lifecycle", "create_before_destroy" | "prevent_destroy") => {
            matches!(value.kind, Kind::Bool(false))
        }
        ("lifecycle", "ignore_changes" | "replace_triggered_by")
        | ("resource" | "data" | "ephemeral" | "module" | "output", "depends_on") => {
            value.is_empty()
        }
        ("provisioner", "when") => word == "create",
        ("provisioner", "on_failure") => word == "fail",
        _ => false,
    }
}

fn mentions(body: &Body, words: [&str; 2]) -> bool {
    fn has(node: &Node, words: [&str; 2]) -> bool {
        node.words().is_some_and(|own| own == words)
            || node.children().into_iter().any(|it| has(it, words))
    }
    body.values().into_iter().any(|it| has(it, words))
}

fn with_items(block: &Block, items: Vec<Item>) -> Block {
    let (at, is_json) = (block.body.at, false);
    Block::new(
        &block.kind,
        block.labels.clone(),
        Body { items, at, is_json },
    )
}

impl Bodies<'_> {
    /// A block of Terraform's own, with what is in it. `parent` is the kind of the one around it.
    pub fn block(&mut self, block: &Block, parent: &str) -> Block {
        let (kind, key) = (&*block.kind, self.module.type_of(block));
        let mut own = block.body.clone();
        let mut items = Vec::new();
        if let Some(key) = key.filter(|_| parent.is_empty() || parent == "check") {
            let mut given = block.body.clone();
            own.items.retain(|it| is_meta(kind, it.name()));
            given
                .items
                .retain(|it| !is_meta(kind, it.name()) && it.name() != "_");
            for escaped in block.body.blocks().filter(|it| it.kind == "_") {
                given.items.extend(escaped.body.items.iter().cloned());
            }
            let (clashing, others) = (self.fields(&given, self.catalog.find(&key)).into_iter())
                .partition(|it| is_meta(kind, it.name()));
            items = others;
            if !Vec::is_empty(&clashing) {
                let escaped = with_items(&Block::new("_", Vec::new(), given), clashing);
                items.push(Item::Block(escaped));
            }
        }
        for item in &own.items {
            items.extend(match item {
                Item::Attribute(it) => self.setting(it, block, parent),
                Item::Block(inner) => Some(self.block(inner, kind))
                    .filter(|it| it.kind != "lifecycle" || !it.body.items.is_empty())
                    .map(Item::Block),
            });
        }
        with_items(block, items)
    }

    fn setting(&mut self, it: &Attribute, block: &Block, parent: &str) -> Option<Item> {
        let (kind, name, mut value) = (&*block.kind, &*it.name, it.value.clone());
        let takes_addresses = match kind {
            "module" => name == "depends_on" || name == "providers",
            _ => !["locals", "backend", "cloud", "config", "connection"].contains(&kind),
        };
        if takes_addresses && ADDRESSES.contains(&name) {
            unquoted(&mut value);
        }
        value = self.speller.spell(&value);
        let input = (kind == "module").then(|| [block.labels.concat(), name.to_owned()]);
        if let Some(ty) = input.and_then(|it| self.input_types.get(&it)) {
            Wanted::Constraint(&constraint(ty.clone())).convert(&mut value);
        }
        match (kind, name, &mut value.kind) {
            ("variable", "type", _) => value = constraint(value),
            ("variable", "default", _) => {
                if let Some(ty) = block.body.get("type") {
                    Wanted::Constraint(&constraint(ty.clone())).convert(&mut value);
                }
            }
            ("variable" | "output", "sensitive" | "ephemeral" | "nullable", _)
            | ("lifecycle", "create_before_destroy" | "prevent_destroy" | "destroy", _) => {
                Wanted::Field(Ty::Bool, self.catalog).convert(&mut value);
            }
            // Of what `for_each` takes, `toset` leaves a set as it is and refuses a map.
            (
                _,
                "for_each",
                Kind::Call {
                    name,
                    arguments,
                    expands: false,
                },
            ) if name == "toset"
                && arguments.len() == 1
                && kind != "locals"
                && kind != "dynamic" =>
            {
                value = arguments.remove(0);
            }
            // In a provisioner, this takes the place of the resource's type.
            ("connection", "type", Kind::Text(ty)) if ty == "ssh" && parent != "provisioner" => {
                return None;
            }
            _ => {}
        }
        (!is_default(kind, name, &value)).then(|| attribute(name, it.at, value))
    }

    /// The arguments that go to a provider, with their struct if there is a schema.
    fn fields(&mut self, body: &Body, id: Option<TypeDefId>) -> Vec<Item> {
        let type_def = id.map(|id| self.catalog.type_def(id));
        let mut by_field: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
        (body.items.iter()).for_each(|it| by_field.entry(it.field_name()).or_default().push(it));
        let mut items = Vec::new();
        for (name, given) in by_field {
            let field = type_def.as_ref().and_then(|it| it.field(name));
            let inner = field.and_then(|it| match (&it.ty, it.ty.item()) {
                (&Ty::Struct(id), _) | (_, Ty::Struct(id)) => Some(id),
                _ => None,
            });
            let mut blocks = Vec::new();
            for item in given {
                match item {
                    Item::Block(block) => blocks.push(block.clone()),
                    Item::Attribute(it) => match self.as_blocks(it, field, body.is_json) {
                        Some(own) => blocks.extend(own),
                        None => items.extend(self.argument(it, field)),
                    },
                }
            }
            let blocks: Vec<Block> = blocks.iter().map(|it| self.nested(it, inner)).collect();
            match field
                .filter(|it| it.syntax == Syntax::Attribute)
                .zip(blocks.first())
            {
                Some((field, first)) => {
                    let at = first.body.at;
                    items.push(attribute(name, at, as_value(&blocks, field, at)));
                }
                None => items.extend(blocks.into_iter().map(Item::Block)),
            }
        }
        items
    }

    /// The blocks that an attribute stands for in JSON.
    fn as_blocks(
        &self,
        it: &Attribute,
        field: Option<&Field>,
        is_json: bool,
    ) -> Option<Vec<Block>> {
        match field {
            Some(field) if is_json && field.syntax != Syntax::Attribute => {
                (it.value).json_blocks(&it.name, usize::from(matches!(field.ty, Ty::Map(_))))
            }
            None if self.is_json => it
                .value
                .json_blocks(&it.name, 0)
                .filter(|it| !it.is_empty()),
            _ => None,
        }
    }

    fn argument(&mut self, it: &Attribute, field: Option<&Field>) -> Option<Item> {
        let mut value = self.speller.spell(&it.value);
        if let Some(field) = field {
            Wanted::Field(field.ty.clone(), self.catalog).convert(&mut value);
        }
        (!value.is_null()).then(|| attribute(&it.name, it.at, value))
    }

    fn nested(&mut self, block: &Block, id: Option<TypeDefId>) -> Block {
        let body = &block.body;
        let (Some(collection), "dynamic") = (body.get("for_each"), &*block.kind) else {
            return with_items(block, self.fields(body, id));
        };
        let iterator = body.get("iterator").and_then(Node::address);
        let iterator = iterator.unwrap_or(block.labels.concat());
        let in_json = body
            .get("content")
            .and_then(|it| it.json_blocks("content", 0));
        let contents: Vec<&Block> = body.blocks().chain(in_json.iter().flatten()).collect();
        let inside = body.without(&["for_each"]);
        let uses = |part| mentions(&inside, [&iterator, part]);
        let (mut collection, loops) = (collection.clone(), self.speller.loops);
        let mut meaning = Meaning::Item(loops, None);
        // With `condition ? [item] : []`, the item may stand in the content instead.
        if let Some(item) = only_item(&mut collection)
            && !uses("key")
            && (item.is_literal() || uses("value"))
        {
            let item = std::mem::replace(item, item.at.node(Kind::Bool(true)));
            meaning = Meaning::Only(item, self.speller.names.len());
        }
        let mut items = vec![attribute(
            "for_each",
            collection.at,
            self.speller.spell(&collection),
        )];
        self.speller.loops += usize::from(matches!(meaning, Meaning::Item(..)));
        self.speller.names.push((iterator.clone(), meaning));
        if let Some(labels) = body.get("labels") {
            items.push(attribute("labels", labels.at, self.speller.spell(labels)));
        }
        for content in contents {
            items.push(Item::Block(with_items(
                content,
                self.fields(&content.body, id),
            )));
        }
        self.speller.names.pop();
        self.speller.loops = loops;
        with_items(block, items)
    }
}
