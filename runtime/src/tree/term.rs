//! The untyped tree that every typed value and expression comes down to, and that writers print.

use std::borrow::Cow;
use std::panic::Location;
use std::sync::Arc;

use super::{Cause, FieldPath, Node, Number};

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
    Op(Node),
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
    /// It is the ID of something in the resource group that an ARM template is deployed to.
    InOwnGroup,
    /// It took the place of a value that had these settings, which it lacks.
    Replaced(Vec<FieldPath<'static>>),
    /// It is data, this many levels deep, that is too large to copy each time it is used.
    Shared(u32),
    /// These rules hold for it. They are applied on writing, after any patches.
    Rules(super::Rules),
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
            let Op::Marked(_, inner) = op.mark_mut() else {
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

    /// Sets the value at the end of these keys, adding objects on the way. A key of a list is an
    /// index. The error says what is in the way.
    pub(crate) fn set_at(&mut self, path: &[String], new: Term) -> Result<(), String> {
        let Some((step, rest)) = path.split_first() else {
            *self = new;
            return Ok(());
        };
        let value = self.unmarked_mut();
        if matches!(value, Term::Null) {
            *value = Term::Object(Vec::new());
        }
        match value {
            Term::Object(entries) => {
                let position = entries.iter().position(|(key, _)| key == step);
                let position = position.unwrap_or_else(|| {
                    entries.push((step.clone().into(), Term::Null));
                    entries.len() - 1
                });
                entries[position].1.set_at(rest, new)
            }
            Term::List(items) => match step.parse().ok().and_then(|at: usize| items.get_mut(at)) {
                Some(item) => item.set_at(rest, new),
                None => Err(format!("the list has no item `{step}`")),
            },
            other => Err(format!("`{step}` would be inside {}", other.describe())),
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
}
