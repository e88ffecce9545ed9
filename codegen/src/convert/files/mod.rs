//! The files around a module: which go along with it, and which are left behind.
//!
//! Only what something reads is copied, and never a state. Everything else in the folder is named.

mod follow;
mod sites;
mod spelling;
mod target;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::program::Copies;
use crate::error::{Error, Place, Result, counted};
use crate::input::hcl::{self, At, Block, Body, Item, Node, is_configuration, is_override};
use crate::input::{self, SourceFile};
use crate::paths;
use follow::{Found, Site};
use sites::Sites;
pub(super) use sites::takes_path;
pub(super) use spelling::Scope;
pub(super) use target::{files_in, is_state};

/// A module that calls itself with ever longer inputs would never be done.
const MOST_CALLS: usize = 2000;
/// Of the files in one folder that are left behind.
const MOST_NAMED: usize = 20;

fn is_local_source(spelling: &str) -> bool {
    let source = spelling.trim_start_matches(spelling::MARKS);
    source.starts_with("./") || source.starts_with("../")
}

/// Whether Terraform reads this file for the module in `root` without a path to it in the module.
fn is_companion(root: &Path, path: &Path) -> bool {
    let kinds = ["tfvars", "tfbackend", "tftest", "tofutest", "tfmock"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".json").trim_end_matches(".hcl");
    // The converted project itself may be in the module's folder.
    let has_own_module = |folder: &Path| {
        let is_own = |it: &PathBuf| is_configuration(it) || it.ends_with("Cargo.toml");
        input::entries(folder).is_ok_and(|all| all.iter().any(is_own))
    };
    let mut folders = path.ancestors().skip(1).take_while(|it| *it != root);
    (name == ".terraform.lock"
        || name
            .rsplit_once('.')
            .is_some_and(|it| kinds.contains(&it.1)))
        && !folders.any(has_own_module)
}

/// A module's own files, as they were read.
pub(super) struct Sources<'a> {
    pub root: &'a Path,
    pub files: &'a [SourceFile],
    /// Those of all of `files`, the override files included.
    pub blocks: &'a mut [Block],
    /// If it is a stack of an app: the local states that move along with their stacks.
    pub states: Option<&'a [PathBuf]>,
    /// Its name in the app, for messages.
    pub part: Option<&'a str>,
}

pub(super) struct Gathered {
    pub copies: Copies,
    /// In an app, the local modules and what they read, which all stacks use from one place.
    pub shared: BTreeSet<PathBuf>,
    /// The files that its resources have written.
    pub outputs: BTreeSet<PathBuf>,
    pub warnings: Vec<Error>,
}

/// Finds what goes along. Paths in the blocks that lead out of the root are changed to those of the copies.
pub(super) fn gather(mut sources: Sources<'_>) -> Result<Gathered> {
    let (root, mut found) = (sources.root, Found::default());
    found.moving = sources.states.map(<[_]>::to_vec);
    let present = files_in(root);
    let overrides = sources.files.iter().filter(|it| is_override(&it.path));
    found
        .fixed
        .extend(overrides.map(|it| paths::absolute(&it.path)));
    let mut scope = Scope::new(root, root, sources.blocks.iter());
    let mut companions = Vec::new();
    for path in present.iter().filter(|it| is_companion(root, it)) {
        found.fixed.insert(path.clone());
        // Terraform reads most of these only when asked to, so a damaged one stops nothing.
        let Ok(mut file) = SourceFile::load(path) else {
            continue;
        };
        let Ok(body) = hcl::parse_body(&mut file) else {
            continue;
        };
        let body = match hcl::stem_and_extension(path).map(|it| it.1) {
            Some("tfvars") => {
                (body.attributes()).for_each(|it| scope.add(format!("var.{}", it.name), &it.value));
                continue;
            }
            Some("tfbackend") => Body {
                items: vec![Item::Block(Block::new(
                    "backend",
                    vec!["local".into()],
                    body,
                ))],
                ..Body::default()
            },
            _ => body,
        };
        let is_local = |it: &Block| it.kind == "backend" && it.labels == ["local"];
        let has_local_backend = (sources.blocks.iter()).any(|it| it.body.blocks().any(is_local));
        if has_local_backend || !body.blocks().any(is_local) {
            companions.push((file, body));
        }
    }
    for (file, mut body) in companions {
        let place = |node: &Node| hcl::place(std::slice::from_ref(&file), node.at);
        visit(&mut found, &mut scope, &place, false, |it| {
            it.body(&mut body)
        });
    }
    sources.follow(&mut found, &mut scope);
    follow_calls(&mut found, root)?;
    let holds_all = |folder: &&Path| found.tied.iter().all(|path| path.starts_with(folder));
    if let Some(common) = root.ancestors().find(holds_all).filter(|it| *it != root) {
        let name = crate::passes::name::unused("external", |name| root.join(name).exists());
        found.moved = Some((common.to_owned(), name));
        sources.follow(&mut found, &mut scope);
    }
    let copies = copies(&found, root);
    let converted = sources.files.iter().map(|it| paths::absolute(&it.path));
    let carried: BTreeSet<_> = converted
        .chain(copies.iter().map(|it| it.0.clone()))
        .chain(shared_files(&found.shared))
        .collect();
    let left = present.into_iter().filter(|it| !carried.contains(it));
    let (states, left): (Vec<_>, Vec<_>) = left.partition(|it| found.is_state(it));
    let (outputs, left): (Vec<_>, Vec<_>) =
        left.into_iter().partition(|it| found.outputs.contains(it));
    let mut warnings = Vec::new();
    for warning in found.warnings {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    let part = sources.part.map(|it| format!("{it}/")).unwrap_or_default();
    let new_place = |path: &Path| format!("{part}{}", paths::relative(root, path));
    for output in outputs {
        let help = format!(
            "move it to {} in the folder that the program writes, or the plan there will create it again",
            new_place(&output)
        );
        let message = "the module writes this file, so it is not copied";
        warnings.push(Error::at(Place::file(&output), message).help(help));
    }
    for state in states {
        let help = format!(
            "if it is this module's, move it to {} in the folder that the program writes, before you plan there",
            new_place(&state)
        );
        warnings.push(Error::at(Place::file(&state), "the state is not copied").help(help));
    }
    warnings.extend(left_behind(root, &left));
    Ok(Gathered {
        copies,
        shared: found.shared,
        outputs: found.outputs,
        warnings,
    })
}

/// The files to copy for [`Gathered::shared`].
pub(super) fn shared_files(shared: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let all = shared.iter().flat_map(|it| files_in(it));
    all.filter(|it| !is_state(it)).collect()
}

impl Sources<'_> {
    fn follow(&mut self, found: &mut Found, scope: &mut Scope) {
        let place = |node: &Node| hcl::place(self.files, node.at);
        for block in self.blocks.iter_mut() {
            let is_converted = !is_override(&self.files[block.body.at.file].path);
            visit(found, scope, &place, is_converted, |it| it.block(block));
        }
    }
}

