//! Expressions given as HCL source.

use crate::tree::terraform::TerraformOp;
use crate::tree::{Cause, Term};
use crate::typed::template::pieces;
use crate::typed::{Dynamic, Expr, Type, Value};

/// An expression in HCL, written as it is and taken to be of type `T`. Nothing in it is checked.
///
/// To put handles or text into the code, use [`raw!`](crate::raw!), which escapes them.
pub fn raw<T: Type>(code: impl Into<String>) -> Expr<T> {
    expression(vec![code.into()], Vec::new())
}

/// An `Expr<Dynamic>` in HCL, in which each `{}` takes the next argument as a value.
///
/// `{{` and `}}` are braces. The code is not checked, but the arguments are.
///
/// ```
/// # use ironform::{prelude::*, raw};
/// let mut stack = Stack::new();
/// let names = stack.variable("names", Variable::<List<String>>::new());
/// let first = raw!("try({}[0], {})", &names, "${none}").cast::<String>();
/// stack.output("first", first);
/// assert!(stack.to_hcl()?.contains(r#"try(var.names[0], "$${none}")"#));
/// # Ok::<(), ironform::Error>(())
/// ```
#[macro_export]
macro_rules! raw {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        const _: () = $crate::__template::check_template($format, &[$(::core::stringify!($argument)),*]);
        $crate::terraform::raw_with($format, &[$($crate::Value::new($argument)),*])
    }};
}

#[doc(hidden)]
pub fn raw_with(format: &str, arguments: &[Value<Dynamic>]) -> Expr<Dynamic> {
    let holes = arguments.iter().map(|value| value.slot.to_term_or_null());
    expression(pieces(format), holes.collect())
}

fn expression<T: Type>(code: Vec<String>, holes: Vec<Term>) -> Expr<T> {
    if holes.is_empty() && code.iter().all(|piece| piece.trim().is_empty()) {
        return Expr::new(Term::mistake(
            Cause::InvalidValue,
            "a raw expression cannot be empty",
            None,
        ));
    }
    Expr::new(TerraformOp::Raw { code, holes }.into())
}
