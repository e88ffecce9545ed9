//! A stand-in for a stack's folder, in which `init` can write its lock file and its data.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::input::hcl::{self, Block, Kind, Node};
use crate::input::{self, SourceFile, checksum};

pub(super) const LOCK_FILE: &str = ".terraform.lock.hcl";

/// What a stack's folder holds, as far as `init` and `validate` care.
pub(super) struct Contents {
    /// It changes when `init` has something to do. `None` if that cannot be told.
    pub requirements: Option<String>,
    /// It changes when `validate` could answer differently. `None` if that cannot be told, since
    /// the stack reads files or modules from elsewhere.
    pub everything: Option<String>,
    /// How many folders above its own the stack's paths reach.
    reach: usize,
}

impl Contents {
    pub fn of(folder: &Path) -> Self {
        let (mut requirements, mut everything) = (Vec::new(), Vec::new());
        let (mut is_readable, mut is_closed, mut reach) = (true, true, 0);
        let mut folders = vec![folder.to_owned()];
        let mut next = 0;
        while let Some(module) = folders.get(next).cloned() {
            next += 1;
            for path in input::entries(&module).unwrap_or_default() {
                let is_read = hcl::stem_and_extension(&path)
                    .is_some_and(|(_, it)| ["tf", "tofu", "tfvars", "hcl"].contains(&it));
                let Some(mut file) = is_read.then(|| SourceFile::load(&path).ok()).flatten() else {
                    continue;
                };
                everything.push(format!("{}\n{}", path.display(), file.text));
                if !hcl::is_configuration(&path) {
                    requirements.extend(path.ends_with(LOCK_FILE).then_some(file.text));
                    continue;
                }
                let Ok(parsed) = hcl::parse(&mut file, 0) else {
                    is_readable = false;
                    continue;
                };
                if module == folder {
                    reach = reach.max(longest_climb(&file.text));
                }
                for block in &parsed.blocks {
                    is_closed &= !block.body.values().into_iter().any(reads_files);
                    requirements.extend(requirement(block));
                    let inner =
                        local_source(block).and_then(|it| module.join(it).canonicalize().ok());
                    folders.extend(inner.filter(|it| !folders.contains(it)));
                }
            }
        }
        requirements.sort();
        requirements.dedup();
        // Terraform validates a stack's tests too.
        let tests = WalkDir::new(folder.join("tests")).into_iter().flatten();
        is_closed &= tests.count() == 0;
        let digest = |texts: &[String]| checksum(texts.iter().flat_map(|it| [&**it, "\0"]));
        Self {
            requirements: is_readable.then(|| digest(&requirements)),
            everything: (is_readable && is_closed).then(|| digest(&everything)),
            reach,
        }
    }

    /// Makes the stand-in below `root`, of links to what is in `folder`, and returns it.
    ///
    /// It has no lock file but one that `init` left there before.
    pub fn mirror(&self, folder: &Path, root: &Path) -> Result<PathBuf> {
        let real = folder
            .canonicalize()
            .map_err(|it| Error::io("read", folder, it))?;
        let mut levels: Vec<&Path> = real.ancestors().take(self.reach + 1).collect();
        let mut mirror = root.to_owned();
        while let Some(level) = levels.pop() {
            let on_the_way = levels.last().copied();
            let is_linked = |entry: &PathBuf| {
                Some(&**entry) != on_the_way
                    && !root.starts_with(entry)
                    && !entry.ends_with(".terraform")
                    && !entry.ends_with(LOCK_FILE)
            };
            let mut entries = input::entries(level).unwrap_or_default();
            entries.retain(is_linked);
            relink(&mirror, &entries)
                .map_err(|cause| Error::io("link files in", &mirror, cause))?;
            mirror.extend(on_the_way.and_then(Path::file_name));
        }
        Ok(mirror)
    }

    /// Stand-ins of different depths are laid out differently, so they do not share a folder.
    pub fn reach(&self) -> usize {
        self.reach
    }
}

fn relink(mirror: &Path, entries: &[PathBuf]) -> io::Result<()> {
    fs::create_dir_all(mirror)?;
    for old in fs::read_dir(mirror)? {
        let old = old?;
        if old.file_type()?.is_symlink() {
            // On Windows, a link to a folder is removed as a folder.
            fs::remove_file(old.path()).or_else(|_| fs::remove_dir(old.path()))?;
        }
    }
    (entries.iter()).try_for_each(|it| link(it, &mirror.join(it.file_name().unwrap_or_default())))
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    match original.is_dir() {
        true => std::os::windows::fs::symlink_dir(original, link),
        false => std::os::windows::fs::symlink_file(original, link),
    }
}

/// The most `..` in a row.
fn longest_climb(text: &str) -> usize {
    let climb = |(at, _)| {
        text[at..]
            .split('/')
            .take_while(|it| it.starts_with(".."))
            .count()
    };
    text.match_indices("../").map(climb).max().unwrap_or(0)
}

fn reads_files(node: &Node) -> bool {
    matches!(&node.kind, Kind::Call { name, .. } if name.contains("file"))
        || node.children().into_iter().any(reads_files)
}

fn local_source(block: &Block) -> Option<&str> {
    let source = block.body.get("source").filter(|_| block.kind == "module");
    source?.text().filter(|it| it.starts_with(['.', '/']))
}

/// What `init` takes from a block.
fn requirement(block: &Block) -> Option<String> {
    fn texts(node: &Node) -> String {
        let inner = node.children().into_iter().map(texts);
        inner.fold(node.text().unwrap_or_default().to_owned(), |all, it| {
            all + " " + &it
        })
    }
    let said = |name| block.body.get(name).map(texts).unwrap_or_default();
    let first_label = block.labels.first().map_or("", |it| it);
    Some(match &*block.kind {
        "terraform" => {
            let providers = block
                .body
                .blocks()
                .filter(|it| it.kind == "required_providers");
            (providers.flat_map(|it| it.body.attributes()))
                .fold(said("required_version"), |all, it| {
                    all + &it.name + &texts(&it.value)
                })
        }
        "module" => format!(
            "module {first_label} {} {}",
            said("source"),
            said("version")
        ),
        // A provider that nothing requires is implied by the start of a type's name.
        "resource" | "data" | "ephemeral" | "provider" => {
            format!("provider {}", first_label.split('_').next()?)
        }
        _ => return None,
    })
}
