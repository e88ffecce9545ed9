//! Rust that is laid out as text. Fields, methods and table rows are nine tenths of a crate, and
//! parsing and formatting them as tokens would take most of the generator's time.

use std::cell::RefCell;
use std::fmt::{self, Write};

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::docs::Documentation;

/// The longest line that `prettyplease` leaves in the rest of a file.
const WIDTH: usize = 89;

/// The items of one file that are text. Among its tokens, each has a stand-in until it is printed.
#[derive(Default)]
pub(super) struct Items(RefCell<Vec<String>>);

impl Items {
    pub fn add(&self, text: String) -> TokenStream {
        let mut items = self.0.borrow_mut();
        let index = Literal::usize_unsuffixed(items.len());
        items.push(text);
        quote!(laid_out!(#index);)
    }

    /// The item that a printed line stands in for, if it is such a line.
    pub fn take(&mut self, line: &str) -> Option<String> {
        let index = line.strip_prefix("laid_out!(")?.strip_suffix(");")?;
        let item = self.0.get_mut().get_mut(index.parse::<usize>().ok()?)?;
        Some(std::mem::take(item))
    }
}

/// A type or a path, spelled as it is printed. It is made of names and signs only.
pub(super) struct Spelling(pub String);

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ToTokens for Spelling {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(
            self.0
                .parse::<TokenStream>()
                .expect("a type is names and signs"),
        );
    }
}

/// A string literal of any text.
pub(super) fn quoted(text: &str) -> Literal {
    Literal::string(text)
}

pub(super) fn separated(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// A public method whose body is one expression.
pub(super) struct Method<'a> {
    pub docs: &'a Documentation,
    pub is_inline: bool,
    /// With its type parameters.
    pub name: &'a dyn fmt::Display,
    pub parameters: &'a [&'a str],
    pub returns: &'a str,
    pub body: fmt::Arguments<'a>,
}

/// The members of a struct or of an `impl` block, each line indented once.
#[derive(Default)]
pub(super) struct Lines(String);

impl Lines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn line(&mut self, line: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "    {line}");
    }

    pub fn docs(&mut self, docs: &Documentation) {
        // Whatever a line holds, it cannot end its comment.
        for line in docs.lines.iter().flat_map(|it| it.split(['\n', '\r'])) {
            let line = line.trim_end_matches(' ');
            let start = if line.is_empty() {
                "    ///"
            } else {
                "    /// "
            };
            self.0.extend([start, line, "\n"]);
        }
        match docs.deprecated.as_deref() {
            None => {}
            Some("") => self.line(format_args!("#[deprecated]")),
            Some(reason) => self.line(format_args!("#[deprecated = {}]", quoted(reason))),
        }
    }

    pub fn method(&mut self, method: Method<'_>) {
        let Method { name, returns, .. } = method;
        if !self.is_empty() {
            self.0.push('\n');
        }
        self.docs(method.docs);
        if method.is_inline {
            self.line(format_args!("#[inline]"));
        }
        let (start, parameters) = (self.0.len(), method.parameters.join(", "));
        self.line(format_args!("pub fn {name}({parameters}) -> {returns} {{"));
        if self.0.len() - start > WIDTH + 1 {
            self.0.truncate(start);
            self.line(format_args!("pub fn {name}("));
            (method.parameters.iter()).for_each(|it| self.line(format_args!("    {it},")));
            self.line(format_args!(") -> {returns} {{"));
        }
        self.line(format_args!("    {}", method.body));
        self.line(format_args!("}}"));
    }

    /// The item that starts with `head`, such as `impl Disk`.
    pub fn in_braces(&self, head: fmt::Arguments<'_>) -> String {
        match self.is_empty() {
            true => format!("{head} {{}}"),
            false => format!("{head} {{\n{}}}", self.0),
        }
    }
}

/// The item that starts with `head` and ends in a list, such as `static ROWS: &[Row] = &`.
pub(super) fn list(head: fmt::Arguments<'_>, items: &[String]) -> String {
    let short = format!("{head}[{}];", items.join(", "));
    if short.len() <= WIDTH {
        return short;
    }
    let mut rows = Lines::default();
    items.iter().for_each(|it| rows.line(format_args!("{it},")));
    format!("{head}[\n{}];", rows.0)
}
