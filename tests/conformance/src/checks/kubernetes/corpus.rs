//! Other people's manifests.

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use serde_json::{Value, json};

use super::{pass, read_with_kubectl, served_kinds};
use crate::harness::{Context, Result, files};

fn read_folder(context: &Context, folder: &str) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let paths = files::below(context.corpus(folder)?)?;
    ensure!(!paths.is_empty(), "{folder} is empty");
    let texts = paths.iter().map(files::read).collect::<Result<_>>()?;
    Ok((paths, texts))
}

pub fn fixtures(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/k8s-roundtrip")?;
    let served = served_kinds(context)?;
    let mut same = 0;
    // A chart would refuse them: their names and labels are placeholders.
    let outcomes = pass(context, "through-yaml", &texts)?;
    for ((path, text), outcome) in paths.iter().zip(&texts).zip(outcomes) {
        let original: Value = text.parse()?;
        let is_served = (served.iter()).any(|kind| {
            original["apiVersion"] == *kind.api_version && original["kind"] == *kind.kind
        });
        match outcome {
            Ok(read) if read == json!([original]) => same += 1,
            Ok(read) => bail!("{} came back as {read}", path.display()),
            Err(_) if !is_served => {}
            Err(error) => bail!("{}: {error}", path.display()),
        }
    }
    ensure!(same > 0, "no fixture is of a served kind");
    println!(
        "  {same} of {} came back the same; the others' kinds are not served",
        paths.len()
    );
    Ok(())
}

pub fn manifests(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/manifests")?;
    // A chart puts its objects in an order of its own.
    let sorted = |texts: &[String]| -> Result<Vec<String>> {
        let mut objects: Vec<_> = read_with_kubectl(context, texts)?
            .iter()
            .map(Value::to_string)
            .collect();
        objects.sort();
        Ok(objects)
    };
    let expected = sorted(&texts)?;
    for way in ["add", "include"] {
        let mut written = Vec::new();
        for (path, outcome) in paths.iter().zip(pass(context, way, &texts)?) {
            let yaml = outcome.with_context(|| format!("{way} {}", path.display()))?;
            written.push(serde_json::from_value(yaml)?);
        }
        let found = sorted(&written)?;
        if let Some((expected, found)) = expected.iter().zip(&found).find(|(a, b)| a != b) {
            bail!("through `{way}`,\n{expected}\nbecame\n{found}");
        }
        ensure!(
            found.len() == expected.len(),
            "`{way}` changed the number of objects"
        );
    }
    println!("  {} objects in {} files", expected.len(), paths.len());
    Ok(())
}

pub fn nonconforming(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/manifests-nonconforming")?;
    let root = context.corpus("corpus")?;
    let sources = files::read(root.join("SOURCES.md"))?;
    for (path, outcome) in paths.iter().zip(pass(context, "read-typed", &texts)?) {
        let name = path.strip_prefix(&root)?.display();
        let Err(error) = outcome else {
            bail!("{name} was accepted");
        };
        let row = sources
            .lines()
            .find(|row| row.starts_with(&format!("| `{name}`")));
        let note = row
            .and_then(|row| row.rsplit('|').nth(1))
            .unwrap_or_default();
        let fields: Vec<&str> = note.split('`').skip(1).step_by(2).collect();
        ensure!(!fields.is_empty(), "SOURCES.md names no field of {name}");
        let error = error.to_string();
        for field in fields {
            let is_named = error.contains(&format!("{field}: ")) && error.contains("--> line ");
            ensure!(
                is_named,
                "the error for {name} does not place `{field}`:\n{error}"
            );
        }
    }
    Ok(())
}
