//! The content of one field with its Rust type erased, so that one piece of code serves every struct.

use std::any::Any;
use std::fmt;

use super::read::{Mode, ReadError};
use super::replaced::{lacks, lost_settings};
use super::{Cause, FieldPath, Mark, Op, REDACTED, Term, Unbuilt, show_stand_in};

/// The content of one field.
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
    pub fn literal(&self) -> Option<&dyn Literal> {
        match self {
            Self::Literal(literal) => Some(&**literal),
            Self::Replacement(replacement) => Some(&*replacement.0),
            Self::Unset | Self::Null | Self::Expr(_) => None,
        }
    }

    pub fn literal_mut(&mut self) -> Option<&mut Box<dyn Literal>> {
        match self {
            Self::Literal(literal) => Some(literal),
            Self::Replacement(replacement) => Some(&mut replacement.0),
            Self::Unset | Self::Null | Self::Expr(_) => None,
        }
    }
}

pub(crate) trait Literal: Any + fmt::Debug + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Literal>;
    fn equals(&self, other: &dyn Literal) -> bool;
    fn term(&self) -> Term;
    /// The fields of a struct, or the items of a list or a set.
    fn copy_of_slots(&self) -> Vec<Slot>;
}

pub(crate) const CANNOT_APPEND: &str = "cannot append to an expression; join the two with `concat`";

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

    /// Whether there is no literal to change, and one may be put here. An expression cannot be changed;
    /// writing reports the attempt as `failure`.
    pub(crate) fn is_vacant(&mut self, failure: &str) -> bool {
        match &self.state {
            State::Unset | State::Null => return true,
            State::Literal(_) | State::Replacement(_) => {}
            State::Expr(term) if term.as_mistake().is_some_and(|it| it.message == failure) => {}
            State::Expr(term) => {
                let refused = Term::mistake(Cause::FailedPatch, failure, Some((**term).clone()));
                self.assign(State::Expr(Box::new(refused)).into());
            }
        }
        false
    }

    /// Appends to the list or the set that is here.
    pub(crate) fn push(&mut self, item: Slot) {
        if self.is_vacant(CANNOT_APPEND) {
            self.assign(State::Literal(Unbuilt::boxed(None, Vec::new())).into());
        }
        let Some(list) = self.state.literal_mut() else {
            return;
        };
        let mut items = match (&mut **list as &mut dyn Any).downcast_mut::<Unbuilt>() {
            Some(unbuilt) => std::mem::take(&mut unbuilt.slots),
            None => list.copy_of_slots(),
        };
        items.push(item);
        *list = Unbuilt::boxed(None, items);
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
            (left, right) => match (left.literal(), right.literal()) {
                // Only an unbuilt one can compare itself with both kinds.
                (Some(left), Some(right)) if (right as &dyn Any).is::<Unbuilt>() => {
                    right.equals(left)
                }
                (Some(left), Some(right)) => left.equals(right),
                _ => false,
            },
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
