//! The inside of a block, and how Terraform reads each attribute in it.

use crate::tree::terraform::{Binder, ItemPart};
use crate::tree::{Cause, Key, Mistake, Severity, Term};
use crate::typed::{IntoValue, term_of};

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub items: Vec<Item>,
    /// What closures' arguments are called in here.
    pub binding: Option<Binding>,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Attribute(Attribute),
    Block(Section),
    /// Never printed. It is about the blocks of this name, or with no name about the body itself.
    Warning(Key, Mistake),
    /// An empty line.
    Gap,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: Key,
    pub value: Term,
    pub reading: Reading,
}

/// How Terraform reads an attribute. In JSON, this decides what a string means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Expression,
    /// An expression whose result is kept in the state.
    Stored,
    /// Data, with no expressions in it.
    Literal,
    /// A literal to Terraform, but an expression to OpenTofu, as a module's `source` is.
    Disputed,
    /// An address, a keyword or a type, or a list or map of them.
    Bare,
}

/// A block with its header, such as `resource "a" "b" { … }`. `Block` is the name of a public type.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub kind: Key,
    pub labels: Vec<String>,
    pub body: Body,
    /// Whether it is one of a list, even if the only one.
    pub repeats: bool,
}

/// The names that a closure's arguments have inside a body, such as `each.key` and `each.value`.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub binder: Binder,
    /// The first word of those, such as `each`, which no loop inside may use for its own item.
    pub name: String,
    pub key: String,
    pub value: String,
}

impl Binding {
    /// For an object that has a `key` and a `value`, such as `each`.
    pub(crate) fn pair(binder: &Binder, name: &str, path: &str) -> Self {
        Self {
            binder: binder.clone(),
            name: name.to_owned(),
            key: format!("{path}.key"),
            value: format!("{path}.value"),
        }
    }

    /// For something that has a value alone.
    pub(crate) fn value(binder: &Binder, value: impl Into<String>) -> Self {
        Self {
            binder: binder.clone(),
            name: String::new(),
            key: String::new(),
            value: value.into(),
        }
    }

    pub(crate) fn text(&self, part: ItemPart) -> &str {
        match part {
            ItemPart::Key => &self.key,
            ItemPart::Value => &self.value,
        }
    }
}

impl Section {
    pub(crate) fn new(kind: impl Into<Key>, labels: &[&str], body: Body) -> Self {
        Self {
            kind: kind.into(),
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            body,
            repeats: false,
        }
    }

    /// A block of a kind that the program named, which may not be a valid name.
    pub(crate) fn named(kind: &str, labels: &[&str], mut body: Body) -> Self {
        if !is_identifier(kind) {
            body.mistake("", Cause::InvalidName, NAME_RULE);
        }
        Self::new(kind.to_owned(), labels, body)
    }

    /// A `precondition`, a `validation` or the like.
    pub(crate) fn condition(
        kind: &'static str,
        condition: impl IntoValue<bool>,
        message: impl IntoValue<String>,
    ) -> Self {
        let mut body = Body::default();
        body.expression("condition", term_of(condition));
        body.expression("error_message", term_of(message));
        Self::new(kind, &[], body).repeated()
    }

    /// Says what a closure's argument is called inside.
    pub(crate) fn binding(mut self, binder: &Binder, name: impl Into<String>) -> Self {
        self.body.binding = Some(Binding::value(binder, name));
        self
    }

    pub(crate) fn repeated(mut self) -> Self {
        self.repeats = true;
        self
    }
}

impl Body {
    pub(crate) fn push(&mut self, name: impl Into<Key>, value: Term, reading: Reading) {
        self.items.push(Item::Attribute(Attribute {
            name: name.into(),
            value,
            reading,
        }));
    }

    pub(crate) fn expression(&mut self, name: impl Into<Key>, value: Term) {
        self.push(name, value, Reading::Expression);
    }

    pub(crate) fn bare(&mut self, name: &'static str, value: Term) {
        self.push(name, value, Reading::Bare);
    }

    pub(crate) fn text(&mut self, name: &'static str, text: &str) {
        self.push(name, Term::String(text.to_owned()), Reading::Literal);
    }

