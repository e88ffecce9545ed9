//! An upgrade's pull request is small, and all of it follows from what differs in the provider's dump
//! and rules. This reads those as plain JSON, and shares no code with the generator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::Value;

use crate::harness::{Result, at_least, files};

const MOST_FILES: usize = 100;

/// `cargo xtask upgrade` also puts the version into up to three pages.
const PAGES: usize = 3;

/// Each file's text by its path.
type Tree = BTreeMap<String, String>;

/// A definition's schema as `(field, path, value)`. A rule is one for each of its values.
type Leaves = BTreeSet<(String, String, String)>;

/// `folders` each hold `schemas/` and `generated/`, before and after.
pub fn judge(folders: [&Path; 2], provider: &str, versions: [&str; 2]) -> Result {
    let trees @ [old, new] = &[tree(folders[0])?, tree(folders[1])?];
    let paths = BTreeSet::from_iter(old.keys().chain(new.keys()));
    let changed = Vec::from_iter(paths.into_iter().filter(|it| old.get(*it) != new.get(*it)));
    at_least("files that change", changed.len(), 20)?;
    ensure!(changed.len() + PAGES <= MOST_FILES, "that is too many");

    let source = format!("generated/provider-{provider}/src");
    let [before, after] = [leaves(old, provider)?, leaves(new, provider)?];
    let mut differences: BTreeMap<String, Leaves> = BTreeMap::new();
    let mut shapes = BTreeSet::new();
    for (tree, own, other) in [(old, &before, &after), (new, &after, &before)] {
        for (id, leaves) in own.iter().filter(|(id, it)| other.get(*id) != Some(it)) {
            let file = format!("{source}/{}.rs", id.replace(&format!("{provider}_"), ""));
            find_shapes(tree, &source, &file, &mut shapes)?;
            let is_new = |leaf: &&_| other.get(id).is_none_or(|it| !it.contains(*leaf));
            (differences.entry(file).or_default()).extend(leaves.iter().filter(is_new).cloned());
        }
    }

    let comes_or_goes = |path: &str| trees.iter().any(|it| !it.contains_key(path));
    let modules = changed.iter().filter(|it| comes_or_goes(it));
    let everywhere = Vec::from_iter(modules.map(|it| module(it)).chain(versions));
    let mut passages = 0;
    for path in changed.iter().filter(|it| !it.starts_with("schemas/")) {
        // A new file has no earlier text to keep, so only its owner is in question.
        if comes_or_goes(path) {
            let has_owner = shapes.contains(*path) || differences.contains_key(*path);
            ensure!(has_owner, "{path} belongs to nothing that has changed");
            continue;
        }
        for passage in changed_passages(folders.map(|it| it.join(path)))? {
            ensure!(
                everywhere.iter().any(|it| passage.contains(it))
                    || differences
                        .get(*path)
                        .is_some_and(|it| explains(it, &passage)),
                "nothing in the schema accounts for this in {path}:\n{passage}"
            );
            passages += 1;
        }
    }
    at_least("changed passages that follow from the schema", passages, 50)
}

