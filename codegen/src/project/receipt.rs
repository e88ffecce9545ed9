//! Lets `generate` pass over a provider whose crate is up to date, which is slow to find out by
//! generating it.
//!
//! A receipt says what went into a crate and what came out, by checksums of their contents. It is in the
//! user's cache and not in the project, and losing one costs only time. `--check` reads none.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::{Project, pipeline, rule_support};
use crate::config::Source;
use crate::passes::used::Used;
use crate::paths;
use crate::read::learnt;
use crate::write::Summary;

#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    inputs: String,
    outputs: String,
    /// Resources, types and files.
    counts: [usize; 3],
    used: Option<Used>,
}

impl Receipt {
    /// The summary of the source's crate, if generating it would change nothing and warn of nothing.
    pub fn confirm(source: &Source, inputs: &str) -> Option<Summary> {
        let receipt: Self = serde_json::from_slice(&std::fs::read(path(source)?).ok()?).ok()?;
        let selects_the_same = |used: &Used| {
            let code = pipeline::code(source);
            let now = code.and_then(|it| used.index.select(&it, &source.crate_name));
            now.is_ok_and(|(ids, warnings)| ids == used.ids && warnings.is_empty())
        };
        let holds = receipt.inputs == inputs
            && receipt.used.iter().all(selects_the_same)
            && receipt.outputs == outputs(&source.out)?;
        let [resources, types, files] = receipt.counts;
        holds.then(|| Summary {
            crate_name: source.crate_name.clone(),
            resources,
            types,
            files,
        })
    }

    /// For a crate that was just written. A cache that cannot be written is no failure.
    pub fn keep(
        source: &Source,
        inputs: String,
        summary: &Summary,
        used: Option<Used>,
    ) -> Option<()> {
        let receipt = Self {
            inputs,
            outputs: outputs(&source.out)?,
            counts: [summary.resources, summary.types, summary.files],
            used,
        };
        let path = path(source)?;
        std::fs::create_dir_all(path.parent()?).ok()?;
        std::fs::write(path, serde_json::to_vec(&receipt).ok()?).ok()
    }
}

fn checksum(bytes: impl AsRef<[u8]>) -> String {
    let digest = Sha256::digest(bytes);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn path(source: &Source) -> Option<PathBuf> {
    let name = checksum(paths::absolute(&source.out).as_os_str().as_encoded_bytes());
    Some(dirs::cache_dir()?.join("ironform/receipts").join(name))
}

/// All that decides a provider's crate, but for the project's Rust.
pub(super) fn inputs(project: &Project, source: &Source) -> Option<String> {
    let [dump] = &source.files[..] else {
        return None;
    };
    // A pipe can be read only once.
    let schema = checksum(std::fs::read(Some(dump).filter(|it| it.is_file())?).ok()?);
    let command = std::env::current_exe().ok()?;
    let built = std::fs::metadata(&command).ok()?;
    let command = (command, built.len(), built.modified().ok()?);
    let runtime = project.config.runtime.as_ref();
    let offered = runtime
        .map(rule_support::offered_by)
        .map(|it| (it.patterns, it.cel));
    let rules = std::fs::read(learnt::beside(dump)).ok().map(checksum);
    Some(checksum(format!(
        "{:?}",
        (command, source, runtime, offered, schema, rules)
    )))
}

/// Every file of the crate, with any that someone else has put among them.
fn outputs(folder: &Path) -> Option<String> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|it| it.depth() != 1 || it.file_name() != "target");
    let entries: Vec<_> = entries.collect::<Result<_, _>>().ok()?;
    let files = entries.par_iter().filter(|it| !it.file_type().is_dir());
    let lines = files.map(|it| {
        Some(format!(
            "{:?} {}",
            it.path(),
            checksum(std::fs::read(it.path()).ok()?)
        ))
    });
    Some(checksum(lines.collect::<Option<String>>()?))
}
