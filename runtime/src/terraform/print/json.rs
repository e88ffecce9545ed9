//! Blocks in Terraform's JSON syntax.

use std::fmt::Write;

use super::expression::Printer;
use super::text::{has_template_sequence, push_json_string, push_line_start, push_template_text};
use crate::terraform::document::{Body, Reading, Section};
use crate::tree::{Op, Term};

#[derive(Default)]
pub(crate) struct Json {
    pub printer: Printer,
    depth: usize,
    /// Whether the innermost object or array has a member yet.
    has_member: bool,
    /// For readers that would round a number: one with many digits goes in an interpolation.
    pub protects_numbers: bool,
}

impl Json {
    pub(crate) fn finish(self) -> String {
        self.printer.out
    }

    /// Where the next member would start.
    pub(crate) fn position(&self) -> usize {
        self.printer.out.len()
    }

    /// Puts a member at an earlier [`position`](Self::position) of the open object, after its first.
    pub(crate) fn insert_member(&mut self, position: usize, key: &str, body: &Body) {
        let rest = self.printer.out.split_off(position);
        self.key(key);
        self.body(body);
        self.printer.out.push_str(&rest);
    }

    pub(crate) fn open(&mut self, bracket: char) {
        self.printer.out.push(bracket);
        self.depth += 1;
        self.has_member = false;
    }

    pub(crate) fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if self.has_member {
            push_line_start(&mut self.printer.out, self.depth);
        }
        self.printer.out.push(bracket);
        self.has_member = true;
    }

    /// Starts the next item of an array.
    pub(crate) fn item(&mut self) {
        if self.has_member {
            self.printer.out.push(',');
        }
        push_line_start(&mut self.printer.out, self.depth);
        self.has_member = true;
    }

    /// Starts the next member of an object.
    pub(crate) fn key(&mut self, key: &str) {
        self.item();
        self.string(key);
        self.printer.out.push_str(": ");
    }

    pub(crate) fn string(&mut self, text: &str) {
        push_json_string(&mut self.printer.out, text);
    }

    pub(crate) fn body(&mut self, body: &Body) {
        self.open('{');
        self.members(body);
        self.close('}');
    }

    /// A body's content, in an object that is already open.
    pub(crate) fn members(&mut self, body: &Body) {
        let outer_scope = self.printer.scope.len();
        self.printer.scope.extend(body.binding.clone());
        for attribute in body.attributes() {
            self.key(&attribute.name);
            self.value(&attribute.value, attribute.reading);
        }
        let mut kinds: Vec<Vec<&Section>> = Vec::new();
        let mut dynamic: Vec<&Section> = Vec::new();
        for section in body.blocks() {
            // Blocks of one type keep their order only while they are under one key.
            let is_dynamic =
                |other: &&Section| other.labels.first().is_some_and(|l| *l == section.kind);
            if section.kind == "dynamic" || dynamic.iter().any(is_dynamic) {
                dynamic.push(section);
            } else if let Some(kind) = kinds.iter_mut().find(|kind| kind[0].kind == section.kind) {
                kind.push(section);
            } else {
                kinds.push(vec![section]);
            }
        }
        for sections in kinds {
            self.blocks(&sections[0].kind, &sections, Self::labelled);
        }
        if !dynamic.is_empty() {
            self.blocks("dynamic", &dynamic, Self::dynamic);
        }
        self.printer.scope.truncate(outer_scope);
    }

    fn blocks(&mut self, kind: &str, sections: &[&Section], print: fn(&mut Self, &Section)) {
        self.key(kind);
        if let [only] = sections
            && !only.repeats
        {
            return print(self, only);
        }
        self.open('[');
        for section in sections {
            self.item();
            print(self, section);
        }
        self.close(']');
    }

    /// A block's body inside an object for each of its labels.
    pub(crate) fn labelled(&mut self, section: &Section) {
        for label in &section.labels {
            self.open('{');
            self.key(label);
        }
        self.body(&section.body);
        section.labels.iter().for_each(|_| self.close('}'));
    }

    /// A dynamic block, or a static one as a dynamic block that runs once.
    fn dynamic(&mut self, section: &Section) {
        if section.kind == "dynamic" {
            return self.labelled(section);
        }
        let mut once = Body::default();
        once.expression("for_each", Term::List(vec![Term::Bool(true)]));
        once.text("iterator", "_once");
        if !section.labels.is_empty() {
            let labels = section.labels.iter().cloned().map(Term::String);
            once.expression("labels", Term::List(labels.collect()));
        }
        once.block(Section::new("content", &[], section.body.clone()));
        self.labelled(&Section::new("dynamic", &[&section.kind], once));
    }

    pub(crate) fn value(&mut self, term: &Term, reading: Reading) {
        if let Some(unwrapped) = term
            .unmarked()
            .op()
            .and_then(|op| self.printer.unwrapped(op))
        {
            return self.value(&unwrapped, reading);
        }
        let is_template = !matches!(reading, Reading::Literal | Reading::Bare);
        match term.unmarked() {
            Term::Number(number) if self.protects_numbers && number.as_i64().is_none() => {
                if number.to_f64().to_string() == number.to_string() {
                    self.printer.term(term, None);
                } else {
                    let _ = write!(self.printer.out, "\"${{{number}}}\"");
                }
            }
            Term::Null | Term::Bool(_) | Term::Number(_) => self.printer.term(term, None),
            Term::String(text) => self.text(text, is_template),
            Term::List(items) => {
                self.open('[');
                for item in items {
                    self.item();
                    self.value(item, reading);
                }
                self.close(']');
            }
            Term::Object(entries) => {
                self.open('{');
                for (key, value) in entries {
                    self.item();
                    self.text(key, is_template);
                    self.printer.out.push_str(": ");
                    self.value(value, reading);
                }
                self.close('}');
            }
            Term::Op(op) => {
                let text = self.printer.capture(|printer| match &**op {
                    _ if !is_template => printer.term(term, None),
                    Op::Template(parts) if parts.len() > 1 && !parts.iter().any(needs_quotes) => {
                        printer.template(parts, push_template_text);
                    }
                    _ => printer.interpolation(term),
                });
                self.string(&text);
            }
        }
    }

    fn text(&mut self, text: &str, is_template: bool) {
        if is_template && (has_template_sequence(text) || text.starts_with(BOM)) {
            let escaped = self
                .printer
                .capture(|printer| match Term::String(text.to_owned()) {
                    text if needs_quotes(&text) => printer.interpolation(&text),
                    _ => push_template_text(&mut printer.out, text),
                });
            self.string(&escaped);
        } else {
            self.string(text);
        }
    }
}

const BOM: char = '\u{feff}';

/// Whether text must go between HCL's own quotes, in an interpolation. In a bare template, HCL
/// drops a leading byte order mark, and takes all that follows a lone carriage return literally.
fn needs_quotes(part: &Term) -> bool {
    part.as_str().is_some_and(|text| {
        text.starts_with(BOM) || text.split("\r\n").any(|line| line.contains('\r'))
    })
}
