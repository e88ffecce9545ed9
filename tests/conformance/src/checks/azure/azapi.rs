//! azapi stacks, without the provider.
//!
//! OpenTofu parses each stack as it is. Then each `azapi_resource` is turned into an output, so
//! that OpenTofu evaluates its arguments, and the request that azapi's documentation says those
//! make is compared with the template's resource.

use std::path::Path;

use anyhow::{Context as _, ensure};
use serde_json::{Map, Value, json};

use super::templates::written_by;
use crate::harness::{Context, Result, at_least, files};

/// An expression of the template, and the one that means the same in the stack.
type Counterparts = (&'static str, &'static str);

/// Each example's name, its number of resources, and its expressions.
const EXAMPLES: [(&str, usize, &[Counterparts]); 2] = [
    (
        "azure_storage_classes",
        5,
        &[("parameters('secret')", "var.secret")],
    ),
    (
        "azure_aks",
        8,
        &[
            ("parameters('location')", "var.location"),
            ("parameters('password')", "var.password"),
            ("subscription().tenantId", "var.tenant"),
            ("resourceGroup().id", "var.group"),
            (
                "subscriptionResourceId('Microsoft.Authorization/roleDefinitions', \
                 '4633458b-17de-408a-b874-0445c86b69e6')",
                "/subscriptions/${var.subscription}/providers/Microsoft.Authorization\
                 /roleDefinitions/4633458b-17de-408a-b874-0445c86b69e6",
            ),
            (
                "resourceId('Microsoft.Network/virtualNetworks', 'shop')",
                "azapi_resource.network.id",
            ),
            (
                "resourceId('Microsoft.Network/virtualNetworks/subnets', 'shop', 'nodes')",
                "azapi_resource.nodes.id",
            ),
            (
                "resourceId('Microsoft.ContainerService/managedClusters', 'shop')",
                "azapi_resource.cluster.id",
            ),
            (
                "resourceId('Microsoft.KeyVault/vaults', 'shop-secrets')",
                "azapi_resource.vault.id",
            ),
            (
                "resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', 'shop')",
                "azapi_resource.identity.id",
            ),
            (
                "reference(resourceId('Microsoft.ManagedIdentity/userAssignedIdentities', 'shop'))\
                 .principalId",
                "azapi_resource.identity.output.properties.principalId",
            ),
        ],
    ),
];

pub fn bodies(context: &Context) -> Result {
    let tofu = context.tofu()?;
    for (example, floor, expressions) in EXAMPLES {
        let out = written_by(context, example)?;
        let template: Value = files::read(out.join("azuredeploy.json"))?.parse()?;
        let resources = template["resources"].as_array().context("no resources")?;
        let expected = resources.iter().map(|it| arm_request(it, expressions));
        let expected = expected.collect::<Result<Map<_, _>>>()?;
        at_least(&format!("resources of {example}"), expected.len(), floor)?;

        tofu.fmt_check(&out.join("hcl"))?;
        for (format, file) in [("hcl", "main.tf"), ("json", "main.tf.json")] {
            let providers = tofu.run(&out.join(format), "providers", &[])?;
            ensure!(providers.contains("/azure/azapi] ~> 2."), "{providers}");

            let source = files::read(out.join(format).join(file))?;
            let mut outputs = match format {
                "hcl" => hcl_outputs(&source),
                _ => json_outputs(&source)?,
            };
            let mut locals = Map::new();
            for (number, (_, reference)) in expressions.iter().enumerate() {
                let local = match reference.starts_with('/') {
                    // Text in quotes, not a reference.
                    true => format!("${{local.value{number}}}"),
                    false => format!("local.value{number}"),
                };
                outputs = outputs.replace(reference, &local);
                locals.insert(format!("value{number}"), stand_in(number));
            }
            let folder = out.join(format!("{format}-evaluated"));
            files::write(folder.join(file), outputs)?;
            files::write(
                folder.join("locals.tf.json"),
                json!({"locals": locals}).to_string(),
            )?;
            let actual = evaluate(context, &folder)?;
            ensure!(
                actual == expected,
                "{example}: the {format} gives\n{:#}\nbut the template has\n{:#}",
                Value::from(actual),
                Value::from(expected)
            );
        }
    }
    Ok(())
}

/// Takes the place of an expression on both sides, since only Azure could evaluate it.
fn stand_in(number: usize) -> Value {
    format!("expression {number}").into()
}

