//! The files of a user's own project.

use std::path::{Path, PathBuf};

use askama::Template;

use super::Pending;
use super::batch::Batch;
use super::cargo::Placement;
use crate::config::{FILE_NAME, FORMAT, Runtime};
use crate::emit::package;
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::paths;
use crate::write::{self, Lock, OnWait, Plan};

#[derive(Template)]
#[template(path = "init/ironform.toml.txt", escape = "none")]
struct Settings {
    format: i64,
    runtime: Option<toml_edit::Value>,
    package: Option<toml_edit::Value>,
}

const MAIN: &str = include_str!("../../templates/init/main.rs.txt");
pub(crate) const IGNORED: &str = include_str!("../../templates/package/gitignore.txt");
const ATTRIBUTES: &str = "\
# Reviews fold these. An upgrade's report says what changed in them.
/generated/** linguist-generated
/ironform/** linguist-generated
/schemas/** linguist-generated
/schemas/**/*.rules.jsonl -linguist-generated
";

/// Starts a project in `folder`, around its Cargo package if it has one. Also returns the manifest of
/// the workspace that a new package joins.
pub(crate) fn init(
    folder: &Path,
    runtime: Option<Runtime>,
    on_wait: OnWait<'_>,
) -> Result<(Pending, Option<PathBuf>)> {
    let path = |name: &str| paths::join(folder, Path::new(name));
    let lock = Lock::to_write(folder, on_wait)?;
    write::recover(&path(FILE_NAME))?;
    if path(FILE_NAME).exists() {
        return Err(
            Error::at(Place::file(path(FILE_NAME)), "this is a project already")
                .help("add a schema to it with `ironform add`"),
        );
    }
    let mut placement = Placement::new(folder, runtime, &[], on_wait)?;
    let batch = Batch::new(placement.runtime.as_ref(), folder)?;
    let location = package::dependency(&batch.runtime, ".", folder);
    let mut output = batch.finish()?;
    let plan = &mut output.plan;
    let existing = placement.take_existing_manifest()?;
    let package = match &existing {
        Some(manifest) => manifest.package_name(),
        None => Some(&*placement.package_name),
    };
    plan.create(&path(FILE_NAME), settings(&placement, &location, package)?)?;

    fold_in_reviews(plan, &path(".gitattributes"))?;
    if let Some(mut manifest) = existing {
        manifest.depend("ironform", location)?;
        manifest.save(plan)?;
    } else {
        let dependencies = [("ironform".to_owned(), location)];
        plan.create(&path("Cargo.toml"), placement.new_manifest(&dependencies)?)?;
        for (name, text) in [("src/main.rs", MAIN), (".gitignore", IGNORED)] {
            if !path(name).exists() {
                plan.create(&path(name), text)?;
            }
        }
    }
    plan.keep_journal(&path(FILE_NAME));
    let joined = placement.joined.clone();
    let workspace_lock = placement.finish(&mut output)?;
    Ok((
        Pending::new(output, workspace_lock.into_iter().chain([lock])),
        joined,
    ))
}

/// The text of an `ironform.toml` with no source. `location` is the runtime's, as a dependency.
pub(crate) fn settings(
    placement: &Placement,
    location: &toml_edit::InlineTable,
    package: Option<&str>,
) -> Result<String> {
    let runtime = placement.runtime.as_ref().map(|_| {
        let mut table = location.clone();
        table.remove("version");
        table.get("path").cloned().unwrap_or(table.into())
    });
    package::render(&Settings {
        format: FORMAT,
        runtime,
        package: package.map(Into::into),
    })
}

/// Adds to the file what it lacks of [`ATTRIBUTES`].
pub(crate) fn fold_in_reviews(plan: &mut Plan, path: &Path) -> Result<()> {
    let mut text = match path.exists() {
        true => SourceFile::load(path)?.text,
        false => String::new(),
    };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        text += newline;
    }
    for line in ATTRIBUTES.lines() {
        if !text.lines().any(|present| present == line) {
            text = text + line + newline;
        }
    }
    plan.replace(path, text)
}
