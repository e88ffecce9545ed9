//! The files of a generated crate that are not Rust: its manifest and README.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use askama::Template;
use toml_edit::{Array, InlineTable, Value};

use super::Emitted;
use super::markdown::printable;
use super::rule_features::{CEL, PATTERNS, RuleFeatures, cel_feature};
use crate::config::{Runtime, Source};
use crate::error::{Error, Result};
use crate::model::{Family, Model};
use crate::paths;
use crate::write::MARKER;

/// The runtime and `ironform-k8s` are released with the generator, under one version.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) const K8S_CRATE: &str = "ironform-k8s";

/// Where `ironform-k8s` is, from the runtime's folder.
pub(crate) const K8S_FOLDER: &str = crate::config::Library::K8s.path();

#[derive(Template)]
#[template(path = "Cargo.toml.txt", escape = "none")]
struct Manifest<'a> {
    marker: &'a str,
    name: Value,
    version: Value,
    description: Value,
    license: Option<Value>,
    dependencies: Vec<(&'a str, InlineTable)>,
    features: &'a BTreeSet<String>,
    /// The crate's feature for CEL rules, and what it turns on.
    cel: Option<(&'a str, Array)>,
}

#[derive(Template)]
#[template(path = "crate-docs.md", escape = "none")]
struct CrateDocs {
    description: String,
    formats: &'static str,
    has_features: bool,
    origin: Option<String>,
    license: Option<String>,
}

#[derive(Template)]
#[template(path = "crate-readme.md", escape = "none")]
struct Readme<'a> {
    marker: &'a str,
    name: &'a str,
    docs: &'a str,
    features: &'a BTreeSet<String>,
    cel: Option<&'a str>,
}

pub(crate) fn render(template: &impl Template) -> Result<String> {
    (template.render()).map_err(|cause| Error::new(format!("cannot fill a template: {cause}")))
}

/// The start of the crate's documentation and of its README.
pub(crate) fn docs(source: &Source, model: &Model, has_features: bool) -> Result<String> {
    render(&CrateDocs {
        description: description(source, model, code_span),
        formats: match model.family {
            Family::Terraform(_) | Family::Module(_) => "Terraform HCL or JSON",
            Family::Kubernetes => "Kubernetes YAML or Terraform",
            Family::JsonSchema => "JSON, YAML or HCL",
            Family::Azure => "ARM templates or Terraform",
            Family::Chart(_) => "the values of a Helm release",
        },
        has_features,
        origin: source.origin.as_deref().map(code_span),
        license: source.license.as_deref().map(code_span),
    })
}

fn description(source: &Source, model: &Model, quote: fn(&str) -> String) -> String {
    let subject = match &model.family {
        Family::Terraform(provider) => {
            format!("the Terraform provider {}", quote(&provider.source))
        }
        Family::Module(_) => "a Terraform module".to_owned(),
        Family::Kubernetes => "Kubernetes resources".to_owned(),
        Family::JsonSchema => "a JSON Schema".to_owned(),
        Family::Azure => "Azure resources".to_owned(),
        Family::Chart(chart) => {
            let name = quote(&chart.name);
            return format!("Typed Rust for the Helm chart {name} {}", chart.version);
        }
    };
    match &source.version {
        Some(version) => format!("Typed Rust for {subject}, schema version {version}"),
        None => format!("Typed Rust for {subject}"),
    }
}

/// Markdown that shows `text` as it is, on one line.
pub(crate) fn code_span(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Everything that goes beside `src/`. Cargo refuses a feature that `runtime` lacks, so only the
/// `offered` ones are named.
pub(crate) fn files(
    source: &Source,
    model: &Model,
    emitted: &Emitted,
    docs: &str,
    runtime: &Runtime,
    offered: RuleFeatures,
) -> Result<BTreeMap<String, String>> {
    let needed = RuleFeatures::needed_by(model);
    let mut ironform = dependency(runtime, ".", &source.out);
    if needed.patterns && offered.patterns {
        ironform.insert("features", Value::from_iter([PATTERNS]));
    }
    // A program that turns it on must build on any runtime, and after its last such rule has gone.
    let has_rules = model.definitions.values().any(|it| !it.rules.is_empty());
    let has_custom_kinds = model.family == Family::Kubernetes && (emitted.uses_k8s || has_rules);
    let cel = (needed.cel || has_custom_kinds).then(|| cel_feature(&emitted.features));
    let turned_on = (needed.cel && offered.cel).then(|| format!("ironform/{CEL}"));
    let mut dependencies = vec![("ironform", ironform)];
    if emitted.uses_k8s {
        dependencies.push((K8S_CRATE, dependency(runtime, K8S_FOLDER, &source.out)));
    }
    let manifest = Manifest {
        marker: MARKER,
        name: source.crate_name.as_str().into(),
        version: source.crate_version.as_deref().unwrap_or(VERSION).into(),
        description: description(source, model, str::to_owned).into(),
        license: source.license.as_deref().map(Value::from),
        dependencies,
        features: &emitted.features,
        cel: cel
            .as_deref()
            .map(|name| (name, Array::from_iter(turned_on))),
    };
    let readme = Readme {
        marker: MARKER,
        name: &source.crate_name,
        docs,
        features: &emitted.features,
        cel: cel.as_deref().filter(|_| needed.cel),
    };
    Ok(BTreeMap::from([
        ("Cargo.toml".to_owned(), render(&manifest)?),
        ("README.md".to_owned(), render(&readme)?),
        ("rustfmt.toml".to_owned(), rustfmt_settings()),
    ]))
}

/// `cargo fmt --all` reaches path dependencies, and would make generated files stale.
pub(crate) fn rustfmt_settings() -> String {
    format!("# {MARKER}\n\ndisable_all_formatting = true\n")
}

/// How a manifest in `from` names the crate that is at `beside`, seen from the runtime's folder.
pub(crate) fn dependency(runtime: &Runtime, beside: &str, from: &Path) -> InlineTable {
    let mut table = InlineTable::new();
    match runtime {
        Runtime::Path { folder, absolute } => {
            let target = paths::join(folder, Path::new(beside));
            let path = if *absolute {
                target.to_string_lossy().into_owned()
            } else {
                paths::relative(from, &target)
            };
            table.insert("path", path.into());
        }
        Runtime::Git(git) => {
            table.insert("git", git.git.as_str().into());
            for (key, value) in [
                ("rev", &git.rev),
                ("tag", &git.tag),
                ("branch", &git.branch),
            ] {
                if let Some(value) = value {
                    table.insert(key, value.as_str().into());
                }
            }
        }
    }
    table.insert("version", VERSION.into());
    table
}
