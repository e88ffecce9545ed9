//! A stack's file, and the way from a position in it to a subject and a field.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::super::record::{Entry, Step, Subject};
use crate::error::Result;
use crate::input::SourceFile;
use crate::input::hcl::{self, Block, Body, Item, Kind, Node};

const NAMES: [&str; 2] = ["main.tf", "main.tf.json"];

#[derive(Default)]
pub(in super::super) struct Configuration {
    pub file_name: String,
    text: String,
    /// In the order of the file.
    pub blocks: Vec<Block>,
    /// The text of each block that is not valid HCL, and so has an empty body in `blocks`.
    pub unreadable: Vec<String>,
}

impl Configuration {
    pub(super) fn read(entry: &Entry) -> Result<Self> {
        let mut names = entry.file.as_deref().into_iter().chain(NAMES);
        match names.find(|name| entry.path.join(name).exists()) {
            None if entry.gone => Ok(Self::default()),
            name => Self::parse(SourceFile::load(
                &entry.path.join(name.unwrap_or(NAMES[0])),
            )?),
        }
    }

    pub fn parse(mut file: SourceFile) -> Result<Self> {
        let mut unreadable = Vec::new();
        let blocks = match hcl::parse(&mut file, 0) {
            Ok(parsed) => parsed.blocks,
            // Raw code can be wrong. The tool will say how, and that must still find its block.
            Err(_) => hcl::parse(&mut without_faults(&file, &mut unreadable), 0)?.blocks,
        };
        let name = file.path.file_name().unwrap_or_default();
        Ok(Self {
            file_name: name.to_string_lossy().into_owned(),
            text: file.text,
            blocks,
            unreadable,
        })
    }

    pub fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    pub fn variable(&self, name: &str) -> Option<&Body> {
        let found = self.of_kind("variable").find(|it| it.labels == [name]);
        found.map(|block| &block.body)
    }

    /// The byte at `line` and `column`, or else the line's first that is not blank.
    pub fn offset(&self, line: usize, column: Option<usize>) -> Option<usize> {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize = (lines.by_ref().take(line.checked_sub(1)?).map(str::len)).sum();
        let text = lines.next()?;
        let column = column.and_then(|it| text.char_indices().nth(it.checked_sub(1)?));
        Some(start + column.map_or(text.len() - text.trim_start().len(), |(at, _)| at))
    }

    /// The subject that was written at `offset`, and the path to the field there.
    pub fn subject_at<'s>(
        &self,
        offset: usize,
        subjects: &'s [Subject],
    ) -> Option<(&'s Subject, Vec<Step>)> {
        // In JSON, a block's labels come before the brace at which it starts.
        let index = match self.is_json() {
            true => (self.blocks.iter()).position(|it| offset < self.span(it.body.at.offset).end),
            false => (self.blocks.iter()).rposition(|it| it.body.at.offset <= offset),
        }?;
        let block = &self.blocks[index];
        let mut path = Vec::new();
        self.in_body(&block.body, offset, &mut path);

        let mut candidates = subjects.iter().filter(|it| is_for(it, block));
        let subject = match (&*block.kind, path.first()) {
            ("locals", Some(Step::Key(name))) => {
                let subject = candidates.find(|it| it.block.get(1) == Some(name));
                path.remove(0);
                subject
            }
            ("terraform", Some(Step::Key(name))) => {
                let name = if name == "cloud" { "backend" } else { name };
                let subject = candidates.find(|it| it.address == format!("terraform.{name}"));
                path.remove(0);
                subject
            }
            _ => {
                let is_alike = |it: &&Block| (&it.kind, &it.labels) == (&block.kind, &block.labels);
                candidates.nth(self.blocks[..index].iter().filter(is_alike).count())
            }
        };
        Some((subject?, path))
    }

    /// The blocks that `subject` may have been written as.
    pub fn blocks_of<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(|block| is_for(subject, block))
    }

    fn is_json(&self) -> bool {
        self.file_name.ends_with(".json")
    }

    /// The bytes of the JSON value at `start`.
    fn span(&self, start: usize) -> Range<usize> {
        let text = self.text.get(start..).unwrap_or_default();
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        values.next();
        start..start + values.byte_offset()
    }

    /// Tools point at the start of something, or in JSON at the brace that ends what lacks a field.
    fn has_ended(&self, start: usize, offset: usize) -> bool {
        self.is_json() && self.span(start).end <= offset
    }

    fn in_body(&self, body: &Body, offset: usize, path: &mut Vec<Step>) {
        let started = body.items.iter().filter(|it| it.at().offset <= offset);
        match started.max_by_key(|it| it.at()) {
            Some(Item::Attribute(it)) if !self.has_ended(it.value.at.offset, offset) => {
                path.push(Step::Key(it.name.clone()));
                self.in_value(&it.value, offset, path);
            }
            Some(Item::Block(it)) if !self.has_ended(it.body.at.offset, offset) => {
                let is_dynamic = it.kind == "dynamic";
                let name = it.labels.first().filter(|_| is_dynamic).unwrap_or(&it.kind);
                path.push(Step::Key(name.clone()));
                let alike = || body.blocks().filter(|other| other.kind == it.kind);
                if !is_dynamic && alike().count() > 1 {
                    let before = alike().filter(|other| other.body.at < it.body.at);
                    path.push(Step::Index(before.count()));
                }
                let depth = path.len();
                self.in_body(&it.body, offset, path);
                if is_dynamic && path.get(depth) == Some(&Step::Key("content".to_owned())) {
                    path.remove(depth);
                }
            }
            _ => {}
        }
    }

    fn in_value(&self, value: &Node, offset: usize, path: &mut Vec<Step>) {
        // What is inside a JSON string has the position of the string.
        let has_started = |it: &Node| value.at < it.at && it.at.offset <= offset;
        let inner = match &value.kind {
            Kind::Object(entries) => (entries.iter().rfind(|(key, _)| has_started(key)))
                .and_then(|(key, value)| Some((Step::Key(key.text()?.to_owned()), value))),
            Kind::List(items) => {
                (items.iter().rposition(has_started)).map(|it| (Step::Index(it), &items[it]))
            }
            _ => None,
        };
        if let Some((step, inner)) = inner.filter(|(_, it)| !self.has_ended(it.at.offset, offset)) {
            path.push(step);
            self.in_value(inner, offset, path);
        }
    }
}

