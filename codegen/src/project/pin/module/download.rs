//! Has the user's own tool fetch a module, so that its credentials and registries apply, and finds
//! out which revision that was.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use super::Wanted;
use super::address::{Address, Git};
use super::versions::newest_tag;
use crate::config::is_version;
use crate::error::{Error, Result};
use crate::input::SourceFile;
use crate::model::ModuleSource;
use crate::project::pin::fetch;
use crate::read::module::declared::{Declared, Installed};
use crate::run::Workspace;

/// The name of the call in the configuration that is written to fetch a module.
const CALL: &str = "wanted";

/// The module, and an address that goes on meaning this very revision of it.
pub(super) fn download(
    wanted: &Wanted,
    version: Option<&str>,
    is_for_latest: bool,
) -> Result<(Declared, ModuleSource)> {
    let program = &fetch::terraform(wanted.program.as_deref())?;
    let (download, source) = match &wanted.address {
        Address::Registry(address) => {
            let download = Download::get(program, address, version)?;
            let (address, version) = (address.clone(), download.version.clone());
            (download, ModuleSource::Registry { address, version })
        }
        Address::Git(git) => {
            let revision = revision(wanted, git, version)?;
            clone(program, git, revision, is_for_latest)?
        }
        Address::Url(address) => {
            let source = as_stated(wanted, version)?;
            (Download::get(program, address, None)?, source)
        }
        Address::Folder(_) => unreachable!("a local module is read where it is"),
    };
    let installed = Installed {
        folders: download.called,
        alias: Some((download.folder.clone(), wanted.address.shown().into())),
    };
    Ok((Declared::read(&download.folder, &installed)?, source))
}

/// The source of a module whose version can only be taken on trust.
pub(super) fn as_stated(wanted: &Wanted, version: Option<&str>) -> Result<ModuleSource> {
    let unknown = || {
        Error::new("it cannot be looked up which version of the module this is")
            .help("give the exact version, such as 5.1.0")
    };
    match &wanted.address {
        Address::Registry(address) => {
            let version = version.map(|it| it.trim_start_matches('v'));
            Ok(ModuleSource::Registry {
                address: address.clone(),
                version: version
                    .filter(|it| is_version(it))
                    .ok_or_else(unknown)?
                    .to_owned(),
            })
        }
        Address::Git(git) => {
            let revision = revision(wanted, git, version)?.ok_or_else(unknown)?;
            Ok(at_revision(git, revision, true))
        }
        Address::Url(_) if wanted.is_outdated => Err(Error::new(
            "this module's address has no version that could be changed",
        )
        .help("name the new address with `--from SOURCE`")),
        Address::Url(address) => Ok(ModuleSource::Url {
            address: address.clone(),
            version: version.map(label),
        }),
        Address::Folder(_) => unreachable!("a local module is read where it is"),
    }
}

/// The tag, branch or commit that is asked for.
fn revision<'a>(
    wanted: &Wanted,
    git: &'a Git,
    version: Option<&'a str>,
) -> Result<Option<&'a str>> {
    let own = git.revision.as_deref().filter(|_| !wanted.is_outdated);
    match (own, version) {
        (Some(own), Some(version))
            if label(own).trim_start_matches('v') != label(version).trim_start_matches('v') =>
        {
            let message = format!("the source has `ref={own}`, but the version is {version}");
            Err(Error::new(message).help("give only one of the two"))
        }
        (None, Some(version)) if !is_version(&version.replace('/', "-")) => Err(Error::new(
            format!("{version:?} is not a tag, a branch or a commit"),
        )
        .help("a repository has no ranges of versions: name one, or leave it out")),
        _ => Ok(own.or(version)),
    }
}

fn clone(
    program: &Path,
    git: &Git,
    revision: Option<&str>,
    is_for_latest: bool,
) -> Result<(Download, ModuleSource)> {
    let get = |revision: Option<&str>| Download::get(program, &git.at(revision, false), None);
    let (download, revision) = match revision {
        // Version 1.2.0 is usually tagged `v1.2.0`.
        Some(plain) if plain.starts_with(|c: char| c.is_ascii_digit()) => {
            let tagged = format!("v{plain}");
            match get(revision) {
                Ok(download) => (download, Some(plain.to_owned())),
                Err(error) => (get(Some(&tagged)).or(Err(error))?, Some(tagged)),
            }
        }
        None if is_for_latest => {
            let head = get(None)?;
            let tags = head.git(&["tag", "--list"])?;
            match newest_tag(tags.lines(), git.revision.as_deref()) {
                Some(tag) => (get(Some(tag))?, Some(tag.to_owned())),
                None => (head, None),
            }
        }
        _ => (get(revision)?, revision.map(str::to_owned)),
    };
    // A branch moves on, and the module would then no longer be the one that the types describe.
    let tags = download.git(&["tag", "--points-at", "HEAD"])?;
    let tag = match &revision {
        Some(revision) => tags.lines().find(|tag| *tag == *revision),
        None => newest_tag(tags.lines(), git.revision.as_deref()),
    };
    let source = match tag {
        Some(tag) => at_revision(git, tag, true),
        None => at_revision(git, download.git(&["rev-parse", "HEAD"])?.trim(), false),
    };
    Ok((download, source))
}

fn at_revision(git: &Git, revision: &str, may_be_shallow: bool) -> ModuleSource {
    ModuleSource::Url {
        address: git.at(Some(revision), may_be_shallow),
        version: Some(label(revision)),
    }
}

/// A revision as `ironform.toml` can hold it: `network/v1.2.0` is `network-v1.2.0`.
fn label(revision: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".+_".contains(c);
    (revision
        .replace(|c| !is_plain(c), "-")
        .trim_start_matches(['-', '.', '+', '_']))
    .to_owned()
}

struct Download {
    /// It holds all the other folders, and takes them with it.
    _root: Workspace,
    folder: PathBuf,
    /// Only a registry has one.
    version: String,
    /// The folders of the modules that it calls, by the names of the calls.
    called: BTreeMap<String, PathBuf>,
}

/// `.terraform/modules/modules.json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    key: String,
    #[serde(default)]
    version: String,
    dir: PathBuf,
}

impl Download {
    fn get(program: &Path, source: &str, version: Option<&str>) -> Result<Self> {
        let mut call = json!({"source": source});
        if let Some(version) = version {
            call["version"] = version.into();
        }
        let root = Workspace::with(program, &json!({"module": {CALL: call}}))?;
        fetch::run(&mut root.command(&["get", "-no-color"]), &["get"])?;

        let file = SourceFile::load(&root.path().join(".terraform/modules/modules.json"))?;
        let (mut own, mut called) = (None, BTreeMap::new());
        for Entry { key, version, dir } in file.json::<Manifest>()?.modules {
            match key.split_once('.') {
                Some((_, inner)) => drop(called.insert(inner.to_owned(), root.path().join(dir))),
                None if key == CALL => own = Some((root.path().join(dir), version)),
                None => {}
            }
        }
        let missing = || Error::new(format!("`{} get` fetched no module", program.display()));
        let (folder, version) = own.ok_or_else(missing)?;
        Ok(Self {
            _root: root,
            folder,
            version,
            called,
        })
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        let mut git = Command::new("git");
        // In a hook, these name the project's own repository.
        (git.current_dir(&self.folder).args(arguments))
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE");
        Ok(fetch::run(&mut git, arguments)?.text)
    }
}
