//! A struct or a list that a builder has filled, kept as its slots.
//!
//! Making the Rust value takes some twenty functions for each type, which every program would compile.
//! Most values are only written, so that waits until a program asks to see one.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::OnceLock;

use super::{Choice, Field, Literal, Slot, State, Term, debug_slots, struct_term};

/// What there is to know of a generated struct, without its Rust type.
#[derive(Clone, Copy)]
pub(crate) struct StructType {
    pub id: TypeId,
    pub fields: &'static [Field],
    pub choices: &'static [Choice],
    pub names: &'static str,
}

pub(crate) struct Unbuilt {
    /// `None` for a list or a set.
    pub ty: Option<fn() -> StructType>,
    pub slots: Vec<Slot>,
    /// A copy in its Rust type, once a program has looked at it through a shared reference.
    pub built: OnceLock<Option<Box<dyn Literal>>>,
}

impl Unbuilt {
    pub fn of_struct(ty: fn() -> StructType, slots: Vec<Slot>) -> Slot {
        State::Literal(Self::boxed(Some(ty), slots)).into()
    }

    pub fn boxed(ty: Option<fn() -> StructType>, slots: Vec<Slot>) -> Box<dyn Literal> {
        let built = OnceLock::new();
        Box::new(Self { ty, slots, built })
    }
}

impl Literal for Unbuilt {
    fn boxed_clone(&self) -> Box<dyn Literal> {
        Self::boxed(self.ty, self.slots.clone())
    }

    fn equals(&self, other: &dyn Literal) -> bool {
        match (other as &dyn Any).downcast_ref::<Self>() {
            Some(other) => self.slots == other.slots,
            None => self.slots == other.copy_of_slots(),
        }
    }

    fn term(&self) -> Term {
        match self.ty.map(|ty| ty()) {
            Some(ty) => struct_term(ty.fields, ty.choices, &Vec::from_iter(&self.slots)),
            None => Term::List(self.slots.iter().filter_map(Slot::to_term).collect()),
        }
    }

    fn copy_of_slots(&self) -> Vec<Slot> {
        self.slots.clone()
    }
}

impl fmt::Debug for Unbuilt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty.map(|ty| ty()) {
            Some(ty) => debug_slots(ty.fields, &Vec::from_iter(&self.slots), ty.names, f),
            None => self.slots.fmt(f),
        }
    }
}
