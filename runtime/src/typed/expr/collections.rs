//! Reaching into lists, sets, maps and untyped values.

use crate::tree::{Number, Op};
use crate::typed::{Dynamic, Expr, IntoValue, List, Map, Set, Type};

impl<T: Type> Expr<T> {
    fn indexed<I, U: Type>(&self, index: impl IntoValue<I>) -> Expr<U> {
        Expr::new(
            self.term
                .clone()
                .index(index.into_value().slot.to_term_or_null()),
        )
    }
}

impl<T: Type> Expr<List<T>> {
    /// The item at an index, counted from 0.
    pub fn at(&self, index: impl IntoValue<Number>) -> Expr<T> {
        self.indexed(index)
    }

    /// The only item, or null if there is none. For a block that can appear at most once,
    /// `list.map(|item| builder).one()` is written as a `dynamic` block.
    pub fn one(&self) -> Expr<T> {
        Expr::new(Op::Only(self.term.clone()).into())
    }
}

impl<T: Type> Expr<Set<T>> {
    /// The only item, or null if there is none. More than one is an error when it is evaluated.
    pub fn one(&self) -> Expr<T> {
        Expr::new(Op::Only(self.term.clone()).into())
    }
}

impl<T: Type> Expr<Map<T>> {
    /// The value of a key.
    pub fn get(&self, key: impl IntoValue<String>) -> Expr<T> {
        self.indexed(key)
    }
}

impl Expr<Dynamic> {
    /// The item at an index, if this turns out to be a list.
    pub fn at(&self, index: impl IntoValue<Number>) -> Self {
        self.indexed(index)
    }

    /// The value of a key, if this turns out to be a map.
    pub fn get(&self, key: impl IntoValue<String>) -> Self {
        self.indexed(key)
    }

    /// An attribute, if this turns out to be an object.
    pub fn attribute(&self, name: impl Into<String>) -> Self {
        Expr::new(self.term.clone().attribute(name.into()))
    }
}
