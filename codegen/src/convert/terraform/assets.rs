//! The local modules and the files that a configuration reads, which go along with it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::convert::program::Copies;
use crate::error::{Error, Place, Result};
use crate::input::hcl::{
    self, Block, Body, Item, Kind, Node, is_configuration, is_override, stem_and_extension,
};
use crate::input::{self, SourceFile};
use crate::paths;

/// What tools keep for themselves. A second copy of a state would be a hazard.
fn is_private(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == ".git" || name == ".terraform" || name.contains(".tfstate")
}

struct Search {
    root: PathBuf,
    /// The files below the root that it reads itself. Their copies have the same paths.
    fixed: BTreeSet<PathBuf>,
    /// Modules, what they read, and what is outside the root. These keep their places relative to
    /// each other.
    tied: BTreeSet<PathBuf>,
    unread_modules: Vec<PathBuf>,
    /// If some of `tied` is outside the root: the folder that has it all, and its copy's name.
    moved: Option<(PathBuf, String)>,
}

/// What a string is used for: a module's `source`, a path as in `file(…)`, or anything else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Module,
    Path,
    Other,
}

/// Each file with its path in the stack's folder. Paths in `blocks` that lead out of the module's
/// folder, which `file` is in, are changed to those of the copies.
pub(super) fn gather(
    file: &Path,
    overrides: &[&PathBuf],
    blocks: &mut [Block],
    warnings: &mut Vec<Error>,
) -> Result<Copies> {
    let root = paths::join(&paths::absolute(file), Path::new(".."));
    let mut search = Search {
        root: root.clone(),
        fixed: overrides.iter().map(|path| paths::absolute(path)).collect(),
        tied: BTreeSet::new(),
        unread_modules: Vec::new(),
        moved: None,
    };
    for path in overrides {
        let message = "an override file is copied, not converted, and goes on overriding";
        warnings.push(Error::at(Place::file(path), message));
    }
    for path in input::entries(&root)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name == "terraform.tfstate" || name == "terraform.tfstate.d" {
            let help = "move it into the folder that the program writes, before you plan there";
            warnings.push(Error::at(Place::file(&path), "the state is not copied").help(help));
        } else if name == ".terraform.lock.hcl"
            || stem_and_extension(&path).is_some_and(|it| it.1 == "tfvars")
        {
            search.fixed.insert(path);
        }
    }
    search.blocks(blocks, &root);
    while let Some(folder) = search.unread_modules.pop() {
        for path in input::entries(&folder)?
            .iter()
            .filter(|it| is_configuration(it))
        {
            search.blocks(
                &mut hcl::parse(&mut SourceFile::load(path)?, 0)?.blocks,
                &folder,
            );
        }
    }
    let holds_all = |folder: &&Path| search.tied.iter().all(|path| path.starts_with(folder));
    if let Some(common) = root.ancestors().find(holds_all).filter(|it| *it != root) {
        let name = crate::passes::name::unused("external", |name| root.join(name).exists());
        search.moved = Some((common.to_owned(), name));
        search.blocks(blocks, &root);
    }
    search.copies()
}

impl Search {
    fn blocks(&mut self, blocks: &mut [Block], module: &Path) {
        for block in blocks {
            self.body(&mut block.body, block.kind == "module", module);
        }
    }

    fn body(&mut self, body: &mut Body, is_call: bool, module: &Path) {
        for item in &mut body.items {
            match item {
                Item::Block(block) if block.kind == "backend" => {}
                Item::Block(block) => self.body(&mut block.body, false, module),
                Item::Attribute(it) => {
                    let usage = if is_call && it.name == "source" {
                        Usage::Module
                    } else {
                        Usage::Other
                    };
                    self.value(&mut it.value, usage, module);
                }
            }
        }
    }

    /// The folder that `path.module` and its like stand for.
    fn anchor(&self, node: &Node, module: &Path) -> Option<PathBuf> {
        match node.words()?[..] {
            ["path", "module"] => Some(module.to_owned()),
            ["path", "root" | "cwd"] => Some(self.root.clone()),
            _ => None,
        }
    }

