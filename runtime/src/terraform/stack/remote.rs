//! From one stack's backend to the `terraform_remote_state` that reads it in another.

use crate::terraform::document::{Body, Section};
use crate::terraform::language::block::to_object;
use crate::tree::{Cause, Term};

pub(super) fn arguments(backend: Option<&Section>, workspace: Option<Term>) -> Body {
    let mut body = Body::default();
    if let Err(message) = describe(backend, workspace, &mut body) {
        body.mistake("", Cause::InvalidReference, message);
    }
    body
}

fn describe(
    backend: Option<&Section>,
    mut workspace: Option<Term>,
    body: &mut Body,
) -> Result<(), &'static str> {
    let backend = backend.ok_or("the other stack has no backend yet, so its state has no place")?;
    let mut config = to_object(&backend.body);
    let kind = backend.labels.first().map(String::as_str);
    match kind {
        None => name_cloud_workspace(&mut config, workspace.take())?,
        Some("local") => {
            let setting = workspace.as_ref().map_or("path", |_| "workspace_dir");
            if config.get(setting).is_none_or(is_in_own_folder) {
                return Err(
                    "the other stack's local state would be looked for in this stack's folder; \
                     give its backend a `path` (for workspaces, a `workspace_dir`) that is \
                     absolute or starts with `../`",
                );
            }
        }
        Some(_) => {}
    }
    body.text("backend", kind.unwrap_or("remote"));
    body.expression("config", config);
    if let Some(workspace) = workspace {
        body.expression("workspace", workspace);
    }
    Ok(())
}

/// Judged by the text alone, since Terraform may run on another system than this program.
fn is_in_own_folder(path: &Term) -> bool {
    path.as_str().is_some_and(|path| {
        let mut parts = path.split(['/', '\\']);
        !path.starts_with(['/', '\\']) && !parts.any(|part| part == ".." || part.ends_with(':'))
    })
}

/// Others reach a `cloud` workspace through the `remote` backend, which knows no tags or projects.
fn name_cloud_workspace(config: &mut Term, given: Option<Term>) -> Result<(), &'static str> {
    let own = config.get("workspaces").and_then(|it| it.get("name"));
    let name = given
        .or_else(|| own.cloned())
        .ok_or("the other stack's workspace has no `name`; say which with `remote_workspace`")?;
    if let Term::Object(settings) = config {
        settings.retain(|(key, _)| key != "workspaces");
        settings.push((
            "workspaces".into(),
            Term::Object(vec![("name".into(), name)]),
        ));
    }
    Ok(())
}
