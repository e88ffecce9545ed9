//! What worked with the release still works. `tests/frozen/README.md` describes the inputs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, ensure};
use serde_json::json;

use super::Check;
use crate::harness::git::{self, GET_HISTORY, RELEASE};
use crate::harness::{Context, Result, Run, at_least, files};

pub const CHECKS: &[Check] = &[
    Check::new(
        "release-pinned-runtime",
        "CRDs that the current command regenerates run on the released runtime",
        pinned_runtime,
    ),
    Check::new(
        "release-build-script",
        "modules from build.rs run on the current and the released runtime, without default features",
        build_script,
    ),
    Check::new(
        "release-rules-left-out",
        "a CRD with patterns and CEL builds from build.rs and on the released runtime, with one warning",
        rules_left_out,
    ),
    Check::new(
        "release-semver",
        "cargo-semver-checks finds no break in the runtime, the generator or the constructs",
        semver,
    )
    .long(),
];

/// Stands for the repository's URL in `tests/frozen/pinned-project`.
const FROZEN_URL: &str = "https://example.com/ironform.git";

fn pinned_runtime(context: &Context) -> Result {
    let release = Release::publish(context)?;
    let project = context.scratch("release-pinned-runtime")?;
    files::copy_folder(frozen(context, "pinned-project"), &project)?;
    release.put_into(&project)?;
    let program = files::read(frozen(context, "programs/pinned_crds.rs"))?;
    files::write(project.join("src/main.rs"), program)?;

    for arguments in [&["generate"][..], &["generate", "--check"]] {
        (context.ironform()?.args(arguments).current_dir(&project)).run()?;
    }
    ensure_output(context, &project, "pinned_crds")?;
    release.ensure_used_by(&project)
}

