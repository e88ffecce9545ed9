//! `rustfmt`, which decides how long a function is.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use crate::error::Error;
use crate::paths;

/// The most lines in a function, from its signature to its last bracket.
pub(in crate::convert) const MOST_LINES: usize = 150;

/// Of `rustfmt` on one file.
const MOST_RUNS: usize = 4;

pub(in crate::convert) struct Formatter {
    project: PathBuf,
    /// A stack is laid out until its functions are short enough, and most files stay as they were.
    known: HashMap<String, String>,
    /// The first time that `rustfmt` failed. Such a file stays as it was printed.
    pub failure: Option<Error>,
}

impl Formatter {
    pub fn new(project: &Path) -> Self {
        Self {
            project: project.to_owned(),
            known: HashMap::new(),
            failure: None,
        }
    }

    /// Formats each text, which is that of the file at this path in the project.
    pub fn format(&mut self, files: &mut [(String, String)]) {
        let project = paths::absolute(&self.project);
        let folder = project.ancestors().find(|it| it.is_dir());
        let new = (files.par_iter()).filter(|(_, text)| !self.known.contains_key(text));
        let results: Vec<_> = new
            .map(|(name, text)| (name, text, settled(text, folder.unwrap_or(Path::new(".")))))
            .collect();
        for (name, text, result) in results {
            let formatted = result.unwrap_or_else(|cause| {
                let cause = format!("rustfmt: {cause}");
                let failure = Error::io("format", &self.project.join(name), cause);
                (self.failure).get_or_insert(failure.help("run `cargo fmt` in the project"));
                text.clone()
            });
            self.known.insert(text.clone(), formatted);
        }
        for (_, text) in files {
            *text = self.known[text].clone();
        }
    }
}

/// Where `rustfmt` gives up on a long line, its next run may move the code around that.
fn settled(text: &str, folder: &Path) -> std::io::Result<String> {
    let mut text = text.to_owned();
    for _ in 0..MOST_RUNS {
        let formatted = format(&text, folder)?;
        if std::mem::replace(&mut text, formatted) == text {
            break;
        }
    }
    Ok(text)
}

/// What `rustfmt` makes of `text`, with the settings that hold in `folder`.
fn format(text: &str, folder: &Path) -> std::io::Result<String> {
    let mut rustfmt = Command::new("rustfmt")
        .args(["--edition", "2024"])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // It reads everything before it writes.
    let written = (rustfmt.stdin.take()).map(|mut input| input.write_all(text.as_bytes()));
    let output = rustfmt.wait_with_output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(std::io::Error::other(
            said.lines().next().unwrap_or_default(),
        ));
    }
    written.transpose()?;
    String::from_utf8(output.stdout).map_err(std::io::Error::other)
}

pub(in crate::convert) fn are_functions_short(text: &str) -> bool {
    let signatures = text
        .lines()
        .filter_map(|it| it.trim_start_matches("pub ").strip_prefix("fn "));
    let mut names = signatures.filter_map(|it| it.split('(').next());
    names.all(|name| function_length(text, name) <= MOST_LINES)
}

/// How many lines the function `name` has in `text`, from its signature to its last bracket.
pub(in crate::convert) fn function_length(text: &str, name: &str) -> usize {
    let (signature, lines) = (format!("fn {name}("), Vec::from_iter(text.lines()));
    let is_it = |line: &&str| line.trim_start_matches("pub ").starts_with(&signature);
    let rest = &lines[lines.iter().position(is_it).unwrap_or(lines.len())..];
    // A string of several lines may have a `}` by itself too, but hardly an item after that.
    let is_item = |line: &&str| {
        let starts = ["fn ", "pub ", "const ", "//", "#["];
        starts.iter().any(|start| line.starts_with(start))
    };
    let is_end = |index: &usize| rest[*index] == "}" && rest.get(index + 2).is_none_or(is_item);
    (0..rest.len()).find(is_end).map_or(rest.len(), |it| it + 1)
}
