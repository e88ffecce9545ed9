//! Follows each path in a module, and in the modules and templates that it leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::is_local_source;
use super::sites::Usage;
use super::spelling::{ABSOLUTE, ANCHORED, CALLED, GIVEN, MARKS, Scope, UNKNOWN};
use super::target::{self, is_blind, is_elsewhere, is_state};
use crate::error::{Error, Place};
use crate::input::hcl::{Kind, Node};
use crate::paths;

const BY_HAND: &str = "copy what it leads to into `files/` and add it with `stack.asset`, \
    or make the path absolute";

/// A local module, with what its inputs may be.
pub(super) type Call = (PathBuf, Vec<(String, Vec<String>)>);

#[derive(Default)]
pub(super) struct Found {
    /// What is read below the root. Its copies have the same paths.
    pub fixed: BTreeSet<PathBuf>,
    /// Modules, what they read, and what is outside the root. These keep their places relative to
    /// each other.
    pub tied: BTreeSet<PathBuf>,
    /// In an app, the modules that are named by a literal, and what they read. They are not `tied`.
    pub shared: BTreeSet<PathBuf>,
    /// See [`Sources::states`](super::Sources::states).
    pub moving: Option<Vec<PathBuf>>,
    pub calls: BTreeSet<Call>,
    /// Each with the folder of the module that fills it in.
    pub templates: BTreeMap<PathBuf, PathBuf>,
    pub states: BTreeSet<PathBuf>,
    /// What an apply has written.
    pub outputs: BTreeSet<PathBuf>,
    /// If some of `tied` is outside the root: the folder that has it all, and its copy's name.
    pub moved: Option<(PathBuf, String)>,
    pub warnings: Vec<Error>,
}

/// One value that is taken for a path.
pub(super) struct Site<'a> {
    pub scope: &'a Scope,
    pub node: &'a mut Node,
    pub place: &'a dyn Fn(&Node) -> Place,
    /// It is converted. What is only copied cannot be changed.
    pub is_converted: bool,
}

impl Site<'_> {
    /// Whether it can be made to start from another folder, whatever the variables are.
    fn can_move(&self, spellings: &[String]) -> bool {
        let is_relative = |it: &String| {
            let start = &it[..it.len() - it.trim_start_matches(MARKS).len()];
            !(start.contains(GIVEN) || is_blind(it) || is_elsewhere(it))
        };
        let is_absolute = spellings.iter().any(|it| it.contains(ABSOLUTE));
        self.is_converted
            && spellings.iter().all(is_relative)
            && (!is_absolute || only_text(spellings).is_some() || self.is_anchored())
    }

    fn is_anchored(&self) -> bool {
        matches!(&self.node.kind, Kind::Template(parts)
            if parts.len() > 1 && parts[0].words().is_some_and(|it| it[0] == "path"))
    }

    /// Makes it lead from `base` to where it led from the root.
    fn rebase(&mut self, spellings: &[String], base: &str) {
        let (at, is_absolute) = (self.node.at, Path::new(base).is_absolute());
        let text = |text: String| at.node(Kind::Text(text));
        let (mut anchor, mut parts) = (None, vec![self.node.clone()]);
        if let Kind::Template(own) = &self.node.kind {
            parts.clone_from(own);
            anchor = self.is_anchored().then(|| parts.remove(0));
        }
        if let Some(only) = only_text(spellings) {
            parts = vec![text(only)];
        }
        let start = match parts.first().and_then(Node::text).map(str::to_owned) {
            Some(start) => parts.drain(..1).map(|_| start.clone()).collect(),
            None => String::new(),
        };
        // The text after the last `/` may be half a name, and a `/` at the end has a meaning.
        let end = match parts.is_empty() {
            true => start.trim_end_matches('/').len(),
            false => start.rfind('/').unwrap_or(0),
        };
        let folder = paths::join(
            Path::new(base),
            Path::new(start[..end].trim_start_matches('/')),
        );
        let (folder, rest) = (folder.to_string_lossy().replace('\\', "/"), &start[end..]);
        let slash = if end == 0 && !rest.starts_with('/') {
            "/"
        } else {
            ""
        };
        let anchor = anchor.filter(|_| !is_absolute);
        let lead = match anchor {
            _ if is_absolute => "",
            Some(_) => "/",
            None => "./",
        };
        parts.insert(0, text(format!("{lead}{folder}{slash}{rest}")));
        parts.splice(..0, anchor);
        *self.node = match parts.len() {
            1 => parts.remove(0),
            _ => at.node(Kind::Template(parts)),
        };
    }
}

