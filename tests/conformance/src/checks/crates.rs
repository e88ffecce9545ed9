//! The checked-in crates, beyond what clippy sees when it checks them with all their features.

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::Check;
use crate::harness::{Context, Result, Run, at_least};

pub const CHECKS: &[Check] = &[
    Check::new(
        "crates-features",
        "each feature compiles alone, with no warnings",
        features,
    )
    .long(),
    Check::new(
        "crates-docs",
        "rustdoc has no warnings, and finds no doctests in descriptions",
        docs,
    )
    .long(),
];

/// The name and the features of each package in a folder below `generated/` or `goldens/`.
fn generated_packages(context: &Context) -> Result<Vec<(String, Vec<String>)>> {
    let metadata: Value = context
        .cargo()
        .args(["metadata", "--no-deps", "--format-version=1"])
        .run()?
        .parse()?;
    let mut packages = Vec::new();
    for package in metadata["packages"].as_array().context("no packages")? {
        let manifest = package["manifest_path"].as_str().context("no manifest")?;
        let below = std::path::Path::new(manifest).strip_prefix(context.root())?;
        if below.starts_with("generated") || below.starts_with("tests/goldens") {
            let features = package["features"]
                .as_object()
                .context("no features")?
                .keys();
            let features = features.filter(|name| !["all", "default"].contains(&name.as_str()));
            packages.push((
                package["name"].as_str().context("no name")?.to_owned(),
                features.cloned().collect(),
            ));
        }
    }
    at_least("packages", packages.len(), 10)?;
    Ok(packages)
}

fn features(context: &Context) -> Result {
    let packages = generated_packages(context)?;
    let count = packages.iter().map(|(_, features)| features.len()).sum();
    at_least("features", count, 123)?;
    for (package, features) in packages {
        for feature in features.iter().map(String::as_str).chain([""]) {
            let mut check = context.cargo();
            check
                .env("CARGO_INCREMENTAL", "0")
                .args(["check", "--quiet", "--message-format=json"]);
            let events = check
                .args(["--package", &package, "--features", feature])
                .run()?;
            ensure!(
                !events.contains(r#""level":"warning""#),
                "{package} has warnings with the feature `{feature}`"
            );
        }
        println!("        {package}: {} features", features.len());
    }
    Ok(())
}

fn docs(context: &Context) -> Result {
    for (package, _) in generated_packages(context)? {
        let cargo = |arguments: &[&str]| {
            let mut cargo = context.cargo();
            cargo
                .env("RUSTDOCFLAGS", "-D warnings")
                .env("CARGO_INCREMENTAL", "0");
            cargo
                .args(arguments)
                .args(["--package", &package, "--all-features"])
                .run()
        };
        cargo(&["doc", "--no-deps"])?;
        ensure!(
            cargo(&["test", "--doc"])?.contains("running 0 tests"),
            "{package} has doctests"
        );
    }
    Ok(())
}
