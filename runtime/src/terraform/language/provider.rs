//! Handles to the configurations of providers.

use std::fmt;
use std::marker::PhantomData;

use crate::generated::{Provider, Resource};
use crate::tree::{Op, Symbol, Term};
use crate::typed::Dynamic;

/// A handle to one configuration of the provider `P`, for a resource, a module or an import.
pub struct ProviderRef<P> {
    pub(crate) name: ProviderName,
    provider: PhantomData<fn() -> P>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProviderName {
    /// Without the alias.
    pub name: String,
    /// With it.
    pub symbol: Symbol,
}

impl ProviderName {
    pub fn term(&self) -> Term {
        Op::Symbol(self.symbol.clone()).into()
    }
}

impl<P> ProviderRef<P> {
    pub(crate) fn new(name: ProviderName) -> Self {
        Self {
            name,
            provider: PhantomData,
        }
    }
}

impl<P> Clone for ProviderRef<P> {
    fn clone(&self) -> Self {
        Self::new(self.name.clone())
    }
}

impl<P> fmt::Debug for ProviderRef<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ProviderRef({})", self.name.symbol.address)
    }
}

/// A configuration of this type can manage an `R`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not the provider of `{R}`")]
pub trait Configures<R> {}

impl<P: Fits<R::Provider>, R: Resource> Configures<R> for P {}
impl<P> Configures<Dynamic> for P {}

/// It is `P`, or one of the two is not known.
#[diagnostic::on_unimplemented(message = "this resource needs a `{P}`, not a `{Self}`")]
pub trait Fits<P> {}

impl<P> Fits<P> for P {}
impl<P: Provider> Fits<Dynamic> for P {}
impl<P: Provider> Fits<P> for Dynamic {}
