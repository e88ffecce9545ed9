//! Holds the table together with the runtime's own declarations.

use std::collections::BTreeSet;

use ironform::terraform::{Output, Stack, functions, raw};
use ironform::{Dynamic, Expr, List, Map, Number, Set};
use proc_macro2::{TokenStream, TokenTree};

use super::{Pattern, find};
use crate::input::hcl::for_each_function;

// The table's own words, as types that the runtime takes.
type T = bool;
type Sequence<Item> = Set<Item>;
type Rest<Item> = List<Item>;
type OneOrMore<Each> = Each;

/// Those that `calls.rs` translates without the table.
const WITHOUT_A_ROW: [&str; 5] = ["contains", "flatten", "index", "lookup", "one"];

/// A row whose parameters or result are not the runtime's does not compile. What is written then
/// shows that the two agree on which argument is expanded, and on which calls are joined.
#[test]
fn each_row_is_a_call_that_the_runtime_takes() {
    fn written<R: ironform::Type>(call: Expr<R>) -> String {
        let mut stack = Stack::new();
        stack.output("result", Output::new(call).sensitive());
        stack.to_hcl().unwrap()
    }
    macro_rules! call_each {
        ($($function:ident($($parameter:ty),*) -> $result:ty;)*) => {$(
            let call: Expr<$result> = functions::$function($(raw::<$parameter>("x")),*);
            let signature = find(stringify!($function).trim_start_matches("r#")).unwrap();
            let arguments: Vec<_> = (signature.parameters.iter())
                .map(|it| if matches!(it, Pattern::Rest(_)) { "x..." } else { "x" })
                .collect();
            let (expected, hcl) = (format!("{}({})", signature.name, arguments.join(", ")), written(call));
            assert!(hcl.contains(&expected), "{expected} is not in:\n{hcl}");
            call_each!(@joined signature, $function($($parameter),*));
        )*};
        (@joined $signature:ident, $function:ident($first:ty, $second:ty)) => {
            let inner = functions::call::<$first>($signature.name, [raw::<Dynamic>("a")]);
            let hcl = written(functions::$function(inner, raw::<$second>("b")));
            let is_joined = hcl.matches(&format!("{}(", $signature.name)).count() == 1;
            let takes_more = matches!($signature.parameters[1], Pattern::OneOrMore(_));
            assert_eq!(is_joined, takes_more, "{hcl}");
        };
        (@joined $($other:tt)*) => {};
    }
    for_each_function!(call_each);
}

#[test]
fn each_function_of_the_runtime_has_a_row() {
    let mut declared = BTreeSet::new();
    for entry in walkdir::WalkDir::new(concat!(env!("IRONFORM_RUNTIME_SRC"), "/terraform")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let code = std::fs::read_to_string(path).unwrap();
            declared.extend(declared_functions(code.parse().unwrap()));
        }
    }
    assert!(declared.len() > 110, "only {declared:?} were found");
    declared.retain(|name| find(name).is_none());
    assert_eq!(declared, WITHOUT_A_ROW.map(str::to_owned).into());
}

/// The first word of each row, in the `functions! { … }` blocks of a file.
fn declared_functions(file: TokenStream) -> Vec<String> {
    let is = |token: &TokenTree, text: &str| token.to_string() == text;
    let mut names = Vec::new();
    for window in Vec::from_iter(file).windows(3) {
        if let [name, bang, TokenTree::Group(block)] = window
            && is(name, "functions")
            && is(bang, "!")
        {
            for row in Vec::from_iter(block.stream()).split(|token| is(token, ";")) {
                let name = row.iter().find(|it| matches!(it, TokenTree::Ident(_)));
                names.extend(name.map(|name| name.to_string().replace("r#", "")));
            }
        }
    }
    names
}
