//! The largest providers.

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::Check;
use crate::bench::measure::{Targets, measure, show};
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "scale-aws",
        "all of the aws provider compiles within 8 GiB",
        |context| whole(context, AWS, 2332),
    )
    .long(),
    Check::new(
        "scale-azurerm",
        "all of the azurerm provider compiles within 8 GiB",
        |context| whole(context, AZURERM, 1530),
    )
    .long(),
    Check::new(
        "scale-selection",
        "three aws resources compile by themselves, and a deep web ACL validates",
        selection,
    )
    .long(),
];

/// A provider's name and version.
type Pin = (&'static str, &'static str);

const AWS: Pin = ("aws", "6.46.0");
const AZURERM: Pin = ("azurerm", "4.74.0");

/// OpenTofu with the provider, and the provider's schema.
fn dump(context: &Context, (name, version): Pin) -> Result<(Terraform, String)> {
    let prefix = context.install(&[&format!("terraform-provider-{name}={version}")])?;
    let tofu = context.tofu()?.with_providers(&prefix)?;
    let file = tofu.dump_schema(&context.scratch("scale-schema")?, name, version)?;
    Ok((tofu, file.display().to_string()))
}

/// How many resources, data sources and ephemeral resources a generated crate has.
fn count_resources(folder: &std::path::Path) -> Result<usize> {
    let sources = files::below(folder.join("src"))?
        .into_iter()
        .map(files::read);
    let sources = sources.collect::<Result<Vec<_>>>()?;
    Ok(sources
        .iter()
        .filter(|source| source.contains("\nterraform_resource!"))
        .count())
}

/// Generates and builds all of a provider, which has at least `floor` resources.
fn whole(context: &Context, pin: Pin, floor: usize) -> Result {
    let (_, schema) = dump(context, pin)?;
    let mut workspace = context.workspace("scale")?;
    let folder = workspace.generate(pin.0, [&schema, "--schema-version", pin.1])?;

    let schema: Value = files::read(&schema)?.parse()?;
    let provider = (schema["provider_schemas"].as_object())
        .and_then(|providers| providers.values().next())
        .context("no provider")?;
    let sections = [
        "resource_schemas",
        "data_source_schemas",
        "ephemeral_resource_schemas",
    ];
    let expected: usize = sections
        .iter()
        .filter_map(|section| provider[section].as_object())
        .map(|all| all.len())
        .sum();
    let found = count_resources(&folder)?;
    ensure!(
        found == expected,
        "{found} of {expected} resources were generated"
    );
    at_least("resources and data sources", found, floor)?;

    workspace.check(&["--package", "ironform"])?;
    let usage = measure(
        workspace
            .cargo("build")?
            .args(["--quiet", "--all-features"]),
    )?;
    let mut targets = Targets::default();
    targets.at_most("GiB", show("cargo build", usage).mib / 1024.0, 8.0);
    targets.finish()
}

fn selection(context: &Context) -> Result {
    let (tofu, schema) = dump(context, AWS)?;
    let mut workspace = context.workspace("scale")?;
    let includes =
        ["aws_s3_bucket", "aws_vpc", "aws_wafv2_web_acl"].map(|name| format!("--include={name}"));
    let folder = workspace.generate("three", includes.iter().chain([&schema]))?;
    let found = count_resources(&folder)?;
    ensure!(found == 3, "{found} resources were generated");
    println!("        {} files", files::below(&folder)?.len());

    workspace.program(
        "web-acl",
        &["three"],
        include_str!("../../programs/web_acl.rs"),
    )?;
    let out = context.scratch("scale-selection")?;
    workspace.build("web-acl")?.arg(&out).run()?;
    for format in ["hcl", "json"] {
        tofu.init(&out.join(format))?;
        tofu.validate(&out.join(format))?;
    }
    Ok(())
}