fn is_for(subject: &Subject, block: &Block) -> bool {
    (subject.block.split_first()).is_some_and(|(kind, labels)| {
        *kind == block.kind && (kind == "locals" || *labels == block.labels)
    })
}

/// A copy that can be parsed, with everything at the same offset.
fn without_faults(file: &SourceFile, unreadable: &mut Vec<String>) -> SourceFile {
    let with_text = |text: String| SourceFile {
        path: file.path.clone(),
        text,
    };
    if file.is_json() {
        return with_text(file.text.replace("${", "$ ").replace("%{", "% "));
    }
    let mut text = String::new();
    for block in file.text.split_inclusive("\n}\n") {
        let body = block.find(" {\n").map(|at| at + 3);
        match body.filter(|_| hcl::parse(&mut with_text(block.to_owned()), 0).is_err()) {
            Some(body) => {
                let blank = " ".repeat((block.len() - body).saturating_sub(2));
                text = text + &block[..body] + &blank + "}\n";
                unreadable.push(block.to_owned());
            }
            None => text += block,
        }
    }
    with_text(text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::super::record::field;
    use super::*;

    /// The address and the field at each `^` of `marked`.
    fn found(name: &str, marked: &str) -> Vec<String> {
        let subjects: Vec<Subject> = serde_json::from_value(json!([
            {"address": "a.x", "block": ["resource", "a", "x"]},
            {"address": "first", "block": ["provider", "p"]},
            {"address": "second", "block": ["provider", "p"]},
            {"address": "local.two", "block": ["locals", "two"]},
        ]))
        .unwrap();
        let file = SourceFile::decode(name.as_ref(), marked.replace('^', "").as_bytes());
        let configuration = Configuration::parse(file.unwrap()).unwrap();
        let marks = marked.match_indices('^').enumerate();
        (marks.map(|(before, (at, _))| configuration.subject_at(at - before, &subjects).unwrap()))
            .map(|(it, path)| format!("{} {}", it.address, field(&path).unwrap_or_default()))
            .collect()
    }

    #[test]
    fn a_position_in_hcl_leads_to_its_subject_and_field() {
        let text = "provider \"p\" {}\nprovider \"p\" {\n  zone = ^1\n}\n\
            locals {\n  one = 1\n  two = [1, ^2]\n}\n\
            resource \"a\" \"x\" ^{\n  rule {}\n  rule {\n    tags = { \"a b\" = ^\"é\" }\n  }\n  \
            dynamic \"disk\" {\n    content {\n      ^size = 1\n    }\n  }\n}\n";
        let expected = [
            "second zone",
            "local.two [1]",
            "a.x ",
            "a.x rule[1].tags[\"a b\"]",
            "a.x disk.size",
        ];
        assert_eq!(found("main.tf", text), expected);
    }

    #[test]
    fn in_json_a_label_or_a_closing_brace_is_about_the_whole() {
        let text = r#"{"provider": {"p": [{}, {"zone": ^1}]},
            "resource": {^"a": {"x": {"rule": [{"b": 1}, {^"c": "${[1]}" ^}] ^}}}}"#;
        let expected = [
            "second zone",
            "a.x ",
            "a.x rule[1].c",
            "a.x rule[1]",
            "a.x ",
        ];
        assert_eq!(found("main.tf.json", text), expected);
    }

    #[test]
    fn a_syntax_error_still_has_its_block() {
        let text = "resource \"a\" \"x\" {\n  b = 1 +^\n}\n\nlocals {\n  two = ^2\n}\n";
        assert_eq!(found("main.tf", text), ["a.x ", "local.two "]);
    }
}
