//! `ironform.toml`, as plain data.

mod glob;
mod library;
mod patch;
mod run;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Place, Result};
use crate::input::{SourceFile, locate};
use crate::paths;

pub(crate) use glob::IdGlob;
pub(crate) use library::Library;
pub(crate) use patch::{AddedRule, Patch, TypeName, scalar_name};
pub(crate) use run::Run;

#[cfg(any(feature = "bundle", feature = "cli"))]
pub(crate) const FILE_NAME: &str = "ironform.toml";
pub(crate) const FORMAT: i64 = 1;

/// The whole file. Its paths are relative to the file's folder there, and to the current folder here.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(rename = "format")]
    _format: i64,
    pub runtime: Option<Runtime>,
    pub run: Option<Run>,
    #[serde(default)]
    pub libraries: Vec<Library>,
    #[serde(default, rename = "source")]
    pub sources: Vec<Source>,
}

/// Where generated crates find `ironform` and `ironform-k8s`.
#[derive(Clone, Debug)]
pub(crate) enum Runtime {
    /// A checkout's `runtime/` folder.
    Path {
        folder: PathBuf,
        /// It was given as an absolute path, and manifests keep it so.
        absolute: bool,
    },
    Git(Git),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Git {
    pub git: String,
    pub rev: Option<String>,
    pub tag: Option<String>,
    pub branch: Option<String>,
    /// That commit has the features that rules need, which cannot be found out offline.
    #[serde(default)]
    pub rules: bool,
}

/// Schemas that become one crate.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub name: String,
    pub files: Vec<PathBuf>,
    /// Such as `hashicorp/google`. It picks one when a dump has several.
    pub provider: Option<String>,
    /// What `helm pull` takes, such as `jetstack/cert-manager`. `upgrade` pulls it again.
    pub chart: Option<String>,
    /// The address of the repository that `chart` is in, unless `chart` says.
    pub repository: Option<String>,
    /// The folder that a chart's snapshot was packed from. `upgrade` packs it again.
    pub chart_folder: Option<PathBuf>,
    pub origin: Option<String>,
    pub version: Option<String>,
    pub license: Option<String>,
    pub checksum: Option<String>,
    /// Of the rules file beside a provider's dump.
    pub rules_checksum: Option<String>,
    pub out: PathBuf,
    #[serde(rename = "crate")]
    pub crate_name: String,
    pub crate_version: Option<String>,
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub exclude: Vec<String>,
    /// Whether the selection has what the project's Rust names, beside `include`.
    #[serde(default)]
    pub by_use: bool,
    pub features: Option<bool>,
    /// Whether Ironform's own patches for Azure apply.
    #[serde(default)]
    pub corrections: bool,
    /// For a union, by its schema path, the label of each variant in the schema's order.
    #[serde(default)]
    pub variants: BTreeMap<String, Vec<String>>,
    #[serde(default, rename = "patch")]
    pub patches: Vec<Patch>,
    /// The project's folder, which has the Rust that `by_use` follows.
    #[serde(skip)]
    pub home: PathBuf,
    /// `None` when the source does not come from a file.
    #[serde(skip)]
    pub place: Option<Place>,
}

impl Config {
    pub fn parse(file: &SourceFile) -> Result<Self> {
        // Read alone first: a later format's new keys are not the problem to report.
        #[derive(Deserialize)]
        struct Versioned {
            format: Option<i64>,
        }
        match from_toml::<Versioned>(file)?.format {
            Some(FORMAT) => {}
            Some(other) => {
                let message = format!("this is format {other}, and Ironform reads format {FORMAT}");
                return Err(Error::at(file.place().child("format"), message)
                    .help("install the version of Ironform that this project uses"));
            }
            None => {
                return Err(Error::at(file.place().at(1, 1), "`format` is missing")
                    .help(format!("start the file with `format = {FORMAT}`")));
            }
        }

        let mut config: Self = from_toml(file)?;
        let base = file.path.parent().unwrap_or(Path::new(""));
        if let Some(Runtime::Path { folder, .. }) = &mut config.runtime {
            *folder = paths::join(base, folder);
        }
        if let Some(run) = &mut config.run {
            run.resolve(base);
        }
        for (index, source) in config.sources.iter_mut().enumerate() {
            source.place = Some(file.place().child("source").child(index));
            source.home = paths::join(base, Path::new("."));
            source.out = paths::join(base, &source.out);
            for path in source.files.iter_mut().chain(&mut source.chart_folder) {
                *path = paths::join(base, path);
            }
        }
        config.validate()?;
        Ok(config)
    }

