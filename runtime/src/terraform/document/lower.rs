//! From a struct's value to the attributes and blocks that its field table calls for.

use super::repeats::is_repetitive;
use super::{Binding, Body, Reading, Section};
use crate::tree::terraform::{Binder, ItemPart, Loop, TerraformOp, Yields, keyword};
use crate::tree::{
    Field, Key, Kind, Mark, Mistake, Op, Operator, Syntax, Term, complete, complete_argument,
    replacement_warning,
};
use crate::typed::Type;

pub(crate) struct Lowering {
    /// How the attributes that are not write-only are read.
    reading: Reading,
    /// The names of the dynamic blocks' iterators that are in scope.
    iterators: Vec<String>,
    /// Set inside the arguments of `concat`. Its structs have been given a null for each unset
    /// field, and those nulls are left out again when the structs become blocks.
    is_completed: bool,
}

/// A field that is written as blocks.
#[derive(Clone, Copy)]
struct BlockField {
    name: &'static str,
    fields: &'static [Field],
    nesting: Nesting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Single,
    Repeated,
    Labelled,
}

impl BlockField {
    fn of(field: &Field) -> Option<Self> {
        let (nesting, fields) = match (field.syntax, field.kind) {
            (Syntax::Attribute, _) => return None,
            (_, Kind::Struct(fields)) => (Nesting::Single, fields),
            (_, Kind::List(&Kind::Struct(fields)) | Kind::Set(&Kind::Struct(fields))) => {
                (Nesting::Repeated, fields)
            }
            (_, Kind::Map(&Kind::Struct(fields))) => (Nesting::Labelled, fields),
            _ => return None,
        };
        Some(Self {
            name: field.name,
            fields: fields(),
            nesting,
        })
    }

    fn with(self, nesting: Nesting) -> Self {
        Self { nesting, ..self }
    }
}

/// Takes the marks off a term, and keeps its mistakes in `body` under `name`.
fn peel(mut term: Term, name: &'static str, body: &mut Body) -> Term {
    while let Some(Op::Marked(mark, value)) = term.op() {
        let mistake = match mark {
            Mark::Mistake(mistake) => Some(mistake.clone()),
            Mark::Replaced(lost) => Some(replacement_warning(lost)),
            Mark::Sensitive | Mark::Shared(_) | Mark::InOwnGroup | Mark::Rules(_) => None,
        };
        if let Some(Mistake { cause, message }) = mistake {
            body.mistake(name, cause, message);
        }
        term = value.clone();
    }
    if term.is_missing() { Term::Null } else { term }
}

impl Lowering {
    pub(crate) fn new(reading: Reading) -> Self {
        Self {
            reading,
            iterators: Vec::new(),
            is_completed: false,
        }
    }

    /// The body for a literal struct: attributes first, as people write them.
    pub(crate) fn body(&mut self, value: Term, fields: &'static [Field]) -> Body {
        let mut body = Body::default();
        let Term::Object(entries) = peel(value, "", &mut body) else {
            return body;
        };
        body.items.reserve(entries.len());
        let mut blocks = Body::default();
        for (name, value) in entries {
            let Some(field) = Field::find(fields, &name) else {
                self.unlisted(name, value, &mut body, &mut blocks);
                continue;
            };
            match BlockField::of(field) {
                // Taking it apart would make blocks for each of its repeats.
                Some(target)
                    if value.unmarked().op().is_some()
                        && is_repetitive(&value)
                        && !has_write_only(field) =>
                {
                    blocks.block(self.by_value(target, complete(value, field.kind), None));
                }
                Some(target) => self.blocks(target, value, None, &mut blocks),
                None if self.is_completed && value == Term::Null => {}
                None if has_write_only(field) => {
                    body.expression(name, complete_argument(value, field.kind));
                }
                None => body.push(name, complete_argument(value, field.kind), self.reading),
            }
        }
        body.items.append(&mut blocks.items);
        body
    }

