//! Has OpenTofu or Terraform confirm what Ironform's own reader saw, since a reader's fault would be
//! the same on both sides of the comparison.
//!
//! `validate` gets each file twice, and so names every address as a duplicate, local values too. It
//! stops there, before it would need a provider, a module or the backend. Each literal is also given
//! to it as the default of a variable, which is invalid unless it equals what the reader made of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::declarations::Module;
use super::difference;
use super::expressions::content;
use crate::error::{Error, Place, Result};
use crate::input::extension;
use crate::input::hcl::{self, At, Block};

const LITERALS: &str = "literals.tf";

pub(super) struct Witness(pub &'static str);

#[derive(Deserialize)]
struct Validation {
    diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    summary: String,
    #[serde(default)]
    detail: String,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    byte: usize,
}

/// What the tool saw in one module.
struct Seen {
    /// In its own words, such as `A local value named "a"`.
    declarations: BTreeMap<String, At>,
    literals: usize,
}

impl Diagnostic {
    /// What it calls a duplicate, and where that is.
    fn declaration(&self) -> Option<(String, At)> {
        let range = self.range.as_ref()?;
        let file = range.filename.strip_prefix("again-")?.split('.').next()?;
        let (subject, _) = self.detail.split_once(" was already ")?;
        let at = At {
            file: file.parse().ok()?,
            offset: range.start.byte,
        };
        let is_declared =
            self.summary.starts_with("Duplicate") && !self.summary.contains(" import ");
        (is_declared && subject.ends_with('"')).then(|| (subject.to_owned(), at))
    }
}

/// The last part of each address that Ironform's reader found.
fn names(block: &Block) -> Vec<(&str, At)> {
    let alias = block.body.get("alias").filter(|_| block.kind == "provider");
    let own = (alias.and_then(|it| it.text())).or(block.labels.last().map(String::as_str));
    let own = own.map(|name| (name, block.body.at));
    match &*block.kind {
        "locals" => block
            .body
            .attributes()
            .map(|it| (&*it.name, it.at))
            .collect(),
        "terraform" => {
            let metadata = block.body.blocks().filter(|it| it.kind == "provider_meta");
            metadata.flat_map(names).collect()
        }
        "check" => block.body.blocks().flat_map(names).chain(own).collect(),
        _ => own.into_iter().collect(),
    }
}

/// A variable for each literal, and where each starts in that text. The first is wrong on purpose.
fn literal_tests(module: &Module) -> (String, Vec<(usize, At)>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    let mut add = |at: At, source: &str, read: String| {
        starts.push((text.len(), at));
        text += &format!(
            "variable \"ironform_literal_{}\" {{\n  type = number\n  \
             default = ({source}\n) == {read} ? \"0\" : \"differs\"\n}}\n",
            starts.len()
        );
    };
    add(At::default(), "1", "2".to_owned());
    for (file, ranges) in module.literals.iter().enumerate() {
        for range in ranges {
            let (source, offset) = (&module.files[file].text[range.clone()], range.start);
            let read = hcl::parse_expression(source, At::default());
            add(
                At { file, offset },
                source,
                read.as_ref().map_or("null".into(), content),
            );
        }
    }
    (text, starts)
}

impl Witness {
    pub fn find() -> Result<Self> {
        let is_installed = |program: &&str| Command::new(program).arg("-help").output().is_ok();
        let program = ["tofu", "terraform"].into_iter().find(is_installed);
        program.map(Self).ok_or_else(|| {
            Error::new("neither `tofu` nor `terraform` is on PATH")
                .help("install one of them, to confirm that it reads the module as Ironform does")
        })
    }

    /// Adds what the tool sees otherwise to `found`, and gives how many declarations and literals it saw.
    pub fn confirm(
        &self,
        original: &Module,
        written: &Module,
        found: &mut Vec<Error>,
    ) -> Result<[usize; 2]> {
        let (before, after) = (self.read(original, found)?, self.read(written, found)?);
        let (tool, start) = (self.0, At::default());
        for (subject, at) in &before.declarations {
            if !after.declarations.contains_key(subject) {
                let message = format!("{subject} is lost, as `{tool}` reads it");
                found.push(difference(
                    original.place(*at),
                    &written.place(start),
                    message,
                ));
            }
        }
        for (subject, at) in &after.declarations {
            if !before.declarations.contains_key(subject) {
                let message = format!("{subject} is added, as `{tool}` reads it");
                found.push(difference(
                    original.place(start),
                    &written.place(*at),
                    message,
                ));
            }
        }
        Ok([before.declarations.len(), before.literals + after.literals])
    }

    fn read(&self, module: &Module, found: &mut Vec<Error>) -> Result<Seen> {
        let (tool, (tests, starts)) = (self.0, literal_tests(module));
        let mut errors = self.validate(module, &tests)?;
        errors.retain(|it| it.severity == "error");
        let ranges = errors.iter().filter_map(|it| it.range.as_ref());
        let mut failed: Vec<usize> = (ranges.filter(|it| it.filename == LITERALS))
            .map(|it| starts.partition_point(|(start, _)| *start <= it.start.byte) - 1)
            .collect();
        failed.sort();
        failed.dedup();
        if failed.is_empty() {
            let reason = errors.first().map_or("it found no fault", |it| &it.summary);
            let message = format!("`{tool}` does not read this module through: {reason}");
            return Err(Error::at(Place::file(&module.root), message)
                .help(format!("`{tool} validate` in it may say why")));
        }
        for index in failed.into_iter().filter(|index| *index > 0) {
            let message = format!("`{tool}` and Ironform read this value differently");
            found.push(Error::at(module.place(starts[index].1), message));
        }
        let declarations: BTreeMap<_, _> =
            errors.iter().filter_map(Diagnostic::declaration).collect();
        let mut own: Vec<_> = module.own_blocks().flat_map(names).collect();
        for (subject, at) in &declarations {
            let name = subject.rsplit('"').nth(1).unwrap_or_default();
            match own
                .iter()
                .position(|(own, there)| *own == name && there.file == at.file)
            {
                Some(index) => drop(own.swap_remove(index)),
                None => found.push(Error::at(
                    module.place(*at),
                    format!("{subject} is here, as `{tool}` reads it, but not as Ironform does"),
                )),
            }
        }
        for (name, at) in own {
            let message =
                format!("Ironform reads `{name}` as declared here, but `{tool}` does not");
            found.push(Error::at(module.place(at), message));
        }
        let literals = starts.len() - 1;
        Ok(Seen {
            declarations,
            literals,
        })
    }

    fn validate(&self, module: &Module, tests: &str) -> Result<Vec<Diagnostic>> {
        let unwritable = |cause| Error::io("write in", &std::env::temp_dir(), cause);
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text);
        write(LITERALS, tests).map_err(unwritable)?;
        for (index, file) in module.files.iter().enumerate() {
            let json = if extension(&file.path) == "json" {
                ".json"
            } else {
                ""
            };
            // The files are read in the order of their names, and the later one is the duplicate.
            for start in ["a", "again"]
                .into_iter()
                .filter(|_| !hcl::is_override(&file.path))
            {
                write(&format!("{start}-{index}.tf{json}"), &file.text).map_err(unwritable)?;
            }
        }
        let failed = |cause: String| Error::io("run", Path::new(self.0), cause);
        let output = Command::new(self.0)
            .args(["validate", "-json"])
            .current_dir(folder.path())
            // These belong to some other working folder.
            .env_remove("TF_DATA_DIR")
            .env_remove("TF_WORKSPACE")
            .env("CHECKPOINT_DISABLE", "1")
            .stdin(Stdio::null())
            .output()
            .map_err(|cause| failed(cause.to_string()))?;
        let validation: Validation = serde_json::from_slice(&output.stdout)
            .map_err(|cause| failed(format!("`validate -json` gave no report: {cause}")))?;
        Ok(validation.diagnostics)
    }
}
