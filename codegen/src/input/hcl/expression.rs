//! Reads expressions in HCL's native syntax.

use std::collections::HashSet;

use super::reader::Reader;
use super::tree::{At, Kind, Loop, Node, Outcome, SPLAT_ITEM};

/// The binary operators, from those that bind least. A sign comes before any that it starts with.
const OPERATORS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Each step of `a + b + c` or `a.b.c` makes the tree one level higher, without any bracket.
const MAX_HEIGHT: usize = 500;

/// All of `text`, which is the content of a string at `at`, as one expression.
pub(crate) fn in_string(text: &str, at: At) -> Outcome<Node> {
    let mut reader = Reader::new(text, at, true);
    reader.lines_count = false;
    let node = reader.expression()?;
    match reader.peek() {
        "" => Ok(node),
        _ => Err(reader.expected("the end of the expression")),
    }
}

pub(super) fn number(text: &str, at: At) -> Outcome<Kind> {
    let number = text.parse().map(Kind::Number);
    number.map_err(|_| at.mistake("this number is malformed or out of range"))
}

fn within_limit(node: Node) -> Outcome<Node> {
    fn height(node: &Node) -> usize {
        1 + node.children().into_iter().map(height).max().unwrap_or(0)
    }
    match height(&node) > MAX_HEIGHT {
        true => Err(node.at.mistake(format!(
            "this expression is longer than the limit of {MAX_HEIGHT} steps"
        ))),
        false => Ok(node),
    }
}

/// Keys are strings, however they are written.
fn as_key(key: Node) -> Node {
    match &key.kind {
        Kind::Number(number) if !number.to_string().contains('e') => {
            key.at.node(Kind::Text(number.to_string()))
        }
        Kind::Bool(value) => key.at.node(Kind::Text(value.to_string())),
        _ => key,
    }
}

/// The last value of a key counts. An earlier one stays only if it is more than data, since it is
/// evaluated all the same: it may fail, and what it refers to is waited for.
pub(crate) fn without_replaced(mut entries: Vec<(Node, Node)>) -> Vec<(Node, Node)> {
    let mut later = HashSet::new();
    entries.reverse();
    entries.retain(|(key, value)| {
        (key.text()).is_none_or(|key| later.insert(key.to_owned()) || !value.is_literal())
    });
    entries.reverse();
    entries
}

