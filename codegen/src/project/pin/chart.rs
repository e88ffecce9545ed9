//! Gets a Helm chart from a folder, from an archive, or through the user's `helm pull`.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::fetch;
use super::obtain::Obtained;
use crate::config::Source;
use crate::error::{Error, Place, Result};
use crate::input::{self, chart::Archive};
use crate::paths;
use crate::read::chart::{Metadata, schemas};

#[derive(Clone)]
pub(crate) enum ChartSupplier {
    /// A folder or an archive.
    Local(PathBuf),
    Pulled {
        chart: String,
        repository: Option<String>,
    },
}

impl ChartSupplier {
    /// As for Helm, `chart` is a path if there is such a file, or if it is spelled like one.
    pub fn new(chart: String, repository: Option<String>) -> Self {
        let path = Path::new(&chart);
        let is_path = path.exists()
            || path.is_absolute()
            || chart.starts_with('.')
            || !chart.contains("://") && input::chart::is_chart(path);
        match repository {
            None if is_path => Self::Local(chart.into()),
            repository => Self::Pulled { chart, repository },
        }
    }

    /// A source's name for it: `podinfo` for `podinfo-6.14.1.tgz` and for `oci://…/podinfo:6.14.1`.
    pub fn default_name(&self) -> String {
        let path = match self {
            Self::Local(path) => paths::absolute(path),
            Self::Pulled { chart, .. } => chart.into(),
        };
        let last = path.file_name().unwrap_or_default().to_string_lossy();
        let mut parts = last.split(['.', ':', '@']);
        let stem = parts.next().unwrap_or_default();
        let is_major = |text: &str| text.trim_start_matches('v').parse::<u64>().is_ok();
        match stem.rsplit_once('-') {
            Some((name, major)) if is_major(major) && last.contains('.') => name.to_owned(),
            _ => stem.to_owned(),
        }
    }

    /// Where `source` came from, unless the command names another place.
    pub(super) fn for_upgrade(source: &Source, from: &[PathBuf]) -> Result<Self> {
        match (from, &source.chart, &source.chart_folder) {
            ([path], ..) => Ok(Self::Local(path.clone())),
            ([], Some(chart), _) => Ok(Self::Pulled {
                chart: chart.clone(),
                repository: source.repository.clone(),
            }),
            ([], None, Some(folder)) => Ok(Self::Local(folder.clone())),
            _ => Err(Error::new(format!("`{}` needs its new chart", source.name))
                .help("name one folder or archive with `--from PATH`")),
        }
    }

    /// Notes in `source` where later versions are. An archive is of one version only.
    pub(super) fn record(&self, source: &mut Source) {
        match self {
            Self::Local(path) if path.is_dir() && source.chart.is_none() => {
                source.chart_folder = Some(path.clone());
            }
            Self::Local(_) => {}
            Self::Pulled { chart, repository } => {
                source.chart = Some(chart.clone());
                source.repository.clone_from(repository);
            }
        }
    }

    /// The chart at the version `wanted`, or at whichever is on offer.
    pub(super) fn obtain(&self, wanted: Option<&str>) -> Result<Obtained> {
        let archive = match self {
            Self::Local(path) if path.is_dir() && !input::chart::is_chart(path) => {
                let message = "this is not a Helm chart: it has no Chart.yaml";
                return Err(
                    Error::at(Place::file(path), message).help("name the folder with that file")
                );
            }
            Self::Local(path) => Archive::load(path)?,
            Self::Pulled { chart, repository } => pull(chart, repository.as_deref(), wanted)?,
        };
        let version = Metadata::of(&archive.files)?.version;
        if let Some(wanted) = wanted.filter(|wanted| !is_same_version(wanted, &version)) {
            let message = format!("this chart has the version {version}, not {wanted}");
            return Err(Error::at(Place::file(&archive.files.path), message)
                .help("give that version, or name the folder or the archive of the other"));
        }
        Ok(Obtained {
            schemas: schemas(archive)?,
            named: Vec::new(),
            rules: None,
            version: Some(version),
            origin: None,
            chart: Some(self.clone()),
        })
    }
}

fn is_same_version(wanted: &str, found: &str) -> bool {
    let [wanted, found] = [wanted, found].map(|version| version.trim_start_matches('v'));
    wanted == found || found.split('+').next() == Some(wanted)
}

fn pull(chart: &str, repository: Option<&str>, version: Option<&str>) -> Result<Archive> {
    if [chart].into_iter().chain(repository).any(has_credentials) {
        let message = "the chart's address has credentials in it, which ironform.toml would record";
        return Err(Error::new(message)
            .help("give them to `helm repo add` or `helm registry login` instead"));
    }
    let folder = tempfile::tempdir();
    let folder = folder.map_err(|cause| Error::io("write in", &std::env::temp_dir(), cause))?;
    let options = [("--repo", repository), ("--version", version)];
    let options = (options.into_iter()).filter_map(|(name, value)| Some([name, value?]));
    let options: Vec<&str> = options.flatten().collect();
    let mut helm = Command::new("helm");
    helm.args(["pull", "--destination"]).arg(folder.path());
    helm.args(&options).args(["--", chart]);
    fetch::run(&mut helm, &[&["pull", chart], &options[..]].concat()).map_err(|error| {
        error.help("correct that, or name the chart's folder or archive, which needs no `helm`")
    })?;
    let [file] = &input::entries(folder.path())?[..] else {
        return Err(Error::new(format!("`helm pull {chart}` gave no archive")));
    };
    let bytes = std::fs::read(file).map_err(|cause| Error::io("read", file, cause))?;
    Archive::named(file.file_name().unwrap_or_default().as_ref(), bytes)
}

fn has_credentials(address: &str) -> bool {
    let host = (address.split_once("://")).and_then(|(_, rest)| rest.split('/').next());
    host.is_some_and(|host| host.contains('@'))
}
