//! What generated code says about an Azure resource type.

/// A generated Azure resource.
pub trait Resource: crate::Resource {
    #[doc(hidden)]
    const TYPE: ResourceType;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceType {
    /// `Microsoft.Storage/storageAccounts/blobServices`.
    pub name: &'static str,
    pub api_version: &'static str,
    /// Empty when it can be deployed anywhere.
    pub scopes: &'static [Scope],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tenant,
    ManagementGroup,
    Subscription,
    ResourceGroup,
    Extension,
}

#[doc(hidden)]
#[macro_export]
macro_rules! __azure_resource {
    ($ty:ident, $name:literal, $api_version:literal, [$($scope:ident),*]) => {
        impl $crate::azure::Resource for $ty {
            const TYPE: $crate::azure::ResourceType = $crate::azure::ResourceType {
                name: $name,
                api_version: $api_version,
                scopes: &[$($crate::azure::Scope::$scope),*],
            };
        }

        impl $crate::Resource for $ty {
            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Azure(<Self as $crate::azure::Resource>::TYPE);
        }
    };
}
