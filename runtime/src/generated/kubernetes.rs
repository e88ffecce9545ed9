//! What generated code says about a kind.

use super::Resource;
use crate::tree::{Kind, Rules};

/// A Kubernetes object: a generated kind, or a generated crate's `Object` enum.
///
/// It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Kubernetes object",
    note = "a chart takes whole objects, such as a `Deployment`; a provider's resources go into a `Stack`"
)]
pub trait Object: Resource {
    /// The kinds that this type can hold.
    #[doc(hidden)]
    const TYPES: &'static [ObjectType];

    /// `None` for an object of a kind that the crate does not list.
    #[doc(hidden)]
    fn object_type(&self) -> Option<ObjectType>;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ObjectType {
    pub api_version: &'static str,
    pub kind: &'static str,
    /// A JSON Schema does not say.
    pub scope: Option<Scope>,
    pub layout: Kind,
    pub rules: Rules,
}

impl ObjectType {
    /// The kind that a variant of an `Object` enum holds, found through its constructor.
    pub const fn of_variant<K: Object, U>(_: fn(K) -> U) -> Self {
        K::TYPES[0]
    }
}

/// Where the objects of a kind live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In a namespace, as a `Deployment` does.
    Namespaced,
    /// In the cluster as a whole, as a `StorageClass` does.
    Cluster,
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kubernetes_kind {
    ($ty:ident, $api_version:literal, $kind:literal, $scope:ident) => {
        $crate::__kubernetes_kind!(
            @with $ty, $api_version, $kind,
            ::core::option::Option::Some($crate::generated::private::Scope::$scope)
        );
    };
    ($ty:ident, $api_version:literal, $kind:literal) => {
        $crate::__kubernetes_kind!(@with $ty, $api_version, $kind, ::core::option::Option::None);
    };
    (@with $ty:ident, $api_version:literal, $kind:literal, $scope:expr) => {
        impl $crate::Resource for $ty {
            type Provider = $crate::Dynamic;

            const FAMILY: $crate::generated::Family = $crate::generated::Family::Kubernetes;

            const KINDS: &'static [$crate::generated::private::ObjectType] =
                <Self as $crate::generated::private::Object>::TYPES;

            #[inline]
            fn kubernetes_scope(&self) -> ::core::option::Option<$crate::generated::private::Scope> {
                $crate::generated::private::Object::object_type(self)?.scope
            }
        }

        impl $crate::generated::private::Object for $ty {
            const TYPES: &'static [$crate::generated::private::ObjectType] =
                &[$crate::generated::private::ObjectType {
                    api_version: $api_version,
                    kind: $kind,
                    scope: $scope,
                    layout: <$ty as $crate::Type>::KIND,
                    rules: <$ty as $crate::Type>::RULES,
                }];

            #[inline]
            fn object_type(&self) -> ::core::option::Option<$crate::generated::private::ObjectType> {
                ::core::option::Option::Some(<Self as $crate::generated::private::Object>::TYPES[0])
            }
        }
    };
}

/// For a union whose variants are all kinds.
#[doc(hidden)]
#[macro_export]
macro_rules! __kubernetes_kinds {
    ($ty:ident, [$($variant:ident),*]) => {
        impl $crate::Resource for $ty {
            type Provider = $crate::Dynamic;

            const FAMILY: $crate::generated::Family = $crate::generated::Family::Kubernetes;

            const KINDS: &'static [$crate::generated::private::ObjectType] =
                <Self as $crate::generated::private::Object>::TYPES;

            #[inline]
            fn kubernetes_scope(&self) -> ::core::option::Option<$crate::generated::private::Scope> {
                $crate::generated::private::Object::object_type(self)?.scope
            }
        }

        impl $crate::generated::private::Object for $ty {
            const TYPES: &'static [$crate::generated::private::ObjectType] =
                &[$($crate::generated::private::ObjectType::of_variant(Self::$variant)),*];

            fn object_type(&self) -> ::core::option::Option<$crate::generated::private::ObjectType> {
                match self {
                    $(Self::$variant(object) => $crate::generated::private::Object::object_type(object),)*
                    Self::Unlisted(_) => ::core::option::Option::None,
                }
            }
        }
    };
}
