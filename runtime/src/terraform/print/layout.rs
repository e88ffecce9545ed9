//! The expressions that may take several lines, laid out as `tofu fmt` leaves them.
//!
//! The formatter indents by the brackets that a line leaves open. So a line never both closes one
//! part and opens the next: either one part alone takes several lines, or each gets its own.

use super::expression::{Binds, Depth, Printer};
use super::text::{heredoc_marker, push_line_start, push_template_text, suits_heredoc};
use crate::tree::terraform::{Loop, TerraformOp, Yields};
use crate::tree::{Op, Term};

/// About how many characters an expression may have and stay on one line.
const WIDTH: usize = 80;

/// Takes a term's width from `room`, and gives `None` if there is not enough.
/// An object with keys never fits: each key gets a line.
fn take_width(term: &Term, room: usize) -> Option<usize> {
    let take_all = |terms: &mut dyn Iterator<Item = &Term>, own: usize| {
        let mut room = room.checked_sub(own)?;
        for term in terms {
            room = take_width(term, room.checked_sub(2)?)?;
        }
        Some(room)
    };
    match term.unmarked() {
        Term::Null | Term::Bool(_) | Term::Number(_) => room.checked_sub(4),
        Term::String(text) => room.checked_sub(text.len() + 2),
        Term::List(items) => take_all(&mut items.iter(), 0),
        Term::Object(entries) => room.checked_sub(2).filter(|_| entries.is_empty()),
        Term::Op(op) => {
            let own = match &**op {
                Op::Terraform(TerraformOp::Entries(_)) => return None,
                Op::Symbol(symbol) => symbol.address.len(),
                Op::Attribute(_, name) | Op::Call { name, .. } => name.len(),
                Op::Terraform(TerraformOp::Builtin(name)) => name.len(),
                Op::Terraform(TerraformOp::Raw { code, .. }) => code.iter().map(String::len).sum(),
                Op::Terraform(TerraformOp::For(_)) => 8,
                _ => 1,
            };
            take_all(&mut op.operands().into_iter(), own)
        }
    }
}

fn fit<'a>(terms: impl IntoIterator<Item = &'a Term>) -> bool {
    let take = |room, term| take_width(term, room);
    terms.into_iter().try_fold(WIDTH, take).is_some()
}

/// Whether a term takes several lines when it may.
fn breaks(term: &Term) -> bool {
    match term.unmarked() {
        Term::Object(entries) => !entries.is_empty(),
        Term::List(items) => breaks_among(items),
        Term::Op(op) => match &**op {
            Op::Call { arguments, .. } => breaks_among(arguments),
            Op::Only(term) => breaks(term),
            Op::Conditional { .. }
            | Op::Terraform(TerraformOp::For(_) | TerraformOp::Entries(_)) => !fit([term]),
            _ => false,
        },
        _ => false,
    }
}

fn breaks_among(terms: &[Term]) -> bool {
    match terms {
        [only] => breaks(only),
        _ => !fit(terms),
    }
}

/// Where the `=` of one line of a group is, and what stands before it.
struct Assignment {
    position: usize,
    width: usize,
}

/// Lines whose `=` signs go below one another.
#[derive(Default)]
pub(super) struct Alignment(Vec<Assignment>);

impl Alignment {
    /// Pads the lines so far, and starts a new group.
    pub(super) fn finish(&mut self, out: &mut String) {
        let widest = self.0.iter().map(|line| line.width).max().unwrap_or(0);
        if let Some(first) = self.0.iter().find(|line| line.width < widest) {
            let start = first.position;
            let rest = out.split_off(start);
            let mut copied = 0;
            for line in self.0.iter().filter(|line| line.width < widest) {
                out.push_str(&rest[copied..line.position - start]);
                out.extend(std::iter::repeat_n(' ', widest - line.width));
                copied = line.position - start;
            }
            out.push_str(&rest[copied..]);
        }
        self.0.clear();
    }
}

impl Printer {
    /// Starts a line with `key = value`.
    pub(super) fn assignment(
        &mut self,
        group: &mut Alignment,
        key: impl FnOnce(&mut Self),
        value: &Term,
        depth: usize,
    ) {
        let line = self.out.len();
        push_line_start(&mut self.out, depth);
        let start = self.out.len();
        key(self);
        let position = self.out.len();
        let key = &self.out[start..];
        let width = key.chars().count();
        // The formatter counts graphemes. Where those may not be characters, a line stands alone.
        let stands_alone = key.chars().any(|c| c >= '\u{300}');
        self.out.push_str(" = ");
        let is_heredoc = self.heredoc(value, depth);
        if !is_heredoc {
            self.term(value, Some(depth));
        }
        if stands_alone {
            if !group.0.is_empty() {
                self.out.insert(line, '\n');
            }
            self.out.push('\n');
            group.finish(&mut self.out);
        } else if is_heredoc || !self.out[position..].contains('\n') {
            group.0.push(Assignment { position, width });
        } else {
            group.finish(&mut self.out);
        }
    }

