//! Blocks for which there is no schema.

use super::builder::DEEPEST;
use super::loops::Dynamic;
use super::{Passing, Translator};
use crate::convert::comments::item_span;
use crate::convert::rust::{Code, Link, quoted, strings, terraform};
use crate::convert::types::Ty;
use crate::input::hcl::{Attribute, Block, Body, Item, Kind, Node, Outcome};

/// Whether JSON that has no schema is a block all the same, as it has a `dynamic` one inside.
fn holds_dynamic(node: &Node) -> bool {
    let is_data = matches!(node.kind, Kind::List(_) | Kind::Object(_));
    is_data && (node.get("dynamic").is_some() || node.children().into_iter().any(holds_dynamic))
}

/// A list that Terraform reads as bare words or addresses.
fn keywords(attribute: &Attribute) -> Option<Vec<String>> {
    let is_bare = ["actions", "depends_on", "events", "experiments"].contains(&&*attribute.name);
    match &attribute.value.kind {
        Kind::List(items) if is_bare => items.iter().map(Node::address).collect(),
        _ => None,
    }
}

impl Translator<'_> {
    /// `Block::new()` with all that is in `body`.
    pub fn untyped(&mut self, body: &Body) -> Outcome<Code> {
        let mut links = Vec::new();
        for item in &body.items {
            let before = links.len();
            match item {
                Item::Attribute(it) if body.is_json && holds_dynamic(&it.value) => {
                    let malformed = || it.at.mistake("this is not laid out as blocks are");
                    for block in it.value.json_blocks(&it.name, 0).ok_or_else(malformed)? {
                        links.push(self.untyped_block(&block)?);
                    }
                }
                Item::Attribute(it) => {
                    links.push(match keywords(it).filter(|_| self.takes_any_word) {
                        Some(words) => {
                            Link::new("keywords", vec![quoted(&it.name), strings(&words)])
                        }
                        None => self.named_value("attribute", it)?,
                    })
                }
                Item::Block(block) => links.push(self.untyped_block(block)?),
            }
            self.remark_on(|| item_span(item), &mut links[before..]);
        }
        let ty = terraform("Block");
        Ok(self.chained("block", &ty, ty.clone().item("new").call(Vec::new()), links))
    }

    /// `.method("name", value)`.
    pub fn named_value(&mut self, method: &str, attribute: &Attribute) -> Outcome<Link> {
        let Attribute { name, value, .. } = attribute;
        let value = self.value(name, |this| match &*attribute.source {
            source if this.takes_any_word && !source.is_empty() => Ok(this.raw(source).code),
            _ => this.untyped_value(value),
        })?;
        Ok(Link::new(method, vec![quoted(name), value]))
    }

    /// For one of Terraform's own blocks, in which a bare word need not be a reference.
    pub fn verbatim(&mut self, body: &Body) -> Outcome<Code> {
        let outer = std::mem::replace(&mut self.takes_any_word, true);
        let block = self.untyped(body);
        self.takes_any_word = outer;
        block
    }

    fn untyped_block(&mut self, block: &Block) -> Outcome<Link> {
        let kind = quoted(&block.kind);
        Ok(match &block.labels[..] {
            [name] if block.kind == "dynamic" => {
                let dynamic = Dynamic::of(block)?;
                if let Some(labels) = dynamic.labels {
                    let fault = labels
                        .at
                        .mistake("`labels` cannot be converted without a schema");
                    return Err(fault.help("give the provider's schema with `--schema`"));
                }
                let collection =
                    self.value("for_each", |it| it.untyped_value(dynamic.collection))?;
                let parameters = dynamic.parameters(Ty::Dynamic, Ty::Dynamic);
                let each = self.closure(&parameters, Passing::Apart, |it| {
                    it.untyped(&dynamic.content)
                })?;
                Link::new("dynamic", vec![quoted(name), collection, each])
            }
            [] => {
                let mut inner = self.untyped(&block.body)?;
                if inner.chain_depth() > DEEPEST {
                    inner = self.hoist(&block.kind, inner);
                }
                Link::new("block", vec![kind, inner])
            }
            labels => {
                let arguments = vec![kind, strings(labels), self.untyped(&block.body)?];
                Link::new("labeled_block", arguments)
            }
        })
    }
}