    pub(crate) fn flag(&mut self, name: &'static str, value: bool) {
        self.push(name, Term::Bool(value), Reading::Literal);
    }

    /// Keeps a mistake for writing to report. `name` may be empty.
    pub(crate) fn mistake(
        &mut self,
        name: impl Into<Key>,
        cause: Cause,
        message: impl Into<String>,
    ) {
        let message = message.into();
        match cause.severity() {
            Severity::Error => self.expression(name, Term::mistake(cause, message, None)),
            Severity::Warning => {
                let warning = Mistake { cause, message };
                self.items.push(Item::Warning(name.into(), warning));
            }
        }
    }

    pub(crate) fn block(&mut self, section: Section) {
        self.items.push(Item::Block(section));
    }

    pub(crate) fn gap(&mut self) {
        self.items.push(Item::Gap);
    }

    fn blocks_from(&mut self, first: usize) -> impl Iterator<Item = &mut Section> {
        self.items[first..]
            .iter_mut()
            .filter_map(|item| match item {
                Item::Block(section) => Some(section),
                _ => None,
            })
    }

    /// Makes the blocks from this position on the items of a list.
    pub(crate) fn repeat_from(&mut self, first: usize) {
        self.blocks_from(first)
            .for_each(|section| section.repeats = true);
    }

    /// Gives the blocks from this position on a label.
    pub(crate) fn label_from(&mut self, first: usize, label: &str) {
        for section in self.blocks_from(first) {
            if section.kind == "dynamic" {
                let mut labels = Body::default();
                labels.expression("labels", Term::List(vec![Term::String(label.to_owned())]));
                section.body.items.splice(1..1, labels.items);
            } else {
                section.labels.push(label.to_owned());
            }
        }
    }

    /// Sets an attribute, in the place of any that has this name.
    pub(crate) fn set(&mut self, name: impl Into<Key>, value: Term, reading: Reading) {
        let name = name.into();
        let same = |item: &Item| matches!(item, Item::Attribute(other) if other.name == name);
        let (existing, is_block) = (self.items.iter().position(same), |item: &Item| {
            matches!(item, Item::Block(_))
        });
        let value = match is_identifier(&name) {
            true => value,
            false => Term::mistake(Cause::InvalidName, NAME_RULE, None),
        };
        let attribute = Item::Attribute(Attribute {
            name,
            value,
            reading,
        });
        match existing {
            Some(position) => self.items[position] = attribute,
            None => {
                let position = self.items.iter().position(is_block);
                self.items
                    .insert(position.unwrap_or(self.items.len()), attribute);
            }
        }
    }

    /// Appends `depends_on`, unless there is nothing to wait for.
    pub(crate) fn depends_on(&mut self, addresses: &[Term]) {
        if !addresses.is_empty() {
            self.gap();
            self.bare("depends_on", Term::List(addresses.to_vec()));
        }
    }

    pub(crate) fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.items.iter().filter_map(|item| match item {
            Item::Attribute(attribute) => Some(attribute),
            _ => None,
        })
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Section> {
        self.items.iter().filter_map(|item| match item {
            Item::Block(section) => Some(section),
            _ => None,
        })
    }

    /// Has every attribute at every depth read in another way.
    pub(crate) fn read_as(mut self, reading: Reading) -> Self {
        for item in &mut self.items {
            match item {
                Item::Attribute(attribute) => attribute.reading = reading,
                Item::Block(section) => {
                    section.body = std::mem::take(&mut section.body).read_as(reading);
                }
                Item::Warning(..) | Item::Gap => {}
            }
        }
        self
    }
}

pub(crate) const NAME_RULE: &str =
    "a name starts with a letter or `_`, and has only letters, digits, `_` and `-`";

/// Whether Terraform takes this as the name of a resource, a variable or an argument.
pub(crate) fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    let is_digit_like = |c: char| c.is_ascii_digit() || c == '-';
    characters
        .next()
        .is_some_and(|c| c.is_alphabetic() || c == '_')
        && characters.all(|c| c.is_alphabetic() || c == '_' || is_digit_like(c))
}
