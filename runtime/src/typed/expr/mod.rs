//! Typed expressions.

mod assignable;
mod collections;
mod into_expr;
mod operators;
#[doc(hidden)]
pub mod template;

use std::fmt;
use std::ops::Deref;

pub use assignable::Assignable;
pub use into_expr::IntoExpr;
pub use operators::conditional;

use super::Type;
use crate::tree::{Kind, Term, show_stand_in};

/// A value of type `T` that is known only when Terraform or Azure runs.
///
/// It is a tree, never a string with a placeholder in it. So it has no `Display` and no `==`: join
/// it with text through [`template!`](crate::template) or `+`, and compare it with
/// [`equals`](Self::equals). Setters take it by value or by reference.
///
/// Where `T` is a generated struct, the expression has an accessor for each attribute. They are
/// documented on the struct's `…Handle` type.
pub struct Expr<T: Type> {
    term: Term,
    handle: T::Handle,
}

/// A handle to a resource or to a part of one: what `add` returns.
pub type Ref<T> = Expr<T>;

impl<T: Type> Expr<T> {
    pub(crate) fn new(term: Term) -> Self {
        let term = shareable_if_untyped(term, T::KIND);
        Self {
            handle: T::handle(&term),
            term,
        }
    }

    pub(crate) fn term(&self) -> &Term {
        &self.term
    }

    pub(crate) fn into_term(self) -> Term {
        self.term
    }

    /// The same expression, taken to be of another type. Nothing is converted or checked.
    ///
    /// This gives a type to what has none, such as a module's output. With
    /// `cast::<Dynamic>().attribute("name")` it reaches an attribute that the schema lacks.
    pub fn cast<U: Type>(&self) -> Expr<U> {
        Expr::new(self.term.clone())
    }
}

/// Only untyped data can grow deeper in a loop: any other type would change with each level.
fn shareable_if_untyped(term: Term, kind: Kind) -> Term {
    match kind {
        Kind::Dynamic => term.shareable(),
        _ => term,
    }
}

impl<T: Type> Deref for Expr<T> {
    type Target = T::Handle;

    fn deref(&self) -> &T::Handle {
        &self.handle
    }
}

impl<T: Type> Clone for Expr<T> {
    fn clone(&self) -> Self {
        self.cast()
    }
}

impl<T: Type> fmt::Debug for Expr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show_stand_in(f, format_args!("Expr({:?})", self.term))
    }
}
