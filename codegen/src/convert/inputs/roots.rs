//! Tells the root modules of an estate from the modules that they call.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use walkdir::{DirEntry, WalkDir};

use super::{Estate, Manifest, parent};
use crate::error::{Error, Place, Result};
use crate::input::hcl::{self, Block, Node, is_configuration};
use crate::input::{SourceFile, is_hidden, manifest};
use crate::paths;

/// The Terraform files at any depth of a folder, but for what tools and Rust programs have written.
pub(super) fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_own = |entry: &DirEntry| {
        let is_tools = is_hidden(entry.file_name()) || entry.file_name() == "node_modules";
        entry.depth() == 0 || !(is_tools || entry.path().join("Cargo.toml").exists())
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in entries.into_iter().filter_entry(is_own) {
        let entry = entry.map_err(|cause| Error::io("read", folder, cause))?;
        files.extend(Some(entry.into_path()).filter(|it| is_configuration(it)));
    }
    Ok(files)
}

fn blocks_of(files: &[PathBuf]) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for path in files {
        blocks.extend(hcl::parse(&mut SourceFile::load(path)?, 0)?.blocks);
    }
    Ok(blocks)
}

/// Where a module with a local state keeps it, and those of its other workspaces.
fn local_states(folder: &Path, blocks: &[Block]) -> Vec<PathBuf> {
    let settings = blocks.iter().filter(|it| it.kind == "terraform");
    let inner = settings.flat_map(|it| it.body.blocks());
    let backend = inner
        .filter(|it| it.kind == "backend" || it.kind == "cloud")
        .last();
    if backend.is_some_and(|it| it.labels != ["local"]) {
        return Vec::new();
    }
    let place = |(name, default)| {
        let given = backend.and_then(|it| it.body.get(name));
        let path = Path::new(given.map_or(Some(default), Node::text)?);
        Some(paths::join(folder, path)).filter(|it| path.is_relative() && it.starts_with(folder))
    };
    let settings = [
        ("path", "terraform.tfstate"),
        ("workspace_dir", "terraform.tfstate.d"),
    ];
    settings.into_iter().filter_map(place).collect()
}

/// A name that an app takes for a part, and that no earlier part has.
fn part_name(path: &str, taken: &mut HashSet<String>) -> String {
    let plain = |word: &str| {
        let word = word.replace(|it: char| !it.is_alphanumeric() && !"_-.".contains(it), "-");
        let mark = if word.starts_with(['-', '.']) {
            "_"
        } else {
            ""
        };
        format!("{mark}{word}")
    };
    let stem = Vec::from_iter(path.split('/').map(plain)).join("/");
    let mut names = [stem.clone()]
        .into_iter()
        .chain((2..).map(|it| format!("{stem}-{it}")));
    (names.find(|it| taken.insert(it.to_lowercase()))).unwrap_or_default()
}

/// Beside Terraform there is other YAML and JSON, which need not even be readable as manifests.
fn has_objects(manifest: &Manifest) -> bool {
    let has = |file: &SourceFile| match manifest::objects(file) {
        Ok(all) => {
            (all.iter()).any(|it| it.get("apiVersion").is_some() && it.get("kind").is_some())
        }
        Err(_) => file.text.contains("apiVersion"),
    };
    !manifest.in_folder || manifest.load().is_ok_and(|file| has(&file))
}

/// `modules` has the files in each folder. Those among `named` were not found by a search.
pub(super) fn estate(
    modules: IndexMap<PathBuf, Vec<PathBuf>>,
    named: &[PathBuf],
    manifests: Vec<Manifest>,
    base: &Path,
) -> Result<Estate> {
    let blocks = modules.values().map(|files| blocks_of(files));
    let blocks = blocks.collect::<Result<Vec<_>>>()?;
    let mut called = HashSet::new();
    for (folder, blocks) in modules.keys().zip(&blocks) {
        let calls = blocks.iter().filter(|it| it.kind == "module");
        let sources = calls.filter_map(|it| it.body.get("source")?.text());
        let local = sources.filter(|it| it.starts_with("./") || it.starts_with("../"));
        let callees = local.map(|it| paths::join(folder, Path::new(it)));
        called.extend(callees.filter(|it| !folder.starts_with(it)));
    }
    let (mut roots, mut states, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut taken = HashSet::new();
    for ((folder, files), blocks) in modules.into_iter().zip(&blocks) {
        let (name, is_named) = (
            paths::relative(base, &folder),
            named.iter().any(|it| parent(it) == folder),
        );
        if called.contains(&folder) {
            continue;
        } else if !is_named && name.split('/').any(|it| it == "modules") {
            let message = "nothing calls this module, so it is left out";
            let help = "if it is a root module, name its folder too";
            warnings.push(Error::at(Place::file(&folder), message).help(help));
            continue;
        }
        states.extend(local_states(&folder, blocks));
        roots.push((part_name(&name, &mut taken), files));
    }
    let (manifests, others): (Vec<_>, Vec<_>) = manifests.into_iter().partition(has_objects);
    let message = "there is no Kubernetes object in this file, so it is left out";
    warnings.extend(
        others
            .iter()
            .map(|it| Error::at(Place::file(&it.path), message)),
    );
    if roots.is_empty() && manifests.is_empty() {
        return Err(Error::at(Place::file(base), "there is no root module here")
            .help("name the folder of each root module"));
    }
    let part = |it: Manifest| {
        let stem = Path::new(&it.name).with_extension("");
        (part_name(&stem.to_string_lossy(), &mut taken), it)
    };
    Ok(Estate {
        roots,
        manifests: manifests.into_iter().map(part).collect(),
        states,
        warnings,
    })
}
