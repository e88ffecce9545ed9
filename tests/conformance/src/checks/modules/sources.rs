//! A module from each kind of source, applied for real and then moved to other versions.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::{Project, registry};
use crate::harness::{Context, Result, Run, files, git};

const PROGRAM: &str = include_str!("../../../programs/modules/sources.rs");
const PETS: &str = include_str!("../../../programs/modules/pets.tf");

pub fn check(context: &Context) -> Result {
    let scratch = context.scratch("modules-sources")?;
    let project = Project::new(context, "modules-sources", PROGRAM)?;
    let repository = scratch.join("repository");
    let head = publish(&repository)?;
    let url = format!("git::{}", git::url(&repository));
    let settings = with_registry(&project, &url, &scratch)?;
    let run = |arguments: &[&str]| {
        (project
            .ironform(arguments)?
            .env("TF_CLI_CONFIG_FILE", &settings))
        .run_for_log()
    };

    let site = context.root().join("tests/goldens/modules/site");
    files::copy_folder(site, project.folder.join("modules/site"))?;
    run(&[
        "add",
        "provider",
        "hashicorp/random",
        "--include",
        "random_pet",
        "--crate",
        "pets-random",
        "--no-rules",
    ])?;
    run(&["add", "module", "./modules/site"])?;
    run(&["add", "module", &format!("{url}//pets"), "1.0.0"])?;
    let listed = format!("{}/acme/pets/random//pets", registry::HOST);
    run(&[
        "add",
        "module",
        &listed,
        "~> 1.0.0",
        "--name",
        "listed",
        "--terraform",
        "terraform",
    ])?;
    ensure_pinned(&project, "pets", "?ref=v1.0.0\"")?;
    ensure_pinned(&project, "listed", "\"1.0.0\"")?;
    // Neither tool is needed from here on.
    project
        .ironform(&["generate", "--check"])?
        .env("PATH", "")
        .run()?;

    for (name, tool) in [
        ("tofu", context.tofu()?),
        ("terraform", context.terraform()?),
    ] {
        let out = scratch.join(name);
        project.build()?.arg(&out).run()?;
        for folder in [out.join("hcl"), out.join("json/further/down")] {
            let mut init = tool.command(&folder);
            let said = init
                .env("TF_CLI_CONFIG_FILE", &settings)
                .arg("init")
                .run_for_log()?;
            ensure!(!said.contains("deprecated"), "{said}");
            judge(&tool.apply(&folder)?, &folder)?;
        }
        tool.fmt_check(&out.join("hcl"))?;
    }

    for name in ["pets", "listed"] {
        let report = run(&["upgrade", name, "latest"])?;
        ensure!(
            report.contains("field added: inputs.owner (required string)"),
            "{report}"
        );
        ensure!(
            report.contains("needs hashicorp/random < 3, which excludes"),
            "{report}"
        );
        ensure_pinned(&project, name, "1.1.0\"")?;
    }
    run(&["upgrade", "pets", "main"])?;
    ensure_pinned(&project, "pets", &format!("?ref={head}\""))?;

    let before = contents(&project.folder)?;
    for (version, words) in [("broken", "main.tf"), ("v9.0.0", "v9.0.0")] {
        let said = run(&["upgrade", "pets", version])
            .err()
            .context("it was not refused")?;
        ensure!(
            said.to_string()
                .split("error:")
                .nth(1)
                .is_some_and(|it| it.contains(words)),
            "{said}"
        );
    }
    ensure!(
        contents(&project.folder)? == before,
        "a refused upgrade changed files"
    );
    Ok(())
}