    /// Prints text of several lines as a heredoc, unless that would change it.
    fn heredoc(&mut self, value: &Term, depth: usize) -> bool {
        let value = value.unmarked();
        let parts = match (value, value.op()) {
            (Term::String(text), _) if text.ends_with('\n') => std::slice::from_ref(value),
            (_, Some(Op::Template(parts))) => parts,
            _ => return false,
        };
        let ends_line = |part: &Term| part.as_str().is_some_and(|text| text.ends_with('\n'));
        let is_raw = |op: &Op| matches!(op, Op::Terraform(TerraformOp::Raw { .. }));
        if !parts.last().is_some_and(ends_line) || value.any_op(&is_raw) {
            return false;
        }
        let text = self.capture(|printer| printer.template(parts, push_template_text));
        if !suits_heredoc(&text) {
            return false;
        }
        let marker = heredoc_marker(&text);
        self.out.push_str("<<-");
        self.out.push_str(&marker);
        for line in text.lines() {
            // A blank line keeps whatever spaces it has.
            let is_blank = line.trim().is_empty();
            push_line_start(&mut self.out, if is_blank { 0 } else { depth + 1 });
            self.out.push_str(line);
        }
        push_line_start(&mut self.out, depth);
        self.out.push_str(&marker);
        true
    }

    pub(super) fn object<'a>(
        &mut self,
        length: usize,
        key: impl Fn(&mut Self, usize),
        value: impl Fn(usize) -> &'a Term,
        depth: Depth,
    ) {
        self.out.push('{');
        match depth {
            _ if length == 0 => {}
            None => {
                for index in 0..length {
                    self.out.push_str(if index == 0 { " " } else { ", " });
                    key(self, index);
                    self.out.push_str(" = ");
                    self.term(value(index), None);
                }
                self.out.push(' ');
            }
            Some(depth) => {
                let mut group = Alignment::default();
                for index in 0..length {
                    let key = |printer: &mut Self| key(printer, index);
                    self.assignment(&mut group, key, value(index), depth + 1);
                }
                group.finish(&mut self.out);
                push_line_start(&mut self.out, depth);
            }
        }
        self.out.push('}');
    }

    pub(super) fn list(&mut self, items: &[Term], depth: Depth) {
        self.out.push('[');
        match depth.filter(|_| breaks_among(items)) {
            Some(depth) if items.len() > 1 => self.one_to_a_line(items, depth),
            depth => self.in_a_row(items, depth),
        }
        self.out.push(']');
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[Term], depth: Depth) {
        self.out.push_str(name);
        self.out.push('(');
        let whole = arguments.iter().filter(|argument| !breaks(argument));
        match depth.filter(|_| breaks_among(arguments)) {
            Some(depth) if whole.clone().count() + 1 != arguments.len() || !fit(whole) => {
                self.one_to_a_line(arguments, depth);
            }
            depth => self.in_a_row(arguments, depth),
        }
        self.out.push(')');
    }

    fn in_a_row(&mut self, terms: &[Term], depth: Depth) {
        for (index, term) in terms.iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            self.term(term, depth.filter(|_| breaks(term)));
        }
    }

    fn one_to_a_line(&mut self, terms: &[Term], depth: usize) {
        for term in terms {
            push_line_start(&mut self.out, depth + 1);
            self.term(term, Some(depth + 1));
            if !matches!(term.terraform_op(), Some(TerraformOp::Expand(_))) {
                self.out.push(',');
            }
        }
        push_line_start(&mut self.out, depth);
    }

    pub(super) fn conditional(&mut self, parts: [&Term; 3], depth: Depth) {
        let [condition, then, otherwise] = parts;
        let depth = depth.filter(|_| !fit(parts));
        // With just one long branch the signs stay on its first and last lines: `c ? [` … `] : []`.
        let hugs = breaks(then) != breaks(otherwise);
        let own_lines = depth.filter(|_| !hugs);
        if own_lines.is_some() {
            self.out.push('(');
        }
        for (sign, part) in [("", condition), ("? ", then), (": ", otherwise)] {
            match own_lines {
                Some(depth) => push_line_start(&mut self.out, depth + 1),
                None if !sign.is_empty() => self.out.push(' '),
                None => {}
            }
            self.out.push_str(sign);
            let depth = depth.filter(|_| !sign.is_empty() && breaks(part));
            self.operand(
                part,
                Binds::Or,
                depth.map(|depth| depth + usize::from(!hugs)),
            );
        }
        if let Some(depth) = own_lines {
            push_line_start(&mut self.out, depth);
            self.out.push(')');
        }
    }

    pub(super) fn for_expression(&mut self, each: &Loop, depth: Depth) {
        let depth = depth.filter(|_| !fit(each.body().chain([&each.collection])));
        let inner = depth.map(|depth| depth + 1);
        let (key, open, close, padding) = match &each.yields {
            Yields::Map(key) | Yields::Groups(key) => (Some(key), '{', '}', " "),
            Yields::List | Yields::Splat => (None, '[', ']', ""),
        };
        let separate = |out: &mut String, depth: Depth, flat: &str| match depth {
            Some(depth) => push_line_start(out, depth),
            None => out.push_str(flat),
        };
        self.out.push(open);
        separate(&mut self.out, inner, padding);
        self.loop_header(each);
        separate(&mut self.out, inner.filter(|_| !breaks(&each.value)), " ");
        if let Some(key) = key {
            self.operand(key, Binds::Or, None);
            self.out.push_str(" => ");
        }
        if matches!(each.yields, Yields::Groups(_)) {
            self.operand(&each.value, Binds::Splat, inner);
            self.out.push_str("...");
        } else {
            self.term(&each.value, inner);
        }
        if let Some(condition) = &each.condition {
            separate(&mut self.out, inner, " ");
            self.after_keyword("if", condition, Binds::Conditional, "([");
        }
        self.scope.pop();
        separate(&mut self.out, depth, padding);
        self.out.push(close);
    }
}
