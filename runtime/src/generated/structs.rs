//! The macros that each generated struct calls.

/// Ties a struct to its handle and to the `FIELDS` table beside it.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_struct {
    ($name:ident, $handle:ident, [$($($field:ident),+)?] $(, $choices:ident)?) => {
        impl $crate::generated::private::Struct for $name {
            type Accessors = $handle;

            $(const CHOICES: &'static [$crate::generated::Choice] = $choices;)?

            #[inline]
            fn parts() -> $crate::generated::private::Parts<Self> {
                $crate::generated::private::Parts(FIELDS, $handle, ::core::stringify!($name $($($field)+)?))
            }

            #[inline]
            fn from_slots(_slots: &mut $crate::generated::private::Slots) -> Self {
                Self { $($($field: $crate::generated::private::Slots::take(_slots)),+)? }
            }

            $(
                #[inline]
                fn slots(&self) -> $crate::generated::private::SlotList<'_> {
                    $crate::generated::private::SlotList::new(&[$(&self.$field.slot),+])
                }
            )?
        }

        $crate::__own_literal!($name);

        impl ::core::clone::Clone for $name {
            #[inline]
            fn clone(&self) -> Self {
                $crate::generated::private::clone(self)
            }
        }

        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> ::core::primitive::bool {
                $crate::generated::private::equal(self, other)
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::generated::private::debug(self, f)
            }
        }
    };
}

/// Makes a generated type its own literal. A blanket implementation would be a second candidate for
/// every builder, and the compiler would no longer say which field an incomplete one lacks.
#[doc(hidden)]
#[macro_export]
macro_rules! __own_literal {
    ($name:ident) => {
        impl $crate::IntoLiteral for $name {
            type Literal = Self;

            #[inline]
            fn into_literal(self) -> Self {
                self
            }
        }
    };
}
