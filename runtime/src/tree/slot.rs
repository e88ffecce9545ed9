//! The content of one field with its Rust type erased, so that one piece of code serves every struct.

use std::any::Any;
use std::fmt;

use super::read::{Mode, ReadError};
use super::{Mark, Op, REDACTED, Term};

#[derive(Clone, Default)]
pub struct Slot {
    pub(crate) state: State,
    pub(crate) sensitive: bool,
    /// Unchanged since it was read. Schemas call fields required that servers do without, so
    /// what a file left out is for the server to judge.
    pub(crate) as_read: bool,
}

#[derive(Default)]
pub(crate) enum State {
    #[default]
    Unset,
    Null,
    Literal(Box<dyn Literal>),
    Expr(Box<Term>),
}

pub(crate) trait Literal: Any + fmt::Debug + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Literal>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn term(&self) -> Term;
}

/// Reads a term that is neither null nor an operation.
pub(crate) type ReadLiteral = fn(&Term, Mode) -> Result<Slot, ReadError>;

impl Slot {
    pub(crate) fn read(term: &Term, mode: Mode, literal: ReadLiteral) -> Result<Self, ReadError> {
        match term {
            Term::Null => Ok(State::Null.into()),
            // Only a term that came from a typed value has these, and it goes back as it was.
            Term::Op(op) => match &**op {
                Op::Marked(Mark::Sensitive, secret) => Ok(Self {
                    sensitive: true,
                    ..Self::read(secret, mode, literal)?
                }),
                _ => Ok(State::Expr(Box::new(term.clone())).into()),
            },
            _ => literal(term, mode),
        }
    }

    pub(crate) fn is_unset(&self) -> bool {
        matches!(self.state, State::Unset)
    }

    /// Takes over the content of `other`, and stays sensitive if it was.
    pub(crate) fn assign(&mut self, other: Slot) {
        self.state = other.state;
        self.sensitive |= other.sensitive;
        self.as_read = false;
    }

    pub(crate) fn mark_as_read(&mut self) {
        self.as_read = true;
    }

    pub(crate) fn literal<T: 'static>(&self) -> Option<&T> {
        match &self.state {
            State::Literal(literal) => (&**literal as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    pub(crate) fn literal_mut<T: 'static>(&mut self) -> Option<&mut T> {
        match &mut self.state {
            State::Literal(literal) => (&mut **literal as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }

    /// `None` if it is unset.
    pub(crate) fn to_term(&self) -> Option<Term> {
        let term = match &self.state {
            State::Unset => return None,
            State::Null => return Some(Term::Null),
            State::Literal(literal) => literal.term(),
            State::Expr(term) => (**term).clone(),
        };
        Some(if self.sensitive {
            term.sensitive()
        } else {
            term
        })
    }

    pub(crate) fn to_term_or_null(&self) -> Term {
        self.to_term().unwrap_or(Term::Null)
    }
}

impl From<State> for Slot {
    fn from(state: State) -> Self {
        Self {
            state,
            sensitive: false,
            as_read: false,
        }
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        match self {
            Self::Unset => Self::Unset,
            Self::Null => Self::Null,
            Self::Literal(literal) => Self::Literal(literal.boxed_clone()),
            Self::Expr(term) => Self::Expr(term.clone()),
        }
    }
}

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        match (&self.state, &other.state) {
            (State::Unset, State::Unset) | (State::Null, State::Null) => true,
            (State::Literal(left), State::Literal(right)) => left.equals(&**right),
            (State::Expr(left), State::Expr(right)) => left == right,
            _ => false,
        }
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.state {
            State::Unset => f.write_str("<unset>"),
            State::Null => f.write_str("null"),
            _ if self.sensitive => f.write_str(REDACTED),
            State::Literal(literal) => literal.fmt(f),
            State::Expr(term) => write!(f, "Expr({term:?})"),
        }
    }
}
