//! Reads the blocks and attributes of HCL's native syntax, that of a `.tf` file.

use std::collections::HashSet;

use super::reader::Reader;
use super::tree::{At, Attribute, Block, Body, File, Item, Outcome};

pub(super) fn file(text: &str, file: usize) -> Outcome<File> {
    let mut reader = Reader::new(text, At { file, offset: 0 }, false);
    let (mut read, mut kept) = (File::default(), Vec::new());
    loop {
        let previous_end = reader.offset;
        reader.skip_lines();
        if reader.rest().is_empty() {
            break;
        }
        let start = reader.offset;
        let block = match reader.item()? {
            Item::Block(block) => block,
            Item::Attribute(attribute) => {
                let fault = attribute.at.mistake("expected a block");
                return Err(fault.help("a value belongs in `locals`, or in a .tfvars file"));
            }
        };
        reader.end_of_line()?;
        let (detached, attached) = split_comments(&text[previous_end..start]);
        if previous_end == 0 {
            read.header = comment_lines(detached);
            kept.push(0..start);
        } else {
            kept.push(start - attached.len()..start);
        }
        let comment = comment_lines(attached);
        read.blocks.push(Block { comment, ..block });
    }
    let is_kept = |offset: &usize| {
        let next = kept.partition_point(|range| range.end <= *offset);
        kept.get(next).is_some_and(|range| range.contains(offset))
    };
    let starts = reader.comments.iter().map(|comment| comment.start);
    let lost = starts.filter(|start| !is_kept(start));
    read.lost_comments = lost.map(|start| reader.at_offset(start)).collect();
    read.has_heredoc = reader.has_heredoc;
    read.literals = reader.literals;
    Ok(read)
}

/// A file that may have attributes outside any block, as a `.tfvars` file does.
pub(super) fn body(text: &str, file: usize) -> Outcome<Body> {
    let at = At { file, offset: 0 };
    let mut reader = Reader::new(text, at, false);
    let body = reader.body(at)?;
    match reader.peek() {
        "" => Ok(body),
        _ => Err(reader.expected("a name")),
    }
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

impl Reader<'_> {
    fn end_of_line(&mut self) -> Outcome<()> {
        match self.peek().is_empty() || self.eat("\n") {
            true => Ok(()),
            false => Err(self.expected("the end of the line")),
        }
    }

    /// The items up to a `}` or the end of the text.
    fn body(&mut self, at: At) -> Outcome<Body> {
        let (mut items, mut names) = (Vec::new(), HashSet::new());
        loop {
            self.skip_lines();
            if self.rest().is_empty() || self.rest().starts_with('}') {
                let is_json = false;
                return Ok(Body { items, at, is_json });
            }
            let item = self.item()?;
            if let Item::Attribute(Attribute { name, at, .. }) = &item
                && !names.insert(name.clone())
            {
                let fault = at.mistake(format!("this is not valid HCL: `{name}` is set twice"));
                return Err(fault.help("remove one of the two"));
            }
            items.push(item);
            if !self.peek().starts_with('}') {
                self.end_of_line()?;
            }
        }
    }

    fn item(&mut self) -> Outcome<Item> {
        let (at, name) = (self.here(), self.name()?);
        if self.eat("=") {
            self.peek();
            let (start, value) = (self.offset, self.expression()?);
            let source = match name {
                "type" => self.source_from(start).to_owned(),
                _ => String::new(),
            };
            return Ok(Item::Attribute(Attribute {
                name: name.to_owned(),
                at,
                value,
                source,
            }));
        }
        let mut labels = Vec::new();
        while !self.eat("{") {
            labels.push(self.label()?);
        }
        let body = self.inside(true, |this| this.body(at))?;
        self.expect("}")?;
        Ok(Item::Block(Block::new(name, labels, body)))
    }

    fn label(&mut self) -> Outcome<String> {
        if !self.peek().starts_with('"') {
            let name = self.name().map(str::to_owned);
            return name.map_err(|_| self.expected("`=`, a label or `{`"));
        }
        let label = self.here().node(self.quoted()?);
        super::expect::literal_text(&label).map(str::to_owned)
    }

    /// What was read since `start`, without the space and the comments that were passed after it.
    fn source_from(&self, start: usize) -> &str {
        let mut source = self.text[start..self.offset].trim_end();
        for comment in self.comments.iter().rev() {
            if comment.start > start && comment.end >= start + source.len() {
                source = self.text[start..comment.start].trim_end();
            } else {
                break;
            }
        }
        source
    }
}
