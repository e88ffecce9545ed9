//! The signatures of Terraform's built-in functions, and how an argument decides a generic one.

#[cfg(test)]
mod tests;

use std::marker::PhantomData;

use crate::convert::types::Ty;

pub(super) struct Signature {
    pub name: &'static str,
    pub parameters: Vec<Pattern>,
    pub result: Pattern,
}

/// A type as the table spells it, which may have `T` in it.
#[derive(Debug, PartialEq)]
pub(super) enum Pattern {
    Exactly(Ty),
    T,
    List(Box<Pattern>),
    Set(Box<Pattern>),
    Map(Box<Pattern>),
    Sequence(Box<Pattern>),
    Rest(Box<Pattern>),
    OneOrMore(Box<Pattern>),
}

pub(super) fn find(name: &str) -> Option<Signature> {
    macro_rules! find {
        ($($function:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
            let own = stringify!($function).trim_start_matches("r#");
            if own == name {
                return Some(Signature {
                    name: own,
                    parameters: vec![$(<$parameter>::pattern()),*],
                    result: <$result>::pattern(),
                });
            }
        )*};
    }
    crate::input::hcl::for_each_function!(find);
    None
}

impl Pattern {
    pub fn is_generic(&self) -> bool {
        match self {
            Self::Exactly(_) => false,
            Self::T => true,
            Self::List(item)
            | Self::Set(item)
            | Self::Map(item)
            | Self::Sequence(item)
            | Self::Rest(item)
            | Self::OneOrMore(item) => item.is_generic(),
        }
    }

    /// The type, with `t` in the place of `T`.
    pub fn with(&self, t: &Ty) -> Ty {
        match self {
            Self::Exactly(ty) => ty.clone(),
            Self::T => t.clone(),
            Self::List(item) | Self::Sequence(item) | Self::Rest(item) => item.with(t).list(),
            Self::Set(item) => item.with(t).set(),
            Self::Map(item) => item.with(t).map(),
            Self::OneOrMore(each) => each.with(t),
        }
    }

    /// What an argument of the type `given` is cast to for this parameter. For `List<T>`, a
    /// `Set<String>` becomes a `List<String>`, and a `Dynamic` a `List<Dynamic>`.
    pub fn nearest(&self, given: &Ty) -> Ty {
        match self {
            Self::Exactly(ty) => ty.clone(),
            Self::T => given.clone(),
            Self::List(_) | Self::Rest(_) => as_list(given),
            Self::Set(_) => as_list(given).item().set(),
            Self::Map(_) => as_map(given),
            Self::Sequence(_) => as_sequence(given),
            Self::OneOrMore(each) => each.nearest(given),
        }
    }

    /// What `T` is when this generic parameter has the type `ty`.
    pub fn t_in(&self, ty: &Ty) -> Ty {
        match self {
            Self::T => ty.clone(),
            _ => ty.item(),
        }
    }
}

pub(super) fn as_list(ty: &Ty) -> Ty {
    (if ty.is_sequence() {
        ty.item()
    } else {
        Ty::Dynamic
    })
    .list()
}

pub(super) fn as_map(ty: &Ty) -> Ty {
    (if matches!(ty, Ty::Map(_)) {
        ty.item()
    } else {
        Ty::Dynamic
    })
    .map()
}

pub(super) fn as_sequence(ty: &Ty) -> Ty {
    if ty.is_sequence() {
        ty.clone()
    } else {
        Ty::Dynamic
    }
}

/// A Rust type that may be in the table.
trait InTable {
    fn pattern() -> Pattern;
}

struct T;
struct Number;
struct Dynamic;
struct List<Item>(PhantomData<Item>);
struct Set<Item>(PhantomData<Item>);
struct Map<Item>(PhantomData<Item>);
struct Sequence<Item>(PhantomData<Item>);
struct Rest<Item>(PhantomData<Item>);
struct OneOrMore<Item>(PhantomData<Item>);

macro_rules! in_table {
    ($($plain:ty => $pattern:expr),*; $($wrapper:ident),*) => {
        $(impl InTable for $plain {
            fn pattern() -> Pattern {
                $pattern
            }
        })*
        $(impl<Item: InTable> InTable for $wrapper<Item> {
            fn pattern() -> Pattern {
                Pattern::$wrapper(Box::new(Item::pattern()))
            }
        })*
    };
}

in_table! {
    String => Pattern::Exactly(Ty::String),
    Number => Pattern::Exactly(Ty::Number),
    bool => Pattern::Exactly(Ty::Bool),
    Dynamic => Pattern::Exactly(Ty::Dynamic),
    T => Pattern::T;
    List, Set, Map, Sequence, Rest, OneOrMore
}
