//! Which expressions fit which fields.

use crate::tree::Number;
use crate::typed::{Bytes, Dynamic, Enum, Generated, IntOrString, List, Map, Quantity, Set, Time};

/// An expression of this type fits a field of type `T`.
///
/// Beyond its own type: any number fits any numeric field; a string fits an enum, a [`Quantity`],
/// a [`Time`] and an [`IntOrString`]; lists and sets fit each other; everything fits [`Dynamic`].
/// For the rest there is [`Expr::cast`](crate::Expr::cast). It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "an expression of type `{Self}` does not fit a field of type `{T}`",
    label = "expected `{T}`",
    note = "`template!` turns an expression into a string, and `.cast()` overrides its type"
)]
pub trait Assignable<T> {}

macro_rules! assignable {
    ($($from:ty => $($to:ty),+;)*) => {$($(impl Assignable<$to> for $from {})+)*};
}

// A string does not fit `Bytes`: it would reach the server without being encoded.
assignable! {
    String => String, IntOrString, Quantity, Time, Dynamic;
    bool => bool, Dynamic;
    i32 => i32, i64, Number, IntOrString, Quantity, Dynamic;
    i64 => i32, i64, Number, IntOrString, Quantity, Dynamic;
    Number => i32, i64, Number, IntOrString, Quantity, Dynamic;
    IntOrString => IntOrString, Dynamic;
    Quantity => Quantity, String, Dynamic;
    Bytes => Bytes, String, Dynamic;
    Time => Time, String, Dynamic;
    Dynamic => Dynamic;
}

#[diagnostic::do_not_recommend]
impl<G: Generated> Assignable<G> for G {}
#[diagnostic::do_not_recommend]
impl<G: Generated> Assignable<Dynamic> for G {}
#[diagnostic::do_not_recommend]
impl<E: Enum> Assignable<E> for String {}
#[diagnostic::do_not_recommend]
impl<E: Enum> Assignable<String> for E {}

impl<S: Assignable<T>, T> Assignable<List<T>> for List<S> {}
impl<S: Assignable<T>, T> Assignable<Set<T>> for List<S> {}
impl<S: Assignable<T>, T> Assignable<List<T>> for Set<S> {}
impl<S: Assignable<T>, T> Assignable<Set<T>> for Set<S> {}
impl<S: Assignable<T>, T> Assignable<Map<T>> for Map<S> {}
impl<S> Assignable<Dynamic> for List<S> {}
impl<S> Assignable<Dynamic> for Set<S> {}
impl<S> Assignable<Dynamic> for Map<S> {}
