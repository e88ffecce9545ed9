//! What became of a part.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::parts::Part;
use super::record::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Valid,
    /// There is no context or no tool to check it with.
    Unchecked,
    /// It cannot be judged until something else is applied.
    Waiting,
    Unchanged,
    Planned,
    Applied,
    Destroyed,
    /// Its outputs were read.
    Read,
    /// It is a template, which the user deploys.
    Manual,
    Declined,
    Failed,
    Interrupted,
    /// It was not started, because of what became of another part.
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Counts {
    pub add: usize,
    pub change: usize,
    pub replace: usize,
    pub destroy: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Outcome {
    pub name: String,
    pub kind: Kind,
    pub status: Status,
    /// Why it has that status, or what is left to do.
    pub note: Option<String>,
    pub changes: Option<Counts>,
    /// The tool's own description of the changes.
    pub plan: Option<String>,
    /// Lines of Rust that would turn a destruction and a creation into a move.
    pub moves: Vec<String>,
    /// Objects that the chart no longer wants, and that stay in the cluster.
    pub kept: Vec<Kept>,
    /// The `az` line.
    pub command: Option<String>,
    /// A sensitive one has no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<BTreeMap<String, OutputValue>>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Kept {
    pub address: String,
    /// The options that would delete it.
    pub needs: &'static str,
}

#[derive(Clone, Debug, Serialize, serde::Deserialize)]
pub(crate) struct OutputValue {
    #[serde(default)]
    pub sensitive: bool,
    #[serde(default)]
    pub value: Value,
}

impl Outcome {
    pub(super) fn new(part: &Part, status: Status) -> Self {
        Self {
            name: part.name.clone(),
            kind: part.entry.kind,
            status,
            note: None,
            changes: None,
            plan: None,
            moves: Vec::new(),
            kept: Vec::new(),
            command: None,
            outputs: None,
        }
    }

    pub(super) fn because(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }
}

impl Status {
    /// Whether the part is now as the command was to leave it.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Unchanged | Self::Applied | Self::Destroyed)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
