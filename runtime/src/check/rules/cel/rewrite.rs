//! Turns a parsed expression into one that fails wherever the library and the server might differ.
//!
//! The calls that it adds have names with an `@`, which no rule can spell.

use kube_cel::cel::common::ast::{
    CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, SelectExpr, operators,
};

use super::functions::{LIBRARY, OWN};

/// The most parts that an expression may have, as they are after rewriting.
const MOST_PARTS: usize = 20_000;

/// `None` if it is too large.
pub(super) fn rewrite(expression: &IdedExpr) -> Option<IdedExpr> {
    let mut rewriter = Rewriter {
        variables: vec!["self".to_owned()],
        parts: 0,
    };
    rewriter.part(expression)
}

struct Rewriter {
    variables: Vec<String>,
    parts: usize,
}

impl Rewriter {
    fn part(&mut self, part: &IdedExpr) -> Option<IdedExpr> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        Some(match &part.expr {
            Expr::Literal(_) => part.clone(),
            Expr::Ident(name) if self.variables.contains(name) => part.clone(),
            Expr::Ident(name) => call("@type_named", [text(name)]),
            Expr::Select(select) => self.select(select)?,
            Expr::Call(called) => self.call(called)?,
            Expr::List(list) if list.optional_indices.is_empty() => {
                let mut list = list.clone();
                list.elements = self.all(&list.elements)?;
                call("@whole", [node(Expr::List(list))])
            }
            Expr::Map(map) => {
                let mut map = map.clone();
                for entry in &mut map.entries {
                    match &mut entry.expr {
                        EntryExpr::MapEntry(entry) if !entry.optional => {
                            entry.key = self.part(&entry.key)?;
                            entry.value = self.part(&entry.value)?;
                        }
                        _ => return Some(unsure()),
                    }
                }
                call("@whole", [node(Expr::Map(map))])
            }
            Expr::Comprehension(source) => {
                let mut new = source.clone();
                new.iter_range = self.part(&source.iter_range)?;
                let outer = self.variables.len();
                (self.variables).extend([source.iter_var.clone(), source.accu_var.clone()]);
                new.loop_cond = call("@step", [self.part(&source.loop_cond)?]);
                new.loop_step = self.part(&source.loop_step)?;
                self.variables.truncate(outer);
                node(Expr::Comprehension(new))
            }
            _ => unsure(),
        })
    }

    fn all(&mut self, parts: &[IdedExpr]) -> Option<Vec<IdedExpr>> {
        parts.iter().map(|part| self.part(part)).collect()
    }

    /// The library gives `false` for a field of what is not an object, but fails on an index.
    fn select(&mut self, select: &SelectExpr) -> Option<IdedExpr> {
        let name = text(&wire_name(&select.field));
        let value = call(
            operators::INDEX,
            [self.part(&select.operand)?, name.clone()],
        );
        if !select.test {
            return Some(value);
        }
        // An expression may turn out to be null, so a field that holds one is not certainly set.
        let is_there = call(operators::IN, [name, self.part(&select.operand)?]);
        Some(call(
            operators::LOGICAL_AND,
            [is_there, call("@known", [value])],
        ))
    }

    fn call(&mut self, called: &CallExpr) -> Option<IdedExpr> {
        let (name, target) = match called.target.as_deref() {
            // In `sets.contains(a, b)`, the first word is a part of the function's name.
            Some(IdedExpr {
                expr: Expr::Ident(prefix),
                ..
            }) if !self.variables.contains(prefix) => {
                (format!("{prefix}.{}", called.func_name), None)
            }
            Some(target) => (called.func_name.clone(), Some(self.part(target)?)),
            None => (called.func_name.clone(), None),
        };
        let mut arguments = self.all(&called.args)?;
        let is_accumulator = |it: &IdedExpr| matches!(&it.expr, Expr::Ident(it) if it == "@result");
        Some(match (name.as_str(), arguments.as_mut_slice()) {
            (operators::EQUALS, _) => call("@equal", arguments),
            (operators::NOT_EQUALS, _) => call(operators::LOGICAL_NOT, [call("@equal", arguments)]),
            (operators::IN, _) => call("@among", arguments),
            (operators::OPT_SELECT, [_, field]) => {
                if let Expr::Literal(LiteralValue::String(name)) = &field.expr {
                    *field = text(&wire_name(name.inner()));
                }
                call("@optional", arguments)
            }
            (operators::OPT_INDEX, _) => call("@optional", arguments),
            (operators::ADD, [left, _]) if !is_accumulator(left) => {
                let addends = arguments.into_iter().map(|it| call("@addend", [it]));
                call(operators::ADD, addends)
            }
            _ if OPERATORS.contains(&name.as_str()) => call(&name, arguments),
            _ if OWN.contains(&name.as_str()) => {
                call(&format!("@{name}"), target.into_iter().chain(arguments))
            }
            _ if LIBRARY.contains(&name.as_str()) => {
                let guard = match name.as_str() {
                    "quantity" => "@plain_quantity",
                    "cidr" | "containsCIDR" | "isCIDR" => "@plain_cidr",
                    _ => "@ascii",
                };
                let checked = |it| call(guard, [it]);
                node(Expr::Call(CallExpr {
                    func_name: name,
                    target: target.map(|it| Box::new(checked(it))),
                    args: arguments.into_iter().map(checked).collect(),
                }))
            }
            _ => unsure(),
        })
    }
}

/// These mean the same to both, and fail on a value that is not known.
const OPERATORS: [&str; 16] = [
    operators::CONDITIONAL,
    operators::LOGICAL_AND,
    operators::LOGICAL_OR,
    operators::LOGICAL_NOT,
    operators::NOT_STRICTLY_FALSE,
    operators::ADD,
    operators::SUBSTRACT,
    operators::MULTIPLY,
    operators::DIVIDE,
    operators::MODULO,
    operators::NEGATE,
    operators::LESS,
    operators::LESS_EQUALS,
    operators::GREATER,
    operators::GREATER_EQUALS,
    operators::INDEX,
];

/// The key that a rule spells `__namespace__` or `max__dash__age`.
fn wire_name(field: &str) -> String {
    const ESCAPES: [(&str, &str); 4] = [
        ("__dash__", "-"),
        ("__dot__", "."),
        ("__slash__", "/"),
        ("__underscores__", "__"),
    ];
    let (mut name, mut rest) = (String::new(), field);
    while let Some(at) = rest.find("__") {
        let (before, escaped) = rest.split_at(at);
        let known = ESCAPES.iter().find(|(it, _)| escaped.starts_with(it));
        let (escape, meaning) = known.unwrap_or(&("_", "_"));
        name.extend([before, meaning]);
        rest = &escaped[escape.len()..];
    }
    name.push_str(rest);
    let keyword = field
        .strip_prefix("__")
        .and_then(|it| it.strip_suffix("__"));
    let keyword = keyword.filter(|word| name == field && !word.contains('_'));
    keyword.map_or(name, str::to_owned)
}

/// A part that fails. The whole may still have an answer, as `false && …` does.
fn unsure() -> IdedExpr {
    call("@unsure", [])
}

fn call(name: &str, arguments: impl IntoIterator<Item = IdedExpr>) -> IdedExpr {
    node(Expr::Call(CallExpr {
        func_name: name.to_owned(),
        target: None,
        args: arguments.into_iter().collect(),
    }))
}

fn text(text: &str) -> IdedExpr {
    node(Expr::Literal(LiteralValue::String(text.into())))
}

fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}
