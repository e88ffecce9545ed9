//! Blocks in HCL's native syntax.

use super::expression::Printer;
use super::layout::Alignment;
use super::text::{push_line_start, push_quoted};
use crate::terraform::document::{Body, Item, Reading, Section};
use crate::tree::Term;

impl Printer {
    /// Starts a line with a block.
    pub(crate) fn section(&mut self, section: &Section, depth: usize) {
        push_line_start(&mut self.out, depth);
        self.out.push_str(&section.kind);
        for label in &section.labels {
            self.out.push(' ');
            push_quoted(&mut self.out, label);
        }
        self.out.push_str(" {");
        let empty = self.out.len();
        self.body(&section.body, depth + 1);
        if self.out.len() > empty {
            push_line_start(&mut self.out, depth);
        }
        self.out.push('}');
    }

    /// Starts a line with each item, and sets blocks apart with empty lines.
    pub(crate) fn body(&mut self, body: &Body, depth: usize) {
        let outer_scope = self.scope.len();
        self.scope.extend(body.binding.clone());
        let start = self.out.len();
        let mut group = Alignment::default();
        let mut wants_gap = false;
        for item in &body.items {
            let is_block = matches!(item, Item::Block(_));
            if matches!(item, Item::Warning(..) | Item::Gap) {
                wants_gap |= matches!(item, Item::Gap);
                continue;
            }
            if (wants_gap || is_block) && self.out.len() > start {
                group.finish(&mut self.out);
                self.out.push('\n');
            }
            wants_gap = is_block;
            match item {
                Item::Attribute(attribute) => {
                    let name = |printer: &mut Self| printer.out.push_str(&attribute.name);
                    self.has_bare_keys = attribute.reading == Reading::Bare;
                    self.assignment(&mut group, name, &attribute.value, depth);
                    self.has_bare_keys = false;
                }
                Item::Block(section) => self.section(section, depth),
                Item::Warning(..) | Item::Gap => {}
            }
        }
        group.finish(&mut self.out);
        self.scope.truncate(outer_scope);
    }

    /// A term by itself, over as many lines as suit it.
    pub(crate) fn value(&mut self, term: &Term) {
        self.term(term, Some(0));
    }
}
