//! A [`Diff`] as text, Markdown and JSON.

use askama::Template;
use serde::Serialize;

use super::change::{Change, Difference, Impact, NewError};
use super::{Bump, Diff};
use crate::emit::package::{code_span, render};
use crate::error::{Error, Result, counted};

/// GitHub takes 65,536 characters in a pull request's body. This much goes to the tables' rows.
const MARKDOWN_BUDGET: usize = 60_000;

/// How many other places a change names, outside JSON.
const PLACES: usize = 3;

/// How many errors, and how many subjects that are written differently, Markdown lists.
const LONGEST_LIST: usize = 20;

/// The longest path or detail in Markdown, in characters.
const LONGEST_CELL: usize = 300;

#[derive(Template)]
#[template(path = "diff.txt", escape = "none")]
struct Text<'a> {
    diff: &'a Diff,
    program: Option<Program>,
    sections: Vec<Section>,
}

#[derive(Template)]
#[template(path = "diff.md", escape = "none")]
struct Markdown<'a> {
    diff: &'a Diff,
    program: Option<Program>,
    sections: Vec<Section>,
}

/// How the program fares, in words that are safe for the format.
struct Program {
    verdict: &'static str,
    /// The errors that no change accounts for.
    errors: Vec<String>,
    differences: Vec<String>,
}

struct Section {
    title: &'static str,
    /// None of it matters to the program.
    is_folded: bool,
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
    used_at: String,
    errors: Vec<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    affected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<&'a Impact>,
}

impl Diff {
    /// Every change, for a terminal.
    pub fn to_text(&self) -> Result<String> {
        render(&Text {
            diff: self,
            program: self.program(one_line, usize::MAX),
            sections: self.sections(one_line, usize::MAX),
        })
    }

    /// As many changes as fit in the body of a pull request, breaking ones first.
    pub fn to_markdown(&self) -> Result<String> {
        self.to_markdown_in(1)
    }

