//! Microsoft's REST specs and type definitions, generated and compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use crate::harness::workspace::Workspace;
use crate::harness::{Context, Result, Run, at_least, files};

/// Reads `[type, label, body, name]` lines, and prints the label and the fault or the warnings of
/// each body that has any.
///
/// Serde keeps unknown fields, so a round trip alone would prove little. Hence the strict reading.
const ROUND_TRIP: &str = r#"
use ironform::generated::private::{Deserialize, Mode, Serialize, Term};
use serde_json::Value;

fn check<T>(body: &Value, name: Value) -> Result<(), String>
where
    T: ironform::Type + Serialize + for<'de> Deserialize<'de>,
{
    T::read(&Term::from(body.clone()), Mode::Strict).map_err(|error| error.to_string())?;
    let typed: T = serde_json::from_value(body.clone()).map_err(|error| error.to_string())?;
    let back = serde_json::to_value(typed).map_err(|error| error.to_string())?;
    // 1.0 and 1 are one number.
    if Term::from(back.clone()) != Term::from(body.clone()) {
        return Err(format!("came back as {back}"));
    }
    let mut named = body.clone();
    named["name"] = name;
    let typed: T = serde_json::from_value(named).map_err(|error| error.to_string())?;
    let warnings = ironform::kubernetes::YamlFile::new("body", &typed).warnings();
    let warnings = warnings.iter().map(|it| format!("{}: {}", it.path(), it.message()));
    warnings.reduce(|a, b| a + "; " + &b).map_or(Ok(()), Err)
}

fn main() {
    for line in std::io::stdin().lines() {
        let (ty, label, body, name): (String, String, Value, Value) =
            serde_json::from_str(&line.unwrap()).unwrap();
        let result = match ty.as_str() {
            ARMS
            _ => Err(format!("no type was generated for {ty}")),
        };
        if let Err(fault) = result {
            println!("{label}: {fault}");
        }
    }
}
"#;

pub fn rest_specs(context: &Context) -> Result {
    let folder = context.corpus("corpus/azure-specs")?;
    let roots = files::read(folder.join("ROOTS.txt"))?;
    let roots: Vec<PathBuf> = roots.lines().map(|root| folder.join(root)).collect();
    let mut workspace = context.workspace("azure-rest-specs")?;
    let generated = resources(&workspace.generate("azure-rest", &roots)?)?;

    let checked_in = resources(&context.root().join("generated/azure"))?;
    let mut arms = String::new();
    for (ty, path) in &generated {
        let usual = checked_in.get(ty);
        ensure!(
            usual == Some(path),
            "{ty} is {path}, but from its type definition {usual:?}"
        );
        arms += &format!("{ty:?} => check::<azure_rest::{path}>(&body, name),\n");
    }
    readers_agree(context, &folder.join("specification"))?;
    let program = ROUND_TRIP.replace("ARMS", &arms);
    workspace.program("round-trip", &["azure-rest:all"], &program)?;

    let mut examples = Vec::new();
    for root in &roots {
        examples.extend(put_examples(root)?);
    }
    let lines: String = examples.iter().map(|it| format!("{it}\n")).collect();
    let said = workspace.build("round-trip")?.run_with(&lines)?;
    ensure!(said.is_empty(), "{said}");
    at_least("resource types", generated.len(), 37)?;
    at_least("examples", examples.len(), 216)
}

/// The fields on which the specs and the type definitions really differ.
const DISAGREEMENTS: [&str; 3] = [
    "Microsoft.KeyVault.PrivateEndpointConnectionProperties@2023-07-01.provisioningState",
    "Microsoft.Network.ResourceNavigationLink@2024-01-01.id",
    "Microsoft.Storage.StorageAccountPropertiesCreateParametersOrStorageAccountProperties\
     @2023-05-01.provisioningState",
];

