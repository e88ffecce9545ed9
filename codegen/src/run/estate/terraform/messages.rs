//! The tool's errors and warnings, and their way back to Rust.

use std::path::Path;

use serde::Deserialize;

use super::super::diagnostic::{Diagnostic, Severity};
use super::super::parts::Part;
use super::super::record::{self, Subject};
use super::super::session::shown;
use crate::input::hcl::Node;

/// A diagnostic as the tool's JSON has it.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Message {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    pub address: Option<String>,
    range: Option<Range>,
    snippet: Option<Snippet>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Position {
    line: usize,
    column: Option<usize>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Snippet {
    code: String,
    values: Option<Vec<Statement>>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Statement {
    traversal: String,
    statement: String,
}

impl Message {
    /// Whether it is about a state, or an output in one, that is not there.
    pub fn is_about_missing_state(&self) -> bool {
        let quotes_state =
            (self.snippet.iter()).any(|it| it.code.contains("terraform_remote_state"));
        match &*self.summary {
            "Unable to find remote state" => true,
            "Unsupported attribute" | "Invalid index" => quotes_state,
            // OpenTofu adds this to the error that gives the cause.
            other => other.ends_with(": Unable to read remote state"),
        }
    }

    /// The tool names a module's file by the way there from `folder`, in which it ran.
    pub fn seen_from(mut self, folder: &Path) -> Self {
        if let Some(range) = self
            .range
            .as_mut()
            .filter(|it| it.filename.contains(['/', '\\']))
            && let Ok(file) = folder.join(&range.filename).canonicalize()
        {
            range.filename = file.to_string_lossy().into_owned();
        }
        self
    }

    pub fn placed(self, part: &Part) -> Diagnostic {
        let mut diagnostic = Diagnostic {
            severity: self.severity,
            address: self.address.clone(),
            ..Diagnostic::error(&self.summary).note(&self.detail)
        };
        let configuration = part.written.configuration();
        let subjects = &part.entry.subjects;
        let in_own_file = self.range.as_ref().and_then(|Range { filename, start }| {
            let configuration = configuration.filter(|it| it.file_name == *filename)?;
            configuration.subject_at(configuration.offset(start.line, start.column)?, subjects)
        });
        if let Some(Range { filename, start }) = &self.range {
            let file = shown(&part.entry.path.join(filename));
            diagnostic.written = Some(format!("{file}:{}", start.line));
        }
        if let Some(snippet) = &self.snippet {
            // The line of a file of values is of no use without the value, which may be a secret.
            let is_values = (self.range.iter()).any(|it| it.filename.contains(".tfvars"));
            if in_own_file.is_none() && !is_values {
                diagnostic = diagnostic.note(&snippet.code);
            }
            for it in snippet.values.iter().flatten() {
                diagnostic = diagnostic.note(&format!("{} {}", it.traversal, it.statement));
            }
        }
        match in_own_file {
            Some((subject, path)) => {
                diagnostic.field = record::field(&path);
                diagnostic.about(subject)
            }
            None => match self.by_address(subjects).or_else(|| self.by_module(part)) {
                Some(subject) => diagnostic.about(subject),
                None => diagnostic,
            },
        }
    }

    fn by_address<'s>(&self, subjects: &'s [Subject]) -> Option<&'s Subject> {
        let address = self.address.as_deref()?;
        subjects.iter().find(|subject| {
            let rest = address.strip_prefix(&subject.address);
            !subject.address.is_empty()
                && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })
    }

    /// The call of the module that the file belongs to.
    fn by_module<'s>(&self, part: &'s Part) -> Option<&'s Subject> {
        let real = |path: &str| part.entry.path.join(path).canonicalize().ok();
        let file = real(&self.range.as_ref()?.filename)?;
        let mut modules = part.written.configuration()?.of_kind("module");
        let module = modules.find(|module| {
            let source = module.body.get("source").and_then(Node::text);
            // `init` downloads a module, and those that it calls, to folders named after the call.
            let name = module.labels.concat();
            let is_download = |folder: &Path| {
                let own = folder.file_name().unwrap_or_default().to_string_lossy();
                own.split('.').next() == Some(&name)
                    && folder
                        .parent()
                        .is_some_and(|it| it.ends_with(".terraform/modules"))
            };
            source.and_then(real).is_some_and(|it| file.starts_with(it))
                || file.ancestors().any(is_download)
        })?;
        let address = format!("module.{}", module.labels.concat());
        part.entry.subjects.iter().find(|it| it.address == address)
    }
}

/// The messages of a command that has no JSON in every version, such as `init`.
pub(super) fn from_text(text: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for line in text.lines() {
        let start = [
            ("Error: ", Severity::Error),
            ("Warning: ", Severity::Warning),
        ]
        .into_iter()
        .find_map(|(label, severity)| Some((line.strip_prefix(label)?, severity)));
        if let Some((summary, severity)) = start {
            messages.push(Message {
                severity,
                summary: summary.to_owned(),
                ..Message::default()
            });
        } else if let Some(message) = messages.last_mut() {
            let quoted = (line.trim_start().split_once(": "))
                .filter(|(number, _)| message.range.is_some() && number.parse::<usize>().is_ok());
            match (range(line).filter(|_| message.range.is_none()), quoted) {
                (Some(range), _) => message.range = Some(range),
                (_, Some((_, code))) => message.snippet.get_or_insert_default().code += code,
                _ => message.detail = format!("{}{line}\n", message.detail),
            }
        }
    }
    // `init` can say the same thing once for each of its steps.
    messages.dedup();
    messages
}

/// Reads `  on main.tf line 3, in resource …`.
fn range(line: &str) -> Option<Range> {
    let (filename, rest) = line.strip_prefix("  on ")?.split_once(" line ")?;
    let line = rest.split([',', ':']).next()?.parse().ok()?;
    Some(Range {
        filename: filename.to_owned(),
        start: Position { line, column: None },
    })
}
