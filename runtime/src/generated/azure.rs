//! What generated code says about an Azure resource type.

use crate::tree::AzureType;

/// A generated Azure resource. It is not for implementing by hand.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an Azure resource")]
pub trait Resource: super::resource::Resource {
    #[doc(hidden)]
    const TYPE: AzureType;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __azure_resource {
    ($ty:ident, $name:literal, $api_version:literal, [$($scope:ident),*]) => {
        $crate::__azure_resource!($ty, $name, $api_version, [$($scope),*], read_only = false);
    };
    ($ty:ident, $name:literal, $api_version:literal, [$($scope:ident),*], read_only = $read_only:literal) => {
        impl $crate::generated::private::AzureResource for $ty {
            const TYPE: $crate::generated::private::AzureType = $crate::generated::private::AzureType {
                name: $name,
                api_version: $api_version,
                scopes: &[$($crate::generated::private::AzureScope::$scope),*],
                read_only: $read_only,
            };
        }

        impl $crate::Resource for $ty {
            type Provider = $crate::Dynamic;

            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Azure(<Self as $crate::generated::private::AzureResource>::TYPE);
        }
    };
}
