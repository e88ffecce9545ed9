//! Resources, data sources and module calls, with their meta-arguments.

use super::requirements::configuration_of;
use super::stack::{Call, Stack, call};
use crate::convert::catalog::Key;
use crate::convert::rust::{Code, Link, quoted, strings, terraform};
use crate::convert::translate::{Parameter, Passing, Rules};
use crate::convert::types::Ty;
use crate::input::hcl::expect::{address, flag, list, literal_text};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome, SPLAT_ITEM};

const REPEATS: [&str; 2] = ["count", "for_each"];
const SETTINGS: [&str; 5] = [
    "provider",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
];
const MODULE_SETTINGS: [&str; 2] = ["depends_on", "lifecycle"];

/// One instance, without its meta-arguments.
pub(super) struct Instance {
    pub code: Code,
    pub ty: Ty,
    /// It has the methods for meta-arguments already.
    is_declaration: bool,
    is_manifest: bool,
}

impl Instance {
    fn new(code: Code, ty: Ty) -> Self {
        Self {
            code,
            ty,
            is_declaration: false,
            is_manifest: false,
        }
    }

    fn with(mut self, links: Vec<Link>) -> Self {
        if !links.is_empty() && !self.is_declaration {
            self.code = terraform("declare").call(vec![self.code]);
            self.is_declaration = true;
        }
        self.code = self.code.chain(links);
        self
    }
}

/// The kind in a `kubernetes_manifest` that has nothing but the object, and so can be that object.
pub(super) fn manifest_kind(block: &Block) -> Option<Key> {
    let is_plain = block.kind == "resource"
        && block.labels.first()? == "kubernetes_manifest"
        && block
            .body
            .allow(&["manifest", "depends_on", "provider"], &[])
            .is_ok()
        && configuration_of(block).is_none_or(|it| it.split('.').next() == Some("kubernetes"));
    let manifest = block.body.get("manifest").filter(|_| is_plain)?;
    let text = |name| manifest.get(name)?.text().map(str::to_owned);
    Some(Key::Kubernetes(text("apiVersion")?, text("kind")?))
}

fn uses_instance(node: &Node) -> bool {
    matches!(&node.kind, Kind::Name(name) if name == "each" || name == "count")
        || node.children().into_iter().any(uses_instance)
}

/// Turns a path in `ignore_changes`, such as `labels.team`, into one that starts at [`SPLAT_ITEM`].
fn from_item(path: &Node) -> Outcome<Node> {
    let item = || Box::new(path.at.node(Kind::Name(SPLAT_ITEM.to_owned())));
    Ok(path.at.node(match &path.kind {
        Kind::Name(name) | Kind::Text(name) => Kind::Attribute(item(), name.clone()),
        Kind::Attribute(base, name) => Kind::Attribute(from_item(base)?.into(), name.clone()),
        Kind::Index(base, index) => Kind::Index(from_item(base)?.into(), index.clone()),
        _ => return Err(path.at.mistake("expected the name of a field")),
    }))
}