impl Reader<'_> {
    pub(super) fn expression(&mut self) -> Outcome<Node> {
        let condition = self.operation(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.inside(self.lines_count, |this| {
            let (at, then) = (condition.at, this.expression()?);
            this.expect(":")?;
            let parts = [condition, then, this.expression()?];
            Ok(at.node(Kind::Conditional(Box::new(parts))))
        })
    }

    /// Operands with the operators between them that bind at least as much as those of `level`.
    fn operation(&mut self, level: usize) -> Outcome<Node> {
        let mut left = self.operand()?;
        loop {
            let rest = self.peek();
            let next = (OPERATORS.iter().enumerate().skip(level)).find_map(|(level, signs)| {
                Some((level, *signs.iter().find(|it| rest.starts_with(**it))?))
            });
            let Some((level, sign)) = next.filter(|_| !rest.starts_with("/*")) else {
                return Ok(left);
            };
            self.offset += sign.len();
            let (at, right) = (left.at, self.operation(level + 1)?);
            left = within_limit(at.node(Kind::Binary(sign, Box::new([left, right]))))?;
        }
    }

    fn operand(&mut self) -> Outcome<Node> {
        let at = self.here();
        let Some(sign) = ["-", "!"].into_iter().find(|sign| self.eat(sign)) else {
            let term = self.term()?;
            return self.steps(term);
        };
        let operand = self.inside(self.lines_count, Self::operand)?;
        Ok(at.node(match (sign, &operand.kind) {
            // Terraform has a negative zero, and `Number` does not.
            ("-", Kind::Number(positive)) if positive.to_f64() > 0.0 => {
                number(&format!("-{positive}"), at)?
            }
            _ => Kind::Unary(sign, Box::new(operand)),
        }))
    }

    fn term(&mut self) -> Outcome<Node> {
        let (at, start, earlier) = (self.here(), self.offset, self.literals.len());
        let node = at.node(match self.rest().as_bytes() {
            [b'0'..=b'9', ..] => return Ok(at.node(self.number()?)),
            [b'"', ..] => self.quoted()?,
            [b'<', b'<', ..] => self.heredoc()?,
            [b'(', ..] => self.enclosed(")", |this| Ok(this.expression()?.kind))?,
            [b'[', ..] => self.enclosed("]", Self::list)?,
            [b'{', ..] => self.enclosed("}", Self::object)?,
            _ => return Ok(at.node(self.word()?)),
        });
        if node.is_literal() {
            self.literals.truncate(earlier);
            self.literals.push(start..self.offset);
        }
        Ok(node)
    }

    /// What is between the bracket that comes next and `closing`.
    fn enclosed<T>(
        &mut self,
        closing: &str,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.offset += 1;
        self.inside(false, |this| {
            let inner = read(this)?;
            this.expect(closing).map(|()| inner)
        })
    }

    fn number(&mut self) -> Outcome<Kind> {
        let (at, rest) = (self.here(), self.rest());
        let mut length = 0;
        loop {
            length += match rest.as_bytes()[length..] {
                [b'0'..=b'9', ..]
                | [b'.', b'0'..=b'9', ..]
                | [b'.', b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..]
                | [b'e' | b'E', b'0'..=b'9', ..] => 1,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
                _ => break,
            };
        }
        self.offset += length;
        number(&rest[..length], at)
    }

    /// A keyword, a name or a call.
    fn word(&mut self) -> Outcome<Kind> {
        let name = self.name().map(str::to_owned);
        let mut name = name.map_err(|_| self.expected("an expression"))?;
        while self.eat("::") {
            name = format!("{name}::{}", self.name()?);
        }
        if !self.peek().starts_with('(') {
            return match &*name {
                "null" => Ok(Kind::Null),
                "true" | "false" => Ok(Kind::Bool(name == "true")),
                _ if name.contains(':') => Err(self.expected("`(`")),
                _ => Ok(Kind::Name(name)),
            };
        }
        self.enclosed(")", |this| {
            Ok(Kind::Call {
                name,
                arguments: this.items(')')?,
                expands: this.eat("..."),
            })
        })
    }

    fn items(&mut self, closing: char) -> Outcome<Vec<Node>> {
        let mut items = Vec::new();
        while !self.peek().starts_with(closing) {
            items.push(self.expression()?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    fn list(&mut self) -> Outcome<Kind> {
        match self.eat_keyword("for") {
            true => self.for_expression(false),
            false => self.items(']').map(Kind::List),
        }
    }

    fn object(&mut self) -> Outcome<Kind> {
        if self.eat_keyword("for") {
            return self.for_expression(true);
        }
        self.lines_count = true;
        let mut entries = Vec::new();
        while !self.peek().starts_with('}') {
            let (word, key) = (self.next_name(), self.expression()?);
            let key = match key.kind {
                Kind::Name(_) | Kind::Null if !word.is_empty() => {
                    key.at.node(Kind::Text(word.to_owned()))
                }
                _ => as_key(key),
            };
            if !self.eat(":") {
                self.expect("=")?;
            }
            entries.push((key, self.expression()?));
            if !(self.eat(",") || self.eat("\n")) {
                break;
            }
            self.skip_lines();
        }
        Ok(Kind::Object(without_replaced(entries)))
    }

    /// `key, value in collection`, after a `for`.
    pub(super) fn loop_header(&mut self) -> Outcome<(Option<String>, String, Node)> {
        let (mut key_name, mut value_name) = (None, self.name()?.to_owned());
        if self.eat(",") {
            key_name = Some(std::mem::replace(&mut value_name, self.name()?.to_owned()));
        }
        if !self.eat_keyword("in") {
            return Err(self.expected("`in`"));
        }
        Ok((key_name, value_name, self.expression()?))
    }

    fn for_expression(&mut self, has_key: bool) -> Outcome<Kind> {
        let (key_name, value_name, collection) = self.loop_header()?;
        self.expect(":")?;
        let key = has_key.then(|| self.expression()).transpose()?;
        if has_key {
            self.expect("=>")?;
        }
        let (value, groups) = (self.expression()?, has_key && self.eat("..."));
        let condition = self.eat_keyword("if").then(|| self.expression());
        Ok(Kind::For(Box::new(Loop {
            key_name,
            value_name,
            collection,
            key,
            value,
            groups,
            condition: condition.transpose()?,
        })))
    }

    /// The attributes, indices and splats that follow `node`.
    fn steps(&mut self, mut node: Node) -> Outcome<Node> {
        let at = node.at;
        let item = || at.node(Kind::Name(SPLAT_ITEM.to_owned()));
        loop {
            node = within_limit(if self.eat_dot() {
                if self.eat("*") {
                    // `[*]` takes all that follows, and `.*` only what follows with dots.
                    let mut path = item();
                    while self.eat_dot() {
                        path = within_limit(self.after_dot(path)?)?;
                    }
                    at.node(Kind::Splat(node.into(), path.into()))
                } else {
                    self.after_dot(node)?
                }
            } else if self.rest().starts_with('[') {
                let index =
                    |this: &mut Self| (!this.eat("*")).then(|| this.expression()).transpose();
                at.node(match self.enclosed("]", index)? {
                    Some(index) => Kind::Index(node.into(), index.into()),
                    None => {
                        let path = self.inside(self.lines_count, |this| this.steps(item()))?;
                        Kind::Splat(node.into(), path.into())
                    }
                })
            } else {
                return Ok(node);
            })?;
        }
    }

    fn eat_dot(&mut self) -> bool {
        !self.peek().starts_with("...") && self.eat(".")
    }

    /// An attribute, or an index as old configurations write it: `a.0`.
    fn after_dot(&mut self, base: Node) -> Outcome<Node> {
        let (at, rest) = (base.at, self.peek());
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        self.offset += digits;
        Ok(at.node(match digits {
            0 => Kind::Attribute(base.into(), self.name()?.to_owned()),
            _ => Kind::Index(base.into(), at.node(number(&rest[..digits], at)?).into()),
        }))
    }
}
