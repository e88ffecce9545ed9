//! `for` expressions and splats.

use crate::terraform::wrapped;
use crate::tree::terraform::{Binder, Loop, TerraformOp, Yields};
use crate::tree::{Number, Op, Operator, Term, complete};
use crate::typed::{Expr, IntoExpr, IntoValue, List, Map, Set, Type, term_of};

/// A `for` expression that still lacks its result, from `iter` or `enumerate` on an expression.
///
/// Each closure runs once, with expressions that stand for every item. A list of structs that is
/// given to a block field is written as a `dynamic` block.
///
/// ```
/// use ironform::prelude::*;
///
/// let mut stack = Stack::new();
/// let sizes = stack.variable("sizes", Variable::<Map<Number>>::new());
/// let large = sizes.iter().filter(|(_, size)| size.greater_than(100)).map(|(name, _)| name);
/// stack.output("large", large);
/// assert!(stack.to_hcl()?.contains("[for k, v in var.sizes : k if v > 100]"));
/// # Ok::<(), ironform::Error>(())
/// ```
// It is not `Clone`: two loops with one binder, one inside the other, would mix up their items.
#[derive(Debug)]
#[must_use = "finish it with `map`, `to_map` or `group_by`"]
pub struct For<Item> {
    binder: Binder,
    collection: Term,
    condition: Option<Term>,
    item: Item,
}

impl<Item> For<Item> {
    fn over<C: Type>(collection: &Expr<C>, item: impl FnOnce(Term, Term) -> Item) -> Self {
        let binder = Binder::default();
        let collection = complete(collection.term().clone(), C::KIND);
        let (collection, value) = wrapped::iterate(collection, &binder);
        Self {
            item: item(binder.key(), value),
            binder,
            collection,
            condition: None,
        }
    }

    /// Keeps the items for which the condition holds.
    pub fn filter<C: IntoValue<bool>>(mut self, condition: impl FnOnce(&Item) -> C) -> Self {
        let condition = term_of(condition(&self.item));
        self.condition = Some(match self.condition {
            Some(first) => Op::Binary(first, Operator::And, condition).into(),
            None => condition,
        });
        self
    }

    /// A list, with a value for each item.
    pub fn map<V: IntoExpr>(self, value: impl FnOnce(Item) -> V) -> Expr<List<V::Type>> {
        self.finish(|item| (Yields::List, value(item)))
    }

    /// A map, with a key and a value for each item. The keys must differ.
    pub fn to_map<K: IntoValue<String>, V: IntoExpr>(
        self,
        entry: impl FnOnce(Item) -> (K, V),
    ) -> Expr<Map<V::Type>> {
        self.finish(|item| {
            let (key, value) = entry(item);
            (Yields::Map(term_of(key)), value)
        })
    }

    /// A map from each key to the values of all the items that give it.
    pub fn group_by<K: IntoValue<String>, V: IntoExpr>(
        self,
        entry: impl FnOnce(Item) -> (K, V),
    ) -> Expr<Map<List<V::Type>>> {
        self.finish(|item| {
            let (key, value) = entry(item);
            (Yields::Groups(term_of(key)), value)
        })
    }

    fn finish<V: IntoExpr, T: Type>(self, result: impl FnOnce(Item) -> (Yields, V)) -> Expr<T> {
        let (yields, value) = result(self.item);
        let each = Loop {
            binder: self.binder,
            collection: self.collection,
            condition: self.condition,
            value: value.into_expr().into_term(),
            yields,
        };
        Expr::new(TerraformOp::For(each).into())
    }
}

macro_rules! sequences {
    ($($sequence:ident),*) => {$(
        impl<T: Type> Expr<$sequence<T>> {
            /// Starts a Terraform `for` expression over the items.
            pub fn iter(&self) -> For<Expr<T>> {
                For::over(self, |_, item| Expr::new(item))
            }

            /// A list with a value for each item, written as a splat (`[*].id`) where it can be.
            pub fn map<V: IntoExpr>(&self, value: impl FnOnce(Expr<T>) -> V) -> Expr<List<V::Type>> {
                self.iter().finish(|item| (Yields::Splat, value(item)))
            }
        }
    )*};
}
sequences!(List, Set);

impl<T: Type> Expr<List<T>> {
    /// Starts a Terraform `for` expression over the indices and the items.
    pub fn enumerate(&self) -> For<(Expr<Number>, Expr<T>)> {
        For::over(self, |index, item| (Expr::new(index), Expr::new(item)))
    }
}

impl<T: Type> Expr<Map<T>> {
    /// Starts a Terraform `for` expression over the keys and the values.
    pub fn iter(&self) -> For<(Expr<String>, Expr<T>)> {
        For::over(self, |key, value| (Expr::new(key), Expr::new(value)))
    }
}
