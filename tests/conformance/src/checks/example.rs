//! The example estate, as a project of its own outside the checkout.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::Check;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "example-check",
        "`ironform check` passes the example estate, and shows a mistake at its line of Rust",
        check,
    ),
    Check::new(
        "example-upgrade",
        "the report of google 7.33.0 has what the example uses, and all that is then refused",
        upgrade,
    )
    .long(),
];

const GOOGLE: &str = "compute_global_address compute_network compute_router compute_router_nat \
    compute_subnetwork container_cluster container_node_pool project_iam_member service_account \
    service_networking_connection sql_database sql_database_instance sql_user storage_bucket";

struct Example<'a> {
    context: &'a Context,
    tofu: Terraform,
    folder: PathBuf,
    _home: tempfile::TempDir,
}

impl<'a> Example<'a> {
    fn new(context: &'a Context, learns_rules: bool) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("user").tempdir()?;
        let example = Self {
            context,
            tofu: context.tofu()?,
            folder: files::fresh_folder(home.path().join("estate"))?,
            _home: home,
        };
        example.ironform("init")?.run()?;
        let rules = if learns_rules { "" } else { " --no-rules" };
        let includes = GOOGLE.split(' ').map(|it| format!("--include=google_{it}"));
        (example.ironform(&format!("add provider hashicorp/google 6.13.0{rules}"))?)
            .args(includes)
            .arg("--include=data.google_client_config")
            .run()?;
        (example.ironform("add provider hashicorp/kubernetes 2.37.1 --no-rules")?)
            .args([
                "--include=kubernetes_namespace_v1",
                "--include=kubernetes_secret_v1",
            ])
            .run()?;
        example.ironform("add constructs")?.run()?;
        example.ironform("add k8s")?.run()?;
        files::copy_folder(
            context.root().join("examples/estate/src"),
            example.folder.join("src"),
        )?;
        Ok(example)
    }

    fn ironform(&self, arguments: &str) -> Result<Command> {
        let mut command = self.context.ironform()?;
        self.tofu.configure(self.context.share_builds(&mut command));
        (command.current_dir(&self.folder).args(arguments.split(' ')))
            .env("KUBECONFIG", self.folder.join("kubeconfig"));
        Ok(command)
    }

    fn edit(&self, file: &str, old: &str, new: &str) -> Result {
        let text = files::read(self.folder.join(file))?;
        ensure!(text.contains(old), "{file} lacks `{old}`");
        files::write(self.folder.join(file), text.replacen(old, new, 1))
    }

    /// Whether `check` passes, and its report.
    fn check(&self, parts: &str) -> Result<(bool, Value)> {
        let output = self
            .ironform(&format!("check --format=json {parts}"))?
            .output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let report = serde_json::from_slice(&output.stdout).with_context(|| said.into_owned())?;
        Ok((output.status.success(), report))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn check(context: &Context) -> Result {
    let example = Example::new(context, false)?;
    let (passes, report) = example.check("*/*")?;
    ensure!(passes, "{report:#}");
    let valid = items(&report["parts"]).filter(|it| it["status"] == "valid");
    at_least("stacks that validate", valid.count(), 8)?;

    // With no rules learnt, only the provider knows of this.
    example.edit("src/gke.rs", "\"REGULAR\"", "\"REGULRA\"")?;
    let (passes, report) = example.check("prod/gke")?;
    let said = report.to_string();
    ensure!(
        !passes && said.contains("src/gke.rs") && said.contains("release_channel"),
        "{report:#}"
    );
    Ok(())
}

fn upgrade(context: &Context) -> Result {
    let mut example = Example::new(context, true)?;
    let offer = context.install(&["terraform-provider-google=7.33.0"])?;
    example.tofu = context.tofu()?.with_providers(&offer)?;
    let report = example
        .ironform("upgrade google 7.33.0 --format=json --report=report.md")?
        .run()?;
    files::write(
        context.scratch("example-upgrade")?.join("report.md"),
        files::read(example.folder.join("report.md"))?,
    )?;
    let report: Value = report.parse()?;

    let mut program = String::new();
    for file in files::below(example.folder.join("src"))? {
        program += &files::read(file)?;
    }
    let mut lines = BTreeSet::new();
    for change in items(&report["changes"]).filter(|it| it["used_at"][0].is_string()) {
        let name = change["rust_path"]
            .as_str()
            .and_then(|it| it.rsplit("::").next());
        let is_named = name.is_some_and(|it| program.contains(it.trim_start_matches("r#")));
        let is_demand = change["breaks"]["configurations"] == true;
        ensure!(is_named || is_demand, "the program does not use {change}");
        lines.extend(items(&change["used_at"]).filter_map(Value::as_str));
    }
    at_least("changes", items(&report["changes"]).count(), 100)?;
    println!("        lines that are affected: {}", lines.len());

    for error in items(&report["program"]["errors"]) {
        ensure!(error["change"].is_u64(), "no change accounts for {error}");
    }
    if report["program"]["writes"] == true {
        let (_, checked) = example.check("*/*")?;
        for error in items(&checked["diagnostics"]).filter(|it| it["severity"] == "error") {
            let said = error.to_string();
            ensure!(
                lines.iter().any(|it| said.contains(it)),
                "the report lacks {error}"
            );
        }
    }
    Ok(())
}
