//! A [`Diff`] as text, Markdown and JSON.

use askama::Template;
use serde::Serialize;

use super::change::Change;
use super::{Bump, Diff};
use crate::emit::package::{code_span, render};
use crate::error::{Error, Result, counted};

/// GitHub takes 65,536 characters in a pull request's body. This much goes to the tables' rows.
const MARKDOWN_BUDGET: usize = 60_000;

/// How many other places a change names, outside JSON.
const PLACES: usize = 3;

/// The longest path or detail in Markdown, in characters.
const LONGEST_CELL: usize = 300;

#[derive(Template)]
#[template(path = "diff.txt", escape = "none")]
struct Text<'a> {
    diff: &'a Diff,
    sections: [Section; 2],
}

#[derive(Template)]
#[template(path = "diff.md", escape = "none")]
struct Markdown<'a> {
    diff: &'a Diff,
    sections: [Section; 2],
}

struct Section {
    title: &'static str,
    is_breaking: bool,
    /// `3 field removed, 1 retyped`.
    tally: String,
    rows: Vec<Row>,
    left_out: usize,
}

/// A change, in words that are safe for the format.
struct Row {
    class: String,
    schema_path: String,
    rust_path: String,
    detail: String,
    breaks: &'static str,
    places: String,
}

#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    old: &'a str,
    new: &'a str,
    breaking: bool,
    bump: Bump,
    changes: &'a [Change],
    changed_descriptions: usize,
    not_shown: &'a str,
}

impl Diff {
    /// Every change, for a terminal.
    pub fn to_text(&self) -> Result<String> {
        let sections = self.sections(one_line, usize::MAX);
        render(&Text {
            diff: self,
            sections,
        })
    }

    /// As many changes as fit in the body of a pull request, breaking ones first.
    pub fn to_markdown(&self) -> Result<String> {
        let sections = self.sections(cell, MARKDOWN_BUDGET);
        render(&Markdown {
            diff: self,
            sections,
        })
    }

    /// Every change, with every place that it is in.
    pub fn to_json(&self) -> Result<String> {
        let report = Json {
            format: 1,
            old: &self.old,
            new: &self.new,
            breaking: self.is_breaking(),
            bump: self.bump(),
            changes: &self.changes,
            changed_descriptions: self.changed_descriptions,
            not_shown: self.not_shown(),
        };
        (serde_json::to_string_pretty(&report).map(|json| json + "\n"))
            .map_err(|cause| Error::new(format!("cannot write the report: {cause}")))
    }

    fn sections(&self, quote: fn(&str) -> String, mut budget: usize) -> [Section; 2] {
        let split = self
            .changes
            .partition_point(|change| change.breaks.anything());
        let (breaking, others) = self.changes.split_at(split);
        let both = [
            ("Breaking changes", true, breaking),
            ("Other changes", false, others),
        ];
        both.map(|(title, is_breaking, changes)| {
            let rows: Vec<Row> = (changes.iter().map(|change| Row::new(change, quote)))
                .take_while(|row| {
                    budget = budget.saturating_sub(row.size());
                    budget > 0
                })
                .collect();
            let tally: Vec<String> = (changes.chunk_by(|a, b| a.class == b.class))
                .map(|run| format!("{}: {}", run[0].class.words(), run.len()))
                .collect();
            Section {
                title,
                is_breaking,
                tally: tally.join(", "),
                left_out: changes.len() - rows.len(),
                rows,
            }
        })
    }

    fn title(&self, quote: fn(&str) -> String) -> String {
        let title = format!("{} {} → {}", self.name, quote(&self.old), quote(&self.new));
        title.trim_start().to_owned()
    }

    fn text_title(&self) -> String {
        self.title(one_line)
    }

    fn markdown_title(&self) -> String {
        self.title(cell)
    }

    fn summary(&self) -> String {
        let count = |test: fn(&&Change) -> bool| self.changes.iter().filter(test).count();
        let breaking = count(|change| change.breaks.anything());
        let mut summary = counted(breaking, "breaking change");
        if breaking > 0 {
            summary += &format!(
                " ({} for existing configurations, {} for Rust callers)",
                count(|change| change.breaks.configurations),
                count(|change| change.breaks.rust),
            );
        }
        let others = counted(self.changes.len() - breaking, "other change");
        let descriptions = counted(self.changed_descriptions, "changed description");
        format!("{summary}, {others} and {descriptions}.")
    }

    fn advice(&self) -> &'static str {
        match self.bump() {
            Bump::Major => "The crate needs a major version bump (before 1.0: 0.1 to 0.2).",
            Bump::Minor => "The crate needs a minor version bump (before 1.0: 0.1.0 to 0.1.1).",
            Bump::Patch => "The crate needs a patch version bump.",
            Bump::None => "The crate needs no version bump.",
        }
    }

    fn not_shown(&self) -> &'static str {
        if self.is_provider {
            "A provider's schema does not show defaults, validators, conflicts between arguments, \
             or which changes force replacement. Read its changelog, and a plan, for those."
        } else {
            "This comparison does not show defaults that the schema leaves out, validators \
             (patterns, ranges, server rules), or which changes force replacement. Read the \
             release notes for those."
        }
    }
}

impl Row {
    fn new(change: &Change, quote: fn(&str) -> String) -> Self {
        let also_at: Vec<&str> = change.also_at.iter().map(|at| &*at.schema_path).collect();
        let used_by: Vec<&str> = change.used_by.iter().map(String::as_str).collect();
        let lists = [("also at", also_at), ("used by", used_by)];
        let places: Vec<String> = (lists.iter().filter(|(_, all)| !all.is_empty()))
            .map(|(label, all)| {
                let shown: Vec<String> = all.iter().take(PLACES).map(|path| quote(path)).collect();
                match all.len() - shown.len() {
                    0 => format!("{label} {}", shown.join(", ")),
                    more => format!("{label} {} and {more} more", shown.join(", ")),
                }
            })
            .collect();
        Self {
            class: change.class.words(),
            schema_path: quote(&change.at.schema_path),
            rust_path: quote(&change.at.rust_path),
            detail: match change.detail.as_str() {
                "" => String::new(),
                detail => quote(detail),
            },
            breaks: change.breaks.words(),
            places: places.join("; "),
        }
    }

    /// In bytes, with the table's own markup.
    fn size(&self) -> usize {
        let texts = [
            &self.class,
            &self.schema_path,
            &self.rust_path,
            &self.detail,
            &self.places,
        ];
        texts.iter().map(|text| text.len()).sum::<usize>() + self.breaks.len() + 36
    }
}

fn one_line(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}

/// In a code span, a schema's text cannot become a link, a mention or a new column.
fn cell(text: &str) -> String {
    let mut short: String = text.trim().chars().take(LONGEST_CELL).collect();
    if short.len() < text.trim().len() {
        short.push('…');
    }
    code_span(&short).replace("\\|", "\\ |").replace('|', "\\|")
}
