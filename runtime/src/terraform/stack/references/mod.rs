//! References to the wrong kind of resource, such as a subnetwork's `id` given as a `network`.
//!
//! No schema says what a field refers to, so this goes by names. This file finds the references in
//! a block, `targets` follows each to its resources, and `verdict` compares the names.

mod targets;
mod verdict;
mod words;

use std::collections::BTreeMap;

use super::known::Known;
use super::{Content, Entry, Stack};
use crate::terraform::document::{Body, Item, Reading};
use crate::terraform::language::parts::{Parts, Repeat};
use crate::tree::{Cause, Field, FieldPath, Kind, Problem, Step, Term};
use targets::Targets;
use verdict::Site;

pub(super) struct References<'a> {
    known: &'a Known<'a>,
    /// Each type of resource in the stack, with the address of the first.
    types: BTreeMap<&'a str, &'a str>,
}

/// The parts and the type of a provider's own resource or data source.
fn resource(entry: &Entry) -> Option<(&Parts, &str)> {
    match &entry.content {
        Content::Resource(parts) if parts.wrapper().is_none() => {
            Some((parts, parts.mode_and_type()?.1))
        }
        _ => None,
    }
}

impl<'a> References<'a> {
    pub fn new(stack: &'a Stack, known: &'a Known<'a>) -> Self {
        let mut types = BTreeMap::new();
        for entry in &stack.entries {
            if let Some((_, ty)) = resource(entry) {
                types.entry(ty).or_insert(&*entry.address);
            }
        }
        Self { known, types }
    }

    /// The warnings about the body of a resource, a data source or a module call.
    pub fn check(&self, entry: &Entry, body: &Body) -> Vec<Problem> {
        let Content::Resource(parts) = &entry.content else {
            return Vec::new();
        };
        let mut search = Search {
            references: self,
            holder: parts.mode_and_type().map(|(_, ty)| ty),
            targets: Targets::new(self.known),
            path: FieldPath::default(),
            warnings: Vec::new(),
        };
        if let Some(Repeat::ForEach(binder, collection)) = &parts.repeat {
            search.targets.bind(binder, collection);
        }
        if parts.wrapper().is_none() {
            search.body(body, parts.fields());
        }
        search.warnings
    }
}

struct Search<'r, 'a> {
    references: &'r References<'a>,
    /// The type of the resource, or `None` for a module.
    holder: Option<&'r str>,
    targets: Targets<'r>,
    path: FieldPath<'r>,
    warnings: Vec<Problem>,
}

impl<'r> Search<'r, '_> {
    fn body(&mut self, body: &'r Body, fields: &'static [Field]) {
        let depth = self.path.0.len();
        let (mut previous, mut index) = ("", 0);
        for item in &body.items {
            match item {
                Item::Attribute(it) if it.reading != Reading::Bare => {
                    let is_set = |name: &str| body.attributes().any(|other| other.name == name);
                    self.field(&it.name, &it.value, fields, &is_set);
                }
                Item::Block(block) => {
                    index = if previous == block.kind { index + 1 } else { 0 };
                    previous = &block.kind;
                    let content = block.body.blocks().find(|it| it.kind == "content");
                    let (name, inner) = match (&*block.kind, &block.labels[..], content) {
                        ("dynamic", [name], Some(content)) => {
                            let each = block.body.attributes().find(|it| it.name == "for_each");
                            let binding =
                                (content.body.binding.as_ref()).or(block.body.binding.as_ref());
                            if let Some((each, binding)) = each.zip(binding) {
                                self.targets.bind(&binding.binder, &each.value);
                            }
                            (&**name, &content.body)
                        }
                        ("connection" | "lifecycle" | "provisioner", ..) if depth == 0 => continue,
                        (name, ..) => (name, &block.body),
                    };
                    self.path.0.push(Step::Key(name.into()));
                    if block.repeats && block.kind != "dynamic" {
                        self.path.0.push(Step::Index(index));
                    }
                    let fields = Field::find(fields, name).and_then(|it| it.kind.struct_fields());
                    self.body(inner, fields.unwrap_or_default());
                    self.path.0.truncate(depth);
                }
                _ => {}
            }
        }
    }

    /// `siblings` are all the fields of the block or the object that this one is in.
    fn field(
        &mut self,
        name: &'r str,
        value: &'r Term,
        siblings: &'static [Field],
        is_set: &dyn Fn(&str) -> bool,
    ) {
        if matches!(
            value,
            Term::Null | Term::Bool(_) | Term::Number(_) | Term::String(_)
        ) {
            return;
        }
        let kind = Field::find(siblings, name).map_or(Kind::Dynamic, |it| it.kind);
        let block = self.path.0.iter().rev().find_map(|step| match step {
            Step::Key(name) => Some(name.clone()),
            Step::Index(_) => None,
        });
        let site = Site {
            holder: self.holder,
            block: block.as_deref(),
            name,
            siblings,
            is_set,
        };
        self.path.0.push(Step::Key(name.into()));
        self.value(value, kind, &site);
        self.path.0.pop();
    }

    fn value(&mut self, value: &'r Term, kind: Kind, site: &Site<'_>) {
        match (value.unmarked(), kind) {
            // Such a list holds one part many times over, and is too large to take apart.
            (Term::List(_), _) if value.op().is_some() && value.weight() > 100_000 => {}
            (Term::List(items), _) => {
                let kind = match kind {
                    Kind::List(item) | Kind::Set(item) => *item,
                    other => other,
                };
                for (index, item) in items.iter().enumerate() {
                    self.path.0.push(Step::Index(index));
                    self.value(item, kind, site);
                    self.path.0.pop();
                }
            }
            // The keys of a map, such as labels, are the user's own words and say nothing.
            (object @ Term::Object(entries), Kind::Struct(fields)) => {
                let is_set = |name: &str| object.get(name).is_some_and(|it| *it != Term::Null);
                for (name, value) in entries {
                    self.field(name, value, fields(), &is_set);
                }
            }
            (Term::Op(_), _) => {
                let mut targets = self.targets.of(value).into_iter();
                if let Some(message) =
                    targets.find_map(|it| site.objection(it, &self.references.types))
                {
                    let warning = Problem::new(Cause::WrongReference, message);
                    self.warnings.push(warning.in_field(&self.path));
                }
            }
            _ => {}
        }
    }
}
