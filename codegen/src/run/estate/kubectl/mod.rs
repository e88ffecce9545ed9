//! Charts, through the user's own `kubectl`.
//!
//! Ironform keeps no state, so the cluster remembers which objects are a chart's: each is applied
//! with a label that names the chart.

mod owned;
mod plan;
mod submit;
mod survey;

use std::process::Command;

use serde_json::Value;

use super::diagnostic::{Attempt, Diagnostic};
use super::parts::Part;
use super::process::{Finished, Process};
use super::record::Kind;
use super::session::Session;
use super::written::Identity;
use crate::error::{Error, Result};

pub(super) use plan::ChartPlan;

/// The field manager of what is applied.
const MANAGER: &str = "ironform";

/// One chart, and the context that it goes to.
pub(super) struct Kubectl<'a> {
    session: &'a Session<'a>,
    part: &'a Part,
    context: &'a str,
    /// Those after `--`, for `apply`.
    arguments: &'a [String],
}

/// Refuses a chart whose context the program and the command line both name, differently.
pub(super) fn refuse_two_contexts(session: &Session<'_>, parts: &[&Part]) -> Result<()> {
    for part in parts {
        if let (Some(own), Some(given)) = (&part.entry.context, &session.options.context)
            && own != given
        {
            let name = &part.name;
            return Err(Error::new(format!(
                "the program sends `{name}` to the context `{own}`, and `--context` says `{given}`"
            ))
            .help("leave `--context` out, or name only the charts that it is for"));
        }
    }
    Ok(())
}

/// It is never the one that happens to be current.
fn context_of<'a>(session: &'a Session<'_>, part: &'a Part) -> Option<&'a str> {
    let named = part
        .entry
        .context
        .as_ref()
        .or(session.options.context.as_ref());
    // kubectl takes an empty name for the current context.
    named.map(String::as_str).filter(|name| !name.is_empty())
}

impl<'a> Kubectl<'a> {
    /// `None` if nothing names a context for the chart. `chosen` are all that the command covers.
    pub fn new(session: &'a Session<'a>, part: &'a Part, chosen: &[&Part]) -> Option<Self> {
        let has_stacks = chosen.iter().any(|part| part.entry.kind == Kind::Stack);
        Some(Self {
            session,
            part,
            context: context_of(session, part)?,
            arguments: if has_stacks {
                &[]
            } else {
                &session.options.tool_arguments
            },
        })
    }

    /// For a command that cannot do without the cluster.
    pub fn require(session: &'a Session<'a>, part: &'a Part, chosen: &[&Part]) -> Result<Self> {
        let kubectl = Self::new(session, part, chosen).ok_or_else(|| {
            Error::new(format!(
                "nothing says which cluster `{}` goes to",
                part.name
            ))
            .help(
                "name a kubectl context, with `Chart::context` or `--context`, or name only other \
                 parts; the current context is never used",
            )
        })?;
        let steers = |word: &&String| {
            let name = word.split('=').next().unwrap_or_default();
            let elsewhere = ["--context", "--cluster", "--kubeconfig", "--server", "-s"];
            elsewhere.contains(&name)
                || ["--prune", "--dry-run", "--namespace", "-n"].contains(&name)
        };
        if let Some(word) = kubectl.arguments.iter().find(steers) {
            return Err(
                Error::new(format!("`{word}` cannot be passed on to kubectl")).help(
                    "use `--context` or `--prune` before the `--`, KUBECONFIG, or `ironform plan`",
                ),
            );
        }
        kubectl.call(&["version", "--client"], &[])?;
        Ok(kubectl)
    }

    /// Runs kubectl, with `objects` as its input if there are any.
    fn call(&self, arguments: &[&str], objects: &[&Value]) -> Result<Finished> {
        let mut command = Command::new("kubectl");
        (command.arg(format!("--context={}", self.context)))
            .args(arguments)
            .args((!objects.is_empty()).then_some("--filename=-"))
            // `diff` puts both sides in files, and the user's own program may print anything.
            .env("TMPDIR", self.session.private_folder())
            .env_remove("KUBECTL_EXTERNAL_DIFF");
        let input = objects.iter().map(|it| format!("{it}\n")).collect();
        let finished = (self.session).run(Process::new(command).may_prompt().input(input));
        finished.map_err(|error| match self.session.is_interrupted() {
            true => error,
            false => error.help("install it as https://kubernetes.io/docs/tasks/tools/ describes"),
        })
    }

    /// Its standard output, if it succeeds.
    fn read(&self, arguments: &[&str], objects: &[&Value]) -> Attempt<String> {
        let finished = self.call(arguments, objects)?;
        match finished.status.success() {
            true => Ok(finished.stdout),
            false => Err(self.failure(arguments[0], &finished).into()),
        }
    }

    fn failure(&self, subcommand: &str, finished: &Finished) -> Diagnostic {
        let message = format!(
            "`kubectl {subcommand}` failed in the context `{}`",
            self.context
        );
        Diagnostic::error(message).note(&finished.stderr)
    }

    /// `diagnostic` at the line that added `object`.
    fn about(&self, object: &Value, mut diagnostic: Diagnostic) -> Diagnostic {
        let address = Identity::of(object).to_string();
        let subject = self
            .part
            .entry
            .subjects
            .iter()
            .find(|it| it.address == address);
        diagnostic.address = Some(address);
        match subject {
            Some(subject) => diagnostic.about(subject),
            None => diagnostic,
        }
    }
}

/// The objects in what `--output=json` printed: nothing, one object or a list.
fn objects_in(text: &str) -> Vec<Value> {
    match text.parse::<Value>() {
        Ok(mut list) if list["kind"] == "List" => match list["items"].take() {
            Value::Array(items) => items,
            _ => Vec::new(),
        },
        single => single.into_iter().collect(),
    }
}