/// Microsoft derives the type definitions from the specs with a tool of its own, which makes them
/// a second opinion on every field, variant, enum value, and on what is required or read-only.
fn readers_agree(context: &Context, specs: &Path) -> Result {
    let mut diff = context.ironform()?;
    diff.args(["diff", "--format", "json"]);
    let report = diff
        .arg(context.root().join("schemas/azure"))
        .arg(specs)
        .run()?;
    let report: Value = report.parse()?;
    let changes = report["changes"].as_array().context("no changes")?;
    let is_expected = |change: &&Value| {
        let text = |key: &str| change[key].as_str().unwrap_or_default();
        match text("class") {
            // The corpus has only some of the specs.
            "resource-removed" | "type-removed" => true,
            // The type definitions have neither.
            "default-changed" | "null-allowed" => true,
            // They keep only some of the specs' rules.
            "rule-tightened" => true,
            // They spell the format `uuid` as a length and a pattern.
            "rule-loosened" => {
                text("detail").ends_with("_length 36") || text("detail").contains("{8}-(")
            }
            // They have one type for all numbers, and make up names for anonymous objects.
            "retyped" => text("detail").contains("int64") || text("detail").contains("::models::"),
            _ => DISAGREEMENTS.contains(&text("schema_path")),
        }
    };
    let others = changes.iter().filter(|it| !is_expected(it));
    let others: Vec<_> = others.map(Value::to_string).collect();
    ensure!(
        others.is_empty(),
        "the two readers disagree:\n{}",
        others.join("\n")
    );
    // If the two sides had no type in common, every change would be an expected removal.
    for field in DISAGREEMENTS {
        let is_reported = changes.iter().any(|change| change["schema_path"] == field);
        ensure!(is_reported, "the known difference in {field} was not found");
    }
    Ok(())
}

fn read_json(path: &Path) -> Result<Value> {
    Ok(files::read(path)?.trim_start_matches('\u{feff}').parse()?)
}

/// `[type, file name, body, name]` for each example of a PUT.
fn put_examples(root: &Path) -> Result<Vec<Value>> {
    let spec = read_json(root)?;
    let mut examples = Vec::new();
    for (path, item) in spec["paths"].as_object().context("no paths")? {
        let name_parameter = (path.rsplit_once("/{")).and_then(|(_, it)| it.strip_suffix('}'));
        let path = path.to_lowercase();
        let ty = match path.rsplit_once("/providers/") {
            Some((_, rest)) => {
                let (provider, levels) = rest.split_once('/').unwrap_or((rest, ""));
                let levels: Vec<_> = levels.split('/').step_by(2).collect();
                format!("{provider}/{}", levels.join("/"))
            }
            None if path.contains("/resourcegroups/") => {
                "microsoft.resources/resourcegroups".into()
            }
            // The same operation once more, by its ID.
            None if path == "/{roleassignmentid}" => {
                "microsoft.authorization/roleassignments".into()
            }
            None => path.clone(),
        };
        let ty = format!(
            "{ty}@{}",
            spec["info"]["version"].as_str().unwrap_or_default()
        );
        let parameters = item["put"]["parameters"].as_array().into_iter().flatten();
        let mut parameters = parameters.map(|parameter| {
            let pointer = parameter["$ref"]
                .as_str()
                .and_then(|it| it.strip_prefix('#'));
            pointer.and_then(|it| spec.pointer(it)).unwrap_or(parameter)
        });
        let name = parameters
            .find(|it| it["in"] == "body")
            .and_then(|it| it["name"].as_str());
        let listed = item["put"]["x-ms-examples"]
            .as_object()
            .into_iter()
            .flatten();
        for reference in listed.filter_map(|(_, it)| it["$ref"].as_str()) {
            let file = root.with_file_name(reference);
            if !file.exists() {
                println!("absent from the corpus: {reference}");
                continue;
            }
            let mut example = read_json(&file)?;
            let mut body = example["parameters"][name.context("a PUT has no body")?].take();
            // In a request it is read-only: the URL has the name.
            body.as_object_mut().map(|body| body.remove("name"));
            let own_name = name_parameter.map(|it| &example["parameters"][it]);
            examples.push(json!([ty, reference.rsplit('/').next(), body, own_name]));
        }
    }
    Ok(examples)
}

