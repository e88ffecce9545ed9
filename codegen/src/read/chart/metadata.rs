//! `Chart.yaml`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::config::is_version;
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::input::chart::{Files, METADATA, values_in};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Metadata {
    pub name: String,
    pub version: String,
    #[serde(deserialize_with = "or_default")]
    pub description: String,
    #[serde(rename = "type")]
    ty: Option<String>,
    #[serde(deserialize_with = "or_default")]
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    alias: Option<String>,
}

fn or_default<'de, D: serde::Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

pub(super) fn file(files: &Files) -> Result<SourceFile> {
    files.text(METADATA)?.ok_or_else(|| {
        let message = format!("this is not a Helm chart: it has no {METADATA}");
        Error::at(Place::file(&files.path), message)
            .help("name the folder that has that file, or the archive from `helm package`")
    })
}

impl Metadata {
    pub fn of(files: &Files) -> Result<Self> {
        let file = file(files)?;
        let mut metadata = Self::parse(&file)?;
        // A chart of `apiVersion: v1` lists them apart.
        if let Some(requirements) = files.text("requirements.yaml")? {
            (metadata.dependencies).extend(Self::parse(&requirements)?.dependencies);
        }
        let fault = if metadata.name.is_empty() {
            "`name` is missing".to_owned()
        } else if metadata.version.is_empty() {
            "`version` is missing".to_owned()
        } else if !is_version(&metadata.version) {
            format!("{:?} is not a version", metadata.version)
        } else {
            return Ok(metadata);
        };
        Err(Error::at(file.place(), fault).help("a chart has a name, and a version such as 1.0.0"))
    }

    fn parse(file: &SourceFile) -> Result<Self> {
        let Some(mut document) = values_in(file)?.into_iter().next() else {
            return Ok(Self::default());
        };
        // Helm takes `version: 1.2` as text.
        if let Some(version) = document.get_mut("version").filter(|it| it.is_number()) {
            *version = version.to_string().into();
        }
        crate::read::openapi::parse(&document, &file.place())
            .map_err(|error| error.help("correct the chart at this place"))
    }

    pub(super) fn is_library(&self) -> bool {
        self.ty.as_deref() == Some("library")
    }

    /// The keys of this chart's values that go to `subchart`.
    pub(super) fn keys_of<'a>(&'a self, subchart: &'a Self) -> Vec<&'a str> {
        let listed = (self.dependencies.iter()).filter(|it| it.name == subchart.name);
        let alias = |it: &'a Dependency| it.alias.as_deref().filter(|alias| !alias.is_empty());
        let keys: Vec<&str> = listed.map(|it| alias(it).unwrap_or(&it.name)).collect();
        match keys[..] {
            _ if subchart.is_library() => Vec::new(),
            [] => vec![&subchart.name],
            _ => keys,
        }
    }

    /// Refuses now what `helm template` would refuse each time.
    pub(super) fn check_dependencies(&self, files: &Files, present: &[String]) -> Result<()> {
        let mut names = self.dependencies.iter().map(|it| &it.name);
        match names.find(|name| !present.contains(name)) {
            None => Ok(()),
            Some(name) => {
                let message = format!("the chart depends on `{name}`, which is not in its charts/");
                Err(Error::at(Place::file(files.path.join(METADATA)), message)
                    .help("run `helm dependency build` in the chart's folder"))
            }
        }
    }
}
