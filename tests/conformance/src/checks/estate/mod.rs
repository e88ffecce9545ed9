//! An estate's whole life, through the commands, with real providers and a real API server.

mod project;

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::Value;

use super::Check;
use crate::harness::{Context, Result, Run, at_least, files};
use project::{Project, line_of};

pub const CHECKS: &[Check] = &[
    Check::new(
        "estate-opentofu",
        "The commands check, apply, rename, fail, interrupt and destroy an estate",
        |context| life(context, "tofu"),
    ),
    Check::new("estate-terraform", "The same with Terraform", |context| {
        life(context, "terraform")
    })
    .long(),
];

fn life(context: &Context, tool: &'static str) -> Result {
    let project = Project::new(context, tool)?;
    for stage in [
        checking,
        planning,
        failing,
        interrupting,
        applying,
        renaming,
        pruning,
        destroying,
    ] {
        stage(&project)?;
    }
    at_least("commands that showed no secret", project.searched.get(), 30)
}

fn checking(project: &Project) -> Result {
    let listed = project.run(0, "list")?.stdout;
    let names: Vec<_> = listed
        .lines()
        .filter_map(|it| it.split(' ').next())
        .collect();
    ensure!(
        names == ["base", "files", "web", "cluster", "guests"],
        "{listed}"
    );

    let written = files::below(project.folder.join("out"))?;
    (project.run(0, "check")?).has(&["base valid", "web waiting", "guests unchecked"])?;
    ensure!(
        files::below(project.folder.join("out"))? == written,
        "`check` left files in out/"
    );

    project.edit("invalid")?;
    let line = line_of("at validate")?;
    (project.run(1, "check base files")?)
        .has(&[
            &format!("src/main.rs:{line}:11"),
            "content(\"(sensitive)\")",
        ])?
        .has(&["local_sensitive_file.key, field `file_permission`, in files"])?
        .lacks("Preparing")?
        .lacks("Validating base")?;
    let report: Value = project
        .run(1, "check files --format json")?
        .stdout
        .parse()?;
    let found = &report["diagnostics"][0];
    ensure!(
        found["location"]["line"] == line && found["field"] == "file_permission",
        "{report}"
    );
    let annotation = format!("src/main.rs,line={line},col=11,title=");
    (project.run(1, "check files --format github")?).has(&["::error file=", &annotation])?;
    project.edit("")
}

fn planning(project: &Project) -> Result {
    (project.run(0, "plan --context local --format markdown")?).has(&[
        "| base | 3 | 0 | 0 | 0 | planned |",
        "| files | - | - | - | - | waiting for `base` |",
        "| web | 7 | 0 | 0 | 0 | planned",
        "| guests | 1 | 0 | 0 | 0 | waiting",
    ])?;
    // The provider quotes the value that it refuses.
    (project.run(1, "plan base files -- -var token=planted-four")?)
        .has(&[
            &format!("src/main.rs:{}:10", line_of("at plan")?),
            "field `algorithm`",
        ])?
        .has(&["(sensitive)", "skipped: `base` failed"])?;
    (project.run(1, "apply base")?).has(&["no terminal"])?;
    (project.run(1, "apply --auto-approve")?).has(&["which cluster `guests` goes to"])?;
    (project.run(1, "apply --auto-approve --context other")?).has(&["`local`", "`other`"])?;
    ensure!(
        project.state("base").is_err(),
        "a refused command applied something"
    );
    Ok(())
}

fn failing(project: &Project) -> Result {
    project.edit("fail")?;
    (project.run(1, "apply --auto-approve --context local")?).has(&[
        &format!("src/main.rs:{}:11", line_of("at apply")?),
        "skipped: `files` failed",
        "\nApplied: base, cluster, guests\nNot applied: files, web\n",
    ])?;
    ensure!(
        project.managed("files")? == ["first", "key"],
        "the state lacks the half that worked"
    );
    ensure!(
        project.cluster_has("stack", "configmap/pet")?
            && project.cluster_has("stack", "configmap/guest")?
    );
    ensure!(
        project
            .folder
            .join("out/cluster/terraform.tfstate.d/blue/terraform.tfstate")
            .exists()
    );
    ensure!(!project.cluster_has("web", "secret/login")?);
    Ok(())
}

/// Ctrl-C twice, as a terminal sends it: to the whole process group.
fn interrupting(project: &Project) -> Result {
    project.edit("slow")?;
    let arguments = "apply files web --auto-approve";
    let mut command = project.command(arguments)?;
    let mut child = (command
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped()))
    .spawn()?;
    let started = Instant::now();
    while !project.folder.join("started").exists() && child.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(50));
    }
    let signal = format!(
        "kill -s INT -- -{0}; sleep 0.1; kill -s INT -- -{0}; true",
        child.id()
    );
    Command::new("sh").args(["-c", &signal]).run()?;
    (project.judge(1, arguments, &child.wait_with_output()?)?)
        .has(&["interrupted", "Not applied: files, web"])?;
    ensure!(
        started.elapsed() < Duration::from_secs(120),
        "the provisioner ran to its end"
    );
    ensure!(
        !project
            .folder
            .join("out/files/.terraform.tfstate.lock.info")
            .exists(),
        "the state is locked"
    );
    ensure!(
        project.managed("files")? == ["first", "second", "key"],
        "the state was not saved"
    );
    Ok(())
}

