//! Plans and the tables that end a command, as text and as Markdown.

use std::ops::Range;

use serde_json::Value;

use super::diagnostics;
use crate::error::{Error, Result};
use crate::run::estate::{Counts, Diagnostic, HIDDEN, Outcome, Status};

/// The `format` of the JSON that these commands print.
pub(super) const JSON_FORMAT: u32 = 1;

/// GitHub takes 65,536 characters in a comment. The rest is left for the table and the markup.
const MARKDOWN_ROOM: usize = 55_000;

const HEADINGS: [&str; 6] = ["Part", "Add", "Change", "Replace", "Destroy", "Status"];

/// The columns in `numbers` are aligned to the right.
pub(super) fn table(rows: &[Vec<String>], numbers: Range<usize>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len))
        .flat_map(width)
        .collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (cell, &width))| match numbers.contains(&column) {
                    true => format!("{cell:>width$}  "),
                    false => format!("{cell:<width$}  "),
                });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

fn status(outcome: &Outcome) -> String {
    match &outcome.note {
        Some(note) if note.starts_with("for ") => format!("{} {note}", outcome.status),
        Some(note) => format!("{}: {note}", outcome.status),
        None => outcome.status.to_string(),
    }
}

fn row(outcome: &Outcome) -> Vec<String> {
    let counts = outcome.changes.map(
        |Counts {
             add,
             change,
             replace,
             destroy,
         }| { [add, change, replace, destroy].map(|count| count.to_string()) },
    );
    let counts = counts.unwrap_or_else(|| ["-"; 4].map(str::to_owned));
    [
        std::slice::from_ref(&outcome.name),
        &counts[..],
        &[status(outcome)],
    ]
    .concat()
}

pub(super) fn statuses(outcomes: &[Outcome]) -> String {
    table(
        &Vec::from_iter(outcomes.iter().map(|it| vec![it.name.clone(), status(it)])),
        0..0,
    )
}

pub(super) fn changes(outcomes: &[Outcome]) -> String {
    let headings = HEADINGS.map(str::to_owned).to_vec();
    table(
        &Vec::from_iter([headings].into_iter().chain(outcomes.iter().map(row))),
        1..5,
    )
}

/// The table, and then what was and was not `done`.
pub(super) fn deeds(outcomes: &[Outcome], done: Status) -> String {
    let line = |label: String, is_meant: &dyn Fn(Status) -> bool| {
        let meant = outcomes.iter().filter(|it| is_meant(it.status));
        let names = Vec::from_iter(meant.map(|it| &*it.name)).join(", ");
        if names.is_empty() {
            names
        } else {
            format!("{label}: {names}\n")
        }
    };
    let was = line(format!("{done:?}"), &|it| it == done);
    let was_not = line(format!("Not {done}"), &|it| !it.is_settled());
    let gap = if was.is_empty() && was_not.is_empty() {
        ""
    } else {
        "\n"
    };
    changes(outcomes) + gap + &was + &was_not
}

/// What there is to do about a plan, each as a sentence and the lines that it introduces.
fn advice(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let kept = outcome
        .kept
        .iter()
        .map(|it| format!("{} (deleted only with {})", it.address, it.needs));
    let all = [
        (
            "This destroys what it creates again at another address. To keep it, add to the stack:",
            outcome.moves.join("\n"),
        ),
        (
            "These are no longer wanted, and stay in the cluster:",
            Vec::from_iter(kept).join("\n"),
        ),
        (
            "Run this yourself:",
            outcome.command.clone().unwrap_or_default(),
        ),
    ];
    all.into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .collect()
}

pub(super) fn plan(outcome: &Outcome) -> String {
    let advice = advice(outcome).into_iter();
    let advice = advice
        .map(|(sentence, lines)| format!("{sentence}\n    {}", lines.replace('\n', "\n    ")));
    let paragraphs = Vec::from_iter(outcome.plan.clone().into_iter().chain(advice));
    match paragraphs.is_empty() {
        true => String::new(),
        false => format!("── {} ──\n\n{}\n\n", outcome.name, paragraphs.join("\n\n")),
    }
}

