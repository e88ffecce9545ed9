//! The typed layer over terms: `Value<T>`, `Expr<T>`, the types that `T` can be, and reading them.

#[doc(hidden)]
mod enums;
mod expr;
#[doc(hidden)]
mod fields;
#[doc(hidden)]
mod handle;
#[doc(hidden)]
mod read;
mod serde;
#[doc(hidden)]
mod structs;
mod terms;
mod types;
mod value;

pub use self::serde::{deserialize, serialize};
pub use enums::{Enum, OpenEnum, enum_term, read_enum};
pub use expr::{Assignable, Expr, IntoExpr, Ref, conditional, template};
pub use handle::Path;
pub(crate) use read::read_struct;
pub use read::{Variant, read_union};
pub use structs::{Buildable, Builder, Parts, SlotList, Slots, Struct, clone, debug, equal};
pub(crate) use structs::{copy_slots, empty, empty_slots, initial_slots, struct_type, unbuilt};
pub(crate) use terms::{expression_of, term_of, value_of};
pub use types::{Bytes, Dynamic, IntOrString, List, Map, Quantity, Set, Time, Tuple, Type};
pub use value::{
    Accepts, Empty, FromItems, IntoLiteral, IntoOptional, IntoValue, Mapping, Null, Sequence, Value,
};

pub use crate::tree::Slot;
pub use crate::tree::read::{Mode, ReadError};

/// A generated struct, enum or union.
pub trait Generated: Type + IntoLiteral<Literal = Self> {}
