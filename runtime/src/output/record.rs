//! The record of a run, which tells the `ironform` command what was written and from where.
//!
//! The command names a file in an environment variable, and each call that writes appends lines of
//! JSON to it. The command may be older or newer than this code, so keys are only ever added. The
//! record holds no values, and so no secrets.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::absolute;
use crate::tree::{Caller, Error, Mark, Op, Place, Problem, Result, Severity, Term};

const VARIABLE: &str = "IRONFORM_RECORD";

pub(crate) fn is_wanted() -> bool {
    destination().is_some()
}

fn destination() -> Option<PathBuf> {
    let file = std::env::var_os(VARIABLE).filter(|it| !it.is_empty());
    file.map(PathBuf::from)
}

/// A stack, a chart or a template.
pub(crate) struct Part {
    keys: Map<String, Value>,
    /// A part comes after each one that provides a token which it needs. A token is any text.
    pub provides: Vec<String>,
    pub needs: Vec<String>,
    pub subjects: Vec<Subject>,
}

/// A block, an object, or an entry of a template.
pub(crate) struct Subject {
    pub address: String,
    pub at: Place,
    /// In a stack, the block's kind and labels. In a template, `resource` for what is deployed.
    pub block: Vec<String>,
    pub secrets: Secrets,
    /// Only in a [trial](super::usage).
    pub usage: Option<Value>,
}

/// The paths of the fields that are written with a secret in them.
#[derive(Default)]
pub(crate) struct Secrets {
    /// The field that is being searched.
    pub path: Vec<Value>,
    found: Vec<Vec<Value>>,
}

impl Part {
    pub fn new(kind: &str, path: &Path) -> Self {
        let mut part = Self {
            keys: Map::new(),
            provides: Vec::new(),
            needs: Vec::new(),
            subjects: Vec::new(),
        };
        part.set("kind", Some(kind));
        part.set_path("path", Some(path));
        part
    }

    pub fn set(&mut self, key: &str, text: Option<&str>) {
        self.keys.extend(text.map(|it| (key.to_owned(), it.into())));
    }

    pub fn set_path(&mut self, key: &str, path: Option<&Path>) {
        let path = path.map(|it| absolute(it).to_string_lossy().into_owned());
        self.set(key, path.as_deref());
    }

    /// Says that it has left its app, and that its folder is still there.
    pub fn set_gone(&mut self) {
        self.keys.insert("gone".to_owned(), true.into());
    }

    fn into_json(mut self, caller: Caller) -> Value {
        let subject = |it: Subject| {
            let (at, secrets) = (it.at.to_string(), it.secrets.found);
            json!({"address": it.address, "at": at, "block": it.block, "secrets": secrets, "usage": it.usage})
        };
        let subjects: Vec<Value> = self.subjects.into_iter().map(subject).collect();
        self.keys.entry("at").or_insert(caller.to_string().into());
        self.keys
            .insert("provides".to_owned(), self.provides.into());
        self.keys.insert("needs".to_owned(), self.needs.into());
        self.keys.insert("subjects".to_owned(), subjects.into());
        json!({"part": self.keys})
    }
}

impl Secrets {
    /// Searches the value of the field or the item `step`.
    pub fn search_below(&mut self, step: impl Into<Value>, term: &Term) {
        self.path.push(step.into());
        self.search(term);
        self.path.pop();
    }

    pub fn search(&mut self, term: &Term) {
        let is_written_secret =
            |op: &Op| matches!(op, Op::Marked(Mark::Sensitive, it) if it.unmarked().op().is_none());
        match (term, term.op()) {
            (Term::List(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    self.search_below(index, item);
                }
            }
            (Term::Object(entries), _) => {
                for (key, value) in entries {
                    self.search_below(&**key, value);
                }
            }
            (_, Some(Op::Marked(Mark::Sensitive, _))) => self.found.push(self.path.clone()),
            // Large data may hold one part many times over, so it is not taken apart.
            (_, Some(Op::Marked(mark, value))) if !matches!(mark, Mark::Shared(_)) => {
                self.search(value);
            }
            _ if term.any_op(&is_written_secret) => self.found.push(self.path.clone()),
            _ => {}
        }
    }
}

pub(super) fn parts(parts: impl Iterator<Item = Part>, caller: Caller) -> Result<()> {
    append(&mut parts.map(|part| part.into_json(caller)))
}

pub(super) fn problems(problems: &[Problem]) -> Result<()> {
    append(&mut problems.iter().map(|problem| {
        let severity = match problem.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        json!({"problem": {
            "severity": severity,
            "name": problem.name(),
            "part": problem.part(),
            "subject": problem.subject(),
            "path": problem.path(),
            "message": problem.message(),
            "rule": problem.rule(),
            "at": problem.location(),
        }})
    }))
}

pub(super) fn append(lines: &mut dyn Iterator<Item = Value>) -> Result<()> {
    let Some(path) = destination() else {
        return Ok(());
    };
    // One write keeps the lines of several threads apart.
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    let file = OpenOptions::new().create(true).append(true).open(&path);
    (file.and_then(|mut file| file.write_all(text.as_bytes())))
        .map_err(|cause| Error::io("write", &path, cause))
}
