//! A block or an object, as the builder of its struct.

use indexmap::IndexMap;

use super::shorten::Setters;
use super::{CodeKind, Rules, Translator, Typed};
use crate::convert::comments::{body_span, item_span};
use crate::convert::rust::{Code, Link, array, quoted, terraform, tuple, word};
use crate::convert::types::{Field, Ty, TypeDef, TypeDefId};
use crate::input::hcl::{At, Block, Body, Fault, Item, Kind, Node, Outcome};
use crate::model::{Presence, Syntax};

/// A struct with closures this deep inside it gets a variable of its own.
pub(super) const DEEPEST: usize = 3;

/// One of the blocks or objects that a field was given. It may be a `dynamic` block. In a field that
/// is a map, its label is its key.
type Part = Block;

fn is_dynamic(part: &Part) -> bool {
    part.kind == "dynamic"
}

/// A body's items by the field that they are for.
fn by_field(body: &Body) -> IndexMap<&str, Vec<&Item>> {
    let mut fields: IndexMap<&str, Vec<&Item>> = IndexMap::new();
    for item in &body.items {
        let name = match item {
            // `_ { count = 2 }` sets a field that is named like one of Terraform's own arguments.
            Item::Block(block) if block.kind == "_" => {
                fields.extend(by_field(&block.body));
                continue;
            }
            other => other.field_name(),
        };
        fields.entry(name).or_default().push(item);
    }
    fields
}

/// The structs in a literal, unless it is empty or has anything else.
fn literal_parts(node: &Node, ty: &Ty) -> Option<Vec<Part>> {
    let part = |labels, node: &Node| Some(Block::new("", labels, node.body(false)?));
    match (&node.kind, ty) {
        (_, Ty::Struct(_)) => Some(vec![part(Vec::new(), node)?]),
        _ if node.is_empty() => None,
        (Kind::List(items), Ty::List(_) | Ty::Set(_)) => {
            items.iter().map(|item| part(Vec::new(), item)).collect()
        }
        (Kind::Object(entries), Ty::Map(_)) => (entries.iter())
            .map(|(key, item)| part(vec![key.text()?.to_owned()], item))
            .collect(),
        _ => None,
    }
}

fn parts(items: &[&Item], field: &Field, is_json: bool) -> Outcome<Option<Vec<Part>>> {
    let (name, labels) = (&field.wire, usize::from(matches!(field.ty, Ty::Map(_))));
    let mut parts = Vec::new();
    for item in items {
        let wrong = |message: &str| item.at().mistake(format!("`{name}` {message}"));
        match (item, field.syntax) {
            (Item::Block(_), _) if field.with_method.is_none() => {
                return Err(wrong("is an attribute, not a block").help("put `=` after its name"));
            }
            (Item::Block(block), _) if !is_dynamic(block) && block.labels.len() != labels => {
                return Err(wrong(&format!(
                    "takes {}",
                    crate::error::counted(labels, "label")
                )));
            }
            (Item::Block(block), _) => parts.push(block.clone()),
            (Item::Attribute(_), Syntax::Attribute) if items.len() > 1 => {
                return Err(wrong("is given more than once"));
            }
            (Item::Attribute(it), Syntax::Attribute) => {
                return Ok(
                    (field.with_method.as_ref()).and_then(|_| literal_parts(&it.value, &field.ty))
                );
            }
            (Item::Attribute(it), _) => {
                let blocks = it.value.json_blocks("", labels).filter(|_| is_json);
                parts.extend(blocks.ok_or_else(|| wrong("is a block, not an attribute"))?);
            }
        }
    }
    Ok(Some(parts))
}

fn unknown(at: At, name: &str, type_def: &TypeDef, rules: Rules) -> Fault {
    let message = format!("unknown field `{name}` in `{}`", type_def.name());
    let fault = match type_def.is_other_version {
        true => at.untypable(message),
        false => at.mistake(message),
    };
    let help = match rules {
        Rules::Manifest => "remove it, or give the schema that has it with `--schema`",
        _ => "if another version of the provider has it, get that with `--fetch` or `--schema`",
    };
    let names = type_def.fields.iter().map(|field| &*field.wire);
    fault.help(help).suggest(name, names)
}

