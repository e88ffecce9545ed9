//! `terraform_remote_state` between the stacks of an app, as typed links.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Module;
use super::stack::{Call, Stack, call};
use crate::convert::rust::{Code, Passed, quoted, terraform, word};
use crate::convert::translate::{Declared, Names, Typed, remote_output};
use crate::convert::types::Ty;
use crate::input::hcl::expect::flag;
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};
use crate::paths;

/// An output's name, the variable that holds its handle, and its type.
pub(super) type Output = (String, String, Ty);

/// A data source that reads the state of another stack.
pub(in crate::convert) struct Link {
    pub address: String,
    /// The position of that stack.
    pub stack: usize,
    pub outputs: BTreeSet<String>,
}

/// A translated stack, as those that read it see it.
pub(in crate::convert) struct Upstream {
    /// The path of the struct that it is returned in.
    path: String,
    /// Each output's field in that struct, and its type.
    outputs: BTreeMap<String, (String, Ty)>,
}

impl Upstream {
    pub(super) fn new(home: &str, name: &str, outputs: &[Output]) -> Self {
        let mut fields = Names::new();
        let field = |(name, _, ty): &Output| (name.clone(), (fields.variable(name), ty.clone()));
        Self {
            path: format!("{home}::{name}"),
            outputs: outputs.iter().map(field).collect(),
        }
    }

    pub(super) fn field(&self, output: &str) -> String {
        self.outputs[output].0.clone()
    }
}

/// Plain data in one spelling, whether it is written as blocks or as objects.
fn data(node: &Node) -> Option<serde_json::Value> {
    Some(match &node.kind {
        Kind::Bool(value) => (*value).into(),
        Kind::Number(number) => serde_json::to_value(number).ok()?,
        Kind::Text(text) => text.clone().into(),
        Kind::List(items) => items.iter().map(data).collect::<Option<_>>()?,
        _ => settings(&node.body(false)?)?,
    })
}

fn settings(body: &Body) -> Option<serde_json::Value> {
    let setting = |item: &Item| match item {
        Item::Attribute(it) => Some((it.name.clone(), data(&it.value)?)),
        Item::Block(it) => Some((it.kind.clone(), settings(&it.body)?)),
    };
    body.items.iter().map(setting).collect()
}

/// A path that is the same whatever the variables are.
fn fixed_path(node: &Node, root: &Path) -> Option<PathBuf> {
    let is_root = |it: &Node| matches!(it.words().as_deref(), Some(["path", "module" | "root"]));
    let path = match &node.kind {
        Kind::Template(parts) => match &parts[..] {
            [start, rest] if is_root(start) => rest.text()?.strip_prefix('/')?,
            _ => return None,
        },
        _ => node.text()?,
    };
    Some(paths::join(root, Path::new(path)))
}

/// Adds the outputs that are read through the data source. It fails if that has any other use.
fn add_outputs(node: &Node, address: &str, outputs: &mut BTreeSet<String>) -> Option<()> {
    match remote_output(node) {
        Some((source, name)) if source == address => drop(outputs.insert(name.to_owned())),
        _ if node.declaration().is_some_and(|it| it == address) => return None,
        _ => (node.children().into_iter()).try_for_each(|it| add_outputs(it, address, outputs))?,
    }
    Some(())
}

impl Module {
    fn backend(&self) -> Option<&Block> {
        let settings = self.blocks().filter(|it| it.kind == "terraform");
        let mut inner = settings.flat_map(|it| it.body.blocks());
        inner.find(|it| it.kind == "backend" || it.kind == "cloud")
    }

    /// Whether a link to this stack would be written as the data source `body` of `reader` is.
    fn is_read_by(&self, body: &Body, reader: &Self) -> Option<bool> {
        let (kind, config) = (body.get("backend")?.text()?, body.get("config")?);
        // An override file may give the state another place.
        if self.overridden.contains(&vec!["terraform".to_owned()]) {
            return None;
        }
        let backend = self.backend();
        let own = backend.map_or("local", |it| {
            it.labels.first().map_or("remote", String::as_str)
        });
        if kind != "local" || own != "local" {
            let has_own_workspace = backend?.kind == "cloud" && body.get("workspace").is_some();
            let is_same = kind == own && data(config)? == settings(&backend?.body)?;
            return Some(is_same && !has_own_workspace);
        }
        let path = backend.and_then(|it| it.body.get("path"));
        let path = path.map_or(Some("terraform.tfstate"), Node::text)?;
        let is_plain = body.get("workspace").is_none() && config.body(false)?.items.len() == 1;
        let read = fixed_path(config.get("path")?, &reader.root)?;
        Some(is_plain && read == paths::join(&self.root, Path::new(path)))
    }

