//! Puts single mistakes into other people's resources, and compares writing with `tofu validate`.

mod body;
mod mutate;
mod typed;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::providers::{self, Case, PINNED, Refusal};
use crate::harness::{Context, Result, at_least, files, seed};
use body::Body;
use mutate::{Mistake, Mutant};

const LEAST_REFUSED_PERCENT: usize = 90;

/// A resource of the corpus as it is, or with one mistake.
struct Sample {
    ty: String,
    body: Body,
    /// The mistake, and the field that it is in.
    mutation: Option<(Mistake, Vec<String>)>,
}

/// What became of the mutants with one kind of mistake.
#[derive(Clone, Copy, Default)]
struct Tally {
    accepted: usize,
    /// `validate` refuses these three.
    untypable: usize,
    found: usize,
    missed: usize,
}

pub fn check(context: &Context) -> Result {
    let out = context.scratch("terraform-mutations")?;
    let schemas = providers::schemas(context)?;
    let mut samples = originals(context, &schemas)?;
    at_least("resources", samples.len(), 1)?;
    let mut rng = fastrand::Rng::with_seed(seed()?);
    for index in 0..samples.len() {
        for Mutant {
            mistake,
            path,
            body,
        } in mutate::mutants(&samples[index].body, &mut rng)
        {
            let (ty, mutation) = (samples[index].ty.clone(), Some((mistake, path)));
            samples.push(Sample { ty, body, mutation });
        }
    }
    let objections = objections(context, &out.join("hcl"), &samples)?;
    let refusals = refusals(context, &out, &samples, &schemas)?;

    let mut tallies: BTreeMap<Mistake, Tally> = BTreeMap::new();
    let (mut faults, mut misses) = (Vec::new(), String::new());
    for (index, sample) in samples.iter().enumerate() {
        let (objection, refusals) = (objections.get(&index), refusals.get(&index));
        let subject = format!("m{index}.tf, {}", sample.ty);
        match (objection, refusals) {
            (None, None) => faults.push(format!("{subject} is valid, but has no Rust")),
            (None, Some(refusals)) if !refusals.is_empty() => {
                faults.push(format!("{subject} is valid, but gets {refusals:?}"));
            }
            (Some(objection), _) if sample.mutation.is_none() => {
                faults.push(format!("{subject} has no mistake, but {objection}"));
            }
            _ => {}
        }
        let Some((mistake, path)) = &sample.mutation else {
            continue;
        };
        let tally = tallies.entry(*mistake).or_default();
        match (objection, refusals) {
            (None, _) => tally.accepted += 1,
            (Some(_), None) => tally.untypable += 1,
            (Some(_), Some(all)) if all.iter().any(|it| points_at(it, path)) => tally.found += 1,
            (Some(objection), Some(all)) => {
                tally.missed += 1;
                misses += &format!("{subject}, {}: {objection} {all:?}\n", path.join("."));
            }
        }
    }
    files::write(out.join("missed.txt"), misses)?;
    let bar = report(&tallies);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    bar.with_context(|| format!("see {}", out.join("missed.txt").display()))
}

/// Mutants that the types rule out are left out of the share, since no rule is needed for them.
fn report(tallies: &BTreeMap<Mistake, Tally>) -> Result {
    for (mistake, tally) in tallies {
        let Tally {
            accepted,
            untypable,
            found,
            missed,
        } = tally;
        println!(
            "        {mistake:?}: {accepted} valid, {untypable} ruled out by the types, \
             {found} refused on writing, {missed} missed"
        );
    }
    let sum = |count: fn(&Tally) -> usize| tallies.values().map(count).sum::<usize>();
    let (found, invalid) = (sum(|it| it.found), sum(|it| it.found + it.missed));
    at_least("valid mutants", sum(|it| it.accepted), 1)?;
    at_least("invalid mutants that compile", invalid, 1)?;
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
            let (body, mutation) = (Body::of_resource(&block.body), None);
            if schemas.contains_key(&ty) {
                samples.push(Sample { ty, body, mutation });
            }
        }
    }
    Ok(samples)
}

/// What `validate` says of each sample that it refuses.
///
/// Each has a file, because OpenTofu parses a whole file again for each thing that it reports in it.
fn objections(
    context: &Context,
    folder: &Path,
    samples: &[Sample],
) -> Result<BTreeMap<usize, String>> {
    let required: Value = (PINNED.iter())
        .map(|it| {
            (
                it.name,
                json!({"source": format!("hashicorp/{}", it.name), "version": it.version}),
            )
        })
        .collect();
    let main = json!({"terraform": {"required_providers": required}, "variable": {"unknown": {}}});
    files::write(folder.join("main.tf.json"), main.to_string())?;
    for (index, Sample { ty, body, .. }) in samples.iter().enumerate() {
        let head = ty
            .replace("Managed ", "resource \"")
            .replace("Data ", "data \"");
        let code = format!("{head}\" \"m{index}\" {{\n{}}}\n", body.to_hcl());
        files::write(folder.join(format!("m{index}.tf")), code)?;
    }
    let mut objections: BTreeMap<usize, String> = BTreeMap::new();
    for error in providers::validation_errors(&context.tofu()?, folder)? {
        let file = error["range"]["filename"].as_str().unwrap_or_default();
        let index = file.trim_start_matches('m').trim_end_matches(".tf").parse();
        let index = index.with_context(|| format!("this is about no sample: {error}"))?;
        *objections.entry(index).or_default() +=
            &format!("{} {} ", error["summary"], error["detail"]);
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