fn build_script(context: &Context) -> Result {
    let release = Release::publish(context)?;
    let scratch = context.scratch("release-build-script")?;
    for folder in ["build-script", "project/schemas"] {
        files::copy_folder(frozen(context, folder), scratch.join(folder))?;
    }
    let package = scratch.join("build-script");
    let stored = files::read(package.join("Cargo.toml"))?;
    let run_on = |runtime: &str| {
        let codegen = json!(context.root().join("codegen")).to_string();
        let manifest = stored
            .replace(r#"path = "../../../runtime""#, runtime)
            .replace(r#""../../../codegen""#, &codegen);
        files::write(package.join("Cargo.toml"), manifest)?;
        ensure_output(context, &package, "build_script").context(runtime.to_owned())
    };
    run_on(&format!("path = {}", json!(context.root().join("runtime"))))?;
    let (url, commit) = (json!(release.url), json!(release.commit));
    run_on(&format!("git = {url}, rev = {commit}"))?;
    release.ensure_used_by(&package)
}

fn rules_left_out(context: &Context) -> Result {
    const PROGRAM: &str = include_str!("../../programs/rules_left_out.rs");
    let release = Release::publish(context)?;
    let scratch = context.scratch("release-rules-left-out")?;
    let crd = context.root().join("tests/goldens/schemas/crd-rules.yaml");
    let versions = files::read(context.root().join("Cargo.lock"))?;
    let run = |package: &Path, main: String| {
        files::write(package.join("src/main.rs"), main)?;
        files::write(package.join("Cargo.lock"), &versions)?;
        let said = (context.cargo_in(package).args(["run", "--quiet"])).run_for_log()?;
        ensure!(package.join("out.yaml").exists(), "nothing was written");
        Result::Ok(said)
    };
    let ensure_one = |said: String, words: &str| {
        let is_one = said.matches("warning").count() == 1 && said.contains(words);
        ensure!(is_one, "expected one warning with {words:?}, not:\n{said}");
        Ok(())
    };

    let pinned = scratch.join("pinned");
    files::copy_folder(frozen(context, "pinned-project"), &pinned)?;
    release.put_into(&pinned)?;
    let mut add = context.ironform()?;
    add.args(["add", "crds", "--name", "pools"]).arg(&crd);
    ensure_one(add.current_dir(&pinned).run_for_log()?, "are left out")?;
    let said = run(&pinned, format!("use ironform_pools as pools;\n{PROGRAM}"))?;
    ensure!(said.is_empty(), "{said}");
    release.ensure_used_by(&pinned)?;

    let scripted = scratch.join("scripted");
    let path = |folder: &str| json!(context.root().join(folder));
    let manifest = files::read(frozen(context, "build-script/Cargo.toml"))?
        .replace(r#""../../../runtime""#, &path("runtime").to_string())
        .replace(r#""../../../codegen""#, &path("codegen").to_string());
    let k8s = format!(
        "[dependencies]\nironform-k8s.path = {}",
        path("generated/k8s")
    );
    files::write(
        scripted.join("Cargo.toml"),
        manifest.replace("[dependencies]", &k8s),
    )?;
    let script = format!(
        "fn main() -> ironform_codegen::Result<()> {{\n\
         ironform_codegen::Bindings::new([{crd:?}]).build_module(\"pools\")\n}}\n"
    );
    files::write(scripted.join("build.rs"), script)?;
    let include = r#"include!(concat!(env!("OUT_DIR"), "/pools/include.rs"));"#;
    let said = run(&scripted, format!("{include}\n{PROGRAM}"))?;
    ensure_one(said, "warning[unchecked-rules]: cel")
}

/// Runs `package`, which must print what the program `name` printed with the release.
fn ensure_output(context: &Context, package: &Path, name: &str) -> Result {
    // With the repository's versions of the dependencies, Cargo can use what other checks built.
    let versions = files::read(context.root().join("Cargo.lock"))?;
    files::write(package.join("Cargo.lock"), versions)?;
    let printed = context.cargo_in(package).arg("run").run()?;
    let expected = frozen(context, &format!("output/{name}/stdout.txt"));
    ensure!(
        printed == files::read(&expected)?,
        "this differs from {}:\n{printed}",
        expected.display()
    );
    Ok(())
}

fn frozen(context: &Context, path: &str) -> PathBuf {
    context.root().join("tests/frozen").join(path)
}

/// A local git repository that has the released runtime.
struct Release {
    url: String,
    commit: String,
}

impl Release {
    fn publish(context: &Context) -> Result<Self> {
        let repository = context.scratch("release-repository")?;
        let commit = if git::has_commit(context.root(), RELEASE) {
            git::copy_commit(context.root(), RELEASE, &repository)?;
            RELEASE.to_owned()
        } else {
            println!("        {GET_HISTORY}. Using the copy in tests/frozen instead");
            git::snapshot(&frozen_crates(context)?, &repository)?
        };
        let url = git::url(&repository);
        Ok(Self { url, commit })
    }

    /// Makes a copy of `tests/frozen/pinned-project` depend on this repository.
    fn put_into(&self, project: &Path) -> Result {
        for file in files::below(project)? {
            let text = files::read(&file)?.replace(FROZEN_URL, &self.url);
            files::write(file, text.replace(RELEASE, &self.commit))?;
        }
        Ok(())
    }

    /// Guards against a pass that comes from building on the current runtime after all.
    fn ensure_used_by(&self, package: &Path) -> Result {
        let lock_file = files::read(package.join("Cargo.lock"))?;
        let is_runtime = |entry: &&str| entry.contains("name = \"ironform\"\n");
        let runtimes: Vec<&str> = lock_file.split("[[package]]").filter(is_runtime).collect();
        ensure!(
            matches!(runtimes[..], [only] if only.contains(&self.commit)),
            "the released runtime should be the only one, but Cargo used {runtimes:#?}"
        );
        Ok(())
    }
}

/// A folder with the released runtime, and with the part of `ironform-k8s` that CRDs need.
fn frozen_crates(context: &Context) -> Result<PathBuf> {
    let folder = context.scratch("release-crates")?;
    let (runtime, k8s) = (folder.join("runtime"), folder.join("k8s"));
    files::copy_folder(frozen(context, "project/ironform/runtime"), &runtime)?;
    std::fs::rename(
        runtime.join("Cargo.toml.frozen"),
        runtime.join("Cargo.toml"),
    )?;
    // This golden crate was generated from the same schema, and has `meta::v1::ObjectMeta`.
    files::copy_folder(frozen(context, "crates/storage-class"), &k8s)?;
    let manifest = files::read(k8s.join("Cargo.toml"))?
        .replace("golden-storage-class", "ironform-k8s")
        .replace("../../../../runtime", "../runtime");
    files::write(k8s.join("Cargo.toml"), manifest)?;
    Ok(folder)
}

fn semver(context: &Context) -> Result {
    ensure!(git::has_commit(context.root(), RELEASE), GET_HISTORY);
    let tool = context.install_crate("cargo-semver-checks", "0.51.0")?;
    for package in ["ironform", "ironform-codegen", "ironform-constructs"] {
        let report = Command::new(&tool)
            .args(["semver-checks", "--color=never", "--all-features"])
            .args(["--package", package, "--baseline-rev", RELEASE])
            // Otherwise a new version number would excuse a break.
            .arg("--release-type=minor")
            .current_dir(context.root())
            .run_for_log()?;
        // The line is like `Checked [0.5s] 196 checks: 196 pass, 56 skip`.
        let passed = (report.split_once(" checks: "))
            .and_then(|(_, rest)| rest.split_once(" pass")?.0.parse().ok())
            .with_context(|| format!("there is no summary in:\n{report}"))?;
        at_least(&format!("lints that {package} passes"), passed, 150)?;
    }
    Ok(())
}
