//! Writes a source's pin into `ironform.toml`.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, Item, Table, TableLike, Value};

use crate::config::Source;
use crate::error::Result;
use crate::input::SourceFile;
use crate::paths;
use crate::project::Project;
use crate::project::edit::{self, Document};

/// The project's file with `source` in it: updated if it has one of that name, and otherwise added.
pub(super) fn with_source(project: &Project, source: &Source) -> Result<SourceFile> {
    // Read again, since an editor takes no lock and may have saved while the crate was generated.
    with_source_in(&SourceFile::load(&project.file.path)?, project, source)
}

/// Likewise, from this text of the project's file.
pub(super) fn with_source_in(
    file: &SourceFile,
    project: &Project,
    source: &Source,
) -> Result<SourceFile> {
    let mut document = Document::parse(file)?;
    Project::parse(document.finish())?;
    let sources = (document.toml.entry("source")).or_insert(ArrayOfTables::new().into());
    let position = (0..)
        .map_while(|index| sources.get(index))
        .position(|table| table.get("name").and_then(Item::as_str) == Some(&source.name));
    let folder = project.folder();
    if let Some(table) = position.and_then(|index| sources[index].as_table_like_mut()) {
        let files_changed = !project
            .source(&source.name)
            .is_ok_and(|old| old.files == source.files);
        set_pin(table, &folder, source, files_changed);
        set_selection(table, source);
    } else {
        let mut table = Table::new();
        set(&mut table, "name", Some(source.name.as_str().into()));
        set_pin(&mut table, &folder, source, true);
        set(
            &mut table,
            "out",
            Some(paths::relative(&folder, &source.out).into()),
        );
        set(&mut table, "crate", Some(source.crate_name.as_str().into()));
        set_selection(&mut table, source);
        match sources {
            Item::ArrayOfTables(tables) => tables.push(table),
            Item::Value(Value::Array(tables)) => tables.push(table.into_inline_table()),
            _ => unreachable!("the file was parsed as a project, so `source` is a list"),
        }
    }
    let edited = document.finish();
    // What is written must read back, and must not clash with another source.
    Project::parse(edited.clone())?;
    Ok(edited)
}

fn set_pin(table: &mut dyn TableLike, folder: &Path, source: &Source, files_changed: bool) {
    let files = source
        .files
        .iter()
        .map(|file| paths::relative(folder, file));
    set(table, "files", list(files).filter(|_| files_changed));
    let chart_folder = (source.chart_folder.as_ref()).map(|it| paths::relative(folder, it));
    for (key, text) in [
        ("provider", &source.provider),
        ("chart", &source.chart),
        ("repository", &source.repository),
        ("chart_folder", &chart_folder),
        ("origin", &source.origin),
        ("version", &source.version),
        ("license", &source.license),
        ("checksum", &source.checksum),
    ] {
        set(table, key, text.as_deref().map(Value::from));
    }
    match source.rules_checksum.as_deref() {
        Some(checksum) => set(table, "rules_checksum", Some(checksum.into())),
        None => drop(table.remove("rules_checksum")),
    }
    let labels = |(path, labels): (&String, &Vec<String>)| (path.clone(), Value::from_iter(labels));
    match source.variants.is_empty() {
        true => drop(table.remove("variants")),
        false => set(
            table,
            "variants",
            Some(source.variants.iter().map(labels).collect()),
        ),
    }
}

/// Lists only ever grow, so that the comments in them stay.
fn set_selection(table: &mut dyn TableLike, source: &Source) {
    for (key, globs) in [("include", &source.include), ("exclude", &source.exclude)] {
        let Some(listed) = table.get_mut(key).and_then(Item::as_array_mut) else {
            set(table, key, list(globs.iter().cloned()));
            continue;
        };
        for glob in globs {
            if !listed.iter().any(|it| it.as_str() == Some(glob)) {
                edit::push(listed, glob);
            }
        }
    }
    set(table, "by_use", source.by_use.then(|| true.into()));
    set(table, "features", source.features.map(Value::from));
    set(
        table,
        "corrections",
        source.corrections.then(|| true.into()),
    );
}

/// `None` when it is empty.
pub(super) fn list(items: impl Iterator<Item = String>) -> Option<Value> {
    let mut array: Array = items.collect();
    if array.len() > 1 && array.to_string().len() > 80 {
        (array.iter_mut()).for_each(|item| item.decor_mut().set_prefix("\n    "));
        array.set_trailing_comma(true);
        array.set_trailing("\n");
    }
    (!array.is_empty()).then(|| array.into())
}

/// Keeps the comment after a value, and the quotes of a string that stays. `None` changes nothing.
fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    let Some(mut value) = value else { return };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if old.is_str() && old.as_str() == value.as_str() => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}
