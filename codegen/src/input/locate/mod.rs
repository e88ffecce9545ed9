//! Finds the line and column of problems whose place is known only as a JSON Pointer.

pub(crate) mod yaml;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::value::RawValue;

use super::source::{SourceFile, extension};
use crate::error::Error;

/// Line and column of a byte of `text`, counted from 1.
pub(crate) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or(text);
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = before.bytes().filter(|byte| *byte == b'\n').count();
    (line + 1, before[line_start..].chars().count() + 1)
}

pub(crate) fn located(mut error: Error) -> Error {
    locate(std::slice::from_mut(&mut error));
    error
}

/// Each position costs a pass over its file, and nobody reads further than this.
const MOST_LOCATED: usize = 100;

/// Reads the files again, so that a run without problems never pays for positions.
pub(crate) fn locate(errors: &mut [Error]) {
    let mut files: HashMap<PathBuf, Option<(SourceFile, OnceCell<_>)>> = HashMap::new();
    for place in (errors.iter_mut().filter_map(Error::place_mut)).take(MOST_LOCATED) {
        if place.position.is_some() || place.pointer.is_empty() || !place.file.is_file() {
            continue;
        }
        let file = (files.entry(place.file.clone()))
            .or_insert_with_key(|path| Some((SourceFile::load(path).ok()?, OnceCell::new())));
        let Some((file, yaml)) = file else { continue };
        let keys: Vec<String> = (place.pointer.split('/').skip(1))
            .map(|key| key.replace("~1", "/").replace("~0", "~"))
            .collect();
        if extension(&file.path) == "toml" {
            place.position = in_toml(&file.text, &keys).map(|at| position(&file.text, at));
            place.pointer.clear();
        } else if file.is_json() {
            place.position = Some(position(&file.text, in_json(&file.text, &keys)));
        } else {
            place.position = yaml::find(yaml.get_or_init(|| yaml::parse(&file.text)), &keys);
        }
    }
}

/// The offset of the value that `keys` lead to, or of the last one on the way that exists.
fn in_json(text: &str, keys: &[String]) -> usize {
    fn child<'a>(value: &'a str, key: &str) -> Option<&'a RawValue> {
        if value.starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(value).ok()?;
            items.get(key.parse::<usize>().ok()?).copied()
        } else {
            let mut entries: HashMap<String, &RawValue> = serde_json::from_str(value).ok()?;
            entries.remove(key)
        }
    }
    let mut value = text.trim_start();
    for key in keys {
        match child(value, key) {
            Some(inner) => value = inner.get(),
            None => break,
        }
    }
    value.as_ptr().addr() - text.as_ptr().addr()
}

fn in_toml(text: &str, keys: &[String]) -> Option<usize> {
    let document = toml_edit::Document::parse(text).ok()?;
    let mut item = document.as_item();
    for key in keys {
        let inner = match key.parse::<usize>() {
            Ok(index) => item.get(index),
            Err(_) => item.get(key),
        };
        match inner {
            Some(inner) => item = inner,
            None => break,
        }
    }
    Some(item.span()?.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(pointer: &str) -> Vec<String> {
        pointer.split('/').map(str::to_owned).collect()
    }

    #[test]
    fn a_pointer_leads_to_its_value_or_the_nearest_parent() {
        let text = "{\n  \"é\": [1,\n    {\"b\": true}]\n}";
        let at = |pointer| position(text, in_json(text, &keys(pointer)));
        assert_eq!(at("é"), (2, 8));
        assert_eq!(at("é/1/b"), (3, 11));
        assert_eq!(at("é/1/missing/deeper"), (3, 5));
    }
}
