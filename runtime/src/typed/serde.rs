//! Typed values to and from serde's data model, by way of their terms.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Bytes, Dynamic, IntOrString, Mode, Quantity, Time, Type};
use crate::tree::{Number, Term};

/// What `Serialize` does for every type.
pub fn serialize<T: Type, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_term().serialize(serializer)
}

/// What `Deserialize` does for every type. Fields that the type does not know are kept.
pub fn deserialize<'de, T: Type, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::read(&Term::deserialize(deserializer)?, Mode::Lenient).map_err(de::Error::custom)
}

macro_rules! serialize {
    ($($ty:ty),*) => {$(
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize(self, serializer)
            }
        }
    )*};
}
serialize!(Bytes, Dynamic, IntOrString, Quantity, Time);

macro_rules! deserialize {
    ($($ty:ty),*) => {$(
        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize(deserializer)
            }
        }
    )*};
}
deserialize!(Bytes, Dynamic, IntOrString, Number, Quantity, Time);