    /// Whether it has this output, with a handle that gives what the data source does. That of a
    /// sensitive one would give a secret, and so ask more of the reader than Terraform did.
    fn offers(&self, output: &str) -> bool {
        let is_it = |it: &&Block| it.kind == "output" && it.labels == [output];
        self.blocks().find(is_it).is_some_and(|Block { body, .. }| {
            let is_set = |name| body.get(name).is_some_and(|it| flag(it).unwrap_or(true));
            body.get("value").is_some()
                && body.get("deprecated").is_none()
                && !is_set("sensitive")
                && !is_set("ephemeral")
        })
    }

    fn link(&self, address: &str, block: &Block, all: &[Self]) -> Option<Link> {
        (block.body.allow(&["backend", "config", "workspace"], &[])).ok()?;
        if self.overridden.contains(&super::overrides::identity(block)) {
            return None;
        }
        let is_read =
            |it: &Self| it.root != self.root && it.is_read_by(&block.body, self) == Some(true);
        let (stack, mut outputs) = (all.iter().position(is_read)?, BTreeSet::new());
        let mut values = self.blocks().flat_map(|it| it.body.values());
        values.try_for_each(|it| add_outputs(it, address, &mut outputs))?;
        (outputs.iter().all(|it| all[stack].offers(it))).then(|| Link {
            address: address.to_owned(),
            stack,
            outputs,
        })
    }
}

/// The links of each stack, and an order in which each stack follows those that it has links to.
pub(in crate::convert) fn links(all: &[Module]) -> (Vec<Vec<Link>>, Vec<usize>) {
    let own = |module: &Module| {
        let entries = module.entries.iter();
        let reads = entries.filter(|it| it.address.starts_with("data.terraform_remote_state."));
        Vec::from_iter(reads.filter_map(|it| module.link(&it.address, &it.block, all)))
    };
    let mut links: Vec<Vec<Link>> = all.iter().map(own).collect();
    let needs = links
        .iter()
        .map(|own| own.iter().map(|it| it.stack).collect());
    let order =
        super::schedule::Schedule::new(needs.collect()).depth_first((0..all.len()).collect());
    for (position, stack) in order.iter().enumerate() {
        links[*stack].retain(|it| order[..position].contains(&it.stack));
    }
    (links, order)
}

impl Stack<'_> {
    /// The data source at `address`, whose handle will be in the variable `name`.
    pub(super) fn link(
        &mut self,
        address: &str,
        block: &Block,
        name: &str,
        (position, upstream): (usize, &Upstream),
    ) -> Outcome<Call> {
        if !self.given.iter().any(|(own, _)| *own == position) {
            let hint = upstream.path.rsplit("::").nth(1).unwrap_or_default();
            let hint = hint.trim_start_matches("r#");
            let passed = Passed {
                name: (self.translator.names).best(&[hint, &format!("{hint} stack")]),
                ty: Code::Path(upstream.path.clone()).prefixed("&"),
                is_reference: true,
            };
            self.given.push((position, passed));
        }
        let other = self.given.iter().find(|(own, _)| *own == position);
        let other = Code::Local(other.map(|it| it.1.name.clone()).unwrap_or_default());
        let part =
            |field: &str| Code::Row(vec![word("&"), other.clone(), word(format!(".{field}"))]);
        for (output, (field, ty)) in &upstream.outputs {
            let value = Code::Local(name.to_owned()).method("get", vec![part(field)]);
            let declared = Declared::Remote(Typed::owned(value, ty.clone()));
            (self.translator.declared).insert(format!("{address}.outputs.{output}"), declared);
        }
        let (mut method, mut arguments) = (
            "remote_state",
            vec![quoted(&block.labels[1]), part("stack")],
        );
        if block.body.get("workspace").is_some() {
            method = "remote_workspace";
            arguments.push(
                self.field(&block.body, "workspace", &Ty::String)?
                    .argument(),
            );
        }
        self.translator.tally.typed_resources += 1;
        Ok(Call {
            handle_type: Some(terraform("RemoteState")),
            ..call(method, arguments, Some(Ty::Dynamic))
        })
    }
}
