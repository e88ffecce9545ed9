//! A Helm chart as an archive and as the files in it.

mod folder;
mod values;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use flate2::{Compression, GzBuilder};

use super::files::binary_checksum;
use super::source::{SourceFile, extension};
use crate::error::{Error, Place, Result};

pub(crate) use values::{Comments, values_in};

/// The file that makes a folder a chart.
pub(crate) const METADATA: &str = "Chart.yaml";

/// Helm loads no larger chart.
const MAX_MIB: u64 = 100;

/// A chart as `helm package` makes one. A folder is packed on loading.
#[derive(Clone)]
pub(crate) struct Archive {
    pub bytes: Arc<[u8]>,
    pub files: Files,
}

/// The files of a chart, or of one of its subcharts.
#[derive(Clone)]
pub(crate) struct Files {
    /// The folder or the archive, for messages.
    pub path: PathBuf,
    /// By their paths in the chart, with `/` between the parts.
    contents: BTreeMap<String, Arc<[u8]>>,
}

/// How many more bytes may be unpacked, in a chart and its subcharts together.
pub(crate) struct Allowance(u64);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_MIB << 20)
    }
}

impl Allowance {
    fn read(&mut self, from: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        from.take(self.0 + 1).read_to_end(&mut bytes)?;
        self.0 = self.0.checked_sub(bytes.len() as u64).ok_or_else(|| {
            io::Error::other(format!("the chart passes Helm's limit of {MAX_MIB} MiB"))
        })?;
        Ok(bytes)
    }
}

/// Whether `path` is a chart's folder, or is named like a chart's archive.
pub(crate) fn is_chart(path: &Path) -> bool {
    path.join(METADATA).is_file() || !path.is_dir() && matches!(&*extension(path), "tgz" | "gz")
}

impl Archive {
    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::io("read", path, cause);
        if path.is_dir() {
            let files = folder::load(path)?;
            let bytes = files.pack().map_err(unreadable)?.into();
            return Ok(Self { bytes, files });
        }
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let bytes = Allowance::default().read(file).map_err(unreadable)?;
        Self::named(path, bytes)
    }

    /// `bytes` as an archive that messages call `path`.
    pub fn named(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self {
            files: Files::unpack(path, &bytes, &mut Allowance::default())?,
            bytes: bytes.into(),
        })
    }

    /// The same as the `digest` in a repository's index.
    pub fn checksum(&self) -> String {
        binary_checksum(&self.bytes)
    }
}

impl Files {
    fn unpack(path: &Path, archive: &[u8], allowance: &mut Allowance) -> Result<Self> {
        let mut unpack = || -> io::Result<_> {
            let tar = allowance.read(MultiGzDecoder::new(archive))?;
            let mut contents = BTreeMap::new();
            for entry in tar::Archive::new(&tar[..]).entries()? {
                let mut entry = entry?;
                // Helm takes whatever folder the files are in for the chart's.
                let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
                if let Some((_, name)) = name.split_once('/')
                    && entry.header().entry_type().is_file()
                {
                    let mut bytes = Vec::new();
                    entry.read_to_end(&mut bytes)?;
                    contents.insert(name.trim_start_matches("./").to_owned(), bytes.into());
                }
            }
            Ok(contents)
        };
        let contents = unpack().map_err(|cause| {
            let message = format!("this cannot be read as a chart's archive: {cause}");
            Error::at(Place::file(path), message).help(
                "name a chart's folder, or a .tgz from `helm package`; if it is damaged or a Git \
                 LFS pointer, get it again",
            )
        })?;
        let path = path.to_owned();
        Ok(Self { path, contents })
    }

    /// The same files give the same bytes: no time, owner or permission goes in.
    fn pack(&self) -> io::Result<Vec<u8>> {
        let gzip = GzBuilder::new().write(Vec::new(), Compression::default());
        let mut archive = tar::Builder::new(gzip);
        for (name, bytes) in &self.contents {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            header.set_mtime(0);
            archive.append_data(&mut header, format!("chart/{name}"), &bytes[..])?;
        }
        archive.into_inner()?.finish()
    }

    /// Each file's path in the chart, with its content.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        (self.contents.iter()).map(|(name, bytes)| (&**name, &bytes[..]))
    }

    /// The file `name` as text, if the chart has it.
    pub fn text(&self, name: &str) -> Result<Option<SourceFile>> {
        let decode = |bytes: &Arc<[u8]>| SourceFile::decode(&self.path.join(name), bytes);
        self.contents.get(name).map(decode).transpose()
    }

    /// The folders and the archives in `charts/`.
    pub fn subcharts(&self, allowance: &mut Allowance) -> Result<Vec<Files>> {
        let mut found = Vec::new();
        let mut folders: BTreeMap<&str, BTreeMap<_, _>> = BTreeMap::new();
        for (name, bytes) in &self.contents {
            let below = name.strip_prefix("charts/");
            let Some(below) = below.filter(|it| !it.starts_with(['_', '.'])) else {
                continue;
            };
            if let Some((folder, name)) = below.split_once('/') {
                let contents = folders.entry(folder).or_default();
                contents.insert(name.to_owned(), Arc::clone(bytes));
            } else if below.ends_with(".tgz") {
                found.push(Self::unpack(&self.path.join(name), bytes, allowance)?);
            }
        }
        found.extend(folders.into_iter().map(|(folder, contents)| Self {
            path: self.path.join("charts").join(folder),
            contents,
        }));
        Ok(found)
    }
}
