//! `ironform convert`: what it makes must compile, and write what it was given.

mod estate;
mod manifests;
mod modules;
mod oddities;
mod random;
mod shape;
mod terraform;
mod tour;

use std::ffi::OsStr;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, bail};

pub(super) use terraform::logs;

use super::Check;
use crate::harness::terraform::Terraform;
use crate::harness::workspace::Workspace;
use crate::harness::{Context, Result, Run, files};
use shape::Shape;

pub const CHECKS: &[Check] = &[
    Check::new(
        "convert-state",
        "a module that uses the whole language carries on with its state",
        tour::state,
    ),
    Check::new(
        "convert-oddities",
        "odd spellings keep their meaning, and `--verify` finds each change to them",
        oddities::check,
    ),
    Check::new(
        "convert-random",
        "random modules are applied, converted, and then plan no change",
        random::few,
    ),
    Check::new(
        "convert-random-many",
        "the same, with ten times as many",
        random::many,
    )
    .long(),
    Check::new(
        "convert-estate",
        "applied roots, their modules and a kustomization become one app in an ordinary project",
        estate::check,
    ),
    Check::new(
        "convert-modules",
        "the largest published modules convert to short functions, and verify",
        modules::check,
    )
    .needs_corpus()
    .long(),
    Check::new(
        "convert-terraform",
        "other people's modules convert, validate and plan the same",
        terraform::corpus,
    )
    .needs_corpus(),
    Check::new(
        "convert-cdktf",
        "CDKTF's output converts, validates and plans the same",
        terraform::cdktf,
    )
    .needs_corpus(),
    Check::new(
        "convert-blocks",
        "nested and dynamic blocks plan the same",
        terraform::blocks,
    )
    .needs_corpus(),
    Check::new(
        "convert-manifests",
        "other people's manifests convert and give the same data",
        manifests::corpus,
    )
    .needs_corpus(),
    Check::new(
        "convert-installed",
        "without a checkout, a converted project builds from its own copies",
        tour::installed,
    )
    .long(),
];

/// The numbers in the command's summary. Each pair is how many are typed, and how many are not.
#[derive(Clone, Copy, Default)]
struct Counts {
    resources: [usize; 2],
    values: [usize; 2],
    shape: Shape,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        for index in 0..2 {
            self.resources[index] += other.resources[index];
            self.values[index] += other.values[index];
        }
        self.shape += other.shape;
    }
}

impl Counts {
    /// Prints the counts, and gives the percentage of values that are typed.
    fn report(self) -> f64 {
        let ([typed, untyped], [values, raw]) = (self.resources, self.values);
        let share = 100.0 * values as f64 / (values + raw) as f64;
        println!(
            "        {typed} typed resources and {untyped} untyped; {values} typed values and {raw} raw: {share:.1}%"
        );
        println!("        {}", self.shape);
        share
    }
}

/// Converts into the folder `project`, and judges the shape of the result.
fn convert(
    mut ironform: Command,
    arguments: &[impl AsRef<OsStr>],
    runtime: &Path,
    project: &Path,
) -> Result<Counts> {
    let summary = (ironform.arg("convert").args(arguments))
        .args([Path::new("--out"), project, Path::new("--runtime"), runtime])
        .run()?;
    let inputs = arguments.iter().map(|it| Path::new(it.as_ref()));
    let inputs: Vec<&Path> = inputs.take_while(|it| it.exists()).collect();
    let shape = Shape::of(project, &inputs)?;
    let numbers = summary.split_whitespace().filter_map(|it| it.parse().ok());
    let [_, typed, untyped, _, values, raw] = numbers.collect::<Vec<usize>>()[..] else {
        bail!("this is no summary: {summary}");
    };
    Ok(Counts {
        resources: [typed, untyped],
        values: [values, raw],
        shape,
    })
}

/// The comparison of `--verify`, for programs that were built together. `arguments` are those that
/// were converted.
fn comparison(
    ironform: &Path,
    tofu: &Terraform,
    arguments: &[impl AsRef<OsStr>],
    written: &Path,
) -> Command {
    let mut command = Command::new(ironform);
    (tofu.configure(&mut command).arg("convert").args(arguments))
        .arg("--compare")
        .arg(written);
    command
}

/// Copies a converted project into the scratch workspace, and gives its name there.
///
/// Files that are already right are left alone, so that Cargo does not build them again.
fn adopt(workspace: &mut Workspace<'_>, project: &Path) -> Result<String> {
    let name = project.file_name().context("a project has a name")?;
    let name = name.to_string_lossy().into_owned();
    let manifest = project.join("Cargo.toml");
    let mut text = files::read(&manifest)?.replace("[workspace]", "");
    // A workspace has each name only once, and many projects have a crate for the same provider.
    for entry in std::fs::read_dir(project.join("generated"))
        .into_iter()
        .flatten()
    {
        let own = entry?.path().join("Cargo.toml");
        let generated = files::read(&own)?;
        let old = generated
            .split('"')
            .nth(1)
            .context("a package has a name")?;
        let new = format!("{old}-of-{}", name.replace(['.', '_'], "-"));
        text = text.replace(
            &format!("{old} = {{"),
            &format!("{old} = {{ package = \"{new}\","),
        );
        files::write(
            &own,
            generated.replacen(&format!("\"{old}\""), &format!("\"{new}\""), 1),
        )?;
    }
    files::write(&manifest, text)?;
    // Nothing that is built reads the snapshots, which are large.
    if project.join("schemas").exists() {
        std::fs::remove_dir_all(project.join("schemas"))?;
    }
    files::copy_folder(project, workspace.member(&name))?;
    Ok(name)
}

/// Builds every member, failing on a warning from the compiler or from clippy, and gives the folder of the programs.
fn build_all(workspace: &Workspace<'_>) -> Result<PathBuf> {
    workspace.build_all_with_clippy()?;
    Ok(workspace.target().join("debug"))
}

/// Does the work for each item, on every core, and reports all the failures together.
fn for_all<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let next = std::sync::atomic::AtomicUsize::new(0);
    let results = std::sync::Mutex::new(std::collections::BTreeMap::new());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                loop {
                    let index = next.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let result = work(item);
                    results
                        .lock()
                        .expect("no worker panics")
                        .insert(index, result);
                }
            });
        }
    });
    let (mut done, mut failures) = (Vec::new(), Vec::new());
    for result in results
        .into_inner()
        .expect("no worker panics")
        .into_values()
    {
        match result {
            Ok(value) => done.push(value),
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    anyhow::ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
    Ok(done)
}

fn ironform(context: &Context) -> Result<PathBuf> {
    Ok(context.ironform()?.get_program().into())
}
