//! The content of one field with its Rust type erased, so that one piece of code serves every struct.

use std::any::Any;
use std::fmt;

use super::read::{Mode, ReadError};
use super::replaced::{lacks, lost_settings};
use super::{FieldPath, Mark, Op, REDACTED, Term, show_stand_in};

#[derive(Clone, Default)]
pub struct Slot {
    pub(crate) state: State,
    pub(crate) sensitive: bool,
    /// The struct was read from a file, and the program has not set this field since. It is then no
    /// error for a required field to be unset: schemas mark fields required that servers do without.
    pub(crate) as_read: bool,
}

#[derive(Default)]
pub(crate) enum State {
    #[default]
    Unset,
    Null,
    Literal(Box<dyn Literal>),
    Expr(Box<Term>),
    /// A literal that took the place of another, with the settings that went with that one.
    Replacement(Box<(Box<dyn Literal>, Vec<FieldPath<'static>>)>),
}

impl State {
    fn literal(&self) -> Option<&dyn Literal> {
        match self {
            Self::Literal(literal) => Some(&**literal),
            Self::Replacement(replacement) => Some(&*replacement.0),
            Self::Unset | Self::Null | Self::Expr(_) => None,
        }
    }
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
                Op::Marked(Mark::Replaced(lost), value) => {
                    Ok(Self::read(value, mode, literal)?.having_lost(lost.clone()))
                }
                Op::Marked(Mark::Shared(_) | Mark::Rules(_), value) => {
                    Self::read(value, mode, literal)
                }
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

    /// Likewise for a struct or a map, whose keys writing warns of if the new value lacks them.
    pub(crate) fn replace(&mut self, other: Slot) {
        let is_literal = |slot: &Slot| slot.state.literal().is_some();
        let lost = match is_literal(self) && is_literal(&other) {
            true => lost_settings(&self.to_term_or_null(), &other.to_term_or_null()),
            false => Vec::new(),
        };
        self.assign(other.having_lost(lost));
    }

    fn having_lost(mut self, lost: Vec<FieldPath<'static>>) -> Self {
        self.state = match self.state {
            State::Literal(literal) if !lost.is_empty() => {
                State::Replacement(Box::new((literal, lost)))
            }
            state => state,
        };
        self
    }

    pub(crate) fn mark_as_read(&mut self) {
        self.as_read = true;
    }

    pub(crate) fn literal<T: 'static>(&self) -> Option<&T> {
        (self.state.literal()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn literal_mut<T: 'static>(&mut self) -> Option<&mut T> {
        match &mut self.state {
            State::Literal(literal) => (&mut **literal as &mut dyn Any).downcast_mut(),
            State::Replacement(it) => (&mut *it.0 as &mut dyn Any).downcast_mut(),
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
            State::Replacement(replacement) => {
                let (term, mut lost) = (replacement.0.term(), replacement.1.clone());
                // The program may have put some back since.
                lost.retain(|path| lacks(&term, path));
                match lost.is_empty() {
                    true => term,
                    false => term.marked(Mark::Replaced(lost)),
                }
            }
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
            Self::Replacement(it) => {
                Self::Replacement(Box::new((it.0.boxed_clone(), it.1.clone())))
            }
        }
    }
}

impl PartialEq for Slot {
    fn eq(&self, other: &Self) -> bool {
        match (&self.state, &other.state) {
            (State::Unset, State::Unset) | (State::Null, State::Null) => true,
            (State::Expr(left), State::Expr(right)) => left == right,
            (left, right) => (left.literal().zip(right.literal()))
                .is_some_and(|(left, right)| left.equals(right)),
        }
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.state {
            State::Unset => f.write_str("<unset>"),
            State::Null => f.write_str("null"),
            _ if self.sensitive => show_stand_in(f, format_args!("{REDACTED}")),
            State::Literal(literal) => literal.fmt(f),
            State::Replacement(replacement) => replacement.0.fmt(f),
            State::Expr(term) => show_stand_in(f, format_args!("Expr({term:?})")),
        }
    }
}
