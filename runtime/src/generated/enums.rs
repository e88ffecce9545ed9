//! The macro that each generated enum of strings calls.

/// Ties an enum's variants to their wire values. The enum ends in `Unlisted(String)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_enum {
    (open $name:ident, $variants:tt) => {
        $crate::__impl_enum!($name, $variants);

        impl $crate::generated::private::OpenEnum for $name {}
    };
    ($name:ident, [$($variant:ident = $wire:literal),*]) => {
        impl $name {
            /// The value as it is written.
            #[inline]
            pub fn as_str(&self) -> &::core::primitive::str {
                match self {
                    $(Self::$variant => $wire,)*
                    Self::Unlisted(text) => text,
                }
            }
        }

        impl $crate::generated::private::Enum for $name {
            const VALUES: &'static [&'static ::core::primitive::str] = &[$($wire),*];

            #[inline]
            fn from_wire(text: &::core::primitive::str) -> Self {
                match text {
                    $($wire => Self::$variant,)*
                    _ => Self::Unlisted(::core::convert::From::from(text)),
                }
            }
        }

        impl $crate::generated::Generated for $name {}
        $crate::__own_literal!($name);

        impl $crate::Type for $name {
            type Handle = ();

            const KIND: $crate::generated::private::Kind = $crate::generated::private::Kind::String;

            #[inline]
            fn handle(_: &$crate::generated::private::Term) {}

            #[inline]
            fn to_term(&self) -> $crate::generated::private::Term {
                $crate::generated::private::enum_term(self.as_str())
            }

            #[inline]
            fn read(
                term: &$crate::generated::private::Term,
                mode: $crate::generated::private::Mode,
            ) -> ::core::result::Result<Self, $crate::generated::private::ReadError> {
                $crate::generated::private::read_enum(term, mode)
            }
        }

        impl ::core::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        $crate::__impl_serde!($name);
    };
}
