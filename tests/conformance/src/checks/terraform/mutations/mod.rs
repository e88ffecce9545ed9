//! Puts single mistakes into other people's resources, and compares writing with `tofu validate`.

mod body;
mod known;
mod mutate;
mod typed;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::providers::{self, Case, PINNED, Refusal};
use crate::harness::{Context, Result, at_least, files, pins, seed};
use body::Body;
use mutate::Mistake;

const LEAST_REFUSED_PERCENT: usize = 90;

/// A resource of the corpus as it is, or with one mistake.
struct Sample {
    ty: String,
    body: Body,
    /// The index of the sample that is this one without the mistake.
    original: usize,
    /// The mistake, and the field that it is in.
    mutation: Option<(Mistake, Vec<String>)>,
}

/// What `validate` says of each sample that it refuses, by index.
type Objections = BTreeMap<usize, BTreeSet<String>>;

/// What became of the mutants with one kind of mistake.
#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: usize,
    /// Writing refuses it, and `validate` does once the expressions beside the mistake are known.
    early: usize,
    /// `validate` refuses these three.
    untypable: usize,
    found: usize,
    missed: usize,
}

pub fn check(context: &Context) -> Result {
    let out = context.scratch("terraform-mutations")?;
    let schemas = providers::schemas(context)?;
    let mut samples = originals(context, &schemas)?;
    at_least("resources", samples.len(), 190)?;
    let mut rng = fastrand::Rng::with_seed(seed()?);
    for original in 0..samples.len() {
        for mutant in mutate::mutants(&samples[original].body, &mut rng) {
            samples.push(Sample {
                ty: samples[original].ty.clone(),
                body: mutant.body,
                original,
                mutation: Some((mutant.mistake, mutant.path)),
            });
        }
    }
    let bodies = samples.iter().map(|it| it.body.clone()).enumerate();
    let objections = objections(context, &out.join("hcl"), &samples, bodies)?;
    let refusals = refusals(context, &out, &samples, &schemas)?;
    let disputed = (refusals.iter())
        .filter(|(index, all)| !all.is_empty() && !objections.contains_key(index))
        .map(|(index, _)| *index);
    let early = refused_once_known(context, &out, &samples, &schemas, disputed.collect())?;

    let mut tallies: BTreeMap<Mistake, Tally> = BTreeMap::new();
    let (mut faults, mut misses) = (Vec::new(), String::new());
    for (index, sample) in samples.iter().enumerate() {
        let (objection, refusals) = (objections.get(&index), refusals.get(&index));
        let subject = format!("m{index}.tf, {}", sample.ty);
        match (objection, refusals) {
            (None, None) => faults.push(format!("{subject} is valid, but has no Rust")),
            (None, Some(refusals)) if !refusals.is_empty() && !early.contains(&index) => {
                faults.push(format!("{subject} is valid, but gets {refusals:?}"));
            }
            (Some(objection), _) if sample.mutation.is_none() => {
                faults.push(format!("{subject} has no mistake, but {objection:?}"));
            }
            _ => {}
        }
        let Some((mistake, path)) = &sample.mutation else {
            continue;
        };
        let tally = tallies.entry(*mistake).or_default();
        match (objection, refusals) {
            (None, _) if early.contains(&index) => tally.early += 1,
            (None, _) => tally.accepted += 1,
            (Some(_), None) => tally.untypable += 1,
            (Some(_), Some(all)) if all.iter().any(|it| points_at(it, path)) => tally.found += 1,
            (Some(objection), Some(all)) => {
                tally.missed += 1;
                misses += &format!("{subject}, {}: {objection:?} {all:?}\n", path.join("."));
            }
        }
    }
    files::write(out.join("missed.txt"), misses)?;
    let bar = report(&tallies);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    bar.with_context(|| format!("see {}", out.join("missed.txt").display()))
}

/// Those of the `disputed` mutants that a plan would refuse.
///
/// The SDK does not look into a block that has anything unknown until the plan, where it validates
/// again. So made-up values take the expressions' places, in the mutant and in its original, and
/// the mutant must then get an error that the original does not.
fn refused_once_known(
    context: &Context,
    folder: &Path,
    samples: &[Sample],
    schemas: &BTreeMap<String, Value>,
    mut disputed: BTreeSet<usize>,
) -> Result<BTreeSet<usize>> {
    let pairs = disputed.iter().flat_map(|&it| [it, samples[it].original]);
    let bodies = BTreeSet::from_iter(pairs).into_iter().map(|index| {
        let Sample { ty, body, .. } = &samples[index];
        (index, known::body(body, &schemas[ty]))
    });
    let objections = objections(context, &folder.join("known"), samples, bodies)?;
    let of = |index: usize| objections.get(&index).cloned().unwrap_or_default();
    disputed.retain(|&index| !of(index).is_subset(&of(samples[index].original)));
    Ok(disputed)
}

