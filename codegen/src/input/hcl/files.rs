//! The files of a Terraform module: which ones count, and how each is read.

use std::path::{Path, PathBuf};

use super::tree::{At, Body, Fault, File};
use super::{json, native};
use crate::error::{Error, Place, Result};
use crate::input::{SourceFile, extension, locate, with_lf};

/// `("main", "tf")` for both `main.tf` and `main.tf.json`.
pub(crate) fn stem_and_extension(path: &Path) -> Option<(&str, &str)> {
    let name = path.file_name()?.to_str()?;
    name.strip_suffix(".json").unwrap_or(name).rsplit_once('.')
}

/// Whether Terraform or OpenTofu would read this file as a part of its folder's module.
pub(crate) fn is_configuration(path: &Path) -> bool {
    stem_and_extension(path).is_some_and(|(stem, extension)| {
        ["tf", "tofu"].contains(&extension) && !stem.starts_with('.') && !path.is_dir()
    })
}

/// Without each `x.tf` that has an `x.tofu` beside it, which OpenTofu reads in its place.
pub(crate) fn unshadowed(all: &[PathBuf]) -> Vec<PathBuf> {
    let is_read = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let tofu_name = (name.rsplit_once(".tf")).map(|(stem, end)| format!("{stem}.tofu{end}"));
        tofu_name.is_none_or(|tofu_name| !all.contains(&path.with_file_name(tofu_name)))
    };
    all.iter().filter(is_read).cloned().collect()
}

/// Whether Terraform merges this file into the others, as it does `override.tf` and `a_override.tf`.
pub(crate) fn is_override(path: &Path) -> bool {
    stem_and_extension(path)
        .is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}

/// The file, line and column of `at`. `files` are in the order of the indices that [`parse`] got.
pub(crate) fn place(files: &[SourceFile], at: At) -> Place {
    let file = &files[at.file];
    let (line, column) = locate::position(&file.text, at.offset);
    file.place().at(line, column)
}

/// `fault` as an error that names its file, line and column.
pub(crate) fn placed(files: &[SourceFile], fault: Fault) -> Error {
    let place = place(files, fault.at);
    fault.placed(place)
}

/// Reads `file` in the syntax that its name says. Every [`At`] in the result has `index` as its file.
///
/// The text's line ends become LF first, as they are in a checkout on any system but Windows.
pub(crate) fn parse(file: &mut SourceFile, index: usize) -> Result<File> {
    file.text = with_lf(&file.text).into_owned();
    let parsed = if extension(&file.path) == "json" {
        file.json::<serde::de::IgnoredAny>()?;
        json::file(&file.text, index)
    } else {
        native::file(&file.text, index)
    };
    parsed.map_err(|mut fault| {
        fault.at.file = 0;
        placed(std::slice::from_ref(file), fault)
    })
}

/// Reads a file of values or of tests, which may have attributes outside any block.
pub(crate) fn parse_body(file: &mut SourceFile) -> Result<Body> {
    file.text = with_lf(&file.text).into_owned();
    let parsed = if extension(&file.path) == "json" {
        file.json::<serde::de::IgnoredAny>()?;
        json::data(&file.text, 0)
            .and_then(|it| (it.body(true)).ok_or_else(|| it.at.mistake("expected an object")))
    } else {
        native::body(&file.text, 0)
    };
    parsed.map_err(|fault| placed(std::slice::from_ref(file), fault))
}
