//! Server-side apply, with an answer for each object.

use serde_json::Value;

use super::super::diagnostic::{Attempt, Diagnostic};
use super::super::written::Identity;
use super::{Kubectl, MANAGER, objects_in};

pub(super) struct Answer<'o> {
    pub object: &'o Value,
    /// The object as the server would store it, or what kubectl said against it.
    pub result: Result<Value, String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    DryRun,
    Store,
}

impl Kubectl<'_> {
    /// kubectl does not say which object most of its messages are about. So a batch that has any is
    /// halved until each stands alone, which is harmless since applying twice changes nothing.
    pub(super) fn submit<'o>(&self, objects: &[&'o Value], mode: Mode) -> Attempt<Vec<Answer<'o>>> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let manager = format!("--field-manager={MANAGER}");
        let mut arguments = vec!["apply", "--server-side", &manager, "--output=json"];
        arguments.extend((mode == Mode::DryRun).then_some("--dry-run=server"));
        arguments.extend(self.arguments.iter().map(String::as_str));
        let finished = self.call(&arguments, objects)?;
        self.session.stop_if_interrupted()?;
        let (warnings, errors): (Vec<_>, Vec<_>) =
            (finished.stderr.lines()).partition(|line| line.starts_with("Warning: "));
        // The dry run has shown the warnings already.
        let warnings = warnings.iter().filter(|_| mode == Mode::DryRun);
        let warnings: Vec<_> = warnings
            .map(|it| it["Warning: ".len()..].to_owned())
            .collect();
        let stored = objects_in(&finished.stdout);
        let answer = |object, result| Answer {
            object,
            result,
            warnings: warnings.clone(),
        };

        if finished.status.success() && stored.len() == objects.len() {
            if warnings.is_empty() || objects.len() == 1 {
                let pairs = objects.iter().zip(stored);
                return Ok(pairs.map(|(object, it)| answer(*object, Ok(it))).collect());
            }
        } else if errors.iter().any(|it| it.starts_with("error: unknown ")) {
            return Err(self.failure("apply", &finished).into());
        } else if let [object] = objects {
            return Ok(vec![answer(object, Err(errors.join("\n")))]);
        }

        // On a new cluster most objects fail for one of these two reasons, which need no search.
        let (mut answers, mut others) = (Vec::new(), Vec::new());
        for &object in objects {
            let is_about_it =
                |line: &&&str| lacks_namespace(object, line) || has_unknown_kind(object, line);
            match errors.iter().find(is_about_it) {
                Some(line) => answers.push(Answer {
                    warnings: Vec::new(),
                    ..answer(object, Err((*line).to_owned()))
                }),
                None => others.push(object),
            }
        }
        let middle = if answers.is_empty() {
            others.len() / 2
        } else {
            0
        };
        for half in [&others[..middle], &others[middle..]] {
            answers.extend(self.submit(half, mode)?);
        }
        Ok(answers)
    }

    /// A diagnostic for each field that `said` finds fault with.
    pub(super) fn refusals(&self, object: &Value, said: &str) -> Vec<Diagnostic> {
        let diagnostics = faults(said).into_iter().map(|(field, message)| {
            let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
            let diagnostic = Diagnostic {
                field: field.map(str::to_owned),
                ..Diagnostic::error(first)
            };
            self.about(object, match first.contains("Apply failed with") {
                true => (diagnostic.note(rest.split("Please review").next().unwrap_or_default()))
                    .help("to take these fields over, name only charts, and end with `-- --force-conflicts`"),
                false => diagnostic.note(rest),
            })
        });
        diagnostics.collect()
    }
}

pub(super) fn lacks_namespace(object: &Value, said: &str) -> bool {
    said.contains(&format!(
        "namespaces {:?} not found",
        Identity::of(object).namespace
    ))
}

pub(super) fn has_unknown_kind(object: &Value, said: &str) -> bool {
    let (kind, version) = (&object["kind"], &object["apiVersion"]);
    said.contains(&format!("no matches for kind {kind} in version {version}"))
}

/// Splits `The Job "a" is invalid: \n* spec.b: Required value\n* …` and its like into fields and
/// what is wrong with each.
fn faults(said: &str) -> Vec<(Option<&str>, &str)> {
    fn with_field(fault: &str) -> (Option<&str>, &str) {
        match fault.trim().split_once(": ") {
            Some((field, message)) if !field.contains(' ') => (
                Some(field.trim_start_matches('.')).filter(|it| *it != "<nil>"),
                message,
            ),
            _ => (None, fault.trim()),
        }
    }
    let (list, separator) = match said.split_once(" is invalid: ") {
        Some((_, list)) => (list, "\n* "),
        None => match said.split_once("failed to create typed patch object") {
            Some((_, rest)) => {
                let list = rest.split_once("): ").map_or(rest, |(_, list)| list);
                (list.trim_start_matches("errors:"), "\n  ")
            }
            None => return vec![(None, said.trim().trim_start_matches("error: "))],
        },
    };
    let faults = list.split(separator).filter(|it| !it.trim().is_empty());
    let faults: Vec<_> = faults.map(with_field).collect();
    if faults.is_empty() {
        vec![(None, said)]
    } else {
        faults
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_of_a_refusal_is_found() {
        let two = "The Job \"a\" is invalid: \n* spec.b: Required value\n* spec.c[0]: Invalid value: 1: no";
        let expected = [
            (Some("spec.b"), "Required value"),
            (Some("spec.c[0]"), "Invalid value: 1: no"),
        ];
        assert_eq!(faults(two), expected);
        let unknown = "Error from server: failed to create typed patch object (a/b; /v1, Kind=Pod): \
                       .spec.x: field not declared in schema";
        assert_eq!(
            faults(unknown),
            [(Some("spec.x"), "field not declared in schema")]
        );
        assert_eq!(faults("error: no way"), [(None, "no way")]);
    }
}
