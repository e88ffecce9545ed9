//! The GitHub workflows of a user's project.

use std::path::Path;

use askama::Template;

use super::{Pending, Project};
use crate::config::{FILE_NAME, Runtime};
use crate::emit::package::render;
use crate::error::{Error, Place, Result};
use crate::paths;
use crate::write::{OnWait, Output, Plan};

/// Each is a quoted string of YAML.
struct Settings {
    /// The project's folder in its repository.
    folder: String,
    git: String,
    rev: String,
}

#[derive(Template)]
#[template(path = "init/check.yml.txt", escape = "none")]
struct Check<'a> {
    settings: &'a Settings,
}

#[derive(Template)]
#[template(path = "init/upgrade.yml.txt", escape = "none")]
struct Upgrade<'a> {
    settings: &'a Settings,
}

/// For a project that exists. Also returns what [`plan`] does.
pub(crate) fn add(folder: &Path, on_wait: OnWait<'_>) -> Result<(Pending, bool)> {
    let (project, lock) = Project::open_to_write(&folder.join(FILE_NAME), on_wait)?;
    let mut output = Output::default();
    let is_named = plan(folder, project.config.runtime.as_ref(), &mut output.plan)?;
    Ok((Pending::new(output, [lock]), is_named))
}

/// Says whether the runtime names the commit that the command is to be installed from.
pub(crate) fn plan(folder: &Path, runtime: Option<&Runtime>, plan: &mut Plan) -> Result<bool> {
    // GitHub reads workflows only at the root of a repository.
    let project = paths::absolute(folder);
    let root = project
        .ancestors()
        .find(|it| it.join(".git").exists())
        .unwrap_or(&project);
    let named = match runtime {
        Some(Runtime::Git(it)) => it.rev.as_deref().map(|rev| (&*it.git, rev)),
        _ => None,
    };
    let quoted = |text: &str| match text.contains("${{") {
        true => Err(Error::at(
            Place::file(folder),
            format!("GitHub would evaluate {text:?} in a workflow"),
        )),
        false => Ok(serde_json::Value::from(text).to_string()),
    };
    let variable = |name: &str| Ok(format!("${{{{ vars.{name} }}}}"));
    let settings = &Settings {
        folder: quoted(&paths::relative(root, &project))?,
        git: named.map_or_else(|| variable("IRONFORM_GIT"), |it| quoted(it.0))?,
        rev: named.map_or_else(|| variable("IRONFORM_REV"), |it| quoted(it.1))?,
    };
    let workflows = root.join(".github/workflows");
    plan.create(
        &workflows.join("ironform-check.yml"),
        render(&Check { settings })?,
    )?;
    plan.create(
        &workflows.join("ironform-upgrade.yml"),
        render(&Upgrade { settings })?,
    )?;
    Ok(named.is_some())
}
