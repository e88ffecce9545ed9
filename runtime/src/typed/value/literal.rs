//! A typed literal inside a slot, which does not know its type.
//!
//! What is generic here and in the collections is compiled once for each of a crate's hundreds of
//! types. So it does without closures and iterator adapters, each of which is compiled again too.

use std::any::{Any, TypeId};

use crate::tree::{Kind, Literal, Slot, State, Term, Unbuilt};
use crate::typed::{Mode, ReadError, Type};

impl<T: Type> Literal for T {
    fn boxed_clone(&self) -> Box<dyn Literal> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Literal) -> bool {
        matches!((other as &dyn Any).downcast_ref::<T>(), Some(other) if T::eq(self, other))
    }

    fn term(&self) -> Term {
        self.to_term()
    }

    fn copy_of_slots(&self) -> Vec<Slot> {
        self.take_apart()
    }
}

/// Makes a value of one type from its slots.
type Build = fn(Vec<Slot>) -> Option<Box<dyn Literal>>;

fn build<T: Type>(slots: Vec<Slot>) -> Option<Box<dyn Literal>> {
    Some(Box::new(T::put_together(slots)?))
}

/// Whether `unbuilt` can become the type that has this identity and kind.
fn is_of_type(unbuilt: &Unbuilt, id: TypeId, kind: Kind) -> bool {
    match unbuilt.ty {
        Some(ty) => ty().id == id,
        None => matches!(kind, Kind::List(_) | Kind::Set(_)),
    }
}

impl Slot {
    /// The literal, if it is a `T`.
    pub(crate) fn literal<T: Type>(&self) -> Option<&T> {
        self.built(TypeId::of::<T>(), T::KIND, build::<T>)?
            .downcast_ref()
    }

    pub(crate) fn literal_mut<T: Type>(&mut self) -> Option<&mut T> {
        self.built_mut(TypeId::of::<T>(), T::KIND, build::<T>)?
            .downcast_mut()
    }

    fn built(&self, id: TypeId, kind: Kind, build: Build) -> Option<&dyn Any> {
        let literal: &dyn Any = self.state.literal()?;
        match literal.downcast_ref::<Unbuilt>() {
            Some(unbuilt) if is_of_type(unbuilt, id, kind) => Some(
                unbuilt
                    .built
                    .get_or_init(|| build(unbuilt.slots.clone()))
                    .as_deref()?,
            ),
            _ => Some(literal),
        }
    }

    fn built_mut(&mut self, id: TypeId, kind: Kind, build: Build) -> Option<&mut dyn Any> {
        let literal = self.state.literal_mut()?;
        if let Some(unbuilt) = (&mut **literal as &mut dyn Any).downcast_mut::<Unbuilt>()
            && is_of_type(unbuilt, id, kind)
        {
            *literal = build(std::mem::take(&mut unbuilt.slots))?;
        }
        Some(&mut **literal)
    }

    pub(crate) fn read_literal<T: Type>(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        match T::read(term, mode) {
            Ok(literal) => Ok(State::Literal(Box::new(literal)).into()),
            Err(error) => Err(error),
        }
    }
}
