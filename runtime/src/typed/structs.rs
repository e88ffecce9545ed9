//! What every generated struct does, written once over its field table.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use super::{Generated, Mode, Path, ReadError, Slot, Type, Value, read_struct};
use crate::tree::{
    Choice, Field, Kind, Presence, Rules, StructType, Term, Unbuilt, debug_slots, struct_term,
};

/// A generated struct.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a generated struct")]
pub trait Struct:
    crate::IntoLiteral<Literal = Self> + Clone + fmt::Debug + PartialEq + Send + Sync + 'static
{
    type Accessors: Send + Sync;

    const CHOICES: &'static [Choice] = &[];

    /// The field table, the handle's constructor and the Rust names. They share a function because each function
    /// takes the compiler half a millisecond, and a crate has thousands of structs.
    fn parts() -> Parts<Self>;

    fn fields() -> &'static [Field] {
        Self::parts().0
    }

    fn from_slots(slots: &mut Slots) -> Self;

    /// The struct's fields, in the order of the table.
    fn slots(&self) -> SlotList<'_> {
        SlotList(Vec::new())
    }
}

/// A generated struct that has a builder. It is not for implementing by hand.
pub trait Buildable: Struct {
    /// The builder with nothing set.
    type Builder;
}

/// The builder of `T` with nothing set: what `T::builder()` returns, and `_with` closures take.
///
/// A builder has one type parameter for each required field, and those change when a schema does.
/// So let a helper return the struct, or `impl IntoValue<T>`, rather than a builder.
pub type Builder<T> = <T as Buildable>::Builder;

/// A struct's field table, the constructor of its handle, and its name followed by its fields'.
pub struct Parts<S: Struct>(
    pub &'static [Field],
    pub fn(Path<S>) -> S::Accessors,
    pub &'static str,
);

pub(crate) fn struct_type<S: Struct>() -> StructType {
    let Parts(fields, _, names) = S::parts();
    StructType {
        id: TypeId::of::<S>(),
        fields,
        choices: S::CHOICES,
        names,
    }
}

/// A struct with nothing set but its constants, which its Rust type is not yet made for.
pub(crate) fn unbuilt(ty: fn() -> StructType) -> Slot {
    Unbuilt::of_struct(ty, initial_slots(ty().fields))
}

/// Each generated struct makes one of these, and a plain call is the cheapest thing to compile.
pub struct SlotList<'a>(Vec<&'a Slot>);

impl<'a> SlotList<'a> {
    pub fn new(slots: &[&'a Slot]) -> Self {
        Self(slots.to_vec())
    }
}

/// The content of a struct's fields, in order.
pub struct Slots(std::vec::IntoIter<Slot>);

impl Slots {
    pub fn take<T>(&mut self) -> Value<T> {
        Value {
            slot: self.next_slot(),
            ty: PhantomData,
        }
    }

    fn next_slot(&mut self) -> Slot {
        (self.0.next()).expect("a struct has more fields than its table; generate the crate again")
    }
}

impl From<Vec<Slot>> for Slots {
    fn from(slots: Vec<Slot>) -> Self {
        Self(slots.into_iter())
    }
}

#[diagnostic::do_not_recommend]
impl<S: Struct> Generated for S {}

#[diagnostic::do_not_recommend]
impl<S: Struct> Type for S {
    type Handle = S::Accessors;

    const KIND: Kind = Kind::Struct(S::fields);

    const RULES: Rules = Rules::among(S::CHOICES);

    fn handle(term: &Term) -> S::Accessors {
        (S::parts().1)(Path::new(term))
    }

    fn to_term(&self) -> Term {
        struct_term(S::fields(), S::CHOICES, &self.slots().0)
    }

    fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        read_struct(term, mode)
    }

    fn take_apart(&self) -> Vec<Slot> {
        copy_slots(&self.slots().0)
    }

    fn put_together(slots: Vec<Slot>) -> Option<Self> {
        Some(S::from_slots(&mut slots.into()))
    }
}

/// A slot for each of these fields, with nothing in it.
pub(crate) fn empty_slots(fields: &[Field]) -> Vec<Slot> {
    let empty = |field: &Field| Slot {
        sensitive: field.sensitive,
        ..Slot::default()
    };
    fields.iter().map(empty).collect()
}

/// The slots of a new struct: empty but for its constants.
pub(crate) fn initial_slots(table: &'static [Field]) -> Vec<Slot> {
    let fields = Field::settable(table);
    let mut slots = empty_slots(fields);
    for (field, slot) in fields.iter().zip(&mut slots) {
        if let Presence::Constant(value) = field.presence {
            slot.assign(Value::literal(value.to_owned()).slot);
        }
    }
    slots
}

pub(crate) fn empty<S: Struct>() -> S {
    S::from_slots(&mut initial_slots(S::fields()).into())
}

pub fn clone<S: Struct>(value: &S) -> S {
    S::from_slots(&mut copy_slots(&value.slots().0).into())
}

pub(crate) fn copy_slots(slots: &[&Slot]) -> Vec<Slot> {
    slots.iter().copied().cloned().collect()
}

pub fn equal<S: Struct>(left: &S, right: &S) -> bool {
    left.slots().0 == right.slots().0
}

pub fn debug<S: Struct>(value: &S, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Parts(fields, _, names) = S::parts();
    debug_slots(fields, &value.slots().0, names, f)
}
