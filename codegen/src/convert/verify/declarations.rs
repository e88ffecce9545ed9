//! A module as what it declares, whichever file and block each part is in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::convert::catalog::Key;
use crate::convert::files::Scope;
use crate::convert::iterators;
use crate::error::{Place, Result};
use crate::input::hcl::{self, At, Attribute, Block, Body, Item, Kind, Node};
use crate::input::{self, SourceFile};
use crate::model::short_source;
use crate::paths;

pub(super) struct Module {
    pub root: PathBuf,
    pub files: Vec<SourceFile>,
    /// For each of `files`, the bytes of its plain data.
    pub literals: Vec<Vec<Range<usize>>>,
    /// Those of override files too.
    pub blocks: Vec<Block>,
}

/// What `required_providers` and the `provider` blocks say about one provider.
#[derive(Default)]
struct Requirement {
    at: At,
    source: Option<String>,
    versions: BTreeSet<String>,
    aliases: BTreeSet<String>,
}

pub(super) fn attribute(name: &str, at: At, value: Node) -> Item {
    Item::Attribute(Attribute {
        name: name.to_owned(),
        at,
        value,
        source: String::new(),
    })
}

fn block_of(kind: &str, at: At, items: Vec<Item>) -> Block {
    let is_json = false;
    Block::new(kind, Vec::new(), Body { items, at, is_json })
}

/// `">= 1, < 2"` asks for the same as `">= 1"` and `"< 2"` together.
fn constraints(node: &Node) -> impl Iterator<Item = String> {
    let parts = node.text().unwrap_or_default().split(',').map(str::trim);
    parts.filter(|it| !it.is_empty()).map(str::to_owned)
}

fn texts(name: &str, at: At, texts: impl IntoIterator<Item = String>) -> Item {
    let items = texts.into_iter().map(|it| at.node(Kind::Text(it)));
    attribute(name, at, at.node(Kind::List(items.collect())))
}

/// The address of what `node` names, without the key of an instance.
fn without_key(node: &Node) -> Option<String> {
    match &node.kind {
        Kind::Index(base, _) => without_key(base),
        Kind::Attribute(base, name) => Some(format!("{}.{name}", without_key(base)?)),
        _ => node.address(),
    }
}

fn address(block: &Block) -> String {
    let named = |name| block.body.get(name).and_then(without_key);
    let (kind, last) = match &*block.kind {
        "resource" => (None, None),
        "variable" => (Some("var"), None),
        "provider" => (Some("provider"), named("alias")),
        "import" => (Some("import"), named("to")),
        kind @ ("moved" | "removed") => (Some(kind), named("from")),
        kind => (Some(kind), None),
    };
    let words = kind
        .into_iter()
        .chain(block.labels.iter().map(String::as_str));
    words.chain(last.as_deref()).collect::<Vec<_>>().join(".")
}