impl Stack<'_> {
    pub(super) fn resource(&mut self, block: &Block) -> Outcome<Call> {
        let Instance {
            code,
            ty,
            is_manifest,
            ..
        } = self.instances(block)?;
        let name = quoted(block.labels.last().map_or("", String::as_str));
        Ok(Call {
            is_manifest,
            ..call("add", vec![name, code], Some(ty))
        })
    }

    pub(super) fn instances(&mut self, block: &Block) -> Outcome<Instance> {
        let names: &[&str] = if block.kind == "module" {
            &MODULE_SETTINGS
        } else {
            &SETTINGS
        };
        let arguments = block.body.without(&[names, &REPEATS].concat());
        let mut settings = block.body.clone();
        settings.items.retain(|item| names.contains(&item.name()));
        let (function, first, parameters) = match REPEATS.map(|name| block.body.get(name)) {
            [None, None] => {
                let instance = self.instance(block, &arguments)?;
                let links = self.meta_arguments(&settings, &instance.ty)?;
                return Ok(instance.with(links));
            }
            [Some(count), None] => {
                let count =
                    (self.translator).value("count", |it| it.argument(count, &Ty::Number))?;
                (
                    "count",
                    count,
                    vec![Parameter::new("count.index", "index", Ty::Number)],
                )
            }
            [None, Some(collection)] => {
                let (collection, parameters) = self.keyed(collection)?;
                ("for_each", collection, parameters)
            }
            [_, Some(both)] => return Err(both.at.mistake("this cannot go with `count`")),
        };
        let is_inside = settings.values().into_iter().any(uses_instance);
        let mut ty = Ty::Dynamic;
        let each = self.closure(&parameters, |this| {
            let mut instance = this.instance(block, &arguments)?;
            ty = instance.ty.clone();
            if is_inside {
                instance = instance.with(this.meta_arguments(&settings, &ty)?);
            }
            Ok(instance.code)
        })?;
        let mut code = terraform(function).call(vec![first, each]);
        if !is_inside {
            code = code.chain(self.meta_arguments(&settings, &ty)?);
        }
        Ok(Instance::new(
            code,
            if function == "count" {
                ty.list()
            } else {
                ty.map()
            },
        ))
    }

    /// The argument of `for_each`, and the parameters of its closure.
    pub(super) fn keyed(&mut self, collection: &Node) -> Outcome<(Code, Vec<Parameter>)> {
        let typed = self
            .translator
            .value("for_each", |it| it.infer(collection))?;
        let ty = match &typed.ty {
            Ty::Map(_) => typed.ty.clone(),
            Ty::Set(item) if **item == Ty::String => typed.ty.clone(),
            _ => Ty::Dynamic,
        };
        let parameters = vec![
            Parameter::new("each.key", "key", Ty::String),
            Parameter::new("each.value", "value", ty.item()),
        ];
        Ok((self.translator.cast(typed, &ty).argument(), parameters))
    }

    pub(super) fn closure(
        &mut self,
        parameters: &[Parameter],
        body: impl FnOnce(&mut Self) -> Outcome<Code>,
    ) -> Outcome<Code> {
        let open = self.translator.open(parameters, Passing::Apart);
        let result = body(self);
        self.translator.close(open, result)
    }

    fn instance(&mut self, block: &Block, arguments: &Body) -> Outcome<Instance> {
        if block.kind == "module" {
            return self.module(arguments);
        }
        let (translator, ty) = (&mut self.translator, &block.labels[0]);
        let object = manifest_kind(block).and_then(|key| translator.catalog.find(&key));
        let manifest = arguments.get("manifest").and_then(|node| node.body(false));
        // If the object does not fit its kind, the cluster's own version of that has the last word.
        if let (Some(id), Some(body)) = (object, manifest)
            && let Ok(typed) = translator.attempt(|it| {
                let typed = it.builder(&body, id, Rules::Manifest)?;
                match it.filled_in.first() {
                    Some((at, _)) => Err(at.untypable("a builder would add to this")),
                    None => Ok(typed),
                }
            })
        {
            translator.tally.typed_resources += 1;
            return Ok(Instance {
                is_manifest: true,
                ..Instance::new(typed.code, typed.ty)
            });
        }
        let id = (self.providers.key(block)).and_then(|key| translator.catalog.find(&key));
        match id.map(|id| translator.attempt(|it| it.builder(arguments, id, Rules::Converting))) {
            Some(Ok(typed)) => {
                translator.tally.typed_resources += 1;
                return Ok(Instance::new(typed.code, typed.ty));
            }
            Some(Err(fault)) if fault.is_mistake => return Err(fault),
            Some(Err(fault)) => translator
                .warnings
                .push(fault.help("the resource is left untyped")),
            None if ty == "terraform_remote_state" => {}
            None => translator.lacks_schema(block.body.at, ty),
        }
        translator.tally.untyped_resources += 1;
        let function = terraform(&format!("untyped_{}", block.kind));
        let code = function.call(vec![quoted(ty), self.untyped(arguments)?]);
        Ok(Instance {
            is_declaration: true,
            ..Instance::new(code, Ty::Dynamic)
        })
    }

    fn module(&mut self, body: &Body) -> Outcome<Instance> {
        let names: Vec<&str> = body.attributes().map(|it| &*it.name).collect();
        body.allow(&names, &[])?;
        let source = body.require("source")?;
        let (mut links, mut patches) = (Vec::new(), Vec::new());
        for attribute in body.attributes() {
            match (&*attribute.name, &attribute.value.kind) {
                ("source", Kind::Text(_)) => {}
                ("version", Kind::Text(text)) => {
                    links.push(Link::new("version", vec![quoted(text)]))
                }
                // OpenTofu takes variables in these.
                (name @ ("source" | "version"), _) => {
                    let value = self.translator.untyped_value(&attribute.value)?;
                    patches.push(Link::new("set_attribute", vec![strings(&[name]), value]));
                }
                ("providers", Kind::Object(entries)) => {
                    for (inner, outer) in entries {
                        let (inner, outer) = (address(inner)?, address(outer)?);
                        match self.configuration(&outer) {
                            Some(handle) if outer.split('.').next() == Some(&inner) => {
                                links.push(Link::new("provider", vec![handle]));
                            }
                            Some(handle) => {
                                links.push(Link::new("provider_as", vec![quoted(&inner), handle]))
                            }
                            None => patches.push(self.bare(&["providers", &inner], &outer)),
                        }
                    }
                }
                _ => links.push(self.translator.named_value("input", attribute)?),
            }
        }
        let source = quoted(source.text().unwrap_or_default());
        let code = terraform("Module")
            .item("new")
            .call(vec![source])
            .chain(links);
        Ok(Instance::new(code, Ty::Module).with(patches))
    }

    /// Names a provider's configuration for which there is no block, and so no handle.
    fn bare(&mut self, path: &[&str], name: &str) -> Link {
        Link::new(
            "set_attribute",
            vec![strings(path), self.translator.raw(name).code],
        )
    }

    fn meta_arguments(&mut self, settings: &Body, ty: &Ty) -> Outcome<Vec<Link>> {
        settings.allow(&SETTINGS[..2], &SETTINGS[2..])?;
        let this = [Parameter::new("self", "this", ty.clone())];
        let mut links = Vec::new();
        for item in &settings.items {
            match item {
                Item::Attribute(it) if it.name == "provider" => {
                    let name = address(&it.value)?;
                    links.push(match self.configuration(&name) {
                        Some(handle) => Link::new("provider", vec![handle]),
                        None => self.bare(&["provider"], &name),
                    });
                }
                Item::Attribute(it) => links.extend(self.depends_on(&it.value)?),
                Item::Block(it) if it.kind == "lifecycle" => {
                    links.extend(self.lifecycle(&it.body, ty)?)
                }
                Item::Block(it) => {
                    let closure = self.closure(&this, |stack| match &*it.kind {
                        "connection" => stack.connection(&it.body),
                        _ => stack.provisioner(it),
                    })?;
                    links.push(Link::new(&it.kind, vec![closure]));
                }
            }
        }
        Ok(links)
    }

    pub(super) fn depends_on(&mut self, others: &Node) -> Outcome<Vec<Link>> {
        let link = |other| Ok(Link::new("depends_on", vec![self.address(other)?]));
        list(others)?.iter().map(link).collect()
    }

    fn lifecycle(&mut self, body: &Body, ty: &Ty) -> Outcome<Vec<Link>> {
        let flags = ["create_before_destroy", "prevent_destroy"];
        let others = ["enabled", "ignore_changes", "replace_triggered_by"];
        body.allow(
            &[&flags[..], &others].concat(),
            &["precondition", "postcondition", "action_trigger"],
        )?;
        let mut links = Vec::new();
        for attribute in body.attributes() {
            let (name, value) = (&*attribute.name, &attribute.value);
            match name {
                "enabled" => links.push(Link::new(name, vec![self.translator.condition(value)?])),
                "ignore_changes" if value.address().is_some_and(|word| word == "all") => {
                    links.push(Link::new("ignore_all_changes", Vec::new()));
                }
                "ignore_changes" => {
                    let this = [Parameter::new(SPLAT_ITEM, "this", ty.clone())];
                    for path in list(value)? {
                        let path = from_item(path)?;
                        let field =
                            self.closure(&this, |it| Ok(it.translator.field_path(&path)?.code))?;
                        links.push(Link::new(name, vec![field]));
                    }
                }
                "replace_triggered_by" => {
                    for other in list(value)? {
                        links.push(Link::new(name, vec![self.address(other)?]));
                    }
                }
                _ => links.extend(flag(value)?.then(|| Link::new(name, Vec::new()))),
            }
        }
        for block in body.blocks() {
            links.push(match &*block.kind {
                "precondition" => Link::new(&block.kind, self.condition(&block.body)?),
                "postcondition" => {
                    self.condition_on(block, Parameter::new("self", "this", ty.clone()))?
                }
                kind => {
                    let arguments = vec![
                        strings(&["lifecycle", kind]),
                        self.translator.verbatim(&block.body)?,
                    ];
                    Link::new("add_block", arguments)
                }
            });
        }
        Ok(links)
    }

    fn provisioner(&mut self, block: &Block) -> Outcome<Code> {
        let body = &block.body;
        let [kind] = &block.labels[..] else {
            return Err(body.at.mistake("a `provisioner` block takes 1 label"));
        };
        let names: Vec<&str> = body.attributes().map(|it| &*it.name).collect();
        body.allow(&names, &["connection"])?;
        let (constructor, required): (_, &[_]) = match &**kind {
            "local-exec" => ("local_exec", &[("command", Ty::String)]),
            "remote-exec" if names.contains(&"inline") => {
                ("remote_exec", &[("inline", Ty::String.list())])
            }
            "file" if names.contains(&"source") => (
                "file",
                &[("source", Ty::String), ("destination", Ty::String)],
            ),
            _ => ("new", &[]),
        };
        let mut arguments = Vec::new();
        for (name, ty) in required {
            arguments.push(self.field(body, name, ty)?.argument());
        }
        if required.is_empty() {
            arguments = vec![quoted(kind), self.translator.untyped(&Body::default())?];
        }
        let mut links = Vec::new();
        for attribute in body.attributes() {
            match (&*attribute.name, attribute.value.address().as_deref()) {
                (name, _) if required.iter().any(|(given, _)| *given == name) => {}
                ("when", Some("create")) | ("on_failure", Some("fail")) => {}
                ("when", Some("destroy")) => links.push(Link::new("on_destroy", Vec::new())),
                ("on_failure", Some("continue")) => {
                    links.push(Link::new("continue_on_failure", Vec::new()))
                }
                _ => links.push(self.translator.named_value("setting", attribute)?),
            }
        }
        for connection in body.blocks() {
            links.push(Link::new(
                "connection",
                vec![self.connection(&connection.body)?],
            ));
        }
        Ok(terraform("Provisioner")
            .item(constructor)
            .call(arguments)
            .chain(links))
    }

    fn connection(&mut self, body: &Body) -> Outcome<Code> {
        let names: Vec<&str> = body.attributes().map(|it| &*it.name).collect();
        body.allow(&names, &[])?;
        let protocol = body.get("type").and_then(|it| literal_text(it).ok());
        let protocol = protocol.filter(|it| ["ssh", "winrm"].contains(it));
        let host = self.field(body, "host", &Ty::String)?.argument();
        let given: &[&str] = if protocol.is_some() {
            &["host", "type"]
        } else {
            &["host"]
        };
        let mut code = terraform("Connection")
            .item(protocol.unwrap_or("ssh"))
            .call(vec![host]);
        for attribute in body.without(given).attributes() {
            code = code.chain([self.translator.named_value("setting", attribute)?]);
        }
        Ok(code)
    }
}
