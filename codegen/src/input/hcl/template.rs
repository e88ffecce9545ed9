//! Templates, with their strip markers and indentation applied and their directives as expressions.

use super::reader::{Reader, leading_name};
use super::tree::{At, Kind, Loop, MAX_DEPTH, Node, Outcome};

/// A line of text, a `${…}` or a `%{…}`. Terraform applies `~` and removes indentation on a flat list
/// of these, before it nests the directives, so the same is done here.
enum Piece {
    Text(String),
    Marker(Strip, Marker),
}

/// On which sides of a marker a `~` removes the space.
#[derive(Clone, Copy)]
struct Strip {
    before: bool,
    after: bool,
}

enum Marker {
    Value(Node),
    If(Node),
    For(Option<String>, String, Node),
    /// `else`, `endif` or `endfor`. Every `if` gets an `else`.
    End,
}

/// What ends a template.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until<'t> {
    Quote,
    /// A line that has this word and nothing else but space.
    Line(&'t str),
    End,
}

/// A directive that has not ended yet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    If,
    Else,
    For,
}

/// All of `text` as a template. It is the content of a JSON string at `at`, or a template's file.
pub(crate) fn in_string(text: &str, at: At) -> Outcome<Node> {
    let kind = Reader::new(text, at, true).template(at, Until::End, false)?;
    Ok(at.node(kind))
}

impl Reader<'_> {
    pub(super) fn quoted(&mut self) -> Outcome<Kind> {
        let at = self.here();
        self.offset += 1;
        self.template(at, Until::Quote, false)
    }

    pub(super) fn heredoc(&mut self) -> Outcome<Kind> {
        let (at, is_indented) = (self.here(), self.rest().starts_with("<<-"));
        self.offset += "<<".len() + usize::from(is_indented);
        let word = leading_name(self.rest());
        self.offset += word.len();
        if word.is_empty() || !self.rest().starts_with('\n') {
            return Err(self.invalid("a heredoc starts with `<<`, a word and the end of the line"));
        }
        self.offset += 1;
        self.has_heredoc = true;
        self.template(at, Until::Line(word), is_indented)
    }

    fn template(&mut self, at: At, until: Until<'_>, is_indented: bool) -> Outcome<Kind> {
        let mut pieces = self.pieces(at, until)?;
        // One interpolation alone keeps its type.
        if let [Piece::Marker(_, Marker::Value(value))] = &mut pieces[..] {
            return Ok(std::mem::replace(&mut value.kind, Kind::Null));
        }
        strip(&mut pieces);
        if is_indented {
            unindent(&mut pieces);
        }
        Ok(join(&mut pieces.into_iter(), at).kind)
    }

    fn pieces(&mut self, at: At, until: Until<'_>) -> Outcome<Vec<Piece>> {
        let (mut pieces, mut open) = (Vec::new(), Vec::new());
        let unended = |why: &str| at.mistake(format!("this is not valid HCL: {why}"));
        loop {
            let rest = self.rest();
            let line = || rest.split('\n').next().unwrap_or_default();
            match until {
                Until::End if rest.is_empty() => break,
                Until::Quote if rest.starts_with('"') => {
                    self.offset += 1;
                    break;
                }
                Until::Quote if rest.is_empty() || rest.starts_with('\n') => {
                    return Err(unended("this string does not end on its line"));
                }
                Until::Line(word) if rest.is_empty() => {
                    return Err(unended(&format!("no line has only `{word}`, to end this")));
                }
                Until::Line(word)
                    if self.text[..self.offset].ends_with('\n') && line().trim() == word =>
                {
                    self.offset += line().len();
                    break;
                }
                _ if rest.starts_with("${") || rest.starts_with("%{") => {
                    self.marker(&mut open, &mut pieces)?;
                }
                _ => pieces.push(Piece::Text(self.literal(until == Until::Quote)?)),
            }
        }
        match open.last() {
            None => Ok(pieces),
            Some(Open::For) => Err(unended("a `for` in this has no `endfor`")),
            Some(_) => Err(unended("an `if` in this has no `endif`")),
        }
    }

    /// The text up to the next marker or closing quote, or to the end of the line.
    fn literal(&mut self, is_quoted: bool) -> Outcome<String> {
        let mut text = String::new();
        while let Some(next) = self.rest().chars().next() {
            match self.rest().as_bytes() {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                    text.extend([next, '{']);
                    self.offset += 3;
                }
                [b'$' | b'%', b'{', ..] => break,
                [b'"' | b'\n', ..] if is_quoted => break,
                [b'\\', ..] if is_quoted => text.push(self.escape()?),
                _ => {
                    text.push(next);
                    self.offset += next.len_utf8();
                    if next == '\n' {
                        break;
                    }
                }
            }
        }
        Ok(text)
    }

    fn escape(&mut self) -> Outcome<char> {
        let rest = self.rest();
        let code = |length: usize| {
            let digits = rest.get(2..length).filter(|it| !it.starts_with('+'))?;
            let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            Some((character, length))
        };
        let escape = match rest.as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&sign @ (b'"' | b'\\')) => Some((char::from(sign), 2)),
            Some(b'u') => code(6),
            Some(b'U') => code(10),
            _ => None,
        };
        let unknown = || (self.invalid("this is no escape")).help("write a backslash as `\\\\`");
        let (character, length) = escape.ok_or_else(unknown)?;
        self.offset += length;
        Ok(character)
    }

    fn marker(&mut self, open: &mut Vec<Open>, pieces: &mut Vec<Piece>) -> Outcome<()> {
        let (is_value, before) = (
            self.rest().starts_with('$'),
            self.rest()[2..].starts_with('~'),
        );
        self.offset += 2 + usize::from(before);
        let (markers, after) = self.inside(false, |this| {
            let markers = match is_value {
                true => vec![Marker::Value(this.expression()?)],
                false => this.directive(open)?,
            };
            let after = this.eat("~");
            this.expect("}").map(|()| (markers, after))
        })?;
        let strip = Strip { before, after };
        pieces.extend(markers.into_iter().map(|it| Piece::Marker(strip, it)));
        Ok(())
    }

    fn directive(&mut self, open: &mut Vec<Open>) -> Outcome<Vec<Marker>> {
        let at = self.here();
        if self.depth + open.len() > MAX_DEPTH {
            return Err(at.too_deep());
        }
        Ok(match (self.name()?, open.last()) {
            ("if", _) => {
                open.push(Open::If);
                vec![Marker::If(self.expression()?)]
            }
            ("for", _) => {
                open.push(Open::For);
                let (key_name, value_name, collection) = self.loop_header()?;
                vec![Marker::For(key_name, value_name, collection)]
            }
            ("else", Some(Open::If)) => {
                open.pop();
                open.push(Open::Else);
                vec![Marker::End]
            }
            ("endif", Some(Open::If)) => {
                open.pop();
                vec![Marker::End, Marker::End]
            }
            ("endif", Some(Open::Else)) | ("endfor", Some(Open::For)) => {
                open.pop();
                vec![Marker::End]
            }
            (word, _) => {
                return Err(at.mistake(format!("this is not valid HCL: `{word}` cannot be here")));
            }
        })
    }
}