pub(super) fn markdown(outcomes: &[Outcome], reported: &[Diagnostic]) -> String {
    let mut text = String::new();
    if !outcomes.is_empty() {
        text += &format!("| {} |\n|---|--:|--:|--:|--:|---|\n", HEADINGS.join(" | "));
    }
    for outcome in outcomes {
        let cells = Vec::from_iter(row(outcome).into_iter().map(|it| escaped(&it)));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    let messages: String = reported
        .iter()
        .map(|it| diagnostics::as_rustc(it, false))
        .collect();
    let blocks =
        outcomes.iter().filter(|it| it.plan.is_some()).count() + usize::from(!messages.is_empty());
    let share = MARKDOWN_ROOM / blocks.max(1);
    if !messages.is_empty() {
        text += &format!("\n{}", fenced("text", &messages, share));
    }
    for outcome in outcomes {
        let name = escaped(&outcome.name);
        for (sentence, lines) in advice(outcome) {
            text += &format!(
                "\n**{name}**: {sentence}\n\n{}",
                fenced("text", &lines, share)
            );
        }
        if let Some(plan) = &outcome.plan {
            let plan = fenced("diff", &signs_first(plan), share);
            let name = outcome.name.replace('&', "&amp;").replace('<', "&lt;");
            text += &format!("\n<details><summary>{name}</summary>\n\n{plan}\n</details>\n");
        }
    }
    text
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '|' | '<' | '[' | '*' | '&' | '@' | '~' => format!("\\{c}"),
        '\n' => " ".to_owned(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// A code block that nothing in `text` can end, with as many lines as fit in `room` bytes.
fn fenced(language: &str, text: &str, room: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    let mut lines = text.trim_end().lines().peekable();
    let mut body = String::new();
    while let Some(line) = lines.next_if(|line| body.len() + line.len() < room) {
        body = body + line + "\n";
    }
    if lines.peek().is_some() {
        body += &format!("… and {} more lines\n", lines.count());
    }
    format!("{fence}{language}\n{body}{fence}\n")
}

/// A diff is coloured by the first character of each line, and Terraform indents its signs.
fn signs_first(plan: &str) -> String {
    // kubectl's is a diff already, in which an indented `-` is an item of a list.
    if plan.starts_with(['#', '+', '-', '~']) {
        return plan.to_owned();
    }
    let line = |line: &str| {
        let rest = line.trim_start_matches(' ');
        match rest.split_once(' ') {
            Some((sign @ ("+" | "-" | "~"), tail)) => {
                format!("{sign}{} {tail}\n", &line[..line.len() - rest.len()])
            }
            _ => format!("{line}\n"),
        }
    };
    plan.lines().map(line).collect()
}

pub(super) fn outputs(outcomes: &[Outcome]) -> String {
    let mut text = String::new();
    for outcome in outcomes {
        text += &match outcome.outputs {
            Some(_) => format!("{}\n", outcome.name),
            None => format!("{}  {}\n", outcome.name, status(outcome)),
        };
        for (name, output) in outcome.outputs.iter().flatten() {
            let value = if output.sensitive {
                HIDDEN.to_owned()
            } else {
                output.value.to_string()
            };
            text += &format!("  {name} = {value}\n");
        }
    }
    text
}

/// The one output's value by itself, as `output -raw` prints it.
pub(super) fn raw_output(outcomes: &[Outcome]) -> Result<String> {
    let all = Vec::from_iter(outcomes.iter().flat_map(|it| it.outputs.iter().flatten()));
    let ([_], [(name, output)]) = (outcomes, &all[..]) else {
        return Err(Error::new("`-raw` needs one output of one stack")
            .help("name both, as in `ironform output prod/db -- -raw address`"));
    };
    match &output.value {
        _ if output.sensitive || output.value.to_string().contains(HIDDEN) => Err(Error::new(
            format!("`{name}` is sensitive, and Ironform prints no secret"),
        )
        .help("run `output -raw` with the tool itself, in the stack's folder")),
        Value::String(text) => Ok(text.clone()),
        other => Ok(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_outlasts_its_text_and_says_what_it_leaves_out() {
        assert_eq!(
            fenced("diff", "a\n````\nb\nc", 8),
            "`````diff\na\n````\n… and 2 more lines\n`````\n"
        );
    }
}
