//! This checkout against the release, which checked no rules and had a runtime of half the size.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;
use serde_json::json;

use super::compile;
use super::measure::{Targets, Usage, measure, show};
use crate::harness::git::{self, GET_HISTORY, RELEASE};
use crate::harness::{Context, Result, Run, files};

/// A version of the repository. Each needs a target folder of its own, since Cargo would confuse
/// packages that have the same name and the same path below different roots.
struct Checkout {
    root: PathBuf,
    builds: PathBuf,
}

pub fn check_google(context: &Context) -> Result {
    let checkouts = checkouts(context)?;
    let ratio = compare("cargo check", 3, &checkouts, |checkout| {
        let folder = checkout.root.join("generated/provider-google");
        let target = checkout.builds.join("target");
        compile::check(context, &folder, &target, "ironform-provider-google", &[])
    })?;
    let mut targets = Targets::default();
    targets.at_most("times the CPU", ratio, 1.1);
    targets.finish()
}

pub fn write(context: &Context) -> Result {
    let checkouts = checkouts(context)?;
    for checkout in &checkouts {
        build_programs(context, checkout)?;
    }
    let mut targets = Targets::default();
    for (program, format) in [
        ("networks", "hcl"),
        ("networks", "json"),
        ("deployments", "hcl"),
        ("deployments", "json"),
        ("deployments", "yaml"),
    ] {
        let what = format!("{program} as {format}");
        let ratio = compare(&what, 15, &checkouts, |checkout| {
            let mut program = Command::new(checkout.builds.join("target/release").join(program));
            let out = context.scratch("bench-write")?;
            measure(program.arg(out).args(["10000", format]))
        })?;
        targets.at_most("times the CPU", ratio, 1.25);
    }
    targets.finish()
}

const SHOP: &str = include_str!("programs/shop.rs");

pub fn first_build(context: &Context) -> Result {
    let checkouts = shops(context)?;
    let ratio = compare("first build", 3, &checkouts, |checkout| {
        files::fresh_folder(checkout.builds.join("shop/target"))?;
        measure(&mut in_shop(context, checkout, "build"))
    })?;
    let mut targets = Targets::default();
    targets.at_most("times the CPU", ratio, 1.05);
    targets.finish()
}

pub fn edit_and_run(context: &Context) -> Result {
    let checkouts = shops(context)?;
    for checkout in &checkouts {
        in_shop(context, checkout, "run").run()?;
    }
    let mut size = 50;
    let ratio = compare("edit and run", 9, &checkouts, |checkout| {
        size += 1;
        let edited = SHOP.replace("disk_size_gb(50)", &format!("disk_size_gb({size})"));
        ensure!(
            edited != SHOP,
            "the program has no `disk_size_gb(50)` to edit"
        );
        files::write(checkout.builds.join("shop/src/main.rs"), edited)?;
        measure(&mut in_shop(context, checkout, "run"))
    })?;
    let mut targets = Targets::default();
    targets.at_least("times less CPU", 1.0 / ratio, 1.25);
    targets.finish()
}

fn in_shop(context: &Context, checkout: &Checkout, subcommand: &str) -> Command {
    let mut cargo = context.cargo();
    (cargo.current_dir(checkout.builds.join("shop")))
        .args([subcommand, "--quiet"])
        .env_remove("CARGO_INCREMENTAL")
        .env_remove("CARGO_TARGET_DIR");
    cargo
}

