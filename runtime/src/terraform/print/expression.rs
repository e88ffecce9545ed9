//! Expressions in HCL's syntax, which JSON uses too, inside `${…}`.

use std::fmt::Write;

use super::text::{push_key, push_quoted, push_quoted_text, split_trailing_signs};
use crate::terraform::document::{Binding, is_identifier};
use crate::terraform::wrapped::manifest::HiddenObjects;
use crate::terraform::wrapped::see_through;
use crate::tree::terraform::{Binder, ItemPart, Loop, TerraformOp, Yields};
use crate::tree::{Op, Operator, Term};

/// Prints terms that have been checked. Where one is at fault, what it prints is never used.
#[derive(Default)]
pub(crate) struct Printer {
    pub out: String,
    pub(super) scope: Vec<Binding>,
    pub hidden: HiddenObjects,
    /// Keys are addresses here, as in `providers = { google.far = … }`, and quotes are deprecated.
    pub(super) has_bare_keys: bool,
}

/// The indentation at which a term may go on over several lines, or `None` to stay on one.
pub(super) type Depth = Option<usize>;

/// A deeper expression stays on one line.
const MOST_INDENTED_LEVELS: u32 = 1000;

/// Precedence, from the loosest. An operand needs parentheses if it binds less than its place asks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binds {
    Conditional,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Unary,
    /// What follows a splat applies to its items, not to its result.
    Splat,
    Primary,
}

/// An operator's sign, how tightly it binds, and how tightly its right side must.
pub(super) fn spelling(operator: Operator) -> (&'static str, Binds, Binds) {
    match operator {
        Operator::Or => ("||", Binds::Or, Binds::And),
        Operator::And => ("&&", Binds::And, Binds::Equality),
        Operator::Equal => ("==", Binds::Equality, Binds::Comparison),
        Operator::NotEqual => ("!=", Binds::Equality, Binds::Comparison),
        Operator::Less => ("<", Binds::Comparison, Binds::Sum),
        Operator::LessOrEqual => ("<=", Binds::Comparison, Binds::Sum),
        Operator::Greater => (">", Binds::Comparison, Binds::Sum),
        Operator::GreaterOrEqual => (">=", Binds::Comparison, Binds::Sum),
        Operator::Add => ("+", Binds::Sum, Binds::Product),
        Operator::Subtract => ("-", Binds::Sum, Binds::Product),
        Operator::Multiply => ("*", Binds::Product, Binds::Unary),
        Operator::Divide => ("/", Binds::Product, Binds::Unary),
        Operator::Remainder => ("%", Binds::Product, Binds::Unary),
    }
}

fn binds(term: &Term) -> Binds {
    match term.unmarked() {
        Term::Number(_) => Binds::Unary,
        Term::Op(op) => match &**op {
            Op::Conditional { .. } => Binds::Conditional,
            Op::Binary(_, operator, _) => spelling(*operator).1,
            Op::Not(_) | Op::Negate(_) => Binds::Unary,
            Op::Terraform(TerraformOp::For(each)) if is_splat(each) => Binds::Splat,
            Op::Terraform(TerraformOp::Raw { code, .. }) if !is_one_operand(code) => {
                Binds::Conditional
            }
            _ => Binds::Primary,
        },
        _ => Binds::Primary,
    }
}

/// Whether raw code is surely a path, a call or a collection. In doubt it gets parentheses.
fn is_one_operand(code: &[String]) -> bool {
    let mut depth = 0_i32;
    let mut quoted = false;
    code.concat().chars().all(|character| {
        match character {
            '"' => quoted = !quoted,
            '\\' | '$' | '%' | '*' | '#' | '/' | '<' => return false,
            _ if quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => return depth > 0 || character.is_alphanumeric() || "_.".contains(character),
        }
        true
    })
}

fn is_splat(each: &Loop) -> bool {
    fn is_path(term: &Term, binder: &Binder) -> bool {
        match term.unmarked().op() {
            Some(Op::Attribute(base, _)) => is_path(base, binder),
            Some(Op::Index(base, index)) => index.op().is_none() && is_path(base, binder),
            Some(Op::Terraform(TerraformOp::Bound(bound, ItemPart::Value))) => bound == binder,
            _ => false,
        }
    }
    each.yields == Yields::Splat && is_path(&each.value, &each.binder)
}