/// The path, if there is only one that it can be.
fn only_text(spellings: &[String]) -> Option<String> {
    match spellings {
        [only] if !only.contains([UNKNOWN, GIVEN]) => Some(only.replace(MARKS, "")),
        _ => None,
    }
}

fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split(|it: char| it.is_whitespace() || "\"'`=;&|<>(),@:".contains(it))
}

impl Found {
    pub fn follow(&mut self, mut site: Site<'_>, usage: Usage) {
        let (scope, spellings) = (site.scope, site.scope.spellings(site.node));
        let root = &scope.root;
        let existing = |base: &Path, it: &str| -> Vec<(PathBuf, bool)> {
            let found = target::existing(base, it).into_iter();
            found.map(|path| (path, it.contains(CALLED))).collect()
        };
        let all = || spellings.iter().flat_map(|it| existing(root, it));
        match usage {
            Usage::State { is_own } => self.state(&mut site, &spellings, is_own),
            Usage::Written => {
                if spellings.iter().any(|it| !is_elsewhere(it))
                    && let Some(outside) = scope
                        .places(site.node)
                        .iter()
                        .find(|it| !it.starts_with(root))
                {
                    let message = format!(
                        "this writes `{}`, and the path will start in the folder that the program writes",
                        paths::relative(root, outside)
                    );
                    let warning = Error::at((site.place)(site.node), message);
                    self.warnings
                        .push(warning.help("change the path if the file must stay there"));
                }
                self.outputs.extend(all().map(|(path, _)| path));
            }
            Usage::Module(inputs) => self.module(&mut site, &spellings, &inputs),
            Usage::File | Usage::Template | Usage::Optional => {
                let found: Vec<_> = all().collect();
                if found.iter().any(|(path, _)| is_state(path)) {
                    return self.state(&mut site, &spellings, false);
                }
                let may_be_missing = matches!(usage, Usage::Optional);
                let is_known = |it: &String| is_elsewhere(it) || may_be_missing && !is_blind(it);
                if found.is_empty() && !spellings.is_empty() && !spellings.iter().any(is_known) {
                    self.warn(
                        &site,
                        "this path cannot be followed, so nothing is copied for it",
                    );
                }
                if matches!(usage, Usage::Template) {
                    let template = |(path, _): &(PathBuf, _)| (path.clone(), scope.folder.clone());
                    self.templates.extend(found.iter().map(template));
                }
                self.take(&mut site, &spellings, found, true);
            }
            Usage::Set(patterns) => {
                let is_called = spellings.iter().any(|it| it.contains(CALLED));
                let is_open = |it: &String| it.replace(MARKS, "") == UNKNOWN.to_string();
                let found = scope.sets(spellings.clone(), &patterns);
                if found.is_none() || patterns.iter().all(is_open) {
                    self.warn(
                        &site,
                        "this path cannot be followed, so nothing is copied for it",
                    );
                }
                let found = found.into_iter().flatten().map(|(_, it)| (it, is_called));
                self.take(&mut site, &spellings, found.collect(), true);
            }
            Usage::Command(folders) => {
                let mut found = Vec::new();
                for folder in &folders {
                    for (base, is_called) in existing(root, folder) {
                        for word in spellings.iter().flat_map(|it| words(it)) {
                            let base = if word.contains(ABSOLUTE) { root } else { &base };
                            let mut own = existing(base, &word.replace('*', &UNKNOWN.to_string()));
                            own.retain(|(path, _)| {
                                path.is_file() || word.contains(['/', ANCHORED])
                            });
                            found.extend(own.into_iter().map(|(it, own)| (it, own || is_called)));
                        }
                    }
                }
                self.take(&mut site, &spellings, found, false);
            }
            Usage::Argument {
                is_named_like_one,
                is_kept,
            } => {
                let is_whole = |it: &&String| it.trim_start_matches(GIVEN).starts_with(ANCHORED);
                let whole = spellings
                    .iter()
                    .filter(|it| is_named_like_one || is_whole(it));
                let mut found: Vec<_> = whole.flat_map(|it| existing(root, it)).collect();
                let may_change = !is_kept && !found.is_empty();
                if found.is_empty() {
                    let words = spellings.iter().flat_map(|it| words(it));
                    let anchored = words.filter(|it| it.contains(ANCHORED));
                    found.extend(anchored.flat_map(|it| existing(root, it)));
                }
                self.take(&mut site, &spellings, found, may_change);
            }
        }
    }

    fn warn(&mut self, site: &Site<'_>, message: &str) {
        (self.warnings).push(Error::at((site.place)(site.node), message).help(BY_HAND));
    }