fn applying(project: &Project) -> Result {
    project.edit("")?;
    (project.run(0, "apply files web --auto-approve")?)
        .has(&["files 0 0 1 0 applied", "web 7 0 0 0 applied"])?;
    ensure!(project.cluster_has("web", &format!("widgets.{}.example.com/one", project.tool))?);
    let report: Value = project
        .run(0, "plan --context local --format json")?
        .stdout
        .parse()?;
    let parts = report["parts"].as_array().into_iter().flatten();
    ensure!(
        parts.filter(|it| it["status"] == "unchanged").count() == 5,
        "{report}"
    );

    let name = project.state("base")?["outputs"]["name"]["value"].take();
    (project.run(0, "output base")?).has(&[&format!("name = {name}"), "password = (sensitive)"])?;
    (project.run(0, "output base --format json")?).has(&["\"sensitive\": true"])?;
    ensure!(project.run(0, "output base -- -raw name")?.stdout == name);
    (project.run(1, "output base -- -raw password")?).has(&["is sensitive"])?;

    project.edit("refused")?;
    (project.run(1, "check web")?).has(&[
        &format!("src/main.rs:{}:9", line_of("at the server")?),
        "field `spec.template.spec.nodeName`",
        "(sensitive)!",
    ])?;
    // The old secret is in the diff too, and the Widget fits only its new definition.
    project.edit("rotate")?;
    (project.run(0, "apply web --auto-approve")?)
        .has(&["- value: (sensitive)", "web 0 4 0 0 applied"])?;
    Ok(())
}

fn renaming(project: &Project) -> Result {
    let name = project.state("base")?["outputs"]["name"].take();
    project.edit("rename")?;
    (project.run(0, "plan base")?).has(&[
        r#"stack.moved("random_pet.pet", "random_pet.animal");"#,
        "base 1 0 0 1 planned",
    ])?;
    project.edit("rename moved")?;
    (project.run(0, "apply base --auto-approve")?).has(&["base 0 0 0 0 applied"])?;
    ensure!(project.managed("base")? == ["password", "animal", "key"]);
    ensure!(
        project.state("base")?["outputs"]["name"] == name,
        "the pet was made again"
    );

    project.edit("rename part")?;
    (project.run(1, "apply papers --auto-approve")?)
        .has(&["`papers` has no state, while `files` is gone"])?;
    ensure!(
        project.state("papers").is_err(),
        "the renamed part was applied"
    );
    project.edit("rename part folder")?;
    (project.run(0, "apply papers --auto-approve")?).has(&["papers 0 0 0 0 unchanged"])?;
    Ok(())
}

fn pruning(project: &Project) -> Result {
    let stays = |object| project.cluster_has("web", object);
    project.edit("rename part folder rotate drop")?;
    (project.run(0, "apply web --auto-approve")?).has(&["/extra (deleted only with --prune)"])?;
    ensure!(stays("configmap/extra")?);
    (project.run(0, "apply web --auto-approve --prune")?)
        .has(&["/data (deleted only with --delete-data)"])?;
    ensure!(!stays("configmap/extra")? && stays("pvc/data")? && stays("deployment/web")?);
    Ok(())
}

fn destroying(project: &Project) -> Result {
    let stays = |object: &str| project.cluster_has("web", object);
    project.run(2, "destroy --auto-approve")?;
    (project.run(1, "destroy --all")?).has(&["no terminal"])?;
    (project.run(1, "destroy papers --auto-approve")?)
        .has(&["`web` stays, and depends on `papers`"])?;
    ensure!(project.managed("files")?.len() == 3);

    let namespace = format!("namespace/{}-web", project.tool);
    project.run(0, "destroy web --auto-approve")?;
    ensure!(!stays("deployment/web")? && !stays("secret/login")?);
    ensure!(stays(&namespace)? && stays("pvc/data")?);

    // From here `files` is gone from the program, and only its folder tells what it made.
    project.edit("rename part rotate drop")?;
    (project.run(
        0,
        "destroy --all --auto-approve --delete-data --context local",
    )?)
    .has(&[
        "files 0 0 0 3 destroyed",
        "cluster 0 0 0 2 destroyed",
        "web 0 0 0 3 destroyed",
    ])?;
    ensure!(project.managed("files")?.is_empty() && project.managed("base")?.is_empty());
    ensure!(!project.folder.join("out/files/key.txt").exists());
    ensure!(!stays(&namespace)? && !project.cluster_has("stack", "configmap/pet")?);
    Ok(())
}
