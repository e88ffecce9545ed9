//! Input files as text and as JSON documents.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Place, Result};

/// One input file, decoded.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            return Err(
                Error::at(Place::file(path), "this is not UTF-8 text").help("save it as UTF-8")
            );
        }
        Ok(Self {
            path: path.to_owned(),
            text: text.into_owned(),
        })
    }

    pub fn place(&self) -> Place {
        Place::file(&self.path)
    }

    /// The whole file as one JSON value of type `T`.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|cause| {
            Error::at(
                self.place().at(cause.line(), cause.column()),
                cause.to_string(),
            )
        })
    }

    /// Every document of a JSON or YAML file, leaving out empty ones.
    pub fn documents(&self) -> Result<Vec<serde_json::Value>> {
        if self
            .path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            return Ok(vec![self.json()?]);
        }
        serde_saphyr::from_multiple(&self.text)
            .map_err(|cause| Error::at(self.place(), cause.to_string()))
    }
}
