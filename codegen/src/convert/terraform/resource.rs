//! Resources, data sources and module calls, with their meta-arguments.

use super::overrides::identity;
use super::stack::{Call, Stack, call};
use crate::convert::catalog::Key;
use crate::convert::comments::item_span;
use crate::convert::rust::{Code, Link, quoted, terraform, word};
use crate::convert::translate::{Parameter, Passing, Rules, Translator, Typed};
use crate::convert::types::{Ty, TypeDefId};
use crate::input::hcl::expect::list;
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
    pub fn new(code: Code, ty: Ty) -> Self {
        Self {
            code,
            ty,
            is_declaration: false,
        }
    }

    pub fn with(mut self, links: Vec<Link>) -> Self {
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
        let repeats = block.body.items.iter().filter(|it| it.name() == function);
        let remarks = repeats.flat_map(|it| self.translator.remarks(|| item_span(it), [&first]));
        let remarks = remarks.collect();
        let first = first.remarked(remarks);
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
            return self.module_call(block, arguments);
        }
        let (ty, is_whole) = (
            &block.labels[0],
            !self.overridden.contains(&identity(block)),
        );
        let id = (self.providers.key(block)).and_then(|key| self.translator.catalog.find(&key));
        let (known, newer) = match id {
            Some(id) => self.by_schema(arguments, id),
            None => Default::default(),
        };
        let translator = &mut self.translator;
        match id.map(|id| translator.attempt(|it| builder(it, block, &known, id))) {
            Some(Ok(typed)) => {
                translator.tally.typed_resources += 1;
                let links = self.newer_fields(&newer, ty)?;
                return Ok(Instance::new(typed.code, typed.ty).with(links));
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

    /// The arguments that the struct has, and those that only the module's own version of the
    /// provider may have.
    fn by_schema(&self, arguments: &Body, id: TypeDefId) -> (Body, Body) {
        let type_def = self.translator.catalog.type_def(id);
        let is_newer = |item: &Item| {
            let name = item.field_name();
            type_def.is_other_version && name != "_" && type_def.field(name).is_none()
        };
        let (mut known, mut newer) = (arguments.clone(), arguments.clone());
        known.items.retain(|it| !is_newer(it));
        newer.items.retain(is_newer);
        (known, newer)
    }

    fn newer_fields(&mut self, fields: &Body, ty: &str) -> Outcome<Vec<Link>> {
        if fields.items.is_empty() {
            return Ok(Vec::new());
        }
        for item in &fields.items {
            let name = item.field_name();
            let message = format!(
                "`{ty}` has no field `{name}` in the pinned version of its provider, so that is untyped"
            );
            let help = "get the version that the module asks for with `--fetch` or `--schema`";
            (self.translator.warnings).push(item.at().untypable(message).help(help));
        }
        let arguments = vec![word("&[]"), self.untyped(fields)?];
        Ok(vec![Link::new("add_block", arguments)])
    }

    fn meta_arguments(&mut self, settings: &Body, ty: &Ty) -> Outcome<Vec<Link>> {
        settings.allow(&SETTINGS[..2], &SETTINGS[2..])?;
        let mut links = Vec::new();
        for item in &settings.items {
            let before = links.len();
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
            (self.translator).remark_on(|| item_span(item), &mut links[before..]);
        }
        Ok(links)
    }

    pub(super) fn depends_on(&mut self, others: &Node) -> Outcome<Vec<Link>> {
        let link = |other| Ok(Link::new("depends_on", vec![self.address(other)?]));
        list(others)?.iter().map(link).collect()
    }
}
