//! Cuts a model down to what the `include` globs or the project's code name, and what that reaches.

use std::collections::BTreeSet;

use crate::config::Source;
use crate::error::{Error, Result};
use crate::model::{DefinitionId, Family, Model, Role, function_id, references};

/// Drops the definitions and functions that are not selected. Returns the warnings of those that
/// stay, or an error if one of them is broken.
///
/// `used` is what the code names, if the selection follows it. Globs that match nothing are added to `unmatched`.
pub(crate) fn select(
    model: &mut Model,
    source: &Source,
    used: Option<&BTreeSet<String>>,
    unmatched: &mut Vec<Error>,
) -> Result<Vec<Error>> {
    let ids: Vec<String> = (model.definitions.keys().cloned())
        .chain(model.functions.keys().map(|name| function_id(name)))
        .collect();
    let mut matching = |key: &str, globs: &[String]| -> Result<BTreeSet<&str>> {
        let mut found = BTreeSet::new();
        for (index, text) in globs.iter().enumerate() {
            let key = format!("{key}/{index}");
            let glob = source.glob(&key, text)?;
            let all = ids.iter().map(String::as_str);
            let mut matches = all.clone().filter(|id| glob.matches(id)).peekable();
            if matches.peek().is_none() {
                let example = ids.last().map_or("", String::as_str);
                let mut message = format!("`{text}` matches nothing in the schema");
                if model.family == Family::Azure && source.checksum.is_some() {
                    message += " (a snapshot has only the files that were selected: to select \
                                from others, run `ironform add azure` again with `--include`)";
                }
                unmatched.push(
                    (source.error(&key, message))
                        .help(format!(
                            "globs match the schema's names, such as `{example}`"
                        ))
                        .suggest(text.trim_matches('*'), all),
                );
            }
            found.extend(matches);
        }
        Ok(found)
    };
    let excluded = matching("exclude", &source.exclude)?;
    let included = matching("include", &source.include)?;
    let is_named = |id: &str| match used {
        Some(used) => used.contains(id) || included.contains(id),
        None => source.include.is_empty() || included.contains(id),
    };
    let is_wanted = |id: &str| is_named(id) && !excluded.contains(id);

    model.functions.retain(|id, _| is_wanted(&function_id(id)));
    let mut pending: Vec<&DefinitionId> = (model.definitions.iter().rev())
        .filter(|(id, definition)| {
            // A module's inputs and outputs are of no use without each other.
            is_wanted(id)
                || matches!(model.family, Family::Module(_))
                || definition.role == Some(Role::ProviderConfiguration)
        })
        .map(|(id, _)| id)
        .collect();
    let mut reached = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id.clone())
            && let Some(definition) = model.definitions.get(id)
        {
            let body = definition.body.as_ref().map_err(Error::clone)?;
            references(body, &mut pending);
        }
    }
    model.definitions.retain(|id, _| reached.contains(id));
    let undefined = (reached
        .iter()
        .filter(|id| !model.definitions.contains_key(*id)))
    .map(|id| {
        Error::new(format!(
            "`{id}` is referred to but was not read, so it is left untyped"
        ))
        .help("this is a fault in Ironform; please report it with the schema")
    });

    let mut seen = std::collections::HashSet::new();
    Ok((model.definitions.values())
        .flat_map(|definition| &definition.warnings)
        .filter(|warning| seen.insert(*warning))
        .cloned()
        .chain(undefined)
        .collect())
}
