//! Charts as sources and releases of them, judged by Helm and an API server.

mod corpus;
mod provider;
mod pull;
mod shop;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, bail, ensure};
use serde_json::{Value, json};

use super::Check;
use super::kubernetes::read_with_kubectl;
use crate::harness::workspace::Workspace;
use crate::harness::{Context, Result, Run, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "helm-releases",
        "releases of a small chart equal `helm template`, warn where they should, and apply",
        shop::releases,
    ),
    Check::new(
        "helm-failures",
        "a missing `helm` and a failing template add nothing, and values stay out of files and arguments",
        shop::failures,
    ),
    Check::new(
        "helm-pull",
        "a chart is pinned from a repository, upgraded, and generated with neither it nor `helm`",
        pull::from_a_repository,
    ),
    Check::new(
        "helm-provider",
        "the real provider installs the pinned chart with expressions in its values, then plans no change",
        provider::installs,
    ),
    Check::new(
        "helm-corpus",
        "published charts compile, read their own values, and render as `helm template` does",
        corpus::releases,
    )
    .needs_corpus(),
];

/// As in `programs/helm/common.rs`.
const KUBERNETES_VERSION: &str = "1.33.2";

fn shop(context: &Context) -> PathBuf {
    context.root().join("tests/goldens/schemas/shop")
}

/// Gives `command` the pinned tools, a home of its own, and no cluster.
fn with_tools<'a>(context: &Context, command: &'a mut Command) -> Result<&'a mut Command> {
    let helm = helm(context)?;
    let variables = helm.get_envs().filter_map(|(name, it)| Some((name, it?)));
    Ok(command.env_clear().envs(variables))
}

fn helm(context: &Context) -> Result<Command> {
    let tools = context.tools()?;
    ensure!(
        tools.path().join("bin/helm").exists(),
        "{} has no helm; install kubernetes-helm there",
        tools.path().display()
    );
    let mut helm = tools.command("helm");
    helm.env("KUBECONFIG", tools.path().join("no-kubeconfig"));
    Ok(helm)
}

/// A program that is `programs/helm/common.rs` with some cases.
struct Cases<'a> {
    context: &'a Context,
    program: PathBuf,
    namespace: &'static str,
}

impl<'a> Cases<'a> {
    fn build(
        context: &'a Context,
        mut workspace: Workspace<'_>,
        name: &'static str,
        crates: &[&str],
        cases: &str,
    ) -> Result<Self> {
        let common = include_str!("../../../programs/helm/common.rs");
        workspace.program(name, crates, &format!("{common}\n{cases}"))?;
        let program = workspace.build_without_warnings(name)?;
        Ok(Self {
            context,
            program: program.get_program().into(),
            namespace: name,
        })
    }

    fn command(&self, case: &str) -> Result<Command> {
        let mut command = Command::new(&self.program);
        with_tools(self.context, &mut command)?.args([case, self.namespace]);
        Ok(command)
    }

    fn run(&self, case: &str) -> Result<Value> {
        Ok(self.command(case)?.run()?.parse()?)
    }

    fn create_namespace(&self) -> Result {
        let metadata = json!({"name": self.namespace});
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        (self.context.cluster()?.apply(&namespace.to_string())).map(drop)
    }

    /// Runs `case`, which may read `file`, and holds its objects against Helm's.
    fn compare(&self, case: &str, file: &Path, expected: Expected<'_>) -> Result<Outcome> {
        let printed: Value = self.command(case)?.arg(file).run()?.parse()?;
        let yaml = (printed["yaml"].as_str()).with_context(|| format!("{case}: {printed:#}"))?;
        let mut found = read_with_kubectl(self.context, &[yaml.to_owned()])?;

        let theirs = (helm(self.context)?.args(["template", "web"]))
            .arg(expected.chart)
            .args(["--include-crds", "--skip-tests"])
            .args(["--namespace", self.namespace])
            .args(["--kube-version", KUBERNETES_VERSION])
            .args(expected.options)
            .args(expected.values.iter().flat_map(|it| [Path::new("-f"), it]))
            .run()?;
        let mut wanted = read_with_kubectl(self.context, &[theirs])?;
        wanted.retain(|it| {
            !expected
                .without
                .iter()
                .any(|name| it["metadata"]["name"] == *name)
        });
        // `helm install` adds the namespace that `helm template` leaves out.
        for object in &mut wanted {
            if expected.placed.iter().any(|kind| object["kind"] == *kind)
                && object["metadata"]["namespace"].is_null()
            {
                object["metadata"]["namespace"] = self.namespace.into();
            }
        }

        for objects in [&mut found, &mut wanted] {
            objects.sort_by_key(|it| format!("{} {}", it["kind"], it["metadata"]["name"]));
        }
        if let Some((found, wanted)) = found.iter().zip(&wanted).find(|(a, b)| a != b) {
            bail!("{case}: Helm gives\n{wanted}\nbut the release has\n{found}");
        }
        let (count, wanted) = (found.len(), wanted.len());
        ensure!(count == wanted, "{case}: {count} objects, not {wanted}");
        Ok(Outcome {
            yaml: yaml.to_owned(),
            objects: count,
            warnings: warning_names(&printed),
        })
    }
}

/// How to get the same objects from `helm template`.
#[derive(Clone, Copy)]
struct Expected<'a> {
    chart: &'a Path,
    values: &'a [&'a Path],
    options: &'a [&'a str],
    /// The names of the hooks that Helm prints and the release leaves out.
    without: &'a [&'a str],
    /// The namespaced kinds whose templates may have no namespace.
    placed: &'a [&'a str],
}

struct Outcome {
    yaml: String,
    objects: usize,
    warnings: Vec<String>,
}

fn warning_names(printed: &Value) -> Vec<String> {
    let warnings = printed["warnings"].as_array().into_iter().flatten();
    (warnings.filter_map(|it| it["name"].as_str().map(str::to_owned))).collect()
}

fn values_file(folder: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let file = folder.join(format!("{name}.yaml"));
    files::write(&file, text).map(|()| file)
}
