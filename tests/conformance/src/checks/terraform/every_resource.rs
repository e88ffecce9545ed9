//! Writes each resource and data source of the pinned providers, and has OpenTofu decode it.
//!
//! The values come from the provider's own schema, not from the generated code. One program sets
//! them on each generated type by wire name, as its setters do, so the field tables alone decide
//! what becomes a block, a list or a null.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Map, Value, json};

use super::FORMATS;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, files};

/// Each provider, its features, and how many resources and data sources it has.
const PROVIDERS: [(&str, &str, usize); 2] =
    [("kubernetes", "", 82 + 26), ("google", "all", 909 + 305)];

pub fn check(context: &Context) -> Result {
    let (tofu, out) = (
        context.tofu()?,
        context.scratch("terraform-every-resource")?,
    );
    let mut calls = String::new();
    for (provider, _, count) in PROVIDERS {
        let values = values(
            &context
                .root()
                .join(format!("schemas/provider-{provider}.json")),
        )?;
        let types = types(
            &context
                .root()
                .join(format!("generated/provider-{provider}/src")),
        )?;
        ensure!(
            (values.len(), types.len()) == (count, count),
            "{provider} has {} types",
            types.len()
        );
        files::write(
            out.join(format!("{provider}.json")),
            Value::from(values).to_string(),
        )?;
        let rows: String = (types.iter())
            .map(|(address, path)| {
                format!("({address:?}, add::<ironform_provider_{provider}::{path}>),\n")
            })
            .collect();
        calls += &format!("write({provider:?}, &[\n{rows}])?;\n");
    }
    let mut workspace = context.workspace("terraform-every-resource")?;
    let crates =
        PROVIDERS.map(|(name, features, _)| format!("ironform-provider-{name}:{features}"));
    let main =
        include_str!("../../../programs/every_resource.rs").replace("// Each provider.", &calls);
    workspace.program(
        "every-resource",
        &crates.each_ref().map(String::as_str),
        &main,
    )?;
    workspace.build("every-resource")?.current_dir(&out).run()?;

    tofu.fmt_check(&out.join("hcl"))?;
    for (provider, ..) in PROVIDERS {
        for folder in FORMATS.map(|format| out.join(format).join(provider)) {
            let errors = structural_errors(&tofu, &folder)?;
            ensure!(
                errors.is_empty(),
                "{}: {:#?}",
                folder.display(),
                &errors[..errors.len().min(9)]
            );
        }
    }
    finds_spoiled_resources(&tofu, &out.join("spoiled"))
}

/// The errors in a configuration's structure, such as an unknown, missing or read-only argument.
///
/// The provider's own checks also refuse the made-up values. Those errors have an address, and are
/// left out.
fn structural_errors(tofu: &Terraform, folder: &Path) -> Result<Vec<String>> {
    const READ_ONLY: [&str; 3] = ["Invalid or unknown key", "unconfigurable", "Read-Only"];
    tofu.init(folder)?;
    let output = tofu.command(folder).args(["validate", "-json"]).output()?;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let diagnostics = report["diagnostics"]
        .as_array()
        .context("there is no report")?;
    let is_structural = |diagnostic: &&Value| {
        let summary = diagnostic["summary"].to_string();
        diagnostic["severity"] == "error"
            && (diagnostic["address"].is_null()
                || READ_ONLY.iter().any(|words| summary.contains(words)))
    };
    let describe = |d: &Value| format!("{} {} at {}", d["summary"], d["detail"], d["range"]);
    Ok(diagnostics
        .iter()
        .filter(is_structural)
        .map(describe)
        .collect())
}

/// Shows that `structural_errors` finds each kind of fault.
fn finds_spoiled_resources(tofu: &Terraform, folder: &Path) -> Result {
    let faults = [
        "metadata {}\nunknown = 1",
        "",
        "metadata = {}",
        "metadata {}\ndata {}",
        "metadata {}\ndata = [1]",
        "metadata {}\nmetadata {}",
        "metadata { uid = \"a\" }",
        "metadata {}\nid = \"a\"",
    ];
    let resource =
        |(index, body)| format!("resource \"kubernetes_config_map\" \"r{index}\" {{\n{body}\n}}\n");
    for fault in faults.into_iter().enumerate() {
        files::write(folder.join("main.tf"), resource(fault))?;
        ensure!(
            !structural_errors(tofu, folder)?.is_empty(),
            "{fault:?} passes"
        );
    }
    Ok(())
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

/// A minimal and a full value for each address.
fn values(schema: &Path) -> Result<Map<String, Value>> {
    let schema: Value = files::read(schema)?.parse()?;
    let (_, provider) = members(&schema["provider_schemas"])
        .next()
        .context("there is no provider")?;
    let mut values = Map::new();
    for (mode, key) in [
        ("Managed", "resource_schemas"),
        ("Data", "data_source_schemas"),
    ] {
        for (name, resource) in members(&provider[key]) {
            let [minimal, mut full] =
                [false, true].map(|is_full| block(&resource["block"], is_full));
            // The SDK lists an optional `id` on everything, and then refuses one.
            if resource["block"]["attributes"]["id"]["computed"] == true {
                full.remove("id");
            }
            values.insert(
                format!("{mode} {name}"),
                json!({"minimal": minimal, "full": full}),
            );
        }
    }
    Ok(values)
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn block(schema: &Value, is_full: bool) -> Map<String, Value> {
    let mut fields = Map::new();
    for (name, attribute) in members(&schema["attributes"]) {
        if attribute["required"] == true || (is_full && attribute["optional"] == true) {
            let value = match attribute.get("nested_type") {
                Some(nested) => nest(nested, block(nested, is_full), 1),
                None => of_type(&attribute["type"], is_full),
            };
            fields.insert(name.clone(), value);
        }
    }
    for (name, nested) in members(&schema["block_types"]) {
        let least = nested["min_items"].as_u64().unwrap_or(0);
        if is_full || least > 0 {
            let item = block(&nested["block"], is_full);
            let value = if nested["max_items"] == 1 {
                item.into()
            } else {
                nest(nested, item, least)
            };
            fields.insert(name.clone(), value);
        }
    }
    fields
}

fn nest(schema: &Value, item: Map<String, Value>, least: u64) -> Value {
    match schema["nesting_mode"].as_str() {
        Some("list" | "set") => (0..least.max(1)).map(|_| item.clone()).collect(),
        Some("map") => json!({"key": item}),
        _ => item.into(),
    }
}

fn of_type(ty: &Value, is_full: bool) -> Value {
    match ty.as_str().or(ty[0].as_str()) {
        Some("number") => json!(1),
        Some("bool") => json!(true),
        Some("dynamic") => json!({"key": "text"}),
        Some("list" | "set") => json!([of_type(&ty[1], is_full)]),
        Some("map") => json!({"key": of_type(&ty[1], is_full)}),
        // Even a full value leaves a key out, which must then be written as null.
        Some("object") => (members(&ty[1]).skip(1).filter(|_| is_full))
            .map(|(key, ty)| (key.clone(), of_type(ty, is_full)))
            .collect(),
        _ => json!("text"),
    }
}
