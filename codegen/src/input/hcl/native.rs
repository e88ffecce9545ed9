//! Reads the blocks and attributes of HCL's native syntax, that of a `.tf` file.

use std::collections::HashSet;

use super::reader::Reader;
use super::tree::{At, Attribute, Block, Body, File, Item, Outcome};

pub(super) fn file(text: &str, file: usize) -> Outcome<File> {
    let mut reader = Reader::new(text, At { file, offset: 0 }, false);
    let mut read = File::default();
    loop {
        reader.skip_lines();
        if reader.rest().is_empty() {
            break;
        }
        match reader.item()? {
            Item::Block(block) => read.blocks.push(block),
            Item::Attribute(attribute) => {
                let fault = attribute.at.mistake("expected a block");
                return Err(fault.help("a value belongs in `locals`, or in a .tfvars file"));
            }
        }
        reader.end_of_line()?;
    }
    read.comments = super::comments::gathered(text, file, &reader.comments);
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
