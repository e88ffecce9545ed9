//! Blocks for which there is no schema.

use std::fmt;

use crate::terraform::document::{Binding, Body, Item, Reading, Section};
use crate::tree::terraform::{Binder, keyword};
use crate::tree::{Key, Term};
use crate::typed::{Dynamic, Expr, IntoOptional, value_of};

/// The inside of a block for which there is no schema: a backend, or an escape hatch.
///
/// Nothing is guessed from a value's shape, so attributes and blocks have separate calls.
///
/// ```
/// # use ironform::{prelude::*, terraform::Block};
/// let mut stack = Stack::new();
/// stack.cloud(
///     Block::new()
///         .attribute("organization", "acme")
///         .block("workspaces", Block::new().attribute("name", "prod")),
/// );
/// assert!(stack.to_hcl()?.contains("workspaces {"));
/// # Ok::<(), ironform::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Block(pub(crate) Body);

impl Block {
    /// An empty block.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `name = value`, unless the value is `None`.
    pub fn attribute(mut self, name: &str, value: impl IntoOptional<Dynamic>) -> Self {
        if let Some(value) = value.into_value().slot.to_term() {
            self.0.set(name.to_owned(), value, Reading::Expression);
        }
        self
    }

    /// Sets an attribute that Terraform reads as a bare word or an address, such as `when = destroy`.
    pub fn keyword(mut self, name: &str, word: &str) -> Self {
        let value = super::Address::from(word).path();
        self.0.set(name.to_owned(), value, Reading::Bare);
        self
    }

    /// Sets an attribute to a list of bare words or addresses, such as `events = [after_create]`.
    pub fn keywords(mut self, name: &str, words: &[&str]) -> Self {
        let words = words.iter().map(|&word| super::Address::from(word).path());
        (self.0).set(name.to_owned(), Term::List(words.collect()), Reading::Bare);
        self
    }

    /// Appends `kind { … }`.
    pub fn block(self, kind: &str, block: Block) -> Self {
        self.labeled_block(kind, &[], block)
    }

    /// Appends `kind "label" { … }`.
    pub fn labeled_block(mut self, kind: &str, labels: &[&str], block: Block) -> Self {
        self.0.block(block.into_section(kind, labels));
        self
    }

    /// Appends a `kind { … }` for each item of a collection. `each` gets the key and the item.
    pub fn dynamic(
        mut self,
        kind: &str,
        collection: impl IntoOptional<Dynamic>,
        each: impl FnOnce(Expr<Dynamic>, Expr<Dynamic>) -> Block,
    ) -> Self {
        let binder = Binder::default();
        let content = each(Expr::new(binder.key()), Expr::new(binder.value()));
        // The dynamic blocks inside have named their iterators already, so this one must avoid them.
        let mut iterator = kind.to_owned();
        while ["each", "count", "self"].contains(&&*iterator) || takes(&content.0, &iterator) {
            iterator.push_str("_item");
        }
        let mut body = Body {
            binding: Some(Binding::pair(&binder, &iterator, &iterator)),
            ..Body::default()
        };
        body.expression("for_each", value_of(collection));
        if iterator != kind {
            body.bare("iterator", keyword(iterator));
        }
        let mut content = content.into_section(kind, &[]);
        content.kind = "content".into();
        body.block(content);
        self.0.block(Section::new("dynamic", &[kind], body));
        self
    }

    pub(crate) fn into_section(self, kind: &str, labels: &[&str]) -> Section {
        Section::named(kind, labels, self.0)
    }
}

/// Shows only names, since no schema says which values are secret.
impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attributes = self.0.attributes().map(|attribute| &attribute.name);
        let names: Vec<_> = attributes
            .chain(self.0.blocks().map(|it| &it.kind))
            .collect();
        f.debug_tuple("Block").field(&names).finish()
    }
}

/// Whether `name` already means something inside `body`.
fn takes(body: &Body, name: &str) -> bool {
    let is_declared = |term: &Term| term.mentions(name);
    body.binding
        .as_ref()
        .is_some_and(|bound| bound.name == name)
        || body
            .attributes()
            .any(|attribute| is_declared(&attribute.value))
        || body.blocks().any(|section| takes(&section.body, name))
}

/// A body as an object, in which each block is an object too.
pub(crate) fn to_object(body: &Body) -> Term {
    let entry = |item: &Item| -> Option<(Key, Term)> {
        match item {
            Item::Attribute(attribute) => Some((attribute.name.clone(), attribute.value.clone())),
            Item::Block(section) => Some((section.kind.clone(), to_object(&section.body))),
            Item::Warning(..) | Item::Gap => None,
        }
    };
    Term::Object(body.items.iter().filter_map(entry).collect())
}