impl Module {
    /// `paths` are in one folder; at least one.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let root = paths::join(&paths::absolute(&paths[0]), Path::new(".."));
        Self::parse(
            root,
            paths
                .iter()
                .map(|it| SourceFile::load(it))
                .collect::<Result<_>>()?,
        )
    }

    pub fn parse(root: PathBuf, mut files: Vec<SourceFile>) -> Result<Self> {
        let (mut blocks, mut literals) = (Vec::new(), Vec::new());
        for (index, file) in files.iter_mut().enumerate() {
            let mut parsed = hcl::parse(file, index)?;
            parsed.blocks.iter_mut().for_each(iterators::spell_out);
            blocks.extend(parsed.blocks);
            literals.push(parsed.literals);
        }
        Ok(Self {
            root,
            files,
            literals,
            blocks,
        })
    }

    pub fn place(&self, at: At) -> Place {
        hcl::place(&self.files, at)
    }

    pub fn scope(&self) -> Scope {
        Scope::new(&self.root, &self.root, self.blocks.iter())
    }

    fn is_override(&self, block: &Block) -> bool {
        hcl::is_override(&self.files[block.body.at.file].path)
    }

    /// The blocks that are not an override file's.
    pub fn own_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|it| !self.is_override(it))
    }

    /// By the name of a call and of an input: the type that a local module gives that variable.
    pub fn input_types(&self) -> BTreeMap<[String; 2], Node> {
        let callee = |call: &Block| {
            let source = call
                .body
                .get("source")?
                .text()
                .filter(|it| it.starts_with('.'))?;
            let mut files = input::entries(&self.root.join(source)).ok()?;
            files.retain(|it| hcl::is_configuration(it));
            // An override file may have another type.
            let is_plain = !files.is_empty() && !files.iter().any(|it| hcl::is_override(it));
            is_plain.then(|| Self::read(&hcl::unshadowed(&files)).ok())?
        };
        let mut types = BTreeMap::new();
        for call in self.own_blocks().filter(|it| it.kind == "module") {
            let blocks = callee(call).into_iter().flat_map(|it| it.blocks);
            for variable in blocks.filter(|it| it.kind == "variable") {
                let key = [call.labels.concat(), variable.labels.concat()];
                types.extend(variable.body.get("type").map(|ty| (key, ty.clone())));
            }
        }
        types
    }

    fn requirements(&self) -> BTreeMap<&str, Requirement> {
        let mut all: BTreeMap<&str, Requirement> = BTreeMap::new();
        for block in self.own_blocks() {
            if let ("provider", [name], Some(version)) =
                (&*block.kind, &block.labels[..], block.body.get("version"))
            {
                let own = all.entry(name).or_default();
                own.at = version.at;
                own.versions.extend(constraints(version));
            }
            let lists = block
                .body
                .blocks()
                .filter(|it| it.kind == "required_providers");
            for Attribute {
                name, value, at, ..
            } in lists.flat_map(|it| it.body.attributes())
            {
                let own = all.entry(name).or_default();
                own.at = *at;
                own.source = value.get("source").and_then(Node::text).map(str::to_owned);
                own.versions
                    .extend(constraints(value.get("version").unwrap_or(value)));
                let aliases = value.get("configuration_aliases").map(Node::children);
                (own.aliases).extend(aliases.into_iter().flatten().filter_map(Node::address));
            }
        }
        all
    }

    /// The schema of a resource or of a provider's configuration.
    pub fn type_of(&self, block: &Block) -> Option<Key> {
        let label = block.labels.first()?;
        let id = match &*block.kind {
            "provider" => "provider".to_owned(),
            "resource" => label.clone(),
            kind @ ("data" | "ephemeral") => format!("{kind}.{label}"),
            _ => return None,
        };
        let name = match block.body.get("provider").and_then(without_key) {
            _ if block.kind == "provider" => label.clone(),
            Some(configuration) => configuration.split('.').next()?.to_owned(),
            None => label.split('_').next()?.to_owned(),
        };
        let source = self.requirements().remove(&*name).and_then(|it| it.source);
        let source = full_source(source.as_deref().unwrap_or(&name));
        Some(Key::Terraform(short_source(&source).to_lowercase(), id))
    }

    pub fn types(&self) -> Vec<Key> {
        let blocks = self
            .own_blocks()
            .flat_map(|it| it.body.blocks().chain([it]));
        blocks.filter_map(|it| self.type_of(it)).collect()
    }

    /// The blocks by their addresses. Each local value and each required provider is a block here.
    pub fn declarations(&self) -> BTreeMap<String, Vec<Block>> {
        let mut all: BTreeMap<String, Vec<Block>> = BTreeMap::new();
        let mut add = |address: String, block| all.entry(address).or_default().push(block);
        let (mut versions, mut versions_at) = (BTreeSet::new(), None);
        for block in self.own_blocks() {
            match &*block.kind {
                "locals" | "terraform" => {
                    let prefix = if block.kind == "locals" {
                        "local"
                    } else {
                        "terraform"
                    };
                    for item in &block.body.items {
                        match (prefix, item) {
                            ("terraform", _) if item.name() == "required_providers" => {}
                            ("terraform", Item::Attribute(it)) if it.name == "required_version" => {
                                versions.extend(constraints(&it.value));
                                versions_at = Some(it.at);
                            }
                            _ => add(
                                format!("{prefix}.{}", item.name()),
                                block_of(&block.kind, item.at(), vec![item.clone()]),
                            ),
                        }
                    }
                }
                "provider" => {
                    let body = block.body.without(&["version"]);
                    add(
                        address(block),
                        Block::new("provider", block.labels.clone(), body),
                    );
                }
                _ => add(address(block), block.clone()),
            }
        }
        if let Some(at) = versions_at.filter(|_| !versions.is_empty()) {
            let items = vec![texts("required_version", at, versions)];
            add(
                "terraform.required_version".to_owned(),
                block_of("terraform", at, items),
            );
        }
        for (name, it) in self.requirements() {
            let source = full_source(it.source.as_deref().unwrap_or(name));
            // Terraform assumes as much of a provider that is not listed.
            if source != full_source(name) || !it.versions.is_empty() || !it.aliases.is_empty() {
                let items = vec![
                    texts("source", it.at, [source]),
                    texts("version", it.at, it.versions),
                    texts("configuration_aliases", it.at, it.aliases),
                ];
                add(
                    format!("required_providers.{name}"),
                    block_of("terraform", it.at, items),
                );
            }
        }
        // What an override file sets does not count, and that file is compared byte by byte.
        for other in self.blocks.iter().filter(|it| self.is_override(it)) {
            let names = other.body.attributes().map(|it| &*it.name);
            let names: Vec<&str> = names.filter(|it| *it != "alias").collect();
            for block in all.get_mut(&address(other)).into_iter().flatten() {
                block.body = block.body.without(&names);
            }
        }
        all
    }
}

fn full_source(source: &str) -> String {
    match source.contains('/') {
        true => source.to_owned(),
        false => format!("hashicorp/{source}"),
    }
}
