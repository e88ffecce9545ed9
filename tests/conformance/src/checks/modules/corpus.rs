//! Other people's modules: each compiles, and typed calls are compared with the same calls in HCL.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use serde_json::Value;

use super::Project;
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, Run, at_least, files, pins};

const PROGRAM: &str = include_str!("../../../programs/modules/corpus.rs");

/// The storage modules refuse the pinned provider, and the network modules refuse this one.
const NEWER_GOOGLE: &str = "7.33.0";

/// Each stack that the program writes, the same calls in HCL, and the providers to mock.
const STACKS: [(&str, &str, &[&str]); 2] = [
    (
        "network",
        include_str!("../../../programs/modules/network.tf"),
        &["google", "kubernetes"],
    ),
    (
        "storage",
        include_str!("../../../programs/modules/storage.tf"),
        &["google"],
    ),
];

pub fn check(context: &Context) -> Result {
    let project = Project::new(context, "modules-corpus", &pins::fill_in(PROGRAM)?)?;
    let pinned = pins::version("google")?;
    let dump = context.root().join("schemas/provider-google.json");
    let google = [
        "add",
        "provider",
        "hashicorp/google",
        pinned,
        "--crate",
        "corpus-google",
    ];
    (project
        .ironform(&google)?
        .args(["--include", "google_compute_network", "--from"])
        .arg(dump))
    .run()?;

    let mut excluding = Vec::new();
    let modules = copy_modules(context, &project.folder.join("modules"))?;
    for (name, folder) in &modules {
        let said = project.run(&["add", "module", &folder.to_string_lossy(), "--name", name])?;
        if said.contains("warning") {
            ensure!(said.contains(&format!("which excludes {pinned}")), "{said}");
            excluding.push(name.as_str());
        }
    }
    ensure!(
        excluding == ["cloud-storage", "simple_bucket"],
        "{excluding:?}"
    );
    let out = project.folder.join("out");
    project.build()?.arg(&out).run()?;
    at_least("modules that compile", modules.len(), 10)?;

    let newer = context.install(&[&format!("terraform-provider-google={NEWER_GOOGLE}")])?;
    let tofu = context.tofu()?.with_providers(&newer)?;
    // These two configure their provider themselves, so it cannot be mocked for a plan.
    tofu.init(&out.join("clusters"))?;
    tofu.validate(&out.join("clusters"))?;
    let (mut resources, mut outputs) = (0, 0);
    for (name, calls, providers) in STACKS {
        // An attribute that these modules put out is a number in one version and a string in the other.
        if name == "storage" {
            let dump = tofu.dump_schema(&out, "google", NEWER_GOOGLE)?;
            let said = project.run(&[
                "upgrade",
                "google",
                NEWER_GOOGLE,
                "--from",
                &dump.to_string_lossy(),
            ])?;
            let conflicts = said
                .matches(&format!("which excludes {NEWER_GOOGLE}"))
                .count();
            ensure!(conflicts == 4, "{said}");
            without_registry(
                &project
                    .folder
                    .join("modules/cloud-storage/modules/simple_bucket"),
            )?;
        }
        let [theirs, ours] = [format!("{name}-by-hand"), name.to_owned()].map(|it| out.join(it));
        files::write(theirs.join("main.tf"), pins::fill_in(calls)?)?;
        let [expected, actual] = [&theirs, &ours].map(|folder| plan(&tofu, folder, providers));
        tofu.validate(&ours)?;
        let (expected, actual) = (expected?, actual?);
        for key in ["resource_changes", "output_changes"] {
            ensure!(
                actual[key] == expected[key],
                "plan.json differs in {} and {}",
                ours.display(),
                theirs.display()
            );
        }
        resources += actual["resource_changes"].as_array().map_or(0, Vec::len);
        outputs += judge_types(&actual, &project.folder.join("schemas"))?;
    }
    at_least("resources that plan the same", resources, 20)?;
    at_least("typed outputs whose planned values fit", outputs, 20)
}

