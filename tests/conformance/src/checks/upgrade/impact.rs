//! What the report says of a real program that calls a module and renders a chart.

use std::path::Path;

use anyhow::ensure;
use serde_json::{Value, json};

use crate::harness::{Context, Result, Run, files};

const PROGRAM: &str = r#"use ironform::kubernetes::{Chart, helm::Release};
use ironform::prelude::*;
fn main() -> ironform::Result<()> {
    let mut stack = Stack::new();
    let net = stack.add("net", ironform_module_net::Net::builder().size(1));
    stack.output("id", net.id());
    stack.output("route", net.route());
    stack.write_hcl("out/stack")?;
    let (mut chart, values) = (Chart::new(), ironform_chart_web::Values::builder().colour("planted"));
    chart.include_release(Release::new("web", "1.34.3", values))?;
    chart.write("out/web.yaml")
}
"#;

const OLD_MODULE: &str = r#"
variable "size" { default = 1 }
variable "label" { default = "a" }
variable "unused" { default = "a" }
output "id" { value = "a" }
output "route" { value = { from = "a", to = "b" } }
output "unread" { value = "a" }
"#;

const NEW_MODULE: &str = r#"
variable "size" {}
variable "label" { default = "b" }
output "id" {
  value     = "a"
  sensitive = true
}
output "route" { value = { from = "a" } }
"#;

const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n\
    data: {colour: {{ .Values.colour }}, tag: {{ .Values.image.tag }} }\n";

pub fn check(context: &Context) -> Result {
    let home = tempfile::Builder::new().prefix("user").tempdir()?;
    let project = files::fresh_folder(home.path().join("impact"))?;
    let ironform = |arguments: &str| {
        let mut command = context.ironform()?;
        context
            .tofu()?
            .configure(context.share_builds(&mut command));
        (command.current_dir(&project).args(arguments.split(' ')))
            .env("KUBECONFIG", project.join("kubeconfig"))
            .run()
    };
    ironform("init")?;
    files::write(project.join("net/main.tf"), OLD_MODULE)?;
    ironform("add module ./net --name net")?;
    write_chart(&project, "1.0.0", "colour: red\nspare: 1\nimage: {tag: a}")?;
    ironform("add chart web")?;
    files::write(project.join("src/main.rs"), PROGRAM)?;
    let report = |name: &str| -> Result<Value> {
        Ok(ironform(&format!("upgrade {name} latest --format=json --dry-run"))?.parse()?)
    };

    files::write(project.join("net/main.tf"), NEW_MODULE)?;
    let expected = json!({
        "inputs.label": [5], "inputs.size": [5], "inputs.unused": [],
        "outputs.id": [6], "outputs.route.to": [7], "outputs.unread": [],
    });
    ensure_lines(&report("net")?, &expected)?;

    write_chart(&project, "2.0.0", "colour: blue\nimage: {tag: b}")?;
    let report = report("web")?;
    // Values may also be used where the record does not see them, so `spare` gets no verdict.
    let expected = json!({"values.colour": [10], "values.image.tag": [10], "values.spare": null});
    ensure_lines(&report, &expected)?;
    let written = &report["program"]["written_differently"];
    ensure!(
        written[0]["fields"] == json!(["data"]) && written[1].is_null(),
        "{written}"
    );
    ensure!(!report.to_string().contains("planted"), "{report:#}");
    Ok(())
}

fn write_chart(project: &Path, version: &str, values: &str) -> Result {
    let about = format!("apiVersion: v2\nname: web\nversion: {version}\n");
    files::write(project.join("web/Chart.yaml"), about)?;
    files::write(project.join("web/values.yaml"), values)?;
    files::write(project.join("web/templates/map.yaml"), TEMPLATE)
}

/// `expected` has the numbers of the lines in `used_at`, by the schema path of each change.
fn ensure_lines(report: &Value, expected: &Value) -> Result {
    let number = |at: &Value| at.as_str()?.split(':').nth(1)?.parse::<u32>().ok();
    let mut found = json!({});
    for change in report["changes"].as_array().into_iter().flatten() {
        let lines = change["used_at"].as_array();
        let lines = lines.map(|all| Vec::from_iter(all.iter().map(number)));
        found[change["schema_path"].as_str().unwrap_or_default()] = json!(lines);
    }
    ensure!(
        found == *expected && report["affected"] == true,
        "{found} in {report:#}"
    );
    Ok(())
}
