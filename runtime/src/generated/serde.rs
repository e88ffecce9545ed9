//! Serde for generated types.

/// Implements `Serialize` and `Deserialize` through [`Type`].
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($ty:ty) => {
        impl $crate::generated::private::Serialize for $ty {
            fn serialize<__S: $crate::generated::private::Serializer>(
                &self,
                serializer: __S,
            ) -> ::core::result::Result<__S::Ok, __S::Error> {
                $crate::generated::private::serialize(self, serializer)
            }
        }

        impl<'de> $crate::generated::private::Deserialize<'de> for $ty {
            fn deserialize<__D: $crate::generated::private::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::core::result::Result<Self, __D::Error> {
                $crate::generated::private::deserialize(deserializer)
            }
        }
    };
}