impl Printer {
    /// Gives what `print` prints, instead of appending it.
    pub(super) fn capture(&mut self, print: impl FnOnce(&mut Self)) -> String {
        let start = self.out.len();
        print(self);
        self.out.split_off(start)
    }

    pub(super) fn term(&mut self, term: &Term, depth: Depth) {
        match term {
            Term::Null => self.out.push_str("null"),
            Term::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Term::Number(number) => {
                let _ = write!(self.out, "{number}");
            }
            Term::String(text) => push_quoted(&mut self.out, text),
            Term::List(items) => self.list(items, depth),
            Term::Object(entries) => {
                let key = |printer: &mut Self, index: usize| {
                    let key = &entries[index].0;
                    match printer.has_bare_keys
                        && key.contains('.')
                        && key.split('.').all(is_identifier)
                    {
                        true => printer.out.push_str(key),
                        false => push_key(&mut printer.out, key),
                    }
                };
                self.object(entries.len(), key, |index| &entries[index].1, depth);
            }
            // Indenting each of so many levels would make the text grow with their square.
            Term::Op(op) => self.op(op, depth.filter(|_| term.depth() <= MOST_INDENTED_LEVELS)),
        }
    }

    /// A term, in parentheses unless it binds at least this tightly.
    pub(super) fn operand(&mut self, term: &Term, at_least: Binds, depth: Depth) {
        if binds(term) >= at_least {
            return self.term(term, depth);
        }
        self.out.push('(');
        self.term(term, depth);
        self.out.push(')');
    }

    /// An operation on a wrapped resource, as one on the Terraform resource itself.
    pub(super) fn unwrapped(&self, op: &Op) -> Option<Term> {
        self.hidden.reveal(op).or_else(|| see_through(op))
    }

    fn op(&mut self, op: &Op, depth: Depth) {
        if let Some(unwrapped) = self.unwrapped(op) {
            return self.term(&unwrapped, depth);
        }
        match op {
            Op::Marked(_, term) => self.term(term, depth),
            Op::Missing => self.out.push_str("null"),
            Op::Symbol(symbol) => self.out.push_str(&symbol.address),
            Op::Attribute(base, name) => {
                self.operand(base, Binds::Primary, None);
                self.attribute_name(name);
            }
            Op::Index(base, index) => {
                self.operand(base, Binds::Primary, None);
                self.out.push('[');
                self.term(index, None);
                self.out.push(']');
            }
            Op::Only(set) => self.call("one", std::slice::from_ref(set), depth),
            // Quotes around one interpolation would leave it the type that it had.
            Op::Template(parts) if parts.len() == 1 => self.call("tostring", parts, depth),
            Op::Template(parts) => {
                self.out.push('"');
                self.template(parts, push_quoted_text);
                self.out.push('"');
            }
            Op::Call {
                name, arguments, ..
            } => self.call(name, arguments, depth),
            Op::Conditional {
                condition,
                then,
                otherwise,
            } => self.conditional([condition, then, otherwise], depth),
            Op::Not(term) | Op::Negate(term) => {
                self.out
                    .push(if matches!(op, Op::Not(_)) { '!' } else { '-' });
                self.operand(term, Binds::Splat, None);
            }
            Op::Binary(left, operator, right) => {
                let (sign, left_binds, right_binds) = spelling(*operator);
                self.operand(left, left_binds, None);
                let _ = write!(self.out, " {sign} ");
                self.operand(right, right_binds, None);
            }
            Op::Terraform(construct) => self.construct(construct, depth),
        }
    }

    fn attribute_name(&mut self, name: &str) {
        if name.is_ascii() && is_identifier(name) {
            self.out.push('.');
            self.out.push_str(name);
        } else {
            self.out.push('[');
            push_quoted(&mut self.out, name);
            self.out.push(']');
        }
    }

