//! Installing the peers, and generating their bindings. Both are kept between runs.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::harness::{Context, Result, Run, files};

const NODE_PACKAGES: [&str; 8] = [
    "@cdktf/provider-generator@0.21.0",
    "@cdktf/provider-google@14.12.0",
    "@cdktf/provider-kubernetes@12.0.0",
    "cdk8s@2.70.106",
    "cdktf@0.21.0",
    "constructs@10",
    "jsii@5",
    "jsii-pacmak@1",
];

fn folder(context: &Context, name: &str) -> PathBuf {
    context.root().join("target/peers").join(name)
}

/// Runs `prepare` in the peer's folder, unless it has succeeded there before.
fn once(folder: PathBuf, prepare: impl FnOnce(&PathBuf) -> Result) -> Result<PathBuf> {
    let stamp = folder.join("ready");
    if !stamp.exists() {
        println!("        preparing {}", folder.display());
        prepare(&files::fresh_folder(folder.clone())?)?;
        files::write(stamp, "")?;
    }
    Ok(folder)
}

/// The command that runs `script` where cdktf and cdk8s are installed.
pub fn node(context: &Context, script: &str) -> Result<Command> {
    let tools = context.install(&["nodejs=20"])?;
    let folder = once(folder(context, "node"), |folder| {
        files::write(folder.join("package.json"), "{}")?;
        // The google bindings name an older cdktf as their peer, but work with this one.
        (Command::new(tools.path().join("bin/npm")).env("PATH", tools.search_path()))
            .args([
                "install",
                "--legacy-peer-deps",
                "--ignore-scripts",
                "--no-audit",
            ])
            .args(NODE_PACKAGES)
            .current_dir(folder)
            .run()
            .map(drop)
    })?;
    files::write(folder.join("script.js"), script)?;
    let mut node = bare_node(context)?;
    node.arg("script.js").current_dir(folder);
    Ok(node)
}

/// Node.js with no arguments yet, and with Terraform for cdktf to start.
pub fn bare_node(context: &Context) -> Result<Command> {
    let mut node = context.install(&["nodejs=20"])?.command("node");
    context.terraform()?.configure(&mut node);
    Ok(node)
}

/// A crate of terrars' bindings for all of a provider.
pub fn terrars(context: &Context, provider: &str, version: &str) -> Result<PathBuf> {
    let installed = once(folder(context, "terrars"), |folder| {
        // Its generator is not timed, so it need not be optimised much.
        (context.cargo().env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1"))
            .args(["install", "terrars@0.4.0", "--root"])
            .arg(folder)
            .run()
            .map(drop)
    })?;
    once(folder(context, &format!("terrars-{provider}")), |folder| {
        let settings = json!({"provider": format!("hashicorp/{provider}"), "version": version, "dest": "src/bindings"});
        files::write(folder.join("terrars.json"), settings.to_string())?;
        let mut generate = Command::new(installed.join("bin/terrars-generate"));
        context
            .terraform()?
            .configure(&mut generate)
            .arg("terrars.json")
            .current_dir(folder)
            .run()?;
        files::write(
            folder.join("src/lib.rs"),
            "#![allow(warnings)]\npub mod bindings;\n",
        )?;
        let dependencies = "terrars = '=0.4.0'\nserde = { version = '1', features = ['derive'] }\nserde_json = '1'";
        files::write(
            folder.join("Cargo.toml"),
            manifest("bindings", dependencies),
        )
    })
}

pub fn k8s_openapi(context: &Context) -> Result<PathBuf> {
    once(folder(context, "k8s-openapi"), |folder| {
        files::write(folder.join("src/lib.rs"), "")?;
        let dependencies = "k8s-openapi = { version = '=0.29.0', features = ['v1_34'] }";
        files::write(folder.join("Cargo.toml"), manifest("user", dependencies))
    })
}

fn manifest(name: &str, dependencies: &str) -> String {
    format!(
        "[package]\nname = '{name}'\nedition = '2021'\n\n[dependencies]\n{dependencies}\n\n[workspace]\n"
    )
}