    fn validate(&self) -> Result<()> {
        for (index, source) in self.sources.iter().enumerate() {
            source.validate()?;
            self.refuse_clash_with_library(source)?;
            for earlier in &self.sources[..index] {
                let (a, b) = (paths::absolute(&source.out), paths::absolute(&earlier.out));
                let key = if source.name == earlier.name {
                    "name"
                } else if source.crate_name == earlier.crate_name {
                    "crate"
                } else if a.starts_with(&b) || b.starts_with(&a) {
                    "out"
                } else {
                    continue;
                };
                let message = format!("this `{key}` clashes with that of `{}`", earlier.name);
                return Err((source.error(key, message))
                    .help("give each source its own name, crate and folder"));
            }
        }
        Ok(())
    }

    fn refuse_clash_with_library(&self, source: &Source) -> Result<()> {
        for library in &self.libraries {
            let crates = [*library, Library::K8s].map(Library::crate_name);
            let key = match source.name == library.name() {
                true => "name",
                false if crates.contains(&source.crate_name) => "crate",
                false => continue,
            };
            let message = format!("this `{key}` clashes with the library `{}`", library.name());
            return Err(source.error(key, message).help("give the source another"));
        }
        Ok(())
    }
}

impl Source {
    /// A problem with a key, which may be a path such as `include/2`.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        match self.place.clone() {
            Some(place) => Error::at(key.split('/').fold(place, |at, key| at.child(key)), message),
            None => Error::new(message),
        }
    }

    /// `text`, which the source has at `key`, as a glob.
    pub fn glob(&self, key: &str, text: &str) -> Result<IdGlob> {
        IdGlob::new(text).map_err(|cause| self.error(key, cause.to_string()))
    }

    pub fn validate(&self) -> Result<()> {
        for (key, name) in [("crate", &self.crate_name), ("name", &self.name)] {
            if !is_name(name) {
                return Err((self.error(key, format!("{name:?} cannot be a name")))
                    .help("start with a letter, and use only letters, digits, `-` and `_`"));
            }
        }
        if self.crate_name == "ironform" {
            return Err((self.error("crate", "`ironform` is the runtime's name"))
                .help("give the crate another"));
        }
        if self.files.is_empty() {
            return Err((self.error("files", "there is no schema to read"))
                .help("name at least one file or folder"));
        }
        match &self.version {
            Some(version) if !is_version(version) => Err((self
                .error("version", format!("{version:?} is not a version")))
            .help("write one exact version, such as 6.13.0")),
            _ => Ok(()),
        }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

pub(crate) fn is_version(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (text.chars()).all(|c| c.is_ascii_alphanumeric() || ".-+_".contains(c))
}

fn from_toml<T: DeserializeOwned>(file: &SourceFile) -> Result<T> {
    toml_edit::de::from_str(&file.text).map_err(|cause| {
        let offset = cause.span().map_or(0, |span| span.start);
        let (line, column) = locate::position(&file.text, offset);
        let message = cause.message().replacen(" field `", " key `", 1);
        let error = Error::at(file.place().at(line, column), &message);
        // serde quotes the unknown word first, then the known ones.
        let mut quoted = message.split('`').skip(1).step_by(2);
        match quoted.next() {
            Some(word) if message.starts_with("unknown ") => error.suggest(word, quoted),
            _ => error,
        }
    })
}

impl Runtime {
    pub fn path(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let absolute = folder.is_absolute();
        Self::Path { folder, absolute }
    }

    /// Manifests name it by a relative path, however it is spelled here.
    pub fn relative(folder: &Path) -> Self {
        Self::Path {
            folder: folder.to_owned(),
            absolute: false,
        }
    }
}

// By hand, since an untagged enum would lose the message about an unknown key.
impl<'de> Deserialize<'de> for Runtime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Runtime;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a path, or a table with `git`")
            }

            fn visit_str<E: de::Error>(self, folder: &str) -> Result<Runtime, E> {
                Ok(Runtime::path(folder))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Runtime, A::Error> {
                Git::deserialize(de::value::MapAccessDeserializer::new(map)).map(Runtime::Git)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
