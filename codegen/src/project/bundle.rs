//! Copies of the runtime and of its libraries, for projects that name no other.
//!
//! They make a project build with no published crate and no checkout, on any machine, with
//! exactly the runtime that its code was generated for.

use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, DirEntry, File, include_dir};
use toml_edit::{DocumentMut, Item, value};

use super::fold::folded;
use super::pipeline;
use super::rules_file;
use crate::config::{Config, FILE_NAME, Library, Runtime, Source};
use crate::emit::package::{self, K8S_CRATE, K8S_FOLDER};
use crate::emit::rule_features::RuleFeatures;
use crate::error::{Error, Result};
use crate::input::{Input, SourceFile};
use crate::model::Model;
use crate::write::{MARKER, Plan};
use crate::{paths, read};

static RUNTIME: Dir = include_dir!("$IRONFORM_RUNTIME_SRC");
static CONSTRUCTS: Dir = include_dir!("$IRONFORM_CONSTRUCTS_SRC");
static KUBERNETES: Dir = include_dir!("$IRONFORM_SCHEMAS/kubernetes");
const RUNTIME_MANIFEST: &str = include_str!(env!("IRONFORM_RUNTIME_MANIFEST"));
const CONSTRUCTS_MANIFEST: &str = include_str!(env!("IRONFORM_CONSTRUCTS_MANIFEST"));
pub(super) const PINS: &str = include_str!(concat!(env!("IRONFORM_SCHEMAS"), "/ironform.toml"));

macro_rules! dumps {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!(env!("IRONFORM_SCHEMAS"), "/", $name)))),*]
    };
}

/// The providers that `ironform convert` knows without being told, with their rules.
#[cfg(feature = "cli")]
static DUMPS: &[(&str, &[u8])] = dumps!(
    "provider-google.json",
    "provider-google.rules.jsonl",
    "provider-kubernetes.json",
    "provider-kubernetes.rules.jsonl"
);
#[cfg(not(feature = "cli"))]
static DUMPS: &[(&str, &[u8])] = dumps!();

/// Plans a copy of the runtime in `folder`, and of `libraries` beside it.
pub(crate) fn add(plan: &mut Plan, folder: &Path, libraries: &[Library]) -> Result<()> {
    plan.add_folder(folder, copy("ironform", RUNTIME_MANIFEST, &RUNTIME)?)?;
    if !libraries.is_empty() {
        add_k8s(plan, folder)?;
    }
    let constructs = Library::Constructs;
    if libraries.contains(&constructs) {
        let files = copy(&constructs.crate_name(), CONSTRUCTS_MANIFEST, &CONSTRUCTS)?;
        plan.add_folder(&constructs.folder(folder), files)?;
    }
    Ok(())
}

/// The files of a crate that is written by hand.
fn copy(name: &str, manifest: &str, source: &Dir<'_>) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::from([
        (
            "Cargo.toml".to_owned(),
            standalone_manifest(name, manifest)?,
        ),
        ("rustfmt.toml".to_owned(), package::rustfmt_settings()),
    ]);
    for file in files_below(source) {
        let name = file.path().to_string_lossy().replace('\\', "/");
        let text = String::from_utf8_lossy(file.contents());
        if name.ends_with(".rs") {
            files.insert(format!("src/{name}"), format!("// {MARKER}\n{text}"));
        }
    }
    Ok(folded(files))
}

fn add_k8s(plan: &mut Plan, runtime: &Path) -> Result<()> {
    for (mut source, model, _) in whole(|source| source.crate_name == K8S_CRATE)? {
        let prepared = pipeline::prepare(&source, model)?;
        source.out = paths::join(runtime, Path::new(K8S_FOLDER));
        let built = pipeline::build(
            &source,
            &prepared,
            &Runtime::relative(runtime),
            RuleFeatures::ALL,
        )?;
        plan.add_folder(&source.out, folded(built.files))?;
    }
    Ok(())
}

/// The pinned sources that are `wanted`, each with its unpatched model and its files, the rules last.
pub(super) fn whole(
    wanted: impl Fn(&Source) -> bool,
) -> Result<Vec<(Source, Model, Vec<SourceFile>)>> {
    let pins = Config::parse(&SourceFile::decode(Path::new(FILE_NAME), PINS.as_bytes())?)?;
    let prepare = |source: Source| {
        let cluster = files_below(&KUBERNETES).into_iter();
        let cluster = cluster.filter(|_| source.crate_name == K8S_CRATE);
        let dumps = DUMPS.iter().map(|(name, bytes)| (Path::new(name), *bytes));
        let dumps = dumps.filter(|(name, _)| source.files.iter().any(|file| file == name));
        let mut inputs = Vec::new();
        for (path, bytes) in dumps.chain(cluster.map(|file| (file.path(), file.contents()))) {
            let file = SourceFile::decode(path, bytes)?;
            if file.is_json() {
                let in_folder = true;
                inputs.push(Input { file, in_folder });
            }
        }
        let mut files: Vec<SourceFile> = inputs.iter().map(|it| it.file.clone()).collect();
        let mut model = pipeline::read(&source, &read::recognise(inputs)?)?;
        for (name, bytes) in DUMPS {
            let path = Path::new(name);
            if (source.files.iter()).any(|dump| read::learnt::beside(dump) == path) {
                let rules = SourceFile::decode(path, bytes)?;
                rules_file::add(&rules, &mut model)?;
                files.push(rules);
            }
        }
        Ok((source, model, files))
    };
    pins.sources
        .into_iter()
        .filter(wanted)
        .map(prepare)
        .collect()
}

/// The rules file of a pinned provider, if it is this one in this version.
#[cfg(feature = "cli")]
pub(crate) fn rules(provider: &str, version: &str) -> Option<String> {
    let pins =
        Config::parse(&SourceFile::decode(Path::new(FILE_NAME), PINS.as_bytes()).ok()?).ok()?;
    let is_wanted = |it: &&Source| {
        it.provider.as_deref() == Some(provider) && it.version.as_deref() == Some(version)
    };
    let path = read::learnt::beside(pins.sources.iter().find(is_wanted)?.files.first()?);
    let (_, bytes) = DUMPS.iter().find(|(name, _)| path == Path::new(name))?;
    Some(SourceFile::decode(&path, bytes).ok()?.text)
}

fn files_below<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let below = |entry: &'a DirEntry<'a>| match entry {
        DirEntry::Dir(folder) => files_below(folder),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(below).collect()
}

/// A crate's manifest, without what ties it to this repository's workspace.
fn standalone_manifest(name: &str, original: &str) -> Result<String> {
    let original: DocumentMut = (original.parse())
        .map_err(|cause| Error::new(format!("the manifest of `{name}` is damaged: {cause}")))?;
    let mut manifest = DocumentMut::new();
    manifest["package"] = toml_edit::table();
    for (key, text) in [
        ("name", name),
        ("version", package::VERSION),
        ("edition", "2024"),
        ("rust-version", env!("CARGO_PKG_RUST_VERSION")),
        ("license", env!("CARGO_PKG_LICENSE")),
    ] {
        manifest["package"][key] = value(text);
    }
    manifest["lib"] = toml_edit::table();
    manifest["lib"]["test"] = value(false);
    manifest["lib"]["doctest"] = value(false);
    manifest["lib"]["bench"] = value(false);
    for key in ["dependencies", "features"] {
        manifest[key] = original.get(key).cloned().unwrap_or(Item::None);
    }
    Ok(format!("# {MARKER}\n\n{manifest}"))
}
