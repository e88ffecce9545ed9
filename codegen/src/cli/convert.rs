//! `ironform convert`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::Console;
use crate::config::Runtime;
use crate::convert::{Conversion, Report, Tally};
use crate::error::{Result, counted};

/// Turn a Terraform module or Kubernetes manifests into a Cargo project that writes them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A module's folder or its .tf and .tf.json files; or manifests, and folders of them
    #[arg(value_name = "FILE_OR_DIR", required = true)]
    inputs: Vec<PathBuf>,
    /// The project's folder, which must be new or empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A provider's dump, CRDs or a cluster's OpenAPI documents; may be repeated
    #[arg(long, value_name = "PATH")]
    schema: Vec<PathBuf>,
    /// The `runtime` folder of a checkout [default: a copy in DIR/ironform]
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  ironform convert terraform/prod --out prod
  ironform convert cdktf.out/stacks/prod/cdk.tf.json --out prod --schema aws.json
  ironform convert manifests/ --out cluster --schema crds/";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let conversion = Conversion {
        inputs: arguments.inputs,
        schemas: arguments.schema,
        out: arguments.out,
        runtime: arguments.runtime.map(Runtime::path),
    };
    console.busy("Converting".to_owned());
    let Report {
        tally,
        copies,
        joined,
        warnings,
    } = conversion.run(&|folder| console.waiting(folder))?;
    console.warnings(&warnings);
    for copy in copies {
        console.status("Copied", copy);
    }
    console.joined(joined.as_deref());
    let Tally {
        typed_resources,
        untyped_resources,
        typed_values,
        raw_values,
        ..
    } = tally;
    console.print(&format!(
        "{}: {typed_resources} typed, {untyped_resources} untyped\n\
         {}: {typed_values} typed, {raw_values} raw\n",
        counted(typed_resources + untyped_resources, "resource"),
        counted(typed_values + raw_values, "value"),
    ))?;
    let out = conversion.out.display();
    console.finished(format!(
        "`cargo run -- FOLDER` in {out} writes the configuration"
    ));
    Ok(ExitCode::SUCCESS)
}
