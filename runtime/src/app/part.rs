//! One stack, chart or template of an app.

use std::fmt;
use std::path::PathBuf;

use crate::arm::{ParameterFile, Template};
use crate::kubernetes::Chart;
use crate::policy::Policy;
use crate::terraform::Stack;
use crate::tree::{Caller, Cause, Problem};

/// A stack, a chart or a template in an [`App`](super::App), as [`add`](super::App::add) returns it.
pub struct Part {
    pub(super) name: String,
    pub(super) content: Content,
    pub(super) caller: Caller,
    pub(super) after: Vec<String>,
    pub(super) folder: Option<PathBuf>,
    pub(super) workspace: Option<String>,
    pub(super) parameters: Option<ParameterFile>,
}

pub enum Content {
    Stack(Box<Stack>),
    Chart(Box<Chart>),
    Template(Box<Template>),
}

/// What an app takes: a [`Stack`], a [`Chart`] or a [`Template`]. It is not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a stack, a chart or a template",
    note = "an app takes each of its parts by value, once nothing more is added to it"
)]
pub trait IntoPart {
    #[doc(hidden)]
    fn into_content(self) -> Content;
}

macro_rules! parts {
    ($($ty:ident),*) => {$(
        impl IntoPart for $ty {
            fn into_content(self) -> Content {
                Content::$ty(Box::new(self))
            }
        }
    )*};
}
parts!(Stack, Chart, Template);

impl Content {
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Stack(_) => "stack",
            Self::Chart(_) => "chart",
            Self::Template(_) => "template",
        }
    }

    pub(super) fn policies(&mut self) -> &mut Vec<Policy> {
        match self {
            Self::Stack(stack) => &mut stack.policies.list,
            Self::Chart(chart) => &mut chart.policies.list,
            Self::Template(template) => &mut template.policies.list,
        }
    }
}

impl Part {
    pub(super) fn new(name: &str, content: Content, caller: Caller) -> Self {
        Self {
            name: name.to_owned(),
            content,
            caller,
            after: Vec::new(),
            folder: None,
            workspace: None,
            parameters: None,
        }
    }

    /// Has this applied after the part of that name, and destroyed before it. A stack needs no
    /// such call for the stacks whose state it reads.
    pub fn after(&mut self, other: &str) -> &mut Self {
        self.after.push(other.to_owned());
        self
    }

    /// Writes this into the folder that it had before, such as the one that holds its local state.
    /// The path starts from the app's own folder, and may lead out of it.
    pub fn folder(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.folder = Some(folder.into());
        self
    }

    /// For a stack: the workspace that the `ironform` command selects, and that other stacks read.
    pub fn workspace(&mut self, workspace: &str) -> &mut Self {
        self.workspace = Some(workspace.to_owned());
        self
    }

    /// For a template: the values to write beside it, as `parameters.json`.
    pub fn parameters(&mut self, values: ParameterFile) -> &mut Self {
        self.parameters = Some(values);
        self
    }

    /// A problem of the part as a whole.
    pub(super) fn problem(&self, cause: Cause, message: impl Into<String>) -> Problem {
        let problem = Problem::new(cause, message).about(&self.name);
        problem.called_at(self.caller)
    }

    /// What is wrong with its name and its settings.
    pub(super) fn check(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if !self.name.split('/').all(is_plain) {
            let message = "a part's name is words of letters, digits, `_`, `-` and `.`, with `/` \
                           between them; no word starts with `-` or `.`";
            problems.push(self.problem(Cause::InvalidName, message));
        }
        if self.workspace.as_deref().is_some_and(|it| !is_plain(it)) {
            let message = "a workspace's name has only letters, digits, `_`, `-` and `.`";
            problems.push(self.problem(Cause::InvalidName, message));
        }
        for (is_set, setting, kind) in [
            (self.workspace.is_some(), "a workspace", "stack"),
            (self.parameters.is_some(), "parameters", "template"),
        ] {
            if is_set && self.content.kind() != kind {
                let message = format!("only a {kind} can have {setting}");
                problems.push(self.problem(Cause::NotAllowed, message));
            }
        }
        problems
    }
}

/// Whether it can be a folder's name anywhere, and an argument that is neither a glob nor an option.
fn is_plain(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Part").field(&self.name).finish()
    }
}
