//! What the command line asks for, and the schemas that this gives.

use std::path::PathBuf;

use super::rules::{self, OnLearning};
use super::{ChartSupplier, fetch, module};
use crate::config::Source;
use crate::error::{Error, Result};
use crate::input;
use crate::project::Project;
use crate::read::{self, Kind, Schemas};

/// As a version, the newest one on offer.
const LATEST: &str = "latest";

/// Where a schema comes from.
pub(crate) enum Supplier {
    Files(Vec<PathBuf>),
    Provider {
        source: String,
        /// Otherwise `tofu`, or failing that `terraform`.
        program: Option<PathBuf>,
    },
    /// The cluster of kubectl's current context.
    Cluster,
    Chart(ChartSupplier),
    Module(module::Wanted),
}

/// What the command line may say about a pin.
#[derive(Clone)]
pub(crate) struct Request {
    pub version: Option<String>,
    pub origin: Option<String>,
    pub license: Option<String>,
    /// Whether a provider that is run for its schema is asked for its rules too.
    pub learns_rules: bool,
}

/// What `add` needs to know beyond the pin.
pub(crate) struct Addition {
    pub kind: Kind,
    pub name: String,
    pub provider: Option<String>,
    pub crate_name: Option<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub by_use: bool,
}

pub(super) struct Obtained {
    pub schemas: Schemas,
    /// The files that were named one by one, and not found in a folder.
    pub named: Vec<PathBuf>,
    pub version: Option<String>,
    /// What the tool that fetched them says of itself.
    pub origin: Option<String>,
    /// Where a chart came from.
    pub chart: Option<ChartSupplier>,
    /// The text of a provider's rules file, or why it has none. `None` if it was not asked.
    pub rules: Option<Result<String>>,
}

impl Request {
    pub(super) fn is_for_latest(&self) -> bool {
        self.version.as_deref() == Some(LATEST)
    }

    /// The version as a pin spells it; `None` for the newest.
    pub(super) fn exact_version(&self, source: &Source) -> Option<String> {
        let version = self.version.as_deref().filter(|_| !self.is_for_latest())?;
        // Releases are tagged `v6.13.0`, but `required_providers` refuses that spelling.
        let untagged = version
            .strip_prefix('v')
            .filter(|_| source.provider.is_some());
        Some(untagged.unwrap_or(version).to_owned())
    }

    /// Puts what was said about the schemas, or learnt from them, into `source`.
    pub(super) fn record(&self, obtained: &Obtained, source: &mut Source) {
        let earlier = source.origin.as_deref().map(fetch::without_program);
        source.origin = (self.origin.clone())
            .or(obtained.origin.clone())
            .or(earlier);
        source.license = self.license.clone().or(source.license.take());
        source.version.clone_from(&obtained.version);
        if let Some(chart) = &obtained.chart {
            chart.record(source);
        }
    }
}

/// Gets the schemas for `source`. This may run a tool, so the caller has no lock.
pub(super) fn obtain(
    project: &Project,
    supplier: &Supplier,
    request: &Request,
    source: &Source,
    on_learning: OnLearning<'_>,
) -> Result<Obtained> {
    if request.is_for_latest() && matches!(supplier, Supplier::Files(_)) {
        let message = format!("`{LATEST}` cannot be looked up for a schema from a file");
        return Err(Error::new(message).help("give the version that the file has"));
    }
    // A module's may be a constraint, or any name that git has for a commit.
    let version = request
        .exact_version(source)
        .filter(|_| !matches!(supplier, Supplier::Module(_)));
    // The version is the caller's, so a complaint about it must not point into the file.
    let unplaced = Source {
        place: None,
        version: version.clone(),
        ..source.clone()
    };
    unplaced.validate()?;
    let mut fetched = match supplier {
        Supplier::Provider { source, program } => {
            fetch::provider(source, version.as_deref(), program.as_deref())?
        }
        Supplier::Chart(chart) => return chart.obtain(version.as_deref()),
        Supplier::Module(wanted) => module::fetch(project, source, wanted, request)?,
        Supplier::Cluster => fetch::cluster(version.as_deref())?,
        Supplier::Files(paths) => fetch::Fetched {
            inputs: input::load(paths)?,
            version,
            origin: None,
            workspace: None,
        },
    };
    let workspace = fetched.workspace.take().filter(|_| request.learns_rules);
    let mut obtained = Obtained::new(fetched)?;
    if let Some(workspace) = workspace {
        let pinned = Source {
            version: obtained.version.clone(),
            ..source.clone()
        };
        obtained.rules = Some(rules::learn(
            &workspace,
            &pinned,
            &obtained.schemas,
            on_learning,
        )?);
    }
    Ok(obtained)
}

impl Obtained {
    pub(super) fn new(fetched: fetch::Fetched) -> Result<Self> {
        let named = fetched.inputs.iter().filter(|input| !input.in_folder);
        Ok(Self {
            named: named.map(|input| input.file.path.clone()).collect(),
            schemas: read::recognise(fetched.inputs)?,
            version: fetched.version,
            origin: fetched.origin,
            rules: None,
            chart: None,
        })
    }
}
