//! Resources, data sources and module calls, with their meta-arguments.

use super::overrides::identity;
use super::stack::{Call, Stack, call};
use crate::convert::catalog::Key;
use crate::convert::rust::{Code, Link, quoted, strings, terraform};
use crate::convert::translate::{Parameter, Passing, Rules, Translator, Typed};
use crate::convert::types::{Ty, TypeDefId};
use crate::input::hcl::expect::{address, list};
use crate::input::hcl::{Block, Body, Item, Kind, Node, Outcome};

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
}

impl Instance {
    fn new(code: Code, ty: Ty) -> Self {
        Self {
            code,
            ty,
            is_declaration: false,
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

/// The kind of the object in a `kubernetes_manifest`.
pub(super) fn manifest_kind(block: &Block) -> Option<Key> {
    let is_one = block.kind == "resource" && block.labels.first()? == "kubernetes_manifest";
    let manifest = block.body.get("manifest").filter(|_| is_one)?;
    let text = |name| manifest.get(name)?.text().map(str::to_owned);
    Some(Key::Kubernetes(text("apiVersion")?, text("kind")?))
}

/// The builder of a resource's own struct.
///
/// The object of a `kubernetes_manifest` becomes that resource's argument. Added to the stack by
/// itself it would be adapted to the provider, which a plan against the old state would show.
fn builder(
    translator: &mut Translator<'_>,
    block: &Block,
    arguments: &Body,
    id: TypeDefId,
) -> Outcome<Typed> {
    let kind = manifest_kind(block).and_then(|key| translator.catalog.find(&key));
    let manifest = arguments.get("manifest").and_then(|node| node.body(false));
    let object = kind.zip(manifest).map(|(kind, body)| {
        translator.attempt(|it| {
            let object = it.builder(&body, kind, Rules::Manifest)?;
            match it.filled_in.first() {
                Some((at, _)) => Err(at.untypable("a builder would add to this")),
                None => Ok(object.code.method("build", Vec::new())),
            }
        })
    });
    // If the object does not fit its kind, the cluster's own version of that has the last word.
    let Some(Ok(object)) = object else {
        return translator.builder(arguments, id, Rules::Converting);
    };
    let mut builder = translator.builder_without(arguments, id, "manifest")?;
    builder.code = builder.code.method("manifest", vec![object]);
    Ok(builder)
}

fn uses_instance(node: &Node) -> bool {
    matches!(&node.kind, Kind::Name(name) if name == "each" || name == "count")
        || node.children().into_iter().any(uses_instance)
}

impl Stack<'_> {
    pub(super) fn resource(&mut self, block: &Block) -> Outcome<Call> {
        let Instance { code, ty, .. } = self.instances(block)?;
        let name = quoted(block.labels.last().map_or("", String::as_str));
        Ok(call("add", vec![name, code], Some(ty)))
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
        let (ty, is_whole) = (
            &block.labels[0],
            !self.overridden.contains(&identity(block)),
        );
        let id = (self.providers.key(block)).and_then(|key| self.translator.catalog.find(&key));
        let translator = &mut self.translator;
        match id.map(|id| translator.attempt(|it| builder(it, block, arguments, id))) {
            Some(Ok(typed)) => {
                translator.tally.typed_resources += 1;
                return Ok(Instance::new(typed.code, typed.ty));
            }
            Some(Err(fault)) if fault.is_mistake && is_whole => return Err(fault),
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
                    for (inner, node) in entries {
                        let (inner, outer) = (address(inner)?, node.address().unwrap_or_default());
                        match self.configuration(&outer) {
                            Some(handle) if outer.split('.').next() == Some(&inner) => {
                                links.push(Link::new("provider", vec![handle]));
                            }
                            Some(handle) => {
                                links.push(Link::new("provider_as", vec![quoted(&inner), handle]))
                            }
                            None => {
                                patches.push(self.bare_configuration(&["providers", &inner], node)?)
                            }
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

    fn meta_arguments(&mut self, settings: &Body, ty: &Ty) -> Outcome<Vec<Link>> {
        settings.allow(&SETTINGS[..2], &SETTINGS[2..])?;
        let mut links = Vec::new();
        for item in &settings.items {
            match item {
                Item::Attribute(it) if it.name == "provider" => {
                    let name = it.value.address().unwrap_or_default();
                    links.push(match self.configuration(&name) {
                        Some(handle) => Link::new("provider", vec![handle]),
                        None => self.bare_configuration(&["provider"], &it.value)?,
                    });
                }
                Item::Attribute(it) => links.extend(self.depends_on(&it.value)?),
                Item::Block(it) if it.kind == "lifecycle" => {
                    links.extend(self.lifecycle(&it.body, ty)?)
                }
                Item::Block(it) => links.push(self.provisioning(it, ty)?),
            }
        }
        Ok(links)
    }

    pub(super) fn depends_on(&mut self, others: &Node) -> Outcome<Vec<Link>> {
        let link = |other| Ok(Link::new("depends_on", vec![self.address(other)?]));
        list(others)?.iter().map(link).collect()
    }
}
