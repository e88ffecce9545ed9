//! Arithmetic, comparison, logic and the conditional.

use std::ops;

use crate::tree::{Number, Op, Operator};
use crate::typed::{
    Assignable, Bytes, Dynamic, Enum, Expr, IntOrString, IntoExpr, IntoOptional, IntoValue, List,
    Map, Quantity, Set, Time, Type, term_of,
};

/// `then` if the condition holds when it is evaluated, else `otherwise`.
///
/// `then` gives the result its type. So only `otherwise` can be [`Null`](crate::Null): to have null
/// when the condition holds, negate it with `!`.
///
/// ```
/// # use ironform::prelude::*;
/// # let production = true.into_expr();
/// let machine: Expr<String> = conditional(&production, "n2-standard-8", "e2-small");
/// ```
pub fn conditional<V: IntoExpr>(
    condition: impl IntoValue<bool>,
    then: V,
    otherwise: impl IntoOptional<V::Type>,
) -> Expr<V::Type> {
    Expr::new(
        Op::Conditional {
            condition: term_of(condition),
            then: then.into_expr().term,
            otherwise: term_of(otherwise),
        }
        .into(),
    )
}

fn binary<T: Type, R, U: Type>(
    left: &Expr<T>,
    operator: Operator,
    right: impl IntoOptional<R>,
) -> Expr<U> {
    Expr::new(Op::Binary(left.term.clone(), operator, term_of(right)).into())
}

/// A type without accessors, whose names these methods would otherwise hide.
pub trait Comparable: Type {}

macro_rules! comparable {
    ($($ty:ty),*) => {$(impl Comparable for $ty {})*};
}
comparable!(
    String,
    bool,
    i32,
    i64,
    Number,
    IntOrString,
    Quantity,
    Bytes,
    Time,
    Dynamic
);
impl<T: Type> Comparable for List<T> {}
impl<T: Type> Comparable for Set<T> {}
impl<T: Type> Comparable for Map<T> {}
impl<E: Enum> Comparable for E {}

impl<T: Comparable> Expr<T> {
    /// `self == other`. Compare with [`Null`](crate::Null) to test for null.
    ///
    /// Terraform compares types too, and a literal `[…]` or `{…}` is no list or map to it. Wrap
    /// such a literal in `tolist`, `toset` or `tomap`, and test for emptiness with `length`.
    pub fn equals(&self, other: impl IntoOptional<T>) -> Expr<bool> {
        binary(self, Operator::Equal, other)
    }

    /// `self != other`.
    pub fn not_equals(&self, other: impl IntoOptional<T>) -> Expr<bool> {
        binary(self, Operator::NotEqual, other)
    }
}

impl<N: Type + Assignable<Number>> Expr<N> {
    /// `self < other`.
    pub fn less_than(&self, other: impl IntoValue<Number>) -> Expr<bool> {
        binary(self, Operator::Less, other)
    }

    /// `self <= other`.
    pub fn at_most(&self, other: impl IntoValue<Number>) -> Expr<bool> {
        binary(self, Operator::LessOrEqual, other)
    }

    /// `self > other`.
    pub fn greater_than(&self, other: impl IntoValue<Number>) -> Expr<bool> {
        binary(self, Operator::Greater, other)
    }

    /// `self >= other`.
    pub fn at_least(&self, other: impl IntoValue<Number>) -> Expr<bool> {
        binary(self, Operator::GreaterOrEqual, other)
    }
}

impl Expr<bool> {
    /// `self && other`.
    pub fn and(&self, other: impl IntoValue<bool>) -> Self {
        binary(self, Operator::And, other)
    }

    /// `self || other`.
    pub fn or(&self, other: impl IntoValue<bool>) -> Self {
        binary(self, Operator::Or, other)
    }
}

macro_rules! operators {
    ($($number:ty, $bool:ty;)*) => {$(
        operators!(@arithmetic $number: Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);

        impl<N: Type + Assignable<Number>> ops::Neg for $number {
            type Output = Expr<Number>;

            fn neg(self) -> Expr<Number> {
                Expr::new(Op::Negate(self.term.clone()).into())
            }
        }

        impl ops::Not for $bool {
            type Output = Expr<bool>;

            fn not(self) -> Expr<bool> {
                Expr::new(Op::Not(self.term.clone()).into())
            }
        }
    )*};
    (@arithmetic $number:ty: $($name:ident $method:ident $operator:ident),*) => {$(
        impl<N: Type + Assignable<Number>, R: IntoValue<Number>> ops::$name<R> for $number {
            type Output = Expr<Number>;

            fn $method(self, right: R) -> Expr<Number> {
                Expr::new(Op::Binary(self.term.clone(), Operator::$operator, term_of(right)).into())
            }
        }

        operators!(@literal i32, $number: $name $method);
        operators!(@literal f64, $number: $name $method);
    )*};
    // One type of each kind, so that the compiler knows which a literal such as `100` is.
    (@literal $literal:ty, $number:ty: $name:ident $method:ident) => {
        impl<N: Type + Assignable<Number>> ops::$name<$number> for $literal {
            type Output = Expr<Number>;

            fn $method(self, right: $number) -> Expr<Number> {
                ops::$name::$method(self.into_expr(), right)
            }
        }
    };
}

operators! {
    Expr<N>, Expr<bool>;
    &Expr<N>, &Expr<bool>;
}
