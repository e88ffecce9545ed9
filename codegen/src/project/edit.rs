//! Edits to a user's TOML files that keep their comments, order and line endings.

use std::path::{Path, PathBuf};

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use crate::config::Source;
use crate::error::{Error, Result};
use crate::input::{SourceFile, locate, with_lf};
use crate::paths;

pub(super) struct Document<'a> {
    original: &'a SourceFile,
    toml: DocumentMut,
}

impl<'a> Document<'a> {
    pub fn parse(original: &'a SourceFile) -> Result<Self> {
        let toml = original
            .text
            .parse()
            .map_err(|cause: toml_edit::TomlError| {
                let offset = cause.span().map_or(0, |span| span.start);
                let (line, column) = locate::position(&original.text, offset);
                Error::at(original.place().at(line, column), cause.message())
            })?;
        Ok(Self { original, toml })
    }

    pub fn finish(self) -> SourceFile {
        let mut text = with_lf(&self.toml.to_string()).into_owned();
        if self.original.text.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        let path = self.original.path.clone();
        SourceFile { path, text }
    }

    /// Updates the pin of `source` in an `ironform.toml` in `folder`, or adds the whole source.
    pub fn set_source(
        &mut self,
        folder: &Path,
        source: &Source,
        files: &[PathBuf],
        checksum: &str,
    ) {
        let files = list(files.iter().map(|file| paths::relative(folder, file)));
        let text = |text: &Option<String>| text.as_deref().map(Value::from);
        let pin = [
            ("files", files),
            ("provider", text(&source.provider)),
            ("origin", text(&source.origin)),
            ("version", text(&source.version)),
            ("license", text(&source.license)),
            ("checksum", Some(checksum.into())),
        ];
        let sources = (self.toml.entry("source")).or_insert(ArrayOfTables::new().into());
        let position = (0..)
            .map_while(|index| sources.get(index))
            .position(|table| table.get("name").and_then(Item::as_str) == Some(&source.name));
        if let Some(table) = position.and_then(|index| sources[index].as_table_like_mut()) {
            return set_all(table, pin);
        }

        let mut table = Table::new();
        set_all(&mut table, [("name", Some(source.name.as_str().into()))]);
        set_all(&mut table, pin);
        let rest = [
            ("out", Some(paths::relative(folder, &source.out).into())),
            ("crate", Some(source.crate_name.as_str().into())),
            ("include", list(source.include.iter().cloned())),
            ("exclude", list(source.exclude.iter().cloned())),
            ("features", source.features.map(Value::from)),
        ];
        set_all(&mut table, rest);
        match sources {
            Item::ArrayOfTables(tables) => tables.push(table),
            Item::Value(Value::Array(tables)) => tables.push(table.into_inline_table()),
            _ => {}
        }
    }

    /// Adds a dependency to a `Cargo.toml`, unless it has one of that name.
    pub fn depend(&mut self, name: &str, location: InlineTable) {
        let root = if self.toml.contains_key("package") {
            Some(self.toml.as_table_mut() as &mut dyn TableLike)
        } else {
            (self.toml.get_mut("workspace")).and_then(Item::as_table_like_mut)
        };
        let dependencies =
            root.map(|root| root.entry("dependencies").or_insert(toml_edit::table()));
        if let Some(dependencies) = dependencies.and_then(Item::as_table_like_mut) {
            dependencies.entry(name).or_insert(location.into());
        }
    }
}

/// `None` when it is empty.
fn list(items: impl Iterator<Item = String>) -> Option<Value> {
    let mut array: Array = items.collect();
    if array.len() > 1 && array.to_string().len() > 80 {
        (array.iter_mut()).for_each(|item| item.decor_mut().set_prefix("\n    "));
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    (!array.is_empty()).then(|| array.into())
}

fn set_all<const N: usize>(table: &mut dyn TableLike, values: [(&str, Option<Value>); N]) {
    for (key, value) in values {
        let Some(mut value) = value else { continue };
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) if strings(old) == strings(&value) => {}
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, value.into())),
        }
    }
}

fn strings(value: &Value) -> Vec<Option<&str>> {
    match value.as_array() {
        Some(items) => items.iter().map(Value::as_str).collect(),
        None => vec![value.as_str()],
    }
}
