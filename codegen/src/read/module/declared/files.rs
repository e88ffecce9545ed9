//! Reads a module's folder as Terraform does: overrides merged in, and with the modules that it calls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::variables;
use crate::error::{Error, Place, Result};
use crate::input::hcl::requirements::Providers;
use crate::input::hcl::{self, Block, Body, Item, Node, Outcome, placed};
use crate::input::{self, SourceFile};
use crate::paths;
use crate::read::module::interface::Variable;

/// A module that calls itself would go on for ever.
const MOST_NESTED: usize = 32;

pub(crate) struct Declared {
    pub(super) files: Vec<SourceFile>,
    /// Each local is a block of the kind `local` here, with its name as the label.
    pub(super) blocks: Vec<Block>,
    pub(super) variables: BTreeMap<String, Variable>,
    pub(super) providers: Providers,
    /// By the names of the calls. One that was not fetched is missing.
    pub(super) called: BTreeMap<String, Declared>,
    /// Whether another module of this reading calls it.
    pub(super) is_called: bool,
}

/// Where `get` has put a module and those that it calls.
#[derive(Default)]
pub(crate) struct Installed {
    /// By the names of the calls that lead there from the module, with dots between them.
    pub folders: BTreeMap<String, PathBuf>,
    /// A temporary folder, and what messages call it instead.
    pub alias: Option<(PathBuf, PathBuf)>,
}

/// The files that make up the module in `folder`, with its overrides last.
pub(super) fn configuration(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = input::entries(folder)?;
    paths.retain(|path| hcl::is_configuration(path));
    let mut paths = hcl::unshadowed(&paths);
    paths.sort_by_key(|path| hcl::is_override(path));
    Ok(paths)
}

impl Declared {
    pub fn read(folder: &Path, installed: &Installed) -> Result<Self> {
        let module = Self::read_below(folder, &[], installed)?;
        if module.files.is_empty() {
            let place = Place::file(installed.shown(folder));
            return Err(Error::at(place, "there is no .tf file in this folder")
                .help("name the folder that has the module's own files"));
        }
        Ok(module)
    }

    /// `calls` lead to it from the first module.
    fn read_below(folder: &Path, calls: &[&str], installed: &Installed) -> Result<Self> {
        let (mut files, mut blocks) = (Vec::new(), Vec::new());
        for path in configuration(folder)? {
            let mut file = SourceFile::load(&path)?;
            file.path = installed.shown(&path);
            let parsed = hcl::parse(&mut file, files.len())?;
            files.push(file);
            (parsed.blocks.into_iter().flat_map(split_locals))
                .try_for_each(|block| add(&mut blocks, block, hcl::is_override(&path)))
                .map_err(|fault| placed(&files, fault))?;
        }
        let variables = (blocks.iter().filter(|block| block.kind == "variable"))
            .map(|block| Ok((block.labels.concat(), variables::variable(block)?)))
            .collect::<Outcome<_>>();
        let mut module = Self {
            variables: variables.map_err(|fault| placed(&files, fault))?,
            providers: Providers::of(&blocks).map_err(|fault| placed(&files, fault))?,
            files,
            blocks,
            called: BTreeMap::new(),
            is_called: !calls.is_empty(),
        };
        module.called = module.read_called(folder, calls, installed)?;
        Ok(module)
    }

    fn read_called(
        &self,
        folder: &Path,
        calls: &[&str],
        installed: &Installed,
    ) -> Result<BTreeMap<String, Self>> {
        let mut called = BTreeMap::new();
        for (name, block) in self.all("module") {
            let calls = [calls, &[name]].concat();
            let refusal = |message: &str| placed(&self.files, block.body.at.mistake(message));
            let inner = match block.body.get("source").and_then(Node::text) {
                Some(path) if path.starts_with("./") || path.starts_with("../") => {
                    paths::join(folder, Path::new(path))
                }
                _ => match installed.folders.get(&calls.join(".")) {
                    Some(inner) => inner.clone(),
                    None => continue,
                },
            };
            if calls.len() > MOST_NESTED {
                return Err(refusal("the modules call each other without end"));
            }
            if !inner.is_dir() {
                let inner = installed.shown(&inner);
                return Err(refusal(&format!("there is no folder {}", inner.display()))
                    .help("correct the `source` of this call"));
            }
            called.insert(
                name.to_owned(),
                Self::read_below(&inner, &calls, installed)?,
            );
        }
        Ok(called)
    }

