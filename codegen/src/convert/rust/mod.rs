//! Rust source, as a tree that knows which names it uses.

mod apart;
mod file;
mod format;
mod layout;

use std::collections::HashSet;

pub(super) use apart::{Apart, Passed, in_parts, lift};
pub(super) use file::{File, Function, Member, Struct, is_in_scope};
pub(super) use format::{Formatter, MOST_LINES, are_functions_short, function_length};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Code {
    Word(String),
    /// A variable, a parameter or a constant.
    Local(String),
    /// A full path, such as `ironform::terraform::raw`. The file imports it.
    Path(String),
    Row(Vec<Code>),
    /// Parts with an operator among them, such as `a + b`, which need parentheses to be an operand.
    Operation(Vec<Code>),
    /// Items with commas between them, in these two brackets.
    Group([&'static str; 2], Vec<Code>),
    Chain(Box<Code>, Vec<Link>),
    Closure(String, Vec<Statement>, Box<Code>),
    /// An item of a group, with comments above it.
    Remarked(Vec<Remark>, Box<Code>),
    Apart(Box<Apart>),
}

/// A comment of the original.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remark {
    /// It tells the comments of one original apart, and gives their order.
    pub number: usize,
    pub lines: Vec<String>,
    /// An empty line follows it.
    pub stands_apart: bool,
}

/// `.name::<ty>(arguments)`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub remarks: Vec<Remark>,
    pub name: String,
    pub ty: Option<Code>,
    pub arguments: Vec<Code>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Statement {
    pub remarks: Vec<Remark>,
    /// The variable that it sets, if a later statement uses that.
    pub name: Option<String>,
    pub code: Code,
    /// It is run for its effect, and stays if its variable is not used.
    pub has_effect: bool,
}

pub(super) fn word(text: impl Into<String>) -> Code {
    Code::Word(text.into())
}

/// An item of `ironform::terraform`.
pub(super) fn terraform(name: &str) -> Code {
    Code::Path(format!("ironform::terraform::{name}"))
}

pub(super) fn array(items: Vec<Code>) -> Code {
    Code::Group(["[", "]"], items)
}

pub(super) fn tuple(items: Vec<Code>) -> Code {
    Code::Group(["(", ")"], items)
}

/// `&["a", "b"]`.
pub(super) fn strings(texts: &[impl AsRef<str>]) -> Code {
    array(texts.iter().map(|text| quoted(text.as_ref())).collect()).prefixed("&")
}

/// A string literal on one line.
pub(super) fn quoted(text: &str) -> Code {
    match text.contains(['"', '\\']) && !text.contains(['\n', '\t']) {
        true => verbatim(text),
        false => word(format!("{text:?}")),
    }
}

/// A string literal that keeps its lines, and has no escapes if it can do without.
pub(super) fn verbatim(text: &str) -> Code {
    let is_plain = |c: char| "\n\t\"'\\".contains(c) || c.escape_debug().len() == 1;
    let longest = (text.split('"').skip(1))
        .map(|after| after.len() - after.trim_start_matches('#').len() + 1)
        .max();
    match longest.unwrap_or(0) {
        count if count < 256 && text.chars().all(is_plain) => {
            let hashes = "#".repeat(count);
            word(format!("r{hashes}\"{text}\"{hashes}"))
        }
        _ => word(format!("{text:?}")),
    }
}

impl Statement {
    pub fn effect(code: Code) -> Self {
        Self {
            remarks: Vec::new(),
            name: None,
            code,
            has_effect: true,
        }
    }

    pub fn line(text: &str) -> Self {
        Self::effect(word(text))
    }

    /// Adds the numbers of the comments that it has.
    pub fn remarks(&self, found: &mut HashSet<usize>) {
        found.extend(self.remarks.iter().map(|it| it.number));
        self.code.remarks(found);
    }
}

impl Link {
    pub fn new(name: impl Into<String>, arguments: Vec<Code>) -> Self {
        Self {
            remarks: Vec::new(),
            name: name.into(),
            ty: None,
            arguments,
        }
    }
}

impl Code {
    pub fn call(self, arguments: Vec<Code>) -> Self {
        Code::Row(vec![self, tuple(arguments)])
    }

    /// `self::name`.
    pub fn item(self, name: &str) -> Self {
        Code::Row(vec![self, word(format!("::{name}"))])
    }

    /// `self<ty>`, or `self::<ty>` in an expression.
    pub fn of(self, opening: &str, ty: Code) -> Self {
        Code::Row(vec![self, word(opening), ty, word(">")])
    }

    pub fn prefixed(self, sign: &str) -> Self {
        Code::Row(vec![word(sign), self])
    }

    pub fn method(self, name: &str, arguments: Vec<Code>) -> Self {
        self.chain([Link::new(name, arguments)])
    }

    pub fn chain(self, more: impl IntoIterator<Item = Link>) -> Self {
        let mut more = more.into_iter().peekable();
        match self {
            _ if more.peek().is_none() => self,
            Code::Chain(head, mut links) => {
                links.extend(more);
                Code::Chain(head, links)
            }
            head => Code::Chain(Box::new(head.operand()), more.collect()),
        }
    }

    pub fn remarked(self, remarks: Vec<Remark>) -> Self {
        match remarks.is_empty() {
            true => self,
            false => Code::Remarked(remarks, Box::new(self)),
        }
    }

    pub fn operand(self) -> Self {
        match self {
            Code::Operation(_) => Code::Row(vec![word("("), self, word(")")]),
            other => other,
        }
    }

    fn children(&self) -> Vec<&Code> {
        match self {
            Code::Word(_) | Code::Local(_) | Code::Path(_) => Vec::new(),
            Code::Row(parts) | Code::Operation(parts) | Code::Group(_, parts) => {
                parts.iter().collect()
            }
            Code::Chain(head, links) => (links.iter())
                .flat_map(|link| link.ty.iter().chain(&link.arguments))
                .chain([&**head])
                .collect(),
            Code::Closure(_, lets, result) => {
                lets.iter().map(|it| &it.code).chain([&**result]).collect()
            }
            Code::Remarked(_, code) => vec![code],
            Code::Apart(apart) => {
                let lets = apart.statements.iter().map(|it| &it.code);
                lets.chain([&apart.result]).collect()
            }
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Code> {
        match self {
            Code::Word(_) | Code::Local(_) | Code::Path(_) => Vec::new(),
            Code::Row(parts) | Code::Operation(parts) | Code::Group(_, parts) => {
                parts.iter_mut().collect()
            }
            Code::Chain(head, links) => (links.iter_mut())
                .flat_map(|link| &mut link.arguments)
                .chain([&mut **head])
                .collect(),
            Code::Closure(_, lets, result) => {
                let lets = lets.iter_mut().map(|it| &mut it.code);
                lets.chain([&mut **result]).collect()
            }
            Code::Remarked(_, code) => vec![code],
            Code::Apart(apart) => {
                let lets = apart.statements.iter_mut().map(|it| &mut it.code);
                lets.chain([&mut apart.result]).collect()
            }
        }
    }

    /// Adds the numbers of the comments that it has.
    pub fn remarks(&self, found: &mut HashSet<usize>) {
        self.visit(&mut |code| {
            let own: Vec<&Remark> = match code {
                Code::Remarked(remarks, _) => remarks.iter().collect(),
                Code::Chain(_, links) => links.iter().flat_map(|it| &it.remarks).collect(),
                Code::Closure(_, lets, _) => lets.iter().flat_map(|it| &it.remarks).collect(),
                Code::Apart(it) => it.statements.iter().flat_map(|it| &it.remarks).collect(),
                _ => Vec::new(),
            };
            found.extend(own.iter().map(|it| it.number));
        });
    }

    pub fn visit<'c>(&'c self, visitor: &mut impl FnMut(&'c Code)) {
        visitor(self);
        (self.children().into_iter()).for_each(|child| child.visit(visitor));
    }

    /// Adds the variables that it uses.
    pub fn locals(&self, found: &mut HashSet<String>) {
        match self {
            Code::Local(name) => drop(found.insert(name.clone())),
            // Its own `let`s may be copies of others, which it does not use.
            Code::Apart(apart) => {
                let mut used = HashSet::new();
                self.children()
                    .into_iter()
                    .for_each(|it| it.locals(&mut used));
                let is_own = |name: &String| {
                    apart
                        .statements
                        .iter()
                        .any(|it| it.name.as_ref() == Some(name))
                };
                found.extend(used.into_iter().filter(|it| !is_own(it)));
            }
            _ => self.children().into_iter().for_each(|it| it.locals(found)),
        }
    }

    /// How deep its chains of methods are inside each other.
    pub fn chain_depth(&self) -> usize {
        if matches!(self, Code::Apart(_)) {
            return 0;
        }
        let inner = self.children().into_iter().map(Self::chain_depth).max();
        inner.unwrap_or(0) + usize::from(matches!(self, Code::Chain(..)))
    }

    /// How deep its closures are inside each other.
    pub fn nesting(&self) -> usize {
        if matches!(self, Code::Apart(_)) {
            return 0;
        }
        let inner = self.children().into_iter().map(Self::nesting).max();
        inner.unwrap_or(0) + usize::from(matches!(self, Code::Closure(..)))
    }
}

/// Leaves out the variables that are not in `used` and that no later statement needs, and adds
/// to `used` what the rest need.
pub(super) fn prune(statements: &mut Vec<Statement>, used: &mut HashSet<String>) {
    let mut kept: Vec<Statement> = Vec::new();
    while let Some(mut statement) = statements.pop() {
        statement.name.take_if(|name| !used.contains(name));
        if statement.has_effect || statement.name.is_some() {
            statement.code.locals(used);
            kept.push(statement);
        }
    }
    statements.extend(kept.into_iter().rev());
}
