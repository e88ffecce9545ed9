//! ARM templates: Bicep's opinion of one, and the `az` line that deploys it.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::diagnostic::{Attempt, Diagnostic, Failure, Severity};
use super::outcome::{Outcome, Status};
use super::parts::Part;
use super::process::Process;
use super::session::{Goal, Session, shown};
use super::written::Written;
use crate::error::Error;

pub(super) fn check(session: &Session<'_>, part: &Part) -> Attempt<(Outcome, Vec<Diagnostic>)> {
    // Bicep writes its translation beside the template.
    let unwritable = |cause| Error::io("write in", session.private_folder(), cause);
    let folder = tempfile::tempdir_in(session.private_folder()).map_err(unwritable)?;
    let copy = folder.path().join("template.json");
    fs::copy(&part.entry.path, &copy).map_err(unwritable)?;
    let mut command = Command::new("bicep");
    command.args(["decompile", "--force"]).arg(&copy);
    let unchecked = |why| {
        Ok((
            Outcome::new(part, Status::Unchecked).because(why),
            Vec::new(),
        ))
    };
    let Ok(finished) = session.run(Process::new(command)) else {
        session.stop_if_interrupted()?;
        return unchecked("`bicep` is not on PATH; see https://aka.ms/bicep-install".to_owned());
    };
    let Ok(translation) = fs::read_to_string(copy.with_extension("bicep")) else {
        let last = finished.stderr.lines().rfind(|it| !it.trim().is_empty());
        return unchecked(format!(
            "Bicep cannot translate it: {}",
            last.unwrap_or_default()
        ));
    };
    let found: Vec<_> = (finished.stderr.lines())
        .filter_map(|line| finding(line, &translation, part))
        .collect();
    match found.iter().any(Diagnostic::is_error) {
        true => Err(Failure(found)),
        false => Ok((Outcome::new(part, Status::Valid), found)),
    }
}

/// Reads `…/template.bicep(43,5) : Warning BCP089: The property …`.
fn finding(line: &str, translation: &str, part: &Part) -> Option<Diagnostic> {
    let (place, rest) = line.split_once(") : ")?;
    let (severity, rest) = rest.split_once(' ')?;
    let (code, message) = rest.split_once(": ")?;
    // These are about Bicep and not about the template: its style, a type that is newer than its
    // copy of the definitions, and a `scope` that only ARM can spell.
    if !code.starts_with("BCP") || code == "BCP081" || message.contains("The property \"scope\"") {
        return None;
    }
    let mut diagnostic = Diagnostic {
        severity: if severity == "Error" {
            Severity::Error
        } else {
            Severity::Warning
        },
        name: Some(code.to_owned()),
        ..Diagnostic::error(message.split(" [https://").next()?)
    };
    let (file, position) = place.rsplit_once('(')?;
    let number: usize = position.split(',').next()?.parse().ok()?;
    let lines: Vec<_> = translation.lines().take(number).collect();
    let start = lines
        .iter()
        .rposition(|it| it.starts_with(char::is_alphabetic));
    let index = start.filter(|_| file.ends_with("template.bicep"));
    let index = index.and_then(|start| resource_index(&lines[..=start], part));
    let mut resources = (part.entry.subjects.iter()).filter(|it| it.block == ["resource"]);
    Some(match index.and_then(|index| resources.nth(index)) {
        Some(subject) => {
            diagnostic.field = field(&lines);
            diagnostic.about(subject)
        }
        None => diagnostic.at(part.entry.at.as_deref()),
    })
}

/// Which of the template's resources the last of `lines` declares.
fn resource_index(lines: &[&str], part: &Part) -> Option<usize> {
    fn type_of(line: &str) -> Option<&str> {
        line.strip_prefix("resource ")?.split(['\'', '@']).nth(1)
    }
    let Written::Template { body, .. } = &part.written else {
        return None;
    };
    let ty = type_of(lines.last()?)?;
    let before = lines.iter().filter(|it| type_of(it) == Some(ty)).count() - 1;
    let is_alike = |it: &Value| {
        it["type"]
            .as_str()
            .is_some_and(|it| it.eq_ignore_ascii_case(ty))
    };
    let resources = body["resources"].as_array()?.iter().enumerate();
    Some(resources.filter(|(_, it)| is_alike(it)).nth(before)?.0)
}

/// The keys that lead to the last of `lines`, going by their indentation.
fn field(lines: &[&str]) -> Option<String> {
    let (mut keys, mut depth) = (Vec::new(), usize::MAX);
    for line in lines.iter().rev().filter(|it| !it.is_empty()) {
        let own = line.len() - line.trim_start().len();
        if own < depth && own > 0 {
            keys.extend(line.trim_start().split_once(':').map(|(key, _)| key));
        }
        depth = depth.min(own);
    }
    keys.reverse();
    (!keys.is_empty()).then(|| keys.join("."))
}

/// Ironform calls no cloud, so the user runs this.
pub(super) fn instructions(part: &Part, goal: Goal) -> Outcome {
    let mut outcome = Outcome::new(part, Status::Manual);
    if goal == Goal::Destroy {
        return outcome.because("ARM does not destroy a template; delete its resources with `az`");
    }
    let (scope, target) = match part.entry.scope.as_deref() {
        Some("subscription") => ("sub", "--location \"$LOCATION\""),
        _ => ("group", "--resource-group \"$RESOURCE_GROUP\""),
    };
    let action = if goal == Goal::Plan {
        "what-if"
    } else {
        "create"
    };
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let name = part.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let (name, file) = (name.trim_matches('-'), quoted(&shown(&part.entry.path)));
    let mut line =
        format!("az deployment {scope} {action} {target} --name {name} --template-file {file}");
    if let Some(parameters) = &part.entry.parameters {
        line += &format!(" --parameters @{}", quoted(&shown(parameters)));
    }
    outcome.command = Some(line);
    outcome
}
