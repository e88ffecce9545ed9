//! The untyped tree that every typed value and expression comes down to, and that writers print.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::{FieldPath, Number, Step};

pub(crate) type Key = Cow<'static, str>;

/// Data, with operations where it is not known yet. Strings are always literal text.
#[derive(Clone, PartialEq)]
pub enum Term {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    List(Vec<Term>),
    /// In the order in which it is written. Keys are distinct.
    Object(Vec<(Key, Term)>),
    Op(Arc<Op>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// Marks a secret. Writers print what is inside; `Debug` and errors do not.
    Sensitive(Term),
    /// A mistake, kept in place until writing reports it with its path. That lets every
    /// conversion succeed. `value` is what was given, if anything was.
    Flawed {
        message: String,
        value: Option<Term>,
    },
    Symbol(Symbol),
    Attribute(Term, Key),
    Index(Term, Term),
    /// The only item of a set, or null if it is empty.
    Only(Term),
    /// Text joined from at least one part that is not literal.
    Template(Vec<Term>),
    Call {
        language: Language,
        name: Cow<'static, str>,
        arguments: Vec<Term>,
    },
    Conditional {
        condition: Term,
        then: Term,
        otherwise: Term,
    },
    Not(Term),
    Negate(Term),
    Binary(Term, Operator, Term),
    Terraform(super::terraform::TerraformOp),
}

/// Whose function a call names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Terraform,
    Arm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
}

/// Something that a stack or a template declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub(crate) origin: Origin,
    /// Its name there: `google_compute_disk.data`, `var.project`.
    pub(crate) address: String,
    pub(crate) declared_at: &'static Location<'static>,
}

/// The identity of a stack or a template. Clones are equal, and nothing else is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(Arc<()>);

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<Op> for Term {
    fn from(op: Op) -> Self {
        Term::Op(Arc::new(op))
    }
}

impl Op {
    /// The terms directly inside.
    pub(crate) fn operands(&self) -> Vec<&Term> {
        match self {
            Op::Symbol(_) => Vec::new(),
            Op::Terraform(construct) => construct.operands(),
            Op::Flawed { value, .. } => value.iter().collect(),
            Op::Sensitive(term)
            | Op::Attribute(term, _)
            | Op::Only(term)
            | Op::Not(term)
            | Op::Negate(term) => vec![term],
            Op::Index(left, right) | Op::Binary(left, _, right) => vec![left, right],
            Op::Template(terms)
            | Op::Call {
                arguments: terms, ..
            } => terms.iter().collect(),
            Op::Conditional {
                condition,
                then,
                otherwise,
            } => vec![condition, then, otherwise],
        }
    }
}

impl Term {
    pub(crate) fn flawed(message: impl Into<String>, value: Option<Term>) -> Self {
        Op::Flawed {
            message: message.into(),
            value,
        }
        .into()
    }

    pub(crate) fn sensitive(self) -> Self {
        match self.op() {
            Some(Op::Sensitive(_)) => self,
            _ => Op::Sensitive(self).into(),
        }
    }

    pub(crate) fn attribute(self, name: impl Into<Key>) -> Self {
        Op::Attribute(self, name.into()).into()
    }

    pub(crate) fn index(self, index: Term) -> Self {
        Op::Index(self, index).into()
    }

    pub(crate) fn op(&self) -> Option<&Op> {
        match self {
            Term::Op(op) => Some(op),
            _ => None,
        }
    }

    /// This term without its marks for secrets and mistakes.
    pub(crate) fn unmarked(&self) -> &Term {
        match self.op() {
            Some(
                Op::Sensitive(term)
                | Op::Flawed {
                    value: Some(term), ..
                },
            ) => term.unmarked(),
            _ => self,
        }
    }

    /// The value of a key, if this is an object that has it.
    pub(crate) fn get(&self, key: &str) -> Option<&Term> {
        match self.unmarked() {
            Term::Object(entries) => entries
                .iter()
                .find(|(name, _)| name == key)
                .map(|(_, value)| value),
            _ => None,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self.unmarked() {
            Term::String(text) => Some(text),
            _ => None,
        }
    }

    /// What this is, for messages. It never shows the value, which may be a secret.
    pub(crate) fn describe(&self) -> &'static str {
        match self.unmarked() {
            Term::Null => "null",
            Term::Bool(_) => "a boolean",
            Term::Number(_) => "a number",
            Term::String(_) => "a string",
            Term::List(_) => "a list",
            Term::Object(_) => "an object",
            Term::Op(_) => "an expression",
        }
    }

    /// Calls `visit` on every operation at any depth, outermost first, with the path of the field
    /// that holds it. Where `visit` returns `false`, that operation's operands are passed over.
    pub(crate) fn walk<'a>(
        &'a self,
        path: &mut FieldPath<'a>,
        visit: &mut impl FnMut(&'a Op, &FieldPath<'a>) -> bool,
    ) {
        match self {
            Term::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    path.0.push(Step::Index(index));
                    item.walk(path, visit);
                    path.0.pop();
                }
            }
            Term::Object(entries) => {
                for (key, value) in entries {
                    path.0.push(Step::Key(Cow::Borrowed(key)));
                    value.walk(path, visit);
                    path.0.pop();
                }
            }
            Term::Op(op) if visit(op, path) => {
                op.operands()
                    .into_iter()
                    .for_each(|operand| operand.walk(path, visit));
            }
            _ => {}
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Term::Null => f.write_str("null"),
            Term::Bool(value) => value.fmt(f),
            Term::Number(value) => value.fmt(f),
            Term::String(value) => value.fmt(f),
            Term::List(items) => items.fmt(f),
            Term::Object(entries) => f
                .debug_map()
                .entries(entries.iter().map(|(key, value)| (key, value)))
                .finish(),
            Term::Op(op) => match &**op {
                Op::Sensitive(_) => f.write_str(REDACTED),
                Op::Symbol(symbol) => f.write_str(&symbol.address),
                Op::Attribute(base, name) => write!(f, "{base:?}.{name}"),
                Op::Index(base, index) => write!(f, "{base:?}[{index:?}]"),
                other => other.fmt(f),
            },
        }
    }
}

/// What `Debug` shows for a secret.
pub(crate) const REDACTED: &str = "<sensitive>";
