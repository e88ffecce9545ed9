//! The files of a user's own project.

use std::path::Path;

use askama::Template;
use heck::ToKebabCase;
use toml_edit::InlineTable;

use super::batch::{self, Batch};
use super::edit::Document;
use crate::config::{FILE_NAME, FORMAT, Runtime, is_name};
use crate::emit::package;
use crate::error::{Error, Place, Result};
use crate::input::SourceFile;
use crate::paths;
use crate::write::{Output, Plan};

#[derive(Template)]
#[template(path = "init/ironform.toml.txt", escape = "none")]
struct Settings {
    format: i64,
    runtime: Option<toml_edit::Value>,
}

#[derive(Template)]
#[template(path = "init/Cargo.toml.txt", escape = "none")]
struct Manifest {
    name: String,
    runtime: InlineTable,
}

const MAIN: &str = include_str!("../../templates/init/main.rs.txt");
pub(crate) const IGNORED: &str = "/target/\n/out/\n";
const ATTRIBUTES: &str = "\
# Reviews fold these. An upgrade's report says what changed in them.
/generated/** linguist-generated
/ironform/** linguist-generated
/schemas/** linguist-generated
";

/// Starts a project in `folder`, around its Cargo package if it has one.
pub(crate) fn init(folder: &Path, runtime: Option<Runtime>) -> Result<Output> {
    let path = |name: &str| paths::join(folder, Path::new(name));
    if path(FILE_NAME).exists() {
        return Err(
            Error::at(Place::file(path(FILE_NAME)), "this is a project already")
                .help("add a schema to it with `ironform add`"),
        );
    }
    let mut output = Batch::new(runtime.as_ref(), folder)?.finish()?;
    let plan = &mut output.plan;
    let used = (runtime.clone()).unwrap_or_else(|| batch::bundled_runtime(folder));
    let location = package::dependency(&used, ".", folder);
    let runtime = runtime.map(|_| {
        let mut table = location.clone();
        table.remove("version");
        table.get("path").cloned().unwrap_or(table.into())
    });
    let format = FORMAT;
    plan.create(
        &path(FILE_NAME),
        package::render(&Settings { format, runtime })?,
    )?;

    fold_in_reviews(plan, &path(".gitattributes"))?;
    let mut starters = Vec::new();
    if path("Cargo.toml").exists() {
        depend(plan, folder, vec![("ironform", location)])?;
    } else {
        let manifest = Manifest {
            name: package_name(folder),
            runtime: location,
        };
        plan.create(&path("Cargo.toml"), package::render(&manifest)?)?;
        starters.extend([("src/main.rs", MAIN), (".gitignore", IGNORED)]);
    }
    for (name, text) in starters {
        if !path(name).exists() {
            plan.create(&path(name), text.to_owned())?;
        }
    }
    plan.keep_journal(&path(FILE_NAME));
    Ok(output)
}

/// Adds to the file what it lacks of [`ATTRIBUTES`].
fn fold_in_reviews(plan: &mut Plan, path: &Path) -> Result<()> {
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

/// The folder's name, where Cargo takes it and no crate of ours or folder of its own has it.
pub(crate) fn package_name(folder: &Path) -> String {
    let folder = paths::absolute(folder);
    let name = (folder.file_name().unwrap_or_default().to_string_lossy()).to_kebab_case();
    let reserved = ["build", "deps", "examples", "incremental"].contains(&name.as_str());
    if is_name(&name) && !reserved && !name.starts_with("ironform") {
        name
    } else {
        "infrastructure".to_owned()
    }
}

/// Adds `dependencies` to the `Cargo.toml` in `folder`, if there is one.
pub(super) fn depend(
    plan: &mut Plan,
    folder: &Path,
    dependencies: Vec<(&str, InlineTable)>,
) -> Result<()> {
    let path = paths::join(folder, Path::new("Cargo.toml"));
    if !path.exists() {
        return Ok(());
    }
    let manifest = SourceFile::load(&path)?;
    let mut document = Document::parse(&manifest)?;
    for (name, location) in dependencies {
        document.depend(name, location);
    }
    plan.replace(&path, document.finish().text)
}
