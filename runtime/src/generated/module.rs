//! What generated code says about a Terraform module.

/// Makes a struct of inputs something that a stack can hold.
#[doc(hidden)]
#[macro_export]
macro_rules! __terraform_module {
    (
        $ty:ident,
        $source:ident($($text:expr),+),
        providers = [$($provider:expr),*],
        aliases = [$($alias:literal),*],
        configures_providers = $configures:literal
    ) => {
        impl $crate::Resource for $ty {
            type Provider = $crate::Dynamic;

            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Module(&$crate::generated::private::ModuleType {
                    source: $crate::generated::private::ModuleSource::$source($($text),+),
                    providers: &[$($provider),*],
                    aliases: &[$($alias),*],
                    configures_providers: $configures,
                });
        }
    };
}

/// Gives a struct of inputs the handle of the module's outputs. `impl_struct!` takes a handle's name
/// for its type and for its constructor, as a tuple struct's is both, so this declares both.
#[doc(hidden)]
#[macro_export]
macro_rules! __module_handle {
    ($ty:ident, $handle:ident, $outputs:path) => {
        #[doc = ::core::concat!("The accessors of a `Ref<", ::core::stringify!($ty), ">`: one for each output.")]
        pub type $handle = <$outputs as $crate::Type>::Handle;

        #[allow(non_snake_case)]
        fn $handle(path: $crate::generated::Path<$ty>) -> $handle {
            path.accessors_of::<$outputs>()
        }
    };
}
