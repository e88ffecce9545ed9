//! Lists, sets and maps, whose items may be literals or expressions.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::tree::{Kind, ReadLiteral, Term};
use crate::typed::{IntoOptional, Mode, ReadError, Slot, Type, Value, copy_slots};

/// An ordered list. It dereferences to a `Vec` of [`Value`]s.
///
/// Setters take arrays and `Vec`s directly; [`list!`](crate::list) mixes literals with expressions.
pub struct List<T>(pub(crate) Vec<Value<T>>);

/// A set, which is written like a [`List`] but has no index in references.
pub struct Set<T>(pub(crate) Vec<Value<T>>);

/// A map with string keys, written in their order. It dereferences to a `BTreeMap` of [`Value`]s.
///
/// Setters take pairs and Rust's maps directly; [`map!`](crate::map) mixes literals with expressions.
#[derive(Clone, PartialEq)]
pub struct Map<T>(pub(crate) BTreeMap<String, Value<T>>);

macro_rules! wrappers {
    ($($name:ident($inner:ty)),*) => {$(
        impl<T> $name<T> {
            /// An empty one.
            pub fn new() -> Self {
                Self(Default::default())
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T> Deref for $name<T> {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }
    )*};
}
wrappers!(
    List(Vec<Value<T>>),
    Set(Vec<Value<T>>),
    Map(BTreeMap<String, Value<T>>)
);

macro_rules! sequences {
    ($($name:ident),*) => {$(
        impl<T: Type> $name<T> {
            /// Appends an item, unless it is `None`.
            #[must_use]
            pub fn with(mut self, item: impl IntoOptional<T>) -> Self {
                self.0.extend(Some(item.into_value()).filter(|item| !item.is_unset()));
                self
            }
        }

        impl<T: Type, V: IntoOptional<T>> FromIterator<V> for $name<T> {
            fn from_iter<I: IntoIterator<Item = V>>(items: I) -> Self {
                let items = items.into_iter();
                let empty = Self(Vec::with_capacity(items.size_hint().0));
                items.fold(empty, Self::with)
            }
        }

        impl<T: Type> Type for $name<T> {
            const KIND: Kind = Kind::$name(&T::KIND);
            no_accessors!();

            fn to_term(&self) -> Term {
                list_term(slots(&self.0))
            }

            fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
                match read_items(term, mode, Slot::read_literal::<T>) {
                    Ok(items) => Ok(Self(values(items))),
                    Err(error) => Err(error),
                }
            }

            fn take_apart(&self) -> Vec<Slot> {
                copy_slots(&slots(&self.0))
            }

            fn put_together(slots: Vec<Slot>) -> Option<Self> {
                Some(Self(values(slots)))
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self(values(copy_slots(&slots(&self.0))))
            }
        }

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                slots(&self.0) == slots(&other.0)
            }
        }

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                slots(&self.0).fmt(f)
            }
        }
    )*};
}
sequences!(List, Set);

// Only these two are compiled again for each type of item, so they are plain loops: the compiler
// would generate each closure and iterator adapter again too.
fn slots<T>(mut items: &[Value<T>]) -> Vec<&Slot> {
    let mut slots = Vec::with_capacity(items.len());
    while let [item, rest @ ..] = items {
        slots.push(&item.slot);
        items = rest;
    }
    slots
}

fn values<T>(slots: Vec<Slot>) -> Vec<Value<T>> {
    let mut values = Vec::with_capacity(slots.len());
    for slot in slots {
        values.push(Value::from_slot(slot));
    }
    values
}

fn list_term(items: Vec<&Slot>) -> Term {
    Term::List(items.into_iter().filter_map(Slot::to_term).collect())
}

fn read_items(term: &Term, mode: Mode, literal: ReadLiteral) -> Result<Vec<Slot>, ReadError> {
    let Term::List(items) = term.unmarked() else {
        return Err(ReadError::expected("a list", term));
    };
    let read =
        |(index, item)| Slot::read(item, mode, literal).map_err(|error| error.in_item(index));
    items.iter().enumerate().map(read).collect()
}

impl<T> fmt::Debug for Map<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Type> Map<T> {
    /// Sets a key, unless the value is `None`.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl IntoOptional<T>) -> Self {
        let value = value.into_value();
        if !value.is_unset() {
            self.0.insert(key.into(), value);
        }
        self
    }
}

impl<T: Type, K: Into<String>, V: IntoOptional<T>> FromIterator<(K, V)> for Map<T> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        entries
            .into_iter()
            .fold(Self::new(), |map, (key, value)| map.with(key, value))
    }
}

impl<T: Type> Type for Map<T> {
    const KIND: Kind = Kind::Map(&T::KIND);
    no_accessors!();

    fn to_term(&self) -> Term {
        let entry =
            |(key, value): (&String, &Value<T>)| Some((key.clone().into(), value.slot.to_term()?));
        Term::Object(self.0.iter().filter_map(entry).collect())
    }

    fn read(term: &Term, mode: Mode) -> Result<Self, ReadError> {
        let Term::Object(entries) = term.unmarked() else {
            return Err(ReadError::expected("a map", term));
        };
        let mut map = BTreeMap::new();
        for (key, value) in entries {
            let slot = Slot::read(value, mode, Slot::read_literal::<T>);
            let slot = slot.map_err(|error| error.in_key(key))?;
            map.insert(key.to_string(), Value::from_slot(slot));
        }
        Ok(Self(map))
    }
}

/// A list or set whose items differ in their Rust type, such as literals beside references.
///
/// ```
/// # use ironform::prelude::*;
/// # let zone = "b".into_expr();
/// let zones: List<String> = list!["europe-west1-a", template!("europe-west1-{}", zone)];
/// assert_eq!(zones.len(), 2);
/// ```
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => {
        $crate::List::new()$(.with($item))*
    };
}

/// A map whose values differ in their Rust type, such as literals beside references.
///
/// ```
/// # use ironform::prelude::*;
/// let settings: Map<Dynamic> = map! { "replicas" => 2, "image" => map! { "tag" => "1.27" } };
/// assert_eq!(settings.len(), 2);
/// ```
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Map::new()$(.with($key, $value))*
    };
}
