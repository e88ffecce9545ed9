//! One program that sets any data on any type of the pinned providers, and OpenTofu's errors.
//!
//! It sets values by wire name, as the setters do, so the field tables and the rules alone decide
//! what is written. The checks that use it share one build, which takes most of their time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, files, pins};

pub struct Pinned {
    pub name: &'static str,
    features: &'static str,
    /// It has at least this many resources and data sources.
    fewest_types: usize,
}

pub const PINNED: [Pinned; 2] = [
    Pinned {
        name: "kubernetes",
        features: "",
        fewest_types: 82 + 26,
    },
    Pinned {
        name: "google",
        features: "all",
        fewest_types: 909 + 305,
    },
];

/// The program takes this string for an expression. In HCL it is one, of any type.
pub const UNKNOWN: &str = "${var.unknown}";

/// A resource or a data source, alone in a stack.
pub struct Case {
    /// `Managed google_compute_disk`, or `Data google_project`.
    pub ty: String,
    pub name: String,
    pub value: Value,
}

/// An error on writing.
#[derive(Debug)]
pub struct Refusal {
    pub name: String,
    pub path: String,
    pub message: String,
    /// It points at the line that added the resource.
    pub has_line: bool,
}

/// The block of each type, from the providers' own schemas.
pub fn schemas(context: &Context) -> Result<BTreeMap<String, Value>> {
    let mut blocks = BTreeMap::new();
    for pinned in PINNED {
        blocks.extend(pinned.blocks(context)?);
    }
    Ok(blocks)
}

impl Pinned {
    fn blocks(&self, context: &Context) -> Result<BTreeMap<String, Value>> {
        let (name, mut blocks) = (self.name, BTreeMap::new());
        let dump = context.root().join(format!("schemas/provider-{name}.json"));
        let dump: Value = files::read(dump)?.parse()?;
        let provider = members(&dump["provider_schemas"]).next();
        let (_, provider) = provider.context("there is no provider")?;
        for (mode, key) in [
            ("Managed", "resource_schemas"),
            ("Data", "data_source_schemas"),
        ] {
            for (name, resource) in members(&provider[key]) {
                blocks.insert(format!("{mode} {name}"), resource["block"].clone());
            }
        }
        let count = blocks.len();
        ensure!(
            count >= self.fewest_types,
            "the schema of {name} has only {count} types"
        );
        Ok(blocks)
    }
}

pub fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The errors of each case. With the argument `write`, the cases go to `FORMAT/PROVIDER/TYPE` too.
pub fn refusals(
    context: &Context,
    folder: &Path,
    cases: &[Case],
    arguments: &[&str],
) -> Result<Vec<Vec<Refusal>>> {
    let row = |case: &Case| json!({"type": case.ty, "name": case.name, "value": case.value});
    let rows: Value = cases.iter().map(row).collect();
    files::write(folder.join("cases.json"), rows.to_string())?;
    (program(context)?.args(arguments).current_dir(folder)).run()?;

    let verdicts: Vec<Vec<Value>> =
        serde_json::from_str(&files::read(folder.join("verdicts.json"))?)?;
    ensure!(verdicts.len() == cases.len(), "some cases were not judged");
    let refusal = |problem: &Value| {
        let text = |key: &str| problem[key].as_str().unwrap_or_default().to_owned();
        Refusal {
            name: text("name"),
            path: text("path"),
            message: text("message"),
            has_line: problem["has_line"] == true,
        }
    };
    let refusals = |problems: &Vec<Value>| problems.iter().map(refusal).collect();
    Ok(verdicts.iter().map(refusals).collect())
}

fn program(context: &Context) -> Result<Command> {
    let (mut providers, mut rows) = (String::new(), String::new());
    for pinned in PINNED {
        let (name, version) = (pinned.name, pins::version(pinned.name)?);
        let source = format!("generated/provider-{name}/src");
        let types = types(&context.root().join(source))?;
        let (count, expected) = (types.len(), pinned.blocks(context)?.len());
        ensure!(
            count == expected,
            "{name} has {count} types, and its schema {expected}"
        );
        providers += &format!("({name:?}, {version:?}),\n");
        for (address, path) in types {
            rows += &format!("({address:?}, add::<ironform_provider_{name}::{path}>),\n");
        }
    }
    let main = include_str!("../../../programs/providers.rs")
        .replace("// Each provider.", &providers)
        .replace("// Each type.", &rows);
    let crates = PINNED.map(|it| format!("ironform-provider-{}:{}", it.name, it.features));
    let mut workspace = context.workspace("terraform-providers")?;
    workspace.program("providers", &crates.each_ref().map(String::as_str), &main)?;
    workspace.build("providers")
}

/// The address and the Rust path of each resource and data source in a generated crate.
fn types(source: &Path) -> Result<BTreeSet<(String, String)>> {
    let mut types = BTreeSet::new();
    for file in files::below(source)? {
        let text = files::read(&file)?;
        let Some((_, arguments)) = text.split_once("terraform_resource!(") else {
            continue;
        };
        let arguments: Vec<_> = arguments.splitn(4, ',').map(str::trim).collect();
        let module = file.strip_prefix(source)?.with_extension("");
        let module = module.to_string_lossy().replace('/', "::r#");
        if let [name, mode @ ("Managed" | "Data"), wire_name, _] = arguments[..] {
            types.insert((
                format!("{mode} {}", wire_name.trim_matches('"')),
                format!("r#{module}::{name}"),
            ));
        }
    }
    Ok(types)
}

/// The diagnostics of `validate -json` that are errors.
pub fn validation_errors(tofu: &Terraform, folder: &Path) -> Result<Vec<Value>> {
    tofu.init(folder)?;
    let output = tofu.command(folder).args(["validate", "-json"]).output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let diagnostics = report["diagnostics"].as_array();
    let diagnostics = diagnostics.context("there is no report")?.iter();
    Ok((diagnostics.filter(|it| it["severity"] == "error").cloned()).collect())
}