    /// Likewise, in a body that this many reports share.
    pub(crate) fn to_markdown_in(&self, reports: usize) -> Result<String> {
        let program = self.program(cell, LONGEST_LIST / reports.max(1));
        let listed = program
            .iter()
            .flat_map(|it| it.errors.iter().chain(&it.differences));
        let budget =
            (MARKDOWN_BUDGET / reports.max(1)).saturating_sub(listed.map(String::len).sum());
        render(&Markdown {
            diff: self,
            program,
            sections: self.sections(cell, budget),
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
            affected: self.is_affected(),
            program: self.impact.as_ref(),
        };
        (serde_json::to_string_pretty(&report).map(|json| json + "\n"))
            .map_err(|cause| Error::new(format!("cannot write the report: {cause}")))
    }

    fn program(&self, quote: Quote, longest: usize) -> Option<Program> {
        let impact = self.impact.as_ref()?;
        let verdict = match (impact.compiles, impact.writes, self.is_affected()) {
            (false, ..) => "Your program no longer compiles.",
            (_, false, _) => "Your program compiles, but no longer writes.",
            _ if !impact.written_differently.is_empty() => {
                "Your program compiles, and writes something else."
            }
            (.., Some(true)) => {
                "Your program compiles and writes the same, but uses what has changed."
            }
            (.., Some(false)) => {
                "Your program compiles, writes the same, and uses nothing that has changed."
            }
            (.., None) => {
                "Your program compiles and writes the same. The record cannot tell which of these changes it uses."
            }
        };
        let difference = |it: &Difference| {
            let fields: Vec<&str> = it.fields.iter().map(String::as_str).collect();
            let (part, address) = (quote(&it.part), quote(&it.address));
            format!("{part} {address}: {} {}", it.state, some_of(&fields, quote))
                .trim_end()
                .to_owned()
        };
        let differences = impact.written_differently.iter().map(difference);
        Some(Program {
            verdict,
            errors: self.errors(None, quote, longest),
            differences: at_most(longest, differences.collect()),
        })
    }

    /// The program's errors that the change at this position caused.
    fn errors(&self, change: Option<usize>, quote: Quote, longest: usize) -> Vec<String> {
        let line = |it: &NewError| match &it.at {
            Some(at) => format!("{}: {}", quote(at), quote(&it.message)),
            None => quote(&it.message),
        };
        let errors = self.impact.iter().flat_map(|it| &it.errors);
        at_most(
            longest,
            errors.filter(|it| it.change == change).map(line).collect(),
        )
    }

    fn sections(&self, quote: Quote, mut budget: usize) -> Vec<Section> {
        let is_folded = self.impact.as_ref().is_some_and(|it| it.is_traced);
        let all: [(_, _, Filter); 3] = [
            ("Changes that affect this project", false, Change::is_used),
            ("Breaking changes", is_folded, |it| {
                !it.is_used() && it.breaks.anything()
            }),
            ("Other changes", is_folded, |it| {
                !it.is_used() && !it.breaks.anything()
            }),
        ];
        let section = |(title, is_folded, belongs): (_, _, Filter)| {
            let changes = self.changes.iter().enumerate();
            let changes: Vec<_> = changes.filter(|(_, it)| belongs(it)).collect();
            let row = |(position, change): &(usize, &Change)| {
                Row::new(change, self.errors(Some(*position), quote, PLACES), quote)
            };
            let rows: Vec<Row> = (changes.iter().map(row))
                .take_while(|row| {
                    budget = budget.saturating_sub(row.size());
                    budget > 0
                })
                .collect();
            let tally: Vec<String> = (changes.chunk_by(|a, b| a.1.class == b.1.class))
                .map(|run| format!("{}: {}", run[0].1.class.words(), run.len()))
                .collect();
            Section {
                title,
                is_folded,
                tally: tally.join(", "),
                left_out: changes.len() - rows.len(),
                rows,
            }
        };
        all.into_iter().map(section).collect()
    }

    fn title(&self, quote: Quote) -> String {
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
            "A provider's schema does not show defaults, checks that are made only in a plan, \
             or which changes force replacement. Read its changelog, and a plan, for those."
        } else if self.is_chart {
            "This compares values, and not templates or CRDs. Compare what your program writes \
             before and after, and read the chart's release notes, for those."
        } else if self.is_module {
            "This compares variables, outputs and providers, and not the resources inside. Read \
             the module's changelog, and a plan, for those."
        } else {
            "This comparison does not show defaults that the schema leaves out, the rules \
             that only the server knows, or which changes force replacement. Read the \
             release notes for those."
        }
    }
}

impl Row {
    fn new(change: &Change, errors: Vec<String>, quote: Quote) -> Self {
        let also_at: Vec<&str> = change.also_at.iter().map(|at| &*at.schema_path).collect();
        let used_by: Vec<&str> = change.used_by.iter().map(String::as_str).collect();
        let used_at: Vec<&str> = change
            .used_at
            .iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let lists = [("also at", also_at), ("used by", used_by)];
        let places: Vec<String> = (lists.iter().filter(|(_, all)| !all.is_empty()))
            .map(|(label, all)| format!("{label} {}", some_of(all, quote)))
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
            used_at: some_of(&used_at, quote),
            errors,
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
            &self.used_at,
        ];
        let texts = texts.into_iter().chain(&self.errors);
        texts.map(|text| text.len() + 8).sum::<usize>() + self.breaks.len()
    }
}

type Filter = fn(&Change) -> bool;

/// Makes a text safe for a format.
type Quote = fn(&str) -> String;

fn some_of(all: &[&str], quote: Quote) -> String {
    let shown: Vec<String> = all.iter().take(PLACES).map(|it| quote(it)).collect();
    match all.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn at_most(longest: usize, mut lines: Vec<String>) -> Vec<String> {
    if let more @ 1.. = lines.len().saturating_sub(longest) {
        lines.truncate(longest);
        lines.push(format!("and {more} more"));
    }
    lines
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
