//! The record of a run: the lines of JSON in which a program says what it wrote, and from where.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::diagnostic::Severity;
use crate::error::{Error, Result};

#[derive(Default)]
pub(super) struct Record {
    pub parts: Vec<Entry>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Stack,
    Chart,
    Template,
}

/// A stack, a chart or a template that was written.
#[derive(Debug, Deserialize)]
pub(crate) struct Entry {
    pub(super) name: Option<String>,
    pub kind: Kind,
    /// A stack's folder, a template's file, or either for a chart.
    pub path: PathBuf,
    pub(super) file: Option<String>,
    pub at: Option<String>,
    /// It has left the program, and its folder is still there.
    #[serde(default)]
    pub gone: bool,
    pub workspace: Option<String>,
    pub context: Option<String>,
    pub(super) local_state: Option<PathBuf>,
    pub(super) scope: Option<String>,
    pub(super) parameters: Option<PathBuf>,
    #[serde(default)]
    pub(super) provides: Vec<String>,
    #[serde(default)]
    pub(super) needs: Vec<String>,
    #[serde(default)]
    pub(super) subjects: Vec<Subject>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Subject {
    pub address: String,
    pub at: Option<String>,
    /// In a stack, the block's kind and labels. In a template, `resource` for what is deployed.
    #[serde(default)]
    pub block: Vec<String>,
    #[serde(default)]
    pub secrets: Vec<Vec<Step>>,
}

/// A step of a path into what was written.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub(super) enum Step {
    Index(usize),
    Key(String),
}

/// One of the program's own findings.
#[derive(Debug, PartialEq, Deserialize)]
pub(super) struct Problem {
    pub severity: Severity,
    pub name: Option<String>,
    pub part: Option<String>,
    pub subject: Option<String>,
    pub path: Option<String>,
    pub message: String,
    pub at: Option<String>,
}

impl Record {
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Line {
            part: Option<Entry>,
            problem: Option<Problem>,
        }
        let mut record = Self::default();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let Line { part, problem } = serde_json::from_str(line).map_err(|cause| {
                Error::new(format!("cannot read the program's record: {cause}"))
                    .help("install the version of Ironform that this project uses")
            })?;
            if let Some(part) = part {
                record.parts.retain(|earlier| earlier.path != part.path);
                record.parts.push(part);
            }
            // A program that writes a stack in both formats finds its problems twice.
            let problem = problem.filter(|it| !record.problems.contains(it));
            record.problems.extend(problem);
        }
        Ok(record)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stack => "stack",
            Self::Chart => "chart",
            Self::Template => "template",
        })
    }
}

/// As in `settings[0].key`.
pub(super) fn field(path: &[Step]) -> Option<String> {
    let steps = path.iter().map(|step| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Key(key) if crate::config::is_name(key) => format!(".{key}"),
        Step::Key(key) => format!("[{key:?}]"),
    });
    let text: String = steps.collect();
    (!text.is_empty()).then(|| text.trim_start_matches('.').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_for_a_path_counts_and_unknown_lines_do_not() {
        let text = r#"{"part":{"kind":"stack","path":"/a","file":"main.tf","later":1}}
            {"fields":[1]}
            {"part":{"kind":"stack","path":"/a","file":"main.tf.json"}}"#;
        let parts = Record::parse(text).unwrap().parts;
        assert_eq!(parts.len(), 1);
        assert_eq!(parts[0].file.as_deref(), Some("main.tf.json"));
        assert!(Record::parse("{\"part\":{\"kind\"").is_err());
    }
}
