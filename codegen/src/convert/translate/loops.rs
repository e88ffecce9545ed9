//! `for` expressions, splats and `dynamic` blocks.

use super::infer::negated;
use super::{CodeKind, Parameter, Passing, Rules, Translator, Typed};
use crate::convert::rust::{Code, array, tuple, word};
use crate::convert::types::{Ty, TypeDefId};
use crate::input::hcl::{Block, Body, Kind, Loop, Node, Outcome, SPLAT_ITEM};

/// A `dynamic` block.
pub(super) struct Dynamic<'b> {
    pub collection: &'b Node,
    pub iterator: String,
    pub labels: Option<&'b Node>,
    pub content: Body,
}

impl<'b> Dynamic<'b> {
    pub fn of(block: &'b Block) -> Outcome<Self> {
        let body = &block.body;
        let keys = ["for_each", "iterator", "labels", "content"];
        body.allow(&keys[..if body.is_json { 4 } else { 3 }], &keys[3..])?;
        let json = body.get("content").and_then(|it| it.json_blocks("", 0));
        let contents: Vec<&Block> = body.blocks().chain(json.iter().flatten()).collect();
        let ([name], [content]) = (&block.labels[..], &contents[..]) else {
            return Err((body.at).mistake("a `dynamic` block has one label and one `content`"));
        };
        Ok(Self {
            collection: body.require("for_each")?,
            iterator: (body.get("iterator").and_then(Node::address)).unwrap_or(name.clone()),
            labels: body.get("labels"),
            content: content.body.clone(),
        })
    }

    pub fn parameters(&self, key: Ty, value: Ty) -> [Parameter; 2] {
        let name = &self.iterator;
        let hint = if name == "each" { "item" } else { name };
        [
            Parameter::new(format!("{name}.key"), "key", key),
            Parameter::new(format!("{name}.value"), hint, value),
        ]
    }

    /// Whether the content uses the iterator's `key` or `value`.
    fn uses(&self, part: &str) -> bool {
        fn has(node: &Node, words: &[&str]) -> bool {
            node.words().is_some_and(|own| own == words)
                || node.children().into_iter().any(|child| has(child, words))
        }
        let mut values = self.content.values().into_iter().chain(self.labels);
        values.any(|value| has(value, &[&self.iterator, part]))
    }

    /// The condition and the item of `condition ? [item] : []`.
    fn switch(&self) -> Option<(Node, &Node)> {
        let Kind::Conditional(parts) = &self.collection.kind else {
            return None;
        };
        let [condition, then, otherwise] = &**parts;
        let (condition, item) = match (&then.kind, &otherwise.kind) {
            (Kind::List(some), Kind::List(none)) if some.len() == 1 && none.is_empty() => {
                (condition.clone(), &some[0])
            }
            (Kind::List(none), Kind::List(some)) if some.len() == 1 && none.is_empty() => {
                (negated(condition), &some[0])
            }
            _ => return None,
        };
        // The item takes the iterator's place. So what it refers to must still be waited for, and a
        // call must not become part of another.
        let can_stand_in = match item.kind {
            Kind::Null | Kind::Call { .. } => false,
            _ => item.is_literal() || self.uses("value"),
        };
        (can_stand_in && !self.uses("key")).then_some((condition, item))
    }
}

/// Appends the steps of a splat as `raw!` takes them, and says whether all are fixed names and indices.
fn spell_steps<'n>(path: &'n Node, format: &mut String, holes: &mut Vec<&'n Node>) -> bool {
    match &path.kind {
        Kind::Attribute(base, name) => {
            let is_fixed = spell_base(base, format, holes);
            format.extend([".", name]);
            is_fixed
        }
        Kind::Index(base, index) => {
            let is_fixed = spell_base(base, format, holes);
            format.push_str("[{}]");
            holes.push(index);
            let is_position = matches!(&index.kind, Kind::Number(it) if it.as_i64().is_some());
            is_fixed && (is_position || index.text().is_some())
        }
        Kind::Splat(base, inner) => {
            spell_base(base, format, holes);
            format.push_str("[*]");
            spell_steps(inner, format, holes);
            false
        }
        _ => true,
    }
}

/// Likewise, where more steps follow. A splat then has to be `.*`, since `[*]` would take them too.
fn spell_base<'n>(path: &'n Node, format: &mut String, holes: &mut Vec<&'n Node>) -> bool {
    let Kind::Splat(base, inner) = &path.kind else {
        return spell_steps(path, format, holes);
    };
    spell_base(base, format, holes);
    // What was written after `.*` has only names and positions: `*.a[0]` is `.*.a.0`.
    let steps = inner.address().unwrap_or_default();
    format.extend([".", &steps.replace('[', ".").replace(']', "")]);
    false
}

