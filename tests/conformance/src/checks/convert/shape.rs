//! Whether a converted project is code to keep. This reads the text, and shares nothing with the converter.

use std::fmt;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::harness::{Result, Run, files};

const MOST_LINES: usize = 150;
/// Of 400, which leaves room for a copy of the runtime and of the library.
pub(super) const MOST_FILES: usize = 310;

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The lines of the originals that are only a comment. Each is in the Rust.
    pub comments: usize,
    pub casts: usize,
    longest: usize,
    pub most_files: usize,
}

impl AddAssign for Shape {
    fn add_assign(&mut self, other: Self) {
        self.comments += other.comments;
        self.casts += other.casts;
        self.longest = self.longest.max(other.longest);
        self.most_files = self.most_files.max(other.most_files);
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} casts; at most {} lines in a function and {} files in a project",
            self.casts, self.longest, self.most_files
        )
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    (path.extension()).is_some_and(|own| extensions.iter().any(|it| own == *it))
}

/// The files that are converted: a module's own, or else the manifests at any depth.
fn originals(input: &Path) -> Result<Vec<PathBuf>> {
    let mut all = files::below(input)?;
    let is_own = |it: &PathBuf| it.parent() == Some(input) && has_extension(it, &["tf"]);
    match all.iter().any(is_own) {
        true => all.retain(|it| is_own(it) && !it.to_string_lossy().ends_with("override.tf")),
        false => all.retain(|it| has_extension(it, &["yaml", "yml"])),
    }
    Ok(all)
}

fn longest_function(text: &str) -> usize {
    let (mut start, mut longest) = (None, 0);
    for (number, line) in text.lines().enumerate() {
        if line.starts_with("fn ") || line.starts_with("pub fn ") {
            start = Some(number);
        } else if let Some(start) = start.take_if(|_| line == "}") {
            longest = longest.max(number - start + 1);
        }
    }
    longest
}

fn letters(text: &str) -> String {
    text.replace(|it: char| !it.is_ascii_alphanumeric(), "")
}

impl Shape {
    /// Fails unless the project is formatted, with short functions, a module for each
    /// `.tf` file of `inputs`, and all their comments.
    pub fn of(project: &Path, inputs: &[&Path]) -> Result<Self> {
        (Command::new("rustfmt").args(["--check", "--edition", "2024"]))
            .arg(project.join("src/main.rs"))
            .run()?;
        let (sources, shown) = (files::below(project.join("src"))?, project.display());
        let texts = sources.iter().map(files::read);
        let code = texts.collect::<Result<Vec<_>>>()?.concat();
        let mut shape = Self {
            comments: 0,
            casts: code.matches(".cast::<").count(),
            longest: longest_function(&code),
            most_files: files::below(project)?.len(),
        };
        ensure!(shape.longest <= MOST_LINES, "{shown}: {shape}");
        let stem = |it: &Path| {
            letters(&it.file_stem().unwrap_or_default().to_string_lossy()).to_lowercase()
        };
        // A line with `#` may also be part of a string, whose quotes the Rust may have escaped.
        let code = letters(&code);
        for input in inputs {
            let all = originals(input)?;
            for file in &all {
                let has_module = all.len() == 1
                    || sources
                        .iter()
                        .any(|it| [stem(file), "mod".into()].contains(&stem(it)));
                ensure!(
                    has_module || !has_extension(file, &["tf"]),
                    "{} has no module",
                    file.display()
                );
                let text = files::read(file)?;
                let is_comment =
                    |it: &&str| ["#", "//", "* "].iter().any(|sign| it.starts_with(sign));
                let comments = text.lines().map(str::trim).filter(is_comment);
                for words in comments.map(letters).filter(|it| !it.is_empty()) {
                    ensure!(
                        code.contains(&words),
                        "{shown} has lost the comment {words}"
                    );
                    shape.comments += 1;
                }
            }
        }
        Ok(shape)
    }
}
