//! `ironform add`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Subcommand;

use super::Console;
use super::interrupt::Interrupt;
use crate::config::{FILE_NAME, Library};
use crate::error::{Error, Result};
use crate::project::pin::{self, Addition, ChartSupplier, OnLearning, Request, Supplier, module};
use crate::read::Kind;

/// Pin a schema in the project, generate its crate and depend on that
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, disable_help_subcommand = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    source: Source,
    /// Generate only what matches, and what that refers to; may be repeated. For a source that the
    /// project has, this widens its selection
    #[arg(long, global = true, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out what matches; may be repeated
    #[arg(long, global = true, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Generate what the project's Rust names, and bring in more as it does
    #[arg(long, global = true)]
    by_use: bool,
    /// The source's name [default: the provider's, the module's or the chart's, or else the word after `add`]
    #[arg(long, global = true)]
    name: Option<String>,
    /// The crate's name [default: ironform-NAME, with provider-, module- or chart- before NAME for those]
    #[arg(long = "crate", global = true, value_name = "CRATE")]
    crate_name: Option<String>,
    /// Record this as where the schema comes from
    #[arg(long, global = true, value_name = "TEXT")]
    origin: Option<String>,
    /// Record this as the schema's licence
    #[arg(long, global = true, value_name = "SPDX")]
    license: Option<String>,
    /// The project's file
    #[arg(long, global = true, value_name = "FILE", default_value = FILE_NAME)]
    config: PathBuf,
}

#[derive(Subcommand)]
enum Source {
    /// A Terraform provider, whose schema and rules come from tofu or terraform
    Provider {
        /// As in `required_providers`: hashicorp/google
        source: String,
        /// [default: the newest]
        version: Option<String>,
        /// Take the schema from this dump instead
        #[arg(long, value_name = "FILE", requires = "version")]
        from: Option<PathBuf>,
        /// The program that dumps the schema [default: tofu, or else terraform]
        #[arg(long, value_name = "PROGRAM", conflicts_with = "from")]
        terraform: Option<PathBuf>,
        /// Do not learn the provider's rules, which takes minutes for the largest
        #[arg(long)]
        no_rules: bool,
    },
    /// A Helm chart, for typed values and releases
    Chart {
        /// A folder, an archive, or what `helm pull` takes: REPO/NAME, or an oci:// or https:// address
        chart: String,
        /// [default: the newest]
        version: Option<String>,
        /// Pull the chart of that name from the repository at this address
        #[arg(long = "repo", value_name = "URL")]
        repository: Option<String>,
    },
    /// A Terraform module, from a folder or from anywhere that `tofu get` fetches one
    Module {
        /// A folder, or as in a `module` block: terraform-aws-modules/vpc/aws, git::https://…
        source: String,
        /// A registry's version, or a repository's tag, branch or commit [default: what `get` takes]
        version: Option<String>,
        /// Take the interface from this copy of the module instead
        #[arg(long, value_name = "FOLDER")]
        from: Option<PathBuf>,
        /// The program that fetches the module [default: tofu, or else terraform]
        #[arg(long, value_name = "PROGRAM", conflicts_with = "from")]
        terraform: Option<PathBuf>,
    },
    /// Custom resource definitions
    Crds(Files),
    /// Azure REST specs or types.json files
    Azure(Files),
    /// JSON Schemas
    JsonSchema(Files),
    /// Every kind that kubectl's current cluster serves
    Cluster {
        /// Refuse a cluster of any other version
        version: Option<String>,
        /// Take the OpenAPI documents from this file or folder instead; may be repeated
        #[arg(long, value_name = "PATH")]
        from: Vec<PathBuf>,
    },
    /// The crate `ironform-k8s`, with Kubernetes's own kinds. It needs no schema or cluster
    K8s,
    /// The crate `ironform-constructs`, for workloads and storage, and `ironform-k8s` with it
    Constructs,
}

