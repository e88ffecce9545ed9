//! The small chart in `tests/goldens/schemas/shop`.

use std::os::unix::fs::PermissionsExt;

use anyhow::ensure;
use serde_json::Value;

use super::{Cases, Expected, shop, values_file, warning_names};
use crate::harness::{Context, Result, Run, at_least, files};

const TYPED: &str = r#"
tier: paid
labels: {tier: own, country: "no"}
cache: {enabled: true, port: 7000}
settings: {motto: "a: {{ b }}\n---\n'c'"}
"#;

const LAYER: &str = "{replicas: 2, settings: {debug: null}, image: {tag: '1.20'}}";

fn cases(context: &Context) -> Result<Cases<'_>> {
    let mut workspace = context.workspace("helm")?;
    workspace.generate("ironform-chart-shop", [shop(context)])?;
    let cases = include_str!("../../../programs/helm/shop.rs");
    Cases::build(
        context,
        workspace,
        "helm-shop",
        &["ironform-chart-shop"],
        cases,
    )
}

pub fn releases(context: &Context) -> Result {
    let (cases, chart) = (cases(context)?, shop(context));
    let folder = context.scratch("helm-releases")?;
    let (defaults, large) = (chart.join("values.yaml"), chart.join("values-large.yaml"));
    let typed = values_file(&folder, "typed", TYPED)?;
    let layer = values_file(&folder, "layer", LAYER)?;
    let patched = values_file(&folder, "patched", "replicas: 4")?;
    let monitored = ["--no-hooks", "--api-versions=monitoring.example.com/v1"];
    cases.create_namespace()?;

    let mut objects = 0;
    for (case, values, options) in [
        ("file", &[&*defaults][..], &["--no-hooks"][..]),
        ("file", &[&large], &["--no-hooks"]),
        ("layers", &[&large, &layer], &["--no-hooks"]),
        ("patched", &[&patched], &["--no-hooks"]),
        ("hooks", &[], &[]),
        ("typed", &[&typed], &monitored),
    ] {
        let expected = Expected {
            chart: &chart,
            values,
            options,
            without: &["web-drain", "web-restore"],
            placed: &["ConfigMap"],
        };
        let outcome = cases.compare(case, values.first().unwrap_or(&&*defaults), expected)?;
        let warnings = outcome.warnings;
        ensure!(warnings == ["left-out-hooks"], "{case}: {warnings:?}");
        objects += context.cluster()?.apply(&outcome.yaml)?.len();
        if case == "hooks" {
            let names = ["name: web-migrate", "settings:", "name: web-announce"];
            let order = names.map(|it| outcome.yaml.find(it));
            ensure!(order.is_sorted(), "the hooks are out of order");
        }
    }
    at_least("objects that equal Helm's and apply", objects, 29)?;

    for (case, name, words) in [
        (
            "random",
            "unstable-release",
            "Secret helm-shop/web: data.key",
        ),
        ("clock", "unstable-release", "metadata.annotations.rendered"),
        ("misshapen", "helm-warning", "image.tag"),
    ] {
        let printed = cases.run(case)?;
        let mut names = warning_names(&printed);
        names.retain(|it| it != "left-out-hooks");
        ensure!(
            names == [name] && printed["warnings"].to_string().contains(words),
            "{case} should warn of `{name}` with {words:?}: {:#}",
            printed["warnings"]
        );
    }
    Ok(())
}

/// Stands in for `helm`: notes all that another user of the machine could see, then runs the real one.
const WATCHER: &str = r#"#!/bin/sh
{ echo "arguments: $*"; env; find "$TMPDIR" -type f -exec cat {} +; } >> "$SEEN"
exec "$REAL_HELM" "$@"
"#;

pub fn failures(context: &Context) -> Result {
    let cases = cases(context)?;
    let folder = context.scratch("helm-failures")?;
    let without_helm = cases
        .command("secret")?
        .env("PATH", &folder)
        .run()?
        .parse()?;
    for (printed, words) in [
        (without_helm, "`helm` is not on PATH"),
        (cases.run("failing")?, "shop/templates/shop.yaml:2"),
        (cases.run("refused")?, "replicas"),
    ] {
        let text = printed["error"]["text"].as_str().unwrap_or_default();
        ensure!(
            printed["error"]["name"] == "failed-release"
                && [words, "release web", "src/main.rs"]
                    .iter()
                    .all(|it| text.contains(it))
                && !text.contains("weak-key")
                && printed["left"] == "",
            "this should be an error with {words:?}, no secret, and no objects: {printed:#}"
        );
    }
    let printed = cases.run("invalid")?;
    let text = printed["error"]["text"].as_str().unwrap_or_default();
    ensure!(
        text.starts_with("Deployment helm-shop/web: metadata.labels.team"),
        "a release's objects should be checked: {printed:#}"
    );

    let (watcher, seen) = (folder.join("bin/helm"), folder.join("seen"));
    let temporary = files::fresh_folder(folder.join("tmp"))?;
    files::write(&watcher, WATCHER)?;
    std::fs::set_permissions(&watcher, PermissionsExt::from_mode(0o755))?;
    let mut path = folder.join("bin:").into_os_string();
    path.push(context.tools()?.search_path());
    let printed: Value = (cases.command("secret")?.env("PATH", path))
        .env("REAL_HELM", context.tools()?.path().join("bin/helm"))
        .envs([("SEEN", &seen), ("TMPDIR", &temporary)])
        .run()?
        .parse()?;
    // `planted-secret` in Base64.
    let arrived = printed["yaml"].to_string().contains("cGxhbnRlZC1zZWNyZXQ=");
    ensure!(arrived, "the secret did not reach Helm: {printed:#}");
    let seen = String::from_utf8_lossy(&std::fs::read(seen)?).into_owned();
    at_least(
        "runs that were watched",
        seen.matches("arguments: template").count(),
        2,
    )?;
    ensure!(!seen.contains("planted-secret"), "a value could be seen");
    ensure!(
        files::below(temporary)?.is_empty(),
        "a file was left behind"
    );
    Ok(())
}
