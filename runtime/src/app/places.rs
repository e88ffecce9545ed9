//! A part together with where it is written and where it keeps its state.

use std::path::{Path, PathBuf};

use super::part::{Content, Part};
use crate::check::earlier_place;
use crate::output::{Prepared, relative};
use crate::terraform::stack::{Site, State, Upstream};
use crate::tree::{Cause, Problem};

const TEMPLATE: &str = "template.json";
const PARAMETERS: &str = "parameters.json";

pub(super) struct Placed<'a> {
    pub part: &'a Part,
    root: &'a Path,
    folder: PathBuf,
    /// The same folder from the app's own, in its one spelling.
    pub from_root: String,
    pub state: Option<State>,
}

/// The token that stands for a part where another one names it.
pub(super) fn token(name: &str) -> String {
    format!("part:{name}")
}

/// What the record gives as the path of a part in this folder.
pub(super) fn recorded_path(kind: &str, folder: &Path) -> PathBuf {
    match kind {
        "template" => folder.join(TEMPLATE),
        _ => folder.to_owned(),
    }
}

impl<'a> Placed<'a> {
    pub fn all(parts: &'a [Part], root: &'a Path) -> Vec<Self> {
        let place = |part: &'a Part| {
            let folder = root.join(part.folder.as_deref().unwrap_or(part.name.as_ref()));
            let mut placed = Self {
                part,
                root,
                from_root: relative(root, &folder),
                folder,
                state: None,
            };
            if let Content::Stack(stack) = &part.content {
                placed.state = stack.state(placed.site());
            }
            placed
        };
        parts.iter().map(place).collect()
    }

    pub fn site(&self) -> Site<'_> {
        Site {
            folder: &self.folder,
            root: self.root,
            workspace: self.part.workspace.as_deref(),
        }
    }

    pub fn provides(&self) -> Vec<String> {
        let mut tokens = vec![token(&self.part.name)];
        if let Content::Stack(stack) = &self.part.content {
            tokens.extend(stack.provides(self.site()));
        }
        tokens
    }

    pub fn needs(&self) -> Vec<String> {
        let mut tokens: Vec<_> = self.part.after.iter().map(|name| token(name)).collect();
        if let Content::Stack(stack) = &self.part.content {
            tokens.extend(stack.needs(self.site()));
        }
        tokens
    }

    /// Why this and an earlier part cannot both be there, if they cannot.
    pub fn clash_with(&self, earlier: &Self) -> Option<Problem> {
        let (part, other) = (self.part, earlier.part);
        let other_at = || earlier_place(&other.caller.into(), &part.caller.into());
        // Some file systems ignore case.
        let are_equal = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        if are_equal(&part.name, &other.name) {
            let message = format!("this name is already used, at {}", other_at());
            return Some(part.problem(Cause::Duplicate, message));
        }
        let name = &other.name;
        if are_equal(&self.from_root, &earlier.from_root) {
            let message = format!("`{name}`, added at {}, has the same folder", other_at());
            return Some(part.problem(Cause::Duplicate, message));
        }
        let states = self.state.as_ref().zip(earlier.state.as_ref());
        let (state, _) = states.filter(|(own, other)| own.token == other.token)?;
        let message = format!(
            "`{name}`, added at {}, keeps its state in the same place, so applying either would \
             destroy the other's resources; give each its own place, or its own `workspace`",
            other_at()
        );
        Some(match state.is_complete {
            true => part.problem(Cause::Duplicate, message),
            false => part.problem(Cause::SharedState, message),
        })
    }

    pub fn prepare(&self, stacks: &[Upstream<'_>]) -> Vec<Prepared<'a>> {
        let mut parameters = None;
        let mut prepared = match &self.part.content {
            Content::Stack(stack) => stack.prepare_in_app(self.site(), stacks),
            Content::Chart(chart) => chart.prepare_folder(&self.folder),
            Content::Template(template) => {
                let (values, file) = (self.part.parameters.as_ref(), self.folder.join(PARAMETERS));
                parameters = values.map(|it| (template.prepare_parameters(it, &file), file));
                template.prepare(&self.folder.join(TEMPLATE))
            }
        };
        if let Some(record) = &mut prepared.record {
            record.set("name", Some(&self.part.name));
            record.set("at", Some(&self.part.caller.to_string()));
            record.set_path("parameters", parameters.as_ref().map(|(_, file)| &**file));
            (record.provides, record.needs) = (self.provides(), self.needs());
        }
        let parameters = parameters.map(|(prepared, _)| prepared);
        [prepared].into_iter().chain(parameters).collect()
    }
}
