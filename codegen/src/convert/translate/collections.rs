//! Lists and maps that are written out item by item.

use super::{CodeKind, Rules, Translator, Typed};
use crate::convert::rust::{Code, Link, array, quoted, tuple, word};
use crate::convert::types::Ty;
use crate::input::hcl::{Kind, Node, Outcome};

/// A value of a list, or one of a map with its key, which is a literal.
pub(super) type Entry<'n> = (Option<&'n Node>, &'n Node);

/// The items of a list, or of an object whose keys are literals that do not repeat.
pub(super) fn entries(node: &Node) -> Option<Vec<Entry<'_>>> {
    match &node.kind {
        Kind::List(items) => Some(items.iter().map(|it| (None, it)).collect()),
        Kind::Object(entries) if !node.repeats_a_key() => (entries.iter())
            .map(|(key, value)| key.text().map(|_| (Some(key), value)))
            .collect(),
        _ => None,
    }
}

fn is_uniform(items: &[Typed]) -> bool {
    items.first().is_some_and(|first| {
        first.code_kind != CodeKind::Collection
            && (items.iter()).all(|it| it.code_kind == first.code_kind && it.ty == first.ty)
    })
}

fn key_of((key, _): &Entry<'_>) -> Option<Code> {
    key.and_then(Node::text).map(quoted)
}

impl Translator<'_> {
    /// Each value as an item of a group, where `join` puts a key before it.
    fn items(
        &self,
        entries: &[Entry<'_>],
        values: &[Typed],
        join: fn(Code, Code) -> Code,
    ) -> Vec<Code> {
        let item = |(entry, value): (&Entry<'_>, &Typed)| {
            let value = value.clone().argument();
            let code = (key_of(entry).into_iter()).fold(value, |value, key| join(key, value));
            self.remarked_item(entry.0, entry.1, code)
        };
        entries.iter().zip(values).map(item).collect()
    }

    /// `[a, b]`, or `[("a", 1), ("b", 2)]` for a map.
    fn array(&self, entries: &[Entry<'_>], values: &[Typed]) -> Code {
        array(self.items(entries, values, |key, value| tuple(vec![key, value])))
    }

    fn is_short(&self, code: &Code) -> bool {
        self.lines(&[Link::new("", vec![code.clone()])]) <= self.longest
    }

    /// `.with(value)`, or `.with(key, value)`.
    fn with(&self, entry: &Entry<'_>, value: Code) -> Link {
        let (remarks, value) = match self.remarked_item(entry.0, entry.1, value) {
            Code::Remarked(remarks, value) => (remarks, *value),
            value => (Vec::new(), value),
        };
        Link {
            remarks,
            ..Link::new("with", key_of(entry).into_iter().chain([value]).collect())
        }
    }

    /// A list or a map with the type that its items give it.
    pub(super) fn collection(&mut self, entries: &[Entry<'_>], is_map: bool) -> Outcome<Typed> {
        let subject = self.subject.clone();
        let items = entries.iter().map(|(_, node)| self.infer(node));
        let mut items = items.collect::<Outcome<Vec<_>>>()?;
        let types = (entries.iter().zip(&items)).filter(|((_, node), _)| !node.is_null());
        let item = (types.map(|(_, typed)| typed.ty.clone()))
            .reduce(|a, b| if a == b { a } else { Ty::Dynamic })
            .unwrap_or(Ty::Dynamic);
        let ty = match is_map {
            true => item.clone().map(),
            false => item.clone().list(),
        };
        if is_uniform(&items) {
            items[0] = items[0].clone().pinned();
            let code = self.array(entries, &items);
            if self.is_short(&code) {
                return Ok(Typed::new(code, ty, CodeKind::Collection));
            }
        }
        let mut links = Vec::new();
        for (entry, typed) in entries.iter().zip(items) {
            let value = self.refit(entry.1, typed, &item, true)?;
            links.push(self.with(entry, value));
        }
        Ok(self.filled(&subject, &ty, links))
    }

    /// A list or a map for a setter of the type `ty`.
    pub(super) fn collection_of(
        &mut self,
        entries: &[Entry<'_>],
        is_map: bool,
        ty: &Ty,
        rules: Rules,
    ) -> Outcome<Code> {
        let (subject, item, mut values) = (self.subject.clone(), ty.item(), Vec::new());
        for (key, node) in entries {
            (key.iter().flat_map(|it| it.text())).for_each(|it| it.clone_into(&mut self.subject));
            values.push(self.check(node, &item, rules, true)?);
        }
        let pair = |key, value| Code::Row(vec![key, word(" => "), value]);
        let code = match () {
            () if entries.is_empty() && *ty != Ty::Dynamic => word("Empty"),
            () if is_uniform(&values) && !(is_map && *ty == Ty::Dynamic) => {
                self.array(entries, &values)
            }
            () if is_map => {
                Code::Group(["{", "}"], self.items(entries, &values, pair)).prefixed("map! ")
            }
            () => self.array(entries, &values).prefixed("list!"),
        };
        if self.is_short(&code) {
            return Ok(code);
        }
        let links = entries.iter().zip(values);
        let links = links.map(|(entry, value)| self.with(entry, value.argument()));
        let (links, own) = match ty {
            Ty::Dynamic if is_map => (links.collect(), item.map()),
            Ty::Dynamic => (links.collect(), item.list()),
            _ => (links.collect(), ty.clone()),
        };
        let filled = self.filled(&subject, &own, links);
        Ok(self.fit(filled, ty).code)
    }

    pub(super) fn empty(&self, ty: &Ty) -> Typed {
        let name = match ty {
            Ty::Map(_) => "Map",
            Ty::Set(_) => "Set",
            _ => "List",
        };
        let start = word(name).of("::<", self.catalog.spell(&ty.item()));
        let code = start.item("new").call(Vec::new());
        Typed::new(code, ty.clone(), CodeKind::Collection)
    }
}
