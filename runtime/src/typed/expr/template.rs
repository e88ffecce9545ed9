//! Joining text with expressions.

use crate::tree::{Cause, Number, Op, Term};
use crate::typed::{Bytes, Dynamic, Enum, Expr, IntOrString, Quantity, Time, Type, Value};

/// Joins text and expressions into an `Expr<String>`, as `format!` joins text and values.
///
/// Each `{}` takes the next argument, and `{{` and `}}` are braces. Arguments are borrowed. All
/// text stays literal, `${` included, and a wrong number of arguments does not compile.
///
/// ```
/// # use ironform::prelude::*;
/// # let (project, index) = ("demo".into_expr(), 0.into_expr());
/// let name: Expr<String> = template!("{}-node-{}", project, index + 1);
/// ```
#[macro_export]
macro_rules! template {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        const _: () = $crate::__template::check_template($format, &[$(::core::stringify!($argument)),*]);
        $crate::__template::template(
            $format,
            &[$($crate::__template::TemplatePart::template_part(&$argument)),*],
        )
    }};
}

/// Runs in the compiler, where a panic is a compile error.
pub const fn check_template(format: &str, arguments: &[&str]) {
    let mut rest = format.as_bytes();
    let mut placeholders = 0;
    loop {
        rest = match rest {
            [] => break,
            [b'{', b'{', rest @ ..] | [b'}', b'}', rest @ ..] => rest,
            [b'{', b'}', rest @ ..] => {
                placeholders += 1;
                rest
            }
            [b'{' | b'}', ..] => {
                panic!("`template!` knows only `{{}}`; double a brace to make it literal")
            }
            [_, rest @ ..] => rest,
        };
    }
    assert!(
        placeholders == arguments.len(),
        "`template!` needs one argument for each `{{}}`"
    );
}

/// The text before, between and after the placeholders of a format that has been checked.
pub(crate) fn pieces(format: &str) -> Vec<String> {
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    let mut rest = format;
    while let Some(brace) = rest.find(['{', '}']) {
        let is_placeholder = rest[brace..].starts_with("{}");
        piece.push_str(&rest[..brace + usize::from(!is_placeholder)]);
        if is_placeholder {
            pieces.push(std::mem::take(&mut piece));
        }
        rest = rest.get(brace + 2..).unwrap_or_default();
    }
    pieces.push(piece + rest);
    pieces
}

#[doc(hidden)]
pub fn template(format: &str, arguments: &[Term]) -> Expr<String> {
    let mut parts = Vec::new();
    let mut arguments = arguments.iter();
    for piece in pieces(format) {
        push(&mut parts, &Term::String(piece));
        if let Some(argument) = arguments.next() {
            push(&mut parts, argument);
        }
    }
    Expr::new(match &mut parts[..] {
        [] => Term::String(String::new()),
        [Term::String(text)] => Term::String(std::mem::take(text)),
        _ => Op::Template(parts).into(),
    })
}

const MOST_COPIED_PARTS: usize = 128;

/// Appends a part, so that no two pieces of literal text are neighbours and none is empty.
fn push(parts: &mut Vec<Term>, part: &Term) {
    match (part, parts.last_mut()) {
        (Term::String(text), _) if text.is_empty() => {}
        (Term::String(text), Some(Term::String(last))) => last.push_str(text),
        (Term::Number(number), _) => push(parts, &Term::String(number.to_string())),
        (Term::Bool(value), _) => push(parts, &Term::String(value.to_string())),
        (Term::Null, _) => parts.push(Term::mistake(
            Cause::InvalidValue,
            "a template cannot hold null or an unset value",
            None,
        )),
        _ => match part.op() {
            // A long one stays whole, or a string that is joined to itself would double each time.
            Some(Op::Template(inner)) if inner.len() <= MOST_COPIED_PARTS => {
                inner.iter().for_each(|part| push(parts, part))
            }
            _ => parts.push(part.clone()),
        },
    }
}

/// `+` joins a string expression with text or with another one, as `template!` does.
///
/// The right side's types are listed one by one. With a generic one, `x + 1` would have two
/// meanings for as long as the compiler does not know the type of `x`.
macro_rules! join {
    ($($left:ty: $($right:ty),+;)*) => {$($(
        impl std::ops::Add<$right> for $left {
            type Output = Expr<String>;

            fn add(self, right: $right) -> Expr<String> {
                template("{}{}", &[self.template_part(), right.template_part()])
            }
        }
    )+)*};
}

join! {
    Expr<String>: &str, String, &String, Expr<String>, &Expr<String>;
    &Expr<String>: &str, String, &String, Expr<String>, &Expr<String>;
    &str: Expr<String>, &Expr<String>;
}

/// A type whose values read as text.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be part of a string",
    note = "pick one of its parts, or use a function such as `join` or `jsonencode`"
)]
pub trait Textual: Type {}

#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be part of a string")]
#[doc(hidden)]
pub trait TemplatePart {
    fn template_part(&self) -> Term;
}

macro_rules! textual {
    ($($ty:ty),*) => {$(impl Textual for $ty {})*};
}
textual!(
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

#[diagnostic::do_not_recommend]
impl<E: Enum> Textual for E {}

macro_rules! displayed {
    ($($ty:ty),*) => {$(
        impl TemplatePart for $ty {
            fn template_part(&self) -> Term {
                Term::String(self.to_string())
            }
        }
    )*};
}
displayed!(
    str,
    String,
    std::borrow::Cow<'_, str>,
    char,
    bool,
    Number,
    IntOrString,
    Quantity,
    Time
);
displayed!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64
);

impl<P: TemplatePart + ?Sized> TemplatePart for &P {
    fn template_part(&self) -> Term {
        P::template_part(self)
    }
}

impl<T: Textual> TemplatePart for Expr<T> {
    fn template_part(&self) -> Term {
        self.term.clone()
    }
}

impl<T: Textual> TemplatePart for Value<T> {
    fn template_part(&self) -> Term {
        self.slot.to_term_or_null()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_parts_join_into_plain_text() {
        let text = crate::template!("{{{}}}-{}${{é}}", "a{}", 2);
        assert_eq!(text.term(), &Term::String("{a{}}-2${é}".into()));
    }

    #[test]
    fn nested_templates_flatten() {
        let unknown = Expr::<String>::new(Term::Null.attribute("id"));
        let text = crate::template!("a{}d", crate::template!("b{}c", unknown));
        let parts = vec![
            Term::String("ab".into()),
            unknown.into_term(),
            Term::String("cd".into()),
        ];
        assert_eq!(text.term().op(), Some(&Op::Template(parts)));
    }
}