/// Gives each checkout a project of the same program and manifest, with crates from its own command.
fn shops(context: &Context) -> Result<[Checkout; 2]> {
    let checkouts = checkouts(context)?;
    let mut released = context.cargo();
    (released.current_dir(&checkouts[0].root))
        .args([
            "run",
            "--quiet",
            "--package",
            "ironform-codegen",
            "--target-dir",
        ])
        .arg(checkouts[0].builds.join("target"))
        .arg("--");
    for (checkout, mut command) in checkouts.iter().zip([released, context.ironform()?]) {
        let folder = checkout.builds.join("shop");
        let mut manifest = "[package]\nname = \"shop\"\nedition = \"2024\"\n[workspace]\n\
            [profile.dev]\ndebug = false\n[dependencies]\nironform.path = \"ironform/runtime\"\n"
            .to_owned();
        let mut config = "format = 1\n".to_owned();
        for name in ["google", "kubernetes"] {
            manifest += &format!("ironform-provider-{name}.path = \"{name}\"\n");
            let dump = json!(checkout.root.join(format!("schemas/provider-{name}.json")));
            config += &format!(
                "[[source]]\nname = \"{name}\"\nfiles = [{dump}]\nout = \"{name}\"\n\
                 crate = \"ironform-provider-{name}\"\ninclude = {}\n",
                json!(imported(name))
            );
        }
        let versions = files::read(checkout.root.join("Cargo.lock"))?;
        for (file, text) in [
            ("Cargo.toml", &*manifest),
            ("Cargo.lock", &versions),
            ("ironform.toml", &config),
            ("src/main.rs", SHOP),
        ] {
            files::write(folder.join(file), text)?;
        }
        (command
            .args(["generate", "--config"])
            .arg(folder.join("ironform.toml")))
        .run()?;
        in_shop(context, checkout, "fetch").run()?;
    }
    Ok(checkouts)
}

/// The resources that the program imports from a provider, since the release cannot select by use.
fn imported(provider: &str) -> Vec<String> {
    let start = format!("use ironform_provider_{provider}::{{");
    let list = SHOP
        .split(&start)
        .nth(1)
        .and_then(|it| it.split('}').next());
    let paths = list.unwrap_or_default().split(',');
    (paths.filter_map(|path| Some(path.trim().rsplit_once("::")?.0)))
        .map(|module| match module.strip_prefix("data::") {
            Some(name) => format!("data.{provider}_{name}"),
            None => format!("{provider}_{module}"),
        })
        .collect()
}

/// The ratio of the least CPU times. The two take turns, so that a busy spell slows both.
fn compare(
    what: &str,
    runs: usize,
    checkouts: &[Checkout; 2],
    mut run: impl FnMut(&Checkout) -> Result<Usage>,
) -> Result<f64> {
    let mut least = [run(&checkouts[0])?, run(&checkouts[1])?];
    for _ in 1..runs {
        for (least, checkout) in least.iter_mut().zip(checkouts) {
            let usage = run(checkout)?;
            if usage.cpu < least.cpu {
                *least = usage;
            }
        }
    }
    let released = show(&format!("{what}, released"), least[0]);
    Ok(show(&format!("{what}, now"), least[1]).cpu / released.cpu)
}

/// The release, and then this one.
fn checkouts(context: &Context) -> Result<[Checkout; 2]> {
    ensure!(git::has_commit(context.root(), RELEASE), GET_HISTORY);
    let home = context.root().join("target/peers");
    let released = files::fresh_folder(home.join("release"))?;
    git::export(context.root(), RELEASE, &released)?;
    let checkout = |root: &Path, builds: &str| Checkout {
        root: root.to_owned(),
        builds: home.join(builds),
    };
    Ok([
        checkout(&released, "release-builds"),
        checkout(context.root(), "current-builds"),
    ])
}

fn build_programs(context: &Context, checkout: &Checkout) -> Result {
    let path = |folder: &str| json!(checkout.root.join(folder));
    let manifest = format!(
        "[package]\nname = \"programs\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         ironform.path = {}\nironform-k8s.path = {}\nironform-provider-kubernetes.path = {}\n\
         ironform-provider-google = {{ path = {}, features = [\"compute\"] }}\n",
        path("runtime"),
        path("generated/k8s"),
        path("generated/provider-kubernetes"),
        path("generated/provider-google"),
    );
    let versions = files::read(checkout.root.join("Cargo.lock"))?;
    for (file, text) in [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", &versions),
        ("src/bin/networks.rs", include_str!("programs/networks.rs")),
        (
            "src/bin/deployments.rs",
            include_str!("programs/deployments.rs"),
        ),
    ] {
        files::write(checkout.builds.join(file), text)?;
    }
    (context.cargo().current_dir(&checkout.builds))
        .args(["build", "--release", "--target-dir", "target"])
        .run()
        .map(drop)
}
