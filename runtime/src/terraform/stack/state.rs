//! Where a stack keeps its state, and which states it reads.

use std::path::{Path, PathBuf};

use super::remote::{LOCAL_FILE, LOCAL_WORKSPACES};
use super::{Content, Entry, Stack};
use crate::output::{absolute, fingerprint, relative};
use crate::terraform::language::block::to_object;
use crate::tree::{Cause, Problem, Term};

/// Each backend with the settings that it needs to name a state, and the others that tell two
/// states apart. The rest are credentials and the like.
const BACKENDS: [(&str, &[&str], &[&str]); 11] = [
    (
        "azurerm",
        &["storage_account_name", "container_name", "key"],
        &["environment"],
    ),
    ("consul", &["path"], &["address", "datacenter"]),
    ("cos", &["bucket", "key"], &["prefix"]),
    ("gcs", &["bucket"], &["prefix", "storage_custom_endpoint"]),
    ("http", &["address"], &[]),
    (
        "kubernetes",
        &["secret_suffix"],
        &["namespace", "host", "config_path", "config_context"],
    ),
    ("oci", &["namespace", "bucket", "key"], &["region"]),
    ("oss", &["bucket", "key"], &["prefix"]),
    ("pg", &["conn_str"], &["schema_name", "table_name"]),
    ("remote", &["organization", "workspaces"], &["hostname"]),
    ("s3", &["bucket", "key"], &["endpoint", "endpoints"]),
];

/// Where a stack is written and applied.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub folder: &'a Path,
    /// What a local state's place is told from, so that moving a whole app changes nothing.
    pub root: &'a Path,
    pub workspace: Option<&'a str>,
}

impl<'a> Site<'a> {
    pub(super) fn alone(folder: &'a Path) -> Self {
        Self {
            folder,
            root: Path::new(""),
            workspace: None,
        }
    }
}

/// The place of one state.
pub(crate) struct State {
    /// It is equal for equal places, and shows none of the settings.
    pub token: String,
    /// Otherwise `init` may yet be told a setting that changes the place.
    pub is_complete: bool,
    pub local_file: Option<PathBuf>,
}

impl State {
    /// `None` unless the settings are literals that name a place.
    fn new(backend: &str, settings: &Term, site: Site<'_>) -> Option<Self> {
        let workspace = site.workspace.filter(|it| *it != "default");
        if backend == "local" {
            let setting = |(name, default)| settings.get(name).map_or(Some(default), Term::as_str);
            let file = match workspace {
                None => setting(LOCAL_FILE)?.into(),
                Some(name) => Path::new(setting(LOCAL_WORKSPACES)?)
                    .join(name)
                    .join(LOCAL_FILE.1),
            };
            let file = absolute(&site.folder.join(file));
            return Some(Self {
                token: token(&relative(site.root, &file)),
                is_complete: true,
                local_file: Some(file),
            });
        }
        let (_, needed, optional) = BACKENDS.iter().find(|it| it.0 == backend)?;
        // A `remote` or `cloud` workspace that has a name is the only one there is.
        let name = settings.get("workspaces").map(|it| it.get("name"));
        let workspace = workspace.filter(|_| name.flatten().is_none());
        let mut place = vec![backend.to_owned(), workspace.unwrap_or_default().to_owned()];
        for key in needed.iter().chain(*optional) {
            place.push(match settings.get(key) {
                None if needed.contains(key) => return None,
                None => String::new(),
                Some(value) => spelled(
                    name.flatten()
                        .filter(|_| *key == "workspaces")
                        .unwrap_or(value),
                )?,
            });
        }
        let is_open = match backend {
            "gcs" => settings.get("prefix").is_none(),
            "pg" => settings.get("schema_name").is_none(),
            "remote" => name.flatten().is_none() && workspace.is_none(),
            _ => false,
        };
        Some(Self {
            token: token(&place.join("\n")),
            is_complete: !is_open,
            local_file: None,
        })
    }
}

fn token(place: &str) -> String {
    format!("state:{}", fingerprint(place.as_bytes()))
}

/// A literal as text, without the slashes around it, which backends ignore.
fn spelled(value: &Term) -> Option<String> {
    match value.as_str() {
        Some(text) => Some(text.trim_matches('/').to_owned()),
        None => serde_json::to_string(value).ok(),
    }
}

impl Stack {
    pub(crate) fn state(&self, site: Site<'_>) -> Option<State> {
        let Some(block) = self.backend_block() else {
            return State::new("local", &Term::Null, site);
        };
        let kind = block.labels.first().map_or("remote", String::as_str);
        State::new(kind, &to_object(&block.body), site)
    }

    /// The tokens that stand for this stack where another one reads it.
    pub(crate) fn provides(&self, site: Site<'_>) -> Vec<String> {
        let state = self.state(site).map(|state| state.token);
        [format!("stack:{}", self.id())]
            .into_iter()
            .chain(state)
            .collect()
    }

    /// The tokens of the stacks that it reads. A place counts as well as a `Stack`, since a program
    /// may build one stack twice, or write the data source by hand.
    pub(crate) fn needs(&self, site: Site<'_>) -> Vec<String> {
        let stacks = self.reads.iter().map(|it| format!("stack:{}", it.stack));
        let states = self.entries.iter().filter_map(|it| it.read_state(site));
        stacks.chain(states.map(|state| state.token)).collect()
    }

    /// A warning for each other stack that is read from the very place of this one's state.
    pub(super) fn check_own_state(&self) -> Vec<Problem> {
        // Where a local state is depends on the folders, which only an app knows.
        let site = Site::alone(Path::new(""));
        let own = (!self.reads.is_empty()).then(|| self.state(site)).flatten();
        let Some(own) = own.filter(|it| it.local_file.is_none()) else {
            return Vec::new();
        };
        let message = "the other stack keeps its state in the same place as this one, so applying \
                       either would destroy the other's resources; give each a place of its own";
        let others = self.reads.iter().filter(|it| it.stack != self.id());
        (others.map(|read| &self.entries[read.position]))
            .filter(|entry| {
                entry
                    .read_state(site)
                    .is_some_and(|it| it.token == own.token)
            })
            .map(|entry| entry.own(Problem::new(Cause::SharedState, message)))
            .collect()
    }
}

impl Entry {
    fn read_state(&self, site: Site<'_>) -> Option<State> {
        if self.kind != "data" || self.labels.first()? != "terraform_remote_state" {
            return None;
        }
        let arguments = match &self.content {
            Content::Resource(parts) => to_object(&parts.arguments()),
            _ => to_object(self.plain_body()?),
        };
        let workspace = match arguments.get("workspace") {
            Some(given) => Some(given.as_str()?),
            None => None,
        };
        let (backend, settings) = (
            arguments.get("backend")?.as_str()?,
            arguments.get("config")?,
        );
        State::new(backend, settings, Site { workspace, ..site })
    }
}
