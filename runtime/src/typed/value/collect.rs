//! Rust's collections as the values of lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter;

use super::IntoValue;
use super::convert::into_value;
use crate::typed::{Bytes, Dynamic, IntoOptional, List, Map, Set, Type, Value};

/// A field of this type takes an array, a `Vec` or a slice of `V`.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot take a collection of `{V}`",
    label = "expected `{Self}`"
)]
pub trait FromItems<V>: Type {
    #[doc(hidden)]
    fn from_items(items: impl Iterator<Item = V>) -> Self;
}

impl<T: Type, V: IntoOptional<T>> FromItems<V> for List<T> {
    fn from_items(items: impl Iterator<Item = V>) -> Self {
        items.collect()
    }
}

impl<T: Type, V: IntoOptional<T>> FromItems<V> for Set<T> {
    fn from_items(items: impl Iterator<Item = V>) -> Self {
        items.collect()
    }
}

impl<T: Type, K: Into<String>, V: IntoOptional<T>> FromItems<(K, V)> for Map<T> {
    fn from_items(items: impl Iterator<Item = (K, V)>) -> Self {
        items.collect()
    }
}

impl<V: IntoOptional<Dynamic>> FromItems<V> for Dynamic {
    fn from_items(items: impl Iterator<Item = V>) -> Self {
        Self::from_list(items.collect())
    }
}

impl<K: Into<String>, V: IntoOptional<Dynamic>> FromItems<(K, V)> for Dynamic {
    fn from_items(items: impl Iterator<Item = (K, V)>) -> Self {
        Self::from_map(items.collect())
    }
}

impl FromItems<u8> for Bytes {
    fn from_items(items: impl Iterator<Item = u8>) -> Self {
        Self(items.collect())
    }
}

/// A field of this type takes a [`List`]. Naming the item here lets `list![]` infer it.
#[diagnostic::on_unimplemented(message = "a field of type `{Self}` cannot take a list")]
pub trait Sequence: Type {
    /// The type of its items.
    type Item: Type;

    #[doc(hidden)]
    fn from_list(list: List<Self::Item>) -> Self;
}

impl<T: Type> Sequence for List<T> {
    type Item = T;

    fn from_list(list: Self) -> Self {
        list
    }
}

impl<T: Type> Sequence for Set<T> {
    type Item = T;

    fn from_list(list: List<T>) -> Self {
        Self(list.0)
    }
}

impl Sequence for Dynamic {
    type Item = Self;

    fn from_list(list: List<Self>) -> Self {
        Self(list.to_term())
    }
}

/// A field of this type takes a [`Map`]. Naming the item here lets `map!{}` infer it.
#[diagnostic::on_unimplemented(message = "a field of type `{Self}` cannot take a map")]
pub trait Mapping: Type {
    /// The type of its items.
    type Item: Type;

    #[doc(hidden)]
    fn from_map(map: Map<Self::Item>) -> Self;
}

impl<T: Type> Mapping for Map<T> {
    type Item = T;

    fn from_map(map: Self) -> Self {
        map
    }
}

impl Mapping for Dynamic {
    type Item = Self;

    fn from_map(map: Map<Self>) -> Self {
        Self(map.to_term())
    }
}

fn items<C: FromItems<V>, V>(items: impl IntoIterator<Item = V>) -> Value<C> {
    Value::literal(C::from_items(items.into_iter()))
}

fn entries<C: Mapping, K: Into<String>, V: IntoOptional<C::Item>>(
    entries: impl IntoIterator<Item = (K, V)>,
) -> Value<C> {
    Value::literal(C::from_map(entries.into_iter().collect()))
}

into_value! {
    impl[C: FromItems<V>, V, const N: usize] [V; N] => C, |this| items(this);
    impl[C: FromItems<V>, V] Vec<V> => C, |this| items(this);
    impl[C: FromItems<V>, V] BTreeSet<V> => C, |this| items(this);
    impl[C: FromItems<V>, V: Clone, const N: usize] &[V; N] => C, |this| items(this.iter().cloned());
    impl[C: FromItems<V>, V: Clone] &[V] => C, |this| items(this.iter().cloned());
    impl[C: FromItems<V>, V: Clone] &Vec<V> => C, |this| items(this.iter().cloned());
    impl[C: Sequence] List<C::Item> => C, |this| Value::literal(C::from_list(this));
    impl[C: Sequence] Set<C::Item> => C, |this| Value::literal(C::from_list(List(this.0)));
    impl[C: Mapping] Map<C::Item> => C, |this| Value::literal(C::from_map(this));
    impl[C: Mapping, K: Into<String>, V: IntoOptional<C::Item>] BTreeMap<K, V> => C, |this| entries(this);
    impl[C: Mapping, K: Into<String>, V: IntoOptional<C::Item>, H] HashMap<K, V, H> => C, |this| entries(this);
    impl[C: Mapping, K: Into<String> + Clone, V: IntoOptional<C::Item> + Clone] &BTreeMap<K, V> => C, |this| entries(this.clone());
    impl[C: Mapping, K: Into<String> + Clone, V: IntoOptional<C::Item> + Clone, H: Clone] &HashMap<K, V, H> => C, |this| entries(this.clone());
}

/// One implementation for every `Iterator` would overlap with those for literals, so the common
/// ends of a chain are listed.
macro_rules! iterators {
    ($([$($generics:tt)*] $iterator:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<C: FromItems<V>, V, $($generics)*> IntoOptional<C> for $iterator
        where
            Self: Iterator<Item = V>,
        {
            fn into_value(self) -> Value<C> {
                items(self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<C: FromItems<V>, V, $($generics)*> IntoValue<C> for $iterator
        where
            Self: Iterator<Item = V>,
        {
        }
    )*};
}

iterators! {
    [A, B] iter::Chain<A, B>,
    [I] iter::Cloned<I>,
    [I] iter::Copied<I>,
    [I, F] iter::Filter<I, F>,
    [I, F] iter::FilterMap<I, F>,
    [I, U: IntoIterator, F] iter::FlatMap<I, U, F>,
    [I, F] iter::Map<I, F>,
    [T] std::vec::IntoIter<T>,
}