    /// Notes what a path leads to. Each comes with whether the path starts in a called module.
    fn take(
        &mut self,
        site: &mut Site<'_>,
        spellings: &[String],
        mut found: Vec<(PathBuf, bool)>,
        may_change: bool,
    ) {
        let root = &site.scope.root;
        if let Some((folder, _)) = found
            .iter()
            .find(|(it, _)| root.starts_with(it) && it != root)
        {
            let folder = paths::relative(root, folder);
            self.warn(
                site,
                &format!("`{folder}` holds the module itself, so it is not copied"),
            );
        }
        found.retain(|(path, _)| !root.starts_with(path));
        let outside = found
            .iter()
            .find(|(it, is_called)| !is_called && !it.starts_with(root));
        let moves = outside.is_some() && may_change && site.can_move(spellings);
        if let (Some((path, _)), false) = (outside, moves) {
            let path = paths::relative(root, path);
            let why =
                "which is outside the module's folder. It is not copied, and the path is unchanged";
            self.warn(site, &format!("this leads to `{path}`, {why}"));
        }
        for (path, is_called) in found {
            if is_called && self.is_shared(&site.scope.folder) {
                self.shared.insert(path);
            } else if is_called || moves {
                self.tied.insert(path);
            } else if path.starts_with(root) {
                self.fixed.insert(path);
            }
        }
        if let Some(base) = self.moved_to(root).filter(|_| moves) {
            site.rebase(spellings, &base);
        }
    }

    fn module(
        &mut self,
        site: &mut Site<'_>,
        sources: &[String],
        inputs: &[(String, Vec<String>)],
    ) {
        let Scope { root, folder, .. } = site.scope;
        let local = sources.iter().filter(|it| is_local_source(it));
        let mut found: Vec<_> =
            (local.clone().flat_map(|it| target::existing(folder, it))).collect();
        found.retain(|it| it.is_dir() && !root.starts_with(it));
        if found.is_empty() && (local.count() > 0 || sources.iter().all(|it| is_blind(it))) {
            return self.warn(
                site,
                "this module's source cannot be followed, so it is not copied",
            );
        }
        let is_named = folder == root && site.is_converted && site.node.text().is_some();
        if self.moving.is_some() && is_named || self.is_shared(folder) {
            self.shared.extend(found.iter().cloned());
        } else if folder == root && !site.can_move(sources) {
            let fixed = found.iter().map(|it| (it.clone(), false)).collect();
            self.take(site, sources, fixed, false);
            found.retain(|it| it.starts_with(root));
        } else if !found.is_empty() {
            // A module that stays in place calls the others from there.
            let stays = self.fixed.iter().any(|it| folder.starts_with(it));
            let inside = found.iter().filter(|it| stays && it.starts_with(root));
            self.fixed.extend(inside.cloned());
            self.tied.extend(found.iter().cloned());
            if let Some(base) = self.moved_to(root).filter(|_| folder == root) {
                site.rebase(sources, &base);
            }
        }
        (self.calls).extend(found.into_iter().map(|it| (it, inputs.to_vec())));
    }

    fn is_shared(&self, module: &Path) -> bool {
        self.shared.contains(module)
    }

    /// A state stays where it is, since a copy would drift apart from it.
    fn state(&mut self, site: &mut Site<'_>, spellings: &[String], is_own: bool) {
        let (root, place) = (&site.scope.root, (site.place)(site.node));
        if spellings.iter().all(|it| is_elsewhere(it)) {
            return;
        }
        let places = site.scope.places(site.node);
        self.states.extend(places.iter().cloned());
        let moves = |it: &PathBuf| self.moving.iter().flatten().any(|own| it.starts_with(own));
        // The stacks of an app are written as far from each other as their folders were.
        if !is_own && !places.is_empty() && places.iter().all(moves) {
            return;
        }
        let is_inside = !places.is_empty() && places.iter().all(|it| it.starts_with(root));
        if is_own && is_inside && places.iter().any(|it| it.exists()) {
            return;
        }
        let named = places.first().map(|it| format!(" {}", it.display()));
        let named = named.unwrap_or_default();
        self.warnings.push(if !(is_own && is_inside) && site.can_move(spellings) {
            site.rebase(spellings, &root.to_string_lossy());
            let message = format!("the state{named} stays where it is, so this path is now absolute");
            Error::at(place, message).help("change it if the state moves, or on another machine")
        } else {
            let message = format!(
                "the state{named} is not copied, and this path will start in the folder that the program writes"
            );
            Error::at(place, message).help("make the path absolute, or move the state, before you plan")
        });
    }

    pub fn moved_to(&self, path: &Path) -> Option<String> {
        let (common, name) = self.moved.as_ref()?;
        let moved = format!("{name}/{}", paths::relative(common, path));
        Some(moved.trim_end_matches("/.").to_owned())
    }
}
