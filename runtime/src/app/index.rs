//! The list of the parts in an app's folder, by which a later run knows which have vanished.
//!
//! It holds what destroying a part takes once the program no longer has it.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::order::After;
use super::part::Content;
use super::places::{Placed, recorded_path, token};
use crate::output::{Changes, record, relative};
use crate::tree::{Caller, Cause, Error, Problem, Result};

const INDEX: &str = ".ironform-parts.json";

/// A part's `name` and `kind`, and those of `after`, `context`, `workspace`, `state` and
/// `local_state` that it has.
type Listed = BTreeMap<String, String>;

/// The parts by their folder, which is from the app's own.
#[derive(Default)]
pub(super) struct Index(BTreeMap<String, Listed>);

impl Index {
    /// Leaves out the parts whose folder has been deleted.
    pub fn read(root: &Path) -> Result<Self> {
        let file = root.join(INDEX);
        let text = match fs::read_to_string(&file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(|cause| Error::io("read", &file, cause))?,
        };
        let remedy = "mend it, or delete it once no folder beside it is left to destroy";
        let mut parts: BTreeMap<String, Listed> =
            serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|cause| Error::io("read", &file, format!("{cause}; {remedy}")))?;
        parts.retain(|folder, _| has_files(&root.join(folder)));
        Ok(Self(parts))
    }

    /// A warning for each part that has vanished, and an error if another kind takes its folder.
    pub fn check(&self, parts: &[Placed<'_>], root: &Path, caller: Caller) -> Vec<Problem> {
        let problem = |(folder, listed): (&String, &Listed)| {
            let (name, kind) = (key(listed, "name"), key(listed, "kind"));
            let path = root.join(folder);
            let path = path.display();
            if let Some(now) = parts.iter().find(|it| it.from_root == *folder) {
                let message = format!(
                    "{path} still holds the {kind} `{name}`; destroy that and delete its files, \
                     or give this part another name"
                );
                let is_other_kind = now.part.content.kind() != kind;
                return is_other_kind.then(|| now.part.problem(Cause::FileAccess, message));
            }
            let message = match heir(listed, parts) {
                Some(heir) => format!(
                    "`{}` has this stack's state now; delete its files in {path}, and destroy nothing from there",
                    heir.part.name
                ),
                None if parts.iter().any(|it| it.part.name == name) => format!(
                    "this {kind} was written to {path} before, and that folder is kept; to go on \
                     using it, call `.folder({folder:?})` on the part, and otherwise delete its files"
                ),
                None => format!(
                    "the app no longer has this {kind}, and {path} is kept. If it was renamed, call \
                     `.folder({folder:?})` on the new part. Otherwise run `ironform destroy {name}`, \
                     and delete its files"
                ),
            };
            Some(
                Problem::new(Cause::VanishedPart, message)
                    .about(name)
                    .called_at(caller),
            )
        };
        self.0.iter().filter_map(problem).collect()
    }

    /// Lists the writing of an index that has these parts as well as the vanished ones.
    pub fn update(
        &self,
        parts: &[Placed<'_>],
        after: &After,
        root: &Path,
        changes: &mut Changes,
    ) -> Result<()> {
        let mut all = self.0.clone();
        for (placed, after) in parts.iter().zip(after) {
            let after: Vec<&str> = after.iter().map(|it| &*parts[*it].part.name).collect();
            let state = placed.state.as_ref();
            let local_state = state.and_then(|it| Some(relative(root, it.local_file.as_ref()?)));
            let context = match &placed.part.content {
                Content::Chart(chart) => chart.context_name(),
                _ => None,
            };
            let keys = [
                ("name", Some(&*placed.part.name)),
                ("kind", Some(placed.part.content.kind())),
                ("after", Some(&*after.join(" ")).filter(|it| !it.is_empty())),
                ("context", context),
                ("workspace", placed.part.workspace.as_deref()),
                ("state", state.map(|it| &*it.token)),
                ("local_state", local_state.as_deref()),
            ]
            .map(|(key, value)| Some((key.to_owned(), value?.to_owned())));
            all.insert(
                placed.from_root.clone(),
                keys.into_iter().flatten().collect(),
            );
        }
        let file = root.join(INDEX);
        let text =
            serde_json::to_string_pretty(&all).map_err(|it| Error::io("write", &file, it))?;
        changes.write(file, text + "\n");
        Ok(())
    }

    /// The vanished parts that can be destroyed without harm to one that stays.
    pub fn describe_vanished(&self, parts: &[Placed<'_>], root: &Path) -> Vec<record::Part> {
        let has_vanished = |(folder, listed): &(&String, &Listed)| {
            parts.iter().all(|it| it.from_root != **folder) && heir(listed, parts).is_none()
        };
        let describe = |(folder, listed): (&String, &Listed)| {
            let (kind, mut name) = (key(listed, "kind"), key(listed, "name"));
            // A part that has moved keeps its name, so what it left goes by its folder.
            let former = format!("{name}@{folder}");
            if parts.iter().any(|it| it.part.name == name) {
                name = &former;
            }
            let mut part = record::Part::new(kind, &recorded_path(kind, &root.join(folder)));
            part.set_gone();
            part.set("name", Some(name));
            part.set("file", (kind == "stack").then_some("main.tf"));
            for key in ["context", "workspace"] {
                part.set(key, listed.get(key).map(String::as_str));
            }
            let local_state = listed.get("local_state").map(|it| root.join(it));
            part.set_path("local_state", local_state.as_deref());
            part.provides = [token(name)]
                .into_iter()
                .chain(listed.get("state").cloned())
                .collect();
            part.needs = key(listed, "after").split_whitespace().map(token).collect();
            part
        };
        self.0.iter().filter(has_vanished).map(describe).collect()
    }
}

fn key<'a>(listed: &'a Listed, key: &str) -> &'a str {
    listed.get(key).map_or("", String::as_str)
}

/// The part that now has the state of one that has vanished.
fn heir<'p, 'a>(listed: &Listed, parts: &'p [Placed<'a>]) -> Option<&'p Placed<'a>> {
    let has_it = |it: &&Placed<'_>| {
        it.state
            .as_ref()
            .is_some_and(|it| it.token == key(listed, "state"))
    };
    parts.iter().find(has_it)
}

/// The folders of other parts may be inside a part's folder, and do not keep that one alive.
fn has_files(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name() != INDEX && !entry.path().is_dir())
}
