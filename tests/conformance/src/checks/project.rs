//! Ironform as a user gets it: installed, packaged, or as a dependency, with nothing published.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::{Value, json};

use super::Check;
use crate::harness::{Context, Result, Run, at_least, files, git};

pub const CHECKS: &[Check] = &[
    Check::new(
        "project-guide",
        "the guide takes an empty folder to a validated stack",
        |context| {
            follow_guide(
                context,
                "guide",
                Path::new(context.ironform()?.get_program()),
            )
        },
    ),
    Check::new(
        "project-crds-and-azure",
        "what `add` generates for CRDs and an Azure spec builds as it is",
        crds_and_azure,
    )
    .needs_corpus(),
    Check::new(
        "project-constructs",
        "a new project gets the constructs with `add`, runs them, and builds after `remove`",
        constructs,
    ),
    Check::new(
        "project-package-limits",
        "every package is within the registry's limits",
        package_limits,
    ),
    Check::new(
        "project-build-script",
        "a program generates two providers from build.rs",
        build_script,
    )
    .long(),
    Check::new(
        "project-git-dependency",
        "a program depends on the checked-in crates by git URL",
        git_dependency,
    )
    .long(),
    Check::new(
        "project-install-git",
        "the guide works with a command installed from a git URL",
        install_git,
    )
    .long(),
    Check::new(
        "project-install-package",
        "the guide works with a command installed from `cargo package`'s output",
        install_package,
    )
    .long(),
];

const GUIDE: &str = "docs/projects.md";
const MAX_PACKAGE_BYTES: u64 = 10 << 20;
const MAX_FEATURES: usize = 300;

/// A folder outside the checkout and its workspace.
fn outside() -> Result<tempfile::TempDir> {
    Ok(tempfile::Builder::new().prefix("user").tempdir()?)
}

/// The guide's text below `heading`.
fn section(context: &Context, heading: &str) -> Result<String> {
    let guide = files::read(context.root().join(GUIDE))?;
    (guide.split("\n## "))
        .find_map(|section| section.strip_prefix(heading).map(str::to_owned))
        .with_context(|| format!("{GUIDE} has no section `{heading}`"))
}

/// Runs the shell blocks of the guide's first steps, with their Rust block as `src/main.rs`.
fn follow_guide(context: &Context, name: &str, ironform: &Path) -> Result {
    let section = section(context, "From an empty folder")?;
    let home = outside()?;
    let folder = files::fresh_folder(home.path().join(name))?;
    let mut path = ironform
        .parent()
        .context("no folder")?
        .as_os_str()
        .to_owned();
    path.push(":");
    path.push(context.tools()?.search_path());

    let mut said = String::new();
    for block in section.split("```").skip(1).step_by(2) {
        match block.split_once('\n') {
            Some(("sh", script)) => {
                let mut shell = Command::new("sh");
                context.tofu()?.configure(context.share_builds(&mut shell));
                shell.env("PATH", &path).current_dir(&folder);
                said = shell.args(["-e", "-c", script]).run_for_log()?;
            }
            Some((_, program)) => files::write(folder.join("src/main.rs"), program)?,
            None => {}
        }
    }
    ensure!(
        said.split_whitespace().any(|word| word == "valid"),
        "{said}"
    );
    let stack = files::read(folder.join("out/main.tf"))?;
    ensure!(stack.contains("resource \""), "{stack}");
    Ok(())
}

fn crds_and_azure(context: &Context) -> Result {
    let home = outside()?;
    let folder = files::fresh_folder(home.path().join("mixed"))?;
    let ironform = |words: &[&str]| -> Result<Command> {
        let mut ironform = context.ironform()?;
        ironform.current_dir(&folder).args(words);
        Ok(ironform)
    };
    ironform(&["init"])?.run()?;
    let crds = context.corpus("corpus/crds/cert-manager")?;
    ironform(&["add", "crds", "--include=*/Certificate"])?
        .arg(crds)
        .run()?;
    let specs = context.corpus("corpus/azure-specs")?;
    let roots = files::read(specs.join("ROOTS.txt"))?;
    let spec = roots.lines().next().context("no spec")?;
    ironform(&["add", "azure"])?.arg(specs.join(spec)).run()?;
    ironform(&["generate", "--check"])?.run()?;
    context.cargo_in(&folder).arg("check").run().map(drop)
}