    /// An argument of a wrapper, for which there is no table.
    fn unlisted(&mut self, name: Key, value: Term, body: &mut Body, blocks: &mut Body) {
        if let Some(TerraformOp::Blocks(values)) = value.terraform_op() {
            for value in values {
                blocks.block(Section::new(
                    name.clone(),
                    &[],
                    self.body(value.clone(), &[]),
                ));
            }
        } else if name == "sensitive_body" {
            // azapi's one write-only argument.
            body.expression(name, value);
        } else {
            body.push(name, value, self.reading);
        }
    }

    /// Appends the blocks for `value`.
    ///
    /// A `guard` is the condition of the branch that the value is in. For `c ? { … } : null` it is
    /// `c`, and the block becomes a dynamic one with `for_each = c ? [true] : []`.
    fn blocks(&mut self, target: BlockField, value: Term, guard: Option<&Term>, out: &mut Body) {
        let item = target.with(Nesting::Single);
        match peel(value, target.name, out) {
            Term::Null => {}
            Term::List(values) => {
                let first = out.items.len();
                (values.into_iter()).for_each(|value| self.blocks(item, value, guard, out));
                out.repeat_from(first);
            }
            Term::Object(entries) if target.nesting == Nesting::Labelled => {
                for (label, value) in entries {
                    let first = out.items.len();
                    self.blocks(item, value, guard, out);
                    out.label_from(first, &label);
                }
            }
            value @ Term::Object(_) => match guard {
                None => out.block(Section::new(
                    target.name,
                    &[],
                    self.body(value, target.fields),
                )),
                Some(_) => {
                    let once = guarded(guard, Term::List(vec![true.to_term()]));
                    out.block(self.dynamic(target, once, &Binder::default(), "", None, value));
                }
            },
            value => self.computed(target, &value, guard, out),
        }
    }

    /// Appends the blocks for an expression.
    fn computed(&mut self, target: BlockField, value: &Term, guard: Option<&Term>, out: &mut Body) {
        if let Some(Op::Conditional {
            condition,
            then,
            otherwise,
        }) = value.op()
        {
            let negated = Op::Not(condition.clone()).into();
            for (condition, branch) in [(condition.clone(), then), (negated, otherwise)] {
                let condition = match guard {
                    Some(outer) => Op::Binary(outer.clone(), Operator::And, condition).into(),
                    None => condition,
                };
                self.blocks(target, branch.clone(), Some(&condition), out);
            }
        } else if let Some(lists) = value.arguments_of("concat")
            && !(lists.iter())
                .any(|list| matches!(list.terraform_op(), Some(TerraformOp::Expand(_))))
        {
            let outer = std::mem::replace(&mut self.is_completed, true);
            (lists.iter()).for_each(|list| self.blocks(target, list.clone(), guard, out));
            self.is_completed = outer;
        } else if let Some(Op::Only(list)) = value.op()
            && (matches!(list.terraform_op(), Some(TerraformOp::For(_)))
                || list.arguments_of("concat").is_some())
        {
            // Terraform itself refuses a second block where there can be only one.
            self.computed(target.with(Nesting::Repeated), list, guard, out);
        } else if let Some(TerraformOp::For(each)) = value.terraform_op()
            && target.nesting != Nesting::Single
            && matches!(each.value.unmarked(), Term::Object(_))
        {
            out.block(self.looped(target, each, guard));
        } else {
            out.block(self.by_value(target, value.clone(), guard));
        }
    }

    /// A dynamic block that takes every field from what `value` turns out to be.
    fn by_value(&mut self, target: BlockField, value: Term, guard: Option<&Term>) -> Section {
        let binder = Binder::default();
        let mut each = Loop {
            collection: value,
            condition: None,
            value: unpacked(&binder.value(), target.fields),
            yields: Yields::List,
            binder,
        };
        match target.nesting {
            Nesting::Single => each.collection = at_most_one(each.collection),
            Nesting::Repeated => {}
            Nesting::Labelled => each.yields = Yields::Map(each.binder.key()),
        }
        self.looped(target, &each, guard)
    }

