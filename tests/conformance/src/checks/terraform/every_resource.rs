//! Writes each resource and data source of the pinned providers, and has OpenTofu decode it.
//!
//! The values come from the provider's own schema, not from the generated code or the rules. Many
//! break a rule, and the provider must then object to that field too.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::ensure;
use serde_json::{Map, Value, json};

use super::FORMATS;
use super::providers::{self, Case, PINNED, Refusal, members, validation_errors};
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, at_least, files};

pub fn check(context: &Context) -> Result {
    let (tofu, out) = (
        context.tofu()?,
        context.scratch("terraform-every-resource")?,
    );
    let schemas = providers::schemas(context)?;
    let cases: Vec<Case> = schemas.iter().flat_map(cases).collect();
    let refusals = providers::refusals(context, &out, &cases, &["write"])?;

    tofu.fmt_check(&out.join("hcl"))?;
    let mut objections = Vec::new();
    for provider in PINNED {
        for format in FORMATS {
            let folder = out.join(format).join(provider.name);
            let errors = validation_errors(&tofu, &folder)?;
            let structural = structural_errors(&errors);
            ensure!(
                structural.is_empty(),
                "{}: {:#?}",
                folder.display(),
                &structural[..structural.len().min(9)]
            );
            objections.extend(errors.into_iter().filter(|_| format == "hcl"));
        }
    }
    ensure_provider_agrees(&cases, &refusals, &objections)?;
    finds_spoiled_resources(&tofu, &out.join("spoiled"))
}

/// The errors in a configuration's structure, such as an unknown, missing or read-only argument.
///
/// The provider's own checks also refuse the made-up values. Those errors have an address, and are
/// left out.
fn structural_errors(errors: &[Value]) -> Vec<String> {
    const READ_ONLY: [&str; 3] = ["Invalid or unknown key", "unconfigurable", "Read-Only"];
    let is_structural = |error: &&Value| {
        let summary = error["summary"].to_string();
        error["address"].is_null() || READ_ONLY.iter().any(|words| summary.contains(words))
    };
    let describe = |d: &Value| format!("{} {} at {}", d["summary"], d["detail"], d["range"]);
    errors.iter().filter(is_structural).map(describe).collect()
}

/// Every error on writing must be a broken rule, in a field that the provider objects to as well.
fn ensure_provider_agrees(cases: &[Case], refusals: &[Vec<Refusal>], errors: &[Value]) -> Result {
    let mut objections: BTreeMap<&str, String> = BTreeMap::new();
    for error in errors {
        let address = error["address"].as_str().unwrap_or_default();
        let (summary, detail) = (&error["summary"], &error["detail"]);
        *objections.entry(address).or_default() +=
            &format!("{summary} {detail} {}\n", error["snippet"]["code"]);
    }
    let (mut accepted, mut confirmed, mut wrong) = (0, 0, Vec::new());
    for (case, refusals) in cases.iter().zip(refusals) {
        let module = case.ty.replace(' ', "_");
        let ty = case.ty.replace("Managed ", "").replace("Data ", "data.");
        let address = format!("module.{module}.{ty}.{}", case.name);
        let said = objections.get(&*address);
        accepted += usize::from(said.is_none());
        for refusal in refusals {
            if refusal.name == "broken-rule" && said.is_some_and(|it| is_about(it, refusal)) {
                confirmed += 1;
            } else {
                wrong.push(format!("{address}: {}: {}", refusal.path, refusal.message));
            }
        }
    }
    ensure!(
        wrong.is_empty(),
        "the provider does not confirm {} errors: {:#?}",
        wrong.len(),
        &wrong[..wrong.len().min(40)]
    );
    at_least("values that both accept", accepted, 1400)?;
    at_least("broken rules that the provider confirms", confirmed, 2600)
}

/// Whether the provider names the field, or a block around it: it looks no further into a block
/// that conflicts with another. A rule about several fields has them in its message.
fn is_about(objections: &str, refusal: &Refusal) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let quoted = refusal.message.split('`').skip(1).step_by(2);
    let names: Vec<&str> = (quoted
        .filter(|_| refusal.message.contains("set ") || refusal.message.contains(" needs ")))
    .chain([&*refusal.path])
    .flat_map(|path| path.split(|c| !is_word(c)))
    .filter(|name| name.starts_with(char::is_alphabetic))
    .collect();
    (objections.split(|c| !is_word(c))).any(|word| names.contains(&word))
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
            !structural_errors(&validation_errors(tofu, folder)?).is_empty(),
            "{fault:?} passes"
        );
    }
    Ok(())
}

/// A minimal and a full value.
fn cases((ty, schema): (&String, &Value)) -> [Case; 2] {
    let [minimal, mut full] = [false, true].map(|is_full| block(schema, is_full));
    // The SDK lists an optional `id` on everything, and then refuses one.
    if schema["attributes"]["id"]["computed"] == true {
        full.remove("id");
    }
    [("minimal", minimal), ("full", full)].map(|(name, value)| Case {
        ty: ty.clone(),
        name: name.to_owned(),
        value: value.into(),
    })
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

pub fn of_type(ty: &Value, is_full: bool) -> Value {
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
