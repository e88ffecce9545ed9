//! A second opinion on an upgrade's report: a plain comparison of two schemas' JSON, which shares no
//! code with the generator.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use crate::harness::{Result, files};

/// Each change's class, with each of its schema paths.
pub type Changes = BTreeSet<(String, String)>;

/// The definitions and fields of a schema by path.
pub type Facts = BTreeMap<String, Fact>;

/// What a schema says about one definition or field.
pub struct Fact {
    /// The path of the definition or block that has this field; `None` for a definition.
    owner: Option<String>,
    /// A definition that is no resource, and is not reported when it comes in with a field.
    is_helper: bool,
    required: bool,
    deprecated: bool,
    sensitive: bool,
}

impl Fact {
    fn new(owner: Option<&str>, flags: &Value) -> Self {
        Self {
            owner: owner.map(str::to_owned),
            is_helper: flags["helper"] == true,
            required: flags["required"] == true,
            deprecated: flags["deprecated"] == true,
            sensitive: flags["sensitive"] == true,
        }
    }
}

pub fn reported(report: &Value) -> Changes {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut changes = Changes::new();
    for change in items(&report["changes"]) {
        let places = items(&change["also_at"]).iter().chain([change]);
        changes.extend(places.map(|at| (text(&change["class"]), text(&at["schema_path"]))));
    }
    changes
}

/// The report has just those additions, removals and changed flags that the facts show.
pub fn agree(reported: &Changes, old: &Facts, new: &Facts) -> Result {
    let mut expected = Changes::new();
    for (from, to, verb) in [(old, new, "removed"), (new, old, "added")] {
        for (path, fact) in from.iter().filter(|(path, _)| !to.contains_key(*path)) {
            match &fact.owner {
                None if !fact.is_helper => {
                    expected.insert((format!("resource-{verb}"), path.clone()))
                }
                Some(owner) if to.contains_key(owner) => {
                    expected.insert((format!("field-{verb}"), path.clone()))
                }
                _ => false,
            };
        }
    }
    for (path, a, b) in old
        .iter()
        .filter_map(|(path, a)| Some((path, a, new.get(path)?)))
    {
        for (before, after, set, cleared) in [
            (a.required, b.required, "made-required", "made-optional"),
            (
                a.deprecated,
                b.deprecated,
                "deprecated",
                "no-longer-deprecated",
            ),
            (
                a.sensitive,
                b.sensitive,
                "made-sensitive",
                "no-longer-sensitive",
            ),
        ] {
            if before != after {
                expected.insert((if after { set } else { cleared }.to_owned(), path.clone()));
            }
        }
    }
    ensure!(!expected.is_empty(), "the two schemas do not differ");

    let is_judged = |class: &str| {
        ["resource-", "field-", "made-required", "made-optional"].iter().any(|start| class.starts_with(start))
            || class.ends_with("sensitive")
            // Only providers have a flag for it; elsewhere it is read from descriptions.
            || class.ends_with("deprecated") && new.values().any(|fact| fact.deprecated)
    };
    let judged: Changes = (reported.iter())
        .map(|(class, path)| {
            (
                class.replace("api-version-added", "resource-added"),
                path.clone(),
            )
        })
        .filter(|(class, _)| is_judged(class))
        .collect();
    let missed: Vec<_> = expected.difference(&judged).collect();
    let invented: Vec<_> = judged.difference(&expected).collect();
    ensure!(
        missed.is_empty() && invented.is_empty(),
        "the report misses {missed:?} and invents {invented:?}"
    );
    println!(
        "        {} of the report's {} entries were compared",
        judged.len(),
        reported.len()
    );
    Ok(())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn provider_facts(dump: &Path) -> Result<Facts> {
    fn fields(facts: &mut Facts, owner: &str, block: &Value) {
        for (name, attribute) in entries(&block["attributes"]) {
            let path = format!("{owner}.{name}");
            facts.insert(path.clone(), Fact::new(Some(owner), attribute));
            fields(facts, &path, &attribute["nested_type"]);
            let mut ty = &attribute["type"];
            while ty[1].is_array() && ty[0] != "tuple" {
                ty = &ty[1];
            }
            let members: Value = entries(&ty[1])
                .map(|(name, ty)| (name, json!({"type": ty})))
                .collect();
            fields(facts, &path, &json!({"attributes": members}));
        }
        for (name, nested) in entries(&block["block_types"]) {
            let path = format!("{owner}.{name}");
            let flags = json!({"required": nested["min_items"].as_u64() > Some(0), "deprecated": nested["block"]["deprecated"]});
            facts.insert(path.clone(), Fact::new(Some(owner), &flags));
            fields(facts, &path, &nested["block"]);
        }
    }
    let dump: Value = files::read(dump)?.parse()?;
    let (_, provider) = (entries(&dump["provider_schemas"]).next()).context("no provider")?;
    let mut definitions = vec![("provider".to_owned(), &provider["provider"])];
    for (prefix, key) in [
        ("", "resource"),
        ("data.", "data_source"),
        ("ephemeral.", "ephemeral_resource"),
    ] {
        let schemas = entries(&provider[format!("{key}_schemas")]);
        definitions.extend(schemas.map(|(name, schema)| (format!("{prefix}{name}"), schema)));
    }
    let mut facts = Facts::new();
    for (id, schema) in definitions {
        facts.insert(id.clone(), Fact::new(None, &schema["block"]));
        fields(&mut facts, &id, &schema["block"]);
    }
    Ok(facts)
}

pub fn cluster_facts(folder: &Path) -> Result<Facts> {
    let mut facts = Facts::new();
    for file in files::below(folder)? {
        let document: Value = files::read(file)?.parse()?;
        for (id, schema) in entries(&document["components"]["schemas"]) {
            let helper = items(&schema["x-kubernetes-group-version-kind"]).len() != 1;
            facts.insert(id.clone(), Fact::new(None, &json!({"helper": helper})));
            for (name, _) in entries(&schema["properties"]) {
                let flags = json!({"required": items(&schema["required"]).contains(&json!(name))});
                facts.insert(format!("{id}.{name}"), Fact::new(Some(id), &flags));
            }
        }
    }
    Ok(facts)
}

pub fn azure_facts(file: &Path) -> Result<Facts> {
    let types: Value = files::read(file)?.parse()?;
    let mut facts = Facts::new();
    for ty in items(&types)
        .iter()
        .filter(|ty| ty["$type"] == "ObjectType")
    {
        let id = ty["name"].as_str().context("a type without a name")?;
        facts.insert(
            id.to_owned(),
            Fact::new(None, &json!({"helper": !id.contains('/')})),
        );
        for (name, property) in entries(&ty["properties"]) {
            let flags = json!({"required": property["flags"].as_u64().unwrap_or(0) & 3 == 1});
            facts.insert(format!("{id}.{name}"), Fact::new(Some(id), &flags));
        }
    }
    Ok(facts)
}
