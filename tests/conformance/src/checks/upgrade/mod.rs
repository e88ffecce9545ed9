//! Real upgrades, each in a scratch copy of the pins.

mod facts;
mod green;
mod impact;
mod small;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use self::facts::{agree, azure_facts, cluster_facts, provider_facts, reported};
use super::Check;
use crate::harness::workspace::Workspace;
use crate::harness::{Context, Result, Run, files, pins};

pub const CHECKS: &[Check] = &[
    Check::new(
        "upgrade-workflows",
        "actionlint accepts the GitHub workflows",
        workflows,
    ),
    Check::new(
        "upgrade-kubernetes-minor",
        "provider 2.37.1 to 2.38.0, through OpenTofu",
        |context| kubernetes(context, "2.38.0", "tofu"),
    ),
    Check::new(
        "upgrade-kubernetes-major",
        "provider 2.37.1 to 3.0.1, through Terraform",
        |context| kubernetes(context, "3.0.1", "terraform"),
    ),
    Check::new("upgrade-aks", "AKS 2023-08-01 to 2024-02-01", aks).needs_corpus(),
    Check::new(
        "upgrade-azure",
        "a user's storage and Key Vault move to 2026, and Ironform's corrections follow",
        azure,
    )
    .needs_corpus(),
    Check::new(
        "upgrade-google",
        "provider 6.13.0 to 6.14.0, which changes only what the schema does",
        google,
    )
    .long(),
    Check::new(
        "upgrade-impact",
        "the report has the lines that use a module's and a chart's changes",
        impact::check,
    )
    .long(),
    Check::new(
        "upgrade-green",
        "`.ci/run` passes in a copy whose providers have moved",
        green::check,
    )
    .long(),
    Check::new(
        "upgrade-cluster",
        "Kubernetes 1.33.4 to 1.34.3, through kubectl",
        cluster,
    )
    .long(),
];

fn workflows(context: &Context) -> Result {
    let project = context.scratch("upgrade-workflows")?;
    // This makes it the root of a repository.
    files::write(project.join(".git/HEAD"), "")?;
    files::write(project.join("ironform.toml"), "format = 1\n")?;
    context
        .ironform()?
        .args(["init", "--github"])
        .arg(&project)
        .run()?;
    let mut workflows = files::below(context.root().join(".github/workflows"))?;
    workflows.extend(files::below(project.join(".github/workflows"))?);
    crate::harness::at_least("workflows", workflows.len(), 4)?;
    let mut actionlint = context.tools()?.command("actionlint");
    actionlint.args(workflows).run().map(drop)
}

/// A copy of `schemas/`, whose crates go beside it.
struct Pins<'a> {
    context: &'a Context,
    workspace: Workspace<'a>,
    schemas: PathBuf,
}

impl<'a> Pins<'a> {
    fn copy(context: &'a Context, name: &str) -> Result<Self> {
        let workspace = context.workspace(name)?;
        let schemas = files::fresh_folder(workspace.folder().join("schemas"))?;
        files::copy_folder(context.root().join("schemas"), &schemas)?;
        let runtime = json!(context.root().join("runtime")).to_string();
        let config = schemas.join("ironform.toml");
        files::write(
            &config,
            files::read(&config)?.replace("\"../runtime\"", &runtime),
        )?;
        Ok(Self {
            context,
            workspace,
            schemas,
        })
    }

    fn upgrade(&self, source: &str, version: &str) -> Result<Command> {
        let mut ironform = self.context.ironform()?;
        (ironform.current_dir(&self.schemas))
            .args(["upgrade", source, version])
            .args(["--format=json", "--report=report.md"]);
        Ok(ironform)
    }

    /// Moves a provider, which the real tool dumps, and gives the report.
    fn move_provider(&self, name: &str, version: &str, options: &[&str]) -> Result<Value> {
        let mirror = self
            .context
            .tofu()?
            .with_provider(self.context, name, version)?;
        let mut upgrade = self.upgrade(name, version)?;
        upgrade.env("KUBECONFIG", self.schemas.join("kubeconfig"));
        Ok(mirror.configure(upgrade.args(options)).run()?.parse()?)
    }

