//! What generated code says about a provider and its resources.

use crate::tree::Requirement;
use crate::tree::terraform::{TerraformOp, call};
use crate::typed::{Expr, Slot, Struct, Type};

/// The configuration of a provider: the `Provider` struct of a generated crate.
///
/// It is not for implementing by hand.
pub trait Provider: Struct {
    #[doc(hidden)]
    const REQUIREMENT: Requirement;
}

#[doc(hidden)]
pub fn provider_function<P: Provider, T: Type>(
    name: &str,
    arguments: impl IntoIterator<Item = Slot>,
) -> Expr<T> {
    let arguments = arguments.into_iter().map(|slot| slot.to_term_or_null());
    let name = format!("provider::{}::{name}", P::REQUIREMENT.name);
    Expr::new(TerraformOp::Provided(P::REQUIREMENT, call(name, arguments.collect())).into())
}

#[doc(hidden)]
#[macro_export]
macro_rules! __terraform_provider {
    ($ty:ident, $name:literal, $source:literal, $version:literal) => {
        impl $crate::generated::private::Provider for $ty {
            const REQUIREMENT: $crate::generated::private::Requirement =
                $crate::generated::private::Requirement {
                    name: $name,
                    source: $source,
                    version: $version,
                };
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __terraform_resource {
    ($ty:ident, $mode:ident, $name:literal, $provider:path) => {
        impl $crate::Resource for $ty {
            type Provider = $provider;

            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Terraform($crate::generated::private::TerraformType {
                    mode: $crate::generated::private::ResourceMode::$mode,
                    name: $name,
                    provider: &<$provider as $crate::generated::private::Provider>::REQUIREMENT,
                });
        }
    };
}
