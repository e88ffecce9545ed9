//! Terraform's built-in functions, under their own names.
//!
//! Each gives an expression, which Terraform evaluates. Where Terraform takes any number of
//! arguments, these take either a list, or two values; nested calls then join into one, so
//! `merge(merge(a, b), c)` is written `merge(a, b, c)`. A provider's functions are in its crate's
//! `functions` module, and [`call`] reaches any other.
//!
//! ```
//! use ironform::prelude::*;
//! use ironform::terraform::functions::{cidrsubnet, jsonencode, upper};
//!
//! let mut stack = Stack::new();
//! let range = stack.variable("range", Variable::<String>::new());
//! let settings = map! { "subnet" => cidrsubnet(&range, 8, 1), "tier" => upper("web") };
//! stack.output("settings", jsonencode(settings));
//! assert!(stack.to_hcl()?.contains("subnet = cidrsubnet(var.range, 8, 1)"));
//! # Ok::<(), ironform::Error>(())
//! ```

/// Declares functions. A parameter is `name: T` for a value that fits `T`, `name? T` for one that
/// may be null too, `name = T` for one whose own type decides `T`, and `name..T` for a list that
/// is spread over the remaining arguments.
macro_rules! functions {
    ($(
        $(#[$doc:meta])*
        $name:ident $([$($generics:tt)*])? ($($parameter:ident $mode:tt $ty:ty),*) -> $result:ty;
    )*) => {$(
        $(#[$doc])*
        pub fn $name$(<$($generics)*>)?($($parameter: functions!(@type $mode $ty)),*) -> Expr<$result> {
            super::apply(stringify!($name), vec![$(functions!(@terms $mode $ty, $parameter)),*])
        }
    )*};
    (@type : $ty:ty) => { impl crate::IntoValue<$ty> };
    (@type ? $ty:ty) => { impl crate::IntoOptional<$ty> };
    (@type = $ty:ty) => { impl crate::IntoExpr<Type = $ty> };
    (@type .. $ty:ty) => { impl crate::IntoValue<crate::List<$ty>> };
    (@terms = $ty:ty, $value:ident) => { vec![crate::typed::expression_of($value)] };
    (@terms .. $ty:ty, $value:ident) => { super::spread::<$ty>($value) };
    (@terms $mode:tt $ty:ty, $value:ident) => { vec![crate::typed::value_of::<$ty>($value)] };
}

mod collections;
mod conversion;
mod encoding;
mod scalars;
mod system;

pub use collections::*;
pub use conversion::*;
pub use encoding::*;
pub use scalars::*;
pub use system::*;

use crate::terraform::document::is_identifier;
use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Term, terraform};
use crate::typed::{Dynamic, Expr, IntoValue, List, Type, value_of};

/// The functions for which `f(f(a, b), c)` is meant as `f(a, b, c)`.
const JOINING: &[&str] = &[
    "coalesce",
    "coalescelist",
    "concat",
    "merge",
    "setintersection",
    "setunion",
    "try",
];

/// Joining copies the arguments, so a chain of any length would take quadratic time.
const MOST_JOINED: usize = 1024;

/// Any function by its name, with a result that is taken to be a `T`.
///
/// If the arguments are a list expression, it is expanded: `call("merge", &maps)` is `merge(maps...)`.
pub fn call<T: Type>(name: &str, arguments: impl IntoValue<List<Dynamic>>) -> Expr<T> {
    Expr::new(match name.split("::").all(is_identifier) {
        true => terraform::call(name.to_owned(), spread(arguments)),
        false => Term::mistake(
            Cause::InvalidName,
            format!("`{name}` is not the name of a function"),
            None,
        ),
    })
}

fn apply<T: Type>(name: &'static str, arguments: Vec<Vec<Term>>) -> Expr<T> {
    let name = name.trim_start_matches("r#");
    let mut arguments: Vec<Term> = arguments.into_iter().flatten().collect();
    let is_expanded = |term: &Term| matches!(term.terraform_op(), Some(TerraformOp::Expand(_)));
    if JOINING.contains(&name)
        && let Some(inner) = arguments.first().and_then(|first| first.arguments_of(name))
        && inner.len() < MOST_JOINED
        && !inner.iter().any(is_expanded)
    {
        let inner = inner.to_vec();
        arguments.splice(..1, inner);
    }
    Expr::new(terraform::call(name, arguments))
}

fn spread<T: Type>(list: impl IntoValue<List<T>>) -> Vec<Term> {
    match value_of(list) {
        Term::List(items) => items,
        list => vec![TerraformOp::Expand(list).into()],
    }
}
