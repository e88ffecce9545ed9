//! What generated code says about a kind.

use crate::resource::Resource;

/// A Kubernetes object: a generated kind, or a generated crate's `Object` enum.
pub trait Object: Resource {
    /// `None` for an object of a kind that the crate does not list.
    #[doc(hidden)]
    fn object_type(&self) -> Option<ObjectType>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectType {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Namespaced,
    Cluster,
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kubernetes_kind {
    ($ty:ident, $api_version:literal, $kind:literal, $scope:ident) => {
        impl $crate::Resource for $ty {
            const FAMILY: $crate::generated::Family = $crate::generated::Family::Kubernetes;
        }

        impl $crate::kubernetes::Object for $ty {
            #[inline]
            fn object_type(&self) -> ::core::option::Option<$crate::kubernetes::ObjectType> {
                ::core::option::Option::Some($crate::kubernetes::ObjectType {
                    api_version: $api_version,
                    kind: $kind,
                    scope: $crate::kubernetes::Scope::$scope,
                })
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
            const FAMILY: $crate::generated::Family = $crate::generated::Family::Kubernetes;
        }

        impl $crate::kubernetes::Object for $ty {
            fn object_type(&self) -> ::core::option::Option<$crate::kubernetes::ObjectType> {
                match self {
                    $(Self::$variant(object) => $crate::kubernetes::Object::object_type(object),)*
                    Self::Unlisted(_) => ::core::option::Option::None,
                }
            }
        }
    };
}
