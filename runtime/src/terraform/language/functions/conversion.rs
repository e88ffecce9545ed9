//! Conversions, errors and marks.

use crate::tree::Number;
use crate::typed::{Dynamic, Expr, IntoExpr, List, Map, Sequence, Set, Type, expression_of};

functions! {
    /// Whether the expression can be evaluated without an error.
    can(value: Dynamic) -> bool;
    /// The value, with null for its ephemeral parts.
    ephemeralasnull[T: Type](value = T) -> T;
    /// Whether Terraform treats the value as sensitive.
    issensitive(value: Dynamic) -> bool;
    /// The value, to be shown although it comes from a secret.
    nonsensitive[T: Type](value = T) -> T;
    /// From `"true"` or `"false"`.
    tobool(value: Dynamic) -> bool;
    /// A list, which has indices, from a set.
    tolist[S: Sequence](items = S) -> List<S::Item>;
    /// A map whose values all have one type.
    tomap[T: Type](map = Map<T>) -> Map<T>;
    /// From a decimal in a string.
    tonumber(value: Dynamic) -> Number;
    /// A set, without order or duplicates.
    toset[S: Sequence](items = S) -> Set<S::Item>;
    /// From a number or a boolean.
    tostring(value: Dynamic) -> String;
    /// The value, or the fallback if evaluating the value fails.
    r#try[T: Type](value = T, fallback ? T) -> T;
}

/// The value, to be hidden in plans.
pub fn sensitive<T: Type>(value: impl IntoExpr<Type = T>) -> Expr<T> {
    let argument = expression_of(value).sensitive();
    super::apply("sensitive", vec![vec![argument]])
}