const CONSTRUCTED: &str = r#"
#![deny(warnings)]
use ironform_constructs::*;
use ironform_k8s::core::v1::container::ImagePullPolicy;

fn main() -> ironform::Result<()> {
    let web = Container::new("web", "example.com/web:1")
        .edit(|container| container.image_pull_policy.set(ImagePullPolicy::Always));
    let mut chart = ironform::kubernetes::Chart::new().namespace("default");
    chart.add_all(Deployment::new("added", web).prefer_spread(topology::ZONE));
    print!("{}", chart.to_yaml()?);
    Ok(())
}
"#;

fn constructs(context: &Context) -> Result {
    let home = outside()?;
    let folder = files::fresh_folder(home.path().join("constructed"))?;
    let ironform = |words: &str| {
        context
            .ironform()?
            .current_dir(&folder)
            .args(words.split(' '))
            .run()
    };
    let cargo = |command| context.cargo_in(&folder).args([command, "--quiet"]).run();
    ironform("init")?;
    let program = files::read(folder.join("src/main.rs"))?;
    ironform("add constructs")?;
    ironform("generate --check")?;
    files::write(folder.join("src/main.rs"), CONSTRUCTED)?;
    at_least(
        "objects",
        context.cluster()?.dry_run(&cargo("run")?)?.len(),
        1,
    )?;
    files::write(folder.join("src/main.rs"), program)?;
    ironform("remove constructs")?;
    cargo("build").map(drop)
}

const SCRIPT: &str = r#"
fn main() -> ironform_codegen::Result<()> {
    use ironform_codegen::Bindings;
    Bindings::new(["random-3.9.0.json"]).version("3.9.0").build_module("random")?;
    Bindings::new(["local-2.9.0.json"]).version("2.9.0").include("local_file").build_module("local")
}
"#;

const SCRIPTED: &str = r#"
#![deny(warnings)]
use ironform::prelude::*;

include!(concat!(env!("OUT_DIR"), "/random/include.rs"));
include!(concat!(env!("OUT_DIR"), "/local/include.rs"));

fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let pet = stack.add("pet", random::pet::Pet::builder().length(2));
    stack.add("note", local::file::File::builder().filename("pet.txt").content(pet.id()));
    stack.write_hcl("out")?;
    Ok(())
}
"#;

fn build_script(context: &Context) -> Result {
    let home = outside()?;
    let (folder, tofu) = (home.path(), context.tofu()?);
    tofu.dump_schema(folder, "random", "3.9.0")?;
    tofu.dump_schema(folder, "local", "2.9.0")?;
    let [runtime, codegen] = ["runtime", "codegen"].map(|name| json!(context.root().join(name)));
    let dependencies = format!(
        "ironform = {{ path = {runtime} }}\n\n[build-dependencies]\n\
         ironform-codegen = {{ path = {codegen}, default-features = false }}\n"
    );
    files::write(folder.join("build.rs"), SCRIPT)?;
    run_stack(context, folder, "scripted", &dependencies, SCRIPTED)?;
    tofu.init(&folder.join("out"))?;
    tofu.validate(&folder.join("out"))
}

fn git_dependency(context: &Context) -> Result {
    let (home, url) = (outside()?, json!(repository(context)?));
    let dependencies = format!(
        "ironform = {{ git = {url} }}\n\
         ironform-k8s = {{ git = {url} }}\n\
         ironform-provider-kubernetes = {{ git = {url} }}\n\
         ironform-provider-google = {{ git = {url}, features = [\"client\", \"compute\", \"container\"] }}\n\
         ironform-azure = {{ git = {url}, features = [\"kubernetes-runtime\"] }}\n"
    );
    let program = files::read(context.root().join("tests/examples/gke.rs"))?;
    run_stack(context, home.path(), "dependent", &dependencies, &program)?;
    let (stack, tofu) = (home.path().join("out/storage/hcl"), context.tofu()?);
    tofu.init(&stack)?;
    tofu.validate(&stack)
}

fn run_stack(
    context: &Context,
    folder: &Path,
    name: &str,
    dependencies: &str,
    main: &str,
) -> Result {
    let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    files::write(
        folder.join("Cargo.toml"),
        format!("{package}\n[dependencies]\n{dependencies}"),
    )?;
    files::write(folder.join("src/main.rs"), main)?;
    context.cargo_in(folder).arg("run").run().map(drop)
}

