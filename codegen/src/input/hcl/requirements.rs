//! Which providers a module needs: those that `required_providers` lists, and those that it uses.

use std::collections::BTreeMap;

use super::expect::{address, list, literal_text};
use super::tree::{At, Block, Body, Kind, Node, Outcome};

/// By their local names.
pub(crate) struct Providers(BTreeMap<String, Requirement>);

#[derive(Default)]
struct Requirement {
    source: Option<String>,
    versions: Vec<String>,
    aliases: Vec<(At, String)>,
}

/// `google` or `google.eu`, for a block that names one.
pub(crate) fn configuration_of(block: &Block) -> Option<String> {
    let has_one = ["resource", "data", "ephemeral", "import"].contains(&&*block.kind);
    let named = block.body.get("provider").filter(|_| has_one)?;
    match &named.kind {
        Kind::Index(configuration, _) => configuration.address(),
        _ => named.address(),
    }
}

/// The provider that a resource belongs to, or that a `provider` block configures.
pub(crate) fn local_name(block: &Block) -> Option<String> {
    let named = match (&*block.kind, &block.labels[..]) {
        ("provider", [name]) => return Some(name.clone()),
        ("resource" | "data" | "ephemeral" | "action", [ty, _]) => ty.split('_').next()?,
        _ => return None,
    };
    let configuration = configuration_of(block).unwrap_or(named.to_owned());
    configuration.split('.').next().map(str::to_owned)
}

impl Providers {
    pub fn of(blocks: &[Block]) -> Outcome<Self> {
        let mut all: BTreeMap<String, Requirement> = BTreeMap::new();
        let settings = blocks.iter().filter(|block| block.kind == "terraform");
        let inner = settings.flat_map(|block| block.body.blocks());
        for listed in inner.filter(|block| block.kind == "required_providers") {
            let names: Vec<&str> = listed.body.attributes().map(|it| &*it.name).collect();
            listed.body.allow(&names, &[])?;
            for attribute in listed.body.attributes() {
                all.entry(attribute.name.clone())
                    .or_default()
                    .read(&attribute.value)?;
            }
        }
        for block in blocks {
            let name = local_name(block).filter(|name| name != "terraform");
            let requirement = name.map(|name| all.entry(name).or_default());
            let version = block
                .body
                .get("version")
                .filter(|_| block.kind == "provider");
            if let (Some(requirement), Some(version)) = (requirement, version) {
                requirement.versions.push(literal_text(version)?.to_owned());
            }
        }
        Ok(Self(all))
    }

    /// The local name, the source and the version constraint of each: `["aws", "hashicorp/aws", ">= 5"]`.
    pub fn all(&self) -> impl Iterator<Item = [String; 3]> {
        (self.0.iter()).map(|(name, it)| [name.clone(), self.source(name), it.versions.join(", ")])
    }

    pub fn source(&self, name: &str) -> String {
        let source = self.0.get(name).and_then(|it| it.source.as_deref());
        match source.unwrap_or(name) {
            full if full.contains('/') => full.to_owned(),
            short => format!("hashicorp/{short}"),
        }
    }

    /// A block for each configuration that the module's caller must pass.
    pub fn expected(&self) -> impl Iterator<Item = Block> {
        self.0.iter().flat_map(|(name, requirement)| {
            requirement.aliases.iter().map(|(at, alias)| {
                let body = Body {
                    at: *at,
                    ..Body::default()
                };
                Block::new(
                    "configuration_aliases",
                    vec![name.clone(), alias.clone()],
                    body,
                )
            })
        })
    }
}

impl Requirement {
    fn read(&mut self, node: &Node) -> Outcome<()> {
        let Some(body) = node.body(false) else {
            self.versions.push(literal_text(node)?.to_owned());
            return Ok(());
        };
        body.allow(&["source", "version", "configuration_aliases"], &[])?;
        let text = |name| body.get(name).map(literal_text).transpose();
        self.source = text("source")?.map(str::to_owned);
        self.versions.extend(text("version")?.map(str::to_owned));
        for alias in body
            .get("configuration_aliases")
            .map_or(Ok(&[][..]), list)?
        {
            let name = address(alias)?;
            let name = name.split_once('.').map(|(_, name)| name.to_owned());
            self.aliases.extend(name.map(|name| (alias.at, name)));
        }
        Ok(())
    }
}
