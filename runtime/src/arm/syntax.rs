//! ARM's expression language, and the JSON strings that hold it.
//!
//! The terms here are resolved: besides data they have only calls, templates, attributes and indices.

use std::borrow::Cow;
use std::fmt::Write;

use crate::tree::{Key, Language, Op, Term};

pub(super) fn call(
    name: impl Into<Cow<'static, str>>,
    arguments: impl IntoIterator<Item = Term>,
) -> Term {
    Op::Call {
        language: Language::Arm,
        name: name.into(),
        arguments: arguments.into_iter().collect(),
    }
    .into()
}

pub(super) fn text(value: impl Into<String>) -> Term {
    Term::String(value.into())
}

pub(super) fn object(entries: impl IntoIterator<Item = (&'static str, Term)>) -> Term {
    let entry = |(key, value)| (Key::Borrowed(key), value);
    Term::Object(entries.into_iter().map(entry).collect())
}

/// The name and arguments, if `term` calls an ARM function.
pub(super) fn as_call(term: &Term) -> Option<(&str, &[Term])> {
    match term.unmarked().op()? {
        Op::Call {
            language: Language::Arm,
            name,
            arguments,
        } => Some((name, arguments)),
        _ => None,
    }
}

/// The parts as one string, which is a literal if they all are.
pub(super) fn join(parts: impl IntoIterator<Item = Term>) -> Term {
    let mut joined = Vec::new();
    for part in parts {
        let pieces = match part.op() {
            Some(Op::Template(pieces)) => pieces.clone(),
            _ => vec![part],
        };
        for piece in pieces {
            match (joined.last_mut(), piece) {
                (Some(Term::String(last)), Term::String(next)) => last.push_str(&next),
                (_, piece) => joined.push(piece),
            }
        }
    }
    match &mut joined[..] {
        [Term::String(only)] => text(std::mem::take(only)),
        _ => Op::Template(joined).into(),
    }
}

pub(super) fn contains(term: &Term, test: impl Fn(&Op) -> bool) -> bool {
    term.any_op(&test)
}

/// Whether ARM can work this out only once some resource is deployed.
pub(super) fn reads_resource(op: &Op) -> bool {
    is_call(op, "reference") || lists_secrets(op)
}

/// `listKeys` and its like.
pub(super) fn lists_secrets(op: &Op) -> bool {
    let is_list = |start: &str| start.eq_ignore_ascii_case("list");
    matches!(op, Op::Call { name, .. } if name.get(..4).is_some_and(is_list))
}

/// ARM ignores the letter case of a function's name.
pub(super) fn is_call(op: &Op, function: &str) -> bool {
    matches!(op, Op::Call { name, .. } if name.eq_ignore_ascii_case(function))
}

/// `term` with every `copyIndex()` replaced by what `index` gives.
pub(super) fn at_index(term: &Term, index: &mut dyn FnMut() -> Term) -> Term {
    let mut inside = |term: &Term| at_index(term, index);
    match term {
        Term::List(items) => Term::List(items.iter().map(inside).collect()),
        Term::Object(entries) => {
            let entry = |(key, value): &(Key, Term)| (key.clone(), inside(value));
            Term::Object(entries.iter().map(entry).collect())
        }
        Term::Op(op) => match &**op {
            op if is_call(op, "copyIndex") => index(),
            Op::Call {
                name, arguments, ..
            } => call(name.clone(), arguments.iter().map(inside)),
            Op::Template(parts) => join(parts.iter().map(inside)),
            Op::Attribute(base, name) => inside(base).attribute(name.clone()),
            Op::Index(base, key) => inside(base).index(inside(key)),
            _ => term.clone(),
        },
        _ => term.clone(),
    }
}

/// Plain data, with each expression as a string in brackets and each literal escaped.
pub(super) fn to_data(term: &Term) -> Term {
    match term {
        Term::String(literal) => text(escape(literal)),
        Term::List(items) => Term::List(items.iter().map(to_data).collect()),
        Term::Object(entries) => {
            let entry = |(name, value): &(Key, Term)| (key(name), to_data(value));
            Term::Object(entries.iter().map(entry).collect())
        }
        Term::Op(op) => match object_pairs(op) {
            Some(pairs) => {
                let entry = |[name, value]: &[Term; 2]| match name {
                    Term::String(name) => (key(name), to_data(value)),
                    computed => (bracketed(computed).into(), to_data(value)),
                };
                Term::Object(pairs.iter().map(entry).collect())
            }
            None => text(bracketed(term)),
        },
        _ => term.clone(),
    }
}

/// The keys and values of a call of `createObject`. Outside an expression it is written as a JSON
/// object, since ARM evaluates keys too: `{"[parameters('id')]": {}}`.
pub(super) fn object_pairs(op: &Op) -> Option<&[[Term; 2]]> {
    match op {
        Op::Call { arguments, .. } if is_call(op, "createObject") => match arguments.as_chunks() {
            (pairs, []) => Some(pairs),
            _ => None,
        },
        _ => None,
    }
}

fn key(name: &str) -> Key {
    // ARM takes a key named `copy` for a loop, unless an expression makes the name.
    if name.eq_ignore_ascii_case("copy") {
        return bracketed(&call("string", [text(name)])).into();
    }
    escape(name).into()
}

/// ARM evaluates a string only if it both starts with `[` and ends with `]`, and takes one `[` off
/// such a string if it starts with two.
pub(super) fn escape(literal: &str) -> String {
    if literal.starts_with('[') && literal.ends_with(']') {
        format!("[{literal}")
    } else {
        literal.to_owned()
    }
}

/// The expression as it is written between the brackets.
pub(super) fn source(op: &Op) -> String {
    let mut out = String::new();
    print_op(op, &mut out);
    out
}

fn bracketed(term: &Term) -> String {
    let mut out = String::from("[");
    print(term, &mut out);
    out + "]"
}

fn print(term: &Term, out: &mut String) {
    match term {
        Term::Null => out.push_str("null()"),
        Term::Bool(value) => drop(write!(out, "{value}()")),
        Term::Number(number) if number.as_i64().is_some() => drop(write!(out, "{number}")),
        Term::Number(number) => drop(write!(out, "json('{number}')")),
        Term::String(literal) => drop(write!(out, "'{}'", literal.replace('\'', "''"))),
        Term::List(items) => print_call("createArray", items, out),
        Term::Object(entries) => {
            let pair = |(key, value): &(Key, Term)| [text(&**key), value.clone()];
            let pairs: Vec<Term> = entries.iter().flat_map(pair).collect();
            print_call("createObject", &pairs, out);
        }
        Term::Op(op) => print_op(op, out),
    }
}

fn print_op(op: &Op, out: &mut String) {
    match op {
        Op::Call {
            name, arguments, ..
        } => print_call(name, arguments, out),
        Op::Template(parts) => print_call("format", &format_arguments(parts), out),
        Op::Attribute(base, name) if is_identifier(name) => {
            print(base, out);
            out.push('.');
            out.push_str(name);
        }
        Op::Attribute(base, name) => print_index(base, &text(&**name), out),
        Op::Index(base, index) => print_index(base, index, out),
        _ => unreachable!("resolving leaves only calls, templates, attributes and indices"),
    }
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn print_index(base: &Term, index: &Term, out: &mut String) {
    print(base, out);
    out.push('[');
    print(index, out);
    out.push(']');
}

fn print_call(name: &str, arguments: &[Term], out: &mut String) {
    out.push_str(name);
    out.push('(');
    for (position, argument) in arguments.iter().enumerate() {
        if position > 0 {
            out.push_str(", ");
        }
        print(argument, out);
    }
    out.push(')');
}

/// The arguments of `format` for these parts: `'team-{0}'` and then the values.
fn format_arguments(parts: &[Term]) -> Vec<Term> {
    let mut pattern = String::new();
    let mut values = Vec::new();
    for part in parts {
        match part {
            Term::String(literal) => {
                pattern.push_str(&literal.replace('{', "{{").replace('}', "}}"));
            }
            value => {
                pattern.push_str(&format!("{{{}}}", values.len()));
                values.push(value.clone());
            }
        }
    }
    values.insert(0, text(pattern));
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_an_expression_is_escaped() {
        for (literal, written) in [
            ("[x]", "[[x]"),
            ("[]", "[[]"),
            ("[[x]", "[[[x]"),
            ("[a] and [b]", "[[a] and [b]"),
            ("[beta] api", "[beta] api"),
            ("[[beta] api", "[[beta] api"),
            ("x[0]", "x[0]"),
            ("[", "["),
        ] {
            assert_eq!(to_data(&text(literal)), text(written));
        }
    }

    #[test]
    fn text_inside_an_expression_is_escaped_for_that_place_alone() {
        let name = call("parameters", [text("it's")]).attribute("a-b");
        let joined = join([text("[{it's}"), name, text("]")]);
        let expected = "[format('[{{it''s}}{0}]', parameters('it''s')['a-b'])]";
        assert_eq!(to_data(&joined), text(expected));
    }

    #[test]
    fn keys_are_escaped_too() {
        let written = to_data(&object([("[k]", Term::Null), ("Copy", Term::Null)]));
        let expected = object([("[[k]", Term::Null), ("[string('Copy')]", Term::Null)]);
        assert_eq!(written, expected);
    }
}
