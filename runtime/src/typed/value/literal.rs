//! A typed literal inside a slot, which does not know its type.
//!
//! What is generic here and in the collections is compiled once for each of a crate's hundreds of
//! types. So it does without closures and iterator adapters, each of which is compiled again too.

use std::any::Any;

use crate::tree::{Literal, Slot, State, Term};
use crate::typed::{Mode, ReadError, Type};

impl<T: Type> Literal for T {
    fn boxed_clone(&self) -> Box<dyn Literal> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        matches!(other.downcast_ref::<T>(), Some(other) if T::eq(self, other))
    }

    fn term(&self) -> Term {
        self.to_term()
    }
}

impl Slot {
    pub(crate) fn read_literal<T: Type>(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        match T::read(term, mode) {
            Ok(literal) => Ok(State::Literal(Box::new(literal)).into()),
            Err(error) => Err(error),
        }
    }
}