/// Makes a repository with two releases, a tag that does not parse, and a later commit, which it returns.
fn publish(repository: &Path) -> Result<String> {
    let git = |arguments: &[&str]| {
        (Command::new("git").current_dir(repository))
            .args([
                "-c",
                "user.name=conformance",
                "-c",
                "user.email=conformance@localhost",
            ])
            .args(["-c", "commit.gpgSign=false", "-c", "tag.gpgSign=false"])
            .args(arguments)
            .run()
    };
    std::fs::create_dir_all(repository)?;
    git(&["init", "--quiet", "--initial-branch=main"])?;
    let next = PETS.replace(">= 3", "< 3") + "variable \"owner\" {\n  type = string\n}\n";
    for (text, tag) in [
        (PETS, Some("v1.0.0")),
        (&next, Some("v1.1.0")),
        ("variable {", Some("broken")),
        (PETS, None),
    ] {
        files::write(repository.join("pets/main.tf"), text)?;
        git(&["add", "--all"])?;
        git(&["commit", "--no-verify", "-qm", "Change the module"])?;
        tag.map(|tag| git(&["tag", tag])).transpose()?;
    }
    Ok(git(&["rev-parse", "HEAD"])?.trim().to_owned())
}

/// A file with the tools' usual settings, and a registry of the repository at `url`.
fn with_registry(project: &Project<'_>, url: &str, scratch: &Path) -> Result<PathBuf> {
    let command = project.ironform(&[])?;
    let usual = command
        .get_envs()
        .find(|(name, _)| *name == "TF_CLI_CONFIG_FILE");
    let usual = files::read(
        usual
            .and_then(|(_, path)| path)
            .context("the tools have no settings")?,
    )?;
    let path = scratch.join("settings.tfrc");
    files::write(
        &path,
        usual + &registry::serve(url.to_owned(), &["1.0.0", "1.1.0"])?,
    )?;
    Ok(path)
}

fn ensure_pinned(project: &Project<'_>, name: &str, pin: &str) -> Result {
    let code = files::read(
        project
            .folder
            .join("generated")
            .join(name)
            .join("src/lib.rs"),
    )?;
    let call = code.split("terraform_module!").nth(1).unwrap_or_default();
    ensure!(call.contains(pin), "{name} is not pinned to {pin}: {call}");
    Ok(())
}

fn contents(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let read = |path: PathBuf| Ok((files::read(&path)?, path));
    files::below(folder)?.into_iter().map(read).collect()
}

fn judge(outputs: &Value, folder: &Path) -> Result {
    let expected = json!({
        "defaults": {
            "banner": "Welcome", "build": 1, "extra": null, "connection": "none", "tier": "free",
            "owner": {"team": "web", "pager": null}, "type": "static",
        },
        "given": {
            "banner": null, "build": 7, "extra": ["a", "${b}"], "connection": "acme", "tier": "free",
            "owner": {"team": "shop", "pager": null}, "type": "https://plain.example.com",
        },
        "pages": [
            {"path": "/", "type": "html", "headers": {}, "cache": {"seconds": 60}},
            {"path": "/api", "type": "json", "headers": {"a": "b"}, "cache": {"seconds": 5}},
        ],
        "seconds": 65,
        "chosen": [{"path": "/off", "type": "html", "headers": {}, "cache": {"seconds": 60}}],
        "counted": ["0", "1"],
        "keyed": "https://b.example.com",
        "token": "s3cret",
        "lengths": [2, 3],
    });
    ensure!(
        *outputs == expected,
        "{}: got {outputs:#}",
        folder.display()
    );

    let state: Value = files::read(folder.join("terraform.tfstate"))?.parse()?;
    let resources = state["resources"]
        .as_array()
        .context("the state has no resources")?;
    for (module, name, provider) in [
        ("module.pets", "near", "random\"].a"),
        ("module.pets", "far", "random\"].b"),
        ("module.listed", "near", "random\"]"),
        ("module.listed", "far", "random\"].a"),
    ] {
        let pet = resources
            .iter()
            .find(|it| it["module"] == module && it["name"] == name);
        let pet = pet.with_context(|| format!("{module} has no {name}"))?;
        ensure!(
            pet["provider"]
                .as_str()
                .is_some_and(|it| it.ends_with(provider)),
            "{pet}"
        );
        let waits = pet["instances"][0]["dependencies"]
            .to_string()
            .contains("module.full");
        ensure!(waits == (module == "module.pets"), "{pet}");
    }
    Ok(())
}
