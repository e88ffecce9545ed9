//! From what a setter takes to a term.

use super::{IntoExpr, IntoOptional, Type};
use crate::tree::{Term, complete};

/// What a setter was given. `None` and unset values become null.
pub(crate) fn term_of<T>(value: impl IntoOptional<T>) -> Term {
    value.into_value().slot.to_term_or_null()
}

/// Likewise, as a Terraform value: a provider's struct gets every one of its keys.
pub(crate) fn value_of<T: Type>(value: impl IntoOptional<T>) -> Term {
    complete(term_of(value), T::KIND)
}

/// As [`value_of`], for something whose type no field dictates.
pub(crate) fn expression_of<V: IntoExpr>(value: V) -> Term {
    complete(value.into_expr().into_term(), V::Type::KIND)
}