/// Mutants that the types rule out are left out of the share, since no rule is needed for them.
fn report(tallies: &BTreeMap<Mistake, Tally>) -> Result {
    for (mistake, it) in tallies {
        println!(
            "        {mistake:?}: {} valid, {} refused before `validate` can tell, \
             {} ruled out by the types, {} refused on writing, {} missed",
            it.accepted, it.early, it.untypable, it.found, it.missed
        );
    }
    let sum = |count: fn(&Tally) -> usize| tallies.values().map(count).sum::<usize>();
    let (found, invalid) = (sum(|it| it.found), sum(|it| it.found + it.missed));
    at_least("valid mutants", sum(|it| it.accepted), 1300)?;
    at_least("invalid mutants that compile", invalid, 150)?;
    let percent = found * 100 / invalid;
    at_least("percent of those refused", percent, LEAST_REFUSED_PERCENT)
}

/// Every resource and data source of the pinned providers in the corpus.
fn originals(context: &Context, schemas: &BTreeMap<String, Value>) -> Result<Vec<Sample>> {
    let mut paths = files::below(context.corpus("corpus/terraform")?)?;
    paths.extend(files::below(context.corpus("corpus/modules")?)?);
    paths.retain(|path| path.extension().is_some_and(|it| it == "tf"));
    let mut samples = Vec::new();
    for path in paths {
        let file = hcl_edit::parser::parse_body(&files::read(&path)?);
        for block in file.with_context(|| path.display().to_string())?.blocks() {
            let ty = match (block.ident.as_str(), block.labels.first()) {
                ("resource", Some(label)) => format!("Managed {}", label.as_str()),
                ("data", Some(label)) => format!("Data {}", label.as_str()),
                _ => continue,
            };
            if let Some(schema) = schemas.get(&ty) {
                let mut body = Body::of_resource(&block.body);
                // A module for a later version of the provider may set fields that this one lacks.
                let exists = |name: &str| {
                    schema["attributes"][name].is_object()
                        || schema["block_types"][name].is_object()
                };
                body.0.retain(|(name, _)| exists(name));
                samples.push(Sample {
                    ty,
                    body,
                    original: samples.len(),
                    mutation: None,
                });
            }
        }
    }
    Ok(samples)
}

/// Each of `bodies` is for the sample of its index. Each has a file, because OpenTofu parses a whole
/// file again for each thing that it reports in it.
fn objections(
    context: &Context,
    folder: &Path,
    samples: &[Sample],
    bodies: impl Iterator<Item = (usize, Body)>,
) -> Result<Objections> {
    let mut required = json!({});
    for name in PINNED.map(|it| it.name) {
        let (source, version) = (format!("hashicorp/{name}"), pins::version(name)?);
        required[name] = json!({"source": source, "version": version});
    }
    let main = json!({"terraform": {"required_providers": required}, "variable": {"unknown": {}}});
    files::write(folder.join("main.tf.json"), main.to_string())?;
    for (index, body) in bodies {
        let head = (samples[index].ty)
            .replace("Managed ", "resource \"")
            .replace("Data ", "data \"");
        let code = format!("{head}\" \"m{index}\" {{\n{}}}\n", body.to_hcl());
        files::write(folder.join(format!("m{index}.tf")), code)?;
    }
    let mut objections = Objections::new();
    for error in providers::validation_errors(&context.tofu()?, folder)? {
        let file = error["range"]["filename"].as_str().unwrap_or_default();
        let index = file.trim_start_matches('m').trim_end_matches(".tf").parse();
        let index = index.with_context(|| format!("this is about no sample: {error}"))?;
        let text = format!("{} {}", error["summary"], error["detail"]);
        objections.entry(index).or_default().insert(text);
    }
    Ok(objections)
}

/// The errors on writing, for each sample that the generated types can hold.
fn refusals(
    context: &Context,
    folder: &Path,
    samples: &[Sample],
    schemas: &BTreeMap<String, Value>,
) -> Result<BTreeMap<usize, Vec<Refusal>>> {
    let case = |(index, sample): (usize, &Sample)| {
        let case = Case {
            ty: sample.ty.clone(),
            name: format!("m{index}"),
            value: typed::data(&sample.body, &schemas[&sample.ty])?,
        };
        Some((index, case))
    };
    let (indices, cases): (Vec<_>, Vec<_>) = samples.iter().enumerate().filter_map(case).unzip();
    let refusals = providers::refusals(context, folder, &cases, &[])?;
    Ok(indices.into_iter().zip(refusals).collect())
}

/// Whether the error has the line and the field: in its path, or else, for a rule about several
/// fields of a block, in its message.
fn points_at(refusal: &Refusal, field: &[String]) -> bool {
    let path: Vec<&str> = (refusal.path.split_terminator('.'))
        .filter_map(|step| step.split('[').next())
        .collect();
    let is_on_the_way = path.iter().zip(field).all(|(step, name)| step == name);
    let rest = field.get(path.len()..).unwrap_or_default().join(".");
    let is_named = |end| refusal.message.contains(&format!("`{rest}{end}"));
    refusal.has_line && is_on_the_way && (rest.is_empty() || is_named('`') || is_named('.'))
}