    /// The blocks of a kind that has one label, with that.
    pub(super) fn all(&self, kind: &str) -> impl Iterator<Item = (&str, &Block)> {
        let blocks = self.blocks.iter().filter(move |block| block.kind == kind);
        blocks.filter_map(|block| Some((block.labels.first()?.as_str(), block)))
    }

    pub(super) fn find(&self, kind: &str, labels: &[&str]) -> Option<&Block> {
        (self.blocks.iter()).find(|block| block.kind == kind && block.labels == labels)
    }

    pub(super) fn local(&self, name: &str) -> Option<&Node> {
        self.find("local", &[name])?.body.get(name)
    }
}

impl Installed {
    fn shown(&self, path: &Path) -> PathBuf {
        let below =
            |(real, shown): &(PathBuf, PathBuf)| Some(shown.join(path.strip_prefix(real).ok()?));
        (self.alias.as_ref().and_then(below)).unwrap_or(path.to_owned())
    }
}

fn split_locals(block: Block) -> Vec<Block> {
    if block.kind != "locals" {
        return vec![block];
    }
    let local = |item: Item| {
        let (name, at) = (item.name().to_owned(), item.at());
        let items = vec![item];
        Block::new(
            "local",
            vec![name],
            Body {
                items,
                at,
                ..block.body
            },
        )
    };
    block.body.items.iter().cloned().map(local).collect()
}

fn add(blocks: &mut Vec<Block>, block: Block, is_override: bool) -> Outcome<()> {
    let labels = match &*block.kind {
        "variable" | "output" | "module" | "local" => 1,
        "resource" | "data" | "ephemeral" => 2,
        kind => {
            if is_override && kind == "terraform" {
                drop_overridden_requirements(blocks, &block);
            }
            blocks.push(block);
            return Ok(());
        }
    };
    let (kind, at) = (&block.kind, block.body.at);
    if block.labels.len() != labels {
        let labels = crate::error::counted(labels, "label");
        return Err(at.mistake(format!("a `{kind}` block takes {labels}")));
    }
    let name = block.labels.join(".");
    let earlier = (blocks.iter_mut()).find(|it| it.kind == *kind && it.labels == block.labels);
    match (earlier, is_override) {
        (None, false) => blocks.push(block),
        (None, true) => return Err(at.mistake(format!("there is no {kind} `{name}` to override"))),
        (Some(_), false) => {
            return Err(at.mistake(format!("the {kind} `{name}` is declared twice")));
        }
        (Some(earlier), true) => {
            let names: Vec<&str> = block.body.items.iter().map(Item::name).collect();
            earlier.body = earlier.body.without(&names);
            earlier.body.items.extend(block.body.items);
        }
    }
    Ok(())
}

/// An override replaces the entries of `required_providers` one by one.
fn drop_overridden_requirements(blocks: &mut [Block], settings: &Block) {
    let is_list = |block: &Block| block.kind == "required_providers";
    let lists = settings.body.blocks().filter(|block| is_list(block));
    let names: Vec<&str> = lists
        .flat_map(|it| &it.body.items)
        .map(Item::name)
        .collect();
    let earlier = blocks.iter_mut().filter(|block| block.kind == "terraform");
    for item in earlier.flat_map(|block| &mut block.body.items) {
        if let Item::Block(list) = item
            && is_list(list)
        {
            list.body = list.body.without(&names);
        }
    }
}
