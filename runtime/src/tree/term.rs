//! The untyped tree that every typed value and expression comes down to, and that writers print.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::{Cause, Number};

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
    /// A value with a note on it. Writers print the value.
    Marked(Mark, Term),
    /// Stands where a mistake left no value. No check judges it, since it looks like an expression.
    Missing,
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

/// A note on a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// It is a secret, which `Debug` and problems do not show.
    Sensitive,
    Mistake(Mistake),
}

/// A problem that is kept in its place until writing reports it with its path. That lets every
/// conversion succeed. Its cause says whether it is an error or a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub(crate) cause: Cause,
    pub(crate) message: String,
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
            Op::Symbol(_) | Op::Missing => Vec::new(),
            Op::Terraform(construct) => construct.operands(),
            Op::Marked(_, term)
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
    /// A mistake in the place of `value`, which is what was given, if anything was.
    pub(crate) fn mistake(cause: Cause, message: impl Into<String>, value: Option<Term>) -> Self {
        let message = message.into();
        let value = value.unwrap_or_else(|| Op::Missing.into());
        value.marked(Mark::Mistake(Mistake { cause, message }))
    }

    pub(crate) fn marked(self, mark: Mark) -> Self {
        Op::Marked(mark, self).into()
    }

    pub(crate) fn sensitive(self) -> Self {
        match self.op() {
            Some(Op::Marked(Mark::Sensitive, _)) => self,
            _ => self.marked(Mark::Sensitive),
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

    /// The mistake that this term is marked with outermost.
    pub(crate) fn as_mistake(&self) -> Option<&Mistake> {
        match self.op()? {
            Op::Marked(Mark::Mistake(mistake), _) => Some(mistake),
            _ => None,
        }
    }

    /// This term without its marks.
    pub(crate) fn unmarked(&self) -> &Term {
        let mut term = self;
        while let Some(Op::Marked(_, inner)) = term.op() {
            term = inner;
        }
        term
    }

    /// What is inside the marks, which stay in place.
    pub(crate) fn unmarked_mut(&mut self) -> &mut Term {
        let mut term = self;
        while let Some(Op::Marked(..)) = term.op() {
            let Term::Op(op) = term else {
                unreachable!("the loop has just seen a mark here");
            };
            let Op::Marked(_, inner) = Arc::make_mut(op) else {
                unreachable!("the loop has just seen a mark here");
            };
            term = inner;
        }
        term
    }

    /// Whether a mistake left no value here.
    pub(crate) fn is_missing(&self) -> bool {
        matches!(self.unmarked().op(), Some(Op::Missing))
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

    /// Whether any operation at any depth passes a test.
    pub(crate) fn any_op(&self, test: &impl Fn(&Op) -> bool) -> bool {
        match self {
            Term::List(items) => items.iter().any(|item| item.any_op(test)),
            Term::Object(entries) => entries.iter().any(|(_, value)| value.any_op(test)),
            Term::Op(op) => test(op) || op.operands().iter().any(|term| term.any_op(test)),
            _ => false,
        }
    }

    /// Shows `visit` every operation at any depth.
    pub(crate) fn each_op(&self, visit: &mut impl FnMut(&Op)) {
        let visit = std::cell::RefCell::new(visit);
        self.any_op(&|op| {
            visit.borrow_mut()(op);
            false
        });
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
                Op::Marked(Mark::Sensitive, _) => f.write_str(REDACTED),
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
