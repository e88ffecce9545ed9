//! Counts the warnings that other people's configuration gets on writing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use serde_json::Value;

use super::kubernetes::{pass, read_with_kubectl};
use super::{Check, convert};
use crate::harness::{Context, Result, Run, at_least, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "warnings-kubernetes",
        "published manifests, charts and overlays get no wrong warning, and slips put into them do",
        kubernetes,
    )
    .needs_corpus(),
    Check::new(
        "warnings-terraform",
        "published modules get no wrong warning",
        terraform,
    )
    .needs_corpus(),
];

/// The start of each warning that was read and found right. Any other counts as wrong.
const RIGHT: &[&str] = &[];

/// Charts, each with the options of one release. The later ones turn on what the warnings are about.
const RELEASES: [(&str, &str); 6] = [
    ("cert-manager", ""),
    ("podinfo", ""),
    ("traefik", ""),
    (
        "cert-manager",
        "podDisruptionBudget.enabled=true,webhook.podDisruptionBudget.enabled=true,\
         webhook.networkPolicy.enabled=true",
    ),
    (
        "podinfo",
        "hpa.enabled=true,hpa.cpu=80,redis.enabled=true,ingress.enabled=true",
    ),
    (
        "traefik",
        "podDisruptionBudget.enabled=true,podDisruptionBudget.maxUnavailable=1,\
         providers.kubernetesGateway.enabled=true,metrics.prometheus.service.enabled=true",
    ),
];

/// Where a slip is put, the warning that it must give, and how many of those there must be.
const SLIPS: [(&str, &str, &str, usize); 6] = [
    ("Service", "spec/selector/*", "unmatched-selector", 79),
    (
        "NetworkPolicy",
        "spec/podSelector/matchLabels/*",
        "unmatched-selector",
        16,
    ),
    (
        "PodDisruptionBudget",
        "spec/selector/matchLabels/*",
        "unmatched-selector",
        3,
    ),
    ("Service", "spec/ports/*/targetPort", "unknown-port", 31),
    ("Role", "rules/*/resources/*", "unknown-resource", 20),
    ("Role", "rules/*/verbs/*", "unknown-verb", 26),
];

fn kubernetes(context: &Context) -> Result {
    let mut charts = Vec::new();
    for (name, texts) in sets(context)? {
        charts.push((name, read_with_kubectl(context, &texts)?));
    }
    at_least("charts", charts.len(), 64)?;
    at_least("objects", charts.iter().map(|(_, it)| it.len()).sum(), 506)?;
    let found = warnings(context, &charts)?;
    let verdict = judge(&found);
    for (kind, path, name, floor) in SLIPS {
        let mut spoiled = charts.clone();
        let objects = spoiled.iter_mut().flat_map(|(_, objects)| objects);
        for object in objects.filter(|it| it["kind"] == kind) {
            misspell(object, &path.split('/').collect::<Vec<_>>());
        }
        let new = warnings(context, &spoiled)?;
        let new = new.difference(&found).filter(|it| name_of(&it.1) == name);
        at_least(
            &format!("{name} for slips in {kind} {path}"),
            new.count(),
            floor,
        )?;
    }
    verdict
}

fn terraform(context: &Context) -> Result {
    let logs = convert::logs(context)?;
    at_least("modules", logs.len(), 42)?;
    let mut found = BTreeSet::new();
    for (name, log) in logs {
        let warnings = log.lines().filter(|line| line.starts_with("warning["));
        found.extend(warnings.map(|line| (name.to_owned(), line.to_owned())));
    }
    judge(&found)
}

/// The texts that are applied together, by a name for them.
fn sets(context: &Context) -> Result<BTreeMap<String, Vec<String>>> {
    let mut sets: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let root = context.corpus("corpus/manifests")?;
    for path in files::below(&root)? {
        // A file's name has the folders that it was published in, joined by `--`.
        let name = path.strip_prefix(&root)?.to_string_lossy().into_owned();
        let folder = name.rsplit_once("--").map_or(&*name, |(folder, _)| folder);
        (sets.entry(folder.to_owned()).or_default()).push(files::read(&path)?);
    }
    let helm = context.tools()?;
    for (index, (chart, values)) in RELEASES.into_iter().enumerate() {
        let text = (helm.command("helm"))
            .args(["template", "demo", "--kube-version=1.34.3", "--set", values])
            .arg(context.corpus("corpus/charts")?.join(chart))
            .run()?;
        sets.insert(format!("release {index} of {chart}"), vec![text]);
    }
    for overlay in std::fs::read_dir(context.corpus("corpus/kustomize/podinfo/overlays")?)? {
        let overlay = overlay?;
        let mut kubectl = context.tools()?.command("kubectl");
        let text = kubectl.arg("kustomize").arg(overlay.path()).run()?;
        sets.insert(
            format!("overlay {}", overlay.file_name().display()),
            vec![text],
        );
    }
    Ok(sets)
}

/// The first line of each warning, with the name of its chart.
fn warnings(
    context: &Context,
    charts: &[(String, Vec<Value>)],
) -> Result<BTreeSet<(String, String)>> {
    let text =
        |objects: &[Value]| Vec::from_iter(objects.iter().map(Value::to_string)).join("\n---\n");
    let texts: Vec<_> = charts.iter().map(|(_, objects)| text(objects)).collect();
    let mut found = BTreeSet::new();
    for ((name, _), outcome) in charts.iter().zip(pass(context, "warnings", &texts)?) {
        for warning in serde_json::from_value::<Vec<String>>(outcome?)? {
            found.insert((name.clone(), warning.lines().take(1).collect()));
        }
    }
    Ok(found)
}

/// Doubles the first letter of the first string that the path leads to, and says if there was one.
fn misspell(value: &mut Value, path: &[&str]) -> bool {
    match (value, path) {
        (Value::String(text), []) if text.starts_with(char::is_alphabetic) => {
            *text = text.chars().take(1).chain(text.chars()).collect();
            true
        }
        (Value::Array(items), ["*", rest @ ..]) => items.iter_mut().any(|it| misspell(it, rest)),
        (Value::Object(map), ["*", rest @ ..]) => map.values_mut().any(|it| misspell(it, rest)),
        (Value::Object(map), [key, rest @ ..]) => {
            map.get_mut(*key).is_some_and(|it| misspell(it, rest))
        }
        _ => false,
    }
}

fn name_of(warning: &str) -> &str {
    warning.split(['[', ']']).nth(1).unwrap_or_default()
}

/// Prints the count of each kind, and fails if more than one warning in ten is wrong.
fn judge(found: &BTreeSet<(String, String)>) -> Result {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut wrong = Vec::new();
    for (source, warning) in found {
        *counts.entry(name_of(warning)).or_default() += 1;
        if !RIGHT.iter().any(|start| warning.starts_with(start)) {
            wrong.push(format!("{source}: {warning}"));
        }
    }
    println!(
        "        warnings: {}, of which {} wrong: {counts:?}",
        found.len(),
        wrong.len()
    );
    ensure!(
        wrong.len() * 10 <= found.len(),
        "these are not known to be right:\n{}",
        wrong.join("\n")
    );
    Ok(())
}
