//! From one stack's backend to the `terraform_remote_state` that reads it in another.

use std::path::Path;

use super::{Content, Site, Stack};
use crate::output::relative;
use crate::terraform::document::{Body, Section};
use crate::terraform::language::block::to_object;
use crate::tree::{Cause, Term};

/// A call of `remote_state` or `remote_workspace`.
pub(super) struct Read {
    /// Of its data source among the entries.
    pub position: usize,
    /// The [`id`](Stack::id) of the stack that is read.
    pub stack: u64,
    pub workspace: Option<Term>,
}

/// A stack of an app, which others may read.
pub(crate) struct Upstream<'a> {
    pub stack: &'a Stack,
    pub site: Site<'a>,
}

impl Stack {
    pub(crate) fn id(&self) -> u64 {
        self.author.id()
    }

    /// A copy whose data sources read the app's stacks as those are in the end, and from wherever
    /// they are written. It is `None` if this stack reads none of them.
    pub(super) fn linked(&self, folder: &Path, app: &[Upstream<'_>]) -> Option<Self> {
        let mut linked = None;
        for read in &self.reads {
            if let Some(other) = app.iter().find(|it| it.stack.id() == read.stack) {
                let copy = linked.get_or_insert_with(|| self.copy());
                copy.entries[read.position].content = Content::Body(other.arguments(read, folder));
            }
        }
        linked
    }
}

impl Upstream<'_> {
    fn arguments(&self, read: &Read, reader: &Path) -> Body {
        let own = self.site.workspace.map(|it| Term::String(it.to_owned()));
        let workspace = read.workspace.clone().or(own);
        let backend = self.stack.backend_block();
        if backend.is_some_and(|it| it.labels != ["local"]) {
            return arguments(backend, workspace);
        }
        let settings = backend.map_or(Term::Null, |it| to_object(&it.body));
        let from_reader = |(name, default): (&'static str, &str)| {
            let path = match settings.get(name) {
                None => relative(reader, &self.site.folder.join(default)),
                Some(given) => match given.as_str().filter(|it| !is_absolute(it)) {
                    Some(path) => relative(reader, &self.site.folder.join(path)),
                    None => return (name.into(), given.clone()),
                },
            };
            (name.into(), Term::String(path))
        };
        let mut config = vec![from_reader(LOCAL_FILE)];
        config.extend(workspace.as_ref().map(|_| from_reader(LOCAL_WORKSPACES)));
        let mut body = Body::default();
        describe_state("local", Term::Object(config), workspace, &mut body);
        body
    }
}

/// The settings of the `local` backend, with their defaults.
pub(super) const LOCAL_FILE: (&str, &str) = ("path", "terraform.tfstate");
pub(super) const LOCAL_WORKSPACES: (&str, &str) = ("workspace_dir", "terraform.tfstate.d");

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
    let backend = backend.ok_or(
        "the other stack has no backend yet, so its state has no place; give it one, or put both \
         stacks into an `App`",
    )?;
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
                     absolute or starts with `../`, or put both stacks into an `App`",
                );
            }
        }
        Some(_) => {}
    }
    describe_state(kind.unwrap_or("remote"), config, workspace, body);
    Ok(())
}

fn describe_state(backend: &str, config: Term, workspace: Option<Term>, body: &mut Body) {
    body.text("backend", backend);
    body.expression("config", config);
    if let Some(workspace) = workspace {
        body.expression("workspace", workspace);
    }
}

fn is_in_own_folder(path: &Term) -> bool {
    (path.as_str())
        .is_some_and(|it| !is_absolute(it) && !it.split(['/', '\\']).any(|it| it == ".."))
}

/// Judged by the text alone, since Terraform may run on another system than this program.
fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).any(|part| part.ends_with(':'))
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
