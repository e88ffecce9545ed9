//! Terraform modules as sources: from what the command line names to the interface that is stored.

mod address;
mod download;
mod providers;
mod refresh;
mod versions;

use std::path::{Path, PathBuf};

use super::fetch::Fetched;
use super::obtain::Request;
use super::{Upgrade, snapshot};
use crate::config::Source;
use crate::error::{Error, Place, Result};
use crate::input::{Input, SourceFile};
use crate::model::ModuleSource;
use crate::paths;
use crate::project::Project;
use crate::read::module::declared::{Declared, Installed, ProviderSchemas};
use crate::read::module::{Interface, local_folder};
use crate::read::{Kind, Schemas};
use address::Address;

pub(crate) use address::default_name;
pub(crate) use providers::retyping_commands;
pub(super) use providers::review;
pub(crate) use refresh::{generate, retype};
pub(crate) use versions::excludes;

/// A module, as `add` or `upgrade` is asked for it.
pub(crate) struct Wanted {
    address: Address,
    /// A copy to take the interface from, instead of fetching the module.
    copy: Option<PathBuf>,
    /// Otherwise `tofu`, or failing that `terraform`.
    program: Option<PathBuf>,
    /// Whether the address is that of an old pin, and so not that of the version that is asked for.
    is_outdated: bool,
}

impl Wanted {
    pub fn new(source: &str, copy: Option<PathBuf>, program: Option<PathBuf>) -> Result<Self> {
        let address = Address::parse(source)?;
        if let (Address::Folder(_), Some(_)) = (&address, &copy) {
            return Err(
                Error::new("a local module is read from its own folder").help("leave out `--from`")
            );
        }
        Ok(Self {
            address,
            copy,
            program,
            is_outdated: false,
        })
    }

    /// The module whose snapshot is `stored`, or the one that takes its place.
    pub(super) fn again(upgrade: &Upgrade, stored: &Schemas) -> Result<Self> {
        let file = &stored.files[0];
        if !file.path.is_file() {
            let message = format!("`{}` reads its module's folder each time", upgrade.name);
            return Err(Error::new(message).help("run `ironform generate`"));
        }
        let source = Interface::parse(file)?.source;
        let is_same_version = matches!(&source, ModuleSource::Url { version, .. }
            if version.as_deref().unwrap_or("latest") == upgrade.request.version.as_deref().unwrap_or_default());
        let pinned = match source {
            ModuleSource::Folder(folder) => Address::Folder(local_folder(&file.path, &folder)),
            ModuleSource::Registry { address, .. } => Address::Registry(address),
            ModuleSource::Url { address, .. } => Address::parse(&address)?,
        };
        let mut wanted = Self {
            address: pinned,
            copy: None,
            program: upgrade.program.clone(),
            is_outdated: !is_same_version,
        };
        match &upgrade.from[..] {
            [] => {}
            [from] => match (Address::parse(&from.to_string_lossy())?, &wanted.address) {
                (
                    Address::Folder(copy),
                    Address::Registry(_) | Address::Git(_) | Address::Url(_),
                ) => {
                    wanted.copy = Some(copy);
                }
                (other, _) => (wanted.address, wanted.is_outdated) = (other, false),
            },
            _ => return Err(Error::new("a crate holds one module").help("give `--from` once")),
        }
        Ok(wanted)
    }
}

/// The module's interface, with outputs typed by the providers that `project` has.
pub(super) fn fetch(
    project: &Project,
    source: &Source,
    wanted: &Wanted,
    request: &Request,
) -> Result<Fetched> {
    let version = request
        .version
        .as_deref()
        .filter(|_| !request.is_for_latest());
    let schemas = &mut ProviderSchemas::new();
    let (declared, found) = match (&wanted.address, &wanted.copy) {
        (Address::Folder(folder), _) => {
            let version = version.map(str::to_owned).or(source.version.clone());
            Source {
                place: None,
                version: version.clone(),
                ..source.clone()
            }
            .validate()?;
            let (_, fetched) = local(project, source, folder, schemas)?;
            return Ok(Fetched { version, ..fetched });
        }
        (_, Some(copy)) => (read_folder(copy)?, download::as_stated(wanted, version)?),
        (_, None) => download::download(wanted, version, request.is_for_latest())?,
    };
    let version = match &found {
        ModuleSource::Registry { version, .. } => Some(version.clone()),
        ModuleSource::Url { version, .. } => version.clone(),
        ModuleSource::Folder(_) => None,
    };
    providers::load(project, &declared, schemas)?;
    let interface = declared.interface(found, schemas)?;
    Ok(Fetched {
        inputs: as_inputs(
            &interface,
            &snapshot::folder_of_file(project, source, Kind::Module)?,
        ),
        version,
        origin: Some(wanted.address.shown()),
        workspace: None,
    })
}

fn local(
    project: &Project,
    source: &Source,
    folder: &Path,
    schemas: &mut ProviderSchemas,
) -> Result<(Interface, Fetched)> {
    let declared = read_folder(folder)?;
    let home = snapshot::folder_of_file(project, source, Kind::Module)?;
    let is_inside = paths::absolute(folder).starts_with(paths::absolute(&project.folder()));
    // As the snapshot has it, so that the way the project's file is named makes no difference.
    let stored = (source.files.first()).and_then(|file| Interface::stored_in(file));
    let stays_absolute = match stored.map(|(file, it)| (file.path, it.source)) {
        Some((file, ModuleSource::Folder(old))) if local_folder(&file, &old) == folder => {
            Path::new(&old).is_absolute()
        }
        _ => folder.is_absolute() && !is_inside,
    };
    let from = |base: &Path| match stays_absolute {
        true => folder.to_string_lossy().into_owned(),
        false => paths::relative(base, folder),
    };
    providers::load(project, &declared, schemas)?;
    let interface = declared.interface(ModuleSource::Folder(from(&home)), schemas)?;
    let fetched = Fetched {
        inputs: as_inputs(&interface, &home),
        version: source.version.clone(),
        origin: Some(from(&project.folder())),
        workspace: None,
    };
    Ok((interface, fetched))
}

fn read_folder(folder: &Path) -> Result<Declared> {
    if !folder.is_dir() {
        return Err(Error::at(Place::file(folder), "there is no such folder")
            .help("name the folder that has the module's .tf files"));
    }
    Declared::read(folder, &Installed::default())
}

/// `home` is the snapshot's folder, from which the interface names a local module.
fn as_inputs(interface: &Interface, home: &Path) -> Vec<Input> {
    let file = SourceFile {
        path: home.join("interface of the module.json"),
        text: interface.to_json(),
    };
    let in_folder = false;
    vec![Input { file, in_folder }]
}
