//! The content of a field, and the conversions that setters apply.

mod accepts;
mod collect;
mod convert;
mod literal;

use std::fmt;
use std::marker::PhantomData;

pub use accepts::Accepts;
pub use collect::{FromItems, Mapping, Sequence};
pub use convert::{Empty, IntoLiteral, IntoOptional, IntoValue, Null};

use super::{Expr, List, Map, Set, Struct, Type, empty};
use crate::tree::{CANNOT_APPEND, Slot, State, Term};

/// What a field holds: nothing, null, a literal `T`, or an expression that gives a `T`.
///
/// Unset, null and empty are three different things, and only what was set is written.
///
/// ```
/// use ironform::{Null, Value};
///
/// let mut image = Value::<String>::new("nginx");
/// assert_eq!(image.get().map(String::as_str), Some("nginx"));
/// image.set(Null);
/// assert!(image.is_null());
/// assert_eq!(format!("{:?}", Value::<String>::new("hunter2").sensitive()), "<sensitive>");
/// ```
// The literal's type is erased, so that cloning, comparing or dropping a struct makes the compiler
// look at that struct alone, however deep the schema goes.
pub struct Value<T> {
    #[doc(hidden)]
    pub slot: Slot,
    pub(super) ty: PhantomData<fn() -> T>,
}

impl<T> Value<T> {
    pub(crate) const fn from_slot(slot: Slot) -> Self {
        Self {
            slot,
            ty: PhantomData,
        }
    }

    /// Whether nothing was set, so that nothing is written.
    pub fn is_unset(&self) -> bool {
        self.slot.is_unset()
    }

    /// Whether it is an explicit null.
    pub fn is_null(&self) -> bool {
        matches!(self.slot.state, State::Null)
    }

    /// Whether `Debug` and errors hide it.
    pub fn is_sensitive(&self) -> bool {
        self.slot.sensitive
    }

    /// Marks it as a secret, as the schema does for passwords and keys.
    #[must_use]
    pub fn sensitive(mut self) -> Self {
        self.slot.sensitive = true;
        self
    }

    /// Leaves it unset.
    pub fn unset(&mut self) {
        self.slot.assign(Slot::default());
    }
}

impl<T: Type> Value<T> {
    /// From anything that a setter takes.
    pub fn new(value: impl IntoOptional<T>) -> Self {
        value.into_value()
    }

    pub(crate) fn literal(literal: T) -> Self {
        Self::from_slot(State::Literal(Box::new(literal)).into())
    }

    pub(crate) fn from_term(term: Term) -> Self {
        Self::from_slot(State::Expr(Box::new(term)).into())
    }

    /// Replaces it with anything that a setter takes. A sensitive field stays sensitive.
    pub fn set(&mut self, value: impl IntoOptional<T>) {
        self.slot.assign(value.into_value().slot);
    }

    /// The literal, if it is one.
    pub fn get(&self) -> Option<&T> {
        self.slot.literal()
    }

    /// The literal, if it is one.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.slot.literal_mut()
    }

    /// The expression, if it is one.
    pub fn expr(&self) -> Option<Expr<T>> {
        matches!(self.slot.state, State::Expr(_)).then(|| Expr::new(self.slot.to_term_or_null()))
    }

    /// Changes the literal, starting from `empty` if there is none. An expression cannot be
    /// changed; writing reports the attempt as `failure`.
    fn change(&mut self, empty: impl FnOnce() -> T, failure: &str, change: impl FnOnce(&mut T)) {
        if self.slot.is_vacant(failure) {
            self.slot.assign(Self::literal(empty()).slot);
        }
        if let Some(literal) = self.get_mut() {
            change(literal);
        }
    }
}

impl<S: Struct> Value<S> {
    /// Changes the struct in place, starting from an empty one if there is none.
    ///
    /// If this is an expression, writing reports an error.
    pub fn edit(&mut self, change: impl FnOnce(&mut S)) {
        self.change(empty, "cannot change a field of an expression", change);
    }
}

macro_rules! push {
    ($($sequence:ident),*) => {$(
        impl<T: Type> Value<$sequence<T>> {
            /// Appends an item. If this is an expression, writing reports an error.
            pub fn push(&mut self, item: impl IntoValue<T>) {
                self.change($sequence::new, CANNOT_APPEND, |items| items.push(item.into_value()));
            }
        }
    )*};
}
push!(List, Set);

impl<T: Type> Value<Map<T>> {
    /// Sets a key. If this is an expression, writing reports an error.
    pub fn insert(&mut self, key: impl Into<String>, value: impl IntoOptional<T>) {
        let failure = "cannot add a key to an expression; join the two with `merge`";
        self.change(Map::new, failure, |map| {
            map.insert(key.into(), value.into_value());
        });
    }
}

/// Unset.
impl<T> Default for Value<T> {
    fn default() -> Self {
        Self::from_slot(Slot::default())
    }
}

impl<T> Clone for Value<T> {
    fn clone(&self) -> Self {
        Self::from_slot(self.slot.clone())
    }
}

impl<T> PartialEq for Value<T> {
    fn eq(&self, other: &Self) -> bool {
        self.slot == other.slot
    }
}

impl<T> fmt::Debug for Value<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slot.fmt(f)
    }
}
