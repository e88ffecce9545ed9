//! `output`: the outputs in each stack's state.

use serde_json::Value;

use super::diagnostic::{Attempt, Diagnostic};
use super::outcome::{Outcome, Status};
use super::parts::Part;
use super::record::Kind;
use super::session::Session;
use super::terraform::{Arguments, Terraform};
use crate::error::Result;

/// Other parts than stacks have none, and are left out.
pub(crate) fn outputs(session: &Session<'_>, parts: &[&Part]) -> Result<Vec<Outcome>> {
    let Some(terraform) = Terraform::find(session, parts)? else {
        return Ok(Vec::new());
    };
    let arguments = Arguments::parse(&session.options.tool_arguments);
    let names: Vec<_> = arguments.values_of("").collect();
    let read = |part: &Part| -> Attempt<Outcome> {
        let mut outputs = terraform.outputs(part, true)?;
        if let Some(missing) = names.iter().find(|it| !outputs.contains_key(**it)) {
            return Err(Diagnostic::error(format!("the state has no output `{missing}`")).into());
        }
        if outputs.is_empty() && !terraform.has_state(part)? {
            return Ok(Outcome::new(part, Status::Waiting).because("it has no state"));
        }
        outputs.retain(|name, _| names.is_empty() || names.contains(&&**name));
        let mut outcome = Outcome::new(part, Status::Read);
        outcome.outputs = Some(outputs);
        Ok(outcome)
    };
    let stacks = parts.iter().filter(|part| part.entry.kind == Kind::Stack);
    let mut outcomes: Vec<_> = (stacks.map(|part| {
        terraform.learn_upstream(part);
        read(part).unwrap_or_else(|failure| session.failed(part, failure))
    }))
    .collect();
    // Only now are all secrets known: one stack's may be in another's plain output.
    let all = outcomes
        .iter_mut()
        .flat_map(|it| it.outputs.iter_mut().flatten());
    for (_, output) in all {
        match output.sensitive {
            true => output.value = Value::Null,
            false => hide(session, &mut output.value),
        }
    }
    Ok(outcomes)
}

fn hide(session: &Session<'_>, value: &mut Value) {
    match value {
        Value::String(text) => *text = session.secrets().hide(text),
        Value::Array(items) => items.iter_mut().for_each(|it| hide(session, it)),
        Value::Object(entries) => {
            let cleared = std::mem::take(entries).into_iter().map(|(key, mut value)| {
                hide(session, &mut value);
                (session.secrets().hide(&key), value)
            });
            *entries = cleared.collect();
        }
        other => {
            let (plain, shown) = (other.to_string(), session.hide(&other.to_string()));
            if plain != shown {
                *other = shown.into();
            }
        }
    }
}