impl Translator<'_> {
    /// Starts a loop, and gives the parameters that its closures then have.
    fn iterate(
        &mut self,
        collection: &Node,
        [mut key, mut value]: [Parameter; 2],
        uses_key: bool,
    ) -> Outcome<(Code, Vec<Parameter>)> {
        let collection = self.infer(collection)?;
        let ty = match &collection.ty {
            // Only a loop over a map or a list is given a key.
            Ty::Set(item) if uses_key => (**item).clone().map(),
            Ty::List(_) | Ty::Set(_) | Ty::Map(_) => collection.ty.clone(),
            Ty::Dynamic | Ty::Tuple(_) if !uses_key => Ty::Dynamic.list(),
            _ => Ty::Dynamic.map(),
        };
        value.ty = ty.item();
        let (method, parameters) = match ty {
            Ty::Map(_) => ("iter", vec![key, value]),
            Ty::List(_) if uses_key => {
                key.ty = Ty::Number;
                ("enumerate", vec![key, value])
            }
            _ => ("iter", vec![value]),
        };
        let collection = self.cast(collection, &ty).expression();
        Ok((collection.code.method(method, Vec::new()), parameters))
    }

    pub(super) fn for_expression(&mut self, each: &Loop) -> Outcome<Typed> {
        let key_name = each.key_name.as_deref().unwrap_or_default();
        let names = [key_name, &each.value_name].map(|it| Parameter::new(it, it, Ty::String));
        let (mut code, parameters) = self.iterate(&each.collection, names, !key_name.is_empty())?;
        if let Some(condition) = &each.condition {
            let filter = self.closure(&parameters, Passing::Lent, |this| {
                Ok((this.check(condition, &Ty::Bool, Rules::Exact, false)?).result())
            })?;
            code = code.method("filter", vec![filter]);
        }
        let mut item = Ty::Dynamic;
        let closure = self.closure(&parameters, Passing::Together, |this| {
            let key = each.key.as_ref();
            let key = key.map(|key| this.check(key, &Ty::String, Rules::Exact, false));
            let (key, value) = (key.transpose()?, this.returned(&each.value)?);
            item = value.ty.clone();
            Ok(match key {
                Some(key) => tuple(vec![key.result(), value.result()]),
                None => value.result(),
            })
        })?;
        let (method, ty) = match (&each.key, each.groups) {
            (None, _) => ("map", item.list()),
            (_, false) => ("to_map", item.map()),
            (_, true) => ("group_by", item.list().map()),
        };
        Ok(Typed::owned(code.method(method, vec![closure]), ty))
    }

    /// What a loop's closure returns. `[&x, &y]` borrows the closure's parameters, so it becomes an
    /// `Expr` first.
    fn returned(&mut self, node: &Node) -> Outcome<Typed> {
        let typed = self.infer(node)?.pinned();
        let is_array = matches!(typed.code, Code::Group(..));
        Ok(if is_array && !node.is_literal() {
            typed.expression()
        } else {
            typed
        })
    }

    pub(super) fn splat(&mut self, collection: &Node, path: &Node) -> Outcome<Typed> {
        let (mut format, mut holes) = (String::new(), vec![collection]);
        if !spell_steps(path, &mut format, &mut holes) {
            // The runtime would write a `for`, which fails on null and goes through a single object.
            let raw = self.raw_with(&format!("{{}}[*]{format}"), holes.into_iter())?;
            return Ok(self.cast(raw, &Ty::Dynamic.list()));
        }
        let mut collection = self.infer(collection)?;
        if !collection.ty.is_sequence() {
            // A splat makes a list of one of anything else.
            let ty = match &collection.ty {
                Ty::Tuple(_) => Ty::Dynamic,
                other => other.clone(),
            };
            collection = self.cast(collection, &ty.list());
        }
        let parameter = Parameter::new(SPLAT_ITEM, "item", collection.ty.item());
        let mut item = Ty::Dynamic;
        let closure = self.closure(&[parameter], Passing::Apart, |this| {
            let value = this.infer(path)?;
            item = value.ty.clone();
            Ok(value.result())
        })?;
        Ok(collection.method("map", vec![closure], item.list()))
    }

    /// The blocks, as a list or a map of structs. If `is_single`, as the one struct or null.
    pub(super) fn dynamic(
        &mut self,
        block: &Block,
        id: TypeDefId,
        is_single: bool,
    ) -> Outcome<Code> {
        let dynamic = Dynamic::of(block)?;
        let content =
            |this: &mut Self| Ok(this.builder(&dynamic.content, id, Rules::Converting)?.code);
        if let Some((condition, item)) = dynamic.switch().filter(|_| dynamic.labels.is_none()) {
            let condition = self.value("for_each", |this| this.condition(&condition))?;
            let mut item = self.infer(item)?;
            let [_, value] = dynamic.parameters(Ty::Number, Ty::Dynamic);
            if matches!(item.code_kind, CodeKind::Owned | CodeKind::Collection) {
                let Typed { code, ty, .. } = item.expression();
                item = Typed::new(self.hoist(&value.hint, code), ty, CodeKind::Variable);
            }
            let content = self.binding(vec![(value.words.concat(), item)], content)?;
            return Ok(word("conditional").call(match is_single {
                true => vec![condition, content, word("Null")],
                false => vec![condition, array(vec![content]), word("Empty")],
            }));
        }
        let names = dynamic.parameters(Ty::String, Ty::Dynamic);
        let (code, parameters) = self.value("for_each", |this| {
            this.iterate(dynamic.collection, names, dynamic.uses("key"))
        })?;
        let closure = self.closure(&parameters, Passing::Together, |this| {
            Ok(match dynamic.labels.map(|labels| &labels.kind) {
                None => content(this)?,
                Some(Kind::List(labels)) if labels.len() == 1 => {
                    let label = this.check(&labels[0], &Ty::String, Rules::Exact, false)?;
                    tuple(vec![label.result(), content(this)?])
                }
                Some(_) => return Err(block.body.at.mistake("`labels` must be a list of one")),
            })
        })?;
        let method = if dynamic.labels.is_some() {
            "to_map"
        } else {
            "map"
        };
        let blocks = code.method(method, vec![closure]);
        Ok(if is_single {
            blocks.method("one", Vec::new())
        } else {
            blocks
        })
    }
}
