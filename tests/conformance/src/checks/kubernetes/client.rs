//! The program in `docs/kubernetes.md` that sends objects with the `kube` crate.

use anyhow::{Context as _, ensure};

use crate::harness::{Context, Result, Run, files};

const NAME: &str = "send-with-kube";

pub fn guide(context: &Context) -> Result {
    let page = files::read(context.root().join("docs/kubernetes.md"))?;
    let (_, section) = (page.split_once("## Send objects with `kube`"))
        .context("the page has no section on `kube`")?;
    let block = |language: &str| {
        let (_, rest) = section.split_once(&format!("```{language}\n"))?;
        Some(rest.split_once("```")?.0)
    };
    let main = block("rs").context("the section has no program")?;
    let dependencies = block("toml").context("the section has no dependencies")?;

    let mut workspace = context.workspace("kubernetes-kube-client")?;
    let manifest = (workspace.program(NAME, &["ironform-k8s"], main)?).join("Cargo.toml");
    let ours = files::read(&manifest)?;
    let is_new = |line: &&str| !ours.lines().any(|own| own == *line);
    let theirs: Vec<&str> = dependencies.lines().filter(is_new).collect();
    files::write(&manifest, format!("{ours}{}\n", theirs.join("\n")))?;
    let mut program = workspace.build_without_warnings(NAME)?;

    // Other checks use the namespace `shop` too.
    let cluster = context.own_cluster("kubernetes-kube-client", context.tools()?)?;
    let printed = (program.env_clear().env("KUBECONFIG", cluster.kubeconfig())).run()?;
    let lines: Vec<&str> = printed.lines().collect();
    ensure!(
        matches!(lines[..], [first, second] if first.contains("Namespace") && second.contains("ConfigMap"))
            && lines.iter().all(|line| line.contains("uid")),
        "it should print the two objects as the server stored them, but printed:\n{printed}"
    );
    let stored = (cluster.kubectl().args(["get", "configmap", "flags"]))
        .args(["--namespace=shop", "--output=jsonpath={.data}"])
        .run()?;
    ensure!(stored == r#"{"beta":"no"}"#, "the server has {stored}");
    Ok(())
}
