//! `ironform convert`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::Console;
use super::interrupt::Interrupt;
use crate::config::Runtime;
use crate::convert::{Conversion, Report, Tally, Verdict, Verification, run_program};
use crate::error::{Error, Result, counted};
use crate::project::pin::OnLearning;

/// Turn Terraform modules or Kubernetes manifests into a project that writes them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The folder or the files of a module; manifests or kustomizations; or several of these for an app
    #[arg(value_name = "FILE_OR_DIR", required = true)]
    inputs: Vec<PathBuf>,
    /// The project's folder, which must be new or empty
    #[arg(long, value_name = "DIR", required_unless_present = "compare")]
    out: Option<PathBuf>,
    /// Also build and run the program, and compare what it writes with the original
    #[arg(long)]
    verify: bool,
    /// Convert nothing, and only compare the original with what a program wrote into DIR
    #[arg(long, value_name = "DIR", conflicts_with_all = ["out", "runtime", "fetch"])]
    compare: Option<PathBuf>,
    /// A provider's dump, CRDs or a cluster's OpenAPI documents; may be repeated
    #[arg(long, value_name = "PATH")]
    schema: Vec<PathBuf>,
    /// Get the providers that are not pinned as `add` does, in the versions of the lock file
    #[arg(long)]
    fetch: bool,
    /// The `runtime` folder of a checkout [default: a copy in DIR/ironform]
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  ironform convert terraform/prod --out prod --verify
  ironform convert terraform/network terraform/cluster --out estate --fetch
  ironform convert terraform/prod --compare prod/out
  ironform convert cdktf.out/stacks/prod/cdk.tf.json --out prod --schema aws.json
  ironform convert manifests/ --out cluster --schema crds/";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let mut verification = (arguments.verify || arguments.compare.is_some())
        .then(|| Verification::new(&arguments.inputs, &arguments.schema))
        .transpose()?;
    if let Some((verification, folder)) = verification.as_ref().zip(arguments.compare) {
        compare(verification, &folder, console)?;
        console.finished("nothing differs");
        return Ok(ExitCode::SUCCESS);
    }
    let conversion = Conversion {
        inputs: arguments.inputs,
        schemas: arguments.schema,
        out: arguments.out.unwrap_or_default(),
        runtime: arguments.runtime.map(Runtime::path),
        fetches: arguments.fetch,
    };
    // Fetching leaves a folder to remove, so Ctrl-C must not end the process at once.
    let interrupt = arguments.fetch.then(Interrupt::hold).transpose()?;
    let is_wanted = || interrupt.iter().try_for_each(|it| it.check(Ok(())));
    let on_wait = &|folder: &Path| is_wanted().and_then(|()| console.waiting(folder));
    let on_learning: OnLearning<'_> = &|it| is_wanted().map(|()| console.learning(it));
    console.busy("Converting".to_owned());
    let Report {
        tally,
        copies,
        fetched,
        joined,
        warnings,
    } = conversion.run(on_wait, on_learning)?;
    drop(interrupt);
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
    if let Some(verification) = &mut verification {
        verification.add_schemas(fetched);
        console.status("Building", &out);
        let (folder, warnings) = run_program(&conversion.out)?;
        if !warnings.is_empty() {
            console.warning(format!("the program says:\n{warnings}"));
        }
        compare(verification, &folder, console)?;
    }
    console.finished(format!(
        "`cargo run -- FOLDER` in {out} writes the configuration"
    ));
    Ok(ExitCode::SUCCESS)
}

fn compare(verification: &Verification, folder: &Path, console: &Console) -> Result<()> {
    let Verdict {
        extent,
        differences,
    } = verification.compare(folder)?;
    if differences.is_empty() {
        console.status("Verified", extent);
        return Ok(());
    }
    differences.iter().for_each(|it| console.error(it));
    let count = counted(differences.len(), "difference");
    Err(Error::new(format!(
        "what the program writes has {count} from the original"
    ))
    .help("mend the program before you plan, and check again with `--compare`"))
}
