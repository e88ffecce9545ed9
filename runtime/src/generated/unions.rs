//! What every generated union does.

/// Ties a union to its handle and its variants. The enum ends in `Unlisted(Dynamic)`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_union {
    ($name:ident, $handle:ident, [$($variant:ident),*]) => {
        impl $crate::generated::Generated for $name {}
        $crate::__own_literal!($name);

        impl $crate::Type for $name {
            type Handle = $handle;

            const KIND: $crate::generated::private::Kind = $crate::generated::private::Kind::Dynamic;

            #[inline]
            fn handle(term: &$crate::generated::private::Term) -> $handle {
                $handle($crate::generated::Path::new(term))
            }

            fn to_term(&self) -> $crate::generated::private::Term {
                match self {
                    $(Self::$variant(value) => $crate::Type::to_term(value),)*
                    Self::Unlisted(value) => $crate::Type::to_term(value),
                }
            }

            fn read(
                term: &$crate::generated::private::Term,
                mode: $crate::generated::private::Mode,
            ) -> ::core::result::Result<Self, $crate::generated::private::ReadError> {
                let variants = [$($crate::generated::private::Variant::new(Self::$variant, |term, mode| {
                    $crate::Type::read(term, mode).map(Self::$variant)
                })),*];
                $crate::generated::private::read_union(term, mode, &variants, Self::Unlisted)
            }
        }

        $crate::__impl_serde!($name);
    };
}

/// Lets the setters of a union take what the setters of one of its variants would.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_variant {
    ($name:ident::$variant:ident, list of $item:ty) => {
        impl $crate::generated::private::Sequence for $name {
            type Item = $item;

            #[inline]
            fn from_list(list: $crate::List<$item>) -> Self {
                Self::$variant($crate::generated::private::Sequence::from_list(list))
            }
        }

        impl<__V: $crate::IntoOptional<$item>> $crate::generated::private::FromItems<__V> for $name {
            fn from_items(items: impl ::core::iter::Iterator<Item = __V>) -> Self {
                Self::$variant(::core::iter::Iterator::collect(items))
            }
        }

        impl $crate::Assignable<$name> for $crate::List<$item> {}
    };
    ($name:ident::$variant:ident, map of $item:ty) => {
        impl $crate::generated::private::Mapping for $name {
            type Item = $item;

            #[inline]
            fn from_map(map: $crate::Map<$item>) -> Self {
                Self::$variant(map)
            }
        }

        impl $crate::Assignable<$name> for $crate::Map<$item> {}
    };
    ($name:ident::$variant:ident, from $($literal:ty),+) => {$(
        impl $crate::generated::private::Accepts<$literal> for $name {
            #[inline]
            fn accept(literal: $literal) -> Self {
                Self::$variant($crate::generated::private::Accepts::accept(literal))
            }
        }

        impl ::core::convert::From<$literal> for $name {
            #[inline]
            fn from(literal: $literal) -> Self {
                $crate::generated::private::Accepts::accept(literal)
            }
        }

        impl $crate::Assignable<$name> for $literal {}
    )+};
}
