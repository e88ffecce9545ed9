//! Converts other people's Terraform, and compares the plans before and after.
//!
//! The three checks here share one build, since compiling takes most of the time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::shape::MOST_FILES;
use super::{Counts, adopt, build_all, comparison, convert, for_all, ironform};
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files, pins};

/// The cases in the corpus's `parity/` folder whose CDKTF output is converted.
const CDKTF: [&str; 2] = ["gke-cluster", "meta-arguments"];
/// A module of our own, in `programs/convert/`, with nested and dynamic blocks.
const BLOCKS: &str = "blocks";
const LEAST_TYPED_PERCENT: f64 = 95.0;

/// Values for the modules' required variables, without which they would have no plan.
const VARIABLES: &str = include_str!("../../../programs/convert/variables.json");

/// A mock fills `policy_data` with random text, which the provider then refuses because it is not JSON.
const MOCKS: &str = r#"
  mock_data "google_iam_policy" {
    defaults = { policy_data = "{}" }
  }
"#;

struct Case {
    name: String,
    original: PathBuf,
    /// What the converted program wrote.
    written: PathBuf,
    counts: Counts,
    /// What it printed to standard error.
    log: String,
}

fn cases(context: &Context) -> Result<&'static [Case]> {
    static CASES: OnceLock<Vec<Case>> = OnceLock::new();
    if let Some(cases) = CASES.get() {
        return Ok(cases);
    }
    let scratch = context.scratch("convert-terraform")?;
    let mut names = Vec::new();
    for folder in std::fs::read_dir(context.corpus("corpus/terraform")?)? {
        let folder = folder?;
        let name = folder.file_name().to_string_lossy().to_lowercase();
        files::copy_folder(folder.path(), scratch.join("original").join(&name))?;
        names.push(name);
    }
    names.sort();
    for name in CDKTF {
        let original = scratch.join("original").join(name);
        files::copy_folder(context.corpus("parity")?.join(name), &original)?;
        let stack = original.join("cdk.tf.json");
        std::fs::rename(original.join("expected.json"), &stack)?;
        files::write(&stack, pins::in_cdktf_stack(&files::read(&stack)?)?)?;
        names.push(name.to_owned());
    }
    let own = context.root().join("tests/conformance/programs/convert");
    files::copy_folder(own.join(BLOCKS), scratch.join("original").join(BLOCKS))?;
    names.push(BLOCKS.to_owned());
    let (ironform, runtime) = (ironform(context)?, context.root().join("runtime"));
    let mut cases = for_all(&names, |name| {
        let [original, project, written] =
            ["original", "project", "written"].map(|it| scratch.join(it).join(name));
        let counts = convert(Command::new(&ironform), &[&original], &runtime, &project)?;
        check_selection(&project, &original)?;
        Ok(Case {
            name: name.clone(),
            original,
            written,
            counts,
            log: String::new(),
        })
    })?;
    let mut workspace = context.workspace("convert-terraform")?;
    for name in &names {
        adopt(&mut workspace, &scratch.join("project").join(name))?;
    }
    let (programs, tofu) = (build_all(&workspace)?, context.tofu()?);
    let logs = for_all(&cases, |case| {
        let manifest = files::read(scratch.join("project").join(&case.name).join("Cargo.toml"))?;
        let package = manifest.split('"').nth(1).context("a package has a name")?;
        let log = (Command::new(programs.join(package)).arg(&case.written)).run_for_log()?;
        comparison(&ironform, &tofu, &[&case.original], &case.written).run()?;
        Ok(log)
    })?;
    (cases.iter_mut().zip(logs)).for_each(|(case, log)| case.log = log);
    Ok(CASES.get_or_init(|| cases))
}

/// The name of each published module, with what its converted program printed while it wrote.
pub fn logs(context: &Context) -> Result<Vec<(&'static str, &'static str)>> {
    let published = cases(context)?.iter().filter(|case| case.name != BLOCKS);
    Ok(published.map(|case| (&*case.name, &*case.log)).collect())
}

/// The project must select just those of a pinned provider's resources that the module has.
fn check_selection(project: &Path, original: &Path) -> Result {
    let mut text = String::new();
    for file in files::below(original)? {
        text += &files::read(file).unwrap_or_default();
    }
    let settings = files::read(project.join("ironform.toml"))?;
    let lists = Vec::from_iter(settings.split("include = [").skip(1));
    let lists = lists.iter().filter_map(|it| it.split(']').next());
    let names: Vec<&str> = lists
        .flat_map(|it| it.split('"').skip(1).step_by(2))
        .collect();
    let is_used = |name: &&str| text.contains(name.rsplit('.').next().unwrap_or(name));
    ensure!(
        settings.matches("include = [").count() == settings.matches("[[source]]").count()
            && names.iter().all(is_used),
        "{} selects more than it uses",
        project.display()
    );
    Ok(())
}

/// The changes to resources and to outputs. The rest of a plan repeats the configuration's own text.
fn plan(tofu: &Terraform, folder: &Path, providers: &[&str]) -> Result<[Value; 2]> {
    let mut plan = tofu.mocked_plan_with(folder, providers, MOCKS)?;
    Ok(["resource_changes", "output_changes"].map(|key| plan[key].take()))
}

