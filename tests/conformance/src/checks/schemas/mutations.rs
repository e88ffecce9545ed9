//! Puts single mistakes into other people's custom resources, and compares a chart with the server.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::mutate::{self, Mistake};
use super::verdicts::{self, Case, Problem, WAYS};
use crate::harness::{Context, Result, Run, at_least, files, seed};

const LEAST_REFUSED_PERCENT: usize = 95;

/// So that the two longest examples do not outweigh all the others.
const MOST_MUTANTS_OF_AN_OBJECT: usize = 100;

/// What became of the mutants that the server refuses, in one of the ways into a chart.
#[derive(Default)]
struct Tally {
    untypable: usize,
    found: BTreeMap<Mistake, usize>,
    missed: usize,
}

pub fn check(context: &Context) -> Result {
    let out = context.scratch("schemas-crd-mutations")?;
    let schemas = super::crd_schemas(context)?;
    let mut rng = fastrand::Rng::with_seed(seed()?);
    let (mut cases, mut mutations) = (Vec::new(), Vec::new());
    for (crate_name, project) in &schemas {
        for (original, schema) in examples(context, project)? {
            let case = |patch, object| Case {
                crate_name: crate_name.clone(),
                original: original.clone(),
                patch,
                object,
            };
            cases.push(case(json!([]), original.clone()));
            mutations.push(None);
            let mut mutants = mutate::mutants(&original, &schema, &mut rng);
            rng.shuffle(&mut mutants);
            mutants.truncate(MOST_MUTANTS_OF_AN_OBJECT);
            for mutant in mutants {
                let (patch, object) = mutant.apply(&original).context("a mutant does not fit")?;
                if object != original {
                    cases.push(case(patch, object));
                    mutations.push(Some(mutant));
                }
            }
        }
    }
    let verdicts = verdicts::judge(context, &out, &schemas, &cases)?;

    let mut tallies: [Tally; 3] = Default::default();
    let mut misses = String::new();
    for (index, (verdict, mutant)) in verdicts.iter().zip(&mutations).enumerate() {
        let Some(objection) = &verdict.server else {
            continue;
        };
        let mutant = (mutant.as_ref()).with_context(|| format!("{index}.json{objection}"))?;
        for ((tally, said), way) in tallies.iter_mut().zip(&verdict.chart).zip(WAYS) {
            match said {
                None => tally.untypable += 1,
                Some(all) if all.iter().any(|it| points_at(it, &mutant.at, objection)) => {
                    *tally.found.entry(mutant.mistake).or_default() += 1;
                }
                Some(all) => {
                    tally.missed += 1;
                    misses += &format!("{way}, {}, {index}.json{objection} {all:?}\n", mutant.at);
                }
            }
        }
    }
    files::write(out.join("missed.txt"), misses)?;
    let originals = mutations.iter().filter(|it| it.is_none()).count();
    let accepted = verdicts.iter().filter(|it| it.server.is_none()).count();
    at_least("objects", originals, 37)?;
    at_least("valid mutants", accepted - originals, 800)?;
    at_least("invalid mutants", cases.len() - accepted, 500)?;
    report(&tallies).with_context(|| format!("see {}", out.join("missed.txt").display()))
}

/// Mutants that the types rule out are left out of the share, since no rule is needed for them.
fn report(tallies: &[Tally; 3]) -> Result {
    for (tally, way) in tallies.iter().zip(WAYS) {
        let found: usize = tally.found.values().sum();
        println!(
            "        {way}: {} ruled out by the types, {} missed, {found} refused: {:?}",
            tally.untypable, tally.missed, tally.found
        );
        ensure!(
            found > 0 && found * 100 >= (found + tally.missed) * LEAST_REFUSED_PERCENT,
            "fewer than {LEAST_REFUSED_PERCENT}% are refused"
        );
    }
    Ok(())
}

/// Installs a project's CRDs, and gives each of its example objects with the schema of its kind.
fn examples(context: &Context, project: &Path) -> Result<Vec<(Value, Value)>> {
    super::install(context, project)?;
    let get = ["get", "--output=json", "--filename"];
    let crds: Value = (context.cluster()?.kubectl().args(get).arg(project).run()?).parse()?;
    let mut schemas = BTreeMap::new();
    for spec in (crds["items"].as_array().into_iter().flatten()).map(|crd| &crd["spec"]) {
        for version in spec["versions"].as_array().into_iter().flatten() {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
            let key = json!([api_version, spec["names"]["kind"]]).to_string();
            schemas.insert(key, &version["schema"]["openAPIV3Schema"]);
        }
    }
    let mut found = Vec::new();
    for file in super::samples(&project.join("examples"))? {
        for mut object in super::as_kubectl_reads(context, &files::read(&file)?)? {
            // The server has none of their namespaces.
            if let Some(metadata) = object["metadata"].as_object_mut() {
                metadata.remove("namespace");
            }
            let key = json!([object["apiVersion"], object["kind"]]).to_string();
            let schema = schemas
                .get(&key)
                .with_context(|| format!("no CRD has {key}"))?;
            found.push((object, Value::clone(schema)));
        }
    }
    Ok(found)
}

/// Whether the problem has a line, and is in the field that was changed or in one that the server
/// names. A field that is missing may be named in the message instead.
fn points_at((path, message, has_line): &Problem, changed: &str, objection: &str) -> bool {
    let words = |path: &str| {
        path.replace("~1", "")
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let named = message.split('`').skip(1).step_by(2);
    let inner = named.map(|name| format!("{path}.{name}").trim_start_matches('.').to_owned());
    *has_line
        && inner.chain([path.clone()]).any(|path| {
            let is_named = |before| objection.contains(&format!("{before}{path}: "));
            words(&path) == words(changed) || is_named(' ') || is_named('[')
        })
}
