//! What generated code says about a provider and its resources.

use crate::expr::Expr;
use crate::generated::structs::Struct;
use crate::term::{Language, Op};
use crate::types::Type;
use crate::value::Slot;

/// The configuration of a provider: the `Provider` struct of a generated crate.
pub trait Provider: Struct {
    #[doc(hidden)]
    const REQUIREMENT: Requirement;
}

/// An entry of `required_providers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub name: &'static str,
    pub source: &'static str,
    /// Empty when the schema's version is not known.
    pub version: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceType {
    pub mode: Mode,
    pub name: &'static str,
    pub provider: &'static Requirement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

pub fn provider_function<P: Provider, T: Type>(
    name: &str,
    arguments: impl IntoIterator<Item = Slot>,
) -> Expr<T> {
    Expr::new(
        Op::Call {
            language: Language::Terraform,
            name: format!("provider::{}::{name}", P::REQUIREMENT.name).into(),
            arguments: arguments
                .into_iter()
                .map(|slot| slot.to_term_or_null())
                .collect(),
        }
        .into(),
    )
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
            const FAMILY: $crate::generated::Family =
                $crate::generated::Family::Terraform($crate::terraform::ResourceType {
                    mode: $crate::terraform::Mode::$mode,
                    name: $name,
                    provider: &<$provider as $crate::terraform::Provider>::REQUIREMENT,
                });
        }
    };
}
