//! Manifests in and out, judged by kubectl and an API server.

mod client;
mod corpus;
mod order;
mod overlays;
mod provider;
mod rules;
mod text;

use anyhow::bail;
use serde_json::{Value, json};

use super::Check;
use crate::harness::{Context, Result, Run};

pub const CHECKS: &[Check] = &[
    Check::new(
        "kubernetes-fixtures",
        "each fixture of a served kind comes back as the same data",
        corpus::fixtures,
    )
    .needs_corpus(),
    Check::new(
        "kubernetes-manifests",
        "kubectl sees the same data in published manifests and in what a chart makes of them",
        corpus::manifests,
    )
    .needs_corpus(),
    Check::new(
        "kubernetes-nonconforming",
        "each faulty manifest gets an error that names its fields",
        corpus::nonconforming,
    )
    .needs_corpus(),
    Check::new(
        "kubernetes-strings",
        "random strings and YAML look-alikes come back unchanged from a server",
        text::strings,
    ),
    Check::new(
        "kubernetes-reading",
        "`from_yaml` and kubectl give the same meaning to scalars, anchors and streams",
        text::reading,
    ),
    Check::new(
        "kubernetes-rules",
        "a chart and a server agree on which names, labels, selectors and schedules are valid",
        rules::agreement,
    ),
    Check::new(
        "kubernetes-scopes",
        "a chart's namespace goes on exactly the kinds that a server calls namespaced",
        rules::scopes,
    ),
    Check::new(
        "kubernetes-order",
        "objects that a server refuses as they were added apply as a file and as a folder",
        order::applies_cleanly,
    ),
    Check::new(
        "kubernetes-merges",
        "seeded strategic merges give what `kubectl patch --local` gives",
        overlays::merges,
    ),
    Check::new(
        "kubernetes-overlays",
        "kustomizations, namespaces and images give what kustomize gives",
        overlays::kustomize,
    )
    .needs_corpus(),
    Check::new(
        "kubernetes-provider",
        "the real provider applies every construct and common kind, then plans no change, and shows no secret",
        provider::applies_and_settles,
    ),
    Check::new(
        "kubernetes-kube-client",
        "the guide's program for the `kube` crate compiles, and stores its objects in a server",
        client::guide,
    )
    .long(),
];

/// Passes each text through the runtime, and gives the result or the error for each.
///
/// `way` says what is done with a text, such as `add` or `include`; see `programs/manifests.rs`.
pub(super) fn pass(context: &Context, way: &str, texts: &[String]) -> Result<Vec<Result<Value>>> {
    const NAME: &str = "pass-manifests";
    let mut workspace = context.workspace("kubernetes")?;
    workspace.program(
        NAME,
        &["ironform-k8s"],
        include_str!("../../../programs/manifests.rs"),
    )?;
    let answer = workspace
        .build(NAME)?
        .arg(way)
        .env("PATH", context.tools()?.search_path())
        .run_with(&json!(texts).to_string())?;
    let outcome = |mut outcome: Value| match outcome["error"].as_str() {
        Some(error) => bail!("{error}"),
        None => Ok(outcome["ok"].take()),
    };
    let outcomes: Vec<Value> = serde_json::from_str(&answer)?;
    // Callers zip the two, which would pass over a missing answer.
    anyhow::ensure!(outcomes.len() == texts.len(), "{NAME} left texts out");
    Ok(outcomes.into_iter().map(outcome).collect())
}

/// The objects that kubectl reads in these texts, with no server involved.
pub(super) fn read_with_kubectl(context: &Context, texts: &[String]) -> Result<Vec<Value>> {
    let folder = context.scratch("kubernetes-kubectl")?;
    for (index, text) in texts.iter().enumerate() {
        crate::harness::files::write(folder.join(format!("{index:05}.yaml")), text)?;
    }
    let printed = (context.tools()?.command("kubectl"))
        .args([
            "patch",
            "--local",
            "--type=merge",
            "--patch={}",
            "--output=json",
            "--filename",
        ])
        .arg(folder)
        .run()?;
    Ok(serde_json::Deserializer::from_str(&printed)
        .into_iter()
        .collect::<serde_json::Result<_>>()?)
}

struct ServedKind {
    api_version: String,
    kind: String,
    namespaced: bool,
}

/// The built-in kinds that the server serves. CRDs, which other checks may have installed, are left out.
fn served_kinds(context: &Context) -> Result<Vec<ServedKind>> {
    let get = |path: &str| -> Result<Value> {
        Ok(context
            .cluster()?
            .kubectl()
            .args(["get", "--raw", path])
            .run()?
            .parse()?)
    };
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut kinds = Vec::new();
    for service in items(&get("/apis/apiregistration.k8s.io/v1/apiservices")?["items"]) {
        if service["metadata"]["labels"]["kube-aggregator.kubernetes.io/automanaged"] != "onstart" {
            continue;
        }
        let list = match (
            text(&service["spec"]["group"]),
            text(&service["spec"]["version"]),
        ) {
            (group, version) if group.is_empty() => get(&format!("/api/{version}"))?,
            (group, version) => get(&format!("/apis/{group}/{version}"))?,
        };
        let resources = items(&list["resources"]).into_iter();
        kinds.extend(
            resources
                .filter(|resource| !text(&resource["name"]).contains('/'))
                .map(|resource| ServedKind {
                    api_version: text(&list["groupVersion"]),
                    kind: text(&resource["kind"]),
                    namespaced: resource["namespaced"] == true,
                }),
        );
    }
    anyhow::ensure!(
        kinds.len() > 50,
        "the server lists only {} kinds",
        kinds.len()
    );
    Ok(kinds)
}