enum Outcome {
    /// Both plans are the same, with this many resources.
    SamePlan(usize),
    /// The original cannot be planned against a mock, for this reason.
    NoPlan(String),
}

/// Validates what the converted program wrote, and compares its plan with the original's.
fn judge(tofu: &Terraform, case: &Case) -> Result<Outcome> {
    let Case {
        name,
        original,
        written,
        ..
    } = case;
    tofu.init(written)?;
    tofu.validate(written)?;
    let hcl = files::read(written.join("main.tf"))?;
    let mut providers = vec!["google", "kubernetes"];
    providers.retain(|name| hcl.contains(&format!("hashicorp/{name}")));
    providers.extend((name == "meta-arguments").then_some("google.us"));
    if let Some(values) = VARIABLES.parse::<Value>()?.get(name) {
        for folder in [original, written] {
            files::write(folder.join("terraform.tfvars.json"), values.to_string())?;
        }
    }
    // A mock cannot give a project the id that the real provider would.
    for rest in hcl.split("\ndata \"google_project\" ").skip(1) {
        let label = rest.split(' ').next().unwrap_or_default();
        let block = format!("data \"google_project\" {label} {{ project_id = \"demo\" }}\n");
        for folder in [original, written] {
            files::write(
                folder.join(format!("{}_override.tf", label.trim_matches('"'))),
                &block,
            )?;
        }
    }
    tofu.init(original)?;
    let before = match plan(tofu, original, &providers) {
        Ok(before) => before,
        Err(error) => {
            let said = error.to_string();
            let reason = said
                .split("\"summary\":\"")
                .nth(1)
                .and_then(|it| it.split('"').next());
            return Ok(Outcome::NoPlan(format!(
                "{name}: {}",
                reason.with_context(|| said.clone())?
            )));
        }
    };
    let after = plan(tofu, written, &providers)?;
    if before != after {
        for (folder, plan) in [(original, before), (written, after)] {
            files::write(
                folder.join("plan.json"),
                serde_json::to_string_pretty(&plan)?,
            )?;
        }
        anyhow::bail!(
            "{name}: plan.json differs in {} and {}",
            original.display(),
            written.display()
        );
    }
    Ok(Outcome::SamePlan(before[0].as_array().map_or(0, Vec::len)))
}

/// How much a check must have judged. Without this, originals that fail to plan would pass unseen.
struct Floors {
    modules: usize,
    plans: usize,
    planned_resources: usize,
    comments: usize,
    /// This one is a ceiling.
    casts: usize,
}

/// Judges the cases whose names are chosen, and gives the percentage of their values that are typed.
fn judge_all(context: &Context, is_chosen: fn(&str) -> bool, floors: Floors) -> Result<f64> {
    let cases = cases(context)?.iter();
    let cases: Vec<&Case> = cases.filter(|it| is_chosen(&it.name)).collect();
    let tofu = context.tofu()?;
    let (mut plans, mut resources) = (0, 0);
    for outcome in for_all(&cases, |case| judge(&tofu, case))? {
        match outcome {
            Outcome::SamePlan(count) => {
                plans += 1;
                resources += count;
            }
            Outcome::NoPlan(reason) => println!("        the original has no plan: {reason}"),
        }
    }
    at_least("modules that validate", cases.len(), floors.modules)?;
    at_least("plans that are the same", plans, floors.plans)?;
    at_least("resources in them", resources, floors.planned_resources)?;
    let mut counts = Counts::default();
    cases.iter().for_each(|case| counts += case.counts);
    let typed = counts.report();
    at_least(
        "lines of comments that are kept",
        counts.shape.comments,
        floors.comments,
    )?;
    ensure!(
        counts.shape.casts <= floors.casts,
        "more than {} casts",
        floors.casts
    );
    ensure!(counts.shape.most_files <= MOST_FILES, "too many files");
    Ok(typed)
}

pub fn corpus(context: &Context) -> Result {
    // Two of the originals read values that a mock leaves out.
    let floors = Floors {
        modules: 40,
        plans: 38,
        planned_resources: 161,
        comments: 782,
        casts: 210,
    };
    let typed = judge_all(
        context,
        |name| name != BLOCKS && !CDKTF.contains(&name),
        floors,
    )?;
    ensure!(typed >= LEAST_TYPED_PERCENT, "too few values are typed");
    Ok(())
}

pub fn cdktf(context: &Context) -> Result {
    let floors = Floors {
        modules: 2,
        plans: 2,
        planned_resources: 15,
        comments: 0,
        casts: 0,
    };
    judge_all(context, |name| CDKTF.contains(&name), floors).map(drop)
}

pub fn blocks(context: &Context) -> Result {
    let floors = Floors {
        modules: 1,
        plans: 1,
        planned_resources: 4,
        comments: 2,
        casts: 13,
    };
    judge_all(context, |name| name == BLOCKS, floors).map(drop)
}