    fn construct(&mut self, construct: &TerraformOp, depth: Depth) {
        match construct {
            TerraformOp::Bound(binder, part) => {
                if let Some(binding) = self.scope.iter().rfind(|bound| bound.binder == *binder) {
                    self.out.push_str(binding.text(*part));
                }
            }
            TerraformOp::For(each) if is_splat(each) => {
                self.operand(&each.collection, Binds::Primary, None);
                self.scope.push(Binding::value(&each.binder, "[*]"));
                self.term(&each.value, None);
                self.scope.pop();
            }
            TerraformOp::For(each) => self.for_expression(each, depth),
            TerraformOp::Entries(entries) => {
                let key = |printer: &mut Self, index: usize| printer.key(&entries[index].0);
                self.object(entries.len(), key, |index| &entries[index].1, depth);
            }
            TerraformOp::Raw { code, holes } => self.raw(code, holes),
            TerraformOp::Builtin(name) => self.out.push_str(name),
            TerraformOp::Expand(list) => {
                self.operand(list, Binds::Splat, depth);
                self.out.push_str("...");
            }
            TerraformOp::Blocks(blocks) => self.list(blocks, depth),
            TerraformOp::Wrapped { resource: term, .. } | TerraformOp::Provided(_, term) => {
                self.term(term, depth);
            }
            TerraformOp::Remote { state, output } => {
                self.term(state, None);
                self.out.push_str(".outputs");
                self.attribute_name(output.address.trim_start_matches("output."));
            }
        }
    }

    fn key(&mut self, key: &Term) {
        match (key.as_str(), key.unmarked().op()) {
            (Some(text), _) => push_key(&mut self.out, text),
            (_, Some(Op::Template(_))) => self.term(key, None),
            _ => {
                self.out.push('(');
                self.term(key, None);
                self.out.push(')');
            }
        }
    }

    fn raw(&mut self, code: &[String], holes: &[Term]) {
        // A heredoc and a comment end only with their line.
        let needs_own_lines = code.iter().any(|piece| piece.contains('\n'));
        if needs_own_lines {
            self.out.push('(');
        }
        for (index, piece) in code.iter().enumerate() {
            self.out.push_str(piece);
            if let Some(hole) = holes.get(index) {
                self.operand(hole, Binds::Primary, None);
            }
        }
        if needs_own_lines {
            if !self.out.ends_with('\n') {
                self.out.push('\n');
            }
            self.out.push(')');
        }
    }

    /// The inside of a template. `push_text` escapes the literal parts.
    pub(super) fn template(&mut self, parts: &[Term], push_text: fn(&mut String, &str)) {
        let mut text = String::new();
        for part in parts {
            if let Some(literal) = part.as_str() {
                text.push_str(literal);
                continue;
            }
            let (safe, signs) = split_trailing_signs(&text);
            push_text(&mut self.out, safe);
            if !signs.is_empty() {
                self.interpolation(&Term::String(signs.to_owned()));
            }
            text.clear();
            self.interpolation(part);
        }
        push_text(&mut self.out, &text);
    }

    pub(super) fn interpolation(&mut self, term: &Term) {
        self.out.push_str("${");
        let start = self.out.len();
        self.term(term, None);
        if self.out[start..].starts_with('{') {
            self.out.insert(start, ' ');
        }
        if self.out.ends_with('}') {
            self.out.push(' ');
        }
        self.out.push('}');
    }

    /// Prints `for k, v in collection :` and brings the two names into scope.
    pub(super) fn loop_header(&mut self, each: &Loop) {
        let is_taken = |name: &str| {
            self.scope
                .iter()
                .any(|bound| bound.name == name || bound.value == name)
                || each.body().any(|term| term.mentions(name))
        };
        let (key, value) = (1..)
            .map(|number| match number {
                1 => ("k".to_owned(), "v".to_owned()),
                _ => (format!("k{number}"), format!("v{number}")),
            })
            .find(|(key, value)| !is_taken(key) && !is_taken(value))
            .unwrap_or_default();
        self.out.push_str("for ");
        if each
            .body()
            .any(|term| term.uses(&each.binder, ItemPart::Key))
        {
            let _ = write!(self.out, "{key}, ");
        }
        self.out.push_str(&value);
        self.after_keyword(" in", &each.collection, Binds::Or, "(");
        self.out.push_str(" :");
        self.scope.push(Binding {
            binder: each.binder.clone(),
            name: key.clone(),
            key,
            value,
        });
    }

    /// Prints `if` or `in`, and the term after it. `tofu fmt` takes the keyword for a function's name
    /// and writes `if(a)`, so no space goes before a term that starts with one of the `tight` signs.
    pub(super) fn after_keyword(&mut self, keyword: &str, term: &Term, binds: Binds, tight: &str) {
        let text = self.capture(|printer| printer.operand(term, binds, None));
        let _ = match text.chars().next() {
            Some('-') => write!(self.out, "{keyword}({text})"),
            Some(first) if tight.contains(first) => write!(self.out, "{keyword}{text}"),
            _ => write!(self.out, "{keyword} {text}"),
        };
    }
}