    /// A `for` expression whose items are literal structs, as one dynamic block.
    fn looped(&mut self, target: BlockField, each: &Loop, guard: Option<&Term>) -> Section {
        let binder = &each.binder;
        let label = match &each.yields {
            Yields::Map(key) | Yields::Groups(key) => Some(key.clone()),
            Yields::List | Yields::Splat => None,
        };
        let (mut collection, mut path) = (each.collection.clone(), "");
        if guard.is_some() || each.condition.is_some() {
            // The filter gives a list, whose keys are new indices. So if the content uses the
            // original key, each item becomes `{ key = k, value = v }`.
            let mut item = binder.value();
            if (label.iter().chain([&each.value])).any(|term| term.uses(binder, ItemPart::Key)) {
                item = Term::Object(vec![("key".into(), binder.key()), ("value".into(), item)]);
                path = ".value";
            }
            let picked = Loop::list(binder, collection, each.condition.clone(), item);
            collection = guarded(guard, picked);
        }
        self.dynamic(target, collection, binder, path, label, each.value.clone())
    }

    /// A `dynamic` block with `value` as its content.
    ///
    /// The binder's key and value are `rule.key` and `rule.value` for an iterator named `rule`. If the
    /// collection carries its own keys along, `path` is `.value` and they are `rule.value.key` and
    /// `rule.value.value`.
    fn dynamic(
        &mut self,
        target: BlockField,
        collection: Term,
        binder: &Binder,
        path: &str,
        label: Option<Term>,
        value: Term,
    ) -> Section {
        let is_taken = |name: &str| {
            ["each", "count", "self"].contains(&name)
                || self.iterators.iter().any(|outer| outer == name)
                || label.iter().chain([&value]).any(|term| term.mentions(name))
        };
        let mut iterator = target.name.to_owned();
        while is_taken(&iterator) {
            iterator.push_str("_item");
        }
        let mut body = Body {
            binding: Some(Binding::pair(
                binder,
                &iterator,
                &format!("{iterator}{path}"),
            )),
            ..Body::default()
        };
        body.expression("for_each", collection);
        if iterator != target.name {
            body.bare("iterator", keyword(iterator.clone()));
        }
        if let Some(label) = label {
            body.expression("labels", Term::List(vec![label]));
        }
        self.iterators.push(iterator);
        body.block(Section::new(
            "content",
            &[],
            self.body(value, target.fields),
        ));
        self.iterators.pop();
        Section::new("dynamic", &[target.name], body)
    }
}

fn has_write_only(field: &Field) -> bool {
    field.write_only || field.kind.any_field(|inner| inner.write_only)
}

fn guarded(guard: Option<&Term>, list: Term) -> Term {
    let Some(condition) = guard else {
        return list;
    };
    let conditional = Op::Conditional {
        condition: condition.clone(),
        then: list,
        otherwise: Term::List(Vec::new()),
    };
    conditional.into()
}

/// `value[*]`, which is empty for null and otherwise holds the value.
fn at_most_one(value: Term) -> Term {
    let binder = Binder::default();
    let splat = Loop {
        collection: value,
        condition: None,
        value: binder.value(),
        yields: Yields::Splat,
        binder,
    };
    TerraformOp::For(splat).into()
}

/// A literal struct that takes each of its fields from `value`.
fn unpacked(value: &Term, fields: &'static [Field]) -> Term {
    let readable = Field::settable(fields).iter().filter(|f| !f.write_only);
    let entry = |field: &Field| (field.name.into(), value.clone().attribute(field.name));
    Term::Object(readable.map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_with_a_write_only_part_may_hold_an_ephemeral_value() {
        static LOGIN: &[Field] = &[Field::attribute::<String>("password").write_only()];
        static FIELDS: &[Field] = &[Field {
            kind: Kind::List(&Kind::Struct(|| LOGIN)),
            ..Field::attribute::<String>("logins")
        }];
        let value = Term::Object(vec![("logins".into(), keyword("var.logins"))]);
        let body = Lowering::new(Reading::Stored).body(value, FIELDS);
        let readings: Vec<_> = body.attributes().map(|it| it.reading).collect();
        assert_eq!(readings, [Reading::Expression]);
    }
}