/// The name and the copy of each module in the corpus.
fn copy_modules(context: &Context, to: &Path) -> Result<Vec<(String, PathBuf)>> {
    files::copy_folder(context.corpus("corpus/modules")?, to)?;
    for entry in std::fs::read_dir(context.corpus("corpus/terraform")?)? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_prefix("module-") {
            files::copy_folder(entry.path(), to.join(name))?;
        }
    }
    let named = |file: PathBuf| {
        let folder = file.parent().filter(|_| file.ends_with("variables.tf"))?;
        Some((
            folder.file_name()?.to_string_lossy().into_owned(),
            folder.to_owned(),
        ))
    };
    let mut modules: Vec<_> = files::below(to)?.into_iter().filter_map(named).collect();
    modules.sort();
    Ok(modules)
}

/// This module calls one of the public registry's, with a count of 0 here. `init` would fetch it all
/// the same, so the call leads to a stand-in with the same variables.
fn without_registry(module: &Path) -> Result {
    let text = files::read(module.join("main.tf"))?;
    let (before, call) = text
        .split_once("module \"encryption_key\" {\n")
        .context("the call is gone")?;
    let arguments: Vec<&str> = call.lines().skip(2).collect();
    let names = arguments
        .iter()
        .filter_map(|line| Some(line.split_once('=')?.0.trim()));
    let variables: String = (names.filter(|name| *name != "count"))
        .map(|name| format!("variable \"{name}\" {{}}\n"))
        .collect();
    files::write(
        module.join("kms/main.tf"),
        variables + "output \"keys\" { value = {} }\n",
    )?;
    let call = format!(
        "module \"encryption_key\" {{\nsource = \"./kms\"\n{}\n",
        arguments.join("\n")
    );
    files::write(module.join("main.tf"), format!("{before}{call}"))
}

fn plan(tofu: &Terraform, folder: &Path, providers: &[&str]) -> Result<Value> {
    tofu.init(folder)?;
    let mut plan = tofu.mocked_plan(folder, providers)?;
    plan["provider_schemas"].take();
    files::write(folder.join("plan.json"), format!("{plan:#}"))?;
    Ok(plan)
}

/// Each of a stack's outputs is a whole module, under the name of its source. Returns how many of the
/// modules' outputs have a type and a value.
fn judge_types(plan: &Value, snapshots: &Path) -> Result<usize> {
    let mut judged = 0;
    for (module, change) in plan["output_changes"]
        .as_object()
        .context("there is no output")?
    {
        let interface: Value = files::read(snapshots.join(format!("{module}.json")))?.parse()?;
        for (name, value) in change["after"].as_object().into_iter().flatten() {
            let ty = &interface["outputs"][name]["type"];
            ensure!(
                fits(value, ty),
                "{module}.{name} is {value}, which is no {ty}"
            );
            judged += usize::from(ty != "any" && !value.is_null());
        }
    }
    Ok(judged)
}

fn fits(value: &Value, ty: &Value) -> bool {
    match value {
        _ if value.is_null() || ty == "any" => true,
        Value::Bool(_) => ty == "bool",
        Value::Number(_) => ty == "number",
        Value::String(_) => ty == "string",
        Value::Array(items) => match (ty.get("list").or(ty.get("set")), ty["tuple"].as_array()) {
            (Some(ty), _) => items.iter().all(|item| fits(item, ty)),
            (_, Some(types)) => {
                types.len() == items.len() && items.iter().zip(types).all(|(it, ty)| fits(it, ty))
            }
            _ => false,
        },
        // A newer provider has more attributes, and a plan leaves out those that it does not know yet.
        Value::Object(entries) => match (ty.get("map"), ty["object"].as_object()) {
            (Some(ty), _) => entries.values().all(|item| fits(item, ty)),
            (_, Some(typed)) => typed
                .iter()
                .all(|(name, it)| fits(&value[name], &it["type"])),
            _ => false,
        },
        Value::Null => true,
    }
}