    /// The checks compare two versions that are known to differ, wherever the pin has gone since.
    fn start_at(&self, name: &str, version: &str, options: &[&str]) -> Result {
        if pins::version(name)? != version {
            self.move_provider(name, version, options)?;
        }
        Ok(())
    }

    /// Checks that the pin, the snapshot and the code agree, that the code compiles, and that the
    /// report is short enough for a pull request.
    fn verify(&mut self, source: &str, version: &str, folder: &str, features: &str) -> Result {
        let report = files::read(self.schemas.join("report.md"))?;
        ensure!(
            report.len() < 65_536,
            "the report does not fit a pull request"
        );
        println!("        {}", report.lines().nth(2).unwrap_or_default());
        let config = files::read(self.schemas.join("ironform.toml"))?;
        ensure!(
            config.contains(&format!("version = \"{version}\"")),
            "{config}"
        );
        (self.context.ironform()?.current_dir(&self.schemas))
            .args(["generate", "--check", "--source", source])
            .run()?;
        self.workspace.member(&format!("generated/{folder}"));
        self.workspace.check(&["--features", features])
    }
}

fn kubernetes(context: &Context, version: &str, program: &str) -> Result {
    let mut pins = Pins::copy(context, &format!("upgrade-kubernetes-{version}"))?;
    let options = ["--no-rules", "--terraform", program];
    pins.start_at("kubernetes", "2.37.1", &options)?;
    provider(&mut pins, "kubernetes", version, &options)
}

/// The rules are learnt, since they are a part of the pull request.
fn google(context: &Context) -> Result {
    let versions @ [old, new] = ["6.13.0", "6.14.0"];
    let mut pins = Pins::copy(context, "upgrade-google")?;
    pins.start_at("google", old, &[])?;
    (context.ironform()?.current_dir(&pins.schemas))
        .args(["generate", "--source", "google"])
        .run()?;
    let (before, after) = (context.scratch("upgrade-google")?, pins.workspace.folder());
    files::copy_folder(&after, &before)?;
    provider(&mut pins, "google", new, &[])?;
    std::fs::remove_file(pins.schemas.join("report.md"))?;
    small::judge([&before, &after], "google", versions)
}

fn provider(pins: &mut Pins<'_>, name: &str, version: &str, options: &[&str]) -> Result {
    let dump = pins.schemas.join(format!("provider-{name}.json"));
    let old = provider_facts(&dump)?;
    let changes = reported(&pins.move_provider(name, version, options)?);
    agree(&changes, &old, &provider_facts(&dump)?)?;

    // Only the services that changed are compiled: all of a large provider would take minutes.
    let folder = format!("provider-{name}");
    let manifest = files::read(
        pins.schemas
            .join(format!("../generated/{folder}/Cargo.toml")),
    )?;
    let services: BTreeSet<&str> = (changes.iter())
        .filter_map(|(_, path)| {
            path.split(['_', '.'])
                .skip_while(|word| *word != name)
                .nth(1)
        })
        .filter(|service| manifest.contains(&format!("\n{service} = []")))
        .collect();
    ensure!(
        !services.is_empty() || manifest.contains("\nall = []"),
        "no service has changed, so none would be compiled"
    );
    pins.verify(name, version, &folder, &Vec::from_iter(services).join(","))
}

fn cluster(context: &Context) -> Result {
    let mut pins = Pins::copy(context, "upgrade-cluster")?;
    let snapshot = pins.schemas.join("kubernetes");
    let upgrade = |version: &str, kubeconfig: PathBuf| -> Result<Value> {
        let mut upgrade = pins.upgrade("k8s", version)?;
        (upgrade.env("PATH", context.tools()?.search_path()))
            .env("HOME", &pins.schemas)
            .env("KUBECONFIG", kubeconfig);
        Ok(upgrade.run()?.parse()?)
    };
    let older = context.install(&["kubernetes-server=1.33.4"])?;
    let server = context.own_cluster("upgrade-cluster-old", &older)?;
    let refusal = upgrade("1.34.3", server.kubeconfig()).err();
    let refusal = refusal.context("a cluster of another version was accepted")?;
    ensure!(
        refusal.to_string().contains("runs Kubernetes 1.33.4"),
        refusal
    );
    upgrade("1.33.4", server.kubeconfig())?;
    drop(server);
    let old = cluster_facts(&snapshot)?;

    // Not the shared server, which has other checks' CRDs.
    let server = context.own_cluster("upgrade-cluster-new", context.tools()?)?;
    let report = upgrade("1.34.3", server.kubeconfig())?;
    drop(server);
    agree(&reported(&report), &old, &cluster_facts(&snapshot)?)?;
    let texts = |folder: &Path| -> Result<Vec<String>> {
        files::below(folder)?.iter().map(files::read).collect()
    };
    let pinned = texts(&context.root().join("schemas/kubernetes"))?;
    ensure!(
        texts(&snapshot)? == pinned,
        "the snapshot is not the pinned one"
    );
    pins.verify("k8s", "1.34.3", "k8s", "")
}