#[derive(clap::Args)]
struct Files {
    /// Files or folders, which are copied into the project with the files that they refer to
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Record this as the schema's version
    #[arg(long, value_name = "VERSION")]
    schema_version: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  ironform add provider hashicorp/random
  ironform add provider hashicorp/google 6.13.0 --by-use
  ironform add provider hashicorp/aws 6.46.0 --include 'aws_s3_*' --include 'data.aws_region'
  ironform add chart traefik/traefik 41.3.0
  ironform add module ./modules/network --name network
  ironform add crds cert-manager.crds.yaml --name cert-manager --include '*/Certificate'
  ironform add azure managedClusters.json --name aks --include '*/managedClusters'";

pub(super) fn run(arguments: Arguments, console: &Console) -> Result<ExitCode> {
    let files = |kind, word: &str, files: Files| {
        (
            kind,
            word.to_owned(),
            Supplier::Files(files.paths),
            files.schema_version,
        )
    };
    let (mut provider, mut learns_rules) = (None, false);
    let (kind, name, supplier, version) = match arguments.source {
        Source::K8s => return add_library(Library::K8s, &arguments, console),
        Source::Constructs => return add_library(Library::Constructs, &arguments, console),
        Source::Crds(given) => files(Kind::Crd, "crds", given),
        Source::Azure(given) => files(Kind::Azure, "azure", given),
        Source::JsonSchema(given) => files(Kind::JsonSchema, "json-schema", given),
        Source::Chart {
            chart,
            version,
            repository,
        } => {
            let chart = ChartSupplier::new(chart, repository);
            let name = chart.default_name();
            (Kind::Chart, name, Supplier::Chart(chart), version)
        }
        Source::Module {
            source,
            version,
            from,
            terraform,
        } => {
            let supplier = Supplier::Module(module::Wanted::new(&source, from, terraform)?);
            (
                Kind::Module,
                module::default_name(&source),
                supplier,
                version,
            )
        }
        Source::Cluster { version, from } => {
            let supplier = if from.is_empty() {
                Supplier::Cluster
            } else {
                Supplier::Files(from)
            };
            (Kind::Kubernetes, "cluster".to_owned(), supplier, version)
        }
        Source::Provider {
            source,
            version,
            from,
            terraform: program,
            no_rules,
        } => {
            learns_rules = !no_rules;
            provider = Some(source.clone());
            let name = source.rsplit('/').next().unwrap_or_default().to_lowercase();
            let supplier = match from {
                Some(dump) => Supplier::Files(vec![dump]),
                None => Supplier::Provider { source, program },
            };
            (Kind::Provider, name, supplier, version)
        }
    };
    let request = Request {
        version,
        origin: arguments.origin,
        license: arguments.license,
        learns_rules,
    };
    let addition = Addition {
        kind,
        name: arguments.name.unwrap_or(name),
        provider,
        crate_name: arguments.crate_name,
        include: arguments.include,
        exclude: arguments.exclude,
        by_use: arguments.by_use,
    };

    let interrupt = Interrupt::hold()?;
    console.busy(format!("Adding {}", addition.name));
    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let on_learning: OnLearning<'_> = &|it| interrupt.check(Ok(it)).map(|it| console.learning(it));
    let config = &arguments.config;
    let added = pin::add(config, &supplier, &request, &addition, on_wait, on_learning);
    let (pending, source) = interrupt.check(added)?;
    console.warnings(pending.output.warnings());
    let output = pending.write(on_wait)?;
    for summary in output.summaries() {
        console.status("Generated", summary);
    }
    if let Some(feature) = &output.cel_feature {
        let message = format!(
            "the feature `{feature}` of {} in Cargo.toml, to check its CEL rules on writing; \
             that adds about a minute to the first build",
            source.crate_name
        );
        console.status("Enabled", message);
    }
    if kind == Kind::Provider {
        super::retype::modules(&arguments.config, on_wait, console)?;
    }
    console.written(&output);
    if source.by_use {
        let advice = "find a resource with `ironform search`, and `use` it: `generate` and `check` bring it in";
        console.status("Next", advice);
    } else if source.features == Some(true) {
        let name = &source.crate_name;
        let advice = "each service is a feature: turn on those you use with";
        console.status("Next", format!("{advice} `cargo add {name} --features …`"));
    }
    Ok(ExitCode::SUCCESS)
}

fn add_library(library: Library, arguments: &Arguments, console: &Console) -> Result<ExitCode> {
    let Arguments {
        name,
        crate_name,
        origin,
        license,
        ..
    } = arguments;
    let has_selection =
        arguments.by_use || !(arguments.include.is_empty() && arguments.exclude.is_empty());
    if has_selection
        || [name, crate_name, origin, license]
            .iter()
            .any(|it| it.is_some())
    {
        let message = format!(
            "`{}` is added whole, and takes only `--config`",
            library.name()
        );
        return Err(
            Error::new(message).help("to select or rename Kubernetes's kinds, use `add cluster`")
        );
    }
    let interrupt = Interrupt::hold()?;
    console.busy(format!("Adding {}", library.name()));
    let on_wait = &|folder: &Path| interrupt.check(console.waiting(folder));
    let pending = interrupt.check(pin::add_library(&arguments.config, library, on_wait))?;
    console.warnings(pending.output.warnings());
    console.written(&pending.write(on_wait)?);
    Ok(ExitCode::SUCCESS)
}
