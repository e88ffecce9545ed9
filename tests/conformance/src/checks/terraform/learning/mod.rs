//! Rules that `add provider` learns, judged by blocks that share no code with the learner.

mod pair;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::providers::{PINNED, members, validation_errors};
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files, pins};
use pair::Pair;

pub fn small(context: &Context) -> Result {
    let tofu = context.tofu()?;
    for (name, version, rules, confirmed) in [("helm", "3.1.2", 11, 9), ("tls", "4.3.0", 25, 21)] {
        let dump = learn(context, &tofu, name, version, "provider")?;
        at_least("rules", read_rules(&dump)?.len(), rules)?;
        at_least(
            "confirmed",
            confirm(context, &tofu, &dump, name, 100)?,
            confirmed,
        )?;
    }
    for pinned in PINNED {
        let dump = pinned_dump(context, pinned.name);
        let confirmed = confirm(context, &tofu, &dump, pinned.name, 150)?;
        at_least(&format!("confirmed of {}", pinned.name), confirmed, 150)?;
    }
    Ok(())
}

pub fn pins(context: &Context) -> Result {
    for pinned in PINNED {
        let version = pins::version(pinned.name)?;
        let dump = learn(context, &context.tofu()?, pinned.name, version, "provider")?;
        // `add` took the rules that the command carries, and only `upgrade` asks the provider.
        let (mut ironform, folder) = (context.ironform()?, dump.with_file_name(".."));
        (context
            .tofu()?
            .configure(ironform.env_clear())
            .current_dir(&folder))
        .env("HOME", &folder)
        .env("KUBECONFIG", folder.join("kubeconfig"))
        .args(["upgrade", pinned.name, version])
        .run()?;
        let [learnt, stored] = [dump, pinned_dump(context, pinned.name)].map(|it| rules_file(&it));
        ensure!(
            files::read(&learnt)? == files::read(&stored)?,
            "{} differs from {}",
            learnt.display(),
            stored.display()
        );
    }
    Ok(())
}

/// For a provider that is asked only about the `selection`.
pub fn large(context: &Context, name: &str, version: &str, selection: &str) -> Result {
    let prefix = context.install(&[&format!("terraform-provider-{name}={version}")])?;
    let tofu = context.tofu()?.with_providers(&prefix)?;
    let dump = learn(context, &tofu, name, version, selection)?;
    at_least("rules", read_rules(&dump)?.len(), 500)?;
    at_least("confirmed", confirm(context, &tofu, &dump, name, 500)?, 500)
}

fn pinned_dump(context: &Context, name: &str) -> PathBuf {
    context.root().join(format!("schemas/provider-{name}.json"))
}

fn rules_file(dump: &Path) -> PathBuf {
    dump.with_extension("rules.jsonl")
}

fn read_rules(dump: &Path) -> Result<Vec<Value>> {
    let text = files::read(rules_file(dump))?;
    text.lines().skip(1).map(|it| Ok(it.parse()?)).collect()
}

/// Adds the provider to a new project, and returns its snapshot.
fn learn(
    context: &Context,
    tofu: &Terraform,
    name: &str,
    version: &str,
    selection: &str,
) -> Result<PathBuf> {
    let folder = context.scratch(&format!("terraform-learning-{name}"))?;
    let runtime = json!(context.root().join("runtime"));
    files::write(
        folder.join("ironform.toml"),
        format!("format = 1\nruntime = {runtime}\n"),
    )?;
    let (mut ironform, started) = (context.ironform()?, Instant::now());
    // The provider sees none of the user's clusters or credentials.
    (tofu.configure(ironform.env_clear()).current_dir(&folder))
        .env("HOME", &folder)
        .env("KUBECONFIG", folder.join("kubeconfig"))
        .args(["add", "provider", &format!("hashicorp/{name}"), version])
        .args(["--include", selection])
        .run()?;
    println!("        {name} took {:.0?}", started.elapsed());
    Ok(folder.join(format!("schemas/{name}.json")))
}

/// Has `validate` judge a block that breaks, and one that keeps, each of up to `most` rules.
fn confirm(
    context: &Context,
    tofu: &Terraform,
    dump: &Path,
    name: &str,
    most: usize,
) -> Result<usize> {
    let schema: Value = files::read(dump)?.parse()?;
    let (_, provider) = (members(&schema["provider_schemas"]).next()).context("no provider")?;
    let rules = read_rules(dump)?;
    let mut sample: Vec<&Value> = rules.iter().collect();
    let seed = std::env::var("IRONFORM_SEED").map_or(Ok(1), |seed| seed.parse())?;
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    let pairs = sample
        .into_iter()
        .filter_map(|it| Pair::new(provider, it, &rules));
    let pairs: Vec<Pair<'_>> = pairs.take(most).collect();

    let folder = context.scratch(&format!("terraform-learning-{name}-sample"))?;
    let requirement = json!({name: {"source": format!("hashicorp/{name}")}});
    let main =
        json!({"terraform": {"required_providers": requirement}, "variable": {"unknown": {}}});
    files::write(folder.join("main.tf.json"), main.to_string())?;
    for (index, pair) in pairs.iter().enumerate() {
        for (side, body) in [("keeps", &pair.keeps), ("breaks", &pair.breaks)] {
            let label = format!("{side}{index}");
            let block = json!({pair.keyword: {pair.type_name: {&label: body}}});
            files::write(folder.join(format!("{label}.tf.json")), block.to_string())?;
        }
    }
    let mut said: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for error in validation_errors(tofu, &folder)? {
        let file = error["range"]["filename"].as_str();
        let file = file.with_context(|| format!("this error has no place: {error}"))?;
        let text = format!("{} {}", error["summary"], error["detail"]);
        said.entry(file.to_owned()).or_default().insert(text);
    }

    let mut wrong = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let mut errors = |side| {
            said.remove(&format!("{side}{index}.tf.json"))
                .unwrap_or_default()
        };
        let (keeps, breaks) = (errors("keeps"), errors("breaks"));
        // Both may have errors in the fields that are only there because they are required.
        // A validator may refuse the other value too, in the same words. Then they name the field.
        let is_named = || breaks.iter().any(|it| names_field(it, pair.rule));
        if breaks.is_subset(&keeps) && (pair.is_exact || !is_named()) {
            wrong.push(format!(
                "breaks{index}.tf.json is not refused for {}",
                pair.rule
            ));
        } else if pair.is_exact && !keeps.is_subset(&breaks) {
            wrong.push(format!(
                "keeps{index}.tf.json is refused for {}: {keeps:?}",
                pair.rule
            ));
        }
    }
    ensure!(
        wrong.is_empty(),
        "in {}:\n{}",
        folder.display(),
        wrong.join("\n")
    );
    Ok(pairs.len())
}

/// Whether `error` has the whole path of the value that `rule` is about.
fn names_field(error: &str, rule: &Value) -> bool {
    let steps = rule["at"].as_str().unwrap_or_default().split('/');
    let path: Vec<&str> = steps.skip(1).filter(|it| *it != "*").collect();
    let mut words = error.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
    let is_path = |word: &str| word.split('.').filter(|it| *it != "0").eq(path.clone());
    !path.is_empty() && words.any(is_path)
}