/// Whether a passage names a field or a rule's value that differs, or is all from such a description.
fn explains(differences: &Leaves, passage: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let descriptions = differences
        .iter()
        .filter(|it| it.1.ends_with("/description"));
    let descriptions = Vec::from_iter(descriptions.map(|it| letters(&it.2)));
    let is_described = |line: &str| {
        let text = line.trim_start().strip_prefix("///").map(letters);
        text.is_some_and(|text| descriptions.iter().any(|it| it.contains(&text)))
    };
    let words = Vec::from_iter(passage.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_named = |(field, path, value): &(String, String, String)| {
        // A type's first rule brings the constant that holds them all.
        let is_of_rule = || passage.contains(value) || words.contains(&"CHOICES");
        words.contains(&&**field) || path.starts_with("rule ") && is_of_rule()
    };
    passage.lines().all(is_described) || differences.iter().any(is_named)
}

fn tree(folder: &Path) -> Result<Tree> {
    let entry = |file: &Path| {
        let path = file.strip_prefix(folder)?.to_string_lossy().into_owned();
        Ok((path, files::read(file)?))
    };
    files::below(folder)?.iter().map(|it| entry(it)).collect()
}

fn module(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.trim_end_matches(".rs")
}

/// Adds the files of the shared types that `file` reaches.
fn find_shapes(tree: &Tree, source: &str, file: &str, found: &mut BTreeSet<String>) -> Result {
    let text = tree
        .get(file)
        .with_context(|| format!("there is no {file}"))?;
    for rest in text.split("crate::shapes::").skip(1) {
        let shape = format!(
            "{source}/shapes/{}.rs",
            rest.split(':').next().unwrap_or(rest)
        );
        if found.insert(shape.clone()) {
            find_shapes(tree, source, &shape, found)?;
        }
    }
    Ok(())
}

/// By the definition's file in the crate, as in `data/google_project`.
fn leaves(tree: &Tree, provider: &str) -> Result<BTreeMap<String, Leaves>> {
    fn flatten(value: &Value, field: &str, path: &str, leaves: &mut Leaves) {
        let Some(entries) = value.as_object() else {
            let text = value.as_str().map_or(value.to_string(), str::to_owned);
            leaves.insert((field.to_owned(), path.to_owned(), text));
            return;
        };
        let has_fields = path.ends_with("/attributes") || path.ends_with("/block_types");
        for (key, value) in entries {
            let field = if has_fields { key } else { field };
            flatten(value, field, &format!("{path}/{key}"), leaves);
        }
    }
    let stored = |ending: &str| {
        let path = format!("schemas/provider-{provider}.{ending}");
        tree.get(&path)
            .with_context(|| format!("there is no {path}"))
    };
    let dump: Value = stored("json")?.parse()?;
    let schemas = dump["provider_schemas"].as_object();
    let schema = schemas
        .and_then(|it| it.values().next())
        .context("no provider")?;
    let mut all: BTreeMap<String, Leaves> = BTreeMap::new();
    let mut add = |id: String, value| flatten(value, &id.clone(), "", all.entry(id).or_default());
    add("provider".to_owned(), &schema["provider"]);
    for (folder, key) in [
        ("", "resource"),
        ("data/", "data_source"),
        ("ephemeral/", "ephemeral_resource"),
    ] {
        for (name, value) in schema[format!("{key}_schemas")]
            .as_object()
            .into_iter()
            .flatten()
        {
            add(format!("{folder}{name}"), value);
        }
    }
    for line in stored("rules.jsonl")?.lines().skip(1) {
        let rule: Value = line.parse()?;
        let [id, at] = ["in", "at"].map(|key| rule[key].as_str().unwrap_or_default());
        let field = at.rsplit('/').find(|it| *it != "*").unwrap_or(at);
        let leaves = all.entry(id.replace('.', "/")).or_default();
        for (key, value) in rule.as_object().into_iter().flatten() {
            let values = value
                .as_array()
                .map_or(std::slice::from_ref(value), |it| it);
            for value in values {
                let text = value.as_str().map_or(value.to_string(), str::to_owned);
                leaves.insert((field.to_owned(), format!("rule {at} {key}"), text));
            }
        }
    }
    // Any passage would have an empty word.
    for leaves in all.values_mut() {
        leaves.retain(|(field, _, value)| !field.is_empty() && !value.is_empty());
    }
    Ok(all)
}

/// Each run of lines that go or come, as git shows them.
fn changed_passages(files: [std::path::PathBuf; 2]) -> Result<Vec<String>> {
    let mut git = Command::new("git");
    git.args([
        "diff",
        "--no-index",
        "--no-color",
        "--no-ext-diff",
        "--unified=0",
    ]);
    let diff = String::from_utf8(git.args(&files).output()?.stdout)?;
    let passage = |hunk: &str| {
        let lines = hunk.lines().skip(1).filter_map(|it| it.get(1..));
        Vec::from_iter(lines).join("\n")
    };
    let passages = Vec::from_iter(diff.split("\n@@ ").skip(1).map(passage));
    ensure!(!passages.is_empty(), "git finds no difference in {files:?}");
    Ok(passages)
}
