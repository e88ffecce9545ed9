//! Expressions from values whose type no field dictates.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::tree::Term;
use crate::typed::{Dynamic, Empty, Expr, IntoLiteral, List, Map, Null, Set, Type, Value};

/// Something with a type of its own, for where no field dictates one.
///
/// Strings give `Expr<String>`, arrays give lists, arrays of pairs give maps, and a builder gives
/// its struct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a literal or an expression with a type of its own",
    note = "`Null`, `None` and `Empty` take their type from elsewhere, so in a `conditional` they go last: `conditional(!&condition, value, Null)`"
)]
pub trait IntoExpr {
    /// The expression's type.
    type Type: Type;

    /// Converts it.
    fn into_expr(self) -> Expr<Self::Type>;
}

/// Nothing implements this.
pub trait Typed {}

/// These never apply. Being there makes the compiler report `IntoExpr` itself, with the remedy above.
macro_rules! untyped {
    ($([$($generics:tt)*] $ty:ty,)*) => {$(
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> IntoExpr for $ty
        where
            for<'never> &'never Self: Typed,
        {
            type Type = Dynamic;

            fn into_expr(self) -> Expr<Dynamic> {
                Expr::new(Term::Null)
            }
        }
    )*};
}

untyped! {
    [] Null,
    [] Empty,
    [T] Option<T>,
}

/// An item of a Rust collection, which decides whether the whole is a list or a map.
pub trait Item: Sized {
    type Collection: Type;

    fn collect(items: impl Iterator<Item = Self>) -> Self::Collection;
}

fn value<V: IntoExpr>(item: V) -> Value<V::Type> {
    Value::from_term(item.into_expr().term)
}

impl<V: IntoExpr> Item for V {
    type Collection = List<V::Type>;

    fn collect(items: impl Iterator<Item = V>) -> Self::Collection {
        items.map(value).collect()
    }
}

impl<K: Into<String>, V: IntoExpr> Item for (K, V) {
    type Collection = Map<V::Type>;

    fn collect(items: impl Iterator<Item = Self>) -> Self::Collection {
        items.map(|(key, item)| (key, value(item))).collect()
    }
}

macro_rules! into_expr {
    ($(impl[$($generics:tt)*] $given:ty => $ty:ty, |$this:ident| $term:expr;)*) => {$(
        impl<$($generics)*> IntoExpr for $given {
            type Type = $ty;

            fn into_expr(self) -> Expr<$ty> {
                let $this = self;
                Expr::new($term)
            }
        }
    )*};
}

into_expr! {
    impl[L: IntoLiteral] L => L::Literal, |this| this.into_literal().to_term();
    impl[T: Type] Expr<T> => T, |this| this.term;
    impl[T: Type] &Expr<T> => T, |this| this.term.clone();
    impl[T: Type] Value<T> => T, |this| this.slot.to_term_or_null();
    impl[T: Type] &Value<T> => T, |this| this.slot.to_term_or_null();
    impl[T: Type] List<T> => Self, |this| this.to_term();
    impl[T: Type] Set<T> => Self, |this| this.to_term();
    impl[T: Type] Map<T> => Self, |this| this.to_term();
    impl[V: Item, const N: usize] [V; N] => V::Collection, |this| V::collect(this.into_iter()).to_term();
    impl[V: Item] Vec<V> => V::Collection, |this| V::collect(this.into_iter()).to_term();
    impl[V: Item + Clone, const N: usize] &[V; N] => V::Collection, |this| V::collect(this.iter().cloned()).to_term();
    impl[V: Item + Clone] &[V] => V::Collection, |this| V::collect(this.iter().cloned()).to_term();
    impl[V: Item + Clone] &Vec<V> => V::Collection, |this| V::collect(this.iter().cloned()).to_term();
    impl[V: Item] BTreeSet<V> => V::Collection, |this| V::collect(this.into_iter()).to_term();
    impl[K: Into<String> + Clone, V: IntoExpr + Clone] &BTreeMap<K, V> => Map<V::Type>, |this| this.clone().into_expr().term;
    impl[K: Into<String> + Clone, V: IntoExpr + Clone, H: Clone] &HashMap<K, V, H> => Map<V::Type>, |this| this.clone().into_expr().term;
    impl[K: Into<String>, V: IntoExpr] BTreeMap<K, V> => Map<V::Type>, |this| Item::collect(this.into_iter()).to_term();
    impl[K: Into<String>, V: IntoExpr, H] HashMap<K, V, H> => Map<V::Type>, |this| Item::collect(this.into_iter()).to_term();
}