/// Rewrites each `azapi_resource` as an output whose value is its arguments.
fn hcl_outputs(source: &str) -> String {
    let mut outputs = String::new();
    let mut is_inside = false;
    for line in source.lines() {
        if let Some(name) = line.strip_prefix("resource \"azapi_resource\" ") {
            is_inside = true;
            outputs += &format!("output {name}\nvalue = {{\n");
        } else if is_inside {
            is_inside = line != "}";
            outputs += if line == "  identity {" {
                "identity = {"
            } else {
                line
            };
            outputs += if is_inside { "\n" } else { "\n}\n" };
        }
    }
    outputs
}

fn json_outputs(source: &str) -> Result<String> {
    let source: Value = source.parse()?;
    let resources = source["resource"]["azapi_resource"].as_object();
    let outputs = resources.context("no azapi_resource")?.iter();
    let outputs = outputs.map(|(name, value)| (name.clone(), json!({"value": value})));
    Ok(json!({"output": outputs.collect::<Map<_, _>>()}).to_string())
}

fn evaluate(context: &Context, folder: &Path) -> Result<Map<String, Value>> {
    let tofu = context.tofu()?;
    tofu.run(folder, "apply", &["-auto-approve"])?;
    let outputs: Map<String, Value> = tofu.run(folder, "output", &["-json"])?.parse()?;
    outputs
        .values()
        .map(|it| azapi_request(&it["value"]))
        .collect()
}

/// The resource's type and own name, and what is sent for it.
fn azapi_request(arguments: &Value) -> Result<(String, Value)> {
    let mut body = json!({});
    for part in ["body", "sensitive_body"]
        .iter()
        .filter_map(|it| arguments.get(it))
    {
        merge_patch(&mut body, part);
    }
    for key in ["location", "tags"] {
        if let Some(value) = arguments.get(key) {
            body[key] = value.clone();
        }
    }
    if let Some(block) = arguments.get("identity") {
        let block = block.get(0).unwrap_or(block);
        body["identity"]["type"] = block["type"].clone();
        for id in block["identity_ids"].as_array().into_iter().flatten() {
            body["identity"]["userAssignedIdentities"][text(id)?] = json!({});
        }
    }
    ensure!(
        arguments["parent_id"].is_string(),
        "no parent_id in {arguments}"
    );
    let (ty, name) = (text(&arguments["type"])?, text(&arguments["name"])?);
    Ok((format!("{ty} {name}"), body))
}

fn merge_patch(target: &mut Value, patch: &Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                merge_patch(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, patch) => *target = patch.clone(),
    }
}

fn arm_request(resource: &Value, expressions: &[(&str, &str)]) -> Result<(String, Value)> {
    let mut body = resource.as_object().context("not a resource")?.clone();
    body.retain(|key, _| !["type", "apiVersion", "name", "scope", "dependsOn"].contains(&&**key));
    let (ty, version) = (text(&resource["type"])?, text(&resource["apiVersion"])?);
    let name = text(&resource["name"])?
        .rsplit('/')
        .next()
        .unwrap_or_default();
    Ok((
        format!("{ty}@{version} {name}"),
        as_arm_reads(&body.into(), expressions)?,
    ))
}

/// `value` with ARM's escape `[[` undone, and with a stand-in for each expression.
fn as_arm_reads(value: &Value, expressions: &[(&str, &str)]) -> Result<Value> {
    let read = |value: &Value| as_arm_reads(value, expressions);
    Ok(match value {
        Value::String(text) => match text.strip_prefix('[').filter(|it| it.ends_with(']')) {
            None => value.clone(),
            Some(escaped) if escaped.starts_with('[') => escaped.into(),
            Some(_) => {
                let mut known = expressions.iter();
                let number = known.position(|(arm, _)| format!("[{arm}]") == *text);
                stand_in(number.with_context(|| format!("{text} has no counterpart"))?)
            }
        },
        Value::Array(items) => items.iter().map(read).collect::<Result<_>>()?,
        Value::Object(members) => {
            let mut object = Map::new();
            for (key, member) in members {
                object.insert(
                    text(&read(&key.as_str().into())?)?.to_owned(),
                    read(member)?,
                );
            }
            object.into()
        }
        _ => value.clone(),
    })
}

fn text(value: &Value) -> Result<&str> {
    value
        .as_str()
        .with_context(|| format!("{value} is not a string"))
}
