//! The `validation` blocks that only list a variable's values, as rules.
//!
//! A rule must refuse nothing that the condition accepts, so any other condition gives none.

use serde_json::Value;

use super::Declared;
use super::variables::data;
use crate::input::hcl::{Kind, Loop, Node};
use crate::model::{Rule, Test};
use crate::read::module::interface::Constraint;

pub(super) fn rules(module: &Declared) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (name, block) in module.all("variable") {
        for validation in block.body.blocks().filter(|it| it.kind == "validation") {
            let Some(condition) = validation.body.get("condition") else {
                continue;
            };
            let reader = Reader {
                module,
                variable: name,
                items: Vec::new(),
            };
            let message = validation.body.get("error_message").and_then(Node::text);
            rules.extend(reader.demands(condition).into_iter().map(|allowed| Rule {
                ignore_case: allowed.ignores_case,
                message: message.map(|text| text.trim().to_owned()),
                ..Rule::new(allowed.at, Test::OneOf(allowed.values))
            }));
        }
    }
    rules.sort_by(|a, b| a.at.cmp(&b.at));
    rules
}

/// A condition holds only if the value at a pointer is null or one of these.
struct Allowed {
    at: String,
    values: Vec<Value>,
    ignores_case: bool,
}

/// A part of the variable.
#[derive(Clone)]
struct Part<'m> {
    at: String,
    ty: &'m Constraint,
}

#[derive(Clone)]
struct Reader<'m> {
    module: &'m Declared,
    variable: &'m str,
    /// The names that the loops around the condition declare. A key is no part.
    items: Vec<(&'m str, Option<Part<'m>>)>,
}

fn call<'n>(node: &'n Node, function: &str) -> Option<&'n [Node]> {
    match &node.kind {
        Kind::Call {
            name,
            arguments,
            expands: false,
        } if name == function => Some(arguments),
        _ => None,
    }
}

impl<'m> Reader<'m> {
    /// What must all hold if `condition` does.
    fn demands(&self, condition: &'m Node) -> Vec<Allowed> {
        match (&condition.kind, call(condition, "alltrue")) {
            (Kind::Binary("&&", both), _) => both.iter().flat_map(|it| self.demands(it)).collect(),
            (
                _,
                Some(
                    [
                        Node {
                            kind: Kind::For(each),
                            ..
                        },
                    ],
                ),
            ) => (self.inside(each)).map_or(Vec::new(), |inner| inner.demands(&each.value)),
            _ => match self.unless_null(condition) {
                Some((part, otherwise)) => {
                    let mut demands = self.demands(otherwise);
                    // What is inside a null is not there, so no rule is applied to it.
                    demands
                        .retain(|it| format!("{}/", it.at).starts_with(&format!("{}/", part.at)));
                    demands
                }
                None => Vec::from_iter(self.allowed(condition).filter(|it| !it.values.is_empty())),
            },
        }
    }

    /// For `x == null || c` and the like: `x` and `c`.
    fn unless_null(&self, condition: &'m Node) -> Option<(Part<'m>, &'m Node)> {
        let is_true = |node: &Node| matches!(node.kind, Kind::Bool(true));
        let tested = |test: &'m Node, sign: &str| match &test.kind {
            Kind::Binary(own, sides) if *own == sign => match &**sides {
                [null, part] | [part, null] if null.is_null() => self.part(part),
                _ => None,
            },
            _ => None,
        };
        match &condition.kind {
            Kind::Binary("||", sides) => Some((tested(&sides[0], "==")?, &sides[1])),
            Kind::Conditional(parts) => match &**parts {
                [test, then, otherwise] if is_true(then) => Some((tested(test, "==")?, otherwise)),
                [test, then, otherwise] if is_true(otherwise) => Some((tested(test, "!=")?, then)),
                _ => None,
            },
            _ => None,
        }
    }

    fn inside(&self, each: &'m Loop) -> Option<Self> {
        if each.condition.is_some() || each.key.is_some() {
            return None;
        }
        let Part { at, ty } = self.part(&each.collection)?;
        let (Constraint::List(ty) | Constraint::Set(ty) | Constraint::Map(ty)) = ty else {
            return None;
        };
        let mut inner = self.clone();
        (inner.items).extend(each.key_name.as_deref().map(|key| (key, None)));
        let at = format!("{at}/*");
        inner.items.push((&each.value_name, Some(Part { at, ty })));
        Some(inner)
    }

    fn allowed(&self, condition: &'m Node) -> Option<Allowed> {
        let searched = call(condition, "contains").or_else(|| match call(condition, "can")? {
            [attempt] => call(attempt, "index"),
            _ => None,
        });
        match (&condition.kind, searched) {
            (_, Some([list, value])) => self.compared(value, self.list(list)?),
            (Kind::Binary("==", sides), _) => match (data(&sides[0]), data(&sides[1])) {
                (None, Some(value)) => self.compared(&sides[0], vec![value]),
                (Some(value), None) => self.compared(&sides[1], vec![value]),
                _ => None,
            },
            (Kind::Binary("||", sides), _) => {
                let (mut first, second) = (self.allowed(&sides[0])?, self.allowed(&sides[1])?);
                first.values.extend(second.values);
                first.ignores_case |= second.ignores_case;
                (first.at == second.at).then_some(first)
            }
            _ => None,
        }
    }

    fn list(&self, mut list: &'m Node) -> Option<Vec<Value>> {
        if let Some(["local", name]) = list.words().as_deref() {
            list = self.module.local(name)?;
        }
        if let Some([inner]) = call(list, "toset").or(call(list, "tolist")) {
            list = inner;
        }
        data(list)?.as_array().cloned()
    }

    fn compared(&self, subject: &'m Node, mut values: Vec<Value>) -> Option<Allowed> {
        let recased = call(subject, "lower").or(call(subject, "upper"));
        let Part { at, ty } = self.part(recased.map_or(Some(subject), <[Node]>::first)?)?;
        values.retain(|value| !value.is_null());
        // Terraform converts the value to the variable's type before it compares.
        let is_comparable = match ty {
            Constraint::String | Constraint::Any => values.iter().all(Value::is_string),
            Constraint::Number => recased.is_none() && values.iter().all(Value::is_number),
            _ => false,
        };
        is_comparable.then_some(Allowed {
            at,
            values,
            ignores_case: recased.is_some(),
        })
    }

    fn part(&self, node: &'m Node) -> Option<Part<'m>> {
        let bound = |name: &str| self.items.iter().rfind(|(own, _)| *own == name);
        match &node.kind {
            Kind::Name(name) => bound(name)?.1.clone(),
            _ if node.words()? == ["var", self.variable] && bound("var").is_none() => Some(Part {
                at: Rule::pointer("", self.variable),
                ty: &self.module.variables.get(self.variable)?.ty,
            }),
            Kind::Attribute(owner, name) => {
                let Part { at, ty } = self.part(owner)?;
                let Constraint::Object(attributes) = ty else {
                    return None;
                };
                Some(Part {
                    at: Rule::pointer(&at, name),
                    ty: &attributes.get(name)?.ty,
                })
            }
            _ => None,
        }
    }
}
