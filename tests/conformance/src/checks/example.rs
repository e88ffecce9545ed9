//! The example estate, as a project of its own outside the checkout.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::Check;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files, pins};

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
    /// `tofu` must have the version `google` of that provider.
    fn new(
        context: &'a Context,
        tofu: Terraform,
        google: &str,
        learns_rules: bool,
    ) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("user").tempdir()?;
        let example = Self {
            context,
            tofu,
            folder: files::fresh_folder(home.path().join("estate"))?,
            _home: home,
        };
        example.ironform("init")?.run()?;
        let rules = if learns_rules { "" } else { " --no-rules" };
        let includes = GOOGLE.split(' ').map(|it| format!("--include=google_{it}"));
        (example.ironform(&format!("add provider hashicorp/google {google}{rules}"))?)
            .args(includes)
            .arg("--include=data.google_client_config")
            .run()?;
        let kubernetes = pins::version("kubernetes")?;
        (example.ironform(&format!(
            "add provider hashicorp/kubernetes {kubernetes} --no-rules"
        ))?)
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
    let example = Example::new(context, context.tofu()?, pins::version("google")?, false)?;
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

/// Code that google 7.33.0 refuses: the file, the text that it goes after, the code, and the cause.
const REFUSED: [[&str; 4]; 2] = [
    [
        "src/environment.rs",
        ".region(REGION)",
        ".tpu_custom_endpoint(\"https://example.com/v1/\")",
        "provider.tpu_custom_endpoint",
    ],
    [
        "src/gke.rs",
        ".initial_node_count(1)",
        ".cluster_autoscaling_with(|a| a.resource_limits_with(|r| r.resource_type(\"cpu\")))",
        "google_container_cluster.cluster_autoscaling.resource_limits.maximum",
    ],
];

fn upgrade(context: &Context) -> Result {
    let tofu = context.tofu()?.with_provider(context, "google", "6.13.0")?;
    let tofu = tofu.with_provider(context, "google", "7.33.0")?;
    let example = Example::new(context, tofu, "6.13.0", true)?;
    let reports = context.scratch("example-upgrade")?;
    let upgrade = |name: &str, options: &str| -> Result<Value> {
        let mut command = example.ironform(&format!("upgrade google 7.33.0 {options}"))?;
        let markdown = reports.join(format!("{name}.md"));
        let report = command.arg("--report").arg(markdown).run()?;
        files::write(reports.join(format!("{name}.json")), &report)?;
        let report = report.parse()?;
        lists_only_what_is_used(&report, &example)?;
        Ok(report)
    };

    // The example has nothing that the compiler refuses, so it gets some for one run.
    for [file, text, code, _] in REFUSED {
        example.edit(file, text, &format!("{text}{code}"))?;
    }
    let report = upgrade("refused", "--format=json --dry-run --no-rules")?;
    let cause = |error: &Value| {
        let change = &report["changes"][error["change"].as_u64()? as usize];
        let is_listed = items(&change["used_at"]).any(|at| *at == error["at"]);
        change["schema_path"].as_str().filter(|_| is_listed)
    };
    let causes = BTreeSet::from_iter(items(&report["program"]["errors"]).map(cause));
    let expected = BTreeSet::from(REFUSED.map(|[.., cause]| Some(cause)));
    ensure!(
        causes == expected,
        "{causes:?} cause {:#}",
        report["program"]
    );
    for [file, _, code, _] in REFUSED {
        example.edit(file, code, "")?;
    }

    let report = upgrade("report", "--format=json")?;
    ensure!(
        report["program"]["writes"] == true,
        "{:#}",
        report["program"]
    );
    let lines = items(&report["changes"]).flat_map(|it| items(&it["used_at"]));
    let lines = BTreeSet::from_iter(lines.filter_map(Value::as_str));
    let (_, checked) = example.check("*/*")?;
    for error in items(&checked["diagnostics"]).filter(|it| it["severity"] == "error") {
        let said = error.to_string();
        ensure!(
            lines.iter().any(|it| said.contains(it)),
            "the report lacks {error}"
        );
    }
    let valid = items(&checked["parts"]).filter(|it| it["status"] == "valid");
    at_least("stacks that validate", valid.count(), 8)
}

/// The program must name each field on the way to a change. Only a new demand may be on one that is unset.
fn lists_only_what_is_used(report: &Value, example: &Example<'_>) -> Result {
    let mut program = String::new();
    for file in files::below(example.folder.join("src"))? {
        program += &files::read(file)?;
    }
    let words = program.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = BTreeSet::from_iter(words.map(|it| it.trim_end_matches("_with")));
    let affecting =
        Vec::from_iter(items(&report["changes"]).filter(|it| it["used_at"][0].is_string()));
    for &change in &affecting {
        let is_demand = change["class"] == "made-required"
            || change["class"] == "field-added" && change["breaks"]["configurations"] == true;
        let is_named = |place: &Value| {
            let path = place["schema_path"].as_str().unwrap_or_default();
            let mut names = path.rsplit('.').skip(usize::from(is_demand));
            names.all(|it| words.contains(it.trim_start_matches("google_")))
        };
        let mut places = items(&change["also_at"]).chain([change]);
        ensure!(places.any(is_named), "the program does not use {change}");
    }
    at_least("changes", items(&report["changes"]).count(), 100)?;
    at_least("those that affect the program", affecting.len(), 2)
}