fn azure(context: &Context) -> Result {
    let project = context.scratch("upgrade-azure")?;
    let runtime = json!(context.root().join("runtime"));
    files::write(
        project.join("ironform.toml"),
        format!("format = 1\nruntime = {runtime}\n"),
    )?;
    let hides_secret = |version: &str| -> Result {
        let file = format!("generated/azure/src/key_vault/{version}/models/secret_properties.rs");
        let code = files::read(project.join(file))?;
        let row = code
            .lines()
            .find(|it| it.contains("Field::") && it.contains("(\"value\")"));
        ensure!(
            row.is_some_and(|it| it.contains(".sensitive()")),
            "{version} shows a secret: {row:?}"
        );
        Ok(())
    };
    let pinned = ["keyvault", "storage"].map(|it| context.root().join("schemas/azure").join(it));
    (context.ironform()?.current_dir(&project))
        .args(["add", "azure", "--name=azure"])
        .args(pinned)
        .run()?;
    hides_secret("v2023_07_01")?;
    let report = (context.ironform()?.current_dir(&project))
        .args(["upgrade", "azure", "2026", "--format=json", "--from"])
        .arg(context.corpus("corpus/azure-types")?)
        .run()?;
    hides_secret("v2026_02_01")?;
    let changes = reported(&report.parse()?);
    let moved = changes
        .iter()
        .filter(|(class, _)| class == "api-version-changed");
    crate::harness::at_least("resource types that moved", moved.count(), 20)
}

fn aks(context: &Context) -> Result {
    let unpacked = context.scratch("upgrade-aks")?;
    let archive = context.corpus("azure/types-0.2.698.tar.xz")?;
    (Command::new("tar").arg("-xf").arg(archive))
        .args(["--wildcards", "*microsoft.containerservice/*"])
        .current_dir(&unpacked)
        .run()?;
    let all = files::below(&unpacked)?;
    let [old, new] = ["2023-08-01", "2024-02-01"].map(|version| {
        let name = format!("microsoft.containerservice/{version}/types.json");
        let found = all.iter().find(|file| file.ends_with(&name));
        found.with_context(|| format!("the archive has no {name}"))
    });
    let (old, new) = (old?, new?);

    // The source holds other services too, which stay as they are.
    let mut pins = Pins::copy(context, "upgrade-aks")?;
    let upgrade = |version: &str, types: &Path| -> Result<String> {
        let offer = files::fresh_folder(unpacked.join("offer"))?;
        files::copy_folder(pins.schemas.join("azure"), &offer)?;
        let service = offer.join("containerservice/microsoft.containerservice");
        let file = files::fresh_folder(service)?
            .join(version)
            .join("types.json");
        files::write(file, files::read(types)?)?;
        pins.upgrade("azure", version)?
            .arg("--from")
            .arg(offer)
            .run()
    };
    upgrade("2023-08-01", old)?;
    let report = upgrade("2024-02-01", new)?;
    let changes = reported(&report.parse()?);
    let moved = "Microsoft.ContainerService/managedClusters@2023-08-01";
    ensure!(
        changes.contains(&("api-version-changed".into(), moved.into())),
        "the report does not say that {moved} has moved"
    );
    let unversioned = |path: &str| {
        (path.replace("@2023-08-01", "").replace("@2024-02-01", ""))
            .replace("Microsoft.ContainerService.", "")
    };
    let changes = changes
        .iter()
        .map(|(class, path)| (class.clone(), unversioned(path)));
    agree(&changes.collect(), &azure_facts(old)?, &azure_facts(new)?)?;
    pins.verify("azure", "2024-02-01", "azure", "container-service")
}
