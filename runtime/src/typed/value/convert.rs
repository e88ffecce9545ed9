//! What setters take.

use std::borrow::Cow;
use std::marker::PhantomData;

use crate::tree::{Number, Slot, State};
use crate::typed::{
    Accepts, Assignable, Buildable, Bytes, Dynamic, Expr, IntOrString, List, Map, Quantity, Set,
    Time, Type, Value, struct_type, unbuilt,
};

/// What the setter of a required field of type `T` takes: a literal, a complete builder, or an
/// expression.
///
/// | Field | Takes |
/// |---|---|
/// | `String` | `&str`, `String` |
/// | `i32`, `i64`, [`Number`] | the Rust numbers that always fit |
/// | [`List`], [`Set`] | arrays, `Vec`s, slices, iterators that end in `map`, `filter` and the like, [`list!`](crate::list), [`Empty`] |
/// | [`Map`] | arrays and `Vec`s of pairs, `BTreeMap`, `HashMap`, [`map!`](crate::map), [`Empty`] |
/// | a generated struct | the struct, or its builder once every required field is set |
/// | any of them | an [`Expr`] of an [`Assignable`] type, or a [`Value`] |
///
/// A helper that makes part of a resource can return `impl IntoValue<T>`. For a type of your own,
/// implement [`IntoLiteral`] rather than this.
#[diagnostic::on_unimplemented(
    message = "a required field of type `{T}` cannot take a `{Self}`",
    note = "only optional fields take `Option` and `Null`",
    note = "a builder fits once it is complete: `…Builder<Provided, key>` still lacks `key`",
    note = "any iterator fits a list, a set or a map after `.collect::<Vec<_>>()`"
)]
pub trait IntoValue<T>: IntoOptional<T> {}

/// What the setter of an optional field takes: every [`IntoValue`], an `Option` of one, and [`Null`].
#[diagnostic::on_unimplemented(
    message = "a field of type `{T}` cannot take a `{Self}`",
    note = "a builder fits once it is complete: `…Builder<Provided, key>` still lacks `key`",
    note = "any iterator fits a list, a set or a map after `.collect::<Vec<_>>()`"
)]
pub trait IntoOptional<T> {
    /// Converts it. `None` leaves the value unset.
    fn into_value(self) -> Value<T>;
}

/// A Rust value that stands for a literal. Implement it to pass a type of your own to setters.
///
/// ```
/// use ironform::{IntoLiteral, Value};
///
/// enum Region { Europe }
///
/// impl IntoLiteral for Region {
///     type Literal = String;
///
///     fn into_literal(self) -> String {
///         "europe-west1".into()
///     }
/// }
///
/// assert_eq!(Value::<String>::new(Region::Europe), Value::new("europe-west1"));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a value that fits here")]
pub trait IntoLiteral {
    /// The literal's type.
    type Literal: Type;

    /// Converts it.
    fn into_literal(self) -> Self::Literal;

    /// The same as the content of a field, which a builder can give without making its struct.
    #[doc(hidden)]
    fn into_literal_slot(self) -> Slot
    where
        Self: Sized,
    {
        State::Literal(Box::new(self.into_literal())).into()
    }
}

/// An explicit null. Leaving a field unset writes nothing instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Null;

/// An empty list, set or map, or a struct with nothing set, such as `emptyDir: {}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Empty;

macro_rules! literals {
    ($($literal:ty: $($given:ty),+;)*) => {$($(
        impl IntoLiteral for $given {
            type Literal = $literal;

            fn into_literal(self) -> $literal {
                self.into()
            }
        }
    )+)*};
}

literals! {
    String: String, &str, &String, Cow<'_, str>;
    bool: bool;
    i32: i32, i8, i16, u8, u16;
    i64: i64, u32;
    Number: Number, f32, f64, i128, isize, u64, u128, usize;
    IntOrString: IntOrString;
    Quantity: Quantity;
    Bytes: Bytes;
    Time: Time;
    Dynamic: Dynamic, serde_json::Value;
}

/// Implements both traits, for something that is never absent.
macro_rules! into_value {
    ($(impl[$($generics:tt)*] $given:ty => $field:ty, |$this:ident| $value:expr;)*) => {$(
        impl<$($generics)*> $crate::typed::IntoOptional<$field> for $given {
            fn into_value(self) -> $crate::typed::Value<$field> {
                let $this = self;
                $value
            }
        }

        impl<$($generics)*> $crate::typed::IntoValue<$field> for $given {}
    )*};
}
pub(crate) use into_value;

into_value! {
    impl[L: IntoLiteral, T: Accepts<L::Literal>] L => T, |this| {
        // The compiler makes no code for the branch that the constant rules out.
        if T::IS_SAME {
            Value { slot: this.into_literal_slot(), ty: PhantomData }
        } else {
            Value::literal(T::accept(this.into_literal()))
        }
    };
    impl[S: Type + Assignable<T>, T: Type] Expr<S> => T, |this| Value::from_term(this.into_term());
    impl[S: Type + Assignable<T>, T: Type] &Expr<S> => T, |this| Value::from_term(this.term().clone());
    impl[T] Value<T> => T, |this| this;
    impl[T] &Value<T> => T, |this| this.clone();
    impl[T: Type] Empty => List<T>, |_this| Value::literal(List::new());
    impl[T: Type] Empty => Set<T>, |_this| Value::literal(Set::new());
    impl[T: Type] Empty => Map<T>, |_this| Value::literal(Map::new());
    impl[T: Buildable<Builder: IntoLiteral>] Empty => T, |_this| Value::from_slot(unbuilt(struct_type::<T>));
}

impl<T, V: IntoOptional<T>> IntoOptional<T> for Option<V> {
    fn into_value(self) -> Value<T> {
        self.map(V::into_value).unwrap_or_default()
    }
}

impl<T> IntoOptional<T> for Null {
    fn into_value(self) -> Value<T> {
        Value::from_slot(State::Null.into())
    }
}