/// The URL of a repository with one commit: the files of this checkout as they are now.
fn repository(context: &Context) -> Result<String> {
    let folder = context.scratch("project-repository")?;
    git::snapshot(context.root(), &folder)?;
    Ok(git::url(&folder))
}

fn install_git(context: &Context) -> Result {
    let prefix = install(context, "--git", &repository(context)?)?;
    follow_guide(context, "from-git", &prefix.path().join("bin/ironform"))
}

fn install_package(context: &Context) -> Result {
    let home = outside()?;
    let packages = package(context, home.path())?;
    let (_, archive) = (packages.iter())
        .find(|(about, _)| about["name"] == "ironform-codegen")
        .context("the command was not packaged")?;
    let unpacked = files::fresh_folder(home.path().join("unpacked"))?;
    (Command::new("tar").args(["--strip-components=1", "-xzf"]))
        .arg(archive)
        .current_dir(&unpacked)
        .run()?;
    let prefix = install(context, "--path", &unpacked.to_string_lossy())?;
    // The command must not need the place that it was built in.
    home.close()?;
    follow_guide(context, "from-package", &prefix.path().join("bin/ironform"))
}

/// Runs the guide's `cargo install` that has `option`, with `value` for that, into a new folder.
fn install(context: &Context, option: &str, value: &str) -> Result<tempfile::TempDir> {
    let section = section(context, "Install")?;
    let mut words: Vec<&str> = (section.lines())
        .filter_map(|line| line.strip_prefix("cargo install "))
        .find(|line| line.contains(option))
        .with_context(|| format!("{GUIDE} has no `cargo install {option}`"))?
        .split(' ')
        .collect();
    let index = words.iter().take_while(|word| **word != option).count();
    words[index + 1] = value;
    let prefix = outside()?;
    (context.cargo_in(prefix.path()).arg("install").args(words))
        .args(["--debug", "--root"])
        .arg(prefix.path())
        .run()?;
    Ok(prefix)
}

/// Packages what can be published, from a clone in `folder`. Gives each one's metadata and archive.
fn package(context: &Context, folder: &Path) -> Result<Vec<(Value, PathBuf)>> {
    let clone = folder.join("clone");
    (Command::new("git").args(["clone", "--quiet", &repository(context)?]))
        .arg(&clone)
        .run()?;
    let metadata = ["metadata", "--no-deps", "--format-version=1"];
    let metadata: Value = context.cargo_in(&clone).args(metadata).run()?.parse()?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let packages: Vec<&Value> = (metadata["packages"].as_array().into_iter().flatten())
        .filter(|about| about["publish"].is_null())
        .filter(|about| !Path::new(&text(&about["manifest_path"])).starts_with(clone.join("tests")))
        .collect();
    (context.cargo_in(&clone).args(["package", "--no-verify"]))
        .args(
            packages
                .iter()
                .map(|about| format!("--package={}", text(&about["name"]))),
        )
        .run()?;
    let archives = context.target().join("package");
    let with_archive = |about: &Value| {
        let name = format!("{}-{}.crate", text(&about["name"]), text(&about["version"]));
        (about.clone(), archives.join(name))
    };
    Ok(packages.into_iter().map(with_archive).collect())
}

fn package_limits(context: &Context) -> Result {
    let packages = package(context, outside()?.path())?;
    at_least("packages", packages.len(), 7)?;
    for (about, archive) in packages {
        let name = &about["name"];
        let bytes = archive.metadata()?.len();
        let features = about["features"].as_object().map_or(0, |all| all.len());
        println!("        {name}: {} KiB, {features} features", bytes >> 10);
        ensure!(bytes <= MAX_PACKAGE_BYTES, "{name} is too large");
        ensure!(features <= MAX_FEATURES, "{name} has too many features");
        // The command installs by itself only while it needs no other package of this repository.
        let dependencies = about["dependencies"].as_array().into_iter().flatten();
        let mut local = dependencies.filter(|it| it["path"].is_string() && it["kind"] != "dev");
        ensure!(
            name != "ironform-codegen" || local.next().is_none(),
            "{name} needs another package"
        );
        for key in ["description", "license"] {
            ensure!(about[key].is_string(), "{name} has no {key}");
        }
    }
    Ok(())
}
