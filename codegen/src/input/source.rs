//! Input files as text and as JSON documents.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{locate, yaml};
use crate::error::{Error, Place, Result};

/// The largest input file, in MiB.
const MAX_MIB: u64 = 1024;

/// One input file, decoded.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::io("read", path, cause);
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let limit = MAX_MIB << 20;
        let mut bytes = Vec::new();
        if size <= limit {
            bytes.reserve(size as usize);
            // A pipe has no size to go by.
            file.take(limit + 1)
                .read_to_end(&mut bytes)
                .map_err(unreadable)?;
        }
        if size.max(bytes.len() as u64) > limit {
            let message = format!("this file is larger than the limit of {MAX_MIB} MiB");
            return Err(Error::at(Place::file(path), message)
                .help("keep one provider, or one group of schemas, in each file"));
        }
        Self::decode(path, &bytes)
    }

    /// `bytes` as the text of a file that messages call `path`.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let (line, column) = locate::position(&text, offset);
            let place = Place::file(path).at(line, column);
            return Err(Error::at(place, "this is not UTF-8 text").help("save it as UTF-8"));
        }
        Ok(Self {
            path: path.to_owned(),
            text: text.into_owned(),
        })
    }

    pub fn place(&self) -> Place {
        Place::file(&self.path)
    }

    /// Whether the file is read as JSON rather than as YAML.
    pub fn is_json(&self) -> bool {
        match extension(&self.path).as_str() {
            "json" => true,
            "yaml" | "yml" => false,
            _ => self.text.trim_start().starts_with(['{', '[']),
        }
    }

    /// The whole file as one JSON value of type `T`.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|cause| self.json_error(&cause))
    }

    pub fn json_error(&self, cause: &serde_json::Error) -> Error {
        let place = self.place().at(cause.line(), cause.column().max(1));
        let text = cause.to_string();
        let position = format!(" at line {} column {}", cause.line(), cause.column());
        let message = text.strip_suffix(&position).unwrap_or(&text);
        if self.text.trim().is_empty() {
            Error::at(place, "the file is empty").help("get it again")
        } else if cause.is_eof() {
            Error::at(place, "the file ends in the middle of its JSON")
                .help("it was cut short: get it again")
        } else if message == "recursion limit exceeded" {
            Error::at(place, "this is nested deeper than the limit of 127 levels")
                .help("name the inner schemas and refer to them with `$ref`")
        } else if cause.is_syntax() {
            Error::at(place, format!("this is not valid JSON: {message}"))
        } else {
            Error::at(place, message)
        }
    }

    /// Every document of a JSON or YAML file, leaving out empty ones.
    pub fn documents(&self) -> Result<Vec<serde_json::Value>> {
        if self.is_json() {
            return Ok(vec![self.json()?]);
        }
        yaml::documents(self)
    }
}

/// In lower case; empty when there is none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

/// `text` with each CRLF as LF, since Git may check a file out with either.
pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}
