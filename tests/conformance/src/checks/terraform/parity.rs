//! The cases that cdktf was given, compared with what cdktf made of them.

use std::path::Path;

use anyhow::ensure;
use serde_json::{Value, json};

use super::{FORMATS, ensure_equal, stacks, tools};
use crate::harness::terraform::Terraform;
use crate::harness::{Context, Result, files, pins};

/// Each case, its reference, and the providers to mock. An import has no mocked plan.
const CASES: &[(&str, &str, &[&str])] = &[
    ("node-taint", "expected.json", &["kubernetes"]),
    ("node-taint-import", "expected.json", &[]),
    ("escaping", "correct.json", &["kubernetes"]),
    ("gke-cluster", "expected.json", &["google", "kubernetes"]),
    ("meta-arguments", "expected.json", &["google", "google.us"]),
];

pub fn check(context: &Context) -> Result {
    for (tool_name, tool) in tools(context)? {
        let out = stacks(context, &format!("terraform-parity-{tool_name}"))?;
        for (case, reference, providers) in CASES {
            let given = context.corpus(&format!("parity/{case}"))?;
            let reference = pins::in_cdktf_stack(&files::read(given.join(reference))?)?;
            let [theirs, hcl, json] =
                ["reference", FORMATS[0], FORMATS[1]].map(|f| out.join(f).join(case));
            files::write(theirs.join("main.tf.json"), &reference)?;
            for folder in [&theirs, &hcl, &json] {
                if given.join("modules").is_dir() {
                    files::copy_folder(given.join("modules"), folder.join("modules"))?;
                }
                tool.init(folder)?;
            }
            [&hcl, &json]
                .into_iter()
                .try_for_each(|folder| tool.validate(folder))?;

            let ours: Value = files::read(json.join("main.tf.json"))?.parse()?;
            ensure_equal(&unplanned(&ours), &unplanned(&reference.parse()?), &json)?;
            // Only OpenTofu's mocked values repeat from run to run.
            if tool_name == "tofu" && !providers.is_empty() {
                let expected = plan(&tool, &theirs, providers)?;
                ensure!(
                    expected.as_object().is_some_and(|plan| !plan.is_empty()),
                    "{case} plans nothing"
                );
                for folder in [&hcl, &json] {
                    ensure_equal(&plan(&tool, folder, providers)?, &expected, folder)?;
                }
            }
        }
    }
    Ok(())
}

/// Each planned resource and output, by its address.
fn plan(tofu: &Terraform, folder: &Path, providers: &[&str]) -> Result<Value> {
    files::write(folder.join("terraform.tfvars"), "project_id = \"demo\"\n")?;
    let plan = tofu.mocked_plan(folder, providers)?;
    let resources = plan["resource_changes"].as_array().into_iter().flatten();
    let resources = resources.map(|change| (change["address"].to_string(), change.clone()));
    let outputs = plan["output_changes"].as_object().into_iter().flatten();
    Ok(resources
        .chain(outputs.map(|(name, change)| (name.clone(), change.clone())))
        .collect())
}

/// The parts of a JSON configuration that a mocked plan does not show, such as `depends_on`.
fn unplanned(configuration: &Value) -> Value {
    let mut parts = json!({"backend": configuration["terraform"]["backend"]});
    for kind in ["provider", "import", "moved"] {
        parts[kind] = configuration[kind].clone();
    }
    let members = |value: &Value| value.as_object().cloned().unwrap_or_default();
    let resources = members(&configuration["resource"]).into_iter();
    for (kind, blocks) in resources.chain([("module".into(), configuration["module"].clone())]) {
        for (name, block) in members(&blocks) {
            for argument in ["depends_on", "lifecycle", "provider", "providers"] {
                parts[format!("{kind}.{name}.{argument}")] = block[argument].clone();
            }
        }
    }
    parts
}
