//! Templates, with their strip markers and indentation applied and their directives as expressions.

use hcl_edit::parser;
use hcl_edit::template::{Directive, Element, Strip};

use super::native::Reader;
use super::tree::{At, Kind, Loop, Node, Outcome};

/// A line of text, a `${…}` or a `%{…}`. Terraform applies `~` and removes indentation on a flat list
/// of these, before it nests the directives, so the same is done here.
enum Piece {
    Text(String),
    Marker(Strip, Marker),
}

enum Marker {
    Value(Node),
    If(Node),
    For(Option<String>, String, Node),
    /// `else`, `endif` or `endfor`. Every `if` gets an `else`.
    End,
}

impl Reader<'_> {
    /// All of the text, as the template in a heredoc or in a JSON string.
    pub(super) fn whole_template(&mut self, at: At, is_indented: bool) -> Outcome<Kind> {
        let template = parser::parse_template(self.text).map_err(|it| self.syntax_error(&it))?;
        self.template(template.iter(), at, Some(is_indented))
    }

    /// `is_indented` is `None` between quotes.
    pub(super) fn template<'e>(
        &mut self,
        elements: impl Iterator<Item = &'e Element>,
        at: At,
        is_indented: Option<bool>,
    ) -> Outcome<Kind> {
        let mut pieces = Vec::new();
        self.flatten(&mut { elements }, is_indented.is_some(), &mut pieces)?;
        // One interpolation alone keeps its type.
        if let [Piece::Marker(_, Marker::Value(value))] = &pieces[..] {
            return Ok(value.kind.clone());
        }
        strip(&mut pieces);
        if is_indented == Some(true) {
            unindent(&mut pieces);
        }
        Ok(join(&mut pieces.into_iter(), at).kind)
    }

    fn flatten(
        &mut self,
        elements: &mut dyn Iterator<Item = &Element>,
        by_line: bool,
        pieces: &mut Vec<Piece>,
    ) -> Outcome<()> {
        for element in elements {
            let directive = match element {
                Element::Literal(text) => {
                    let lines = text.split_inclusive(|c| by_line && c == '\n');
                    pieces.extend(lines.map(|line| Piece::Text(line.to_owned())));
                    continue;
                }
                Element::Interpolation(it) => {
                    let value = Marker::Value(self.expression(&it.expr)?);
                    pieces.push(Piece::Marker(it.strip, value));
                    continue;
                }
                Element::Directive(directive) => &**directive,
            };
            match directive {
                Directive::If(it) => {
                    let condition = Marker::If(self.expression(&it.if_expr.cond_expr)?);
                    pieces.push(Piece::Marker(it.if_expr.strip, condition));
                    self.flatten(&mut it.if_expr.template.iter(), by_line, pieces)?;
                    let end = it.endif_expr.strip;
                    let middle = it.else_expr.as_ref().map_or(end, |other| other.strip);
                    pieces.push(Piece::Marker(middle, Marker::End));
                    if let Some(other) = &it.else_expr {
                        self.flatten(&mut other.template.iter(), by_line, pieces)?;
                    }
                    pieces.push(Piece::Marker(end, Marker::End));
                }
                Directive::For(it) => {
                    let head = &it.for_expr;
                    let marker = Marker::For(
                        head.key_var.as_ref().map(|key| key.as_str().to_owned()),
                        head.value_var.as_str().to_owned(),
                        self.expression(&head.collection_expr)?,
                    );
                    pieces.push(Piece::Marker(head.strip, marker));
                    self.flatten(&mut head.template.iter(), by_line, pieces)?;
                    pieces.push(Piece::Marker(it.endfor_expr.strip, Marker::End));
                }
            }
        }
        Ok(())
    }
}

fn strip(pieces: &mut [Piece]) {
    for index in 1..pieces.len() {
        match &mut pieces[index - 1..=index] {
            [Piece::Text(text), Piece::Marker(strip, _)] if strip.strip_start() => {
                *text = text.trim_end().to_owned();
            }
            [Piece::Marker(strip, _), Piece::Text(text)] if strip.strip_end() => {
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
