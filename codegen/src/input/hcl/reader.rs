//! A position in HCL's native syntax, and the words, signs and comments that follow it.
//!
//! What a character means depends on what it is in, so there is no list of tokens: each rule asks
//! for what it expects.

use std::ops::Range;

use super::tree::{At, Fault, MAX_DEPTH, Outcome};

pub(super) struct Reader<'t> {
    pub text: &'t str,
    pub offset: usize,
    start: At,
    /// The text is a JSON string's, whose offsets are not those of the file.
    is_quoted: bool,
    pub depth: usize,
    /// A line break ends an attribute or an object's item, and is only space inside other brackets.
    pub lines_count: bool,
    /// Every comment so far, with its signs and without its line break.
    pub comments: Vec<Range<usize>>,
    /// See [`File::literals`](super::tree::File::literals).
    pub literals: Vec<Range<usize>>,
    pub has_heredoc: bool,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, start: At, is_quoted: bool) -> Self {
        Self {
            text,
            offset: 0,
            start,
            is_quoted,
            depth: 0,
            lines_count: true,
            comments: Vec::new(),
            literals: Vec::new(),
            has_heredoc: false,
        }
    }

    pub fn at_offset(&self, offset: usize) -> At {
        At {
            offset: self.start.offset + if self.is_quoted { 0 } else { offset },
            ..self.start
        }
    }

    /// Where the next word or sign starts.
    pub fn here(&mut self) -> At {
        self.peek();
        self.at_offset(self.offset)
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    /// Passes over space and comments, and gives all that follows.
    pub fn peek(&mut self) -> &'t str {
        loop {
            let rest = self.rest();
            let comment = match rest.as_bytes() {
                [b'\n', ..] if self.lines_count => return rest,
                [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => {
                    self.offset += 1;
                    continue;
                }
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(inside) => inside + "/**/".len(),
                    None => return rest,
                },
                _ => return rest,
            };
            if (self.comments.last()).is_none_or(|last| last.start < self.offset) {
                self.comments.push(self.offset..self.offset + comment);
            }
            self.offset += comment;
        }
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.peek().starts_with(sign);
        self.offset += if is_next { sign.len() } else { 0 };
        is_next
    }

    pub fn skip_lines(&mut self) {
        while self.eat("\n") {}
    }

    pub fn expect(&mut self, sign: &str) -> Outcome<()> {
        match self.eat(sign) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{sign}`"))),
        }
    }

    /// The name that comes next, which is empty if something else does.
    pub fn next_name(&mut self) -> &'t str {
        leading_name(self.peek())
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.next_name() == keyword && self.eat(keyword)
    }

    pub fn name(&mut self) -> Outcome<&'t str> {
        let name = self.next_name();
        self.offset += name.len();
        match name {
            "" => Err(self.expected("a name")),
            _ => Ok(name),
        }
    }

    pub fn expected(&mut self, what: &str) -> Fault {
        match self.peek() {
            "" => self.invalid(&format!("expected {what}, but the text ends here")),
            rest if rest.starts_with("/*") => self.invalid("this comment has no `*/`"),
            _ => self.invalid(&format!("expected {what}")),
        }
    }

    pub fn invalid(&self, why: &str) -> Fault {
        (self.at_offset(self.offset)).mistake(format!("this is not valid HCL: {why}"))
    }

    /// Reads something that is one level further in, where line breaks count or do not.
    pub fn inside<T>(
        &mut self,
        lines_count: bool,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.depth > MAX_DEPTH {
            return Err(self.here().too_deep());
        }
        let outer = (self.depth, self.lines_count);
        (self.depth, self.lines_count) = (self.depth + 1, lines_count);
        let result = read(self);
        (self.depth, self.lines_count) = outer;
        result
    }
}

pub(super) fn leading_name(text: &str) -> &str {
    if !text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        return "";
    }
    let end = text.find(|c| c != '-' && !unicode_ident::is_xid_continue(c));
    &text[..end.unwrap_or(text.len())]
}
