//! What generated code says about a provider and its resources.

use super::construct::{Construct, call};
use crate::expr::Expr;
use crate::generated::structs::Struct;
use crate::types::Type;
use crate::value::Slot;

/// The configuration of a provider: the `Provider` struct of a generated crate.
///
/// It is not for implementing by hand.
pub trait Provider: Struct {
    #[doc(hidden)]
    const REQUIREMENT: Requirement;
}

/// An entry of `required_providers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Requirement {
    pub name: &'static str,
    pub source: &'static str,
    /// Empty when the schema's version is not known.
    pub version: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct ResourceType {
    pub mode: Mode,
    pub name: &'static str,
    pub provider: &'static Requirement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

impl Mode {
    /// The kind of block that declares one.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Managed => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
        }
    }

    pub(crate) fn address(self, resource_type: &str, name: &str) -> String {
        match self {
            Self::Managed => [resource_type, name].join("."),
            _ => [self.keyword(), resource_type, name].join("."),
        }
    }
}

#[doc(hidden)]
pub fn provider_function<P: Provider, T: Type>(
    name: &str,
    arguments: impl IntoIterator<Item = Slot>,
) -> Expr<T> {
    let arguments = arguments.into_iter().map(|slot| slot.to_term_or_null());
    let name = format!("provider::{}::{name}", P::REQUIREMENT.name);
    Expr::new(Construct::Provided(P::REQUIREMENT, call(name, arguments.collect())).into())
}

#[doc(hidden)]
#[macro_export]
macro_rules! __terraform_provider {
    ($ty:ident, $name:literal, $source:literal, $version:literal) => {
        impl $crate::terraform::Provider for $ty {
            const REQUIREMENT: $crate::terraform::Requirement = $crate::terraform::Requirement {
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
                $crate::generated::Family::Terraform($crate::terraform::ResourceType {
                    mode: $crate::terraform::Mode::$mode,
                    name: $name,
                    provider: &<$provider as $crate::terraform::Provider>::REQUIREMENT,
                });
        }
    };
}