/// The Rust path of each resource of a generated crate, by its type and version in lower case.
fn resources(folder: &Path) -> Result<BTreeMap<String, String>> {
    let source = folder.join("src");
    let mut found = BTreeMap::new();
    for file in files::below(&source)? {
        let text = files::read(&file)?;
        let Some((_, call)) = text.split_once("azure_resource!(") else {
            continue;
        };
        let mut arguments = call.split(',').map(|it| it.trim().trim_matches('"'));
        let mut next = || arguments.next().context("too few arguments");
        let (name, ty, version) = (next()?, next()?, next()?);
        let module = file.strip_prefix(&source)?.with_extension("");
        let path = format!("{}::{name}", module.to_string_lossy().replace('/', "::"));
        // The variants of a resource are resources too, in modules below it.
        found
            .entry(format!("{ty}@{version}").to_lowercase())
            .or_insert(path);
    }
    Ok(found)
}

fn all_types<'a>(context: &'a Context) -> Result<(Workspace<'a>, PathBuf)> {
    let archives = files::below(context.corpus("azure")?)?;
    let archive = archives
        .iter()
        .find(|it| it.extension() == Some("xz".as_ref()));
    let types = context.scratch("azure/types")?;
    let mut tar = Command::new("tar");
    tar.arg("-xJf")
        .arg(archive.context("no archive of type definitions")?);
    tar.current_dir(&types).run()?;

    let mut workspace = context.workspace("azure-all-types")?;
    let folder = workspace.generate("azure-all", [OsString::from(&types)])?;
    let generated = resources(&folder)?;
    let index = files::below(&types)?;
    let index = index.iter().find(|it| it.ends_with("index.json"));
    let index = read_json(index.context("no index.json")?)?;
    let listed = index["resources"].as_object().context("no resources")?;
    for ty in listed.keys() {
        ensure!(
            generated.contains_key(&ty.to_lowercase()),
            "{ty} was not generated"
        );
    }
    let distinct: BTreeSet<_> = generated.keys().map(|it| it.split('@').next()).collect();
    at_least("resource types", distinct.len(), 2790)?;
    at_least("versions of them", generated.len(), 4380)?;
    Ok((workspace, folder))
}

pub fn generate_all(context: &Context) -> Result {
    all_types(context).map(drop)
}

/// How much source one run of the compiler gets, unless a single feature is larger.
const CHUNK_BYTES: u64 = 8 << 20;

pub fn compile_all(context: &Context) -> Result {
    let (workspace, folder) = all_types(context)?;
    let manifest = files::read(folder.join("Cargo.toml"))?;
    let features = manifest
        .lines()
        .filter_map(|line| line.strip_suffix(" = []"));
    let mut chunks: Vec<(Vec<&str>, u64)> = Vec::new();
    for feature in features.filter(|&name| name != "default") {
        let module = files::below(folder.join("src").join(feature.replace('-', "_")))?;
        let size = module
            .iter()
            .flat_map(|it| it.metadata())
            .map(|it| it.len())
            .sum();
        match chunks.last_mut() {
            Some((names, total)) if *total + size <= CHUNK_BYTES => {
                names.push(feature);
                *total += size;
            }
            _ => chunks.push((vec![feature], size)),
        }
    }
    let megabytes = chunks.iter().map(|(_, size)| size).sum::<u64>() / 1_000_000;
    at_least("MB of source in the features", megabytes.try_into()?, 80)?;
    let mut failures = Vec::new();
    for (number, (names, _)) in (1..).zip(&chunks) {
        let (started, names) = (Instant::now(), names.join(","));
        let result = workspace.check(&["--package", "azure-all", "--features", &names]);
        let outcome = if result.is_ok() { "compiled" } else { "FAILED" };
        println!(
            "{number}/{} {outcome} in {:.0?}: {names}",
            chunks.len(),
            started.elapsed()
        );
        failures.extend(result.err().map(|error| error.to_string()));
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
