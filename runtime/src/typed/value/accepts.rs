//! Which literals fit which fields.

use crate::tree::Number;
use crate::typed::{
    Bytes, Dynamic, Generated, IntOrString, List, OpenEnum, Quantity, Set, Struct, Time, Type,
};

/// A field of this type takes a literal of type `L`.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot take a `{L}`",
    label = "expected `{Self}`"
)]
pub trait Accepts<L>: Type {
    /// Whether `L` is this very type, so that nothing is converted.
    #[doc(hidden)]
    const IS_SAME: bool = false;

    #[doc(hidden)]
    fn accept(literal: L) -> Self;
}

impl<T: Type> Accepts<T> for T {
    const IS_SAME: bool = true;

    fn accept(literal: T) -> T {
        literal
    }
}

#[diagnostic::do_not_recommend]
impl<E: OpenEnum> Accepts<String> for E {
    fn accept(text: String) -> E {
        E::from_wire(&text)
    }
}

macro_rules! accepts {
    ($($field:ty: $($given:ty),+ => |$literal:ident| $value:expr;)*) => {$(
        accepts!(@each $field, [$($given),+], $literal, $value);
    )*};
    (@each $field:ty, [$($given:ty),+], $literal:ident, $value:expr) => {$(
        impl Accepts<$given> for $field {
            fn accept($literal: $given) -> Self {
                $value
            }
        }
    )+};
}

accepts! {
    i64: i32 => |value| value.into();
    Number: i32, i64 => |value| value.into();
    IntOrString: i32 => |value| Self::Int(value.into());
    IntOrString: i64 => |value| Self::Int(value);
    IntOrString: String => |text| Self::String(text);
    Quantity: i32, i64 => |value| Number::from(value).into();
    Quantity: Number, String => |value| value.into();
    Bytes: String => |text| Self(text.into_bytes());
    Time: String => |text| text.into();
    Dynamic: String, bool, i32, i64, Number, IntOrString, Quantity, Bytes, Time => |value| Self(value.to_term());
}

impl<G: Generated> Accepts<G> for Dynamic {
    fn accept(literal: G) -> Self {
        Self(literal.to_term())
    }
}

// With these, a caller keeps compiling when an upgrade lets one block become many.
impl<S: Struct> Accepts<S> for List<S> {
    fn accept(item: S) -> Self {
        Self::new().with(item)
    }
}

impl<S: Struct> Accepts<S> for Set<S> {
    fn accept(item: S) -> Self {
        Self::new().with(item)
    }
}