    fn value(&mut self, node: &mut Node, usage: Usage, module: &Path) {
        if let Some(folder) = self.anchor(node, module) {
            return self.path(&mut "/".to_owned(), &folder, false, Usage::Path, module);
        }
        let mut passed = 0;
        let anchor = node
            .children()
            .first()
            .and_then(|it| self.anchor(it, module));
        let mut first_usage = Usage::Other;
        match &mut node.kind {
            Kind::Text(text) if !text.starts_with('/') => {
                let base = if usage == Usage::Module {
                    module
                } else {
                    &self.root
                }
                .to_owned();
                self.path(text, &base, true, usage, module);
            }
            Kind::Template(parts) => {
                let index = usize::from(anchor.is_some());
                let is_whole = parts.len() == index + 1;
                if let Some(Kind::Text(text)) = parts.get_mut(index).map(|part| &mut part.kind) {
                    passed = index + 1;
                    if text.starts_with('/') == anchor.is_some() {
                        let usage = if anchor.is_some() { Usage::Path } else { usage };
                        self.path(
                            text,
                            &anchor.unwrap_or(self.root.clone()),
                            is_whole,
                            usage,
                            module,
                        );
                    }
                }
            }
            Kind::Call { name, .. } if name.starts_with("file") || name == "templatefile" => {
                first_usage = Usage::Path;
            }
            _ => {}
        }
        let is_object = matches!(node.kind, Kind::Object(_));
        for (index, child) in node.children_mut().into_iter().enumerate().skip(passed) {
            if !(is_object && index % 2 == 0) {
                self.value(
                    child,
                    if index == 0 {
                        first_usage
                    } else {
                        Usage::Other
                    },
                    module,
                );
            }
        }
    }

    /// Notes what `text` leads to from `base`, if it is a path. Unless it `is_whole` it is the start of
    /// a template, such as `templates/` in `"templates/${name}.tpl"`, and its folder is taken.
    fn path(
        &mut self,
        text: &mut String,
        base: &Path,
        is_whole: bool,
        usage: Usage,
        module: &Path,
    ) {
        let is_explicit = text.starts_with("./") || text.starts_with("../");
        let end = if is_whole {
            text.len()
        } else {
            text.rfind('/').unwrap_or(0)
        };
        let target = paths::join(base, Path::new(text[..end].trim_start_matches('/')));
        let is_read = match usage {
            Usage::Module => is_explicit && target.is_dir(),
            Usage::Path => target.exists(),
            // Any text may look like a path, such as the `../` of a URL.
            Usage::Other => {
                target.is_file()
                    || (is_explicit && target.is_dir() && !self.root.starts_with(&target))
            }
        };
        if !is_read {
            return;
        } else if usage != Usage::Module && base == self.root && target.starts_with(&self.root) {
            self.fixed.insert(target);
            return;
        }
        if let Some(copy) = self.moved_to(&target).filter(|_| module == self.root) {
            let start = if text.starts_with('/') { "/" } else { "./" };
            text.replace_range(..end, &format!("{start}{copy}"));
        }
        if self.tied.insert(target.clone()) && usage == Usage::Module {
            self.unread_modules.push(target);
        }
    }

    fn moved_to(&self, path: &Path) -> Option<String> {
        let (common, name) = self.moved.as_ref()?;
        Some(
            format!("{name}/{}", paths::relative(common, path))
                .trim_end_matches("/.")
                .to_owned(),
        )
    }

    fn copies(&self) -> Result<Copies> {
        let mut copies = BTreeMap::new();
        for (targets, is_tied) in [(&self.fixed, false), (&self.tied, true)] {
            for target in targets {
                let entries = WalkDir::new(target).follow_links(true).into_iter();
                for entry in entries.filter_entry(|entry| !is_private(entry.path())) {
                    let path = entry
                        .map_err(|cause| Error::io("read", target, cause))?
                        .into_path();
                    let moved = self.moved_to(&path).filter(|_| is_tied);
                    let name = moved.unwrap_or_else(|| paths::relative(&self.root, &path));
                    let is_converted =
                        !name.contains('/') && is_configuration(&path) && !is_override(&path);
                    if path.is_file() && !is_converted {
                        copies.insert(name, path);
                    }
                }
            }
        }
        Ok(copies
            .into_iter()
            .map(|(name, path)| (path, name))
            .collect())
    }
}
