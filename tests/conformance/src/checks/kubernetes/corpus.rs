//! Other people's manifests.

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use serde_json::{Value, json};

use super::{pass, read_with_kubectl, served_kinds};
use crate::harness::{Context, Result, at_least, files};

/// The paths and the texts of the files in a folder of the corpus, which has at least `floor`.
fn read_folder(
    context: &Context,
    folder: &str,
    floor: usize,
) -> Result<(Vec<PathBuf>, Vec<String>)> {
    let paths = files::below(context.corpus(folder)?)?;
    at_least("files", paths.len(), floor)?;
    let texts = paths.iter().map(files::read).collect::<Result<_>>()?;
    Ok((paths, texts))
}

pub fn fixtures(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/k8s-roundtrip", 182)?;
    let served = served_kinds(context)?;
    let mut same = 0;
    // They do not go through a chart, which would refuse their placeholder names and labels.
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
    // The others are of kinds that the server does not serve.
    at_least("fixtures that came back the same", same, 67)
}

pub fn manifests(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/manifests", 115)?;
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
    at_least("objects", expected.len(), 308)
}

pub fn nonconforming(context: &Context) -> Result {
    let (paths, texts) = read_folder(context, "corpus/manifests-nonconforming", 5)?;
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
