//! Reads HCL's native syntax, that of a `.tf` file.

use std::ops::Range;

use hcl_edit::expr::{Expression, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::structure::{self, Structure};
use hcl_edit::{Decorate, Span, parser};

use super::tree::{
    At, Attribute, Block, Body, Fault, File, Item, Kind, Loop, MAX_DEPTH, Node, Outcome, SPLAT_ITEM,
};

pub(super) fn file(text: &str, file: usize) -> Outcome<File> {
    let mut reader = Reader::new(text, At { file, offset: 0 }, false);
    let body = parser::parse_body(text).map_err(|cause| reader.syntax_error(&cause))?;
    let mut read = File::default();
    let mut previous_end = 0;
    for structure in body.iter() {
        let Structure::Block(block) = structure else {
            let fault = reader.at(structure).mistake("expected a block");
            return Err(fault.help("a value belongs in `locals`, or in a .tfvars file"));
        };
        let start = reader.at(&block.ident).offset;
        let prefix = block.decor().prefix().map_or("", |prefix| &**prefix);
        let (detached, attached) = split_comments(prefix);
        let kept = match previous_end {
            0 => {
                read.header = comment_lines(detached);
                prefix
            }
            _ => attached,
        };
        reader.passed.push(start.saturating_sub(kept.len())..start);
        previous_end = block.span().map_or(start, |span| span.end);
        read.blocks.push(Block {
            comment: comment_lines(attached),
            ..reader.block(block)?
        });
    }
    read.lost_comments = reader.other_comments();
    read.has_heredoc = reader.has_heredoc;
    Ok(read)
}

/// Splits the comments before a block at the last empty line. Those after it describe the block.
fn split_comments(prefix: &str) -> (&str, &str) {
    let is_between = |at: &usize| prefix[..*at].rfind("/*") <= prefix[..*at].rfind("*/");
    let mut gaps = prefix.rmatch_indices("\n\n").map(|(at, _)| at);
    prefix.split_at(gaps.find(is_between).unwrap_or(0))
}

fn comment_lines(comments: &str) -> Vec<String> {
    let lines = comments.lines().map(|line| {
        let line = line.trim().trim_end_matches("*/");
        let line = line.trim_start_matches(['#', '/', '*']).trim_end();
        line.strip_prefix(' ').unwrap_or(line)
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    text.trim().lines().map(str::to_owned).collect()
}

/// Turns the parser's tree for one text into ours.
pub(super) struct Reader<'t> {
    pub text: &'t str,
    start: At,
    /// The text is a JSON string's, whose offsets are not those of the file.
    is_quoted: bool,
    pub depth: usize,
    /// The strings, and the comments that are kept. A `#` anywhere else starts a comment that is lost.
    passed: Vec<Range<usize>>,
    has_heredoc: bool,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, start: At, is_quoted: bool) -> Self {
        Self {
            text,
            start,
            is_quoted,
            depth: 0,
            passed: Vec::new(),
            has_heredoc: false,
        }
    }

    fn at_offset(&self, offset: usize) -> At {
        At {
            offset: self.start.offset + if self.is_quoted { 0 } else { offset },
            ..self.start
        }
    }

    pub fn at(&self, spanned: &impl Span) -> At {
        self.at_offset(spanned.span().map_or(0, |span| span.start))
    }

    fn source(&self, spanned: &impl Span) -> &'t str {
        (spanned.span().and_then(|span| self.text.get(span))).unwrap_or_default()
    }

    pub fn syntax_error(&self, cause: &parser::Error) -> Fault {
        let at = self.at_offset(cause.location().offset());
        at.mistake(format!("this is not valid HCL: {}", cause.message()))
    }

    fn other_comments(&mut self) -> Vec<At> {
        self.passed.sort_by_key(|span| span.start);
        let mut passed = self.passed.iter().peekable();
        let (mut found, mut offset) = (Vec::new(), 0);
        while let Some(rest) = self.text.get(offset..)
            && let Some(next) = rest.find(['#', '/'])
        {
            offset += next;
            while passed.next_if(|span| span.end <= offset).is_some() {}
            let rest = &rest[next..];
            offset += match passed.peek() {
                Some(span) if span.start <= offset => span.end - offset,
                _ if rest.starts_with(['#'])
                    || rest.starts_with("//")
                    || rest.starts_with("/*") =>
                {
                    found.push(self.at_offset(offset));
                    let end = if rest.starts_with("/*") { "*/" } else { "\n" };
                    rest.find(end).map_or(rest.len(), |at| at + end.len())
                }
                _ => 1,
            };
        }
        found
    }

    fn block(&mut self, block: &structure::Block) -> Outcome<Block> {
        self.passed
            .extend(block.labels.iter().filter_map(Span::span));
        let mut body = Body {
            at: self.at(&block.ident),
            ..Body::default()
        };
        for structure in block.body.iter() {
            body.items.push(match structure {
                Structure::Block(block) => Item::Block(self.block(block)?),
                Structure::Attribute(attribute) => Item::Attribute(Attribute {
                    name: attribute.key.as_str().to_owned(),
                    at: self.at(&attribute.key),
                    value: self.expression(&attribute.value)?,
                    source: match attribute.has_key("type") {
                        true => self.source(&attribute.value).to_owned(),
                        false => String::new(),
                    },
                }),
            });
        }
        let labels = block.labels.iter().map(|it| it.as_str().to_owned());
        Ok(Block::new(&block.ident, labels.collect(), body))
    }

    pub fn expression(&mut self, expression: &Expression) -> Outcome<Node> {
        let at = self.at(expression);
        if self.depth > MAX_DEPTH {
            return Err(at.too_deep());
        }
        let outer = self.depth;
        self.depth += 1;
        let kind = self.kind(expression, at);
        self.depth = outer;
        Ok(at.node(kind?))
    }

    fn all<'e>(&mut self, all: impl Iterator<Item = &'e Expression>) -> Outcome<Vec<Node>> {
        all.map(|expression| self.expression(expression)).collect()
    }

    fn kind(&mut self, expression: &Expression, at: At) -> Outcome<Kind> {
        if matches!(
            expression,
            Expression::String(_) | Expression::StringTemplate(_) | Expression::HeredocTemplate(_)
        ) {
            self.passed.extend(expression.span());
        }
        Ok(match expression {
            Expression::Null(_) => Kind::Null,
            Expression::Bool(value) => Kind::Bool(**value),
            // The parser's own value has been through a float.
            Expression::Number(_) => number(&self.source(expression).replace(' ', ""), at)?,
            Expression::String(text) => Kind::Text(text.value().clone()),
            Expression::StringTemplate(template) => self.template(template.iter(), at, None)?,
            Expression::HeredocTemplate(_) => self.heredoc(expression, at)?,
            Expression::Parenthesis(inner) => self.expression(inner.inner())?.kind,
            Expression::Variable(name) => Kind::Name(name.as_str().to_owned()),
            Expression::Array(items) => Kind::List(self.all(items.iter())?),
            Expression::Object(object) => {
                let mut entries = Vec::new();
                for (key, value) in object.iter() {
                    let key = match key {
                        ObjectKey::Ident(name) => {
                            self.at(name).node(Kind::Text(name.as_str().to_owned()))
                        }
                        ObjectKey::Expression(key) => as_key(self.expression(key)?),
                    };
                    entries.push((key, self.expression(value.expr())?));
                }
                Kind::Object(entries)
            }
            Expression::Traversal(traversal) => self.traversal(traversal, at)?.kind,
            Expression::FuncCall(call) => {
                let words = call.name.namespace.iter().chain([&call.name.name]);
                Kind::Call {
                    name: words.map(|it| it.as_str()).collect::<Vec<_>>().join("::"),
                    arguments: self.all(call.args.iter())?,
                    expands: call.args.expand_final(),
                }
            }
            Expression::Conditional(it) => Kind::Conditional(Box::new([
                self.expression(&it.cond_expr)?,
                self.expression(&it.true_expr)?,
                self.expression(&it.false_expr)?,
            ])),
            Expression::UnaryOp(it) => {
                Kind::Unary(it.operator.as_str(), Box::new(self.expression(&it.expr)?))
            }
            Expression::BinaryOp(it) => Kind::Binary(
                it.operator.as_str(),
                Box::new([
                    self.expression(&it.lhs_expr)?,
                    self.expression(&it.rhs_expr)?,
                ]),
            ),
            Expression::ForExpr(it) => Kind::For(Box::new(Loop {
                key_name: it
                    .intro
                    .key_var
                    .as_ref()
                    .map(|name| name.as_str().to_owned()),
                value_name: it.intro.value_var.as_str().to_owned(),
                collection: self.expression(&it.intro.collection_expr)?,
                key: self.all(it.key_expr.iter())?.pop(),
                value: self.expression(&it.value_expr)?,
                groups: it.grouping,
                condition: self.all(it.cond.iter().map(|cond| &cond.expr))?.pop(),
            })),
        })
    }

    /// Parses the heredoc's lines again, since the parser and Terraform remove different indentation.
    fn heredoc(&mut self, heredoc: &Expression, at: At) -> Outcome<Kind> {
        self.has_heredoc = true;
        let source = self.source(heredoc);
        let [start, end] =
            [source.find('\n'), source.rfind('\n')].map(|at| at.map_or(0, |at| at + 1));
        let offset = heredoc.span().map_or(0, |span| span.start) + start;
        let mut lines = Reader::new(&source[start..end], self.at_offset(offset), self.is_quoted);
        lines.depth = self.depth;
        lines.whole_template(at, source.starts_with("<<-"))
    }

    fn traversal(&mut self, traversal: &Traversal, at: At) -> Outcome<Node> {
        let start = self.expression(&traversal.expr)?;
        self.depth += traversal.operators.len();
        if self.depth > MAX_DEPTH {
            return Err(at.too_deep());
        }
        self.steps(start, &traversal.operators)
    }

    fn steps(
        &mut self,
        mut node: Node,
        mut steps: &[hcl_edit::Decorated<TraversalOperator>],
    ) -> Outcome<Node> {
        while let Some((step, rest)) = steps.split_first() {
            let (at, base) = (node.at, Box::new(node));
            steps = rest;
            node = at.node(match step.value() {
                TraversalOperator::GetAttr(name) => Kind::Attribute(base, name.as_str().to_owned()),
                TraversalOperator::Index(index) => {
                    Kind::Index(base, self.expression(index)?.into())
                }
                TraversalOperator::LegacyIndex(index) => {
                    Kind::Index(base, at.node(Kind::Number((**index).into())).into())
                }
                splat => {
                    // `[*]` takes all that follows, and `.*` only what follows with dots.
                    let is_inside = |step: &&hcl_edit::Decorated<TraversalOperator>| {
                        use TraversalOperator::{FullSplat, GetAttr, LegacyIndex};
                        matches!(splat, FullSplat(_))
                            || matches!(step.value(), GetAttr(_) | LegacyIndex(_))
                    };
                    let inside;
                    (inside, steps) = rest.split_at(rest.iter().take_while(is_inside).count());
                    let item = at.node(Kind::Name(SPLAT_ITEM.to_owned()));
                    Kind::Splat(base, self.steps(item, inside)?.into())
                }
            });
        }
        Ok(node)
    }
}

pub(super) fn number(text: &str, at: At) -> Outcome<Kind> {
    let number = text.parse().map(Kind::Number);
    number.map_err(|_| at.mistake("this number is out of range"))
}

/// Keys are strings, however they are written.
fn as_key(key: Node) -> Node {
    match &key.kind {
        Kind::Number(number) => key.at.node(Kind::Text(number.to_string())),
        Kind::Bool(value) => key.at.node(Kind::Text(value.to_string())),
        _ => key,
    }
}
