//! The types that fields and expressions have.

/// The part of `impl Type` that all types without fields have in common.
macro_rules! no_accessors {
    () => {
        type Handle = ();

        #[inline]
        fn handle(_: &crate::tree::Term) {}
    };
}

mod bytes;
mod collections;
mod dynamic;
mod int_or_string;
mod quantity;
mod time;
mod tuple;

use std::fmt::Debug;

pub use bytes::Bytes;
pub use collections::{List, Map, Set};
pub use dynamic::Dynamic;
pub use int_or_string::IntOrString;
pub use quantity::Quantity;
pub use time::Time;
pub use tuple::Tuple;

use super::{Mode, ReadError};
use crate::tree::{Kind, Number, Rules, Slot, Term};

/// A type that a [`Value`](crate::Value) or an [`Expr`](crate::Expr) can have.
///
/// These are `String`, `bool`, `i32`, `i64`, this crate's value types such as [`Number`] and
/// [`List`], and every generated struct and enum. It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that a field or an expression can have",
    note = "use `String`, `bool`, `Number`, `List<T>`, `Set<T>`, `Map<T>`, `Dynamic` or a generated type"
)]
pub trait Type: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The accessors that an expression of this type has.
    #[doc(hidden)]
    type Handle: Send + Sync;

    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    const RULES: Rules = Rules::NONE;

    #[doc(hidden)]
    fn handle(term: &Term) -> Self::Handle;

    #[doc(hidden)]
    fn to_term(&self) -> Term;

    #[doc(hidden)]
    fn read(term: &Term, mode: Mode) -> Result<Self, ReadError>;

    /// A copy of a struct's fields, in the order of its table, or of a list's or a set's items. Any other
    /// type has none.
    #[doc(hidden)]
    fn take_apart(&self) -> Vec<Slot> {
        Vec::new()
    }

    /// The struct that has these fields, or the list or the set that has these items.
    #[doc(hidden)]
    fn put_together(_: Vec<Slot>) -> Option<Self> {
        None
    }
}

impl Type for String {
    const KIND: Kind = Kind::String;
    no_accessors!();

    fn to_term(&self) -> Term {
        Term::String(self.clone())
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        term.as_str()
            .map(str::to_owned)
            .ok_or_else(|| match term.unmarked() {
                Term::Bool(_) | Term::Number(_) => ReadError::new(format!(
                    "expected a string, found {}; put it in quotes",
                    term.describe()
                )),
                _ => ReadError::expected("a string", term),
            })
    }
}

impl Type for bool {
    const KIND: Kind = Kind::Bool;
    no_accessors!();

    fn to_term(&self) -> Term {
        Term::Bool(*self)
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        match term.unmarked() {
            Term::Bool(value) => Ok(*value),
            _ => Err(ReadError::expected("a boolean", term)),
        }
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Type for $integer {
            const KIND: Kind = Kind::Integer;
            no_accessors!();

            fn to_term(&self) -> Term {
                Term::Number(Number::from(*self))
            }

            fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
                let Term::Number(number) = term.unmarked() else {
                    return Err(ReadError::expected("an integer", term));
                };
                number.as_i64().and_then(|value| Self::try_from(value).ok()).ok_or_else(|| {
                    ReadError::new(format!("expected an integer from {} to {}", Self::MIN, Self::MAX))
                })
            }
        }
    )*};
}
integers!(i32, i64);

impl Type for Number {
    const KIND: Kind = Kind::Number;
    no_accessors!();

    fn to_term(&self) -> Term {
        self.term()
    }

    fn read(term: &Term, _: Mode) -> Result<Self, ReadError> {
        match term.unmarked() {
            Term::Number(number) => Ok(number.clone()),
            _ => Err(ReadError::expected("a number", term)),
        }
    }
}