fn visit(
    found: &mut Found,
    scope: &mut Scope,
    place: &dyn Fn(&Node) -> Place,
    is_converted: bool,
    start: impl FnOnce(&mut Sites<'_>),
) {
    let visit = &mut |scope: &Scope, node: &mut Node, usage| {
        let site = Site {
            scope,
            node,
            place,
            is_converted,
        };
        found.follow(site, usage);
    };
    start(&mut Sites { scope, visit });
}

/// Reads the modules and the templates that were found, and those that they lead to.
fn follow_calls(found: &mut Found, root: &Path) -> Result<()> {
    let (mut calls, mut templates) = (BTreeSet::new(), BTreeSet::new());
    while let Some(call) = found.calls.pop_first().filter(|_| calls.len() < MOST_CALLS) {
        if !calls.insert(call.clone()) {
            continue;
        }
        let (folder, inputs) = call;
        let (mut files, mut blocks) = (Vec::new(), Vec::new());
        for path in input::entries(&folder)?
            .iter()
            .filter(|it| is_configuration(it))
        {
            let mut file = SourceFile::load(path)?;
            blocks.extend(hcl::parse(&mut file, files.len())?.blocks);
            files.push(file);
        }
        let mut scope = Scope::new(root, &folder, blocks.iter());
        scope.bound = inputs;
        let place = |node: &Node| hcl::place(&files, node.at);
        let all = |sites: &mut Sites<'_>| blocks.iter_mut().for_each(|it| sites.block(it));
        visit(found, &mut scope, &place, false, all);
    }
    while let Some((path, folder)) = found.templates.pop_first() {
        let file = SourceFile::load(&path).ok();
        let template = file.and_then(|it| hcl::parse_template(&it.text, At::default()).ok());
        if let Some(mut template) = template.filter(|_| templates.insert(path.clone())) {
            let mut scope = Scope::new(root, &folder, [].iter());
            let place = |_: &Node| Place::file(&path);
            visit(found, &mut scope, &place, false, |it| {
                it.calls(&mut template)
            });
        }
    }
    Ok(())
}

impl Found {
    fn is_state(&self, path: &Path) -> bool {
        is_state(path) || self.states.iter().any(|state| path.starts_with(state))
    }
}

fn copies(found: &Found, root: &Path) -> Copies {
    let mut copies = BTreeMap::new();
    for (targets, is_tied) in [(&found.fixed, false), (&found.tied, true)] {
        for target in targets {
            for path in files_in(target) {
                let moved = found.moved_to(&path).filter(|_| is_tied);
                let name = moved.unwrap_or_else(|| paths::relative(root, &path));
                let is_converted =
                    !name.contains('/') && is_configuration(&path) && !is_override(&path);
                if !is_converted && !found.is_state(&path) {
                    copies.insert(name, path);
                }
            }
        }
    }
    (copies.into_iter().map(|(name, path)| (path, name))).collect()
}

fn left_behind(root: &Path, files: &[PathBuf]) -> Option<Error> {
    let names: Vec<String> = files.iter().map(|it| paths::relative(root, it)).collect();
    let top = |name: &str| name.split_once('/').map(|(top, _)| top.to_owned());
    let mut message = format!(
        "nothing reads {}, left behind:",
        counted(files.len(), "file")
    );
    for group in names.chunk_by(|a, b| top(a) == top(b)) {
        match top(&group[0]).filter(|_| group.len() > MOST_NAMED) {
            Some(top) => message += &format!("\n    {} in {top}/", counted(group.len(), "file")),
            None => message.extend(group.iter().map(|name| format!("\n    {name}"))),
        }
    }
    let help =
        "if a script or a provider reads one, copy it into `files/` and add it with `stack.asset`";
    (!files.is_empty()).then(|| Error::at(Place::file(root), message).help(help))
}
