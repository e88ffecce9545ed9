//! A second `ironform add` of the same schema, which selects more of it.

use super::obtain::{Addition, Obtained, Request};
use super::store;
use crate::config::Source;
use crate::diff::Diff;
use crate::error::{Error, Result};
use crate::model::{Family, Model, function_id};
use crate::passes::features::has_features;
use crate::project::Project;
use crate::project::pipeline;
use crate::read::Kind;
use crate::write::Output;

/// Adds the globs of `addition` to `existing`. `given` has the schemas, if the command named files.
pub(super) fn widen(
    project: &Project,
    existing: &Source,
    request: &Request,
    addition: &Addition,
    given: Option<Obtained>,
) -> Result<(Output, Source)> {
    if addition.by_use && !existing.by_use {
        let message = format!("`{}` has a selection already", existing.name);
        return Err(Error::new(message).help("give it `by_use = true` in ironform.toml"));
    }
    if addition.include.is_empty() {
        return Err(taken(existing, ""));
    }
    let (stored, model) = pipeline::load(existing)?;
    let version = given
        .as_ref()
        .map_or(request.exact_version(existing), |it| it.version.clone());
    if let Some(difference) = difference(existing, (stored.kind, &model), addition, version) {
        return Err(taken(existing, &difference));
    }
    let before = pipeline::prepare(existing, model.clone())?.model;
    let mut source = widened(existing, request, addition);
    let (mut prepared, mut snapshot) = (pipeline::prepare(&source, model), None);

    if let Some(given) = given {
        let like = Some(&*stored.files[0].path).filter(|_| stored.files.len() == 1);
        let model = pipeline::read_as(existing, &given.schemas, like)?;
        let another_schema = || taken(existing, ", with another schema");
        let same_as_before = pipeline::prepare(existing, model.clone());
        if !same_as_before.is_ok_and(|it| is_same(existing, &before, &it.model)) {
            return Err(another_schema());
        }
        let unpinned = Source {
            checksum: None,
            ..source.clone()
        };
        let wanted = pipeline::prepare(&unpinned, model)?.model;
        if !prepared
            .as_ref()
            .is_ok_and(|it| is_same(&source, &it.model, &wanted))
        {
            // Only an Azure snapshot lacks files that its schema has.
            if stored.kind != Kind::Azure {
                return Err(another_schema());
            }
            let (larger, more) = store::take_snapshot(project, &mut source, given, Some(&stored))?;
            (prepared, snapshot) = (Ok(more), Some(larger));
        }
    }
    let prepared = prepared?;
    check_selection(&source, addition, &before, &prepared.model)?;
    // Passing 200 resources must not hide those that a program uses behind features.
    if has_features(existing, &before) != has_features(&source, &prepared.model) {
        source.features = Some(has_features(existing, &before));
    }
    Ok((store::plan(project, &source, snapshot, &prepared)?, source))
}

fn taken(existing: &Source, difference: &str) -> Error {
    let message = format!("there is a source `{}` already{difference}", existing.name);
    Error::new(message).help(
        "select more of the same schema with `--include`, move it with `ironform upgrade`, or give \
         this one another `--name`",
    )
}

/// What shows that `addition` is about something else than `existing`, as the end of a sentence.
fn difference(
    existing: &Source,
    (kind, model): (Kind, &Model),
    addition: &Addition,
    version: Option<String>,
) -> Option<String> {
    if kind != addition.kind {
        return Some(format!(", which is {kind}"));
    }
    if let (Family::Terraform(provider), Some(given)) = (&model.family, &addition.provider) {
        let spellings = [&provider.source, &provider.name]
            .into_iter()
            .chain(&existing.provider);
        if !{ spellings }.any(|it| it.eq_ignore_ascii_case(given)) {
            return Some(format!(", for {}", provider.source));
        }
    }
    let untagged =
        |version: &Option<String>| Some(version.as_ref()?.trim_start_matches('v').to_owned());
    if version.is_some() && untagged(&version) != untagged(&existing.version) {
        return Some(format!(
            ", at {}",
            existing.version.as_deref().unwrap_or("no version")
        ));
    }
    (addition
        .crate_name
        .as_ref()
        .filter(|name| **name != existing.crate_name))
    .map(|_| format!(", whose crate is `{}`", existing.crate_name))
}

fn widened(existing: &Source, request: &Request, addition: &Addition) -> Source {
    let joined = |old: &[String], new: &[String]| {
        let new = new.iter().filter(|glob| !old.contains(glob));
        old.iter().chain(new).cloned().collect()
    };
    Source {
        // A source with no `include` has everything, and would lose most of it by getting one.
        include: match existing.include.is_empty() && !existing.by_use {
            true => Vec::new(),
            false => joined(&existing.include, &addition.include),
        },
        exclude: joined(&existing.exclude, &addition.exclude),
        origin: request.origin.clone().or(existing.origin.clone()),
        license: request.license.clone().or(existing.license.clone()),
        // The new globs are not in the file yet, so a complaint about one must not point there.
        place: None,
        ..existing.clone()
    }
}

fn is_same(source: &Source, a: &Model, b: &Model) -> bool {
    Diff::between((source, a), (source, b)).is_ok_and(|diff| diff.is_empty())
}

/// Refuses a result that lacks what was asked for, or anything that was there.
fn check_selection(
    source: &Source,
    addition: &Addition,
    before: &Model,
    after: &Model,
) -> Result<()> {
    let ids = |model: &Model| -> Vec<String> {
        let functions = model.functions.keys().map(|name| function_id(name));
        model.definitions.keys().cloned().chain(functions).collect()
    };
    let selected = ids(after);
    for text in &addition.include {
        let glob = source.glob("include", text)?;
        if !selected.iter().any(|id| glob.matches(id)) {
            return Err(
                Error::new(format!("`{text}` would select nothing")).help(format!(
                    "correct it, or change the `exclude` of `{}` in ironform.toml",
                    source.name
                )),
            );
        }
    }
    match ids(before).into_iter().find(|id| !selected.contains(id)) {
        None => Ok(()),
        Some(lost) => Err(Error::new(format!("`{}` would lose `{lost}`", source.name))
            .help("`add` only widens a selection: to narrow one, edit ironform.toml")),
    }
}