fn strip(pieces: &mut [Piece]) {
    for index in 1..pieces.len() {
        match &mut pieces[index - 1..=index] {
            [Piece::Text(text), Piece::Marker(strip, _)] if strip.before => {
                *text = text.trim_end().to_owned();
            }
            [Piece::Marker(strip, _), Piece::Text(text)] if strip.after => {
                *text = text.trim_start().to_owned();
            }
            _ => {}
        }
    }
}

/// Removes the indentation that all lines share. Blank lines neither count nor change.
fn unindent(pieces: &mut [Piece]) {
    let (mut starts_line, mut least) = (true, usize::MAX);
    let mut lines = Vec::new();
    for piece in pieces {
        let is_first = std::mem::take(&mut starts_line);
        match piece {
            Piece::Marker(..) if is_first => least = 0,
            Piece::Marker(..) => {}
            Piece::Text(text) => {
                starts_line = text.ends_with('\n');
                if is_first && !(starts_line && text.trim().is_empty()) {
                    least = least.min(text.chars().take_while(|c| c.is_whitespace()).count());
                    lines.push(text);
                }
            }
        }
    }
    for line in lines {
        *line = line.chars().skip(least).collect();
    }
}

/// The pieces up to the next end, as one string.
fn join(pieces: &mut impl Iterator<Item = Piece>, at: At) -> Node {
    let mut parts: Vec<Node> = Vec::new();
    while let Some(piece) = pieces.next() {
        let kind = match piece {
            Piece::Text(text) => Kind::Text(text),
            Piece::Marker(_, Marker::End) => break,
            Piece::Marker(_, Marker::Value(value)) if value.text().is_some() => value.kind,
            Piece::Marker(_, Marker::Value(value)) => {
                parts.push(value);
                continue;
            }
            Piece::Marker(_, Marker::If(condition)) => {
                Kind::Conditional(Box::new([condition, join(pieces, at), join(pieces, at)]))
            }
            Piece::Marker(_, Marker::For(key_name, value_name, collection)) => {
                let each = Kind::For(Box::new(Loop {
                    key_name,
                    value_name,
                    collection,
                    key: None,
                    value: join(pieces, at),
                    groups: false,
                    condition: None,
                }));
                Kind::Call {
                    name: "join".to_owned(),
                    arguments: vec![at.node(Kind::Text(String::new())), at.node(each)],
                    expands: false,
                }
            }
        };
        match (parts.last_mut().map(|last| &mut last.kind), kind) {
            (Some(Kind::Text(last)), Kind::Text(text)) => last.push_str(&text),
            (_, kind) => parts.push(at.node(kind)),
        }
    }
    at.node(match &parts[..] {
        [] => Kind::Text(String::new()),
        [only] if only.text().is_some() => only.kind.clone(),
        _ => Kind::Template(parts),
    })
}
