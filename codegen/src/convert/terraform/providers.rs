//! Which providers a module needs, and their configurations.

use std::collections::BTreeMap;

use super::order::Entry;
use super::{Call, Stack, address, call, list, literal_text};
use crate::convert::catalog::Key;
use crate::convert::rust::{Code, Link, quoted, word};
use crate::convert::syntax::{At, Block, Body, Kind, Node, Outcome};
use crate::convert::translate::{Declared, Rules};
use crate::convert::types::Ty;
use crate::read::short_source;

/// By their local names.
pub(super) struct Providers(BTreeMap<String, Requirement>);

#[derive(Default)]
struct Requirement {
    source: Option<String>,
    versions: Vec<String>,
    aliases: Vec<(At, String)>,
}

/// `google` or `google.eu`, for a block that names one.
pub(super) fn configuration_of(block: &Block) -> Option<String> {
    let has_one = ["resource", "data", "ephemeral", "import"].contains(&&*block.kind);
    block.body.get("provider").filter(|_| has_one)?.address()
}

fn local_name(block: &Block) -> Option<String> {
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

    fn source(&self, name: &str) -> String {
        let source = self.0.get(name).and_then(|it| it.source.as_deref());
        match source.unwrap_or(name) {
            full if full.contains('/') => full.to_owned(),
            short => format!("hashicorp/{short}"),
        }
    }

    /// Generated code calls a provider by the last part of its source, so another name is untyped.
    fn key_in(&self, name: &str, id: &str) -> Option<Key> {
        let source = short_source(&self.source(name)).to_lowercase();
        (source.rsplit('/').next() == Some(name)).then(|| Key::Terraform(source, id.to_owned()))
    }

    /// The type of a resource or of a provider's configuration.
    pub fn key(&self, block: &Block) -> Option<Key> {
        let name = local_name(block)?;
        match &*block.kind {
            "provider" => self.key_in(&name, "provider"),
            "resource" => self.key_in(&name, &block.labels[0]),
            kind => self.key_in(&name, &format!("{kind}.{}", block.labels[0])),
        }
    }

    /// The configuration of each, whose crate also has its functions.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        (self.0.keys()).filter_map(|name| self.key_in(name, "provider"))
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

impl Stack<'_> {
    /// The same versions as before. A generated crate alone would ask for exactly its own, which
    /// the lock file and the state may be past.
    pub(super) fn requirements(&mut self, entries: &[Entry]) {
        let settings = entries.iter().filter(|it| it.block.kind == "terraform");
        let versions = settings.filter_map(|it| it.block.body.get("required_version")?.text());
        let versions = versions.collect::<Vec<_>>().join(", ");
        if !versions.is_empty() {
            self.push(call("required_version", vec![quoted(&versions)], None).code);
        }
        for (name, requirement) in &self.providers.0 {
            let texts = [
                name,
                &self.providers.source(name),
                &requirement.versions.join(", "),
            ];
            self.push(call("require_provider", texts.map(|it| quoted(it)).into(), None).code);
        }
    }

    pub(super) fn provider(&mut self, block: &Block) -> Outcome<Call> {
        let alias = block.body.get("alias").map(literal_text).transpose()?;
        let alias = alias.map(quoted);
        let body = block.body.without(&["alias", "version"]);
        let id = (self.providers.key(block)).and_then(|key| self.translator.catalog.find(&key));
        let typed =
            id.map(|id| (self.translator).attempt(|it| it.builder(&body, id, Rules::Converting)));
        let (method, arguments) = match (typed, alias) {
            (Some(Ok(typed)), None) => ("provider", vec![typed.code]),
            (Some(Ok(typed)), Some(alias)) => ("provider_alias", vec![alias, typed.code]),
            // An empty block may leave even what is required to the environment.
            (Some(Err(fault)), _) if fault.is_mistake && !body.items.is_empty() => {
                return Err(fault);
            }
            (_, alias) => {
                let alias = alias.map_or(word("None"), |alias| word("Some").call(vec![alias]));
                let arguments = vec![quoted(&block.labels[0]), alias, self.untyped(&body)?];
                ("untyped_provider", arguments)
            }
        };
        Ok(call(method, arguments, Some(Ty::Dynamic)))
    }

    pub(super) fn expected_provider(&mut self, block: &Block) -> Outcome<Call> {
        let catalog = &self.translator.catalog;
        let key = self.providers.key_in(&block.labels[0], "provider");
        let id = key.and_then(|key| catalog.find(&key)).ok_or_else(|| {
            (block
                .body
                .at
                .mistake("`configuration_aliases` cannot be converted without a schema"))
            .help("give the provider's schema with `--schema`")
        })?;
        let link = Link {
            ty: Some(catalog.spell(&Ty::Struct(id))),
            ..Link::new("expect_provider", vec![quoted(&block.labels[1])])
        };
        Ok(Call {
            code: word("stack").chain([link]),
            handle: Some(Ty::Dynamic),
            is_manifest: false,
        })
    }

    /// The handle of a configuration, if a block declares it.
    pub(super) fn configuration(&self, name: &str) -> Option<Code> {
        match self.translator.declared.get(&format!("provider.{name}"))? {
            Declared::Handle(handle) => Some(handle.clone().argument()),
            _ => None,
        }
    }

    /// A body for which there is no schema. Its values count as raw.
    pub(super) fn untyped(&mut self, body: &Body) -> Outcome<Code> {
        fn has_object(node: &Node) -> bool {
            matches!(node.kind, Kind::Object(_))
                || matches!(&node.kind, Kind::List(items) if items.iter().any(has_object))
        }
        let unclear = body
            .values()
            .into_iter()
            .find(|it| body.is_json && has_object(it));
        self.needs_json = self.needs_json.or(unclear.map(|node| node.at));
        let typed = self.translator.tally.typed_values;
        let code = self.translator.untyped(body)?;
        let tally = &mut *self.translator.tally;
        tally.raw_values += std::mem::replace(&mut tally.typed_values, typed) - typed;
        Ok(code)
    }
}