impl Translator<'_> {
    /// `Struct::builder()` with its setters.
    pub fn builder(&mut self, body: &Body, id: TypeDefId, rules: Rules) -> Outcome<Typed> {
        let setters = self.setters(body, id, rules)?;
        let code = self.start(id).chain(setters);
        Ok(Typed::new(code, Ty::Struct(id), CodeKind::Scalar))
    }

    /// The same, but for one field that the caller sets.
    pub fn builder_without(&mut self, body: &Body, id: TypeDefId, name: &str) -> Outcome<Typed> {
        let setters =
            self.setters_beside(&body.without(&[name]), id, Rules::Converting, &[name])?;
        let code = self.start(id).chain(setters);
        Ok(Typed::new(code, Ty::Struct(id), CodeKind::Scalar))
    }

    fn start(&mut self, id: TypeDefId) -> Code {
        self.tally.uses_deprecated |= self.catalog.type_def(id).is_deprecated;
        (self.catalog.spell(&Ty::Struct(id)).item("builder")).call(Vec::new())
    }

    fn setters(&mut self, body: &Body, id: TypeDefId, rules: Rules) -> Outcome<Vec<Link>> {
        self.setters_beside(body, id, rules, &[])
    }

    fn setters_beside(
        &mut self,
        body: &Body,
        id: TypeDefId,
        rules: Rules,
        given: &[&str],
    ) -> Outcome<Vec<Link>> {
        let type_def = self.catalog.type_def(id);
        let (mut all, mut others, mut given) = (Vec::new(), Vec::new(), given.to_vec());
        for (name, items) in by_field(body) {
            let (at, value) = match items[0] {
                Item::Attribute(attribute) => (attribute.at, Some(&attribute.value)),
                Item::Block(block) => (block.body.at, None),
            };
            let Some(field) = type_def.field(name) else {
                let value = value.filter(|_| type_def.additional.is_some());
                let value = value.ok_or_else(|| unknown(at, name, &type_def, rules))?;
                others.push((at.node(Kind::Text(name.to_owned())), value));
                continue;
            };
            match &field.presence {
                Presence::Constant(text) if value.and_then(Node::text) == Some(text) => continue,
                Presence::Constant(text) => return Err(at.mistake(format!("expected `{text}`"))),
                Presence::Output => return Err(at.untypable(format!("`{name}` cannot be set"))),
                // A module's caller may pass null for anything, and leave it to the module to refuse that.
                Presence::Required if type_def.outputs.is_some() => {}
                // An object type requires the key alone, but its struct would refuse the null.
                Presence::Required if !field.takes_null && value.is_some_and(Node::is_null) => {
                    return Err(at.untypable(format!("`{name}` is required, but is null")));
                }
                Presence::Required | Presence::Optional => {}
            }
            self.tally.uses_deprecated |= field.is_deprecated;
            let mut links = self.setters_of(field, &items, body.is_json, rules)?;
            (items.iter()).for_each(|item| self.remark_on(|| item_span(item), &mut links));
            given.extend((!links.is_empty()).then_some(name));
            all.push(Setters { field, links });
        }
        let mut links = self.shortened(all);
        if let Some((method, item)) = type_def.additional.as_ref().filter(|_| !others.is_empty()) {
            let ty = item.clone().map();
            let entries = Vec::from_iter(others.iter().map(|(key, value)| (Some(key), *value)));
            let map = self.value(method, |this| {
                this.collection_of(&entries, true, &ty, rules)
            })?;
            links.push(Link::new(method, vec![map]));
        }
        let constants = type_def
            .fields
            .iter()
            .filter(|it| matches!(it.presence, Presence::Constant(_)));
        let absent = constants.filter(|field| body.get(&field.wire).is_none());
        self.filled_in
            .extend(absent.map(|field| (body.at, field.wire.clone())));
        let is_missing =
            |it: &&Field| it.presence == Presence::Required && !given.contains(&&*it.wire);
        let Some(Field { wire, .. }) = type_def.fields.iter().find(is_missing) else {
            return Ok(links);
        };
        let message = format!(
            "`{}` requires `{wire}`, which is missing here",
            type_def.name()
        );
        Err(match rules {
            // Servers do without some fields that their schemas require.
            Rules::Manifest => body.at.untypable(message),
            _ => body.at.mistake(message),
        })
    }

    /// The setters for what one field was given.
    fn setters_of(
        &mut self,
        field: &Field,
        items: &[&Item],
        is_json: bool,
        rules: Rules,
    ) -> Outcome<Vec<Link>> {
        let mut is_raw = false;
        if let Some(parts) = parts(items, field, is_json)? {
            match self.attempt(|this| this.nested(field, &parts, rules)) {
                // A module takes keys that its variable's type lacks, and a struct would lose them.
                Err(_) if rules == Rules::Exact => is_raw = true,
                result => return result,
            }
        }
        let Item::Attribute(attribute) = items[0] else {
            return Err(items[0].at().mistake("expected an attribute"));
        };
        let typed = self.value(&field.wire, |this| {
            if is_raw {
                let raw = this.raw_with("{}", [&attribute.value].into_iter())?;
                return Ok(this.cast(raw, &field.ty));
            }
            this.check(&attribute.value, &field.ty, rules, field.takes_null)
        })?;
        Ok(vec![Link::new(&field.method, vec![typed.argument()])])
    }

    /// The setters for a field that holds structs.
    fn nested(&mut self, field: &Field, parts: &[Part], rules: Rules) -> Outcome<Vec<Link>> {
        let ((Ty::Struct(id), _) | (_, Ty::Struct(id))) = (field.ty.clone(), field.ty.item())
        else {
            return Ok(Vec::new());
        };
        let is_single = matches!(field.ty, Ty::Struct(_));
        if parts.iter().any(is_dynamic) {
            let value = self.with_dynamic(field, parts, id)?;
            return Ok(vec![Link::new(&field.method, vec![value])]);
        } else if let ([_, second, ..], true) = (parts, is_single) {
            let message = format!("there can be only one `{}` block", field.wire);
            return Err(second.body.at.mistake(message));
        }
        let setters = parts.iter().map(|it| self.setters(&it.body, id, rules));
        let setters = setters.collect::<Outcome<Vec<_>>>()?;
        let mut arguments = setters.iter().flatten().flat_map(|link| &link.arguments);
        // What is too long gets a function instead.
        if arguments.any(|argument| argument.nesting() >= DEEPEST)
            && setters.iter().map(|it| self.lines(it)).sum::<usize>() <= self.longest
        {
            let mut items = Vec::new();
            for (part, setters) in parts.iter().zip(setters) {
                let builder = self.start(id).chain(setters);
                let own = part.labels.first().map(String::as_str);
                let own = own.or_else(|| part.body.get("name")?.text());
                let hint = format!(
                    "{} {}",
                    own.unwrap_or_default(),
                    self.catalog.type_def(id).name()
                );
                let remarks = self.remarks(|| body_span(&part.body), [&builder]);
                items.push(keyed(part, self.hoist(&hint, builder)));
                (self.statements.last_mut().into_iter())
                    .for_each(|it| it.remarks.clone_from(&remarks));
            }
            let value = if is_single { items } else { vec![array(items)] };
            return Ok(vec![Link::new(&field.method, value)]);
        }
        let name = self.names.initial(&field.wire);
        let link = |(part, setters): (&Part, Vec<Link>)| {
            if setters.is_empty() && is_single {
                return Link::new(&field.method, vec![word("Empty")]);
            }
            let closure =
                Code::Closure(name.clone(), Vec::new(), word(&name).chain(setters).into());
            let key = part.labels.iter().map(|key| quoted(key));
            let method = field.with_method.as_deref().unwrap_or_default();
            Link::new(method, key.chain([closure]).collect())
        };
        let mut links: Vec<Link> = parts.iter().zip(setters).map(link).collect();
        for (part, link) in parts.iter().zip(links.chunks_mut(1)) {
            self.remark_on(|| body_span(&part.body), link);
        }
        Ok(links)
    }

    /// One expression for all the blocks, which the runtime writes as they were.
    fn with_dynamic(&mut self, field: &Field, parts: &[Part], id: TypeDefId) -> Outcome<Code> {
        let is_single = matches!(field.ty, Ty::Struct(_));
        if parts.len() > 1 && matches!(field.ty, Ty::Map(_)) {
            let message = "labelled blocks cannot be partly dynamic";
            return Err(parts[0].body.at.untypable(message));
        }
        let mut lists = Vec::new();
        for run in parts.chunk_by(|a, b| !is_dynamic(a) && !is_dynamic(b)) {
            let mut list = match run {
                [only] if is_dynamic(only) => {
                    self.dynamic(only, id, is_single && parts.len() == 1)?
                }
                _ => {
                    let each = |it: &Part| Ok(self.builder(&it.body, id, Rules::Converting)?.code);
                    array(run.iter().map(each).collect::<Outcome<_>>()?)
                }
            };
            if parts.len() > 1 || list.nesting() > 1 {
                list = self.hoist(&format!("{} blocks", field.wire), list);
            }
            lists.push(list);
        }
        let join = |left, right| terraform("functions::concat").call(vec![left, right]);
        let all = lists.into_iter().reduce(join).unwrap_or(word("Empty"));
        if field.syntax == Syntax::Attribute && !is_single && parts.iter().all(is_dynamic) {
            // No blocks leave such a field unset, where an empty list would remove what exists.
            let all = match all {
                Code::Local(_) => all,
                _ => self.hoist(&format!("{} blocks", field.wire), all),
            };
            let all = all.prefixed("&");
            let length = terraform("functions::length").call(vec![all.clone()]);
            let has_any = length.method("greater_than", vec![word("0")]);
            return Ok(word("conditional").call(vec![has_any, all, word("Null")]));
        }
        Ok(match is_single && parts.len() > 1 {
            true => all.method("one", Vec::new()),
            false => all,
        })
    }
}

fn keyed(part: &Part, value: Code) -> Code {
    match part.labels.first() {
        Some(key) => tuple(vec![quoted(key), value]),
        None => value,
    }
}
